import { ReplicaSet } from "../../kinds/apps.ts";
import { Pod } from "../../kinds/core.ts";
import { conditionOf } from "../../object/conditions.ts";
import { type StandIn, withCondition, writeStatus } from "./stand-in.ts";
import {
  BURST,
  byDispensability,
  claim,
  createFor,
  isActive,
  isAvailable,
  isReady,
  podFrom,
  Refusal,
  type WithSpec,
} from "./workloads.ts";
import type { World } from "./world.ts";

export const replicaSets: StandIn<typeof ReplicaSet> = {
  kind: ReplicaSet,
  owns: [Pod],
  async reconcile(set: WithSpec<ReplicaSet>, run): Promise<void> {
    const { world } = run;
    const pods = (await claim(world, set, Pod)).filter(isActive);
    const refusal = set.metadata.deletionTimestamp ? undefined : await resize(set, pods, world);
    // The first message stays: each names another pod, and a write of the status causes the next attempt at once.
    const message = conditionOf(set, "ReplicaFailure")?.message ?? refusal?.message;
    const failure = { type: "ReplicaFailure", status: "True", reason: "FailedCreate", message };
    await writeStatus(world, ReplicaSet, set, {
      observedGeneration: set.metadata.generation,
      replicas: pods.length,
      fullyLabeledReplicas: pods.length,
      readyReplicas: pods.filter(isReady).length,
      availableReplicas: pods.filter((pod) => isAvailable(pod, run, set.spec.minReadySeconds)).length,
      conditions: refusal && withCondition(set.status?.conditions, failure),
    });
    if (refusal) throw refusal;
  },
};

async function resize(set: WithSpec<ReplicaSet>, pods: readonly Pod[], world: World): Promise<Refusal | undefined> {
  const { replicas = 1, template = {} } = set.spec;
  const surplus = pods.toSorted(byDispensability).slice(0, Math.max(0, pods.length - replicas));
  await all(surplus.map((pod) => world.client.delete(Pod, pod)));
  try {
    // In growing batches, so that a template which is refused costs one request.
    for (let missing = Math.min(replicas - pods.length, BURST), size = 1; missing > 0; missing -= size, size *= 2)
      await all(
        Array.from({ length: Math.min(size, missing) }, () => createFor(world, set, Pod, podFrom(set, template))),
      );
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Fails only once every write has ended, so that the next run counts them all. */
async function all(writes: readonly Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(writes);
  await Promise.all(writes);
}
