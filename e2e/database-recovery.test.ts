import { conditionOf } from "trimtab";
import { Deployment, Namespace, Pod } from "trimtab/kinds";
import { expect } from "vitest";
import { Database } from "../operators/database/src/database.ts";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import { until } from "./support/database/database.ts";
import { startArchived, timeOf } from "./support/database/recovery.ts";
import { serversOf, USERS, WRITER_IMAGE } from "./support/database/servers.ts";
import { backupTest } from "./support/database/store.ts";

const test = backupTest(WRITER_IMAGE);

test("under a stream of commits with a failover in the middle, a restore holds exactly those before its time", {
  timeout: 600_000,
}, async ({ databases, store, client, kubectl, namespace }) => {
  const { db, writer } = await startArchived({ databases, store, client, kubectl });
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await client.patch(Namespace, namespace, { metadata: { labels } });
  const { from } = (await db.get()).status?.recoveryWindow ?? {};
  const restoreFrom = { path: store.backup.storagePath, credentialsSecret: "store", time: "2001-01-01T00:00:00Z" };
  const copy = await databases.create({ engine: "postgres", databaseName: "copy", users: USERS, restoreFrom }, "copy");

  const timeline = await db.timeline();
  await db.kill(await db.primary());
  await db.passes(timeline);
  expect(await writer.lost()).toEqual([]);
  // There is one writer. So when a row's transaction began, all earlier rows were committed, and this one was not.
  const primary = await db.primary();
  const [chosen, time] = (
    await db.sql(primary, `SELECT n, ${timeOf("began")} FROM commits ORDER BY n DESC LIMIT 1`)
  ).split("|");
  const rows = "SELECT count(*), max(n), md5(string_agg(commits::text, ',' ORDER BY n)) FROM commits";
  const expected = await db.sql(primary, `${rows} WHERE n < ${chosen}`);

  const refused = await copy.has("Restored", {
    reason: "OutsideWindow",
    message: expect.stringContaining(`from ${from}`),
  });
  expect(refused.status?.phase).toBe("Failed");
  await until(async () => {
    const report = await kubectl("exec", "deployment/db-archiver", "--", "wget", "-qO-", "http://127.0.0.1:8080/");
    expect(Date.parse(JSON.parse(report).window.to)).toBeGreaterThan(Date.parse(`${time}`));
  });
  await copy.change({ restoreFrom: { time } });
  await copy.has("Restored", { status: "True", message: expect.stringContaining(`${time}`) });
  expect(conditionOf(await copy.reaches(), "PlaintextRefused")?.status).toBe("True");
  const asUser = `PGPASSWORD=secret psql -XAtq -h copy.${namespace}.svc -U app -d copy -c "$0"`;
  expect((await until(() => db.sh(primary, asUser, rows))).trim()).toBe(expected);

  // The failover left no gap, and the archiver is no standby that a commit could wait for.
  expect((await db.has("WalArchived", { status: "True" })).status?.recoveryWindow?.from).toBe(from);
  const archiver = "SELECT sync_state FROM pg_stat_replication WHERE application_name = 'trimtab_archiver_wal'";
  expect(await db.sql(primary, archiver)).toBe("async");
});

test.skipIf(leftToAllChecks("the archive of a single pod, from its start to its deletion"))(
  "a single pod's archive outlasts a restart, a break and its Database, whose namesake restores it",
  { timeout: 600_000 },
  async ({ databases, store, client, kubectl }) => {
    const db = serversOf({ client, kubectl }, await databases.start({ engine: "postgres", backup: store.backup }));
    const { from, path } = (await db.has("WalArchived", { status: "True" })).status?.recoveryWindow ?? {};
    await db.sql("db-0", "CREATE TABLE lives AS SELECT 1 AS n");
    const { metadata } = (await client.get(Pod, "db-0")) as Pod;
    await client.delete(Pod, "db-0");
    await until(async () =>
      expect((await client.get(Pod, "db-0"))?.metadata.uid ?? metadata.uid).not.toBe(metadata.uid),
    );
    await until(() => db.sql("db-0", "INSERT INTO lives VALUES (2)"));

    await db.change({ backup: { enabled: false } });
    await until(async () => {
      expect(await client.list(Deployment)).toEqual([]);
      expect(await db.sql("db-0", "SELECT count(*) FROM pg_replication_slots")).toBe("0");
    });
    await db.sql("db-0", "INSERT INTO lives VALUES (3)");
    await db.change({ backup: { enabled: true } });
    expect((await db.has("WalArchived", { status: "True" })).status?.recoveryWindow?.from).toBe(from);

    await client.delete(Database, "db");
    await until(async () =>
      expect([await client.get(Database, "db"), await client.list(Deployment)]).toEqual([undefined, []]),
    );
    const heir = await databases.start({ engine: "postgres", backup: store.backup, restoreFrom: { path } });
    expect(await db.sql("db-0", "SELECT string_agg(n::text, ' ' ORDER BY n) FROM lives")).toBe("1 2 3");
    expect((await heir.has("WalArchived", { status: "True" })).status?.recoveryWindow?.path).not.toBe(path);
  },
);
