// What the last release made, with data, a ledger and a backup, is taken over by today's operator.
import { conditionOf } from "trimtab";
import { ConfigMap, PersistentVolumeClaim, Pod, Secret } from "trimtab/kinds";
import { expect } from "vitest";
import { Database } from "../operators/database/src/database.ts";
import { until } from "./support/database/database.ts";
import { ENCRYPTED_STANDBYS, serversOf, WRITER_IMAGE } from "./support/database/servers.ts";
import { backupTest } from "./support/database/store.ts";
import { OUTSIDE } from "./support/outside.ts";
import { releasedBundle, releasedImage } from "./support/release.ts";

const RELEASED_IMAGE = "e2e/released-database-operator:1";
const test = backupTest({ ...WRITER_IMAGE, [RELEASED_IMAGE]: releasedImage("database") });
const users = [
  { username: "app", role: "admin", passwordSecret: "password" },
  { username: "reader", role: "readonly", passwordSecret: "password" },
] as const;
// Each fails or adds a row if it runs again.
const migrations = {
  "1_notes.sql": "CREATE TABLE notes (n int PRIMARY KEY, body text);\r\n",
  "2_first.sql": "\uFEFFINSERT INTO notes VALUES (1, 'one');\r\nINSERT INTO notes VALUES (2, 'two');\r\n",
  "2_first.down.sql": "DELETE FROM notes",
};

test.concurrent.for(["postgres", "mysql"] as const)(
  "%s: today's operator keeps the rows, the ledger, the passwords and the backup of the last release",
  { timeout: 900_000 },
  async (engine, { databases, store, client, kubectl }) => {
    await databases.setPassword("password", "secret");
    await client.create(ConfigMap, { metadata: { name: "schema" }, data: migrations });
    const released = await databases.runOutside({
      bundle: releasedBundle("database"),
      args: [`--backup-image=${RELEASED_IMAGE}`],
    });
    const spec = { engine, users, migrations: "schema" };
    const database = await databases.start({ ...spec, highAvailability: engine === "postgres", backup: store.backup });
    const [app, reader] = await Promise.all([database.clientOf("app"), database.clientOf("reader")]);
    await app("INSERT INTO notes VALUES (3, 'three')");
    await database.has("BackedUp", { status: "True" });
    const backUp = async (request: string) => {
      const asked = new Date().toISOString();
      await kubectl("annotate", "--overwrite", "db", "db", `db.example.com/backup-request=${request}`);
      return until(async () => {
        const { lastBackup = "", lastBackupLocation = "" } = (await database.get()).status ?? {};
        return lastBackup > asked && lastBackupLocation;
      });
    };
    const backup = await backUp("released");
    expect(JSON.parse(String(await store.read(`${backup.replace(/\/$/, "")}/backup.json`))).format).toBe(1);
    await app("INSERT INTO notes VALUES (4, 'four')");

    const LEDGER = "SELECT name, checksum, state, changed_at FROM trimtab.migrations ORDER BY name";
    const stored = async () => ({
      ledger: await until(() => app(LEDGER)),
      claims: (await client.list(PersistentVolumeClaim)).map(({ metadata }) => metadata.uid),
      password: (await client.get(Secret, "db-admin"))?.data,
      urls: await client.get(Secret, "db-user-app").then((secret) => [secret?.data?.url, secret?.data?.jdbcUrl]),
    });
    const servers = async () =>
      (await client.list(Pod, { labels: { "app.kubernetes.io/component": "server" } })).map((pod) => pod.metadata.uid);
    const pods = serversOf({ client, kubectl }, database);
    const writer = engine === "postgres" ? await pods.startWriter() : undefined;
    const [before, oldServers] = [await stored(), await servers()];
    await released.stop();
    await client.patch(Database, "db", { metadata: { labels: { [OUTSIDE]: null } } });
    // The servers restart once, for their new settings.
    await until(async () => {
      expect((await servers()).filter((uid) => !oldServers.includes(uid))).toHaveLength(oldServers.length);
      const now = await database.get();
      for (const type of ["DiskSpaceAvailable", "PodsSettled", "Migrated", "CertificateServed", "Ready"])
        expect(conditionOf(now, type)?.status, JSON.stringify(now.status)).toBe("True");
    });
    expect(await stored()).toEqual(before);
    await database.has("PlaintextRefused", { status: "False", reason: "PredatesTls" });
    if (writer) {
      expect(await writer.lost()).toEqual([]);
      const primary = await pods.primary();
      await until(async () => expect(await pods.sql(primary, ENCRYPTED_STANDBYS)).toBe("2"));
      const writing =
        "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE query LIKE 'INSERT%'";
      expect(await pods.sql(primary, writing)).toBe("f");
      await client.delete(Pod, "writer");
    }
    expect(await reader("SELECT body FROM notes ORDER BY n")).toBe("one\ntwo\nthree\nfour");

    const data = { "3_more.sql": "INSERT INTO notes VALUES (5, 'five')" };
    await client.patch(ConfigMap, "schema", { data });
    await until(async () => expect(await reader("SELECT count(*) FROM notes")).toBe("5"));
    await backUp("today");
    expect(await store.paths()).toContain(`${backup.replace(/\/$/, "")}/backup.json`);

    const restoreFrom = { path: backup, credentialsSecret: "store" };
    const copy = await databases.create({ ...spec, restoreFrom }, "copy");
    await client.patch(Database, "copy", { metadata: { labels: { [OUTSIDE]: null } } });
    await copy.has("Migrated", { status: "True" });
    const inCopy = await until(() => copy.clientOf("app"));
    expect(await inCopy("SELECT body FROM notes ORDER BY n")).toBe("one\ntwo\nthree\nfive");
  },
);
