import { conditionOf, defineController, defineOperator, defineWebhook, type Result } from "trimtab";
import { Job } from "trimtab/kinds";
import { CronJob } from "./cron-job.ts";
import { MINUTE, runsAround } from "./schedule.ts";

const CRON_JOB = "batch.example.com/cron-job";
const DUE_AT = "batch.example.com/due-at";

const dueAt = (job: Job): number => Date.parse(job.metadata.annotations?.[DUE_AT] ?? job.metadata.creationTimestamp);
const succeeded = (job: Job): boolean => conditionOf(job, "Complete")?.status === "True";
const failed = (job: Job): boolean => conditionOf(job, "Failed")?.status === "True";

export const cronJobs = defineController(CronJob, {
  owns: [Job],
  async reconcile({ metadata, spec }, ctx): Promise<Result> {
    const labels = { [CRON_JOB]: metadata.name };
    // The label is also on the Jobs that an earlier CronJob of this name left behind.
    const jobs = (await ctx.list(Job, { labels }))
      .filter((job) => job.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid))
      .toSorted((a, b) => dueAt(b) - dueAt(a));
    const active = jobs.filter((job) => !succeeded(job) && !failed(job));
    ctx.status.active = active.map((job) => job.metadata.name);

    // After a crash, a Job may be the only record of its run. Save that before the Job goes, or the run would repeat.
    let last = Date.parse(ctx.status.lastScheduleTime ?? metadata.creationTimestamp);
    if (jobs[0] && dueAt(jobs[0]) > last) {
      last = dueAt(jobs[0]);
      ctx.status.lastScheduleTime = new Date(last).toISOString();
      await ctx.saveStatus();
    }
    for (const job of jobs.filter(succeeded).slice(spec.successfulJobsHistoryLimit ?? Infinity)) {
      await ctx.delete(Job, job);
    }
    for (const job of jobs.filter(failed).slice(spec.failedJobsHistoryLimit ?? Infinity)) await ctx.delete(Job, job);
    if (spec.suspend) return;

    // Of several runs that were missed, only the latest is made up for.
    const now = ctx.now().getTime();
    const { latest, next } = runsAround(spec.schedule, now);
    ctx.requeueAfter(next - now);
    if (latest <= last) return;
    const due = new Date(latest).toISOString();
    if (Math.floor((now - latest) / 1000) > (spec.startingDeadlineSeconds ?? Infinity)) {
      return ctx.waiting("MissedRun", `The run of ${due} missed its starting deadline.`);
    }
    if (spec.concurrencyPolicy === "Forbid" && active[0]) {
      return ctx.waiting("StillRunning", `The run of ${due} waits for Job ${active[0].metadata.name}.`);
    }
    if (spec.concurrencyPolicy === "Replace") {
      for (const job of active) await ctx.delete(Job, job);
      ctx.status.active = [];
    }

    // Named after its time, so that no retry can start a run twice.
    const name = `${metadata.name}-${latest / MINUTE}`;
    const template = spec.jobTemplate.metadata;
    const annotations = { ...template?.annotations, [DUE_AT]: due };
    await ctx.apply(
      Job,
      { metadata: { name, labels: { ...template?.labels, ...labels }, annotations }, spec: spec.jobTemplate.spec },
      { createOnce: true },
    );
    ctx.status.active = [name, ...ctx.status.active];
    ctx.status.lastScheduleTime = due;
  },
});

export const cronJobWebhook = defineWebhook(CronJob, {
  // Defaults that are set here, and not in the schema, can change without a change to the CRD.
  default({ spec }) {
    spec.successfulJobsHistoryLimit ??= 3;
    spec.failedJobsHistoryLimit ??= 1;
  },
  validate({ spec }, ctx) {
    if (!spec.jobTemplate.spec) ctx.deny("spec.jobTemplate.spec", "is required");
    try {
      runsAround(spec.schedule, Date.now());
    } catch (error) {
      ctx.deny("spec.schedule", (error as Error).message);
    }
  },
});

export default defineOperator({ name: "scheduled-job-operator", controllers: [cronJobs], webhooks: [cronJobWebhook] });
