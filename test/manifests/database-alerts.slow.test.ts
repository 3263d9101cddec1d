// The Database operator's alerts, under promtool. A sample in these series stands for a minute.
import { expect, test } from "vitest";
import { ALERTS } from "../../operators/database/src/monitoring/alerts.ts";
import { firingChecks, promtool } from "../support/alerts.ts";
import { lacksTools } from "../support/tools.ts";

const rules = { groups: [{ name: "database", rules: ALERTS }] };
const [HOUR, DAY] = [3600, 86_400];

/** By name without `database_`, and then any label. A number never changes, and an absent series is undefined. */
type Series = Record<string, number | string | undefined>;

const HEALTHY: Series = {
  writable: 1,
  created_timestamp_seconds: -30 * DAY,
  'disk_free_bytes pod="db-0"': 50,
  'disk_capacity_bytes pod="db-0"': 100,
  'disk_free_bytes pod="db-1"': 21,
  'disk_capacity_bytes pod="db-1"': 100,
  'memory_used_bytes pod="db-0"': 89,
  'memory_limit_bytes pod="db-0"': 100,
  connections: 79,
  connections_limit: 100,
  'user_connections user="app"': 59,
  'user_connections user="reports"': 20,
  user_connections_limit: 75,
  'replication_lag_seconds pod="db-1"': 2,
  standbys_streaming: 2,
  standbys_wanted: 2,
  last_failover_timestamp_seconds: -DAY,
  last_backup_timestamp_seconds: -DAY,
  backup_interval_seconds: DAY,
  last_archived_wal_timestamp_seconds: "-120+60x60",
  wal_archive_wanted: 1,
  certificate_expiry_timestamp_seconds: 30 * DAY,
};
const neverBackedUp = { last_backup_timestamp_seconds: undefined };

// biome-ignore format: a table
const CASES: [string, Series, Record<number, string[]>][] = [
  ["all is well", {}, { 40: [] }],
  ["a failover", { writable: "1x4 0 1x60", standbys_streaming: "2x4 0 1x3 2x60", last_failover_timestamp_seconds: "_x6 360x60" }, { 5: [], 7: ["DatabaseFailedOver"], 22: [] }],
  ["no writes", { writable: "1x4 0x60" }, { 6: [], 8: ["DatabaseNotWritable"] }],
  ["a start that never ends", { writable: 0, created_timestamp_seconds: 0 }, { 25: [], 33: ["DatabaseNotWritable"] }],
  ["a disk fills", { 'disk_free_bytes pod="db-1"': "19x20 4x40" }, { 9: [], 11: ["DatabaseDiskAlmostFull"], 23: ["DatabaseDiskAlmostFull", "DatabaseDiskFull"] }],
  ["memory runs out", { 'memory_used_bytes pod="db-0"': 91 }, { 14: [], 16: ["DatabaseMemoryAlmostFull"] }],
  ["memory has no limit", { 'memory_limit_bytes pod="db-0"': undefined }, { 20: [] }],
  ["the server's connections run out", { connections: 80 }, { 6: ["DatabaseConnectionsAlmostUsedUp"] }],
  ["a user's do", { 'user_connections user="app"': 60 }, { 6: ["DatabaseConnectionsAlmostUsedUp"] }],
  ["a standby falls behind", { 'replication_lag_seconds pod="db-1"': "0+50x60" }, { 6: [], 8: ["DatabaseReplicationLagging"] }],
  ["a standby stays away", { standbys_streaming: 1 }, { 14: [], 16: ["DatabaseStandbyMissing"] }],
  ["one pod", { standbys_streaming: 0, standbys_wanted: 0 }, { 20: [] }],
  ["backups stop", { last_backup_timestamp_seconds: -36 * HOUR }, { 10: [], 20: ["DatabaseBackupLate"] }],
  ["there never was one", neverBackedUp, { 20: ["DatabaseBackupLate"] }],
  ["the first is still to come", { ...neverBackedUp, created_timestamp_seconds: -HOUR }, { 20: [] }],
  ["none is asked for", { ...neverBackedUp, backup_interval_seconds: undefined }, { 20: [] }],
  ["WAL is no longer archived", { last_archived_wal_timestamp_seconds: 0 }, { 9: [], 12: ["DatabaseWalArchiveLate"] }],
  ["it never was", { last_archived_wal_timestamp_seconds: undefined, created_timestamp_seconds: 0 }, { 38: [], 42: ["DatabaseWalArchiveLate"] }],
  ["nor is meant to be", { last_archived_wal_timestamp_seconds: undefined, wal_archive_wanted: undefined }, { 20: [] }],
  ["a certificate is not renewed", { certificate_expiry_timestamp_seconds: 6 * DAY }, { 16: ["DatabaseCertificateExpiring"] }],
];

function inputOf(all: Series, name = "db", instance = "a") {
  return Object.entries(all).flatMap(([key, values]) => {
    const [metric, label = ""] = key.split(" ");
    const series = `database_${metric}{namespace="shop",name="${name}",instance="${instance}",${label}}`;
    return values === undefined ? [] : { series, values: typeof values === "number" ? `${values}+0x60` : values };
  });
}

const withoutPromtool = lacksTools("promtool");

test.skipIf(withoutPromtool)("promtool finds no fault, and each alert fires just when it should", async (t) => {
  expect(await promtool(t, rules)).toContain(`SUCCESS: ${ALERTS.length} rules found`);
  const tests = CASES.map(([name, changes, firing]) => ({
    name,
    interval: "1m",
    input_series: [...inputOf({ ...HEALTHY, ...changes }), ...inputOf(HEALTHY, "other")],
    promql_expr_test: firingChecks(firing),
  }));
  expect(await promtool(t, rules, tests)).toContain("SUCCESS");
});

test.skipIf(withoutPromtool)("an alert outlasts a change of the operator's leader", async (t) => {
  const leader = (instance: string, streaming: string) =>
    inputOf({ standbys_streaming: streaming, standbys_wanted: streaming.replace("1x", "2x") }, "db", instance);
  const input_series = [...leader("a", "1x10 stale"), ...leader("b", "_x10 1x30")];
  const tests = [{ interval: "1m", input_series, promql_expr_test: firingChecks({ 16: ["DatabaseStandbyMissing"] }) }];
  expect(await promtool(t, rules, tests)).toContain("SUCCESS");
});

test("every alert fires in some case", () => {
  const fired = new Set(CASES.flatMap(([, , firing]) => Object.values(firing).flat()));
  expect([...fired].sort()).toEqual(ALERTS.map(({ alert }) => alert).sort());
});
