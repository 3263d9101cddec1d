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
  for (const pod of surplus) await world.client.delete(Pod, pod);
  try {
    for (let missing = Math.min(replicas - pods.length, BURST); missing > 0; missing--)
      await createFor(world, set, Pod, podFrom(set, template));
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
