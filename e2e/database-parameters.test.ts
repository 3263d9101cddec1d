// What a pod does with spec.parameters, with no operator. Its script runs as a process, so these tests need no node.
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { syncContents } from "../operators/database/src/contents.ts";
import { ADMIN_USER } from "../operators/database/src/names.ts";
import { parameterSetOf } from "../operators/database/src/tuning/parameters.ts";
import { freePort } from "../src/testing/control-plane/ports.ts";
import { type TetheredFolder, tetheredFolder } from "../src/testing/control-plane/tether.ts";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import { VERSIONS } from "./support/database/images.ts";
import { startLockedStore } from "./support/database/locked-store.ts";
import { loopbackIn, PASSWORD } from "./support/database/loopback.ts";
import { type PodProcess, startPodProcess } from "./support/database/pod-process.ts";

let scratch: TetheredFolder;
beforeAll(async () => {
  scratch = await tetheredFolder();
});
afterAll(() => scratch.remove());

type Parameters = Record<string, string | number>;
const idOf = (pod: PodProcess) => parameterSetOf(pod.spec()).id;
const comesTo = (pod: PodProcess, progress: string) => pod.reports({ chosen: idOf(pod), progress });
async function set(pod: PodProcess, parameters: Parameters, progress = "done") {
  await pod.change({ parameters });
  await comesTo(pod, progress);
}
async function refuses(pod: PodProcess, parameters: Parameters, complaint: RegExp, chosen: string) {
  await pod.change({ parameters });
  await pod.reports({ asked: idOf(pod), chosen, progress: "done", complaint: expect.stringMatching(complaint) });
}

/** One reconcile of what is inside the server, with a user and a migration. `restore` fills a new database. */
async function reconcile(pod: PodProcess, port: number, migration: string, restore?: () => Promise<void>) {
  const ignore = () => {};
  const ctx = {
    ...{ status: {}, signal: new AbortController().signal, get: async () => ({ data: { "1_first.sql": migration } }) },
    ...{ condition: ignore, removeCondition: ignore, event: ignore, requeueAfter: ignore },
  };
  const spec = { ...pod.spec(), databaseName: "app", migrations: "schema", restoreFrom: restore && {} };
  const outcome = await syncContents(
    { database: { metadata: { name: "db" }, spec }, ctx } as never,
    {
      provider: { restore },
      instance: { route: async () => ({ host: pod.address, port }) },
      password: PASSWORD,
      users: { accounts: [{ username: "app", role: "admin", password: "hush-hush" }] },
    } as never,
  );
  expect(outcome).toEqual({ working: [expect.objectContaining({ username: "app" })] });
  expect(ctx.status).toMatchObject({ lastMigration: "1_first.sql" });
}

const shown = (...names: string[]) => `SELECT ${names.map((name) => `current_setting('${name}')`)}`;

test("one PostgreSQL takes good parameters, and outlives bad ones and a restart with them", async () => {
  const port = await freePort();
  const hostile = {
    ...{ statement_timeout: 1000, default_transaction_read_only: "on", standard_conforming_strings: "off" },
    ...{ log_statement: "all", log_min_duration_statement: 0, "pg_stat_statements.track": "all" },
  };
  const spec = { engine: "postgres" as const, parameters: hostile, extensions: ["pg_stat_statements"] };
  await using pod = await startPodProcess(scratch.path, spec, port);
  await pod.order({ verb: "init", timeline: 1, mode: "alone" });
  await comesTo(pod, "done");
  await reconcile(pod, port, "SELECT pg_sleep(1.2); CREATE TABLE notes (n int)");
  expect(pod.log()).toContain("CREATE TABLE notes");
  expect(pod.log()).not.toMatch(new RegExp(`hush-hush|${PASSWORD}|${Buffer.from(PASSWORD).toString("hex")}`));
  await pod.sql("CREATE EXTENSION pg_stat_statements");
  const statements = await pod.sql("SELECT query FROM pg_stat_statements");
  expect(statements).toContain("CREATE TABLE notes");
  expect(statements).not.toMatch(/password/i);

  const started = await pod.sql("SELECT pg_postmaster_start_time()");
  const text = "it's \\ #\nfsync = off";
  await set(pod, { Work_Mem: "8MB", "app.text": text });
  expect(await pod.sql(shown("work_mem", "fsync", "app.text"))).toBe(`8MB|on|${text}`);
  const good = idOf(pod);
  await refuses(pod, { work_men: "9MB" }, /^unrecognized configuration parameter "work_men".$/, good);
  await refuses(pod, { work_mem: "9MB", random_page_cost: "low" }, /random_page_cost/, good);
  await refuses(pod, { "pg_stat_statements.track": "some" }, /none, top, all/, good);
  await refuses(pod, { shared_buffers: "10GB" }, /more memory/, good);
  await refuses(pod, { max_locks_per_transaction: 100_000 }, /too much memory/, good);
  await refuses(pod, { shared_preload_libraries: "missing" }, /"missing"/, good);
  expect(await pod.sql("SELECT pg_postmaster_start_time()")).toBe(started);
  await pod.replace();
  await pod.reports({ chosen: good, progress: "done", complaint: expect.stringContaining("missing") });
  expect(await pod.sql(shown("work_mem"))).toBe("8MB");

  await set(pod, { max_prepared_transactions: 5, max_connections: 50 }, "restart");
  expect(await pod.sql(shown("work_mem", "max_connections"))).toBe("1MB|200");
  await pod.replace();
  await comesTo(pod, "done");
  const prepared = idOf(pod);
  // No check can tell that the data will not start without this one.
  await pod.sql("BEGIN; CREATE TABLE held (); PREPARE TRANSACTION 'open'");
  await set(pod, {}, "restart");
  await pod.replace();
  await pod.reports({ chosen: prepared, progress: "done", complaint: expect.stringContaining("did not start") });
  expect(await pod.sql(shown("max_connections"))).toBe("50");
});

