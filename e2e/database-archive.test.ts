// The archive holds what it says it does. These tests need servers but no pods, so they run on loopback.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { eventually } from "trimtab/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type TetheredFolder, tetheredFolder } from "../src/testing/control-plane/tether.ts";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import { recovered, startArchiver, UNPRIVILEGED } from "./support/database/archiver.ts";
import { type LockedStore, startLockedStore } from "./support/database/locked-store.ts";
import { type Loopback, type LoopbackServer, loopbackIn } from "./support/database/loopback.ts";
import { AWKWARD_NAMES } from "./support/database/sample-data.ts";

const LONG = { timeout: 600_000 };
const ROWS = "SELECT string_agg(name, ' ' ORDER BY n) FROM commits";
const manual = await readFile(new URL("../docs/operators/database-recovery.md", import.meta.url), "utf8");
const [, BY_HAND = ""] = /```sh\n(grep .*?)```/s.exec(manual) ?? [];

let scratch: TetheredFolder;
let store: LockedStore;
let loopback: Loopback;
beforeAll(async () => {
  scratch = await tetheredFolder();
  store = await startLockedStore(scratch.path);
  loopback = loopbackIn(scratch.path, store.variables);
});
afterAll(async () => {
  await store?.stop();
  await scratch.remove();
});

const archiveOf = (name: string) => `s3://locked/${name}/shop/db/uid/archive/`;
const commit = (server: LoopbackServer, name: string) => server.sql(`INSERT INTO commits (name) VALUES ('${name}')`);
const set = (server: LoopbackServer, setting: string) =>
  server.sql(`ALTER SYSTEM SET ${setting}; SELECT pg_reload_conf()`);
/** A segment has 1 MiB here. */
const fillSegments = (server: LoopbackServer, count: number) =>
  server.sql(`SELECT pg_logical_emit_message(true, 'filler', repeat('x', ${count} * 1024 * 1024))`);

async function startSource() {
  const server = await loopback.start("postgres", "app");
  await server.reconcile({ author: "admin", reader: "readonly" });
  await server.sql("CREATE TABLE commits (n serial, name text)", "author");
  return server;
}

async function rowsOf(from: Parameters<typeof recovered>[1]) {
  await using copy = await recovered(loopback, from);
  return await copy.sql(ROWS);
}

