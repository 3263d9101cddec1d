import { conditionOf } from "trimtab";
import { CoreEvent, PersistentVolumeClaim, Pod, PodDisruptionBudget, Secret, secretValue } from "trimtab/kinds";
import { expect } from "vitest";
import { Database } from "../operators/database/src/database.ts";
import { until } from "./support/database/database.ts";
import { NEXT_MINOR } from "./support/database/images.ts";
import { failoverTest, PODS, USERS } from "./support/database/servers.ts";
import { dyingAtEachStep } from "./support/outside.ts";

const test = failoverTest();
const slow = { timeout: 600_000 };
const CUT = "ip link set eth0 down";
const MEND = "ip link set eth0 up";
const forcingIn = (database: Database) =>
  conditionOf(database, "Ready")?.message.match(/db\.example\.com\/promote=\S+/)?.[0] ?? "";

test.concurrent(
  "a primary that is cut off, killed or switched over loses no commit, and rejoins",
  slow,
  async ({ startServers, kubectl, client }) => {
    const db = await startServers();
    const shared = await db.has("HighlyAvailable", { status: "False", reason: "SharedNode" });
    expect(conditionOf(shared, "Ready")?.status).toBe("True");
    const writer = await db.startWriter();

    const readUrl = secretValue(await client.get(Secret, "db-user-app"), "readUrl") ?? "";
    const read = (from: string, sql: string) => db.sh(from, 'psql -XAt "$0" -c "$1"', readUrl, sql);
    const readers = (...pods: string[]) =>
      until(async () => {
        const labelled = await client.list(Pod, { labels: { "db.example.com/reads": "true" } });
        expect(labelled.map(({ metadata }) => metadata.name)).toEqual(pods);
      });
    await readers("db-1", "db-2");
    await until(async () => expect(await read("db-0", "SELECT pg_is_in_recovery() FROM commits LIMIT 1")).toBe("t\n"));

    // A user's session on the far side of the cut, which says when it ended.
    const asUser = 'PGPASSWORD=secret psql -XAt -h 127.0.0.1 -U app app -c "$0" 2>&1';
    const session = db.sh("db-0", `${asUser}; date +%s`, "SELECT pg_sleep(300)");
    session.catch(() => {});
    await until(
      async () => (await db.sql("db-0", "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")) === "1",
    );

    // db-1 falls behind, so only a choice by position keeps every commit.
    await db.sh("db-1", "kill -STOP $0", await db.sql("db-1", "SELECT pid FROM pg_stat_wal_receiver"));
    await db.sql("db-0", "CREATE TABLE ballast AS SELECT generate_series(1, 200000)");
    await writer.writes();
    await db.rewire("db-0", CUT);
    await db.sql("db-0", "SET synchronous_commit = local; INSERT INTO commits VALUES (-1)");
    await db.sh("db-1", "kill -KILL $0", await db.sql("db-1", "SELECT pid FROM pg_stat_wal_receiver"));
    await db.passes(1);
    expect(await db.primary()).toBe("db-2");
    const lastWords = (await session).trim().split("\n");
    expect(lastWords[0]).toContain("terminating connection");
    expect(Number(lastWords.at(-1)) * 1000).toBeLessThan(Date.parse((await db.record())?.since ?? ""));
    expect(await db.sh("db-0", `${asUser}; true`, "SELECT 1")).toContain("pg_hba.conf");
    expect(await writer.lost()).toEqual([]);

    await db.rewire("db-0", MEND);
    await db.settles();
    expect(await db.sql("db-0", "SELECT pg_is_in_recovery(), count(*) FROM commits WHERE n < 0")).toBe("t|0");
    expect(await db.logOf("db-0")).toContain("pg_rewind: Done!");

    // With one standby out of reach, the other may lack commits.
    await db.rewire("db-1", CUT);
    await writer.writes();
    await readers("db-0");
    await db.rewire("db-2", CUT);
    await db.sql("db-2", "SET synchronous_commit = local; INSERT INTO commits VALUES (-2)");
    const stuck = await db.reaches("AwaitingEvidence");
    expect(stuck.status?.replication).toMatchObject({ state: "Electing", pod: "db-2", timeline: 2 });
    expect(await db.sql("db-0", "SELECT pg_is_in_recovery()")).toBe("t");
    expect(forcingIn(stuck)).toContain("=db-0@");
    await kubectl("annotate", "database", "db", forcingIn(stuck));
    await db.passes(2);
    await Promise.all([db.rewire("db-1", MEND), db.kill("db-2")]);
    await db.settles();
    expect(await writer.lost()).toEqual([]);
    expect(await db.sh("db-2", "cat /volume/set-aside-*/PG_VERSION")).toBe("16\n");

    const losses = async () =>
      (await client.list(CoreEvent)).filter(({ reason }) => reason === "PrimaryLost").map(({ count }) => count);
    const [before, lostBefore] = [await db.record(), await losses()];
    expect(lostBefore).not.toEqual([]);
    await kubectl("annotate", "database", "db", "db.example.com/switchover=db-2");
    await db.has("SwitchedOver", { status: "True", reason: "SwitchedOver" });
    expect(await writer.lost()).toEqual([]);
    await readers("db-0", "db-1");
    expect(await db.record()).toMatchObject({ pod: "db-2", switchovers: 1, failovers: before?.failovers });
    expect(await losses()).toEqual(lostBefore);
  },
);

