import { ControllerRevision, StatefulSet } from "../../kinds/apps.ts";
import { PersistentVolumeClaim, Pod } from "../../kinds/core.ts";
import type { InputOf } from "../../object/kind.ts";
import { hasEnded } from "../simulated-node/pod-status.ts";
import { type Run, type StandIn, writeStatus } from "./stand-in.ts";
import { applyRetention, claimVolumes, createClaims } from "./stateful-claims.ts";
import {
  BURST,
  claim,
  createFor,
  hashOf,
  isAvailable,
  isReady,
  podFrom,
  referenceTo,
  type Template,
  type WithSpec,
} from "./workloads.ts";
import type { World } from "./world.ts";

type Subject = WithSpec<StatefulSet>;

interface Revisions {
  /** What the pods had before the update, and what those below the partition keep. */
  readonly current: ControllerRevision;
  readonly update: ControllerRevision;
}

const REVISION = "controller-revision-hash";
const HASH = "controller.kubernetes.io/hash";

export const statefulSets: StandIn<typeof StatefulSet> = {
  kind: StatefulSet,
  owns: [Pod, ControllerRevision],
  reads: [PersistentVolumeClaim],
  concerns: ({ metadata }) => !metadata.deletionTimestamp,
  async reconcile(set: Subject, run): Promise<void> {
    const { world } = run;
    const members = (): Promise<Pod[]> => claim(world, set, Pod, (pod) => ordinalOf(set, pod) >= 0);
    const pods = await members();
    const revisions = await revise(set, pods, world);
    try {
      await advance(set, pods, revisions, run);
    } finally {
      await report(set, await members(), revisions, run);
    }
  },
};

/** Below 0 for a pod whose name is not of this set. */
function ordinalOf(set: Subject, pod: Pod): number {
  const [, parent, ordinal] = /^(.*)-(\d+)$/.exec(pod.metadata.name) ?? [];
  return parent === set.metadata.name ? Number(ordinal) : -1;
}

function revisionOf(pod: Pod): string | undefined {
  return pod.metadata.labels?.[REVISION];
}

/** Records the template, and forgets the oldest of those that no pod has. */
async function revise(set: Subject, pods: readonly Pod[], world: World): Promise<Revisions> {
  const { metadata, spec, status } = set;
  const history = (await claim(world, set, ControllerRevision)).sort((a, b) => a.revision - b.revision);
  const hash = hashOf(spec.template);
  const name = `${metadata.name.slice(0, 223)}-${hash}`;
  const revision = (history.at(-1)?.revision ?? 0) + 1;
  let update = history.find((each) => each.metadata.name === name);
  if (update && update !== history.at(-1)) await world.client.patch(ControllerRevision, update, { revision });
  const labels = { ...spec.template.metadata?.labels, [HASH]: hash };
  update ??= await createFor(world, set, ControllerRevision, {
    metadata: { name, namespace: metadata.namespace, labels, ownerReferences: [referenceTo(set)] },
    data: { spec: { template: { ...spec.template, $patch: "replace" } } },
    revision,
  });
  const inUse = new Set([name, status?.currentRevision, ...pods.map(revisionOf)]);
  const unused = history.filter((each) => !inUse.has(each.metadata.name));
  for (const old of unused.slice(0, Math.max(0, unused.length - (spec.revisionHistoryLimit ?? 10))))
    await world.client.delete(ControllerRevision, old);
  return { update, current: history.find((each) => each.metadata.name === status?.currentRevision) ?? update };
}

