// A controller of its own, so that a failover never waits for a migration: observe, decide, act.
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, conditionOf, defineController, type Result, watch } from "trimtab";
import { ConfigMap, PersistentVolumeClaim, Pod, Secret, StatefulSet, secretValue } from "trimtab/kinds";
import { Database } from "../database.ts";
import type { DatabaseMetrics } from "../monitoring/metrics.ts";
import { adminSecretOf, COMMON_LABELS, DATABASE_LABEL, FINALIZER, PROVIDER_ANNOTATION } from "../names.ts";
import { reportCapacity } from "../report.ts";
import { withRestarts } from "../tuning/progress.ts";
import { reportParameters } from "../tuning/report.ts";
import { decide, isWritable, recordBefore, vouchedFor } from "./decide.ts";
import { DISK_FULL, diskSpaceOf, isFull } from "./disk.ts";
import { inspectorOf } from "./inspect.ts";
import { mysqlUsageOf } from "./inspect-mysql.ts";
import { describe, podsOf, revisionOf, wantedPodsOf } from "./members.ts";
import {
  DISK_SPACE,
  HAD_DATA_ANNOTATION,
  ORDER_ANNOTATION,
  PROMOTE_ANNOTATION,
  READ_LABEL,
  REMOUNT_ANNOTATION,
  ROLE_LABEL,
  SETTLED,
  SWITCHED_OVER,
  SWITCHOVER_ANNOTATION,
  serverConfigOf,
  WRITABLE,
} from "./names.ts";
import { formatOrder, remindersOf } from "./orders.ts";
import { readersOf } from "./readers.ts";
import {
  type Action,
  blankRecord,
  chosenOf,
  isBusy,
  type Observed,
  type Rest,
  type Step,
  secondsSince,
} from "./state.ts";
import { claimsOf } from "./volumes.ts";

type Ctx = Context<
  typeof Database,
  { owns: typeof StatefulSet | typeof Secret | typeof ConfigMap; writes: typeof Pod | typeof PersistentVolumeClaim }
>;

interface Deps {
  readonly metrics: DatabaseMetrics;
}

const WARNINGS = new Set([
  "PrimaryLost",
  "PromotionFailed",
  "PromotionForced",
  "RecordOutdated",
  "DataLost",
  "SwitchoverRefused",
  "SwitchoverTimedOut",
  "SwitchoverFailed",
]);
/** A run follows orders closely for this long, and only while the state is fresh: each moment is one without writes. */
const RUN_MS = 5000;
const HURRY_SECONDS = 30;

export const supervisor = defineController(Database, {
  name: "supervisor",
  status: "fields",
  // It only reads them. As children, they come from the cache that the other controller has anyway.
  owns: [StatefulSet, Secret, ConfigMap],
  writes: [watch(Pod, { labels: COMMON_LABELS }), watch(PersistentVolumeClaim, { labels: COMMON_LABELS })],
  connects: true,
  finalizer: "db.example.com/supervisor",

  reconcile: supervise,

  async cleanup(database, ctx, deps: Deps): Promise<Result> {
    if (!database.metadata.finalizers?.includes(FINALIZER)) return;
    ctx.requeueAfter("1s");
    await supervise(database, ctx, deps);
    return ctx.waiting("InUse", "The server may be needed until the deletion policy is carried out.");
  },

  forget: (database, { metrics }: Deps) => metrics.servers.forget(database),
});