test("a standby goes on replaying while the limits that it shares with its primary fall and rise", async () => {
  const port = await freePort();
  await using a = await startPodProcess(scratch.path, { engine: "postgres" }, port, "127.0.0.2");
  await using b = await startPodProcess(scratch.path, { engine: "postgres" }, port, "127.0.0.3");
  const LIMITS = shown("max_connections", "max_worker_processes");
  async function follow(standby: PodProcess, primary: PodProcess, timeline: number) {
    await primary.answers("SELECT pg_is_in_recovery()", "f");
    await standby.order({ verb: "rewind", timeline, address: primary.address, uid: primary.address });
    await primary.sql(`CREATE TABLE timeline_${timeline} AS SELECT 1`);
    await standby.answers(`TABLE timeline_${timeline}`, "1");
  }
  await a.order({ verb: "init", timeline: 1, mode: "async" });
  await follow(b, a, 1);

  const lower = { max_connections: 40, max_worker_processes: 4 };
  await Promise.all([set(a, lower, "restart"), set(b, lower, "restart")]);
  await b.replace();
  await comesTo(b, "held");
  await a.replace();
  await a.answers(LIMITS, "200|8");
  await b.order({ verb: "promote", timeline: 2, mode: "async" });
  await follow(a, b, 2);
  await b.answers(LIMITS, "40|4");
  await Promise.all([comesTo(b, "done"), comesTo(a, "restart")]);
  await a.replace();
  await a.answers(LIMITS, "40|4");

  // The wrong way round, as when the primary dies halfway: only the next one has restarted.
  await set(a, { max_connections: 300 }, "restart");
  await a.replace();
  await comesTo(a, "done");
  await b.order({ verb: "fence", timeline: 2 });
  await b.answers("SELECT pg_is_in_recovery()", "t");
  await a.order({ verb: "promote", timeline: 3, mode: "async" });
  await a.answers("SELECT pg_is_in_recovery()", "f");
  await b.order({ verb: "follow", timeline: 3, address: a.address, uid: a.address });
  await a.sql("CREATE TABLE last AS SELECT 1");
  await b.answers("TABLE last", "1");
  expect(await b.sql(LIMITS)).toBe("300|8");
});

