import type * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { type DeepReadonly, jsonCopy } from "../base/json.ts";
import { type Column, checkScale, printerColumns, type Scale } from "./columns.ts";
import type { CommonStatus } from "./conditions.ts";
import { checkIdentity, checkLabels, identityOf, type KindNames } from "./identity.ts";
import type { Scope } from "./kind.ts";
import type { Metadata, NamespacedMetadata } from "./metadata.ts";
import type { Resource, ResourceDefinition } from "./resource.ts";
import { toStructural } from "./schema/convert.ts";
import { addImmutabilityRules } from "./schema/immutability.ts";
import { checkRules } from "./schema/rule-checks.ts";
import { addRules, type Rule, refuse, type Structural } from "./schema/structural.ts";
import { statusSchema } from "./status-schema.ts";

/** What `defineResource` takes beside the kind's names. */
export interface ResourceOptions<Spec extends z.ZodType = z.ZodType, Status extends z.ZodObject = z.ZodObject> {
  /** What users ask for: a `z.object()` or a `z.discriminatedUnion()`. */
  readonly spec: Spec;
  /** What the operator reports. Each top-level field becomes optional; `conditions` and `observedGeneration` are added. */
  readonly status?: Status;
  /** Shown by `kubectl explain`. */
  readonly description?: string;
  readonly shortNames?: readonly string[];
  /** Groups that `kubectl get` can name, such as `all`. */
  readonly categories?: readonly string[];
  /** The columns of `kubectl get`, by heading. Age is added at the end. */
  readonly columns?: Readonly<Record<string, string | Column>>;
  readonly scale?: Scale;
  /** Narrows `metadata.name`, as when children are named after it: `z.string().max(52)`. */
  readonly nameSchema?: z.ZodType<string>;
  /** CEL rules whose `self` is the whole object. */
  readonly rules?: readonly Rule[];
}

type StatusFields<Status extends z.ZodObject> = [Status] extends [never]
  ? unknown
  : z.output<Status> extends Record<string, never>
    ? unknown
    : Partial<z.output<Status>>;

/**
 * Defines a custom resource. Its types, CRD, defaults and validation all come from the schemas given here.
 * Throws a `UsageError` that names the field if a CRD cannot say what a schema does.
 */
export function defineResource<
  const Group extends string,
  const Version extends string,
  const Name extends string,
  Spec extends z.ZodType<object>,
  Status extends z.ZodObject = never,
  const S extends Scope = "Namespaced",
>(
  options: KindNames<Group, Version, Name, S> & ResourceOptions<Spec, Status>,
): Resource<
  {
    readonly apiVersion: `${Group}/${Version}`;
    readonly kind: Name;
    readonly metadata: S extends "Namespaced" ? NamespacedMetadata : Metadata;
    readonly spec: DeepReadonly<z.output<Spec>>;
    readonly status?: DeepReadonly<StatusFields<Status> & CommonStatus>;
  },
  Record<never, never> extends z.input<Spec>
    ? { readonly spec?: DeepReadonly<z.input<Spec>> }
    : { readonly spec: DeepReadonly<z.input<Spec>> }
>;
export function defineResource(options: KindNames<string, string, string, Scope> & ResourceOptions): Resource {
  const identity = identityOf(options);
  try {
    checkIdentity(identity);
    return { ...identity, "~definition": definitionOf(options) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`Cannot define ${options.kind}. ${error.message}`);
  }
}

function definitionOf(options: ResourceOptions): ResourceDefinition {
  const { spec, nameSchema, scale, shortNames = [], categories = [] } = options;
  checkLabels("shortNames", shortNames);
  checkLabels("categories", categories);
  const status = statusSchema(options.status);
  const schema = rootSchema(options, status);
  if (scale) checkScale(scale, schema);
  const columns = printerColumns(options.columns ?? {}, schema);
  return { spec, status, nameSchema, schema, columns, scale, shortNames, categories };
}

function rootSchema(options: ResourceOptions, status: z.ZodObject): Structural {
  const spec = specSchema(options.spec);
  const name = options.nameSchema && toStructural(options.nameSchema, "metadata.name");
  const root: Structural = {
    type: "object",
    description: options.description,
    required: "default" in spec ? undefined : ["spec"],
    properties: {
      apiVersion: { type: "string", description: "The group and version of this object's schema." },
      kind: { type: "string", description: "The kind of this object." },
      metadata: { type: "object", properties: name && { name } },
      spec,
      status: toStructural(status, "status"),
    },
  };
  addRules(root, options.rules ?? []);
  addImmutabilityRules(root);
  checkRules(root);
  return jsonCopy(root);
}

function specSchema(spec: z.ZodType): Structural {
  const schema = toStructural(spec, "spec");
  if (schema.type !== "object" || schema.nullable)
    refuse("spec", "it must be a z.object() or a z.discriminatedUnion().");
  schema.description ??= "What is asked for.";
  // A spec that needs nothing may be left out, and still gets its defaults. Not so under a CEL rule: the API server
  // refuses a CRD whose default breaks one.
  if (!("default" in schema) && !schema.required && !schema["x-kubernetes-validations"]) {
    const empty = spec.safeParse({});
    if (empty.success) schema.default = empty.data as object;
  }
  return schema;
}
