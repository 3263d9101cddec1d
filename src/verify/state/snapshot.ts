// What the cluster holds of one scenario at one moment.
import { valueAt } from "../../base/json.ts";
import { markerOf } from "../../controller/children/ownership.ts";
import { isAlwaysKept } from "../../controller/manifests/keeping.ts";
import { type Condition, conditionOf } from "../../object/conditions.ts";
import { controllerOf, type KubeObject, keyOf } from "../../object/metadata.ts";
import { identityOf, type Traffic } from "../cluster/traffic.ts";
import type { Sample } from "../inputs/samples.ts";

export interface Snapshot {
  readonly namespace: string;
  readonly resource: KubeObject | undefined;
  /** What the operator has made. */
  readonly children: readonly KubeObject[];
  /** The supporting objects. */
  readonly others: readonly KubeObject[];
  /** Those that StatefulSets have made, and that are not being deleted. */
  readonly claims: readonly KubeObject[];
  readonly outside?: unknown;
}

export function snapshotOf(
  all: readonly KubeObject[],
  namespace: string,
  { kind, manifest, supports }: Sample,
  { made, own }: Pick<Traffic, "made" | "own"> = { made: new Set(), own: new Set() },
): Snapshot {
  const { name } = manifest.metadata;
  const key = kind.scope === "Cluster" ? name : `${namespace}/${name}`;
  const isMade = (object: KubeObject): boolean => made.has(identityOf(object)) && !markerOf(object);
  // What is left is deleted in the end, so beyond the namespace only what is surely this sample's may count.
  const objects = all.filter(
    (object) =>
      object.metadata.namespace === namespace ||
      markerOf(object)?.owner === key ||
      isMade(object) ||
      (object.kind === kind.kind && keyOf(object.metadata) === key),
  );
  const is = (object: KubeObject, { kind, metadata }: Sample["manifest"]): boolean =>
    object.kind === kind &&
    object.metadata.name === metadata.name &&
    (object.metadata.namespace ?? namespace) === namespace;
  const resource = objects.find((object) => is(object, manifest));
  const others = objects.filter((object) => supports.some((support) => is(object, support)));
  const owners = [manifest, ...supports].map(({ kind }) => kind);
  const children = objects.filter(
    (object) =>
      object !== resource &&
      !others.includes(object) &&
      (isMade(object) || (!own.has(identityOf(object)) && isOperators(object, owners))),
  );
  const claims = objects.filter(
    (object) =>
      object.kind === "PersistentVolumeClaim" &&
      /-\d+$/.test(object.metadata.name) &&
      !object.metadata.deletionTimestamp &&
      ![resource, ...children, ...others].includes(object),
  );
  return { namespace, resource, children, others, claims };
}

/** Not what Kubernetes makes by itself: a ReplicaSet's pods, a StatefulSet's claims, a namespace's own account. */
function isOperators(object: KubeObject, ownerKinds: readonly string[]): boolean {
  if (markerOf(object)) return true;
  const owner = controllerOf(object.metadata);
  if (owner) return ownerKinds.includes(owner.kind);
  const writers = object.metadata.managedFields?.filter(({ subresource }) => !subresource) ?? [];
  if (writers.length === 0) return object.kind !== "ServiceAccount" || object.metadata.name !== "default";
  const isKubernetes = ({ manager }: (typeof writers)[number]): boolean => manager?.startsWith("kube-") ?? false;
  // Whoever grows a claim has not made it. Its access modes are set once, by who did.
  const maker = writers.find(({ fieldsV1 }) => valueAt(fieldsV1, ["f:spec", "f:accessModes"]));
  return maker ? !isKubernetes(maker) : !writers.every(isKubernetes);
}

/** Whether the child is meant to outlive its resource. */
export function isKept(child: KubeObject): boolean {
  const marker = markerOf(child);
  return marker?.via === "manifests" ? isAlwaysKept(child) : marker?.lifetime === "kept";
}

export function isGone({ resource, children }: Snapshot): boolean {
  return !resource && children.every(isKept);
}

export function labelOf({ kind, metadata }: Pick<KubeObject, "kind"> & { metadata: { name: string } }): string {
  return `${kind} ${metadata.name}`;
}

/** The condition, if it speaks of the resource's current generation. */
function currentCondition(resource: KubeObject | undefined, type: string): Condition | undefined {
  if (!Array.isArray(valueAt(resource, ["status", "conditions"]))) return undefined;
  const condition = conditionOf(resource as { status?: { conditions?: Condition[] } } | undefined, type);
  const observed = condition?.observedGeneration ?? valueAt(resource, ["status", "observedGeneration"]);
  return observed === resource?.metadata.generation ? condition : undefined;
}

export function stallOf(resource: KubeObject | undefined): Condition | undefined {
  const stalled = currentCondition(resource, "Stalled");
  return stalled?.status === "True" ? stalled : undefined;
}
