import { canonicalJson } from "../../base/json.ts";
import { Deployment, ReplicaSet } from "../../kinds/apps.ts";
import { Pod } from "../../kinds/core.ts";
import { conditionOf, timestamp } from "../../object/conditions.ts";
import { hasEnded } from "../simulated-node/pod-status.ts";
import { boundsOf, DESIRED, grown, MOST, rescaled, rolled, sizeOf, wasRescaled } from "./deployment-sizes.ts";
import {
  type Condition,
  lookAgainSoon,
  type Run,
  type StandIn,
  secondsAfter,
  withCondition,
  writeStatus,
} from "./stand-in.ts";
import { claim, createFor, hashOf, referenceTo, sum, type Template, type WithSpec } from "./workloads.ts";
import type { World } from "./world.ts";

type Subject = WithSpec<Deployment>;
type Counts = Record<"replicas" | "updatedReplicas" | "readyReplicas" | "availableReplicas", number>;

interface Sets {
  /** The one with the Deployment's template. */
  readonly newest: ReplicaSet | undefined;
  /** Oldest first. */
  readonly old: readonly ReplicaSet[];
}

const HASH = "pod-template-hash";
const REVISION = "deployment.kubernetes.io/revision";

export const deployments: StandIn<typeof Deployment> = {
  kind: Deployment,
  owns: [ReplicaSet],
  async reconcile(deployment: Subject, run): Promise<void> {
    const look = async (): Promise<Sets> => sorted(deployment, await claim(run.world, deployment, ReplicaSet));
    try {
      if (!deployment.metadata.deletionTimestamp) await advance(deployment, await look(), run);
    } finally {
      await report(deployment, await look(), run);
    }
  },
};

function sorted({ spec }: Subject, sets: readonly ReplicaSet[]): Sets {
  const wanted = canonicalJson(labelled(spec.template, undefined));
  const newest = sets.find((set) => canonicalJson(labelled(set.spec?.template ?? {}, undefined)) === wanted);
  return { newest, old: sets.filter((set) => set !== newest).sort((a, b) => revisionOf(a) - revisionOf(b)) };
}

function labelled(template: Template, hash: string | undefined): Template {
  const labels = { ...template.metadata?.labels, [HASH]: hash as string };
  return { ...template, metadata: { ...template.metadata, labels } };
}

function revisionOf({ metadata }: ReplicaSet | Deployment): number {
  return Number(metadata.annotations?.[REVISION] ?? 0);
}

/** Takes one step. The changes that it makes to the ReplicaSets bring about the next. */
async function advance(deployment: Subject, { newest, old }: Sets, run: Run): Promise<void> {
  const { world } = run;
  const { paused, strategy, minReadySeconds, revisionHistoryLimit = 10 } = deployment.spec;
  const bounds = boundsOf(deployment);
  const all = newest ? [...old, newest] : old;
  const revision = Math.max(newest ? revisionOf(newest) : 0, ...old.map((set) => revisionOf(set) + 1), 1);
  const sizing = { [DESIRED]: String(bounds.wanted), [MOST]: String(bounds.most) };
  const resize = async (sizes: readonly [ReplicaSet, number][]): Promise<void> => {
    for (const [set, replicas] of sizes) {
      const isCurrent = replicas === 0 || set.metadata.annotations?.[DESIRED] === sizing[DESIRED];
      if (replicas === sizeOf(set) && isCurrent) continue;
      await world.client.patch(ReplicaSet, set, { metadata: { annotations: sizing }, spec: { replicas } });
    }
  };
  if (paused || wasRescaled(bounds, all)) return resize(rescaled(bounds, all));
  if (strategy?.type === "Recreate" && old.some((set) => sizeOf(set) > 0 || hasPods(set, world))) {
    lookAgainSoon(run);
    return resize(old.map((set) => [set, 0]));
  }
  const annotations = { [REVISION]: String(revision) };
  if (!newest) return create(deployment, grown(bounds, 0, old), { ...sizing, ...annotations }, world);
  if (revisionOf(newest) !== revision || newest.spec?.minReadySeconds !== minReadySeconds) {
    const spec = { minReadySeconds: minReadySeconds ?? null };
    await world.client.patch(ReplicaSet, newest, { metadata: { annotations }, spec });
  }
  await resize(rolled(bounds, newest, old));
  if (old.some((set) => sizeOf(set) > 0 || set.status?.replicas)) return;
  for (const set of old.slice(0, Math.max(0, old.length - revisionHistoryLimit)))
    if (!set.metadata.deletionTimestamp) await world.client.delete(ReplicaSet, set);
}

function hasPods(set: ReplicaSet, world: World): boolean {
  return set.status?.observedGeneration !== set.metadata.generation || !world.ownedBy(Pod, set).every(hasEnded);
}

