// What a change does to pods.
import { isDeepStrictEqual } from "node:util";
import type { Pod } from "../../kinds/core.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import { controllerOf, type KubeObject } from "../../object/metadata.ts";
import type { Touch } from "../trail.ts";

export interface PodEffect {
  readonly restart: number;
  /** They go, and no others take their place. */
  readonly stop: number;
  /** They keep the old template until something deletes them, or lets the rollout go on. */
  readonly outdated: number;
}

/** What Deployments, StatefulSets, DaemonSets, ReplicaSets and Jobs have between them. */
export interface Workload extends KubeObject {
  readonly spec?: {
    readonly replicas?: number;
    readonly template?: unknown;
    readonly paused?: boolean;
    readonly updateStrategy?: { readonly type?: string; readonly rollingUpdate?: { readonly partition?: number } };
  };
  readonly status?: {
    readonly active?: number;
    readonly updatedReplicas?: number;
    readonly currentNumberScheduled?: number;
    readonly updatedNumberScheduled?: number;
  };
}

const NONE: PodEffect = { restart: 0, stop: 0, outdated: 0 };
const WORKLOADS = ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "replicasets.apps", "jobs.batch"];

export function podEffectOf(kind: Kind, { before, after, orphans }: Touch): PodEffect {
  const remaining = after?.metadata.deletionTimestamp ? undefined : after;
  if (!before || before.metadata.deletionTimestamp) return NONE;
  if (resourceName(kind) === "pods") return onPod(before as Pod, remaining as Pod | undefined);
  if (!WORKLOADS.includes(resourceName(kind))) return NONE;
  if (!remaining) return orphans ? NONE : { ...NONE, stop: podsOf(before) };
  return onWorkload(before, remaining, before.metadata.uid !== remaining.metadata.uid && !orphans);
}

function onPod(before: Pod, after: Pod | undefined): PodEffect {
  if (before.status?.phase === "Succeeded" || before.status?.phase === "Failed") return NONE;
  if (!after) return { ...NONE, [controllerOf(before.metadata) ? "restart" : "stop"]: 1 };
  const identityOf = ({ metadata, spec }: Pod): unknown => [metadata.uid, spec?.containers.map(({ image }) => image)];
  return isDeepStrictEqual(identityOf(before), identityOf(after)) ? NONE : { ...NONE, restart: 1 };
}

function onWorkload(before: Workload, after: Workload, isRecreated: boolean): PodEffect {
  const staying = Math.min(podsOf(before), after.spec?.replicas ?? podsOf(before));
  const stop = podsOf(before) - staying;
  if (isRecreated) return { restart: staying, stop, outdated: 0 };
  const held = Math.min(staying, heldBack(after));
  if (!isDeepStrictEqual(before.spec?.template, after.spec?.template))
    return { restart: staying - held, stop, outdated: held };
  // An earlier change of the template may only now be let through.
  const updated = before.status?.updatedReplicas ?? before.status?.updatedNumberScheduled ?? 0;
  const released = heldBack(after) < heldBack(before) ? Math.max(0, staying - held - updated) : 0;
  return { restart: released, stop, outdated: 0 };
}

function podsOf({ kind, spec, status }: Workload): number {
  if (kind === "DaemonSet") return status?.currentNumberScheduled ?? 0;
  return kind === "Job" ? (status?.active ?? 0) : (spec?.replicas ?? 1);
}

/** How many of its pods Kubernetes leaves as they are when the template changes. */
export function heldBack({ kind, spec }: Workload): number {
  const holdsAll = kind === "ReplicaSet" || kind === "Job" || spec?.paused || spec?.updateStrategy?.type === "OnDelete";
  return holdsAll ? Number.POSITIVE_INFINITY : (spec?.updateStrategy?.rollingUpdate?.partition ?? 0);
}
