// The reconcile loop of one controller. It reads from top to bottom:
//
// 1. `run` queues every resource, and starts the workers.
// 2. `#onChange` hears of a change in a cache, and queues the resources that it concerns.
// 3. `#work` takes a resource from the queue.
// 4. `runOnce` reconciles it, by the steps in `run/steps.ts`, unless it is paused.
// 5. `nextRunInMs` decides when it runs again if nothing wakes it.
import { backoff, jitter } from "../../base/backoff.ts";
import { pause } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import { deepFreeze } from "../../base/json.ts";
import { unlessAborted } from "../../base/signals.ts";
import type { Change } from "../../cache/store.ts";
import { ApiError } from "../../client/errors.ts";
import { type KubeObject, keyOf, type ObjectKey, parseKey } from "../../object/metadata.ts";
import { type Turn, WorkQueue } from "../../queue/work-queue.ts";
import type { ControllerDefinition } from "../define-controller.ts";
import type { Connection, Environment } from "../environment.ts";
import { identityOf } from "../identity.ts";
import { type Outcome, outcomeOfThrow } from "../outcome.ts";
import { isPausedFor, withoutPause } from "../pause/marks.ts";
import { isResuming, resume, stayPaused } from "../pause/steps.ts";
import { RemoteClusters } from "../routing/remote-clusters.ts";
import { type Routing, resourcesConcernedBy } from "../routing/router.ts";
import { ClusterViews, type View } from "../routing/views.ts";
import { EventRecorder } from "../run/event-recorder.ts";
import { waitsOnlyForChildren } from "../run/polling.ts";
import { type ControllerParts, Run, UNWATCHED_POLL_MS } from "../run/run.ts";
import { type Ending, giveUp, takeSteps } from "../run/steps.ts";
import type { WithStatus } from "../status/draft.ts";
import { Memory } from "./memory.ts";
import type { ControllerObserver } from "./metrics.ts";
import type { RunResult, RunTracer } from "./run-tracer.ts";

const FIRST_RETRY_MS = 5;
const FIRST_POLL_MS = 10_000;
const SLOWEST_MS = 300_000;
const CAUSES_LOGGED = 5;

export class ReconcileLoop {
  readonly #controller: ControllerParts;
  readonly #observer: ControllerObserver | undefined;
  readonly #concurrency: number;
  readonly #queue: WorkQueue;
  /** The cache of the resources that this controller reconciles. */
  readonly #primary: View;
  readonly #routing: Routing;
  readonly #memories = new Map<string, Memory>();
  #listening = false;