test(
  "any moment restores exactly, through a failover that leaves WAL behind, with the operator or without",
  LONG,
  async () => {
    const path = archiveOf("failover");
    await using old = await startSource();
    await set(old, "wal_keep_size = '64MB'");
    await using heir = await loopback.start("postgres", "app", (folder) =>
      old.sh(`pg_basebackup --checkpoint=fast --no-sync --write-recovery-conf -D '${folder}/data'`),
    );
    await using archiver = await startArchiver(old, path, store.variables);
    await archiver.covers();
    await commit(old, "first");
    await fillSegments(old, 2);
    const early = await archiver.covers();
    await commit(old, "second");
    await eventually(async () => expect(await heir.sql(ROWS)).toBe("first second"));

    // The empty files make it skip to timeline 4, as a pod does.
    await heir.sh("touch data/pg_wal/00000002.history data/pg_wal/00000003.history");
    await heir.sql("SELECT pg_promote()");
    await commit(old, "abandoned");
    await fillSegments(old, 2);
    await archiver.covers();
    archiver.leadTo(heir);
    await eventually(async () => expect((await store.paths(path)).join()).toMatch(/wal\/00000004\w+\./), {
      timeout: "1m",
    });
    await commit(heir, "third");
    // No user's commit follows this moment for a while.
    const idle = await archiver.covers();

    const name = AWKWARD_NAMES[1] ?? "";
    await using copy = await recovered(loopback, { path: "s3://locked/failover", time: idle }, name);
    expect(await copy.sql(ROWS)).toBe("first second third");
    await expect(copy.sql(ROWS, "author")).rejects.toThrow(/password authentication failed/);
    const { conditions } = await copy.reconcile({ author: "admin" }, "s3://locked/unused");
    expect(conditions.Restored).toMatchObject({ status: true, message: expect.stringContaining(idle) });
    expect(await copy.sql(ROWS, "author")).toBe("first second third");
    expect(await copy.sql("SELECT count(*) FROM pg_roles WHERE rolname = 'reader'")).toBe("0");
    // The copy is a Database like any other, so it is dumped, and can be deleted.
    const dump = `s3://locked/copy/shop/db/uid/${idle.replaceAll(":", "-")}/`;
    await copy.backUp(dump, "final");
    expect(await store.paths(dump)).toContainEqual(expect.stringMatching(/backup\.json$/));

    await commit(heir, "last");
    await archiver.covers();
    await archiver[Symbol.asyncDispose]();
    const withOffset = new Date(Date.parse(early) + 19_800_000).toISOString().replace("Z", "+05:30");
    expect(await rowsOf({ path, time: withOffset })).toBe("first");
    expect(await rowsOf({ path })).toBe("first second third last");
    await expect(rowsOf({ path, time: "2001-01-01T00:00:00Z" })).rejects.toThrow(/OutsideWindow: .*: from 20.* to 20/);

    const files = await store.paths(path);
    const chain = dirname(files.find((file) => file.endsWith("/chain.json")) ?? "");
    await using byHand = await loopback.start("postgres", "app", async (folder) => {
      for (const file of files) {
        const local = join(folder, file.slice(chain.length));
        await mkdir(dirname(local), { recursive: true });
        await writeFile(local, await store.read(file));
      }
      await writeFile(join(folder, "steps"), BY_HAND);
      const BASE = dirname(files.find((file) => file.endsWith("/base.json")) ?? "").slice(chain.length + 1);
      await loopback.sh(folder, `${UNPRIVILEGED} sh -e steps`, { BASE, TARGET: idle.replace("Z", "+00") });
    });
    expect(await byHand.sql(ROWS)).toBe("first second third");
  },
);

