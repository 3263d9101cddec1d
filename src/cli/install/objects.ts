// The objects of an install beside its CRDs: applying them, and finding those that an earlier `deploy` made.
import type { Backend } from "../../client/backend.ts";
import { type Client, listPages } from "../../client/client.ts";
import { discover, storedKinds } from "../../client/discovery.ts";
import { ApiError } from "../../client/errors.ts";
import { MutatingWebhookConfiguration, ValidatingWebhookConfiguration } from "../../kinds/admission.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { Namespace } from "../../kinds/core.ts";
import { labelsOf, type Manifest } from "../../manifests/manifest.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf, type MetadataInput } from "../../object/metadata.ts";
import { formatSelector, requirementsOf } from "../../object/selector.ts";
import type { Entry } from "../../webhook/configurations.ts";

/** The field manager. Unlike a label it is not copied with an object, so it proves who made one. */
const DEPLOY_MANAGER = "trimtab-deploy";

export interface Located {
  readonly kind: Kind;
  readonly object: KubeObject;
}

export function isAdmission({ kind }: { readonly kind: Kind }): boolean {
  return isOneOf(kind, MutatingWebhookConfiguration, ValidatingWebhookConfiguration);
}

/** Removing one of these takes users' objects with it, so it is never done in passing. */
export function holdsOthers({ kind }: { readonly kind: Kind }): boolean {
  return isOneOf(kind, CustomResourceDefinition, Namespace);
}

export function isOneOf(kind: Kind, ...kinds: Kind[]): boolean {
  return kinds.some((each) => resourceName(each) === resourceName(kind));
}

export function nameOf({ kind, metadata }: { readonly kind: string; readonly metadata: MetadataInput }): string {
  return `${kind} ${keyOf({ name: metadata.name ?? "", namespace: metadata.namespace })}`;
}

export async function applyObject(client: Client, manifest: Manifest): Promise<"created" | "configured" | "unchanged"> {
  const { kind, object } = manifest;
  const key = { name: object.metadata.name ?? "", namespace: object.metadata.namespace };
  const stored = await client.get(kind, key);
  // A URL left by a run on a laptop has another manager, so an apply would keep it beside the Service.
  if (
    stored &&
    isAdmission(manifest) &&
    (stored as { webhooks?: Entry[] }).webhooks?.some(({ clientConfig }) => clientConfig.url)
  )
    await client.delete(kind, stored);
  const applied = await client.apply(kind, object, { fieldManager: DEPLOY_MANAGER });
  if (!stored) return "created";
  // A status that moves on changes the version, and not the generation.
  const mark = ({ metadata }: KubeObject): string =>
    `${metadata.uid} ${metadata.generation ?? metadata.resourceVersion}`;
  return mark(applied) === mark(stored) ? "unchanged" : "configured";
}

/** Everything that `deploy` has applied for this operator, in any version of it. */
export async function deployedObjects(backend: Backend, operator: { readonly name: string }): Promise<Located[]> {
  const query = { labelSelector: formatSelector(requirementsOf(labelsOf(operator))) };
  const found = await Promise.all(
    storedKinds(await discover(backend)).map(async (kind) => {
      // What we may not list, or another party's broken kind, holds nothing that we could remove.
      const objects = await listMetadata(backend, kind, { query, urgent: true }).catch((error) => {
        if (error instanceof ApiError) return [];
        throw error;
      });
      return objects
        .filter(({ metadata }) => metadata.managedFields?.some(({ manager }) => manager === DEPLOY_MANAGER))
        .map((object) => ({ kind, object }));
    }),
  );
  return found.flat();
}

export async function listMetadata(
  backend: Backend,
  kind: Kind,
  options: Pick<Parameters<Backend["send"]>[0], "namespace" | "query" | "urgent"> = {},
): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for await (const { items } of listPages(backend, { verb: "list", kind, metadataOnly: true, ...options }))
    objects.push(...items);
  return objects;
}