test.concurrent(
  "three pods that crash in a transaction with many subtransactions go on by themselves, and lose no commit",
  slow,
  async ({ startServers }) => {
    const db = await startServers();
    const writer = await db.startWriter();
    await db.sql("db-0", "CREATE TABLE unfinished (n int)");
    const subtransactions = `DO $$ BEGIN
      FOR n IN 1..100 LOOP BEGIN INSERT INTO unfinished VALUES (n); EXCEPTION WHEN unique_violation THEN END; END LOOP;
      PERFORM pg_sleep(600); END $$`;
    db.sql("db-0", subtransactions).catch(() => {});
    await until(
      async () => (await db.sql("db-0", "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")) === "1",
    );
    const checkpoint = await db.sql("db-0", "CHECKPOINT; SELECT redo_lsn FROM pg_control_checkpoint()");
    for (const standby of ["db-1", "db-2"]) {
      const starts = `CHECKPOINT; SELECT redo_lsn >= '${checkpoint}' FROM pg_control_checkpoint()`;
      await until(async () => (await db.sql(standby, starts)) === "t");
    }

    // db-1 falls behind, so only a choice by position keeps every commit.
    await db.sh("db-1", "kill -STOP $0", await db.sql("db-1", "SELECT pid FROM pg_stat_wal_receiver"));
    await writer.writes();
    await db.sh("db-0", "kill -STOP -1");
    await Promise.all(PODS.map(db.kill));
    await db.passes(1);
    expect(await db.primary()).not.toBe("db-1");
    await db.settles();
    expect(await writer.lost()).toEqual([]);
    expect(await db.sql(await db.primary(), "SELECT count(*) FROM unfinished")).toBe("0");
  },
);

test.concurrent(
  "a failover survives the operator's death at each step, and an upgrade loses nothing",
  slow,
  async ({ databases, startServers }) => {
    const first = await databases.runOutside();
    const db = await startServers();
    const writer = await db.startWriter();
    await first.kill();

    await db.kill("db-0");
    const steps = await dyingAtEachStep(databases, () => db.passes(1).then(db.settles));
    expect(steps).toEqual(
      expect.arrayContaining(["PrimaryLost", "fence", "Elected", "promote", "Promoted", "route", "follow"]),
    );
    expect(await writer.lost()).toEqual([]);

    const restarted: string[] = [];
    const last = await databases.runOutside({
      onLog({ step }) {
        const taken = step as { do: string; pod: string } | undefined;
        if (taken?.do === "restart") restarted.push(taken.pod);
      },
    });
    const { pod: primary, failovers = 0 } = (await db.record()) ?? {};
    expect(failovers).toBeGreaterThan(0);
    await db.change({ version: NEXT_MINOR });
    await db.reaches();
    expect(restarted).toEqual([...PODS.filter((pod) => pod !== primary), primary]);
    for (const pod of PODS) expect(await db.sql(pod, "SHOW server_version")).toBe(NEXT_MINOR);
    expect(await writer.lost()).toEqual([]);

    await until(async () => {
      const metrics = await (await last.fetch("/metrics")).text();
      const valuesOf = (name: string) =>
        [...metrics.matchAll(new RegExp(`^database_${name}\\{.*\\} (.+)$`, "gm"))].map(([, value]) => Number(value));
      expect(valuesOf("writable")).toEqual([1]);
      expect(valuesOf("standbys_streaming")).toEqual([2]);
      expect(valuesOf("failovers")).toEqual([failovers]);
      expect(valuesOf("connections")[0]).toBeGreaterThan(0);
      expect(valuesOf("replication_lag_seconds").filter((lag) => lag < 30)).toHaveLength(2);
      expect(valuesOf("disk_free_bytes").filter((bytes) => bytes > 2 ** 20)).toHaveLength(3);
      expect(valuesOf("memory_used_bytes").filter((bytes) => bytes > 2 ** 20 && bytes < 2 ** 29)).toHaveLength(3);
      expect(valuesOf("memory_limit_bytes")).toEqual([2 ** 29, 2 ** 29, 2 ** 29]);
    });

    await db.change({ version: "17.0" });
    const refused = await db.reaches("VersionChangeRefused");
    expect(conditionOf(refused, "Stalled")?.message).toMatch(/backup.*restoreFrom/);
    expect(await writer.lost()).toEqual([]);
    expect(restarted).toHaveLength(3);
  },
);

