import { posix } from "node:path";
import { conditionOf } from "trimtab";
import { ConfigMap, Job, Namespace, ResourceQuota, Secret } from "trimtab/kinds";
import { expect } from "vitest";
import { TASK_VARIABLE } from "../operators/database/src/backup/task.ts";
import { Database } from "../operators/database/src/database.ts";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import { NODE, type Scene } from "./harness/test.ts";
import { until } from "./support/database/database.ts";
import { LOCALE, VERSIONS } from "./support/database/images.ts";
import { AWKWARD_NAMES, CUT_OFF_DUMP, OBJECTS, ROWS, SAMPLE } from "./support/database/sample-data.ts";
import { backupTest } from "./support/database/store.ts";

const PROGRAM = "e2e/database-backup:1";
const LATER = { postgres: "17.2", mysql: VERSIONS.mysql };
const LONG = { timeout: 600_000 };
const test = backupTest({
  [`postgres:${LATER.postgres}`]: { packages: [`postgresql=${LATER.postgres}`], files: LOCALE },
  [PROGRAM]: { packages: [NODE], files: { "/backup.mjs": "operators/database/dist/database-backup.mjs" } },
});

function requestBackup({ client }: Pick<Scene, "client">, value: string) {
  return client.patch(Database, "db", { metadata: { annotations: { "db.example.com/backup-request": value } } });
}

test.concurrent.for(["postgres", "mysql"] as const)(
  "%s: a backup restores under another name with identical rows, and a damaged one does not",
  LONG,
  async (engine, { databases, store, client }) => {
    await databases.setPassword("password", "secret");
    // It would fail if it ran again.
    await client.create(ConfigMap, {
      metadata: { name: "migrations" },
      data: { "1.sql": "CREATE TABLE once (n int)" },
    });
    const common = { engine, migrations: "migrations", deletionPolicy: "Delete" } as const;
    const source = await databases.start({
      ...common,
      databaseName: AWKWARD_NAMES[0],
      users: [{ username: "author", role: "admin", passwordSecret: "password" }],
      backup: { ...store.backup, enabled: false },
    });
    const author = await source.clientOf("author");
    await author(SAMPLE[engine]);
    const [rows, objects] = [await author(ROWS[engine]), await author(OBJECTS[engine])];
    expect(rows.split("\n").length).toBeGreaterThan(1000);
    await requestBackup({ client }, "1");
    const location = await until(async () => (await source.get()).status?.lastBackupLocation ?? false);

    const [dump, manifest] = [await store.read(`${location}/dump.sql.gz`), await store.read(`${location}/backup.json`)];
    const damaged = `${store.backup.storagePath}-damaged/${posix.basename(location)}`;
    await store.write(
      `${damaged}/dump.sql.gz`,
      engine === "mysql" ? dump.subarray(0, -9) : Buffer.from(dump).reverse(),
    );
    await store.write(`${damaged}/backup.json`, manifest);
    const copy = await databases.create(
      {
        ...common,
        version: LATER[engine],
        databaseName: AWKWARD_NAMES[1],
        users: [
          { username: "reader", passwordSecret: "password" },
          { username: "heir", role: "admin", passwordSecret: "password" },
        ],
        restoreFrom: { path: damaged, credentialsSecret: "store" },
      },
      "copy",
    );
    const refused = await copy.has("Restored", { reason: "RestoreFailed", message: expect.stringMatching(/damaged:/) });
    expect(refused.status?.users).toBeUndefined();
    await copy.change({ restoreFrom: { path: store.backup.storagePath } });
    await copy.has("Restored", { status: "True" });
    expect((await copy.reaches()).status?.lastMigration).toBe("1.sql");
    const [reader, heir] = await Promise.all([copy.clientOf("reader"), copy.clientOf("heir")]);
    expect(await reader(ROWS[engine])).toBe(rows);
    expect(await heir(OBJECTS[engine])).toBe(objects);
    await heir("ALTER TABLE things ADD more int; INSERT INTO things (body) VALUES ('new')");
    await expect(reader("DELETE FROM things")).rejects.toThrow(/denied/);
    if (engine === "postgres") expect(await heir("SELECT rolname FROM pg_roles WHERE rolsuper")).toBe("trimtab_admin");
  },
);

