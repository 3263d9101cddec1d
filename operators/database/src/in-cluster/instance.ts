// The provider's `observe` and `ensure`. The supervisor runs the pods, and leaves what it finds in the status,
// whose every change wakes the controller that calls these.
import { type Condition, conditionOf } from "trimtab";
import { ordinalOf, type Pod, StatefulSet, whyNotRunning } from "trimtab/kinds";
import { recoverFirst } from "../archive/recovery.ts";
import type { FindImage } from "../backup/image.ts";
import { Database } from "../database.ts";
import { PORTS } from "../names.ts";
import type { Ctx, Instance, Note, Run, Verdict } from "../provider.ts";
import { awaitedCertificate } from "../tls/certificate.ts";
import { routeTo } from "../tls/route.ts";
import { applyTls, reportTls } from "../tls/sync.ts";
import { applyChildren } from "./children.ts";
import { dataVersionOf } from "./decide.ts";
import { DISK_FULL } from "./disk.ts";
import { describe, podsOf, revisionOf, wantedPodsOf } from "./members.ts";
import { DISK_SPACE, HAD_DATA_ANNOTATION, hostOf, SETTLED, WRITABLE } from "./names.ts";
import { applyReadService } from "./read-service.ts";
import { reservedClaimsOf, retainVolumes, volumesLeftBehind } from "./retained-volumes.ts";
import { refusalOf } from "./versions.ts";
import { claimsOf, growClaims } from "./volumes.ts";

/** What the supervisor can wait for only from a person. */
const STALLS = new Set(["DataLost", "ForeignData"]);
const STARTING: Note = { reason: "Starting", message: "The server is starting." };

export async function observe(run: Run): Promise<Instance | undefined> {
  const set = await run.ctx.get(StatefulSet, run.database.metadata.name);
  return set && instanceOf(run, set);
}

export async function ensure(run: Run, password: string, findImage: FindImage): Promise<Instance> {
  const { database, ctx } = run;
  const { engine, version } = database.spec;
  const members = (await podsOf(database, ctx)).map((pod) => describe(pod, engine));
  const data = dataVersionOf(members, database.status?.replication);
  const refused = refusalOf(engine, version, data);
  if (refused && !data) return { refused, pending: refused, highlyAvailable: { holds: false, ...refused } };

  const left = await volumesLeftBehind(run);
  if (left) return { refused: left, pending: left, highlyAvailable: { holds: false, ...left } };

  const awaited = await awaitedCertificate(run);
  if (awaited) return { pending: awaited, highlyAvailable: { holds: false, ...awaited } };

  const tls = await applyTls(run);
  const recovering = await recoverFirst(run, findImage);
  if (recovering) return recovering;
  await noteData(run);
  const replicas = Math.max(wantedPodsOf(database), await podsInUse(run));
  const set = await applyChildren(run, refused && data ? data : version, replicas, tls);
  const readHost = await applyReadService(run, replicas);
  await retainVolumes(run);
  const tooSmall = await growClaims(run);
  const unsafe = await reportTls(run, tls, password);
  const instance = await instanceOf(run, set);
  return {
    ...instance,
    endpoint: instance.endpoint && { ...instance.endpoint, ...tls.offer, readHost },
    pending: instance.pending ?? unsafe,
    refused: instance.refused ?? refused ?? tooSmall,
  };
}

/** No user exists before this is stored, so no data can be lost without a sign of it. */
async function noteData(run: Run): Promise<void> {
  const { database, ctx } = run;
  if (database.status?.replication?.state !== "Serving" && (await reservedClaimsOf(run)).length === 0) return;
  await ctx.patch(Database, database, { metadata: { annotations: { [HAD_DATA_ANNOTATION]: database.metadata.name } } });
}

/** A pod goes only when the record has let go of it. With no record, any retained volume may hold the newest data. */
async function podsInUse(run: Run): Promise<number> {
  const { metadata, status, spec } = run.database;
  const known = status?.replication?.members ?? (await run.ctx.get(StatefulSet, metadata.name))?.spec?.replicas;
  if (known !== undefined || spec.engine === "mysql") return known ?? 1;
  const claims = [...(await claimsOf(run)).map((claim) => claim.metadata.name), ...(await reservedClaimsOf(run))];
  return claims.some((claim) => ordinalOf(claim) > 0) ? 3 : 1;
}

