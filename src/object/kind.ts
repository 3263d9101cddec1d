import type { DeepReadonly } from "../base/json.ts";
import type { KubeObject, Metadata, MetadataInput, NamespacedMetadata } from "./metadata.ts";

export type Scope = "Namespaced" | "Cluster";

/** A kind of object in the API. `T` is a stored object, and `Input` what is sent to make one. */
export interface Kind<T extends KubeObject = KubeObject, Input = unknown> {
  readonly apiVersion: T["apiVersion"];
  readonly kind: T["kind"];
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly plural: string;
  readonly scope: Scope;
  /** Carries the types. Absent at run time. */
  readonly "~types"?: { readonly object: T; readonly input: Input };
}

/** The type of a kind's stored objects: read-only, with defaults filled in. */
export type ObjectOf<K extends Kind> = NonNullable<K["~types"]>["object"];

/** The type of what `apply` and `create` take for a kind. */
export type InputOf<K extends Kind> = NonNullable<K["~types"]>["input"] & { readonly metadata?: MetadataInput };

type Body<Shape> = DeepReadonly<Omit<Shape, "apiVersion" | "kind" | "metadata">>;

/** A stored object whose fields beside `apiVersion`, `kind` and `metadata` are those of `Shape`. */
export type Stored<Shape, ApiVersion extends string, Name extends string, S extends Scope> = {
  readonly apiVersion: ApiVersion;
  readonly kind: Name;
  readonly metadata: S extends "Namespaced" ? NamespacedMetadata : Metadata;
} & Body<Shape>;

/** The kind whose objects have the fields of `Shape`. */
export type KindOf<Shape, ApiVersion extends string, Name extends string, S extends Scope = "Namespaced"> = Kind<
  Stored<Shape, ApiVersion, Name, S>,
  Body<Omit<Shape, "status">>
>;

/** `deployments.apps`: the same for every version, and what kubectl and RBAC call the kind. */
export function resourceName({ plural, group }: Kind): string {
  return group ? `${plural}.${group}` : plural;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
}

export function isSecret({ group, kind }: Pick<Kind, "group" | "kind">): boolean {
  return group === "" && kind === "Secret";
}

const BUILT_IN_GROUPS =
  /^(|apps|autoscaling|batch|policy|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

/** Whether the API server itself serves the group. CRDs use `k8s.io` too, as the Gateway API's do. */
export function isBuiltIn({ group }: Pick<Kind, "group">): boolean {
  return BUILT_IN_GROUPS.test(group);
}
