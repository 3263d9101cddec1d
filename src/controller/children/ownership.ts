// What makes an object a resource's child, and whose a given object is. Nothing here sends a request.
//
// A child carries up to three links to its resource:
// - The owner label puts it into the operator's cache, and lets the resource find it there. It proves nothing, because
//   Kubernetes and people copy labels.
// - The marker annotation is the proof. It names the controller, the resource and the child itself.
// - An owner reference lets the garbage collector delete it, wherever Kubernetes allows one.
//
// These labels and annotations are stored in users' clusters, so their form must never change.
import { hash } from "node:crypto";
import { valueAt } from "../../base/json.ts";
import { type Query, queryFor } from "../../cache/query.ts";
import type { MergePatch } from "../../client/client.ts";
import type { Kind } from "../../object/kind.ts";
import {
  controllerOf,
  type KubeObject,
  keyOf,
  type Metadata,
  type MetadataInput,
  type ObjectKey,
  type OwnerReference,
} from "../../object/metadata.ts";
import type { ApplyOptions, Lifetime } from "../context.ts";
import type { ControllerDefinition } from "../define-controller.ts";
import type { Environment } from "../environment.ts";
import type { Identity } from "../identity.ts";
import { TerminalError } from "../outcome.ts";

/** Only for people and their tools, since authors and webhooks set it too. */
export const MANAGED_BY_LABEL = "app.kubernetes.io/managed-by";
export const OWNER_LABEL = "trimtab.dev/owner";
export const MARKER_ANNOTATION = "trimtab.dev/child";
/** Holds a hash of the manifest that was last applied. */
export const APPLIED_ANNOTATION = "trimtab.dev/applied";

/** The JSON in the marker annotation. */
export interface Marker {
  /** `OPERATOR/CONTROLLER`, which also fixes the owner's kind. */
  readonly controller: string;
  /** The resource's key. */
  readonly owner: string;
  /** The resource's uid. A kept child has none, because it outlives the resource. */
  readonly uid?: string;
  readonly lifetime: Lifetime;
  /** The child's own kind and key, so that a copy under another kind or name is not taken for a child. */
  readonly self: string;
  /** Set on the objects of `ctx.applyManifests`, which the other calls of `ctx` must not take for their children. */
  readonly via?: "manifests";
}

/** The metadata that makes an object a resource's child. */
export interface Links {
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly ownerReference?: OwnerReference;
}

/** Whose an object is, from one resource's point of view. */
export type Claim =
  /** It is this resource's child. `unlinked` means that it has lost its owner reference, as in an orphaning deletion. */
  | { readonly is: "ours"; readonly unlinked?: boolean }
  /** It was the child of an earlier resource of the same name. */
  | { readonly is: "orphan" }
  /** Nothing controls it. */
  | { readonly is: "unclaimed" }
  | { readonly is: "taken"; readonly by: string };

export interface OwnedObject {
  readonly object: KubeObject;
  readonly unlinked: boolean;
}

interface OwningController {
  readonly definition: Pick<ControllerDefinition, "name" | "kind" | "needsFinalizer">;
  readonly identity: Pick<Identity, "id">;
  readonly env: Pick<Environment, "shard">;
}

/** One resource, as the owner of children. */
export class Owner {
  /** The value of the owner label. It is the same for every resource that has had this name. */
  readonly id: string;
  readonly #controller: OwningController;
  readonly #resource: Metadata;
  readonly #key: string;
  readonly #via: Marker["via"];
  #childrenQuery: Query | undefined;

  constructor(controller: OwningController, resource: Metadata, via?: Marker["via"]) {
    this.#controller = controller;
    this.#resource = resource;
    this.#key = keyOf(resource);
    this.#via = via;
    this.id = digest(`${controller.identity.id}\n${this.#key}${via ? `\n${via}` : ""}`);
  }

  /** The links for a child. Where Kubernetes allows no owner reference, the finalizer deletes the child instead. */
  linksFor(kind: Kind, key: ObjectKey, isInOtherCluster: boolean, asked: Lifetime = "owner"): Links {
    const { definition, identity } = this.#controller;
    const { name, namespace, uid } = this.#resource;
    const canReference = !isInOtherCluster && (!namespace || namespace === key.namespace);
    const lifetime = asked === "owner" && !canReference ? "cleanup" : asked;
    if (lifetime === "cleanup" && !definition.needsFinalizer) {
      throw new TerminalError(
        "FinalizerNeeded",
        `${kind.kind} ${keyOf(key)} gets no owner reference, so only a finalizer can remove it. Give controller "${definition.name}" a cleanup or a finalizer.`,
      );
    }
    const marker: Marker = {
      controller: identity.id,
      owner: this.#key,
      uid: lifetime === "kept" ? undefined : uid,
      lifetime,
      self: selfOf(kind.kind, key),
      via: this.#via,
    };
    const { apiVersion, kind: ownerKind } = definition.kind;
    return {
      labels: this.labels(),
      annotations: { [MARKER_ANNOTATION]: JSON.stringify(marker) },
      ownerReference:
        lifetime === "owner"
          ? { apiVersion, kind: ownerKind, name, uid, controller: true, blockOwnerDeletion: true }
          : undefined,
    };
  }

