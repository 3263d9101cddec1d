// One running operator, and the order in which its parts start.

import { hash, randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { Registry } from "prom-client";
import { type Clock, systemClock } from "../base/clock.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { Caches } from "../cache/caches.ts";
import { Client } from "../client/client.ts";
import { HttpBackend, type HttpBackendOptions } from "../client/http/http-backend.ts";
import type { ClusterConfig } from "../client/kubeconfig/cluster-config.ts";
import { loadClusterConfig } from "../client/kubeconfig/kubeconfig.ts";
import type { Environment } from "../controller/environment.ts";
import { controllerMetrics } from "../controller/loop/metrics.ts";
import { ReconcileLoop } from "../controller/loop/reconcile-loop.ts";
import { RunsUnderWay } from "../controller/pause/runs-under-way.ts";
import { formatSelector } from "../object/selector.ts";
import { admitBeforeReconcile } from "../webhook/admission/before-reconcile.ts";
import { clusterDomainOfPod } from "./cluster-domain.ts";
import type { OperatorDefinition } from "./definition.ts";
import type { Address, Flags } from "./flags.ts";
import { LeaderElection } from "./leader-election.ts";
import { Lifecycle } from "./lifecycle.ts";
import { resourcesMetric } from "./metrics/resources.ts";
import { reviewBy } from "./metrics/review.ts";
import { SecureMetrics } from "./metrics/secure.ts";
import { installNames } from "./names.ts";
import { ClusterDirectory } from "./other-clusters.ts";
import { checksRoute, type Listener, metricsRoute, serve } from "./probes.ts";
import { certificateMetrics, leadershipMetric, reconcilingMetric, requestMetrics } from "./process-metrics.ts";
import { type Check, metricsIn, type SetupContext } from "./setup.ts";
import type { Tracing } from "./tracing/hooks.ts";
import { type Webhooks, webhooksFor } from "./webhooks.ts";

/** Logged when the caches have synced. With leader election, the process may still be a standby. */
export const STARTED = "Started";

export interface ProcessOptions {
  readonly flags: Flags;
  readonly log: Logger;
  /** Stands in for what `setup` would return. */
  readonly deps?: unknown;
  readonly clock?: Clock;
  readonly http?: HttpBackendOptions;
  readonly tracing?: Tracing;
}

export class OperatorProcess {
  readonly registry = new Registry();
  /** Resolves when it has stopped, and rejects if it failed. */
  readonly ended: Promise<void>;
  readonly #definition: OperatorDefinition;
  readonly #flags: Flags;
  readonly #log: Logger;
  readonly #clock: Clock;
  readonly #config: ClusterConfig;
  readonly #namespace: string;
  readonly #http: HttpBackendOptions;
  readonly #backend: HttpBackend;
  readonly #caches: Caches;
  readonly #life: Lifecycle;
  readonly #tracing: Tracing | undefined;
  readonly #healthChecks = new Map<string, Check>();
  readonly #readyChecks = new Map<string, Check>();
  readonly #leaderTasks: (() => Promise<void>)[] = [];
  #webhooks: Webhooks | undefined;
  #ready = false;
  #reconciling = false;

  constructor(
    definition: OperatorDefinition,
    { flags, log, deps, clock = systemClock, http, tracing }: ProcessOptions,
  ) {
    this.#definition = definition;
    this.#flags = flags;
    this.#log = log;
    this.#clock = clock;
    this.#tracing = tracing;
    this.#config = loadClusterConfig(flags);
    this.#namespace = ownNamespace(definition.name, flags, this.#config);
    this.#http = {
      // Tells the replicas apart in the API server's audit log.
      userAgent: `${definition.name}/${encodeURIComponent(hostname())}_${process.pid}`,
      qps: flags.kubeApiQps,
      log,
      onResponse: requestMetrics(this.registry),
      traceRequest: tracing?.request,
      ...http,
    };
    this.#backend = new HttpBackend(this.#config, this.#http);
    this.#life = new Lifecycle(clock, log);
    this.#life.onClose(() => this.#backend.close());
    this.#caches = new Caches(this.#backend, log, clock, this.#life.aborting);
    this.#start(deps).catch((error) => (this.#life.stopping.aborted ? undefined : this.#life.fail(error)));
    this.ended = this.#life.ended(flags.gracefulShutdownTimeout);
  }

  stop(): Promise<void> {
    this.#life.stop();
    return this.ended;
  }

  /** Stops as if the process had been killed: nothing is finished, and the Lease is not released. */
  kill(): Promise<void> {
    this.#webhooks?.destroy();
    this.#backend.close();
    this.#life.fail(new Error("The operator was killed."));
    return this.ended.catch(() => {});
  }

  async #start(givenDeps: unknown): Promise<void> {
    const { name, setup } = this.#definition;
    const { context, server } = this.#config;
    const { namespace: namespaces } = this.#flags;
    this.#log.info(`Starting ${name}`, {
      context,
      server,
      namespaces,
      selector: this.#shard || undefined,
    });
    await this.#listen();
    const deps = await this.#setUpBehindWebhooks(async () => givenDeps ?? setup?.(this.#setupContext()));
    const admit = admitBeforeReconcile(this.#definition, {
      deps,
      client: new Client(this.#backend),
      log: this.#log,
    });
    const election = this.#flags.leaderElect ? this.#election() : undefined;
    const runners = this.#runners({ deps, admit, beforeWrite: election && ((): void => election.assertLeader()) });
    await this.#caches.start();
    const sources = runners.map((runner) => ({ controller: runner.definition, resources: () => runner.resources() }));
    resourcesMetric(this.registry, this.#shard, sources);
    this.#ready = true;
    this.#log.info(STARTED);
    this.#life.add(this.#lead(runners, election));
  }

  /** Webhooks come first: `setup` and the caches may read objects that need conversion. */
  async #setUpBehindWebhooks(setUp: () => Promise<unknown>): Promise<unknown> {
    let provide = (_deps: unknown): void => {};
    const webhooks = webhooksFor(this.#definition, {
      flags: this.#flags,
      namespace: this.#namespace,
      inCluster: Boolean(this.#config.inCluster),
      backend: this.#backend,
      deps: new Promise((resolve) => {
        provide = resolve;
      }),
      registry: this.registry,
      log: this.#log,
      clock: this.#clock,
      trace: this.#tracing?.webhook,
    });
    if (!webhooks) return setUp();
    this.#life.stopping.throwIfAborted();
    this.#webhooks = webhooks;
    this.#life.onClose(() => webhooks.destroy());
    this.#life.onClose(() => webhooks.stop());
    await webhooks.start(this.#life.stopping);
    const deps = await setUp();
    provide(deps);
    // Again, so that the last requests are answered before what `setup` opened is closed.
    this.#life.onClose(() => webhooks.stop());
    return deps;
  }

  async #lead(runners: readonly ReconcileLoop[], election: LeaderElection | undefined): Promise<void> {
    const life = this.#life;
    if (election) {
      life.onClose(() => election.release());
      await election.acquire(life.stopping);
      // Renewals go on through the grace period.
      election.hold(life.aborting).catch((error) => life.fail(error));
      // Our watches may lag behind what the last leader wrote.
      await this.#caches.catchUp();
    }
    life.stopping.throwIfAborted();
    this.#reconciling = true;
    this.#log.info("Reconciling", { controllers: this.#definition.controllers.map(({ name }) => name) });
    await Promise.all([
      ...runners.map((runner) => runner.run(life.stopping)),
      ...this.#leaderTasks.map((task) => task()),
    ]);
  }

  async #listen(): Promise<void> {
    const { metricsBindAddress, healthProbeBindAddress } = this.#flags;
    this.#healthChecks.set("watches", () => this.#caches.health.check());
    this.#readyChecks.set("started", () => {
      this.#life.stopping.throwIfAborted();
      // A Service sends nothing to a pod that is not ready, and the caches may be waiting for conversion.
      if (this.#webhooks?.problem) throw this.#webhooks.problem;
      if (!this.#webhooks && !this.#ready) throw this.#caches.problem ?? new Error("The operator is starting.");
    });
    if (healthProbeBindAddress) {
      const probes = {
        "/healthz": checksRoute(this.#healthChecks, this.#log),
        "/readyz": checksRoute(this.#readyChecks, this.#log),
      };
      this.#announce("health", await serve("--health-probe-bind-address", healthProbeBindAddress, probes));
    }
    if (metricsBindAddress) await this.#serveMetrics(metricsBindAddress);
  }

  async #serveMetrics(address: Address): Promise<void> {
    const { metricsSecure, metricsCertDir } = this.#flags;
    if (metricsCertDir !== undefined && !metricsSecure)
      throw new UsageError("--metrics-cert-dir needs --metrics-secure, or the metrics would be served without TLS.");
    const secure = metricsSecure ? await this.#secureMetrics() : undefined;
    certificateMetrics(this.registry, () => ({ metrics: secure?.certificate, webhook: this.#webhooks?.certificate }));
    reconcilingMetric(this.registry, this.#shard, () => this.#reconciling && !this.#life.stopping.aborted);
    const open = metricsRoute(this.registry);
    const routes = { "/metrics": secure?.guarded(open) ?? open };
    this.#announce("metrics", await serve("--metrics-bind-address", address, routes, secure?.server));
  }

  async #secureMetrics(): Promise<SecureMetrics> {
    // A connection of its own, so that nothing that a stranger sets off can hold up a reconcile or the Lease.
    const backend = new HttpBackend(this.#config, this.#http);
    this.#life.onClose(() => backend.close());
    const review = reviewBy(backend, installNames(this.#definition.name).metricsReader, this.#log);
    const secure = new SecureMetrics(review, this.#flags.metricsCertDir, this.#clock, this.#log);
    await secure.start(this.#life.aborting);
    this.#life.stopping.throwIfAborted();
    return secure;
  }

  #announce(name: string, { url, close }: Listener): void {
    this.#life.onClose(close);
    this.#log.info(`Serving ${name}`, { url });
  }

  get #shard(): string {
    return formatSelector(this.#flags.watchLabelSelector);
  }

  #setupContext(): SetupContext {
    const life = this.#life;
    return {
      flags: this.#flags.own,
      client: new Client(this.#backend, { namespace: this.#namespace, fieldManager: this.#definition.name }),
      namespace: this.#namespace,
      log: this.#log,
      metrics: metricsIn(this.registry, this.#clock),
      signal: life.stopping,
      healthCheck: (name, check) => void this.#healthChecks.set(name, check),
      readyCheck: (name, check) => void this.#readyChecks.set(name, check),
      onStop: (close) => life.onClose(close),
      task: (name, run, { leaderOnly = true } = {}): void => {
        const task = async (): Promise<void> => {
          try {
            await run(life.stopping);
          } catch (error) {
            if (!life.stopping.aborted)
              throw new Error(`The task "${name}" failed: ${messageOf(error)}`, { cause: error });
          }
        };
        if (leaderOnly) this.#leaderTasks.push(task);
        else life.add(task());
      },
    };
  }

  #election(): LeaderElection {
    const flags = this.#flags;
    const shard = this.#shard;
    const name = flags.leaderElectionId ?? this.#definition.name + (shard && `-${hash("sha256", shard).slice(0, 8)}`);
    const lease = { name, namespace: flags.leaderElectionNamespace ?? this.#namespace };
    const election = new LeaderElection({
      backend: this.#backend,
      lease,
      identity: `${hostname()}_${randomUUID()}`,
      leaseDurationMs: flags.leaderElectLeaseDuration,
      renewDeadlineMs: flags.leaderElectRenewDeadline,
      retryPeriodMs: flags.leaderElectRetryPeriod,
      clock: this.#clock,
      log: this.#log.child({ lease: `${lease.namespace}/${name}` }),
    });
    leadershipMetric(this.registry, name, () => election.isLeader);
    return election;
  }

  #runners(parts: Pick<Environment, "deps" | "beforeWrite" | "admit">): ReconcileLoop[] {
    const { name, controllers } = this.#definition;
    const common = { log: this.#log, clock: this.#clock };
    const abort = this.#life.aborting;
    const { inCluster, namespace } = this.#config;
    const env: Environment = {
      ...parts,
      ...common,
      abort,
      operatorName: name,
      tracer: this.#tracing?.runs,
      home: {
        name: "",
        backend: this.#backend,
        caches: this.#caches,
        pods: this.#backend,
        isInside: Boolean(inCluster),
        domain: this.#flags.clusterDomain ?? (inCluster ? clusterDomainOfPod(namespace) : undefined),
      },
      namespaces: this.#flags.namespace,
      shard: this.#flags.watchLabelSelector,
      runsUnderWay: controllers.length > 1 ? new RunsUnderWay() : undefined,
      otherClusters: controllers.some(({ otherClusters }) => otherClusters)
        ? new ClusterDirectory({
            ...common,
            home: this.#caches,
            namespace: this.#namespace,
            http: this.#http,
            signal: abort,
          })
        : undefined,
    };
    const observerFor = controllerMetrics(this.registry);
    return controllers.map((controller) => {
      const runner = new ReconcileLoop(
        controller,
        env,
        observerFor(controller.name),
        this.#flags.maxConcurrentReconciles,
      );
      this.#healthChecks.set(`controller-${controller.name}`, () => runner.checkHealth());
      return runner;
    });
  }
}

/** Outside a pod it is where the install would be, which is also where the generated Role grants access. */
function ownNamespace(name: string, flags: Flags, config: ClusterConfig): string {
  return (
    flags.operatorNamespace ??
    (config.inCluster ? config.namespace : (flags.leaderElectionNamespace ?? installNames(name).namespace))
  );
}
