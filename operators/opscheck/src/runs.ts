// Reports on runs. It is a controller of its own, so that results still arrive while a child cannot be applied.
import { conditionOf, defineController, watch } from "trimtab";
import { CoreEvent, Job, Pod } from "trimtab/kinds";
import { CHECK_UID_LABEL } from "./children.ts";
import { healthOf, isBeingSetUp, judge, type Run } from "./judge.ts";
import type { CheckMetrics } from "./metrics.ts";
import { OpsCheck } from "./opscheck.ts";

const ours = { matchExpressions: [{ key: CHECK_UID_LABEL, operator: "Exists" }] } as const;

export const runs = defineController(OpsCheck, {
  name: "runs",
  status: "fields",
  // The CronJob of a paused OpsCheck goes on, and its last result must not stand for the later ones.
  pausing: false,
  reads: [
    watch(Job, { labels: ours }),
    watch(Pod, { labels: ours, indexes: { owner: (pod) => pod.metadata.ownerReferences?.map(({ uid }) => uid) } }),
    watch(CoreEvent, {
      fields: { reason: "FailedCreate", "involvedObject.apiVersion": Job.apiVersion },
      indexes: { about: ({ involvedObject: { kind, name, uid } }) => (kind === "Job" ? uid : `${kind}/${name}`) },
    }),
  ],

  async reconcile(check, ctx, { metrics }: { metrics: CheckMetrics }): Promise<void> {
    const latestRefusal = async (about: string): Promise<CoreEvent | undefined> =>
      latest(await ctx.list(CoreEvent, { index: ["about", about] }));
    // Asked for, since caching every pod's warnings would cost far more than these few requests.
    const latestWarning = async ({ metadata }: Pod): Promise<CoreEvent | undefined> => {
      ctx.requeueAfter("10s");
      return latest(
        await ctx.client.list(CoreEvent, { fields: { "involvedObject.uid": metadata.uid, type: "Warning" } }),
      );
    };
    const observe = async (job: Job): Promise<Run> => {
      const [pod] = await ctx.list(Pod, { index: ["owner", job.metadata.uid] });
      const warning = pod && isBeingSetUp(pod) ? await latestWarning(pod) : undefined;
      return { job, pod, warning, refusal: await latestRefusal(job.metadata.uid) };
    };
    const jobs = await ctx.list(Job, { labels: { [CHECK_UID_LABEL]: check.metadata.uid } });
    const judged = judge(
      check,
      await Promise.all(jobs.map(observe)),
      await latestRefusal(`CronJob/${check.metadata.name}`),
    );

    ctx.status.lastRun = judged.lastRun;
    ctx.status.stuckRun = judged.stuckRun;
    const { status, reason, message } = healthOf(judged);
    ctx.condition("Healthy", status, reason, message);
    const hasNews = (judged.lastRun || judged.stuckRun) && conditionOf(check, "Healthy")?.reason !== reason;
    if (hasNews) ctx.event(reason, message, status === true ? "Normal" : "Warning");
    metrics.record(check, judged);
  },

  forget: (check, { metrics }): void => metrics.forget(check),
});

function latest(events: readonly CoreEvent[]): CoreEvent | undefined {
  return events.toSorted((a, b) => (a.lastTimestamp ?? "").localeCompare(b.lastTimestamp ?? "")).at(-1);
}