  constructor(definition: ControllerDefinition, process: Environment, observer?: ControllerObserver, concurrency = 1) {
    const env = { ...process, log: process.log.child({ controller: definition.name }) };
    const identity = identityOf(env.operatorName, definition);
    const watch = (connection: Connection): ClusterViews =>
      new ClusterViews(definition, connection, env, (view, change) => this.#onChange(view, change));
    const home = watch(env.home);
    const wake = (key: string, cause: string): void => this.#wake(key, cause);
    const remotes = new RemoteClusters(env.otherClusters, watch, wake);
    const primary = home.view(definition.kind, "primary");
    const events = new EventRecorder(env, identity.id);
    this.#controller = { definition, identity, env, home, remotes, wake, events, onFight: observer?.fought };
    this.#primary = primary;
    this.#routing = {
      controllerId: identity.id,
      kind: definition.kind,
      resources: { list: (filter = {}) => deepFreeze(primary.list(primary.queryFor(filter))) },
      log: env.log,
    };
    this.#observer = observer;
    this.#concurrency = definition.concurrency ?? concurrency;
    this.#queue = new WorkQueue(env.clock, (key) => parseKey(key).namespace ?? "", observer);
    observer?.observeQueue(this.#queue, this.#concurrency);
    observer?.observePaused(() => [...this.#memories.values()].filter(({ isPaused }) => isPaused).length);
  }

  // 1. Starting.

  /** Call it when the caches have synced. After `stop` it starts no more runs, and resolves when the rest have ended. */
  async run(stop: AbortSignal): Promise<void> {
    const { definition, env } = this.#controller;
    this.listen();
    // Resources with work waiting go first, so that an edit need not wait for the first pass over all the others.
    for (const { metadata, status } of this.resources() as WithStatus[]) {
      const isBehind = definition.status === "ready" && status?.observedGeneration !== metadata.generation;
      this.#queue.add(keyOf(metadata), isBehind || metadata.deletionTimestamp ? "fresh" : "background");
    }
    // A resource that failed while the API server was down is retried as soon as it is back.
    env.home.caches.health.onChange((healthy) => {
      if (!healthy) return;
      for (const [key, { failures }] of this.#memories) if (failures > 0) this.#queue.add(key, "background");
    });
    await Promise.all([
      this.#queue.run(this.#concurrency, stop, (key, turn) => this.#work(key, turn)),
      this.#runSource(stop),
    ]);
  }

  get definition(): ControllerDefinition {
    return this.#controller.definition;
  }

  resources(): KubeObject[] {
    return this.#primary.list(this.#primary.queryFor({}));
  }

  /** Until this is called, changes are ignored, so that a standby replica queues nothing. */
  listen(): void {
    this.#listening = true;
  }

  // 2. Waking.

  #onChange(view: View, change: Change): void {
    if (!this.#listening) return;
    const changedResource = view === this.#primary ? keyOf(subjectOf(change).metadata) : undefined;
    if (changedResource && this.#concernsPause(change)) this.#wake(changedResource, causeOf(change));
    for (const key of resourcesConcernedBy(change, view, this.#routing)) {
      const memory = this.#memoryOf(key);
      const isItself = key === changedResource;
      memory.notice(change, isItself);
      if ((isItself && this.#leavesWork(change)) || memory.ownWrites.isNews(change)) this.#wake(key, causeOf(change));
    }
  }

  /** Neither `wakeOn` nor its being the resource's own write may hide a pause, its end, or a new spec during it. */
  #concernsPause({ previous, current }: Change): boolean {
    if (!previous || !current) return false;
    const { definition } = this.#controller;
    const isPaused = isPausedFor(definition, current);
    if (isPaused !== isPausedFor(definition, previous)) return true;
    return isPaused && current.metadata.generation !== previous.metadata.generation;
  }

  /** Even if the resource's own run made the change, it may be gone, need its `cleanup`, or have a new generation. */
  #leavesWork({ previous, current }: Change): boolean {
    if (!current || current.metadata.deletionTimestamp !== previous?.metadata.deletionTimestamp) return true;
    const reportsGeneration = this.#controller.definition.status === "ready";
    return reportsGeneration && current.metadata.generation !== previous?.metadata.generation;
  }

  /** Runs the author's `source`, which wakes resources on events outside Kubernetes, and restarts it if it throws. */
  async #runSource(signal: AbortSignal): Promise<void> {
    const { source } = this.#controller.definition;
    const { clock, log, deps } = this.#controller.env;
    const wake = (resource: ObjectKey): void => this.#wake(keyOf(resource), "its source");
    for (let failures = 1; source && !signal.aborted; failures++) {
      try {
        return await unlessAborted(Promise.resolve(source({ wake, log, signal }, deps)), signal);
      } catch (error) {
        if (!signal.aborted) log.error(`The source failed, and will start again: ${messageOf(error)}`, { error });
        await pause(clock, backoff(failures, 100, 30_000), signal);
      }
    }
  }

  #wake(key: string, cause: string): void {
    const memory = this.#memoryOf(key);
    memory.wakes++;
    memory.causes ??= new Set();
    if (memory.causes.size < CAUSES_LOGGED) memory.causes.add(cause);
    this.#queue.add(key);
  }

  /** What has woken a resource since its last run began. */
  causesFor(key: string): string[] {
    return [...(this.#memories.get(key)?.causes ?? [])];
  }

  // 3. Working.

  async #work(key: string, turn: Turn): Promise<void> {
    const { definition, env } = this.#controller;
    const resource = parseKey(key);
    const causes = this.causesFor(key);
    const started = env.clock.now();
    const result = await (env.tracer ? this.#runTraced(env.tracer, key, turn) : this.runOnce(key, turn.yieldSlot));
    if (!result) return this.#callHook("forget", () => definition.forget?.(resource, env.deps));

    const { outcome, writes, nextRunInMs } = result;
    const memory = this.#memoryOf(key);
    if (memory.isPaused) {
      // That was no reconcile, so it is neither counted nor reported.
      if (nextRunInMs !== undefined) this.#queue.addAfter(key, nextRunInMs);
      return;
    }
    const seconds = (env.clock.now() - started) / 1000;
    this.#observer?.ran(outcome, seconds, memory.requeueAt !== undefined);
    this.#callHook("afterRun", () => definition.afterRun?.({ resource, outcome: outcome.type, seconds }, env.deps));
    env.log.debug("Reconciled", {
      kind: definition.kind.kind,
      ...resource,
      causes: causes.length > 0 ? causes : ["start-up or timer"],
      outcome: outcome.type,
      writes,
      seconds,
      nextRunInMs: nextRunInMs && Math.round(nextRunInMs),
      ...result.logFields,
    });
    if (nextRunInMs !== undefined) this.#queue.addAfter(key, nextRunInMs);

    // A function that has timed out may still be running. Its resource stays held, but another can have the worker.
    turn.yieldSlot();
    memory.overdueSince = env.clock.now();
    await unlessAborted(result.settled, env.abort).catch(() => {});
    memory.overdueSince = undefined;
  }

  #runTraced(tracer: RunTracer, key: string, turn: Turn): Promise<RunResult | undefined> {
    const { definition, env } = this.#controller;
    const [resource, memory, causes] = [this.#primary.get(parseKey(key)), this.#memoryOf(key), this.causesFor(key)];
    const start = { definition, resource, memory, causes, now: env.clock.now() };
    return tracer.run(start, () => this.runOnce(key, turn.yieldSlot));
  }

  #callHook(name: string, hook: () => void): void {
    try {
      hook();
    } catch (error) {
      this.#controller.env.log.error(`${name} failed: ${messageOf(error)}`, { error });
    }
  }

  /** Throws if a run has outlived its time-out by as long again. Only a restart frees that resource. */
  checkHealth(): void {
    const { definition, env } = this.#controller;
    for (const [key, { overdueSince }] of this.#memories) {
      if (overdueSince === undefined || env.clock.now() - overdueSince < definition.timeoutMs) continue;
      throw new Error(`The reconcile of ${definition.kind.kind} ${key} timed out and never ended.`);
    }
  }

  // 4. Reconciling.

  /** Reconciles one resource. Returns undefined if there is no such resource. */
  async runOnce(key: string, yieldSlot: () => void = () => {}): Promise<RunResult | undefined> {
    const { definition, env } = this.#controller;
    const memory = this.#memoryOf(key);
    memory.causes = undefined;
    memory.ownWrites.beginRun();
    let ending: Ending | undefined;
    try {
      const failure = await memory.ownWrites.checkUnanswered(env.home, env.abort).catch(outcomeOfThrow);
      const stored = this.#primary.get(parseKey(key));
      if (!stored) return void this.#forget(key);
      const resource = env.ignoresPauses ? withoutPause(stored) : stored;
      memory.begin(resource.metadata, env.clock.now(), isPausedFor(definition, resource));
      const run = new Run(this.#controller, resource, memory, yieldSlot);
      ending = failure ? giveUp(run, failure) : await this.#takeSteps(run);
      if (!failure && !memory.subscriptions.watchUncached(this.#wakerOf(key))) run.requeueAfter(UNWATCHED_POLL_MS);
      const delayMs = nextRunInMs(run, ending.outcome);
      return { writes: run.writes, nextRunInMs: delayMs, ...ending };
    } finally {
      memory.end(ending?.outcome, env.clock.now());
      for (const change of memory.ownWrites.endRun()) this.#wake(key, causeOf(change));
    }
  }

  #takeSteps(run: Run): Promise<Ending> {
    const { definition, env } = this.#controller;
    if (run.memory.isPaused) return stayPaused(run, this.#wakerOf(run.key));
    // In a plan, taking the marks of a pause away is no change, unless that lets a deletion go on.
    const keepsMarks = env.ignoresPauses && !run.resource.metadata.deletionTimestamp;
    const ending = isResuming(run) && !keepsMarks ? resume(run) : takeSteps(run);
    if (definition.pausing !== false && definition.status !== "ready")
      env.runsUnderWay?.add(
        run.resource.metadata.uid,
        ending.then(({ settled }) => settled),
      );
    return ending;
  }

  /** This closure is made outside `runOnce`, because a watch lasts for hours and must not keep the run in memory. */
  #wakerOf(key: string): (cause: string) => void {
    return (cause) => this.#wake(key, cause);
  }

  #memoryOf(key: string): Memory {
    const memory = this.#memories.get(key) ?? new Memory();
    this.#memories.set(key, memory);
    return memory;
  }

  #forget(key: string): void {
    this.#memories.get(key)?.subscriptions.cancelAll();
    this.#memories.delete(key);
  }
}

// 5. Scheduling.

/** Notes the outcome, and says when the next run is. A paused resource has none, nor a stalled one unless it asked. */
function nextRunInMs(run: Run, outcome: Outcome): number | undefined {
  const { memory, controller } = run;
  const { resyncMs } = controller.definition;
  const now = controller.env.clock.now();
  const retrying = outcome.type === "failed" || outcome.type === "conflict";
  memory.failures = retrying ? memory.failures + 1 : 0;
  memory.waitingSince = outcome.type === "waiting" && !memory.isPaused ? (memory.waitingSince ?? now) : undefined;
  const delays = memory.requeueAt === undefined ? [] : [memory.requeueAt - now];
  if (retrying) {
    const askedFor = (outcome.error instanceof ApiError && outcome.error.retryAfterMs) || 0;
    delays.push(Math.max(askedFor, backoff(memory.failures, FIRST_RETRY_MS, SLOWEST_MS)));
  } else if (memory.waitingSince !== undefined) {
    // Polling slows down with the time waited, not with the number of runs, so a burst of events does not slow it.
    const pollMs = waitsOnlyForChildren(run) ? SLOWEST_MS : Math.max(FIRST_POLL_MS, (now - memory.waitingSince) / 2);
    delays.push(jitter(Math.min(SLOWEST_MS, resyncMs, pollMs)));
  } else if (outcome.type === "done") {
    delays.push(jitter(resyncMs));
  }
  return delays.length > 0 ? Math.max(0, Math.min(...delays)) : undefined;
}

function subjectOf({ previous, current }: Change): KubeObject {
  return (current ?? previous) as KubeObject;
}

function causeOf(change: Change): string {
  const { kind, metadata } = subjectOf(change);
  return `${kind} ${metadata.name} ${change.current ? (change.previous ? "changed" : "created") : "deleted"}`;
}
