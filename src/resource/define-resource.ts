import type * as z from "zod";
import { UsageError } from "../base/errors.ts";
import type { Kind, Scope } from "../object/kind.ts";
import type { Metadata, NamespacedMetadata } from "../object/metadata.ts";
import type { Column, Scale } from "./columns.ts";
import { checkApproval, checkIdentity, checkLabels, type KindNames, kindFromNames } from "./kind-names.ts";
import type { CrdMetadata, Resource, ResourceDefinition } from "./resource.ts";
import { type Rule, refuse } from "./schema/structural.ts";
import type { Body, InputBody, OtherFields, OtherInput, StatusFor, VersionsOption } from "./version-types.ts";
import { otherVersions, type VersionOptions, versionOf } from "./versions.ts";

/** What `defineResource` takes beside the kind's names. */
export interface ResourceOptions<
  Spec extends z.ZodType = z.ZodType,
  Status extends z.ZodObject = z.ZodObject,
  Fields extends z.ZodObject = z.ZodObject,
> {
  /**
   * What users ask for: a `z.object()` or a `z.discriminatedUnion()`. One that needs no field defaults to `{}`, unless
   * it is `.optional()` or `.nonoptional()`. `z.undefined()` is for a kind that has no spec.
   */
  readonly spec: Spec;
  /** What the operator reports. Each top-level field becomes optional; `conditions` and `observedGeneration` are added if missing. */
  readonly status?: Status;
  /** With `false`, the status is an ordinary field: nothing is added to it, and controllers leave it alone. */
  readonly statusSubresource?: boolean;
  /** A `z.object()` of top-level fields beside `spec` and `status`. All versions have them. */
  readonly fields?: Fields;
  /** Shown by `kubectl explain`. */
  readonly description?: string;
  /** The kind in lower case by default. */
  readonly singular?: string;
  /** The kind and `List` by default. */
  readonly listKind?: string;
  readonly shortNames?: readonly string[];
  /** Groups that `kubectl get` can name, such as `all`. */
  readonly categories?: readonly string[];
  /** The columns of `kubectl get`, by heading. Age is added at the end. */
  readonly columns?: Readonly<Record<string, string | Column>>;
  /** Up to eight paths, such as `.spec.color`, by which clients and `ctx.list` can select objects. */
  readonly selectableFields?: readonly string[];
  readonly scale?: Scale;
  /** Narrows `metadata.name`, as when children are named after it: `z.string().max(52)`. */
  readonly nameSchema?: z.ZodType<string>;
  /** CEL rules whose `self` is the whole object. */
  readonly rules?: readonly Rule[];
  /** Labels and annotations of the CRD itself. */
  readonly crdMetadata?: CrdMetadata;
  /** Clients that use the hub version get a warning: this text, or the API server's own. */
  readonly deprecated?: string | true;
  /** With `None`, no webhook converts: the API server relabels an object, and drops the fields that a version lacks. */
  readonly conversion?: "Webhook" | "None";
}

type Head<ApiVersion extends string, Name extends string, S extends Scope> = {
  readonly apiVersion: ApiVersion;
  readonly kind: Name;
  readonly metadata: S extends "Namespaced" ? NamespacedMetadata : Metadata;
};

type Flat<T> = { [Key in keyof T]: T[Key] };

type AnyOptions = KindNames<string, string, string, Scope> &
  ResourceOptions & { readonly versions?: object; readonly storageVersion?: string };

/**
 * Defines a custom resource. Its types, CRD, defaults and validation all come from the schemas given here.
 * Throws a `UsageError` that names the field if a CRD cannot say what a schema does.
 */
export function defineResource<
  const Group extends string,
  const Version extends string,
  const Name extends string,
  Spec extends z.ZodType<object | undefined>,
  Status extends z.ZodObject = never,
  const S extends Scope = "Namespaced",
  Specs = Record<never, never>,
  Statuses = Record<never, never>,
  Fields extends z.ZodObject = never,
>(
  options: KindNames<Group, Version, Name, S> &
    ResourceOptions<Spec, Status, Fields> & {
      /** The other API versions, by name. The top level is the hub, which controllers and admission see. */
      readonly versions?: VersionsOption<Specs, Statuses, Spec, Status>;
      /** The version in which the API server stores objects: the hub by default. */
      readonly storageVersion?: NoInfer<Version | (keyof Specs & string)>;
    },
): Resource<
  Flat<Head<`${Group}/${Version}`, Name, S> & Body<Spec, Status> & OtherFields<Fields>>,
  InputBody<Spec> & OtherInput<Fields>,
  {
    readonly [V in keyof Specs & string]: Kind<
      Flat<Head<`${Group}/${V}`, Name, S> & Body<Specs[V], StatusFor<Statuses, V, Status>> & OtherFields<Fields>>,
      InputBody<Specs[V]> & OtherInput<Fields>
    >;
  }
>;
export function defineResource(options: AnyOptions): Resource {
  const identity = kindFromNames(options);
  try {
    checkIdentity(identity);
    const definition = definitionOf(options);
    const kinds = definition.otherVersions.map(({ name }) => [name, kindFromNames({ ...options, version: name })]);
    return { ...identity, versions: Object.fromEntries(kinds), "~definition": definition };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`Cannot define ${options.kind}. ${error.message}`);
  }
}

function definitionOf(options: AnyOptions): ResourceDefinition {
  const { kind, version, fields, nameSchema, crdMetadata, shortNames = [], categories = [] } = options;
  const { singular = kind.toLowerCase(), listKind = `${kind}List`, storageVersion = version } = options;
  checkApproval(options.group, crdMetadata?.annotations);
  checkLabels("shortNames", shortNames);
  checkLabels("categories", categories);
  checkLabels("singular", [singular]);
  checkLabels("listKind", [listKind.toLowerCase()]);
  const hub = versionOf(version, options);
  const others = otherVersions((options.versions ?? {}) as Record<string, VersionOptions>, options, hub.schema);
  const names = [version, ...others.map(({ name }) => name)];
  if (!names.includes(storageVersion)) refuse("storageVersion", `"${storageVersion}" is none of ${names.join(", ")}.`);
  return {
    ...hub,
    fields,
    nameSchema,
    hasOwnConditions: options.status?.shape.conditions !== undefined,
    singular,
    listKind,
    shortNames,
    categories,
    crdMetadata,
    storageVersion,
    conversion: others.length === 0 || options.conversion === "None" ? "None" : "Webhook",
    otherVersions: others,
  };
}
