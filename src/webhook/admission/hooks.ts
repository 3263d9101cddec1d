import * as z from "zod";
import { type Kind, resourceName } from "../../object/kind.ts";
import type { Requirement } from "../../object/selector.ts";
import { isConverted, isResource, type Resource } from "../../resource/resource.ts";
import { defineWebhook, type WebhookDefinition } from "../define-webhook.ts";

/** The part of an operator that its webhooks follow from. */
export interface OperatorWebhooks {
  readonly name: string;
  readonly webhooks: readonly WebhookDefinition[];
  readonly resources: readonly Resource[];
}

/** Where an operator runs, and what it watches: every namespace, if none is named. */
export interface Reach {
  readonly namespace: string;
  readonly namespaces: readonly string[];
}

/** A webhook as it is served. */
export interface Hook extends WebhookDefinition {
  /** It reports what the resource's schema finds. One hook of a kind does, so nothing is said twice. */
  readonly checksSchema: boolean;
}

const NAMESPACE_NAME = "kubernetes.io/metadata.name";

/** Refinements alone do not bring a server, certificates and their RBAC: they are also checked before a reconcile. */
export function servesWebhooks({ webhooks, resources }: OperatorWebhooks): boolean {
  return webhooks.length > 0 || resources.some(isConverted);
}

/** The author's webhooks, and one for each resource with refinements that none of them covers whole. */
export function hooksOf(operator: OperatorWebhooks): Hook[] {
  if (!servesWebhooks(operator)) return [];
  const covering = (kind: Kind): WebhookDefinition | undefined =>
    operator.webhooks.find(
      (each) => isSameKind(each.kind, kind) && each.namespaceSelector.length + each.objectSelector.length === 0,
    );
  const declared = operator.webhooks.map((webhook) => ({
    ...webhook,
    checksSchema: isResource(webhook.kind) && covering(webhook.kind) === webhook,
  }));
  const implied = operator.resources
    .filter((resource) => !covering(resource) && hasRefinements(resource))
    .map((resource) => ({
      ...defineWebhook(resource, {})["~definition"],
      // The dots keep it apart from any name of the author's.
      name: resourceName(resource),
      checksSchema: true,
    }));
  return [...declared, ...implied];
}

export function isSameKind(a: Kind, b: Kind): boolean {
  return a.apiVersion === b.apiVersion && a.kind === b.kind;
}

export function validatesWrites(hook: Hook): boolean {
  return hook.checksSchema || Boolean(hook.validate ?? hook.validateCreate ?? hook.validateUpdate);
}

/** The field that a write to `/scale` changes, if this hook has a say in it. */
export function scaledField(hook: Hook): string | undefined {
  return isResource(hook.kind) && validatesWrites(hook) ? hook.kind["~definition"].scale?.specReplicas : undefined;
}

/** What the runtime adds to the author's `namespaceSelector`. */
export function namespaceLimits({ kind, systemNamespaces }: Hook, { namespace, namespaces }: Reach): Requirement[] {
  const limits: Requirement[] = [];
  if (namespaces.length > 0) limits.push({ key: NAMESPACE_NAME, operator: "In", values: namespaces });
  if (!isResource(kind) && !systemNamespaces)
    limits.push({ key: NAMESPACE_NAME, operator: "NotIn", values: [...new Set(["kube-system", namespace])] });
  return limits;
}

function hasRefinements(resource: Resource): boolean {
  const seen = new Set<unknown>();
  const holdsOne = (value: unknown): boolean => {
    if (typeof value !== "object" || value === null || seen.has(value)) return false;
    seen.add(value);
    if (value instanceof z.core.$ZodCheck && value._zod.def.check === "custom") return true;
    if (value instanceof z.core.$ZodLazy) return holdsOne(value._zod.innerType);
    return Object.values(value instanceof z.core.$ZodType ? value._zod.def : value).some(holdsOne);
  };
  const { spec, nameSchema, fields } = resource["~definition"];
  return holdsOne([spec, nameSchema, fields]);
}