async function instanceOf({ database, ctx }: Run, set: StatefulSet): Promise<Instance> {
  const { spec, status } = database;
  const record = status?.replication;
  const revision = revisionOf(set, spec.engine, record?.version);
  const pods = (await podsOf(database, ctx)).map((pod) => ({ pod, ...describe(pod, spec.engine, revision) }));
  const primary = pods.find(({ name, ready, terminating }) => name === record?.pod && ready && !terminating);
  const [writable, settled] = [conditionOf(database, WRITABLE), conditionOf(database, SETTLED)];
  const port = PORTS[spec.engine];
  // A server with a full disk can still be backed up.
  const serves = writable?.status === "True" || (writable?.reason === DISK_FULL && record?.state === "Serving");
  const route = primary && serves ? () => routeTo({ database, ctx }, primary.pod) : undefined;

  const isCurrent =
    revision && pods.length === wantedPodsOf(database) && !pods.some((pod) => pod.outdated || pod.terminating);
  const updating = { reason: "Updating", message: "The pods are being brought in line with the spec." };
  const unsettled = complaintOf(settled);
  const space = complaintOf(conditionOf(database, DISK_SPACE));
  const waiting = route
    ? (unsettled ?? (isCurrent && pods.every(({ ready }) => ready) ? undefined : updating))
    : (complaintOf(writable) ?? STARTING);
  const obstacle =
    waiting &&
    (await obstacleOf(
      ctx,
      set,
      pods.map(({ pod }) => pod),
    ));
  const explained = obstacle ? { ...waiting, message: `${obstacle} ${waiting.message}` } : waiting;
  const pending = space?.reason === DISK_FULL ? space : explained;
  return {
    endpoint: { host: hostOf(database), port },
    route,
    pending,
    refused: unsettled && STALLS.has(unsettled.reason) ? unsettled : undefined,
    highlyAvailable: availabilityOf(
      database,
      pending,
      pods.map(({ pod }) => pod),
    ),
  };
}

/** Why Kubernetes does not run one of the pods, as a sentence. */
async function obstacleOf(ctx: Ctx, set: StatefulSet, pods: readonly Pod[]): Promise<string | undefined> {
  const isPodMissing = pods.length < (set.spec?.replicas ?? 1);
  for (const subject of isPodMissing ? [set, ...pods] : pods) {
    const cause = await whyNotRunning(ctx.client, subject);
    const what = subject === set ? "A pod cannot be created" : `Pod ${subject.metadata.name} cannot run`;
    if (cause) return `${what}: ${cause.replace(/\.$/, "")}.`;
  }
  return undefined;
}

function complaintOf(condition: Condition | undefined): Note | undefined {
  return condition?.status === "False" ? { reason: condition.reason, message: condition.message } : undefined;
}

function availabilityOf({ spec, status }: Database, pending: Note | undefined, pods: readonly Pod[]): Verdict {
  if (!spec.highAvailability) return { holds: false, reason: "NotRequested", message: "It runs as one pod." };
  if (spec.engine === "mysql")
    return { holds: false, reason: "Unsupported", message: "MySQL in the cluster runs as one pod, with no failover." };
  if (pending || !status?.replication?.synchronous) return { holds: false, ...(pending ?? STARTING) };
  const replicating = "Two standbys follow the primary, and each commit waits for one.";
  const nodes = pods.map((pod) => pod.spec?.nodeName);
  const shared = nodes.find((node, index) => nodes.indexOf(node) !== index);
  if (!shared) return { holds: true, reason: "Replicating", message: `${replicating} Each pod has a node of its own.` };
  const sharing = pods.filter((pod) => pod.spec?.nodeName === shared).map(({ metadata }) => metadata.name);
  return {
    holds: false,
    reason: "SharedNode",
    message:
      `${replicating} But ${sharing.join(", ")} all run on the node ${shared}, so writes stop if that node fails. ` +
      "When another node has room and can reach the volume, delete one of these pods to move it.",
  };
}