  /** The labels that put a child into this process's cache. */
  labels(): Record<string, string> {
    return Object.assign(this.shardLabels(), { [OWNER_LABEL]: this.id });
  }

  /** The resource's labels that the shard's selector looks at. Children get them too, to be cached by the same shard. */
  shardLabels(): Record<string, string> {
    const labels: Record<string, string> = {};
    for (const { key } of this.#controller.env.shard) {
      const value = valueAt(this.#resource.labels, [key]);
      if (typeof value === "string") labels[key] = value;
    }
    return labels;
  }

  /**
   * The patch that restores a child's links, or undefined if they are intact. An apply cannot always do that: a
   * `createOnce` child is never applied again, and another field manager may hold the owner reference.
   */
  repairOf(child: KubeObject, links: Links, appliedLabels: MetadataInput["labels"]): MergePatch<Metadata> | undefined {
    const { labels, annotations, ownerReferences = [], resourceVersion } = child.metadata;
    const otherOwners = ownerReferences.filter(({ uid }) => uid !== this.#resource.uid);
    const isReferenced = otherOwners.length < ownerReferences.length;
    // A label that the resource has lost would keep the child in the old shard's cache.
    const leftBehind = this.#controller.env.shard.filter(
      ({ key }) => labels?.[key] !== undefined && appliedLabels?.[key] === undefined,
    );
    const isIntact =
      leftBehind.length === 0 &&
      includes(labels, links.labels) &&
      includes(annotations, links.annotations) &&
      isReferenced === Boolean(links.ownerReference);
    if (isIntact) return undefined;
    return {
      resourceVersion,
      labels: { ...Object.fromEntries(leftBehind.map(({ key }) => [key, null])), ...links.labels },
      annotations: links.annotations,
      ownerReferences: links.ownerReference ? [...otherOwners, links.ownerReference] : otherOwners,
    };
  }

  claimOn(object: KubeObject): Claim {
    const { uid } = this.#resource;
    const reference = controllerOf(object.metadata);
    const marker = markerOf(object);
    if (reference && reference.uid !== uid) return { is: "taken", by: `${reference.kind} ${reference.name}` };
    if (!marker) return { is: reference ? "ours" : "unclaimed" };
    if (marker.controller !== this.#controller.identity.id || marker.owner !== this.#key || marker.via !== this.#via) {
      const isAbandoned = marker.lifetime === "owner" && !reference;
      if (isAbandoned) return { is: "unclaimed" };
      return { is: "taken", by: `${marker.owner} of controller ${marker.controller}` };
    }
    if (reference || marker.lifetime === "kept") return { is: "ours" };
    return marker.uid === uid ? { is: "ours", unlinked: marker.lifetime === "owner" } : { is: "orphan" };
  }

  /** Finds the resource's children, and whatever else bears their label. `childrenAmong` tells the two apart. */
  childrenQuery(): Query {
    this.#childrenQuery ??= queryFor(undefined, [{ key: OWNER_LABEL, operator: "In", values: [this.id] }]);
    return this.#childrenQuery;
  }

  childrenAmong(objects: readonly KubeObject[]): OwnedObject[] {
    return objects.flatMap((object) => {
      const claim = this.claimOn(object);
      return claim.is === "ours" ? { object, unlinked: Boolean(claim.unlinked) } : [];
    });
  }
}

/** Whether `ctx.apply` may write to an existing object, given its `adopt` option. */
export function mayTake({ is }: Claim, adopt: ApplyOptions["adopt"]): boolean {
  return is === "ours" || (is === "orphan" && Boolean(adopt)) || (is === "unclaimed" && adopt === true);
}

/** Whether the runtime may delete a child without being told to by `ctx.delete`. */
export function isDisposable({ object, unlinked }: OwnedObject): boolean {
  // A child that a predecessor made has no marker. A copy of a child has one that names another object.
  if (!object.metadata.annotations?.[MARKER_ANNOTATION]) return true;
  const marker = markerOf(object);
  return marker !== undefined && marker.lifetime !== "kept" && !unlinked;
}

/** All Trimtab operators use one owner label, so each must leave the others' children out of its cache. */
export function isOfOtherOperator({ metadata }: KubeObject, operatorName: string): boolean {
  const operator = /"controller":"([^"/]+)\//.exec(metadata.annotations?.[MARKER_ANNOTATION] ?? "")?.[1];
  return operator !== undefined && operator !== operatorName;
}

/** Undefined if the object has no marker, or one that was damaged or copied from another object. */
export function markerOf({ kind, metadata }: KubeObject): Marker | undefined {
  const text = metadata.annotations?.[MARKER_ANNOTATION];
  if (!text) return undefined;
  try {
    const marker: Marker = JSON.parse(text);
    return marker.self === selfOf(kind, metadata) && typeof marker.owner === "string" ? marker : undefined;
  } catch {
    return undefined;
  }
}

export function digest(text: string): string {
  return hash("sha256", text).slice(0, 20);
}

function selfOf(kind: string, key: ObjectKey): string {
  return `${kind}/${keyOf(key)}`;
}

function includes(actual: MetadataInput["labels"], wanted: Readonly<Record<string, string>>): boolean {
  return Object.entries(wanted).every(([key, value]) => actual?.[key] === value);
}
