// A Job's pod keeps a finalizer until it has been counted, so that none is missed or counted twice: its uid goes into
// `uncountedTerminatedPods`, then the finalizer is removed, and then the uid becomes a count.
import { Job } from "../../kinds/batch.ts";
import { Pod } from "../../kinds/core.ts";
import { conditionOf, timestamp } from "../../object/conditions.ts";
import type { InputOf } from "../../object/kind.ts";
import { controllerOf } from "../../object/metadata.ts";
import { hasEnded } from "../simulated-node/pod-status.ts";
import {
  type Condition,
  type Run,
  removeFinalizer,
  type StandIn,
  secondsAfter,
  withCondition,
  writeStatus,
} from "./stand-in.ts";
import {
  BURST,
  byDispensability,
  claim,
  createFor,
  isActive,
  isReady,
  podFrom,
  sum,
  type WithSpec,
} from "./workloads.ts";

type Subject = WithSpec<Job>;
type Outcome = "succeeded" | "failed";

interface Tally extends Record<Outcome, number> {
  readonly uncounted: Record<Outcome, string[]>;
  /** Of an Indexed Job. */
  readonly done: ReadonlySet<number>;
}

const TRACKING = "batch.kubernetes.io/job-tracking";
const INDEX = "batch.kubernetes.io/job-completion-index";
/** A Job first announces how it will end, and ends once its pods have. */
const ENDS = { FailureTarget: "Failed", SuccessCriteriaMet: "Complete" } as const;

export const jobs: StandIn<typeof Job> = {
  kind: Job,
  owns: [Pod],
  concerns: ({ metadata, spec }) =>
    !metadata.deletionTimestamp &&
    (spec?.managedBy ?? "kubernetes.io/job-controller") === "kubernetes.io/job-controller",
  async reconcile(job: Subject, run): Promise<void> {
    const { world } = run;
    const end = endOf(job);
    if (end) return expire(job, end, run);
    const pods = await claim(world, job, Pod);
    const tally = count(job, pods);
    const verdict = verdictOn(job, pods, tally, run);
    await writeStatus(world, Job, job, statusOf(job, pods, tally, verdict));
    for (const pod of pods) if (!isActive(pod) && isOver(job, pod)) await removeFinalizer(world, Pod, pod, TRACKING);
    if (verdict) for (const pod of pods.filter(isActive)) await world.client.delete(Pod, pod);
    else await resize(job, pods, tally, run);
  },
};

/** Lets go of the pods that no Job will count. */
export const jobPods: StandIn<typeof Pod> = {
  kind: Pod,
  reads: [Job],
  concerns: isTracked,
  async reconcile(pod, { world }): Promise<void> {
    const owner = controllerOf(pod.metadata);
    const { namespace } = pod.metadata;
    if (owner && owner.kind !== "Job") return;
    const job = owner && (await world.find(Job, { name: owner.name, namespace }, owner.uid));
    if (!job || job.metadata.deletionTimestamp || endOf(job)) await removeFinalizer(world, Pod, pod, TRACKING);
  },
};

function isTracked({ metadata }: Pod): boolean {
  return metadata.finalizers?.includes(TRACKING) ?? false;
}

function isOver({ spec }: Subject, pod: Pod): boolean {
  return hasEnded(pod) || (Boolean(pod.metadata.deletionTimestamp) && spec.podReplacementPolicy !== "Failed");
}

function indexOf({ metadata }: Pod): number {
  return Number(metadata.annotations?.[INDEX]);
}

function endOf(job: Job): Condition | undefined {
  return job.status?.conditions?.find(({ type, status }) => status === "True" && /^(Failed|Complete)$/.test(type));
}

async function expire(job: Subject, { lastTransitionTime }: Condition, run: Run): Promise<void> {
  const { ttlSecondsAfterFinished: ttl } = job.spec;
  if (ttl !== undefined && run.hasCome(secondsAfter(lastTransitionTime, ttl)))
    await run.world.client.delete(Job, job, { propagationPolicy: "Foreground" });
}