test.skipIf(leftToAllChecks("MySQL's parameters, case by case"))(
  "MySQL takes good parameters, and outlives bad ones and a restart with them",
  async () => {
    const port = await freePort();
    const hostile = {
      autocommit: "false",
      sql_mode: "ANSI,NO_BACKSLASH_ESCAPES",
      max_execution_time: 1,
      max_join_size: 1,
    };
    await using pod = await startPodProcess(scratch.path, { engine: "mysql", parameters: hostile }, port);
    await pod.order({ verb: "init", timeline: 0, mode: "alone" });
    await comesTo(pod, "done");
    await reconcile(pod, port, "CREATE TABLE notes (n int); INSERT INTO notes VALUES (1)");

    const SHOWN = "SELECT @@global.tmp_table_size, @@global.long_query_time, @@global.slow_query_log, @@autocommit";
    await set(pod, { "Tmp-Table-Size": "4M", long_query_time: "0.5", slow_query_log: "true" });
    expect(await pod.sql(SHOWN)).toBe("4194304\t0.500000\t1\t1");
    expect(await pod.sql("SELECT count(*) FROM trimtab_operator.record")).toBe("3");
    await set(pod, { long_query_time: 2 });
    expect(await pod.sql(SHOWN)).toBe("2097152\t2.000000\t0\t1");
    const good = idOf(pod);
    await refuses(pod, { long_query_tim: 1 }, /unknown variable 'long_query_tim=1'/, good);
    await refuses(pod, { innodb_io_capacity: 1 }, /adjusted to 100/, good);
    await refuses(pod, { slow_query_log: 'maybe"\nskip-grant-tables' }, /slow_query_log/, good);
    await refuses(pod, { innodb_buffer_pool_size: "8G" }, /more memory/, good);
    // Only the running server refuses the second, so the first is put back.
    await refuses(pod, { connect_timeout: 20, innodb_ft_server_stopword_table: "no/such" }, /stopword/, good);
    expect(await pod.sql("SELECT @@connect_timeout, @@long_query_time")).toBe("10\t2.000000");

    await set(pod, { default_time_zone: "Nowhere" }, "restart");
    await pod.replace();
    await pod.reports({ chosen: good, progress: "done", complaint: expect.stringContaining("did not start") });
    await set(pod, { default_time_zone: "+01:00", innodb_read_io_threads: 2 }, "restart");
    await pod.replace();
    await comesTo(pod, "done");
    expect(await pod.sql("SELECT @@time_zone, @@innodb_read_io_threads")).toBe("+01:00\t2");
  },
);

const HARD_ON_BACKUPS = {
  postgres: {
    parameters: {
      ...{
        statement_timeout: 200,
        idle_session_timeout: 500,
        idle_in_transaction_session_timeout: 1,
        search_path: "none",
      },
      ...{
        default_transaction_read_only: "on",
        standard_conforming_strings: "off",
        temp_file_limit: 0,
        array_nulls: "off",
      },
    },
    migration: "CREATE TABLE public.notes AS SELECT n FROM generate_series(1, 1000) n",
  },
  mysql: {
    parameters: {
      ...{
        autocommit: 0,
        sql_mode: "ANSI,NO_BACKSLASH_ESCAPES",
        max_execution_time: 1,
        max_join_size: 1,
        wait_timeout: 1,
      },
      sql_generate_invisible_primary_key: "ON",
    },
    migration: `CREATE TABLE notes (n int);
      INSERT INTO notes WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 1000) SELECT n FROM r`,
  },
};

test.skipIf(leftToAllChecks("backups under hostile parameters")).for(["postgres", "mysql"] as const)(
  "%s is backed up and restored under parameters that would break an ordinary session",
  { timeout: 300_000 },
  async (engine, { onTestFinished }) => {
    const { parameters, migration } = HARD_ON_BACKUPS[engine];
    const store = await startLockedStore(await mkdtemp(join(scratch.path, "store-")));
    onTestFinished(() => store.stop());
    const { runJob } = loopbackIn(scratch.path, store.variables);
    const task = { engine, version: VERSIONS[engine], databaseName: "app", path: store.pathOf(engine) };
    for (const isCopy of [false, true]) {
      const port = await freePort();
      await using pod = await startPodProcess(scratch.path, { engine, parameters }, port);
      await pod.order({ verb: "init", timeline: 1, mode: "alone" });
      await comesTo(pod, "done");
      const env = {
        ...{ PGHOST: pod.address, PGPORT: port, PGUSER: ADMIN_USER, PGPASSWORD: PASSWORD },
        ...{ DB_HOST: pod.address, DB_PORT: port, DB_NAME: "app", DB_PASSWORD: PASSWORD },
      };
      const restore = async () => void (await runJob({ ...task, do: "restore" }, env));
      // In the copy, the ledger must keep it from running.
      await reconcile(pod, port, migration, isCopy ? restore : undefined);
      if (!isCopy) await runJob({ ...task, do: "backup", time: "", retentionDays: 7 }, env);
      const settings =
        engine === "mysql" ? "SET sql_big_selects = 1, max_execution_time = 0" : "SET search_path = public";
      expect(await pod.sql(`${settings}; SELECT sum(n) FROM notes`, "app")).toBe("500500");
    }
  },
);