async function supervise(database: Database, ctx: Ctx, { metrics }: Deps): Promise<void> {
  const { metadata, spec } = database;
  const provider = metadata.annotations?.[PROVIDER_ANNOTATION];
  // It is copied into the status, so it is cut to a length that no real request has.
  const switchover = metadata.annotations?.[SWITCHOVER_ANNOTATION]?.slice(0, 200);
  if (!switchover) ctx.removeCondition(SWITCHED_OVER);
  else if (provider === "aws-rds")
    ctx.condition(SWITCHED_OVER, false, "SwitchoverRefused", "Only PostgreSQL in the cluster can be switched over.");
  if (provider !== "in-cluster") return;
  if (ctx.plan) return planRestarts(database, ctx);
  const secret = await ctx.get(Secret, adminSecretOf(database));
  const password = secretValue(secret, "password") ?? "";
  await using inspector = inspectorOf({ database, ctx }, password);

  async function observe(): Promise<Observed | undefined> {
    const set = await ctx.get(StatefulSet, metadata.name);
    if (!secret || !set || set.metadata.deletionTimestamp || !isOurs(set, database)) return undefined;
    const replicas = set.spec?.replicas ?? 1;
    if (!ctx.status.replication) {
      ctx.status.replication = blankRecord(Date.now(), replicas);
      await ctx.saveStatus();
    }
    const record = ctx.status.replication;
    // Kubernetes has no event for a primary that has gone silent, or for a disk that fills.
    ctx.requeueAfter(record.members > 1 ? "2s" : "15s");
    // A restart or a change of size would break the final dump.
    const isDeleting = metadata.deletionTimestamp !== undefined;
    const revision = isDeleting ? undefined : revisionOf(set, spec.engine, record.version);
    const files = await ctx.get(ConfigMap, serverConfigOf(database));
    const pods = await Promise.all(
      (await podsOf(database, ctx)).map(async (pod) => {
        let member = describe(pod, spec.engine, revision);
        if (spec.engine === "postgres") member = { ...member, ...(await inspector.inspect(pod, member)) };
        else if (member.ready) member = { ...member, ...(await mysqlUsageOf({ database, ctx }, pod, password)) };
        const isAwaited = spec.engine === "postgres" ? isBusy(member) : !member.ready;
        const reminders = isAwaited && member.order ? remindersOf(member.order, Date.now()) : 0;
        if (member.startedAt && !member.terminating)
          await remount(pod, `${secret.metadata.resourceVersion}/${files?.metadata.resourceVersion}/${reminders}`, ctx);
        return member;
      }),
    );
    const claims = (await claimsOf({ database, ctx })).filter((claim) => !claim.metadata.deletionTimestamp);
    return {
      now: Date.now(),
      name: metadata.name,
      engine: spec.engine,
      record,
      pods: revision ? withRestarts(pods, record.pod) : pods,
      claimed: claims.map((claim) => claim.metadata.name.replace("data-", "")),
      replicas,
      wanted: isDeleting ? record.members : wantedPodsOf(database),
      hadData: metadata.annotations?.[HAD_DATA_ANNOTATION] === metadata.name,
      forced: metadata.annotations?.[PROMOTE_ANNOTATION],
      switchover: isDeleting ? undefined : switchover,
    };
  }

  const end = performance.now() + RUN_MS;
  for (let seen = await observe(); seen; seen = await observe()) {
    const writable = isWritable(seen) && !lacksRoom(database, seen);
    metrics.servers.record(metadata, { writable, storageGB: spec.storageGB, seen });
    const step = decide(seen);
    const primary = vouchedFor(seen, step);
    await Promise.all([primary && inspector.vouch(primary), labelReaders(seen, step, ctx)]);
    const isLate = performance.now() > end;
    if (step.do !== "wait" && step.do !== "nothing") {
      await act(step, seen, ctx);
      ctx.log.info("Took a step", { step });
      if (performance.now() < end + RUN_MS) continue;
      return ctx.requeueAfter(0);
    }
    const { since, silentSince = since } = seen.record;
    const age = Math.min(secondsSince(seen, since), secondsSince(seen, silentSince));
    const hurries = step.do === "wait" && step.soon && age < HURRY_SECONDS;
    if (step.do === "wait") ctx.requeueAfter(hurries ? 0 : "2s");
    if (!hurries || isLate) return report(database, seen, step, ctx);
    await sleep(200, undefined, { signal: ctx.signal });
  }
  // Without its StatefulSet or its password, no pod was asked.
  const isDown = !(await ctx.get(StatefulSet, metadata.name));
  if (isDown) metrics.servers.record(metadata, { writable: false, storageGB: spec.storageGB });
  else metrics.servers.forget(metadata);
  ctx.requeueAfter("1m");
}

/** A plan cannot ask the servers whose turn it is, but in the end every outdated pod restarts. */
async function planRestarts(database: Database, ctx: Ctx): Promise<void> {
  const { metadata, spec, status } = database;
  ctx.plan?.leaveOut("What happens between the pods: replication and failover.");
  const set = await ctx.get(StatefulSet, metadata.name);
  if (!set || !isOurs(set, database) || metadata.deletionTimestamp) return;
  const revision = revisionOf(set, spec.engine, status?.replication?.version);
  for (const pod of await podsOf(database, ctx))
    if (describe(pod, spec.engine, revision).outdated) await ctx.delete(Pod, pod);
}

