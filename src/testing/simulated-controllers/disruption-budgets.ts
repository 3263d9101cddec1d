// The API server refuses to evict a pod whose budget has no current status.
import { Deployment, ReplicaSet, StatefulSet } from "../../kinds/apps.ts";
import { Pod } from "../../kinds/core.ts";
import { PodDisruptionBudget } from "../../kinds/policy.ts";
import { controllerOf, type KubeObject } from "../../object/metadata.ts";
import { type StandIn, secondsAfter, withCondition, writeStatus } from "./stand-in.ts";
import { isReady, share, sum } from "./workloads.ts";
import type { World } from "./world.ts";

const SCALED = [Deployment, ReplicaSet, StatefulSet];
/** After this, an eviction that deleted nothing no longer counts. */
const EVICTION_SECONDS = 120;

export const disruptionBudgets: StandIn<typeof PodDisruptionBudget> = {
  kind: PodDisruptionBudget,
  reads: [Pod, ...SCALED],
  async reconcile(budget, run): Promise<void> {
    const { world } = run;
    const { metadata, spec: { selector, minAvailable, maxUnavailable } = {}, status } = budget;
    const pods = selector ? world.list(Pod, metadata.namespace, selector) : [];
    const staying = pods.filter((pod) => !pod.metadata.deletionTimestamp);
    const evicted = Object.entries(status?.disruptedPods ?? {}).filter(
      ([name, time]) =>
        staying.some((pod) => pod.metadata.name === name) && !run.hasCome(secondsAfter(time, EVICTION_SECONDS)),
    );
    const currentHealthy = staying.filter(
      (pod) => isReady(pod) && !evicted.some(([name]) => name === pod.metadata.name),
    ).length;
    const workloads = [...new Set(pods.map((pod) => workloadOf(pod, world)))];
    const expectedPods =
      typeof minAvailable === "number" ? pods.length : sum(workloads, (each) => each?.spec?.replicas);
    const desiredHealthy =
      maxUnavailable === undefined
        ? share(minAvailable, expectedPods, Math.ceil)
        : Math.max(0, expectedPods - share(maxUnavailable, expectedPods, Math.ceil));
    const disruptionsAllowed = expectedPods > 0 ? Math.max(0, currentHealthy - desiredHealthy) : 0;
    const observedGeneration = metadata.generation;
    const condition = {
      ...{ type: "DisruptionAllowed", message: "", observedGeneration },
      ...(disruptionsAllowed
        ? { status: "True", reason: "SufficientPods" }
        : { status: "False", reason: "InsufficientPods" }),
    };
    await writeStatus(world, PodDisruptionBudget, budget, {
      ...{ observedGeneration, expectedPods, currentHealthy, desiredHealthy, disruptionsAllowed },
      disruptedPods: Object.fromEntries(evicted),
      conditions: withCondition(status?.conditions, condition),
    });
  },
};

/** The outermost controller that has a number of replicas. */
function workloadOf({ metadata }: KubeObject, world: World): Deployment | ReplicaSet | StatefulSet | undefined {
  const owner = controllerOf(metadata);
  const kind = SCALED.find((each) => each.kind === owner?.kind);
  const workload = owner && kind && world.get(kind, { name: owner.name, namespace: metadata.namespace });
  return workload && (workloadOf(workload, world) ?? workload);
}
