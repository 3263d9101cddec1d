import type { FieldSelector } from "../object/field-selector.ts";
import type { Kind, ObjectOf } from "../object/kind.ts";
import type { KubeObject, ObjectKey } from "../object/metadata.ts";
import type { LabelSelector } from "../object/selector.ts";

/** Narrows a list. `index` is one of the declaration's `indexes`, and a value to find in it. */
export interface ListFilter {
  readonly namespace?: string;
  readonly labels?: LabelSelector;
  /** Values of a resource's `selectableFields`, such as `{ "spec.color": "red" }`. */
  readonly fields?: FieldSelector;
  readonly index?: readonly [name: string, value: string];
}

/** The cached objects of the kind that the controller reconciles, in all namespaces unless one is given. */
export interface Resources {
  /** From the cache, with no request. */
  list(filter?: ListFilter): readonly KubeObject[];
}

/** How a kind is cached, and which resources its changes wake. */
export interface WatchOptions<T> {
  /** Caches only this namespace, whatever `--namespace` says. */
  readonly namespace?: string;
  /** Caches only objects with these labels. */
  readonly labels?: LabelSelector;
  /** Caches only objects with these field values, such as `{ "spec.nodeName": "a" }`. */
  readonly fields?: FieldSelector;
  /** The kind's CRD may be missing. Until it appears, there are no such objects. */
  readonly optional?: boolean;
  /** Named ways to find objects without a scan: `ctx.list(Pod, { index: ["node", name] })`. */
  readonly indexes?: Readonly<Record<string, (object: T) => string | readonly string[] | undefined>>;
  /** Whether an update matters. Creation and deletion always do. */
  wakeOn?(previous: T, current: T): boolean;
  /** Which resources to wake when such an object changes. Called for the object before and after. */
  wakes?(object: T, resources: Resources): Iterable<ObjectKey | KubeObject>;
  /** Under `writes`: grants only one of the two. */
  readonly only?: "patch" | "delete";
}

/** A kind, with how to cache it. */
export interface Watch<K extends Kind = Kind> {
  readonly watched: K;
  readonly options: WatchOptions<KubeObject>;
}

export type Declaration = Kind | Watch;
export type DeclaredKind<D> = D extends Watch<infer K> ? K : Extract<D, Kind>;

/** Declares a kind with options, wherever a controller takes a kind. */
export function watch<K extends Kind>(kind: K, options: WatchOptions<ObjectOf<K>>): Watch<K> {
  return { watched: kind, options: options as WatchOptions<KubeObject> };
}

export function asWatch(declaration: Declaration): Watch {
  return "watched" in declaration ? declaration : { watched: declaration, options: {} };
}

/** The same kind, cached and read as metadata alone. */
export function metadataOnly<K extends Kind>(
  kind: K,
): Kind<Pick<ObjectOf<K>, "apiVersion" | "kind" | "metadata">, never> {
  const { apiVersion, group, version, plural, scope } = kind;
  const metadata = { apiVersion, kind: kind.kind, group, version, plural, scope, "~metadataOnly": true };
  return metadata;
}

export function isMetadataOnly(kind: Kind): boolean {
  return "~metadataOnly" in kind;
}