/** A stranger's StatefulSet may have the name. */
function isOurs({ spec }: StatefulSet, { metadata }: Database): boolean {
  return spec?.selector.matchLabels?.[DATABASE_LABEL] === metadata.name;
}

async function remount(pod: Pod, version: string, ctx: Ctx): Promise<void> {
  await ctx.patch(Pod, pod, { metadata: { annotations: { [REMOUNT_ANNOTATION]: version } } });
}

async function labelReaders(seen: Observed, next: Step, ctx: Ctx): Promise<void> {
  if (seen.engine !== "postgres") return;
  const readers = readersOf(seen, next);
  const changed = seen.pods.filter(({ name, reads }) => readers.includes(name) !== Boolean(reads));
  // Those that join go first, so that the Service is never empty in between.
  for (const { name, uid, reads } of changed.toSorted((a, b) => Number(a.reads) - Number(b.reads)))
    await ctx.patch(Pod, name, { metadata: { uid, labels: { [READ_LABEL]: reads ? null : "true" } } });
}

async function act(action: Action, seen: Observed, ctx: Ctx): Promise<void> {
  if (action.do === "record") {
    ctx.status.replication = action.record;
    if (!action.aside) {
      if (action.record.state !== "Serving") ctx.condition(WRITABLE, false, action.reason, action.message);
      ctx.condition(SETTLED, false, action.reason, action.message);
    }
    reportSwitchover(ctx);
    await ctx.saveStatus();
    return ctx.event(action.reason, action.message, WARNINGS.has(action.reason) ? "Warning" : "Normal");
  }
  if (action.do === "discardClaim") return void (await ctx.delete(PersistentVolumeClaim, `data-${action.pod}`));

  // By uid, since a new pod may have taken the name.
  const { uid, order } = seen.pods.find(({ name }) => name === action.pod) ?? {};
  if (action.do === "order") {
    const text = formatOrder(Math.max(seen.now, (order?.id ?? 0) + 1), action.command);
    await ctx.patch(Pod, action.pod, { metadata: { uid, annotations: { [ORDER_ANNOTATION]: text } } });
  } else if (action.do === "restart") {
    const record = recordBefore(seen, action);
    if (record) {
      ctx.status.replication = record;
      await ctx.saveStatus();
    }
    await ctx.delete(Pod, action.pod, { uid });
    ctx.event("Restarting", `Restarting ${action.pod}.`);
  } else {
    const role = action.do === "route" ? "primary" : null;
    await ctx.patch(Pod, action.pod, { metadata: { uid, labels: { [ROLE_LABEL]: role } } });
  }
}

/** A server that does not answer for a moment has no more room than it had. */
function lacksRoom(database: Database, seen: Observed): boolean {
  const disk = chosenOf(seen)?.disk;
  if (disk) return isFull(disk);
  return conditionOf(database, DISK_SPACE)?.reason === DISK_FULL && !seen.pods.some((pod) => pod.disk);
}

function reportSwitchover(ctx: Ctx): void {
  const { state, reason, message } = ctx.status.replication?.switchover ?? {};
  if (reason) ctx.condition(SWITCHED_OVER, state === "Done", reason, message);
  else ctx.removeCondition(SWITCHED_OVER);
}

function report(database: Database, seen: Observed, rest: Rest, ctx: Ctx): void {
  reportSwitchover(ctx);
  reportParameters(database, ctx, seen.pods);
  const space = diskSpaceOf(seen.pods, database.spec.storageGB);
  if (space) reportCapacity({ database, ctx }, DISK_SPACE, space);
  const known = space ?? conditionOf(database, DISK_SPACE);
  const waiting = rest.do === "wait" ? rest : { reason: "Starting", message: "The primary is not ready yet." };
  if (lacksRoom(database, seen) && known) ctx.condition(WRITABLE, false, DISK_FULL, known.message);
  else if (isWritable(seen)) ctx.condition(WRITABLE, true, "Serving", `${seen.record.pod} takes writes.`);
  else ctx.condition(WRITABLE, false, waiting.reason, waiting.message);
  if (rest.do === "nothing") ctx.condition(SETTLED, true, "Settled");
  else ctx.condition(SETTLED, false, waiting.reason, waiting.message);
}
