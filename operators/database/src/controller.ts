import { defineController, type Result, TerminalError, watch } from "trimtab";
import {
  ConfigMap,
  CoreEvent,
  Deployment,
  Job,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from "trimtab/kinds";
import { WAL_ARCHIVED } from "./archive/report.ts";
import { syncConnections } from "./connections.ts";
import { syncContents } from "./contents.ts";
import { adminPasswordOf, deleteKeptSecrets } from "./credentials.ts";
import { Database, type ProviderName } from "./database.ts";
import { SETTLED, WRITABLE } from "./in-cluster/names.ts";
import { retainVolumes } from "./in-cluster/retained-volumes.ts";
import { type DatabaseMetrics, recording } from "./monitoring/metrics.ts";
import { COMMON_LABELS, FINALIZER, labelsOf } from "./names.ts";
import { isNamespaceTerminating, NamespaceMetadata } from "./namespace.ts";
import type { Findings, Provider, Run } from "./provider.ts";
import { providerOf, settleProvider } from "./provider-choice.ts";
import { reportBackups, reportInstance } from "./report.ts";
import { applyServerCertificate } from "./tls/certificate.ts";
import { untuned } from "./tuning/report.ts";
import { publish, readUsers } from "./users.ts";

interface Deps {
  readonly defaultProvider: ProviderName;
  readonly providers: Readonly<Record<ProviderName, Provider>>;
  readonly metrics?: DatabaseMetrics;
}

export const databases = defineController(Database, {
  owns: [StatefulSet, Deployment, Service, ConfigMap, Secret, PodDisruptionBudget, Job],
  reads: [Secret, ConfigMap, NamespaceMetadata],
  writes: [
    watch(Database, { only: "patch" }),
    watch(Pod, { labels: COMMON_LABELS }),
    watch(PersistentVolumeClaim, { labels: COMMON_LABELS }),
    watch(PersistentVolume, { labels: COMMON_LABELS, only: "patch" }),
  ],
  permissions: [
    // Why a pod is not created, or gets no volume, is told nowhere else.
    { kind: CoreEvent, verbs: ["list"] },
    // A point-in-time recovery fills a volume before there is a StatefulSet.
    { kind: PersistentVolumeClaim, verbs: ["create"] },
  ],
  connects: true,
  finalizer: FINALIZER,
  pausing: {
    message:
      "Failover has stopped too, even one that had begun, and no dump is started. WAL is still archived. On RDS, AWS goes on with its own.",
    conditions: [WRITABLE, SETTLED, WAL_ARCHIVED],
  },

  // A migration may be long. Every other call has a time limit of its own.
  timeout: "1h",

  async reconcile(database, ctx, deps: Deps): Promise<Result> {
    // Nothing tells of a change inside the server, or at AWS.
    ctx.requeueAfter("1m");
    const findings: Findings = {};
    const run = { database, ctx, findings };
    using _ = recording(run, deps.metrics);
    const provider = deps.providers[await settleProvider(run, deps.defaultProvider)];
    await applyCascadeMarker(run);
    const password = await adminPasswordOf(run);
    const users = await readUsers(run);
    const instance = await provider.ensure(run, password);
    findings.serves = instance.route !== undefined;
    reportInstance(run, instance);

    const contents = await syncContents(run, { provider, instance, password, users });
    const usedUp = await syncConnections(run, instance, password);
    const refused = instance.refused ?? contents.refused;
    const usable = contents.working !== undefined;
    findings.measured = usable;
    ctx.status.phase = refused ? "Failed" : usable ? "Running" : users.missing ? "Pending" : "Provisioning";
    await publish(run, instance.endpoint, contents.working ?? []);
    reportBackups(run, await provider.backUp(run, usable));
    await ctx.prune(Secret, Service, ConfigMap, PodDisruptionBudget);

    if (refused) throw new TerminalError(refused.reason, refused.message);
    const pending = users.missing ?? instance.pending ?? usedUp ?? contents.pending ?? untuned(run);
    if (pending) return ctx.waiting(pending.reason, pending.message);
  },

  async cleanup(database, ctx, deps: Deps): Promise<Result> {
    const run = { database, ctx };
    if (database.spec.deletionProtection) return protect(run);
    const name = providerOf(database);
    // It was never reconciled, so whatever bears its name is an earlier Database's.
    if (!name) return;
    const outcome = await deps.providers[name].delete(run);
    if (typeof outcome === "object") return ctx.waiting(outcome.reason, outcome.message);
    if (outcome === "gone") await deleteKeptSecrets(run);
  },

  forget: (database, deps: Deps) => deps.metrics?.databases.forget(database),

  // An error that is retried says nothing about the server, so it leaves the phase as it is.
  summarize(status, { type, reason, deleting }): void {
    if (deleting) status.phase = "Deleting";
    else if (reason === "Paused") status.phase = "Paused";
    else if (type === "stalled") status.phase = "Failed";
    else if (!status.phase || status.phase === "Paused") status.phase = "Pending";
  },
});

/**
 * If `--cascade=orphan` comes while the operator is down, all that shows it is a child that has lost its owner
 * reference. The other children outlast `cleanup`, so they have none to lose.
 */
async function applyCascadeMarker({ database, ctx }: Run): Promise<void> {
  const metadata = { name: `${database.metadata.name}-cascade-marker`, labels: labelsOf(database) };
  const data = { purpose: "Its owner reference tells the operator whether a deletion is to orphan the data." };
  await ctx.apply(ConfigMap, { metadata, data }, { adopt: "orphans" });
}

/** A terminating namespace must end, so there the Database goes as it would under Retain. */
async function protect(run: Run): Promise<Result> {
  if (providerOf(run.database) === "in-cluster") await retainVolumes(run);
  if (await isNamespaceTerminating(run)) {
    run.ctx.log.warn("The namespace is terminating, so this protected Database goes without its deletionPolicy.");
    return;
  }
  // The server goes on serving, for however long this lasts.
  if (providerOf(run.database) === "in-cluster") await applyServerCertificate(run);
  // Nothing tells of the namespace's deletion.
  run.ctx.requeueAfter("30s");
  return run.ctx.waiting("DeletionProtected", "Nothing is deleted until spec.deletionProtection is set to false.");
}
