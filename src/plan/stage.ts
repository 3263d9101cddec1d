// An operator that is set up for a plan: its `setup` has run, and its controllers face planned clusters. It has no
// Lease, webhook server, probes or queue, and its tasks and sources do not run.
import { Registry } from "prom-client";
import { systemClock as clock, systemClock } from "../base/clock.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import { silentLogger as log } from "../base/logger.ts";
import { Caches } from "../cache/caches.ts";
import { Client } from "../client/client.ts";
import type { HttpBackendOptions } from "../client/http/http-backend.ts";
import type { ClusterConfig } from "../client/kubeconfig/cluster-config.ts";
import type { PlanContext } from "../controller/context.ts";
import type { ControllerDefinition } from "../controller/define-controller.ts";
import type { Environment } from "../controller/environment.ts";
import { ReconcileLoop } from "../controller/loop/reconcile-loop.ts";
import { clusterDomainOfPod } from "../operator/cluster-domain.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import type { Flags } from "../operator/flags.ts";
import { ClusterDirectory } from "../operator/other-clusters.ts";
import { metricsIn } from "../operator/setup.ts";
import type { Problem } from "../resource/parse.ts";
import { admitBeforeReconcile } from "../webhook/admission/before-reconcile.ts";
import { DryRunBackend } from "./cluster/dry-run-backend.ts";
import { ownAdviceRemoved, PlannedCluster } from "./cluster/planned-cluster.ts";
import type { Upgrade } from "./cluster/stored.ts";
import type { Secrets } from "./report/secrets.ts";
import { currentStep, Step, Trail } from "./trail.ts";

export interface StageOptions {
  readonly operator: OperatorDefinition;
  readonly config: ClusterConfig;
  readonly flags: Flags;
  /** Where the operator runs. */
  readonly namespace: string;
  /** For one run, unless its controller allows less. */
  readonly timeoutMs: number;
  readonly upgrade: Upgrade;
  readonly secrets: Secrets;
  /** Closes everything. */
  readonly signal: AbortSignal;
}

export interface Stage {
  readonly home: PlannedCluster;
  /** Other clusters join when a run first uses them. */
  readonly clusters: readonly PlannedCluster[];
  readonly controllers: readonly { readonly definition: ControllerDefinition; readonly loop: ReconcileLoop }[];
  readonly setup: Trail;
  readonly tasks: readonly string[];
}

const plan: PlanContext = { leaveOut: (what) => void currentStep().trail.omissions.add(what) };

export async function setStage(options: StageOptions): Promise<Stage> {
  const { operator, config, flags, namespace, upgrade, secrets, timeoutMs, signal } = options;
  const http = { qps: flags.kubeApiQps };
  const clusters: PlannedCluster[] = [];
  const open = (name: string, where: ClusterConfig, settings: HttpBackendOptions): PlannedCluster => {
    const real = new DryRunBackend(where, operator.name, settings);
    const cluster = new PlannedCluster(name, real, name ? new Map() : upgrade, secrets);
    clusters.push(cluster);
    return cluster;
  };
  const home = open("", config, http);
  signal.addEventListener("abort", () => home.close());
  const setup = new Step(new Trail());
  const tasks: string[] = [];
  const deps = await setup.run(() => runSetup(options, home, tasks));

  const caches = new Caches(home, log, clock, signal);
  const admit = admitBeforeReconcile(operator, { deps, client: new Client(home), log, dryRun: true });
  const domain = flags.clusterDomain ?? (config.inCluster ? clusterDomainOfPod(config.namespace) : undefined);
  const env: Environment = {
    operatorName: operator.name,
    home: { name: "", backend: home, caches, pods: home, domain },
    namespaces: flags.namespace,
    shard: flags.watchLabelSelector,
    deps,
    log,
    clock,
    abort: signal,
    plan,
    ignoresPauses: true,
    admit: admit && notingProblems(admit),
    otherClusters: operator.controllers.some(({ otherClusters }) => otherClusters)
      ? new ClusterDirectory({ home: caches, namespace, http, log, clock, signal, open })
      : undefined,
  };
  const controllers = operator.controllers.map((definition) => ({
    definition,
    loop: new ReconcileLoop({ ...definition, timeoutMs: Math.min(definition.timeoutMs, timeoutMs) }, env),
  }));
  const problem = await new Step(new Trail()).run(() => caches.startOrFail());
  if (problem) throw new UsageError(ownAdviceRemoved(problem.message), { cause: problem });
  for (const { loop } of controllers) loop.listen();
  return { home, clusters, controllers, setup: setup.trail, tasks };
}

async function runSetup(options: StageOptions, home: PlannedCluster, tasks: string[]): Promise<unknown> {
  const { operator, flags, namespace, signal, timeoutMs } = options;
  const ignore = (): void => {};
  const context = {
    flags: flags.own,
    client: new Client(home, { namespace, fieldManager: operator.name }),
    namespace,
    log,
    metrics: metricsIn(new Registry(), systemClock),
    signal,
    plan,
    healthCheck: ignore,
    readyCheck: ignore,
    onStop: ignore,
    task: (name: string): void => void tasks.push(name),
  };
  let cancel = ignore;
  const late = new Promise((_resolve, reject) => {
    cancel = clock.after(timeoutMs, () => reject(new Error(`It did not finish within ${timeoutMs / 1000}s.`)));
  });
  try {
    return await Promise.race([operator.setup?.(context), late]);
  } catch (error) {
    const { cut } = currentStep();
    const cause = cut ? `${cut.message} Skip that call when \`ctx.plan\` is set.` : messageOf(error);
    throw new UsageError(`The operator's setup failed. ${cause}`, { cause: error });
  } finally {
    cancel();
  }
}

function notingProblems(admit: NonNullable<Environment["admit"]>): Environment["admit"] {
  return async (kind, object, signal) => {
    const admitted = await admit(kind, object, signal);
    if (admitted) noteProblems(admitted.problems);
    return admitted;
  };
}

/** A resource that was accepted before goes on being reconciled, so its run does not show these. */
export function noteProblems(problems: readonly Problem[]): void {
  currentStep().trail.brokenRules = problems.map(({ path, message }) => `${path || "this"}: ${message}`);
}
