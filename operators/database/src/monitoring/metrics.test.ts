import { readFileSync } from "node:fs";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { World } from "../../test/postgres-world.ts";
import { databases } from "../controller.ts";
import { Database } from "../database.ts";
import { decide } from "../in-cluster/decide.ts";
import { parseGuard, parseUsage } from "../in-cluster/gauges.ts";
import { ALERTS } from "./alerts.ts";
import { DATABASE_GAUGES, SERVER_GAUGES } from "./metrics.ts";

function samplesOf(gauges, facts): Record<string, number> {
  const samples = Object.entries(gauges).flatMap(([name, { by, value, values }]) =>
    by ? [...values(facts)].map(([label, each]) => [`${name} ${label}`, each]) : [[name, value(facts)]],
  );
  return Object.fromEntries(samples.filter(([, value]) => Number.isFinite(Number(value ?? Number.NaN))));
}

test.for([
  ["disk 1 2\nmemory 300 536870912\n", { used: 300, limit: 2 ** 29 }],
  ["disk 1 2\nmemory 300 max\n", { used: 300 }],
  ["disk 1 2\nmemory 300 9223372036854771712\n", { used: 300 }],
  ["disk 1 2\n", undefined],
])("the memory in %j", ([text, memory]) => {
  expect(parseUsage(text)).toEqual({ disk: { used: 1024, free: 2048 }, memory });
});

test("a standby that gets no WAL is as far behind as it is quiet, and a silent one has no figures", () => {
  const world = new World(3, () => 0);
  for (let ticks = 0; ticks < 30; ticks++) {
    world.tick();
    const step = decide(world.observe());
    if (step.do !== "wait" && step.do !== "nothing") world.act(step);
  }
  world.pods[1].cutFromPeers = world.pods[2].cutFromOperator = true;
  const seen = world.observe();
  const pods = seen.pods.map((pod) => ({ ...pod, guard: pod.guard && parseGuard("guard 1 9000 150 shut") }));
  const samples = samplesOf(SERVER_GAUGES, { writable: true, storageGB: 1, seen: { ...seen, pods } });
  expect(samples).toMatchObject({
    "database_replication_lag_seconds db-1": 90,
    database_standbys_streaming: 0,
    database_standbys_wanted: 2,
    database_failovers: 0,
  });
  expect(Object.keys(samples).filter((name) => /db-[02]/.test(name))).toEqual([]);
});

test("on RDS a run reports what it saw, and one that fails reports only what the status holds", async () => {
  const facts = {};
  const store = (key) => ({ record: (_, seen) => (facts[key] = seen), forget: () => delete facts[key] });
  const rds = {
    ensure: async () => ({ highlyAvailable: { holds: false, reason: "SingleZone", message: "" } }),
    backUp: async () => ({ holds: true, reason: "Done", message: "", newest: { time: "2030-01-01T00:00:00Z" } }),
  };
  const metrics = { servers: store("servers"), databases: store("databases") };
  const { client, reconcile } = inMemory(databases, {
    defaultProvider: "aws-rds",
    providers: { "aws-rds": rds },
    metrics,
  });
  await client.create(Database, {
    metadata: { name: "db" },
    spec: { engine: "mysql", version: "8.4", databaseName: "app" },
  });
  const lasting = {
    database_created_timestamp_seconds: expect.any(Number),
    database_last_backup_timestamp_seconds: Date.UTC(2030, 0) / 1000,
    database_backup_interval_seconds: 86_400,
  };
  await reconcile("db");
  expect(samplesOf(SERVER_GAUGES, facts.servers)).toEqual({ database_writable: false });
  expect(samplesOf(DATABASE_GAUGES, facts.databases)).toEqual(lasting);

  rds.ensure = () => Promise.reject(new Error("Throttled."));
  delete facts.databases;
  await reconcile("db");
  expect(facts.servers).toBeUndefined();
  expect(samplesOf(DATABASE_GAUGES, facts.databases)).toEqual(lasting);
});

test("the manual has every metric and alert", () => {
  const page = readFileSync(new URL("../../../../docs/operators/database-monitoring.md", import.meta.url), "utf8");
  for (const name of [...Object.keys({ ...SERVER_GAUGES, ...DATABASE_GAUGES }), ...ALERTS.map(({ alert }) => alert)])
    expect(page).toContain(`\`${name}\``);
});
