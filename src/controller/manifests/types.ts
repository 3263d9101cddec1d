import type { Scope } from "../../object/kind.ts";
import type { KubeObject, MetadataInput, ObjectKey } from "../../object/metadata.ts";

/** An object of any kind, as it is written in a manifest. */
export interface ManifestObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: MetadataInput & { readonly name: string };
  readonly [field: string]: unknown;
}

/** YAML or JSON text with any number of objects, one object, or a list of these. */
export type ManifestSource = string | ManifestObject | readonly ManifestSource[];

/** What `ctx.applyManifests` takes after the manifests. */
export interface ApplyManifestsOptions {
  /** For the objects that name none. The resource's namespace by default. */
  readonly namespace?: string;
  /** Takes over objects that exist already, unless something else controls them. They are then removed like the rest. */
  readonly adopt?: boolean;
  /** Accepts manifests without any object, and so removes them all. By default that is taken for a failed render. */
  readonly allowEmpty?: boolean;
  /** When a field cannot be changed: stall (the default), or make the object again, unless removal would keep it. */
  readonly onImmutable?: "stall" | "recreate";
}

/** What `ctx.applyManifests` returns. */
export interface AppliedManifests {
  /** Every object has been applied, and is ready. */
  readonly ready: boolean;
  /** The objects that have been applied so far, as they are stored. */
  readonly objects: readonly KubeObject[];
}

/** A kind, or the kinds that an RBAC rule covers. */
export interface KindRule {
  /** Empty for the core group, or `*` for all groups. */
  readonly group: string;
  /** Or `*` for all kinds of the group. */
  readonly plural: string;
  /** `Namespaced` by default. */
  readonly scope?: Scope;
}

/** Whose rights the manifests are applied with. */
export type ManifestSettings<R = KubeObject> =
  | {
      /** The operator applies these kinds and no others, with rights that it gets for them. */
      readonly kinds: readonly KindRule[];
      readonly serviceAccount?: undefined;
    }
  | {
      /** The operator acts as this account, and never as itself. A name alone is in the resource's namespace. */
      readonly serviceAccount: string | Required<ObjectKey> | ((resource: R) => string | ObjectKey | undefined);
      readonly kinds?: undefined;
    };

/** The result of `manifests`. It carries the code, so that an operator without it does not. */
export interface Manifests<R = KubeObject> {
  readonly "~settings": ManifestSettings<R>;
  /** Carries out `ctx.applyManifests`. `run` is a `Run`, whose file imports this one. */
  "~apply"(run: object, source: ManifestSource, options: ApplyManifestsOptions): Promise<AppliedManifests>;
  /** Removes the objects of a resource that is being deleted. */
  "~remove"(run: object): Promise<void>;
}
