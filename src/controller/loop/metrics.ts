// Where controller-runtime has the same metric, its name and labels are used, so that existing dashboards and alerts work.
import { Counter, exponentialBuckets, Gauge, Histogram, type Registry } from "prom-client";
import type { QueueObserver, WorkQueue } from "../../queue/work-queue.ts";
import { type Outcome, TimeoutError } from "../outcome.ts";

export interface ControllerObserver extends QueueObserver {
  observeQueue(queue: WorkQueue, concurrency: number): void;
  observePaused(count: () => number): void;
  readonly fought: () => void;
  ran(outcome: Outcome, seconds: number, askedToRequeue: boolean): void;
}

const RESULTS = ["success", "error", "requeue", "requeue_after"] as const;
const RECONCILE_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120];

/** Registers the metrics, and returns a maker of each controller's observer. */
export function controllerMetrics(registry: Registry): (controller: string) => ControllerObserver {
  const queues = new Map<string, WorkQueue>();
  const runtime = (
    name: string,
    help: string,
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } => ({
    name: `controller_runtime_${name}`,
    help,
    labelNames: ["controller"],
    registers: [registry],
  });
  const workqueue: typeof runtime = (name, help) => ({
    ...runtime(name, help),
    name: `workqueue_${name}`,
    labelNames: ["controller", "name"],
  });
  const sampled = (config: ReturnType<typeof runtime>, read: (queue: WorkQueue) => number): Gauge =>
    new Gauge({
      ...config,
      collect(): void {
        for (const [name, queue] of queues) this.labels(...config.labelNames.map(() => name)).set(read(queue));
      },
    });

  const total = new Counter({
    ...runtime("reconcile_total", "Reconciles, by result."),
    labelNames: ["controller", "result"],
  });
  const errors = new Counter(runtime("reconcile_errors_total", "Reconciles that threw."));
  const terminal = new Counter(runtime("terminal_reconcile_errors_total", "Reconciles that stalled."));
  const timeouts = new Counter(runtime("reconcile_timeouts_total", "Reconciles that timed out."));
  const fights = new Counter({
    ...runtime("", "Repairs that were held back, because another party keeps undoing them."),
    name: "trimtab_field_conflicts_total",
  });
  const time = new Histogram({
    ...runtime("reconcile_time_seconds", "Time per reconcile."),
    buckets: RECONCILE_BUCKETS,
  });
  const most = new Gauge(runtime("max_concurrent_reconciles", "The most reconciles that run at once."));
  const adds = new Counter(workqueue("adds_total", "Keys added to the queue."));
  const retries = new Counter(workqueue("retries_total", "Keys queued again after a failure."));
  const buckets = exponentialBuckets(1e-6, 10, 10).map((bound) => Number(bound.toPrecision(1)));
  const waited = new Histogram({
    ...workqueue("queue_duration_seconds", "Time that a key waits in the queue."),
    buckets,
  });
  const worked = new Histogram({ ...workqueue("work_duration_seconds", "Time that a key is held."), buckets });
  sampled(runtime("active_workers", "Reconciles that are running."), (queue) => queue.heldForMs.length);
  sampled(workqueue("depth", "Keys waiting in the queue."), (queue) => queue.depth);
  sampled(workqueue("unfinished_work_seconds", "Total time that the running reconciles have taken."), (queue) =>
    queue.heldForMs.reduce((sum, ms) => sum + ms / 1000, 0),
  );
  sampled(
    workqueue("longest_running_processor_seconds", "Time that the oldest running reconcile has taken."),
    (queue) => queue.heldForMs.reduce((longest, ms) => Math.max(longest, ms / 1000), 0),
  );
  const pausedCounts = new Map<string, () => number>();
  new Gauge({
    ...runtime("", "Resources that are paused."),
    name: "trimtab_paused_resources",
    collect(): void {
      for (const [controller, count] of pausedCounts) this.set({ controller }, count());
    },
  });

  return (controller) => {
    const labels = { controller };
    const queueLabels = { controller, name: controller };
    // At zero from the start, so that `rate()` sees the first of each.
    for (const result of RESULTS) total.inc({ controller, result }, 0);
    for (const counter of [errors, terminal, timeouts, fights]) counter.inc(labels, 0);
    for (const counter of [adds, retries]) counter.inc(queueLabels, 0);
    return {
      added: () => adds.inc(queueLabels),
      started: (ms) => waited.observe(queueLabels, ms / 1000),
      finished: (ms) => worked.observe(queueLabels, ms / 1000),
      observeQueue(queue, concurrency): void {
        queues.set(controller, queue);
        most.set(labels, concurrency);
      },
      observePaused: (count) => void pausedCounts.set(controller, count),
      fought: () => fights.inc(labels),
      ran(outcome, seconds, askedToRequeue): void {
        const result = resultOf(outcome, askedToRequeue);
        total.inc({ controller, result });
        time.observe(labels, seconds);
        if (result === "error") errors.inc(labels);
        if (outcome.type === "stalled") terminal.inc(labels);
        if (outcome.type === "failed" || outcome.type === "conflict") retries.inc(queueLabels);
        if (outcome.type === "failed" && outcome.error instanceof TimeoutError) timeouts.inc(labels);
      },
    };
  };
}

function resultOf({ type }: Outcome, askedToRequeue: boolean): (typeof RESULTS)[number] {
  if (type === "failed" || type === "stalled") return "error";
  if (type === "conflict") return "requeue";
  return type === "waiting" || askedToRequeue ? "requeue_after" : "success";
}
