// Tells when a scenario has come to rest. A state that is known to be right is accepted as soon as the operator is
// idle; any other is given time to change, and much more of it in a patient run, which confirms a finding.
import { setTimeout as sleep } from "node:timers/promises";
import { milliseconds } from "../../base/duration.ts";
import { valueAt } from "../../base/json.ts";
import type { Lane, LastRun } from "../cluster/lane.ts";
import type { Testbed } from "../cluster/testbed.ts";
import { isChange, nameOfRequest } from "../cluster/traffic.ts";
import { Violation } from "../report/verdict.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { progressOf } from "../state/workloads.ts";

export interface Pace {
  /** How long nothing may change before a right state counts. */
  readonly calmMs: number;
  /** The same for any other state. */
  readonly doubtMs: number;
  /** The same while Kubernetes has work to do and shows no sign of being stuck. */
  readonly kubernetesMs: number;
  /** The most that any of these is while the operator is down, since pods may need it to become ready. */
  readonly downMs: number;
  /** The operator's timers are waited for if they are set for no longer than this. */
  readonly timersMs: number;
  /** After a failed request, a wrong state is given this long if the operator tells nothing of its retries. */
  readonly retryMs?: number;
  readonly limitMs: number;
}

export function paceFor({ hasRealNodes, facts, options }: Testbed, isPatient: boolean): Pace {
  const pace = paceOfKubernetes(hasRealNodes, isPatient);
  // Only an operator that reports its timers can be believed so soon.
  const least = facts.isTrimtab ? 0 : isPatient ? 5000 : 1000;
  const patience = milliseconds(options.patience ?? 0);
  const doubtMs = Math.max(pace.doubtMs, least, isPatient ? patience : patience / 5);
  // Some frameworks wait for a minute before they try again.
  return { ...pace, doubtMs, retryMs: isPatient ? 70_000 : 0, limitMs: Math.max(pace.limitMs, 10 * doubtMs) };
}

function paceOfKubernetes(hasRealNodes: boolean, isPatient: boolean): Pace {
  if (hasRealNodes) {
    const doubtMs = isPatient ? 60_000 : 15_000;
    const calmMs = isPatient ? 3000 : 500;
    return { calmMs, doubtMs, kubernetesMs: 120_000, downMs: 6 * calmMs, timersMs: doubtMs, limitMs: 900_000 };
  }
  return isPatient
    ? { calmMs: 400, doubtMs: 2500, kubernetesMs: 40_000, downMs: 40_000, timersMs: 12_000, limitMs: 180_000 }
    : { calmMs: 40, doubtMs: 700, kubernetesMs: 15_000, downMs: 15_000, timersMs: 3000, limitMs: 90_000 };
}

export interface Vigil {
  readonly lane: Lane;
  readonly pace: Pace;
  look(): Promise<Snapshot>;
  /** Cheap, and perhaps behind. */
  glance(): Promise<Snapshot>;
  isRight(snapshot: Snapshot): boolean;
}

const POLL_MS = 25;
/** Polling faster than this is how an operator watches something outside, so its next look is waited for. */
const POLLING_MS = 3000;
const MOST_RESTLESS_RUNS = 4;
const MOST_WRITES = 40;