test.concurrent(
  "the data outlasts new standbys, a lost volume, a lost status and lost credentials",
  slow,
  async ({ startServers, databases, client, kubectl }) => {
    const db = await startServers({ highAvailability: false });
    const writer = await db.startWriter();
    // The only pod serves the readers too, and takes no write from them.
    const readUrl = secretValue(await client.get(Secret, "db-user-app"), "readUrl") ?? "";
    const reader = `new (require("node:net").Socket)().connect(5432, new URL(process.argv[1]).hostname, process.exit)`;
    await until(() => kubectl("exec", "writer", "--", "node", "-e", reader, readUrl).then(() => true));
    const direct = readUrl.replace(/@[^:]+/, "@127.0.0.1");
    await expect(db.sh("db-0", 'psql -X "$0" -c "DELETE FROM commits"', direct)).rejects.toThrow(/read-only/);
    await db.change({ highAvailability: true });
    await db.has("HighlyAvailable", { reason: "SharedNode" });

    await db.loseVolume("db-0");
    await db.passes(1);
    await db.settles();
    expect(await db.primary()).not.toBe("db-0");
    const { pod, timeline } = (await db.record()) ?? {};
    await client.patch(Database, "db", [{ op: "remove", path: "/status" }], { subresource: "status" });
    // A run that began earlier may write its conditions again, so only the record shows that the pods were heard.
    await db.passes(0);
    await db.has("HighlyAvailable", { reason: "SharedNode" });
    expect(await db.record()).toMatchObject({ pod, timeline });
    expect(await writer.lost()).toEqual([]);

    await db.change({ deletionPolicy: "Retain" });
    await kubectl("delete", "database", "db");
    await kubectl("wait", "--for=delete", "--timeout=120s", "pod", ...PODS);
    await client.delete(Secret, "db-admin");
    await databases.start({ engine: "postgres", users: USERS });
    expect(await writer.lost()).toEqual([]);
    expect((await client.list(Pod)).map(({ metadata }) => metadata.name)).toEqual(["db-0", "writer"]);
    expect(await client.list(PersistentVolumeClaim)).toMatchObject([{ metadata: { name: "data-db-0" } }]);
    expect(await client.list(PodDisruptionBudget)).toEqual([]);
  },
);

test.concurrent.for(["postgres", "mysql"] as const)(
  "one pod of %s needs no operator to restart, and never starts empty",
  slow,
  async (engine, { startServers, databases, client, kubectl, namespace }) => {
    const operator = await databases.runOutside();
    const db = await startServers({ engine, highAvailability: false });
    const level = "pod-security.kubernetes.io/enforce";
    const sql = await db.clientOf("app");
    await sql("CREATE TABLE notes (n int); INSERT INTO notes VALUES (7)");
    await kubectl("label", "namespace", namespace, `${level}=restricted`);
    await operator.stop();
    await db.kill("db-0");
    expect(await until(() => sql("SELECT n FROM notes"))).toBe("7");

    await client.delete(Secret, "db-admin");
    await databases.runOutside();
    await db.change({ storageGB: 2 });
    await db.reaches();
    expect((await client.get(PersistentVolumeClaim, "data-db-0"))?.spec?.resources?.requests?.storage).toBe("2Gi");

    await db.loseVolume("db-0");
    const stalled = await db.reaches("DataLost");
    expect(stalled.status?.phase).toBe("Failed");
    expect(await until(async () => [await db.sh("db-0", "ls /volume")])).toEqual([""]);
    // A restore of the cluster brings back no status either.
    await client.patch(Database, "db", [{ op: "remove", path: "/status" }], { subresource: "status" });
    await kubectl("annotate", "database", "db", forcingIn(await db.reaches("DataLost")));
    await db.reaches();
    await expect(sql("SELECT n FROM notes")).rejects.toThrow(/exist/);
  },
);
