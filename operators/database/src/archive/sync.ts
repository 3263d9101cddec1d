// Keeps a Database's archiver, and puts what that reports into the status.
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { conditionOf } from "trimtab";
import { Deployment, Pod, Secret, whyNotRunning } from "trimtab/kinds";
import { storeSecretOf } from "../backup/access.ts";
import { NO_IMAGE } from "../backup/dumps.ts";
import type { FindImage } from "../backup/image.ts";
import { serverAccessOf } from "../backup/server-access.ts";
import { adminSecretOf } from "../names.ts";
import { idsForNewPods } from "../namespace.ts";
import type { Note, Run, Verdict } from "../provider.ts";
import { archivePathOf, archiverLabelsOf, archiverOf, deploymentOf } from "./deployment.ts";
import { ANNOUNCED, REPORT_PORT, type Report, reportSchema, WAL_ARCHIVED, windowToStore } from "./report.ts";
import { wantsArchive } from "./wanted.ts";

/** Why there is no report. */
type Silence = Note & { readonly path?: undefined };

const STARTING = { reason: "Starting", message: "The archiver is starting." };
/** It lasts as long as the servers do, also while a deletion waits. */
const OPTIONS = { lifetime: "cleanup", adopt: "orphans" } as const;
/** Reasons that are no cause for a warning. */
const EXPECTED = [STARTING.reason, "NoBaseBackupYet"];

/** `ready`: the database holds its data. */
export async function syncArchive(run: Run, ready: boolean, findImage: FindImage): Promise<void> {
  const { database, ctx } = run;
  const path = wantsArchive(database.spec) ? archivePathOf(database) : undefined;
  if (ctx.status.recoveryWindow && ctx.status.recoveryWindow.path !== path) ctx.status.recoveryWindow = undefined;
  if (!path) {
    ctx.removeCondition(WAL_ARCHIVED);
    return ctx.prune(Deployment);
  }

  const current = await ctx.get(Deployment, archiverOf(database));
  const obstacle = await applyArchiver(run, ready || current !== undefined, findImage);
  if (ctx.plan) return ctx.plan.leaveOut("What the archiver reports: the recovery window.");
  // One that has lost its Secret goes on with the keys that it has, and its window with it.
  const heard: Report | Silence = current ? await hear(run, current, path) : STARTING;
  if (heard.path !== undefined) noteWindow(run, heard);
  const verdict: Verdict = obstacle ? { holds: false, ...obstacle } : { holds: false, ...heard };
  ctx.condition(WAL_ARCHIVED, verdict.holds, verdict.reason, verdict.message);
  const before = conditionOf(database, WAL_ARCHIVED)?.reason;
  if (!verdict.holds && !EXPECTED.includes(verdict.reason) && before !== verdict.reason)
    ctx.event(verdict.reason, verdict.message, "Warning");
  // Its readiness tells when it turns good or bad, but not when one trouble gives way to another.
  if (current && !verdict.holds) ctx.requeueAfter(EXPECTED.includes(verdict.reason) ? "5s" : "20s");
}

async function applyArchiver(run: Run, isDue: boolean, findImage: FindImage): Promise<Note | undefined> {
  const { database, ctx } = run;
  const secret = await storeSecretOf(run, database.spec.backup.credentialsSecret, "spec.backup.credentialsSecret");
  if ("reason" in secret) return secret;
  const image = await findImage();
  if (!image) return NO_IMAGE;
  if (!isDue) return { ...STARTING, message: "The archiver starts once the database holds its data." };
  const admin = await ctx.get(Secret, adminSecretOf(database));
  const secrets = `${secret.metadata.resourceVersion}/${admin?.metadata.resourceVersion}`;
  const [access, ids] = [await serverAccessOf(run), await idsForNewPods(run)];
  await ctx.apply(Deployment, deploymentOf(database, { image, secret, access, ids, secrets }), OPTIONS);
  return undefined;
}

async function hear(run: Run, deployment: Deployment, path: string): Promise<Report | Silence> {
  const { database, ctx } = run;
  const pods = await ctx.list(Pod, { labels: archiverLabelsOf(database) });
  const pod = pods.find(({ metadata, status }) => !metadata.deletionTimestamp && status?.phase !== "Failed");
  const container = pod?.status?.containerStatuses?.[0];
  const started = container?.state?.running?.startedAt;
  const down = (cause: string): Note => ({ reason: "ArchiverDown", message: `The archiver ${cause.slice(0, 1000)}` });
  if (!pod || !started) {
    const lastWords = container?.lastState?.terminated?.message;
    const refusal = deployment.status?.conditions?.find(({ type }) => type === "ReplicaFailure")?.message;
    const cause = pod ? await whyNotRunning(ctx.client, pod) : refusal;
    return cause || lastWords ? down(`cannot run: ${[cause, lastWords].join(" ").trim()}`) : STARTING;
  }
  try {
    const report = await askArchiver(run, pod);
    return report.path === path ? report : STARTING;
  } catch {
    ctx.signal.throwIfAborted();
    // The error names ports, which differ each time and would make a new status of each run.
    return Date.now() - Date.parse(started) < 30_000 ? STARTING : down(`${pod.metadata.name} does not answer.`);
  }
}

async function askArchiver({ database, ctx }: Run, pod: Pod): Promise<Report> {
  const address = await ctx.connect(pod, REPORT_PORT);
  // What is stored, since this run's status may never be.
  const path = `/?${ANNOUNCED}=${database.status?.recoveryWindow?.from ?? ""}`;
  const signal = AbortSignal.any([ctx.signal, AbortSignal.timeout(5000)]);
  const answer = await new Promise((resolve, reject) => {
    get({ ...address, path, signal, agent: false }, (response) => resolve(json(response))).on("error", reject);
  });
  return reportSchema.parse(answer);
}

function noteWindow({ database, ctx }: Run, report: Report): void {
  const stored = database.status?.recoveryWindow;
  const hasTurned = conditionOf(database, WAL_ARCHIVED)?.reason !== report.reason;
  ctx.status.recoveryWindow = windowToStore(ctx.status.recoveryWindow, report, hasTurned);
  const from = report.window?.from;
  if (report.gap && stored?.path === report.path && from && from > stored.to)
    ctx.event("RecoveryWindowMoved", `${report.gap} The window now starts at ${from}.`, "Warning");
}
