// The generated alerts, under promtool's checks and its unit tests. A sample in these series stands for a minute.
import { defineOperator } from "trimtab";
import { expect, test } from "vitest";
import { installFor } from "../../src/manifests/install.ts";
import { firingChecks, promtool } from "../support/alerts.ts";
import { lacksTools } from "../support/tools.ts";

const JOB = "web-controller-manager-metrics-service";
const DAY = 86_400;
const ownAlerts = [{ alert: "BackupIsLate", expr: "backup_age_seconds > 86400", for: "1m" }];
const operator = defineOperator({ name: "web", install: { serviceMonitor: true, alerts: true, ownAlerts } });
const { spec: rules } = installFor(operator["~definition"]).find(({ kind }) => kind.kind === "PrometheusRule").object;

type Series = Record<string, string>;

const steady = (value: number) => `${value}x1500`;
const rising = (step: number) => `0+${step}x1500`;
const reconciling = (shard = "") => `trimtab_reconciling{shard="${shard}"}`;
const resources = (state: string) => `trimtab_resources{kind="Site",state="${state}"}`;
const TOTAL = 'controller_runtime_reconcile_total{controller="site",result="error"}';
const ERRORS = 'controller_runtime_reconcile_errors_total{controller="site"}';
const STALLS = 'controller_runtime_terminal_reconcile_errors_total{controller="site"}';
const DEPTH = 'workqueue_depth{controller="site"}';
const FIGHTS = 'trimtab_field_conflicts_total{controller="site"}';
const certificate = (from: number, to: number) => ({
  'trimtab_certificate_not_before_timestamp_seconds{server="webhook"}': steady(from * DAY),
  'trimtab_certificate_not_after_timestamp_seconds{server="webhook"}': steady(to * DAY),
});

/** The series of a replica that has nothing to do, with some replaced. */
function replica(isReconciling: string, changes: Series = {}, shard = ""): Series {
  const idle = [TOTAL, ERRORS, STALLS, DEPTH, FIGHTS, ...["failing", "stalled", "paused"].map(resources)];
  return {
    ...Object.fromEntries(idle.map((series) => [series, steady(0)])),
    [resources("ready")]: steady(9),
    [reconciling(shard)]: isReconciling,
    ...certificate(-100, 265),
    ...changes,
  };
}

const leader = (changes?: Series, shard?: string) => replica(steady(1), changes, shard);
const standby = (changes?: Series, shard?: string) => replica(steady(0), changes, shard);
const both = (changes: Series) => [leader(changes), standby(changes)];
const oneEveryFiveMinutes = Array.from({ length: 20 }, (_, index) => `${index}x4`).join(" ");
const goneAfterTenMinutes = (shard = "") => ({ [reconciling(shard)]: "1x10 stale" });

