// What the controllers that make pods have in common.
import { hash } from "node:crypto";
import { canonicalJson } from "../../base/json.ts";
import { hasCode } from "../../client/errors.ts";
import type { Deployment } from "../../kinds/apps.ts";
import type { Pod } from "../../kinds/core.ts";
import { conditionOf } from "../../object/conditions.ts";
import type { InputOf, Kind, ObjectOf } from "../../object/kind.ts";
import { controllerOf, type KubeObject, type MetadataInput, type OwnerReference } from "../../object/metadata.ts";
import { type LabelSelector, matchesLabels, requirementsOf } from "../../object/selector.ts";
import { hasEnded } from "../simulated-node/pod-status.ts";
import { editMetadata, type Run, secondsAfter, warn } from "./stand-in.ts";
import type { World } from "./world.ts";

export type Template = NonNullable<Deployment["spec"]>["template"];
/** A workload as it is stored: the server has made sure that it has a spec. */
export type WithSpec<T extends { readonly spec?: object }> = T & { readonly spec: NonNullable<T["spec"]> };

type Workload = KubeObject & { readonly spec?: { readonly selector?: LabelSelector } };

/** The most pods that one run makes, so that a huge workload leaves time for the others. */
export const BURST = 500;

/** The server would not take what a workload asks for. That has been recorded as an Event. */
export class Refusal extends Error {}

export function referenceTo({ apiVersion, kind, metadata: { name, uid } }: KubeObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

/** Ten characters, the most that Kubernetes' own has, so that the same names are too long for a label. */
export function hashOf(template: Template): string {
  return hash("sha256", canonicalJson(template)).slice(0, 10);
}

/** The objects that a workload controls, once it has adopted the orphans that it selects and let go of the rest. */
export async function claim<K extends Kind>(
  world: World,
  owner: Workload,
  kind: K,
  isMember: (object: ObjectOf<K>) => boolean = (): boolean => true,
): Promise<ObjectOf<K>[]> {
  const { namespace, uid, deletionTimestamp } = owner.metadata;
  const selector = requirementsOf(owner.spec?.selector);
  const fits = (object: ObjectOf<K>): boolean => matchesLabels(selector, object.metadata.labels) && isMember(object);
  const owned = world.ownedBy(kind, owner).filter(({ metadata }) => controllerOf(metadata)?.uid === uid);
  const kept = owned.filter(fits);
  if (deletionTimestamp) return kept;
  const others = ({ metadata }: KubeObject): OwnerReference[] =>
    metadata.ownerReferences?.filter((reference) => reference.uid !== uid) ?? [];
  const orphans = world
    .list(kind, namespace, owner.spec?.selector)
    .filter((object) => isMember(object) && !controllerOf(object.metadata) && !object.metadata.deletionTimestamp);
  for (const stray of owned.filter((object) => !fits(object)))
    await editMetadata(world, kind, stray, { ownerReferences: others(stray) });
  if (orphans.length > 0) await assertAlive(world, owner);
  for (const orphan of orphans)
    kept.push(await editMetadata(world, kind, orphan, { ownerReferences: [...others(orphan), referenceTo(owner)] }));
  return kept;
}

/** The orphans may be the work of this very owner's deletion, which the cache has not shown yet. */
async function assertAlive(world: World, owner: KubeObject): Promise<void> {
  const stored = await world.client.get(world.kindOf(referenceTo(owner)) as Kind, owner);
  if (stored?.metadata.uid !== owner.metadata.uid || stored.metadata.deletionTimestamp)
    throw new Refusal(`${owner.kind} ${owner.metadata.name} is being deleted.`);
}

export function podFrom(owner: KubeObject, template: Template, metadata: MetadataInput = {}): InputOf<typeof Pod> {
  const { labels, annotations, finalizers = [] } = template.metadata ?? {};
  return {
    metadata: {
      name: metadata.name,
      generateName: metadata.generateName ?? `${owner.metadata.name}-`,
      namespace: owner.metadata.namespace,
      labels: { ...labels, ...metadata.labels },
      annotations: { ...annotations, ...metadata.annotations },
      finalizers: [...finalizers, ...(metadata.finalizers ?? [])],
      ownerReferences: [referenceTo(owner)],
    },
    spec: template.spec,
  };
}

export async function createFor<K extends Kind>(
  world: World,
  owner: KubeObject,
  kind: K,
  object: InputOf<K>,
): Promise<ObjectOf<K>> {
  try {
    return await world.client.create(kind, object);
  } catch (error) {
    if (!hasCode(error, 400, 403, 422)) throw error;
    await warn(world, owner, "FailedCreate", error.message);
    throw new Refusal(error.message);
  }
}

export function isActive(pod: Pod): boolean {
  return !hasEnded(pod) && !pod.metadata.deletionTimestamp;
}

export function isReady(pod: Pod): boolean {
  return conditionOf(pod, "Ready")?.status === "True";
}

/** If it is only a matter of time, the run is repeated then. */
export function isAvailable(pod: Pod, run: Run, minReadySeconds = 0): boolean {
  const since = conditionOf(pod, "Ready")?.lastTransitionTime;
  return isReady(pod) && (minReadySeconds === 0 || run.hasCome(secondsAfter(since, minReadySeconds)));
}

/** Those that are least missed come first. */
export function byDispensability(a: Pod, b: Pod): number {
  const worth = (pod: Pod): number =>
    Number(Boolean(pod.spec?.nodeName)) + Number(pod.status?.phase === "Running") + Number(isReady(pod));
  return worth(a) - worth(b) || b.metadata.creationTimestamp.localeCompare(a.metadata.creationTimestamp);
}

/** A number of pods that is given as itself or as a percentage. */
export function share(amount: string | number | undefined, total: number, round: (value: number) => number): number {
  return typeof amount === "string" ? round((Number.parseInt(amount, 10) * total) / 100) : (amount ?? 0);
}

export function sum<T>(items: readonly T[], count: (item: T) => number | undefined): number {
  return items.reduce((total, item) => total + (count(item) ?? 0), 0);
}
