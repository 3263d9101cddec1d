// How many pods each of a Deployment's ReplicaSets should have next. Pure.
import type { Deployment, ReplicaSet } from "../../kinds/apps.ts";
import { share, sum, type WithSpec } from "./workloads.ts";

/** On a ReplicaSet: the Deployment's replicas, without and with its surge, when the set was last sized. */
export const DESIRED = "deployment.kubernetes.io/desired-replicas";
export const MOST = "deployment.kubernetes.io/max-replicas";

type Sizes = [ReplicaSet, number][];

interface Bounds {
  readonly wanted: number;
  readonly most: number;
  readonly fewestAvailable: number;
}

export function boundsOf({ spec: { replicas: wanted = 1, strategy } }: WithSpec<Deployment>): Bounds {
  if (strategy?.type === "Recreate" || wanted === 0) return { wanted, most: wanted, fewestAvailable: wanted };
  const surge = share(strategy?.rollingUpdate?.maxSurge, wanted, Math.ceil);
  // With no room on either side, nothing could move.
  const unavailable = share(strategy?.rollingUpdate?.maxUnavailable, wanted, Math.floor) || Number(surge === 0);
  return { wanted, most: wanted + surge, fewestAvailable: Math.max(0, wanted - unavailable) };
}

export function sizeOf(set: ReplicaSet): number {
  return set.spec?.replicas ?? 0;
}

export function wasRescaled({ wanted }: Bounds, sets: readonly ReplicaSet[]): boolean {
  return sets.some((set) => sizeOf(set) > 0 && Number(set.metadata.annotations?.[DESIRED] ?? wanted) !== wanted);
}

/** A change of replicas is shared among the sets that have pods, and moves no rollout on. `sets` is oldest first. */
export function rescaled({ wanted, most }: Bounds, sets: readonly ReplicaSet[]): Sizes {
  const active = sets.filter((set) => sizeOf(set) > 0);
  if (active.length < 2) return (active.length > 0 ? active : sets.slice(-1)).map((set) => [set, wanted]);
  const total = sum(active, sizeOf);
  const largestFirst = (most > total ? active.toReversed() : active).toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const sizes: Sizes = largestFirst.map((set) => {
    const before = Number(set.metadata.annotations?.[MOST]) || total;
    return [set, Math.round((sizeOf(set) * most) / before)];
  });
  const rest = most - sum(sizes, ([, size]) => size);
  return sizes.map(([set, size], index) => [set, index === 0 ? Math.max(0, size + rest) : size]);
}

/** What the newest set can grow to beside the old ones. */
export function grown({ wanted, most }: Bounds, size: number, old: readonly ReplicaSet[]): number {
  return Math.min(wanted, Math.max(size, most - sum(old, sizeOf)));
}

/** One step of a rolling update. `old` is oldest first. */
export function rolled(bounds: Bounds, newest: ReplicaSet, old: readonly ReplicaSet[]): Sizes {
  const size = grown(bounds, sizeOf(newest), old);
  if (size !== sizeOf(newest)) return [[newest, size]];
  // A set that has just been shrunk still reports the pods that it had.
  const available = (set: ReplicaSet): number => Math.min(sizeOf(set), set.status?.availableReplicas ?? 0);
  let spare = Math.max(0, sum(old, sizeOf) + available(newest) - bounds.fewestAvailable);
  const sizes = new Map(old.map((set) => [set, sizeOf(set)]));
  // Pods that are not available go first, as they cost nothing.
  for (const floorOf of [available, (): number => 0]) {
    for (const [set, size] of sizes) {
      const cut = Math.min(spare, size - floorOf(set));
      sizes.set(set, size - cut);
      spare -= cut;
    }
  }
  return [...sizes];
}
