import { type Context, defineController, type Result, TerminalError, watch } from "trimtab";
import {
  ConfigMap,
  CoreEvent,
  ordinalOf,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from "trimtab/kinds";
import { applyChildren, NamespaceMetadata } from "./children.ts";
import { applySecrets, credentialsOf } from "./credentials.ts";
import { passwordFault } from "./health.ts";
import { type CacheMetrics, podReadings } from "./metrics.ts";
import { imageOf } from "./names.ts";
import { obstacleOf } from "./obstacle.ts";
import { RedisCache, type Replication } from "./rediscache.ts";
import { report, setCondition } from "./report.ts";
import { acksFor, secondsInState } from "./state.ts";
import { planRestarts, type Supervised, supervise } from "./supervise.ts";
import { isCopying } from "./throttle.ts";
import type { Tls } from "./tls/mode.ts";
import { remindKubelets, reportTls } from "./tls/report.ts";
import { awaitsCertificate, settleTls } from "./tls/settle.ts";
import { canRead } from "./versions.ts";
import { claimsOf, growClaims } from "./volumes.ts";

export interface Deps {
  readonly metrics: CacheMetrics;
}

const labels = { app: "redis" };

export const redisCaches = defineController(RedisCache, {
  owns: [StatefulSet, Service, ConfigMap, Secret, PodDisruptionBudget],
  reads: [Secret, NamespaceMetadata],
  writes: [Secret, watch(Pod, { labels }), watch(PersistentVolumeClaim, { labels })],
  permissions: [{ kind: CoreEvent, verbs: ["list"] }],
  connects: true,
  finalizer: "rediscache.cache.example.com/finalizer",
  pausing: {
    message: "Failover has stopped too, even one that had begun, and a pod that restarts stays out of service.",
    conditions: ["Available", "HighlyAvailable", "ResourcesSufficient", "CertificateServed"],
  },

  async reconcile(cache, ctx, { metrics }: Deps): Promise<Result> {
    // Kubernetes has no event for a master that has gone silent.
    ctx.requeueAfter("2s");
    ctx.status.phase ??= "Pending";
    if (await awaitsCertificate(cache, ctx))
      return ctx.waiting("CertificateMissing", `The Secret ${cache.spec.tls?.secretName} does not exist.`);
    // Pods or volumes that are already there may hold more than is safe. `report` ends this once they do not.
    ctx.status.highMaxMemory ??= true;
    ctx.status.replication ??= await firstRecord(cache, ctx);
    const credentials = await credentialsOf(cache, ctx);
    const { operator, password } = credentials;
    const usable = { reason: "Usable", message: "The password does not end with a line break." };
    if (password) setCondition(ctx, "PasswordUsable", passwordFault(cache.spec.passwordSecret, password), usable);
    else ctx.removeCondition("PasswordUsable");
    const written = ctx.status.version ?? cache.spec.version;
    const version = canRead(cache.spec.version, written) ? cache.spec.version : written;
    const tls = await settleTls(cache, ctx, imageOf(cache, version));

    // Whatever is wrong with the spec or a child is raised last, so that failover goes on meanwhile.
    const [secrets, children, volumes] = await Promise.allSettled([
      password && applySecrets(cache, ctx, operator, password, tls),
      applyChildren(cache, ctx, version, tls),
      growClaims(cache, ctx),
    ]);
    const revision = children.status === "fulfilled" ? children.value : undefined;
    const { replication: record, highMaxMemory } = ctx.status;
    const onFailover = (): void => metrics.failedOver(cache.metadata);
    const supervised = ctx.plan
      ? await planRestarts(cache, ctx, revision)
      : await supervise(cache, ctx, { record, credentials, tls, revision, highMaxMemory, onFailover });
    const progress = supervised && (await conclude(cache, ctx, supervised, tls, metrics));

    if (tls.error) throw tls.error;
    for (const result of [secrets, children, volumes]) if (result.status === "rejected") throw result.reason;
    if (!password)
      return ctx.waiting(
        "SecretMissing",
        `Secret ${cache.spec.passwordSecret} must exist and have the key "password".`,
      );
    if (progress) return progress;
    if (version !== cache.spec.version)
      throw new TerminalError(
        "DowngradeRefused",
        `spec.version ${cache.spec.version} cannot read data written by ${version}, which stays.`,
      );
    if (volumes.status === "fulfilled" && volumes.value) throw new TerminalError("CapacityRefused", volumes.value);
    if (supervised?.rejected.length) throw new TerminalError("ConfigRejected", supervised.rejected.join("; "));
  },

  forget: (cache, { metrics }) => metrics.forget(cache),

  async cleanup(cache, ctx): Promise<void> {
    // Orphaned pods need their volumes.
    if (ctx.orphaning || cache.spec.persistence.whenDeleted !== "Delete") return;
    // First, or it would make a claim again for each pod that it replaces.
    await ctx.prune(StatefulSet);
    const left = await ctx.get(StatefulSet, cache.metadata.name, { live: true });
    // One that is left was never this cache's, and neither were the volumes.
    if (left && !left.metadata.deletionTimestamp) return;
    for (const claim of await claimsOf(cache, ctx)) await ctx.delete(PersistentVolumeClaim, claim);
  },

  // Other errors leave the phase to `report`. With an invalid spec nothing is observed, and nothing fails over.
  summarize(status, { reason, deleting }): void {
    if (deleting) status.phase = "Terminating";
    else if (reason === "Paused") status.phase = "Paused";
    else if (reason === "InvalidSpec") status.phase = "Failed";
    else if (status.phase === "Paused") status.phase = "Pending";
  },
});

/** Tells what the run saw, in the status and the metrics. */
async function conclude(
  cache: RedisCache,
  ctx: Context<typeof RedisCache, { owns: typeof StatefulSet; writes: typeof Pod | typeof PersistentVolumeClaim }>,
  supervised: Supervised,
  { certificate }: Tls,
  metrics: CacheMetrics,
): Promise<Result> {
  const { instances: peers } = supervised.seen;
  const { progress, ...health } = report(cache, ctx, supervised, await obstacleOf(cache, ctx, peers));
  const fault = reportTls(cache, ctx, certificate, peers);
  const pods = podReadings(peers, await claimsOf(cache, ctx));
  metrics.record(cache.metadata, { ...health, podsWanted: cache.spec.replicas, pods });
  if (certificate) await remindKubelets(ctx, certificate.fingerprint, peers);
  if (isUrgent(supervised.seen)) ctx.requeueAfter("500ms");
  return progress ?? (fault && ctx.waiting(fault.reason, fault.message));
}

function isUrgent(seen: Supervised["seen"]): boolean {
  // Each moment of a change of master is one without writes. One that drags on is waiting for a pod.
  const isChangingMaster = seen.record.state !== "Serving" && secondsInState(seen) < 15;
  // The buffer for a replica can fill in a moment.
  return isChangingMaster || isCopying(seen);
}

/** Pods and volumes that an earlier resource of this name left all take part in the first election. */
async function firstRecord(
  cache: RedisCache,
  ctx: Context<typeof RedisCache, { owns: typeof StatefulSet; writes: typeof PersistentVolumeClaim }>,
): Promise<Replication> {
  const { replicas } = cache.spec;
  const pods = (await ctx.get(StatefulSet, cache.metadata.name))?.spec?.replicas ?? 0;
  const volumes = (await claimsOf(cache, ctx)).map(({ metadata }) => ordinalOf(metadata.name) + 1);
  const members = Math.max(replicas, pods, ...volumes);
  return { state: "Electing", since: new Date().toISOString(), epoch: 0, members, acks: acksFor(replicas) };
}