export async function untilAtRest({ lane, pace, look, glance, isRight }: Vigil): Promise<Snapshot> {
  const began = performance.now();
  const firstRequest = lane.proxy.requests.length;
  let last = { versions: "", since: began };
  let { doubtMs } = pace;
  for (let calmMs = 0; ; await sleep(Math.min(Math.max(POLL_MS, pace.calmMs / 4, calmMs / 8), 500))) {
    if (lane.died !== undefined) throw new Violation("The operator's process ended.", { diff: lane.died });
    assertNotRestless(lane, firstRequest);
    const now = performance.now();
    if (now - began > pace.limitMs)
      throw new Violation(`The operator was still at work after ${pace.limitMs / 1000} s.`);
    const seen = await glance();
    const versions = versionsOf(seen);
    if (versions !== last.versions) last = { versions, since: now };
    calmMs = now - Math.max(last.since, lane.stirredAt);
    if (calmMs < pace.calmMs) continue;
    if (!lane.isRunning && calmMs >= pace.downMs) return look();
    const progress = progressOf(seen.children, lane.pods());
    const right = isRight(seen);
    const isKubernetesBusy = progress === "moving" || awaitsCollection(seen);
    const isDoubtful = !right || progress !== "done";
    if (isKubernetesBusy ? calmMs < pace.kubernetesMs : isDoubtful && calmMs < doubtMs) continue;
    if ([...lane.runs.values()].some((run) => isTimerPending(run, right, pace))) continue;
    if (!right && calmMs < pace.timersMs && [...lane.runs.values()].some(awaitsOutside)) continue;
    if (!right && lane.isOpaque && now < lastFailureAt(lane) + (pace.retryMs ?? 0)) continue;

    const [snapshot, isIdle] = await Promise.all([look(), lane.isIdle()]);
    // A slow answer is a sign of a loaded machine, on which everything else is late too.
    doubtMs = Math.max(doubtMs, Math.min(10 * (performance.now() - now), 4 * pace.doubtMs));
    const isUnchanged = versionsOf(snapshot) === versions && lane.stirredAt < now && lane.died === undefined;
    if (isIdle && isUnchanged && (!isDoubtful || calmMs >= doubtMs)) return snapshot;
  }
}

function lastFailureAt({ proxy }: Lane): number {
  const failed = proxy.requests.findLast(({ code = 0 }) => code >= 500);
  return failed ? failed.startedAt - performance.timeOrigin : Number.NEGATIVE_INFINITY;
}

/** An operator may poll for ever. It is at rest once a poll has found nothing to do. */
function isTimerPending({ at, nextRunInMs, wrote, byTimer }: LastRun, isRight: boolean, pace: Pace): boolean {
  // The resource has gone, and its timer with it.
  if (performance.now() > at + nextRunInMs + pace.doubtMs) return false;
  return isRight ? wrote && nextRunInMs <= POLLING_MS : (wrote || !byTimer) && nextRunInMs <= pace.timersMs;
}

/** An outside service may take several polls to finish, none of which writes anything. */
function awaitsOutside({ outcome, nextRunInMs }: LastRun): boolean {
  return outcome === "waiting" && nextRunInMs <= POLLING_MS;
}

function assertNotRestless(lane: Lane, firstRequest: number): void {
  const counts = new Map<string, number>();
  for (const request of lane.proxy.requests.slice(firstRequest).filter(isChange)) {
    const name = nameOfRequest(request);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const isLooping = [...counts.values()].some((count) => count > MOST_WRITES) || total > 25 * MOST_WRITES;
  const isRestless =
    total > MOST_RESTLESS_RUNS && [...lane.runs.values()].some(({ restless }) => restless > MOST_RESTLESS_RUNS);
  if (!isLooping && !isRestless) return;
  const busiest = [...counts].sort(([, a], [, b]) => b - a).slice(0, 5);
  const diff = busiest.map(([name, count]) => `+ ${name}, ${count} times`).join("\n");
  throw new Violation("The operator never stops writing.", { diff });
}

/** The garbage collector has yet to see that an owner is gone, or to finish a foreground deletion. */
function awaitsCollection({ resource, children, others, claims }: Snapshot): boolean {
  if (resource?.metadata.finalizers?.includes("foregroundDeletion")) return true;
  // With no finalizer it is a Pod, which its node has yet to stop.
  if (resource?.metadata.deletionTimestamp && !resource.metadata.finalizers?.length) return true;
  const uids = [resource, ...children, ...others].map((object) => object?.metadata.uid);
  return [...children, ...claims].some(({ metadata: { ownerReferences, deletionTimestamp, finalizers = [] } }) =>
    deletionTimestamp
      ? finalizers.every((name) => !name.includes("/") || name.includes("kubernetes.io/"))
      : ownerReferences?.every(({ uid }) => !uids.includes(uid)),
  );
}

function versionsOf({ resource, children, others, claims, outside }: Snapshot): string {
  const versions = [resource, ...children, ...others, ...claims].map((object) =>
    valueAt(object, ["metadata", "resourceVersion"]),
  );
  // Outside state may hold a clock, so only its extent counts.
  return JSON.stringify([versions, JSON.stringify(outside)?.split(",").length]);
}
