// RedisCache's alerts, under promtool. A sample in these series stands for a minute.
import { expect, test } from "vitest";
import { ALERTS } from "../../operators/rediscache/src/alerts.ts";
import { firingChecks, promtool } from "../support/alerts.ts";
import { lacksTools } from "../support/tools.ts";

const DAY = 86_400;
const rules = { groups: [{ name: "own", rules: ALERTS }] };
const life = (from: number, to: number) => ({
  certificate_not_before_timestamp_seconds: from * DAY,
  certificate_not_after_timestamp_seconds: to * DAY,
});
const OF_CACHE = { has_master: 1, available: 1, pods_wanted: 3, pods_in_step: 3, failovers_total: 0 };
const OF_POD = {
  ...{ is_master: 1, memory_used_bytes: 10, memory_max_bytes: 100, memory_evictable: 0, replication_lag_seconds: 2 },
  ...{ connections: 10, connections_max: 100, disk_free_bytes: 50, disk_capacity_bytes: 100, ...life(-10, 80) },
};

/** The series that one pod of the operator reports. */
function reported(changes: object, instance = "first", shape = (value: unknown) => `${value}x90`) {
  return Object.entries({ ...OF_CACHE, ...OF_POD, ...changes }).map(([name, value]) => ({
    series: `rediscache_${name}{instance="${instance}",namespace="shop",name="c"${name in OF_POD ? ',pod="c-0"' : ""}}`,
    values: typeof value === "string" ? value : shape(value),
  }));
}

const down = { has_master: 0, available: 0, pods_in_step: 0 };
const CASES: [string, object[], Record<number, string[]>][] = [
  ["all is well", reported({}), { 30: [] }],
  ["one failover", reported({ has_master: "1 0 1x90", failovers_total: "0 0 1x90" }), { 5: [], 30: [] }],
  ["no master", reported(down), { 2: [], 20: ["RedisCacheHasNoMaster"] }],
  [
    "no master, through a change of leader",
    [...reported(down, "first", (value) => `${value}x4 stale`), ...reported(down, "next", (value) => `_x5 ${value}x9`)],
    { 6: ["RedisCacheHasNoMaster"] },
  ],
  ["writes are refused", reported({ available: 0 }), { 4: ["RedisCacheRefusesWrites"] }],
  ["a replica is missing", reported({ pods_in_step: 2 }), { 10: [], 16: ["RedisCacheLacksReplicas"] }],
  ["a replica lags", reported({ replication_lag_seconds: 60 }), { 6: ["RedisCacheReplicaLags"] }],
  [
    "three failovers",
    reported({ failovers_total: "0x9 1x9 2x9 3x90" }),
    { 25: [], 35: ["RedisCacheFailsOverOften"], 80: [] },
  ],
  ["memory fills", reported({ memory_used_bytes: 90 }), { 6: ["RedisCacheMemoryNearlyFull"] }],
  ["a full cache evicts", reported({ memory_used_bytes: 99, memory_evictable: 1 }), { 6: [] }],
  ["a replica is over its maxmemory", reported({ memory_used_bytes: 200, is_master: 0 }), { 6: [] }],
  ["connections leak", reported({ connections: 85 }), { 6: ["RedisCacheConnectionsNearlyUsedUp"] }],
  ["the disk fills", reported({ disk_free_bytes: 10 }), { 6: ["RedisCacheDiskNearlyFull"] }],
  ["8 of 90 days are left", reported(life(-82, 8)), { 6: ["RedisCacheCertificateExpiring"] }],
  ["1 of 2 days is left", reported(life(-1, 1)), { 6: [] }],
];

test.skipIf(lacksTools("promtool"))("the rules are sound, and fire when they should", async (t) => {
  expect(await promtool(t, rules)).toContain(`SUCCESS: ${ALERTS.length} rules found`);
  const tests = CASES.map(([name, input_series, firing]) => ({
    name,
    interval: "1m",
    input_series,
    promql_expr_test: firingChecks(firing),
  }));
  expect(await promtool(t, rules, tests)).toContain("SUCCESS");
});

test("every alert fires in some case", () => {
  const fired = new Set(CASES.flatMap(([, , firing]) => Object.values(firing).flat()));
  expect([...fired].sort()).toEqual(ALERTS.map(({ alert }) => alert).sort());
});