/** Makes what is missing, then removes what is too many, then updates. In order, it stops at each thing that it waits for. */
async function advance(set: Subject, pods: readonly Pod[], revisions: Revisions, run: Run): Promise<void> {
  const { world } = run;
  const { replicas = 1, ordinals, podManagementPolicy, updateStrategy, minReadySeconds } = set.spec;
  const first = ordinals?.start ?? 0;
  const inOrder = podManagementPolicy !== "Parallel";
  const isHealthy = (pod: Pod | undefined): boolean =>
    pod !== undefined && !pod.metadata.deletionTimestamp && isAvailable(pod, run, minReadySeconds);
  const remove = async (pod: Pod): Promise<unknown> => pod.metadata.deletionTimestamp ?? world.client.delete(Pod, pod);
  const byOrdinal = new Map(pods.map((pod) => [ordinalOf(set, pod), pod]));

  let made = 0;
  for (let ordinal = first; ordinal < first + replicas; ordinal++) {
    const pod = byOrdinal.get(ordinal);
    if (!pod) await createPod(set, ordinal, revisions, world);
    else if (hasEnded(pod)) await remove(pod);
    else if (pod.status?.phase === "Pending") await createClaims(set, pod.metadata.name, pod, world);
    if ((inOrder && !isHealthy(pod)) || (!pod && ++made === BURST)) return;
    if (pod) await applyRetention(set, pod, false, world);
  }

  const surplus = [...byOrdinal]
    .filter(([ordinal]) => ordinal < first || ordinal >= first + replicas)
    .sort(([a], [b]) => b - a)
    .map(([, pod]) => pod);
  for (const pod of surplus) await applyRetention(set, pod, true, world);
  for (const pod of surplus) {
    if (!inOrder || isHealthy(pod) || pod === surplus.findLast((each) => !isHealthy(each))) await remove(pod);
    if (inOrder) return;
  }

  if (updateStrategy?.type === "OnDelete") return;
  const partition = updateStrategy?.rollingUpdate?.partition ?? 0;
  for (let ordinal = first + replicas - 1; ordinal >= first + partition; ordinal--) {
    const pod = byOrdinal.get(ordinal);
    const isOutdated = pod !== undefined && revisionOf(pod) !== revisions.update.metadata.name;
    if (isOutdated) await remove(pod);
    if (isOutdated || !isHealthy(pod)) return;
  }
}

async function createPod(set: Subject, ordinal: number, { current, update }: Revisions, world: World): Promise<void> {
  const { updateStrategy, ordinals } = set.spec;
  const kept = updateStrategy?.rollingUpdate?.partition ?? set.status?.currentReplicas ?? 0;
  const isKept = updateStrategy?.type !== "OnDelete" && ordinal < (ordinals?.start ?? 0) + kept;
  const name = `${set.metadata.name}-${ordinal}`;
  await createClaims(set, name, undefined, world);
  const pod = await createFor(world, set, Pod, podOf(set, name, ordinal, isKept ? current : update));
  await applyRetention(set, pod, false, world);
}

function podOf(set: Subject, name: string, ordinal: number, revision: ControllerRevision): InputOf<typeof Pod> {
  const { template } = (revision.data as { spec: { template: Template } }).spec;
  const labels = {
    [REVISION]: revision.metadata.name,
    "statefulset.kubernetes.io/pod-name": name,
    "apps.kubernetes.io/pod-index": String(ordinal),
  };
  const claimed = claimVolumes(set, name);
  const others = template.spec?.volumes?.filter((volume) => !claimed.some((each) => each.name === volume.name)) ?? [];
  const identity = { hostname: name, subdomain: set.spec.serviceName, volumes: [...claimed, ...others] };
  return { ...podFrom(set, template, { name, labels }), spec: { containers: [], ...template.spec, ...identity } };
}

async function report(set: Subject, pods: readonly Pod[], { current, update }: Revisions, run: Run): Promise<void> {
  const { replicas = 1, updateStrategy, minReadySeconds } = set.spec;
  const countOf = ({ metadata }: ControllerRevision): number =>
    pods.filter((pod) => !pod.metadata.deletionTimestamp && revisionOf(pod) === metadata.name).length;
  const readyReplicas = pods.filter(isReady).length;
  const isComplete = [pods.length, readyReplicas, countOf(update)].every((count) => count === replicas);
  const settled = isComplete && updateStrategy?.type !== "OnDelete" ? update : current;
  await writeStatus(run.world, StatefulSet, set, {
    observedGeneration: set.metadata.generation,
    replicas: pods.length,
    readyReplicas,
    availableReplicas: pods.filter((pod) => isAvailable(pod, run, minReadySeconds)).length,
    currentReplicas: countOf(settled),
    updatedReplicas: countOf(update),
    currentRevision: settled.metadata.name,
    updateRevision: update.metadata.name,
    collisionCount: 0,
  });
}