async function create(
  deployment: Subject,
  replicas: number,
  annotations: Record<string, string>,
  world: World,
): Promise<void> {
  const { metadata, spec } = deployment;
  const hash = hashOf(spec.template);
  const template = labelled(spec.template, hash);
  const selector = { ...spec.selector, matchLabels: { ...spec.selector.matchLabels, [HASH]: hash } };
  await createFor(world, deployment, ReplicaSet, {
    metadata: {
      name: `${metadata.name.slice(0, 252 - hash.length)}-${hash}`,
      namespace: metadata.namespace,
      labels: template.metadata?.labels,
      annotations,
      ownerReferences: [referenceTo(deployment)],
    },
    spec: { replicas, minReadySeconds: spec.minReadySeconds, selector, template },
  });
}

async function report(deployment: Subject, { newest, old }: Sets, run: Run): Promise<void> {
  const all = newest ? [newest, ...old] : old;
  const counts = {
    replicas: sum(all, ({ status }) => status?.replicas),
    updatedReplicas: newest?.status?.replicas ?? 0,
    readyReplicas: sum(all, ({ status }) => status?.readyReplicas),
    availableReplicas: sum(all, ({ status }) => status?.availableReplicas),
  };
  const isNewRevision = newest !== undefined && revisionOf(newest) !== revisionOf(deployment);
  const failure = all.map((set) => conditionOf(set, "ReplicaFailure")).find(Boolean);
  const conditions = [availability(deployment, counts), progress(deployment, counts, isNewRevision, run), failure];
  const stored = deployment.status?.conditions?.filter(({ type }) => type !== "ReplicaFailure" || failure);
  const status = {
    ...counts,
    observedGeneration: deployment.metadata.generation,
    unavailableReplicas: Math.max(0, sum(all, sizeOf) - counts.availableReplicas),
    conditions: conditions.reduce((list, next) => (next ? withCondition(list, next) : list), stored),
  };
  if (!isNewRevision) return writeStatus(run.world, Deployment, deployment, status);
  // Through the status, where a change of annotations does not raise the generation.
  const annotations = { ...deployment.metadata.annotations, [REVISION]: String(revisionOf(newest)) };
  const metadata = { ...deployment.metadata, annotations };
  await run.world.client.update(Deployment, { ...deployment, metadata, status }, { subresource: "status" });
}

function availability(deployment: Subject, { availableReplicas }: Counts): Condition | undefined {
  const holds = availableReplicas >= boundsOf(deployment).fewestAvailable;
  const reason = holds ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable";
  if (conditionOf(deployment, "Available")?.reason === reason) return undefined;
  const message = `${holds ? "Enough" : "Too few"} simulated pods are available.`;
  return { type: "Available", status: holds ? "True" : "False", reason, message, lastUpdateTime: timestamp() };
}

/** The Progressing condition, if it is to change. Its `lastUpdateTime` is what the deadline counts from. */
function progress(deployment: Subject, now: Counts, isNewRevision: boolean, run: Run): Condition | undefined {
  const { replicas: wanted = 1, paused, progressDeadlineSeconds = 600 } = deployment.spec;
  const { reason: was, lastUpdateTime } = conditionOf(deployment, "Progressing") ?? {};
  const becomes = (status: string, reason: string, what: string): Condition => {
    const message = `The simulated rollout ${what}.`;
    return { type: "Progressing", status, reason, message, lastUpdateTime: timestamp() };
  };
  const hasFailed = was === "ProgressDeadlineExceeded";
  if (paused)
    return hasFailed || was === "DeploymentPaused" ? undefined : becomes("Unknown", "DeploymentPaused", "is paused");
  if (was === "DeploymentPaused") return becomes("Unknown", "DeploymentResumed", "is resumed");
  if (isNewRevision || !was) return becomes("True", "NewReplicaSetCreated", "has begun");
  // Once a rollout is complete, neither scaling nor failing pods start the deadline again.
  if (was === "NewReplicaSetAvailable" && now.replicas === now.updatedReplicas) return undefined;
  if ([now.replicas, now.updatedReplicas, now.availableReplicas].every((count) => count === wanted))
    return becomes("True", "NewReplicaSetAvailable", "is complete");
  const { replicas = 0, updatedReplicas = 0, readyReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
  const hasMoved =
    now.updatedReplicas > updatedReplicas ||
    now.replicas - now.updatedReplicas < replicas - updatedReplicas ||
    now.readyReplicas > readyReplicas ||
    now.availableReplicas > availableReplicas;
  if (hasMoved) return becomes("True", "ReplicaSetUpdated", "is under way");
  if (hasFailed || was === "NewReplicaSetAvailable") return undefined;
  const isLate = run.hasCome(secondsAfter(lastUpdateTime, progressDeadlineSeconds));
  return isLate ? becomes("False", "ProgressDeadlineExceeded", "has timed out") : undefined;
}