test.skipIf(leftToAllChecks("an archive's gaps and retention"))(
  "an outage of the store shows and fills nothing, a gap moves the window, and retention spares what is announced",
  LONG,
  async () => {
    const path = archiveOf("outage");
    await using server = await startSource();
    for (const setting of ["max_slot_wal_keep_size = '8MB'", "min_wal_size = '2MB'", "max_wal_size = '4MB'"])
      await set(server, setting);
    let archiver = await startArchiver(server, path, store.variables);
    await archiver.covers();
    const outage = async (segments: number) => {
      store.setDown(true);
      await archiver.until((report) => expect(report).toMatchObject({ holds: false, reason: "StoreFailed" }));
      await fillSegments(server, segments);
      await commit(server, `after-${segments}`);
      await server.sql("CHECKPOINT; CHECKPOINT");
      expect(Number(await server.sql("SELECT count(*) FROM pg_ls_waldir()"))).toBeLessThan(14);
      store.setDown(false);
      await archiver.covers();
      const time = await archiver.covers();
      return { time, ...(await archiver.until(() => {})) };
    };

    const short = await outage(5);
    expect(short.gap).toBeUndefined();
    const long = await outage(30);
    expect(long.gap).toMatch(/had to drop WAL/);
    expect(long.window.from > short.window.to).toBe(true);
    expect(await rowsOf({ path, time: long.time })).toBe("after-5 after-30");
    const between = new Date(Date.parse(long.window.from) - 1).toISOString();
    await expect(rowsOf({ path, time: between })).rejects.toThrow(/OutsideWindow: .*from .*, and from /);

    // Everything is older than this retention, so only the announced start holds files.
    const strangers = [`${path}notes.txt`, `${path}shop/db/other/archive/2001-01-01T00-00-00.000Z/chain.json`];
    for (const file of strangers) await store.write(file, '{"format":1,"systemId":"1","major":16,"segmentBytes":1}');
    const countOf = async (name: string) => (await store.paths(path)).filter((file) => file.endsWith(name)).length;
    const restart = async (announced: string) => {
      await archiver[Symbol.asyncDispose]();
      archiver = await startArchiver(server, path, store.variables, { retentionMs: 1 });
      await archiver.until(() => {}, announced);
      await archiver.covers();
      await archiver.covers();
    };
    await restart(short.window.from);
    expect(await countOf("base.json")).toBe(2);
    await restart(long.window.from);
    await eventually(async () => expect([await countOf("base.json"), await countOf("chain.json")]).toEqual([1, 2]));
    expect(await store.paths(path)).toEqual(expect.arrayContaining(strangers));
    for (const file of strangers) await store.remove(file);

    // A server that shuts down waits for those who stream from it, and a switchover with it.
    await server.sh(`${UNPRIVILEGED} pg_ctl stop -D data --mode=fast --timeout=20`);

    // Other data under the same folder, as after a forced empty start.
    await using other = await loopback.start("postgres", "app", (folder) =>
      loopback.sh(folder, `echo secret > file; ${UNPRIVILEGED} initdb -U trimtab_admin --pwfile=file --no-sync data`),
    );
    archiver.leadTo(other);
    await archiver.until((report) =>
      expect(report).toMatchObject({ holds: true, gap: expect.stringMatching(/other data/) }),
    );
    await archiver[Symbol.asyncDispose]();
    await expect(rowsOf({ path })).rejects.toThrow(/AmbiguousPath: /);
    expect(await rowsOf({ path, time: long.time })).toBe("after-5 after-30");

    const piece = (await store.paths(path)).find((file) => file.includes("/wal/")) ?? "";
    for (const file of (await store.paths(dirname(piece))).filter((each) => each.endsWith(".gz")))
      await store.write(file, "rot");
    await expect(rowsOf({ path, time: long.time })).rejects.toThrow(/\.gz is damaged/);
  },
);

test.skipIf(leftToAllChecks("the archive of a bulk load"))(
  "a backlog and a large base backup fit the archiver's memory, and a copy sheds what would tie it to others",
  LONG,
  async () => {
    const path = archiveOf("bulk");
    const settings = "printf 'max_prepared_transactions = 2\\nmax_connections = 300\\n' >> data/postgresql.conf";
    await using server = await loopback.start("postgres", "app", (folder) =>
      loopback.sh(
        folder,
        `echo secret > file; ${UNPRIVILEGED} initdb -U trimtab_admin --pwfile=file --no-sync -E UTF8 data; ${settings}`,
      ),
    );
    await server.reconcile({});
    const load = (table: string) =>
      server.sql(
        `CREATE TABLE ${table} AS SELECT n, repeat(md5(n::text), 30) AS text FROM generate_series(1, 200000) n`,
      );
    await load("before");
    await using archiver = await startArchiver(server, path, store.variables);
    await archiver.covers();
    store.setDown(true);
    await load("during");
    store.setDown(false);
    await server.sql(`CREATE SUBSCRIPTION feed CONNECTION 'port=1 host=127.0.0.1' PUBLICATION feed WITH (connect = false);
      ALTER SUBSCRIPTION feed ENABLE; BEGIN; DELETE FROM before WHERE n = 1; PREPARE TRANSACTION 'undecided'`);
    const time = await archiver.covers();
    console.log(`Peak memory of the archiver: ${(await archiver.peakMegabytes()).toFixed(0)} MiB`);
    expect(await archiver.peakMegabytes()).toBeLessThan(450);

    await using copy = await recovered(loopback, { path, time });
    const counts = ["before", "during", "pg_prepared_xacts", "pg_subscription WHERE subenabled"].map(
      (from) => `(SELECT count(*) FROM ${from})`,
    );
    expect(await copy.sql(`SELECT ${counts.join()}`)).toBe("200000|200000|0|0");
  },
);
