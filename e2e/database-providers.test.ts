// What the controller may assume of any provider.

import { Registry } from "prom-client";
import { Deployment, Secret, StatefulSet } from "trimtab/kinds";
import { expect } from "vitest";
import { inClusterProvider } from "../operators/database/src/in-cluster/provider.ts";
import { databaseMetrics } from "../operators/database/src/monitoring/metrics.ts";
import { rdsProvider } from "../operators/database/src/rds/provider.ts";
import { settingsOf } from "../operators/database/src/rds/settings.ts";
import { systemClock } from "../src/base/clock.ts";
import { metricsIn } from "../src/operator/setup.ts";
import type { Spec, TestDatabase } from "./support/database/database.ts";
import { backupTest } from "./support/database/store.ts";
import { stutter } from "./support/database/stutter.ts";
import { type RdsFixtures, rdsFixtures } from "./support/rds/rds.ts";

const test = backupTest().extend<RdsFixtures>(rdsFixtures);
const MANAGER = { namespace: "database-operator-system", name: "database-operator-controller-manager" };

test.concurrent.for(["in-cluster", "aws-rds"] as const)(
  "%s keeps the contract, with each call made twice",
  { timeout: 420_000 },
  async (name, { rds, store, databases, client }) => {
    const image = (await client.get(Deployment, MANAGER))?.spec?.template.spec?.containers[0]?.image ?? "";
    const subject = {
      "in-cluster": {
        provider: inClusterProvider(async () => ({ image, imagePullPolicy: "Never" })),
        source: (path: string) => ({ path }),
        servers: async () => (await client.list(StatefulSet)).length,
        backups: async () => (await store.paths()).filter((path) => !path.endsWith(".json")).length,
        login: (database: TestDatabase) => database.clientOf("app"),
      },
      "aws-rds": {
        provider: rdsProvider(settingsOf(rds.flags)),
        source: (snapshot: string) => ({ snapshot }),
        servers: async () => rds.account.instances.size,
        backups: async () => rds.account.snapshots.size,
        login: async (database: TestDatabase) => {
          const sql = await rds.database((await database.get()).metadata.name).login("app");
          return async (text: string) => ((await sql(text)) as object[]).flatMap(Object.values).join("\n");
        },
      },
    }[name];
    const { provider, said, breaches } = stutter(subject.provider);
    const metrics = databaseMetrics(metricsIn(new Registry(), systemClock));
    const deps = { metrics, defaultProvider: name, providers: { "in-cluster": provider, "aws-rds": provider } };
    const operator = await rds.runOperator({ deps: deps as never });
    await databases.setPassword("app", "secret");
    const start = async (database: string, more: Partial<Spec>) => {
      const users = [{ username: "app", role: "admin", passwordSecret: "app" }] as const;
      const spec = { provider: name, users, backup: { ...store.backup, enabled: false }, ...more };
      const created = await databases.create({ engine: "postgres", ...spec }, database);
      const handle = rds.database(database);
      await handle.reaches();
      return { ...handle, sql: await subject.login(created) };
    };

    const first = await start("db", { deletionPolicy: "Retain" });
    await first.sql("CREATE TABLE notes AS SELECT 7 AS id");
    expect([await subject.servers(), await subject.backups()]).toEqual([1, 0]);
    await first.annotate({ "db.example.com/backup-request": "1" });
    const backup = await first.backedUp();
    await first.sql("INSERT INTO notes VALUES (8)");
    await first.runsAgain();
    expect(await subject.backups()).toBe(1);

    await first.remove();
    await first.gone();
    expect(await client.get(Secret, "db-admin")).toBeDefined();
    const [again, copy] = await Promise.all([
      start("db", { deletionPolicy: "Delete" }),
      start("copy", { deletionPolicy: "Snapshot", restoreFrom: subject.source(backup) }),
    ]);
    expect(await again.sql("SELECT id FROM notes ORDER BY id")).toBe("7\n8");
    expect(await copy.sql("SELECT id FROM notes ORDER BY id")).toBe("7");
    expect(await subject.servers()).toBe(2);

    await Promise.all([again, copy].map((database) => database.remove().then(database.gone)));
    expect([await subject.servers(), await subject.backups()]).toEqual([0, 2]);
    expect(said).toEqual({ db: ["absent", "kept", "gone"], copy: ["absent", "gone"] });
    expect(breaches).toEqual([]);
    await operator.stop();
  },
);
