import type { Metrics, ObjectKey, RunReport } from "trimtab";

const RESULTS = { done: "success", waiting: "requeue", conflict: "requeue", failed: "error", stalled: "error" };

export interface WebAppMetrics {
  record(run: RunReport): void;
  forget(app: ObjectKey): void;
}

export function webAppMetrics(metrics: Metrics): WebAppMetrics {
  const total = metrics.counter({
    name: "webapp_reconcile_total",
    help: "Reconciles of each WebApp, by result.",
    labels: ["namespace", "name", "result"],
  });
  const duration = metrics.histogram({
    name: "webapp_reconcile_duration_seconds",
    help: "Time per reconcile of each WebApp.",
    labels: ["namespace", "name"],
    buckets: [0.01, 0.1, 1, 10],
  });
  return {
    record({ resource: { namespace = "", name }, outcome, seconds }): void {
      total.inc({ namespace, name, result: RESULTS[outcome] });
      duration.observe({ namespace, name }, seconds);
    },
    forget({ namespace = "", name }): void {
      for (const result of Object.values(RESULTS)) total.remove({ namespace, name, result });
      duration.remove({ namespace, name });
    },
  };
}
