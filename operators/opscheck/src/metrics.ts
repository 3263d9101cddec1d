import type { Metrics, ObjectKey } from "trimtab";
import { healthOf, type Runs } from "./judge.ts";
import type { OpsCheck } from "./opscheck.ts";

export interface CheckMetrics {
  record(check: OpsCheck, runs: Runs): void;
  forget(check: ObjectKey): void;
}

export function checkMetrics(metrics: Metrics): CheckMetrics {
  const failing = metrics.gauge({
    name: "opscheck_target_failing",
    help: "1 for each target that failed in the last run.",
    labels: ["namespace", "name", "target"],
  });
  const healthy = metrics.gauge({
    name: "opscheck_healthy",
    help: "1 if every check passed in the last run, and 0 if one failed or the run gave no results.",
    labels: ["namespace", "name"],
  });
  const lastRunTime = metrics.gauge({
    name: "opscheck_last_run_timestamp_seconds",
    help: "When the last run started.",
    labels: ["namespace", "name"],
  });
  const failingTargets = new Map<string, readonly string[]>();

  function forget({ namespace = "", name }: ObjectKey): void {
    for (const target of failingTargets.get(`${namespace}/${name}`) ?? []) failing.remove({ namespace, name, target });
    failingTargets.delete(`${namespace}/${name}`);
    healthy.remove({ namespace, name });
    lastRunTime.remove({ namespace, name });
  }

  function record({ metadata: { namespace, name }, spec }: OpsCheck, runs: Runs): void {
    forget({ namespace, name });
    const { lastRun, stuckRun } = runs;
    const failed = new Set(lastRun?.results?.filter(({ ok }) => !ok).map((result) => result.name));
    const targets = spec.targets.map((target) => target.name).filter((target) => failed.has(target));
    for (const target of targets) failing.set({ namespace, name, target }, 1);
    failingTargets.set(`${namespace}/${name}`, targets);
    if (lastRun || stuckRun) healthy.set({ namespace, name }, Number(healthOf(runs).status === true));
    if (lastRun) lastRunTime.set({ namespace, name }, Date.parse(lastRun.startedAt) / 1000);
  }

  return { record, forget };
}
