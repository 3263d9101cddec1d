import { DaemonSet } from "../../kinds/apps.ts";
import { Node, Pod } from "../../kinds/core.ts";
import { hasEnded } from "../simulated-node/pod-status.ts";
import { whyUnfit } from "./scheduler.ts";
import { type StandIn, writeStatus } from "./stand-in.ts";
import { claim, createFor, hashOf, isActive, isAvailable, isReady, podFrom, type WithSpec } from "./workloads.ts";

const REVISION = "controller-revision-hash";

/** There is usually one node, so an update replaces every pod at once. */
export const daemonSets: StandIn<typeof DaemonSet> = {
  kind: DaemonSet,
  owns: [Pod],
  reads: [Node],
  concerns: ({ metadata }) => !metadata.deletionTimestamp,
  async reconcile(set: WithSpec<DaemonSet>, run): Promise<void> {
    const { world } = run;
    const { template, updateStrategy, minReadySeconds } = set.spec;
    const hash = hashOf(template);
    const isUpdated = (pod: Pod): boolean => pod.metadata.labels?.[REVISION] === hash;
    const nodes = world.list(Node).flatMap((node) => (whyUnfit(template.spec, node) ? [] : node.metadata.name));
    const pods = await claim(world, set, Pod);
    const placed = pods.filter((pod) => isActive(pod) && nodes.includes(pod.spec?.nodeName ?? ""));
    const available = placed.filter((pod) => isAvailable(pod, run, minReadySeconds)).length;
    await writeStatus(world, DaemonSet, set, {
      observedGeneration: set.metadata.generation,
      desiredNumberScheduled: nodes.length,
      currentNumberScheduled: placed.length,
      updatedNumberScheduled: placed.filter(isUpdated).length,
      numberMisscheduled: 0,
      numberReady: placed.filter(isReady).length,
      numberAvailable: available,
      numberUnavailable: Math.max(0, nodes.length - available),
    });
    for (const pod of pods.filter(({ metadata }) => !metadata.deletionTimestamp)) {
      const isOutdated = !isUpdated(pod) && updateStrategy?.type !== "OnDelete";
      if (hasEnded(pod) || isOutdated || !placed.includes(pod)) await world.client.delete(Pod, pod);
    }
    for (const nodeName of nodes.filter((name) => !pods.some(({ spec }) => spec?.nodeName === name))) {
      const spec = { containers: [], ...template.spec, nodeName };
      await createFor(world, set, Pod, podFrom(set, { ...template, spec }, { labels: { [REVISION]: hash } }));
    }
  },
};