function count(job: Subject, pods: readonly Pod[]): Tally {
  const { status = {}, spec } = job;
  const over = pods.filter((pod) => isTracked(pod) && isOver(job, pod));
  const succeeded = over.filter((pod) => pod.status?.phase === "Succeeded");
  const failed = over.filter((pod) => !succeeded.includes(pod) && actionOn(job, pod) !== "Ignore");
  const isIndexed = spec.completionMode === "Indexed";
  const uids = (some: readonly Pod[]): string[] => some.map(({ metadata }) => metadata.uid).sort();
  const uncounted = { succeeded: isIndexed ? [] : uids(succeeded), failed: uids(failed) };
  const total = (outcome: Outcome): number =>
    (status[outcome] ?? 0) +
    new Set([...(status.uncountedTerminatedPods?.[outcome] ?? []), ...uncounted[outcome]]).size;
  const done = new Set(isIndexed ? [...parseIndexes(status.completedIndexes), ...succeeded.map(indexOf)] : []);
  return { uncounted, done, succeeded: isIndexed ? done.size : total("succeeded"), failed: total("failed") };
}

/** What the Job's `podFailurePolicy` says of a pod that has failed. */
function actionOn({ spec }: Subject, { status }: Pod): string | undefined {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  return spec.podFailurePolicy?.rules.find(({ onExitCodes: codes, onPodConditions = [] }) => {
    if (!codes) return onPodConditions.some((each) => conditionOf({ status }, each.type)?.status === each.status);
    return containers.some(({ name, state }) => {
      const code = state?.terminated?.exitCode;
      return (
        code && (codes.containerName ?? name) === name && codes.values.includes(code) === (codes.operator === "In")
      );
    });
  })?.action;
}

function verdictOn(job: Subject, pods: readonly Pod[], tally: Tally, run: Run): Condition | undefined {
  const { backoffLimit = 6, activeDeadlineSeconds: deadline, completions, suspend, template } = job.spec;
  const announced = job.status?.conditions?.find(({ type }) => type in ENDS);
  if (announced) return announced;
  const fails = (reason: string, message: string): Condition => ({
    type: "FailureTarget",
    status: "True",
    reason,
    message,
  });
  const active = pods.filter(isActive);
  const statuses = active.flatMap(({ status }) => [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
  ]);
  const restarts = template.spec?.restartPolicy === "OnFailure" ? sum(statuses, (each) => each.restartCount) : 0;
  if (pods.some((pod) => pod.status?.phase === "Failed" && actionOn(job, pod) === "FailJob"))
    return fails("PodFailurePolicy", "A simulated pod failed in a way that fails the Job");
  if (tally.failed > backoffLimit || restarts >= Math.max(1, backoffLimit))
    return fails("BackoffLimitExceeded", "The simulated pods have failed more often than the backoff limit allows");
  if (deadline !== undefined && !suspend && run.hasCome(secondsAfter(job.status?.startTime, deadline)))
    return fails("DeadlineExceeded", "The simulated Job was active for longer than its deadline");
  if (active.length > 0 || tally.succeeded < (completions ?? 1)) return undefined;
  return {
    type: "SuccessCriteriaMet",
    status: "True",
    reason: "CompletionsReached",
    message: "Enough simulated pods have succeeded",
  };
}

