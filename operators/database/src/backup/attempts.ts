// A Database's Jobs, as numbered attempts. The number is in the name, so a repeated start makes no second Job.
import { hash } from "node:crypto";
import { shortenName } from "trimtab";
import { CoreEvent, Job, Pod, type Secret } from "trimtab/kinds";
import { idsForNewPods } from "../namespace.ts";
import type { Note, Run } from "../provider.ts";
import type { BackupImage } from "./image.ts";
import { JOB_OWNER_LABEL, jobSpecOf, SERIES_LABEL } from "./job.ts";
import { type Attempt, retryTime, type Ticket, troubleOf } from "./plan.ts";
import { progressOf } from "./progress.ts";
import { serverAccessOf } from "./server-access.ts";
import type { Task } from "./task.ts";

const TICKET_ANNOTATION = "db.example.com/attempt";

export type Series = "backup" | "restore" | "final";

interface Found extends Attempt {
  readonly job: Job;
  readonly pods: readonly Pod[];
}

/** All that it takes to make a Job. */
export interface Order {
  readonly series: Series;
  readonly image: BackupImage;
  readonly secret: Secret;
  readonly taskAt: (time: string) => Task;
  readonly request?: string;
}

/** Newest first. */
export async function attemptsOf(run: Run, series: Series): Promise<Found[]> {
  const labels = { [JOB_OWNER_LABEL]: run.database.metadata.uid, [SERIES_LABEL]: series };
  const [jobs, allPods] = await Promise.all([run.ctx.list(Job, { labels }), run.ctx.list(Pod, { labels })]);
  const observe = async (job: Job): Promise<Found> => {
    const pods = allPods.filter(({ metadata }) => metadata.ownerReferences?.[0]?.uid === job.metadata.uid);
    const seen = { job, pod: pods[0] };
    const reason = series === "restore" ? "RestoreFailed" : "BackupFailed";
    let progress = progressOf(seen, reason);
    if (progress.is === "running" && (seen.pod?.status?.phase ?? "Pending") === "Pending") {
      progress = progressOf({ ...seen, warning: await lastWarning(run, seen.pod ?? job) }, reason);
    }
    return { job, pods, progress, ticket: JSON.parse(job.metadata.annotations?.[TICKET_ANNOTATION] ?? "") };
  };
  return (await Promise.all(jobs.map(observe))).sort((a, b) => b.ticket.number - a.ticket.number);
}

/** Asked for, since caching events would cost far more than these few requests. */
async function lastWarning({ ctx }: Run, { metadata }: Job | Pod): Promise<string | undefined> {
  ctx.requeueAfter("5s");
  const events = await ctx.client.list(CoreEvent, { fields: { "involvedObject.uid": metadata.uid, type: "Warning" } });
  return events.toSorted((a, b) => (a.lastTimestamp ?? "").localeCompare(b.lastTimestamp ?? "")).at(-1)?.message;
}

/** Starts the attempt after `latest`: at `due` if that one succeeded, and else when its retry is due. */
export async function advance(run: Run, order: Order, latest: Found | undefined, due = 0): Promise<void> {
  const { database, ctx } = run;
  const { series, secret, request } = order;
  const [ids, access] = [await idsForNewPods(run), await serverAccessOf(run)];
  const jobAt = (time: string): ReturnType<typeof jobSpecOf> =>
    jobSpecOf(database, order, order.taskAt(time), ids, access);
  const inputs = hash("sha256", JSON.stringify([jobAt(""), secret.metadata.resourceVersion, request])).slice(0, 16);
  const failed = latest?.progress.is === "done" ? undefined : latest;
  const wait = (failed ? retryTime(failed, inputs) : due) - Date.now();
  if (wait === Number.POSITIVE_INFINITY) return;
  if (wait > 0) return ctx.requeueAfter(wait);
  // Two at once could load the same database.
  if (failed && !(await stop(run, failed))) return;

  const time = new Date().toISOString();
  const number = (latest?.ticket.number ?? 0) + 1;
  const failures = failed?.ticket.inputs === inputs ? failed.ticket.failures + 1 : 0;
  const ticket: Ticket = { number, time, path: order.taskAt(time).path, inputs, request, failures };
  // A restore may take hours, and what was wrong with other inputs says nothing about it.
  const after = series === "restore" && failures === 0 ? undefined : troubleOf(failed);
  const spec = jobAt(time);
  const metadata = {
    name: shortenName(`${database.metadata.name}-${series}-${database.metadata.uid.slice(0, 5)}-${number}`, 63),
    labels: spec.template.metadata?.labels,
    annotations: { [TICKET_ANNOTATION]: JSON.stringify({ ...ticket, after }) },
  };
  // A deletion in the foreground would take a Job with an owner before it had run.
  await ctx.apply(Job, { metadata, spec }, { createOnce: true, lifetime: series === "final" ? "cleanup" : "owner" });
  ctx.requeueAfter("5s");
}

/** Whether none of its pods runs any longer. */
export async function stop({ ctx }: Run, { pods }: Found): Promise<boolean> {
  const live = pods.filter(({ status }) => status?.phase !== "Failed" && status?.phase !== "Succeeded");
  for (const pod of live) if (!pod.metadata.deletionTimestamp) await ctx.delete(Pod, pod);
  return live.length === 0;
}

export async function discard({ ctx }: Run, attempts: readonly Found[]): Promise<void> {
  for (const { job } of attempts) await ctx.delete(Job, job);
}

/** Sees a series through to its first success. Returns that, or what it waits for. */
export async function complete(run: Run, series: Series, order: () => Promise<Order | Note>): Promise<Found | Note> {
  const [latest, ...earlier] = await attemptsOf(run, series);
  await discard(run, earlier);
  if (latest?.progress.is === "done") return latest;
  if (latest?.progress.is !== "running") {
    const next = await order();
    if ("reason" in next) return next;
    await advance(run, next, latest);
  }
  const running =
    series === "restore"
      ? { reason: "Restoring", message: "A Job is loading the backup." }
      : { reason: "BackingUp", message: "A Job is making the final backup." };
  return troubleOf(latest) ?? running;
}