test.concurrent(
  "each failure shows its cause and touches no backup, and the next good backup drops only what has expired",
  LONG,
  async ({ databases, store, client, kubectl, namespace }) => {
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    await client.patch(Namespace, namespace, { metadata: { labels } });
    const database = await databases.create({ engine: "postgres", backup: { ...store.backup, interval: "7d" } });
    const { lastBackup, lastBackupLocation = "" } = (await database.has("BackedUp", { status: "True" })).status ?? {};
    await database.has("WalArchived", { status: "True" });
    const folder = posix.dirname(lastBackupLocation);
    const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().replaceAll(":", "-");
    const filesOf = (backup: string) => [`${backup}/backup.json`, `${backup}/dump.sql.gz`];
    const expired = [...filesOf(`${folder}/${daysAgo(7.1)}`), `${folder}/${daysAgo(1)}/dump.sql.gz`];
    const lasting = [...filesOf(`${folder}/${daysAgo(6.9)}`), ...filesOf(`${folder}-namesake/${daysAgo(99)}`)];
    for (const path of [...expired, ...lasting]) await store.write(path, "old");
    const before = await store.paths();
    const fails = async (reason: string, cause: RegExp) => {
      const seen = await database.has("BackedUp", { status: "False", reason, message: expect.stringMatching(cause) });
      expect(seen.status).toMatchObject({ lastBackup, lastBackupLocation, phase: "Running" });
      expect(JSON.stringify(seen.status)).not.toContain(store.access.secretAccessKey);
      expect(await store.paths()).toEqual(before);
    };

    await client.delete(Secret, "store");
    await fails("CredentialsMissing", /Secret store/);
    await client.patch(Database, "db", { status: null }, { subresource: "status" });
    await requestBackup({ client }, "1");
    // A run that the wipe overtook writes its conditions, and leaves the fields to the next run.
    await until(async () => expect((await database.get()).status).toMatchObject({ lastBackup, phase: "Running" }));
    await fails("CredentialsMissing", /Secret store/);
    await store.setSecret({ secretAccessKey: "wrong" });
    await fails("BackupFailed", /SignatureDoesNotMatch/);
    const unarchived = await database.has("WalArchived", { status: "False", reason: "StoreFailed" });
    expect(unarchived.status?.recoveryWindow?.path).toBe(`${folder}/archive/`);
    await store.setSecret({ endpoint: store.access.endpoint.replace(/\d+$/, "1") });
    await fails("BackupFailed", /ECONNREFUSED/);

    const sql = (text: string) =>
      kubectl("exec", "db-0", "-c", "server", "--", "psql", "-h", "/tmp", "-U", "trimtab_admin", "app", "-c", text);
    await sql("CREATE TABLE big AS SELECT repeat(md5(n::text), 30000) FROM generate_series(1, 200) n");
    await client.create(ResourceQuota, { metadata: { name: "full" }, spec: { hard: { pods: "0" } } });
    await store.setSecret({ secretAccessKey: "wrong" });
    await fails("JobCannotStart", /quota/);
    // The Job with the wrong key must be gone first, or it could get a pod too, and be the one that is cut off.
    const jobNames = async () => (await client.list(Job)).map(({ metadata }) => metadata.name).sort();
    const outdated = (await jobNames()).at(-1);
    await store.setSecret();
    await until(async () => expect(await jobNames()).not.toContain(outdated));
    await Promise.all([sql(CUT_OFF_DUMP), client.delete(ResourceQuota, "full")]);
    await fails("BackupFailed", /pg_dump: error: Dumping the contents of table "big" failed/);

    await sql("DROP TABLE big");
    await store.beginUpload(`${folder}/${daysAgo(1)}/dump.sql.gz`);
    expect(await store.uploads()).toHaveLength(1);
    await requestBackup({ client }, "2");
    const mended = await database.has("BackedUp", { status: "True" });
    expect(conditionOf(mended, "BackedUp")?.reason).toBe("BackedUp");
    const fresh = filesOf(mended.status?.lastBackupLocation ?? "");
    expect(await store.paths()).toEqual([...lasting, ...filesOf(lastBackupLocation), ...fresh].sort());
    expect(await store.uploads()).toEqual([]);
    await until(async () => expect(await client.list(Job)).toHaveLength(1));
  },
);

// It stands in for the engine container, and prints the program's exit code and peak memory.
const RUN_PROGRAM = `cd "$(mktemp -d)" && mkfifo pipe; sh -c "$1" &
  node --import 'data:text/javascript,process.on("exit", (code) => console.log(code, process.resourceUsage().maxRSS))' /backup.mjs; wait`;

test
  .skipIf(leftToAllChecks("the memory of a large backup"))
  .concurrent(
    "memory stays flat at ten times the size, and a dump that is killed leaves nothing",
    LONG,
    async ({ store, kubectl, startPod }) => {
      await startPod("program", PROGRAM);
      const { accessKeyId, secretAccessKey, endpoint } = store.access;
      const run = async (step: string, name: string, engine: string) => {
        const path = `${store.backup.storagePath}/${name}/2031-01-01T00-00-00.000Z`;
        const task = {
          do: step,
          engine: "postgres",
          version: "",
          databaseName: "app",
          time: "",
          retentionDays: 1,
          path,
        };
        const keys = [`STORE_ACCESS_KEY_ID=${accessKeyId}`, `STORE_SECRET_ACCESS_KEY=${secretAccessKey}`];
        const env = [...keys, `STORE_ENDPOINT=${endpoint}`, `${TASK_VARIABLE}=${JSON.stringify(task)}`];
        const output = await kubectl("exec", "program", "--", "env", ...env, "sh", "-c", RUN_PROGRAM, "sh", engine);
        const [code, kilobytes = Number.NaN] = output.split(" ").map(Number);
        return { code, megabytes: kilobytes / 1024 };
      };
      const dump = (megabytes: number) =>
        `exec >pipe; echo '-- trimtab: {"users": {}}'; dd if=/dev/urandom bs=1M count=${megabytes} iflag=fullblock`;

      expect((await run("backup", "killed", `${dump(20)}; kill -9 $$`)).code).toBe(3);
      expect([await store.paths(), await store.uploads()]).toEqual([[], []]);

      const peaksAt = async (size: number) => [
        await run("backup", `${size}`, `${dump(size)}; : >dumped`),
        await run("restore", `${size}`, "cat pipe >/dev/null"),
      ];
      const [small, large] = [await peaksAt(30), await peaksAt(300)];
      console.log("Peak memory of backup and restore, at 30 and 300 MiB:", JSON.stringify([small, large]));
      for (const [index, { code, megabytes }] of large.entries()) {
        expect([small[index]?.code, code]).toEqual([0, 0]);
        expect(megabytes).toBeLessThan(1.5 * (small[index]?.megabytes ?? 0));
      }
    },
  );