/** A situation, its replicas, and what fires at each of some minutes. */
const CASES: [string, Series[], Record<number, string[]>][] = [
  ["a leader and a standby", [leader({ [TOTAL]: rising(60), [ERRORS]: rising(1) }), standby()], { 30: [], 90: [] }],
  ["one replica with no leader election", [leader()], { 90: [] }],
  ["two shards", [leader({}, "a=b"), standby({}, "a=b"), leader({}, "a!=b"), standby({}, "a!=b")], { 90: [] }],
  ["a failover", [goneAfterTenMinutes(), replica("0x12 1x90")], { 12: [], 17: [], 60: [] }],
  [
    "half of the reconciles fail",
    [leader({ [TOTAL]: rising(10), [ERRORS]: rising(5) }), standby()],
    { 10: [], 20: ["OperatorReconcilesFailing"] },
  ],
  [
    "one resource fails at the slowest retry",
    [leader({ [TOTAL]: oneEveryFiveMinutes, [ERRORS]: oneEveryFiveMinutes })],
    { 25: ["OperatorReconcilesFailing"], 63: ["OperatorReconcilesFailing"] },
  ],
  ["a burst of errors", [leader({ [TOTAL]: "0x5 50x90", [ERRORS]: "0x5 50x90" })], { 14: [], 22: [] }],
  [
    "users keep writing bad specs",
    [leader({ [TOTAL]: rising(2), [ERRORS]: rising(1), [STALLS]: rising(1) })],
    { 30: [] },
  ],
  ["one resource fails", both({ [resources("failing")]: steady(1) }), { 25: [], 35: ["OperatorResourcesFailing"] }],
  [
    "a stall that outlasts a leader",
    [
      { ...goneAfterTenMinutes(), [resources("stalled")]: "1x10 stale" },
      replica("0x12 1x90", { [resources("stalled")]: "1x70 0x20" }),
    ],
    { 55: [], 61: ["OperatorResourcesStalled"], 75: [] },
  ],
  ["a pause", both({ [resources("paused")]: steady(2) }), { 1430: [], 1450: ["OperatorResourcesPaused"] }],
  ["a queue grows", [leader({ [DEPTH]: rising(10) }), standby()], { 10: [], 25: ["OperatorQueueGrowing"] }],
  ["a queue is full", [leader({ [DEPTH]: "0+100x10 1000x90" })], { 60: ["OperatorQueueGrowing"] }],
  ["a long queue drains after a start", [leader({ [DEPTH]: "9000-300x30 0x60" })], { 16: [], 25: [], 40: [] }],
  ["a queue fills and empties", [leader({ [DEPTH]: "0 50 90 20 ".repeat(15).trim() })], { 30: [], 42: [] }],
  ["only standbys", [standby(), standby()], { 4: [], 6: ["OperatorHasNoLeader"], 90: ["OperatorHasNoLeader"] }],
  [
    "all pods are gone",
    [goneAfterTenMinutes()],
    { 14: [], 17: ["OperatorHasNoLeader"], 72: ["OperatorHasNoLeader"], 200: ["OperatorHasNoLeader"] },
  ],
  ["one shard has only a standby", [leader({}, "a=b"), standby({}, "a!=b")], { 90: ["OperatorHasNoLeader"] }],
  [
    "one shard's pods are gone",
    [leader({}, "a=b"), goneAfterTenMinutes("a!=b")],
    { 17: ["OperatorHasNoLeader"], 75: [] },
  ],
  [
    "a fight at the slowest repair",
    [leader({ [FIGHTS]: oneEveryFiveMinutes })],
    { 15: [], 25: ["OperatorFightsOverChild"] },
  ],
  ["a fight that ends", [leader({ [FIGHTS]: "0 3 6x90" })], { 10: [], 18: [] }],
  ["a certificate has 8 of 90 days left", both(certificate(-82, 8)), { 6: ["OperatorCertificateExpiring"] }],
  ["a certificate has expired", both(certificate(-91, -1)), { 6: ["OperatorCertificateExpiring"] }],
  ["a certificate has 29 of 90 days left", both(certificate(-61, 29)), { 6: [] }],
  ["a certificate has 1 of 2 days left", both(certificate(-1, 1)), { 6: [] }],
  ["a certificate has 100 days of ten years left", both(certificate(-3550, 100)), { 6: [] }],
  ["the operator's own alert", [leader({ 'backup_age_seconds{name="a"}': steady(2 * DAY) })], { 6: ["BackupIsLate"] }],
];

function inputOf(replicas: Series[]) {
  // Another operator, which is in every kind of trouble, must make no difference.
  const other = leader({ [TOTAL]: rising(1), [ERRORS]: rising(1), [DEPTH]: rising(1), [FIGHTS]: rising(1) });
  return [...replicas, { ...other, [resources("stalled")]: steady(1), ...certificate(-9, 0) }].flatMap((all, pod) => {
    const target = `{job="${pod < replicas.length ? JOB : "other"}",namespace="ops",pod="${pod}",`;
    return Object.entries(all).map(([series, values]) => ({ series: series.replace("{", target), values }));
  });
}

const withoutPromtool = lacksTools("promtool");

test.skipIf(withoutPromtool)("promtool finds no fault in the rules", async (t) => {
  expect(await promtool(t, rules)).toContain("SUCCESS: 9 rules found");
});

test.skipIf(withoutPromtool).for(CASES)("%s", async ([, replicas, firing], t) => {
  const tests = [{ interval: "1m", input_series: inputOf(replicas), promql_expr_test: firingChecks(firing) }];
  // A whole day, minute by minute, would take seconds.
  const every = Object.keys(firing).some((minute) => Number(minute) > 1000) ? "10m" : "1m";
  expect(await promtool(t, rules, tests, every)).toContain("SUCCESS");
});

test.skipIf(withoutPromtool)("an alert names the shard that has no leader", async (t) => {
  const { description } = rules.groups[0].rules.find(({ alert }) => alert === "OperatorHasNoLeader").annotations;
  const alert = {
    exp_labels: { job: JOB, shard: "a=b", severity: "critical" },
    exp_annotations: { summary: "web: no replica reconciles the shard a=b.", description },
  };
  const checks = [{ eval_time: "6m", alertname: "OperatorHasNoLeader", exp_alerts: [alert] }];
  const tests = [{ interval: "1m", input_series: inputOf([standby({}, "a=b")]), alert_rule_test: checks }];
  expect(await promtool(t, rules, tests)).toContain("SUCCESS");
});

test("every alert fires in some case", () => {
  const fired = new Set(CASES.flatMap(([, , firing]) => Object.values(firing).flat()));
  expect([...fired].sort()).toEqual(rules.groups.flatMap((group) => group.rules.map(({ alert }) => alert)).sort());
});