function statusOf(job: Subject, pods: readonly Pod[], tally: Tally, verdict: Condition | undefined): object {
  const { uncounted, succeeded, failed, done } = tally;
  const { suspend } = job.spec;
  const active = pods.filter(isActive);
  let { conditions, startTime, completionTime } = job.status ?? {};
  const wasSuspended = conditionOf(job, "Suspended")?.status === "True";
  if (!verdict && Boolean(suspend) !== wasSuspended) {
    const state = suspend ? { status: "True", reason: "JobSuspended" } : { status: "False", reason: "JobResumed" };
    conditions = withCondition(conditions, { type: "Suspended", ...state });
    if (!suspend) startTime = timestamp();
  }
  if (!suspend || verdict) startTime ??= timestamp();
  if (verdict) conditions = withCondition(conditions, verdict);
  if (verdict && pods.every((pod) => hasEnded(pod) && !isTracked(pod))) {
    const type = ENDS[verdict.type as keyof typeof ENDS];
    conditions = withCondition(conditions, { ...verdict, type });
    if (type === "Complete") completionTime = timestamp();
  }
  return {
    ...{ conditions, startTime, completionTime },
    active: active.length,
    ready: active.filter(isReady).length,
    terminating: pods.filter((pod) => pod.metadata.deletionTimestamp && !hasEnded(pod)).length,
    succeeded: succeeded - uncounted.succeeded.length,
    failed: failed - uncounted.failed.length,
    uncountedTerminatedPods: uncounted,
    completedIndexes: formatIndexes(done),
  };
}

async function resize(job: Subject, pods: readonly Pod[], { succeeded, failed, done }: Tally, run: Run): Promise<void> {
  const { world } = run;
  const { parallelism = 1, completions, suspend, completionMode } = job.spec;
  const active = pods.filter(isActive);
  // With no number of completions, the first success ends the work, and the other pods may finish theirs.
  const left = completions === undefined ? (succeeded > 0 ? active.length : parallelism) : completions - succeeded;
  const wanted = suspend ? 0 : Math.min(parallelism, left);
  for (const pod of active.toSorted(byDispensability).slice(0, Math.max(0, active.length - wanted))) {
    // First, so that the pod is not counted as a failure.
    await removeFinalizer(world, Pod, pod, TRACKING);
    await world.client.delete(Pod, pod);
  }
  const occupying = pods.filter((pod) => !isOver(job, pod));
  if (occupying.length >= wanted || (failed > 0 && !run.hasCome(retryTime(pods)))) return;
  const taken = new Set([...done, ...occupying.map(indexOf)]);
  for (let index = 0, missing = Math.min(wanted - occupying.length, BURST); missing > 0; index++) {
    if (taken.has(index)) continue;
    await createFor(world, job, Pod, podOf(job, completionMode === "Indexed" ? index : undefined));
    missing -= 1;
  }
}

/** Ten seconds after a failure, doubled for each one before it, up to ten minutes. */
function retryTime(pods: readonly Pod[]): number {
  const ends = pods
    .filter(({ status }) => status?.phase === "Failed")
    .map(
      ({ metadata, status }) =>
        status?.containerStatuses?.[0]?.state?.terminated?.finishedAt ?? metadata.creationTimestamp,
    );
  return ends.length > 0 ? secondsAfter(ends.sort().at(-1), Math.min(600, 10 * 2 ** (ends.length - 1))) : 0;
}

function podOf(job: Subject, index: number | undefined): InputOf<typeof Pod> {
  const { template } = job.spec;
  const finalizers = [TRACKING];
  if (index === undefined) return podFrom(job, template, { finalizers });
  const hostname = `${job.metadata.name}-${index}`;
  const marks = { [INDEX]: String(index) };
  const spec = { containers: [], ...template.spec, hostname };
  return podFrom(
    job,
    { ...template, spec },
    { generateName: `${hostname}-`, labels: marks, annotations: marks, finalizers },
  );
}

/** As in `0-2,5`. */
function parseIndexes(text = ""): number[] {
  return text
    .split(",")
    .filter(Boolean)
    .flatMap((range) => {
      const [from = 0, to = from] = range.split("-").map(Number);
      return Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
    });
}

function formatIndexes(indexes: ReadonlySet<number>): string {
  const starts = [...indexes].filter((index) => !indexes.has(index - 1)).sort((a, b) => a - b);
  const ranges = starts.map((from) => {
    let to = from;
    while (indexes.has(to + 1)) to += 1;
    return to === from ? `${from}` : `${from}${to === from + 1 ? "," : "-"}${to}`;
  });
  return ranges.join(",");
}
