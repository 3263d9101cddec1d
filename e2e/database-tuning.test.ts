// The operator's part in tuning. database-parameters.test.ts has the cases that a pod decides by itself.
import { Pod } from "trimtab/kinds";
import { expect } from "vitest";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import { until } from "./support/database/database.ts";
import { failoverTest, PODS, USERS } from "./support/database/servers.ts";

const test = failoverTest();
const LONG = { timeout: 600_000 };
const shown = (...names: string[]) => `SELECT ${names.map((name) => `current_setting('${name}')`)}`;

test.concurrent(
  "one PostgreSQL is tuned live, refuses a bad value, and restarts for an extension",
  LONG,
  async ({ startServers, client }) => {
    const resources = { limits: { memory: "300Mi" } };
    const db = await startServers({ highAvailability: false, resources, parameters: { work_mem: "2MB" } });
    const uid = async () => (await client.get(Pod, "db-0"))?.metadata.uid;
    const first = await uid();
    expect(await db.sql("db-0", shown("shared_buffers", "work_mem"))).toBe("75MB|2MB");

    await db.change({ parameters: { work_mem: null, random_page_cost: "1.1" } });
    await db.reaches();
    expect(await db.sql("db-0", shown("work_mem", "random_page_cost"))).toBe("1MB|1.1");

    await db.change({ parameters: { random_page_cost: 2, shared_preload_libraries: "missing" } });
    const message = expect.stringMatching(/"missing".*the last parameters that worked/);
    expect((await db.has("Ready", { reason: "ParametersRefused", message })).status?.phase).toBe("Running");
    expect(await db.sql("db-0", shown("random_page_cost"))).toBe("1.1");
    expect(await uid()).toBe(first);

    await db.change({ parameters: null, extensions: ["pg_stat_statements"] });
    await db.reaches();
    expect(await uid()).not.toBe(first);
    const app = await db.clientOf("app");
    await app("CREATE TABLE notes ()");
    expect(await app("SELECT query FROM pg_stat_statements")).toContain("CREATE TABLE notes");
  },
);

test
  .skipIf(leftToAllChecks("tuning three pods"))
  .concurrent(
    "three pods lower one limit and raise another under load, in one change of primary",
    LONG,
    async ({ startServers }) => {
      const db = await startServers({ parameters: { default_transaction_isolation: "serializable" } });
      const writer = await db.startWriter();
      const timeline = await db.timeline();
      await db.change({ parameters: { max_connections: 60, max_locks_per_transaction: 128 } });
      await db.has("ParametersApplied", { status: "True" });
      await db.settles();
      for (const pod of PODS)
        expect(await db.sql(pod, shown("max_connections", "max_locks_per_transaction"))).toBe("60|128");
      expect(await db.timeline()).toBe(timeline + 1);
      expect(await writer.lost()).toEqual([]);
    },
  );

test
  .skipIf(leftToAllChecks("tuning MySQL"))
  .concurrent("MySQL is tuned live, and restarts for what it reads only at the start", LONG, async ({ databases }) => {
    await databases.setPassword("app", "secret");
    const db = await databases.start({ engine: "mysql", users: USERS, parameters: { autocommit: 0 } });
    const app = await db.clientOf("app");
    await db.change({ parameters: { "long-query-time": "0.5", "innodb-read-io-threads": 2 } });
    await db.reaches();
    await until(async () =>
      expect(await app("SELECT @@long_query_time, @@innodb_read_io_threads")).toBe("0.500000\t2"),
    );
    await db.change({ parameters: { no_such_thing: 1 } });
    await db.has("Ready", { reason: "ParametersRefused", message: expect.stringContaining("no_such_thing") });
    expect(await app("SELECT @@long_query_time")).toBe("0.500000");
  });
