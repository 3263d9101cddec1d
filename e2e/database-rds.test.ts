import { writeFile } from "node:fs/promises";
import { conditionOf } from "trimtab";
import { ConfigMap, Namespace, Secret, secretValue } from "trimtab/kinds";
import { expect } from "vitest";
import { Database } from "../operators/database/src/database.ts";
import { DAY } from "../operators/database/src/interval.ts";
import { TAGS } from "../operators/database/src/rds/identity.ts";
import { run } from "../src/testing/control-plane/run.ts";
import { BUNDLE, databaseTest, until } from "./support/database/database.ts";
import { SECURITY_GROUP, SUBNET_GROUP } from "./support/rds/account.ts";
import { ENROLLED, NOT_ENROLLED } from "./support/rds/catalog.ts";
import { Fault } from "./support/rds/moto.ts";
import { denial } from "./support/rds/policy.ts";
import { program } from "./support/rds/programs.ts";
import { type Rds, type RdsFixtures, rdsFixtures } from "./support/rds/rds.ts";

const test = databaseTest().extend<RdsFixtures>(rdsFixtures);
const slow = { timeout: 300_000 };
const users = [{ username: "app", role: "admin", passwordSecret: "app" }] as const;
const messageOf = (database: Database, type = "Ready") => conditionOf(database, type)?.message;

/** The clients that take the key `url`, with what each needs to check the server. `ca` is from the ConfigMap. */
async function expectPostgresUrlToWork(url: string, ca: string, caFile: string) {
  await writeFile(caFile, ca);
  // The server takes no connection without TLS.
  const query = "SELECT true AS ssl";
  const psql = (url: string, env: object) =>
    run(...program("psql", url, "-XAtc", query), { env: { PATH: process.env.PATH, ...env } });
  expect(await psql(url, { PGSSLMODE: "disable" })).toBe("t\n");
  expect(await psql(`${url}&sslmode=verify-full`, { PGSSLROOTCERT: caFile })).toBe("t\n");
  const script = `const client = new (require("pg").Client)(process.env.url);
    client.connect().then(() => client.query("${query}")).then(({ rows }) => { console.log(rows[0].ssl); client.end() })`;
  expect(await run(process.execPath, ["-e", script], { env: { url, NODE_EXTRA_CA_CERTS: caFile } })).toBe("true\n");
}

async function createStranger({ aws, account }: Rds, id: string, owner: string) {
  await aws.createDBInstance({
    DBInstanceIdentifier: id,
    DBInstanceClass: "db.t3.micro",
    DBSubnetGroupName: SUBNET_GROUP,
    Engine: "postgres",
    EngineVersion: "16.6",
    AllocatedStorage: 20,
    MasterUsername: "stranger",
    MasterUserPassword: "their-password",
    CopyTagsToSnapshot: true,
    Tags: [{ Key: TAGS.owner, Value: owner }],
  });
  await until(() => account.instances.get(id)?.status === "available");
}

test.concurrent.for(["mysql", "postgres"] as const)(
  "%s: users and migrations work under RDS's master user, over verified TLS",
  slow,
  async (engine, { rds, databases, client }) => {
    await rds.runOperator();
    const odd = String.raw`o'd"d $1 %@\x`;
    for (const name of ["app", "odd"]) await databases.setPassword(name, `${name}${odd}`);
    const data = { "1.sql": "CREATE TABLE notes (id int); INSERT INTO notes VALUES (1)" };
    await client.create(ConfigMap, { metadata: { name: "schema" }, data });
    const withOdd = (role: "readonly" | "readwrite" | "admin") => [
      ...users,
      { username: odd, role, passwordSecret: "odd" },
    ];
    const db = await rds.create({ engine, migrations: "schema", users: withOdd("readonly") });
    expect((await db.reaches()).status).toMatchObject({ phase: "Running", lastMigration: "1.sql" });
    const [admin, reader] = [await db.login("app"), await db.login(odd)];
    await admin("CREATE TABLE later (id int)");
    expect(await reader("SELECT id FROM notes")).toEqual([{ id: 1 }]);
    expect(await reader("SELECT id FROM later")).toEqual([]);
    await expect(reader("INSERT INTO later VALUES (2)")).rejects.toThrow(/denied/);

    const ca = (await client.get(ConfigMap, "db-rds-ca"))?.data?.["ca.crt"] ?? "";
    const url = secretValue(await client.get(Secret, "db-user-app"), "url") ?? "";
    if (engine === "postgres") await expectPostgresUrlToWork(url, ca, `${rds.flags.rdsCaBundle}.mounted`);

    await db.change({ users: withOdd("readwrite") });
    await db.reaches();
    await expect(reader("SELECT 1")).rejects.toThrow();
    const writer = await db.login(odd);
    await writer("INSERT INTO later VALUES (2)");
    await expect(writer("DROP TABLE later")).rejects.toThrow(/denied|must be owner/);

    await databases.setPassword("odd", "changed");
    await db.change({ users: withOdd("admin") });
    await db.reaches();
    const maker = await until(() => db.login(odd));
    await maker("CREATE TABLE theirs AS SELECT 3 AS id");
    await db.change({ users });
    await db.reaches();
    await expect(maker("SELECT 1")).rejects.toThrow();
    expect(await admin("SELECT id FROM theirs")).toEqual([{ id: 3 }]);

    await (await db.state()).server?.poseAs("elsewhere.invalid");
    expect(messageOf(await db.reaches("ServerError"))).toMatch(/does not match (the name|certificate)/);
    expect(rds.writes("Modify")).toEqual([]);
  },
);

test.concurrent(
  "killed just after the create call, with its status wiped, it makes one instance",
  slow,
  async ({ rds, client }) => {
    const first = await rds.runOperator({ bundle: BUNDLE });
    const db = rds.database();
    rds.account.hold();
    rds.proxy.intercept = async ({ Action }, answer) => {
      const xml = await answer();
      if (Action === "CreateDBInstance") await first.kill();
      return xml;
    };
    await rds.create({ highAvailability: true });
    await first.exited;
    rds.proxy.intercept = undefined;
    await client.patch(Database, "db", { status: null }, { subresource: "status" });
    expect((await db.get()).metadata.annotations).not.toHaveProperty("instance-id");

    const state = await db.state();
    state.hidden = true;
    const second = await rds.runOperator({ bundle: BUNDLE });
    await db.reaches("InstanceNotReady");
    expect(rds.writes("CreateDBInstance").length).toBeGreaterThan(1);
    state.hidden = false;
    await db.wakeUntil((database) => expect(messageOf(database)).toContain("has the status creating"));
    rds.account.release();
    const ready = await db.reaches();

    expect([...rds.account.instances.keys()]).toEqual([db.id]);
    expect(ready.metadata.annotations?.["instance-id"]).toBe(db.id);
    expect(conditionOf(ready, "HighlyAvailable")?.status).toBe("True");
    expect(rds.writes("Modify")).toEqual([]);
    const instance = await db.instance();
    expect(instance).toMatchObject({ StorageEncrypted: true, PubliclyAccessible: false, AllocatedStorage: 20 });
    expect(rds.writes()[0]).toMatchObject({ "VpcSecurityGroupIds.VpcSecurityGroupId.1": SECURITY_GROUP });
    const password = secretValue(await client.get(Secret, "db-admin"), "password") ?? "";
    expect(JSON.stringify([first.logs, second.logs, ready, instance?.TagList])).not.toContain(password);

    await rds.aws.deleteDBInstance({ DBInstanceIdentifier: db.id, SkipFinalSnapshot: true });
    const writes = rds.writes().length;
    await db.reaches("InstanceGone");
    await client.patch(Database, "db", { status: null }, { subresource: "status" });
    expect(conditionOf(await db.reaches("InstanceGone"), "Stalled")?.status).toBe("True");
    expect(rds.writes()).toHaveLength(writes);
    await second.stop();
  },
);

test.concurrent("a stranger's instance and snapshot are never touched", slow, async ({ rds, namespace }) => {
  const operator = await rds.runOperator({}, { rdsNamespaces: ["another"] });
  const db = rds.database();
  await createStranger(rds, db.id, `test/${namespace}-2/db`);
  const snapshot = `${db.id}-backup-20200101-0123abcd`;
  await rds.aws.createDBSnapshot({ DBInstanceIdentifier: db.id, DBSnapshotIdentifier: snapshot });
  await rds.create({ deletionPolicy: "Delete", backup: { enabled: true } });
  await db.reaches("ProviderNotAllowed");
  expect(rds.proxy.calls).toEqual([]);
  await operator.stop();

  await rds.runOperator();
  const stalled = await db.reaches("InstanceNotOurs");
  expect(stalled.status?.endpoint).toBeUndefined();
  const thief = await rds.create({ restoreFrom: { snapshot } }, "thief");
  expect(messageOf(await thief.reaches("RestoreRefused"))).toContain("No Database of this namespace");
  await thief.annotate({ "instance-id": db.id });
  await thief.reaches("InstanceGone");
  for (const each of [db, thief]) {
    await each.remove();
    await each.gone();
  }
  expect(rds.writes()).toEqual([]);
  expect([...rds.account.instances.keys(), ...rds.account.snapshots.keys()]).toEqual([db.id, snapshot]);
});

test.concurrent("each change is asked for once, and a settled Database asks for none", slow, async ({ rds }) => {
  await rds.runOperator();
  const db = await rds.create({ version: "16.12" });
  expect(messageOf(await db.reaches("VersionNotOffered"))).toContain("16.6, 16.8, 16.10, 16.11");
  await db.change({ version: "16.4" });
  await db.reaches();
  expect(await db.instance()).toMatchObject({ EngineVersion: "16.6", EngineLifecycleSupport: NOT_ENROLLED });
  const asked = () =>
    rds.writes("Modify").map(({ Action, Version, DBInstanceIdentifier, ApplyImmediately, ...rest }) => rest);

  rds.account.hold();
  await db.change({ storageGB: 21 });
  expect((await db.reaches("Modifying")).status?.phase).toBe("Running");
  await db.runsAgain();
  rds.account.release();
  await db.reaches();
  expect(asked()).toEqual([{ AllocatedStorage: "22" }]);

  await db.change({ storageGB: 30, instanceSize: "medium", highAvailability: true, version: "16.7" });
  await db.wakeUntil(async () => (await db.instance())?.EngineVersion === "16.8");
  await db.reaches("StorageCoolDown");
  expect(asked().slice(1)).toEqual([
    { AllocatedStorage: "30" },
    { MultiAZ: "true" },
    { DBInstanceClass: "db.m6g.large" },
    { EngineVersion: "16.8" },
  ]);
  const state = await db.state();
  Object.assign(state, { coolingDown: false, status: "storage-full" });
  await db.change({ storageGB: 31 });
  await db.reaches();

  await rds.aws.modifyDBInstance({ DBInstanceIdentifier: db.id, EngineVersion: "16.10", ApplyImmediately: true });
  await until(() => state.status === "available" && !state.pending.EngineVersion);
  await db.runsAgain();
  await db.reaches();
  const [calls, runs] = [rds.proxy.calls.length, db.runs()];
  await db.runsAgain();
  // One run may be under way.
  expect(rds.proxy.calls.length - calls).toBeLessThanOrEqual(2 * (db.runs() - runs + 1));
  await db.change({ version: "16.12" });
  await db.reaches("VersionNotOffered");
  await db.change({ version: "17.2" });
  await db.reaches("MajorVersionChange");
  await db.change({ version: "16.4" });
  state.status = "stopped";
  expect(messageOf(await db.reaches("InstanceUnusable"))).toContain("Start it in AWS");
  state.status = "pondering";
  await db.reaches("InstanceNotReady");
  state.status = "available";

  rds.proxy.intercept = () => Promise.reject(new Fault("Throttling", "Rate exceeded"));
  const throttled = await db.has("Ready", { message: expect.stringContaining("Rate exceeded") });
  expect(throttled.status).toMatchObject({ phase: "Provisioning", endpoint: "localhost" });
  rds.proxy.intercept = undefined;
  await db.reaches();
  expect(asked().slice(5)).toEqual([{ AllocatedStorage: "31" }]);
  expect(rds.writes("AddTags")).toEqual([]);
});

test.concurrent(
  "snapshots come at the interval and on request, and only expired ones of ours go",
  slow,
  async ({ rds }) => {
    await rds.runOperator();
    const db = await rds.create({ backup: { interval: "7d", retentionDays: 10 } });
    const { snapshots } = rds.account;
    const age = (name: string, days: number) =>
      Object.assign(snapshots.get(name) ?? {}, { time: new Date(Date.now() - days * DAY) });
    const first = await db.backedUp();
    const manual = `${db.id}-by-hand`;
    await rds.aws.createDBSnapshot({ DBInstanceIdentifier: db.id, DBSnapshotIdentifier: manual });
    age(manual, 100);
    age(first, 6.9);
    await db.runsAgain();
    expect(rds.writes("CreateDBSnapshot")).toHaveLength(1);
    age(first, 7.1);
    const second = await db.backedUp(first);

    rds.account.hold();
    await db.annotate({ "db.example.com/backup-request": "1" });
    const [failed, failing] = await until(
      () => [...snapshots].find(([, { status }]) => status === "creating") ?? false,
    );
    // Apart, as a list that is read page by page could otherwise show the first as the newer.
    age(first, 21);
    await db.runsAgain();
    failing.status = "failed";
    age(second, 20);
    rds.account.release();
    expect((await db.has("BackedUp", { reason: "BackupFailed" })).status?.lastBackupLocation).toBe(second);
    await db.reaches();
    await db.runsAgain();
    expect([...snapshots.keys()]).toEqual([manual, second, failed]);

    await db.annotate({ "db.example.com/backup-request": "2" });
    const third = await db.backedUp(second);
    await db.runsAgain();
    expect([...snapshots.keys()]).toEqual([manual, third]);
    expect(rds.proxy.calls.some(({ Marker }) => Marker)).toBe(true);
  },
);

test.concurrent(
  "backups stay clear of the snapshot quota, and a deletion gets past it",
  slow,
  async ({ rds, client }) => {
    await rds.runOperator();
    const { snapshots, instances, quotas } = rds.account;
    const db = await rds.create({ backup: { interval: "6h", retentionDays: 7 } });
    const taken = [await db.backedUp()];
    const automated = await db.backUpAutomatically(new Date(Date.now() - DAY));
    const letSixHoursPass = () => {
      for (const snapshot of snapshots.values())
        snapshot.time = new Date(Number(snapshot.time ?? Date.now()) - DAY / 4);
    };
    const nextBackup = async () => {
      letSixHoursPass();
      taken.push(await db.backedUp(taken.at(-1)));
    };
    // Room for two is enough, also while the next is made.
    quotas.manualSnapshots = 2;
    for (let count = 0; count < 3; count++) await nextBackup();
    expect([...snapshots.keys()]).toEqual([automated, ...taken.slice(2)]);
    expect(rds.writes("CreateDBSnapshot")).toHaveLength(4);

    quotas.manualSnapshots = 1;
    letSixHoursPass();
    expect(messageOf(await db.has("BackedUp", { reason: "SnapshotQuotaReached" }), "BackedUp")).toContain("quota");
    expect([...snapshots.keys()]).toEqual([automated, taken[3]]);

    // One without a backup to give up leaves its instance, and can be taken back.
    const bare = await rds.create({}, "bare");
    await bare.reaches();
    await bare.remove();
    await bare.gone();
    expect(instances.get(bare.id)?.status).toBe("available");
    expect(await client.get(Secret, "bare-admin")).toBeDefined();

    quotas.retainsAutomatedBackups = false;
    await db.remove();
    await db.gone();
    expect([...instances.keys()]).toEqual([bare.id]);
    expect([...snapshots.keys()]).toEqual([automated, expect.stringContaining(`${db.id}-final-`)]);
  },
);

test.concurrent(
  "a moment is restored, also of a deleted Database, and never a stranger's",
  slow,
  async ({ rds, databases, namespace }) => {
    await rds.runOperator();
    await databases.setPassword("app", "secret");
    const db = await rds.create({ users, rds: { parameterGroup: "tuned" } });
    expect((await db.reaches()).status?.recoveryWindow).toBeUndefined();
    const app = await db.login("app");
    const [first, second] = [2, 1].map((hours) => new Date(Date.now() - hours * 3_600_000));
    await app("CREATE TABLE notes AS SELECT 1 AS id");
    await rds.account.storeMoment(db.id, first);
    const time = second.toISOString();
    const copy = await rds.create({ users, restoreFrom: { database: "db", time } }, "copy");
    await copy.reaches("MomentNotStored");
    await app("INSERT INTO notes VALUES (2)");
    await rds.account.storeMoment(db.id, second);
    expect(conditionOf(await copy.reaches(), "Restored")?.status).toBe("True");
    expect(await (await copy.login("app"))("SELECT id FROM notes")).toEqual([{ id: 1 }, { id: 2 }]);
    expect(await copy.instance()).toMatchObject({
      PubliclyAccessible: false,
      DBParameterGroups: [{ DBParameterGroupName: "tuned" }],
    });
    await db.wakeUntil(({ status }) => expect(status?.recoveryWindow).toEqual({ from: first.toISOString(), to: time }));

    await db.remove();
    await db.gone();
    const stranger = rds.database("stranger").id;
    await createStranger(rds, stranger, `other/${namespace}/stranger`);
    await rds.account.storeMoment(stranger, first);
    const again = await rds.create({ users, restoreFrom: { database: "stranger" } }, "again");
    expect(messageOf(await again.reaches("RestoreRefused"))).toContain("no automated backups");
    await again.change({ restoreFrom: { database: "db", time: "2020-01-01T00:00:00Z" } });
    expect(messageOf(await again.reaches("RestoreRefused"))).toContain(`from ${first.toISOString()} to ${time}`);
    await again.change({ restoreFrom: { time: first.toISOString() } });
    await again.reaches();
    expect(await (await again.login("app"))("SELECT id FROM notes")).toEqual([{ id: 1 }]);
  },
);

test.concurrent("a parameter group can be named, and a restore keeps it", slow, async ({ rds }) => {
  await rds.runOperator();
  const groupOf = async (db: typeof first) => (await db.instance())?.DBParameterGroups?.[0]?.DBParameterGroupName;
  const first = await rds.create({ rds: { parameterGroup: "missing" }, backup: { enabled: true } });
  expect(messageOf(await first.reaches("CreateRefused"))).toContain("not found: missing");
  await first.change({ rds: { parameterGroup: "Tuned" } });
  const backup = await first.backedUp();
  expect([await groupOf(first), rds.writes("Modify")]).toEqual(["tuned", []]);

  await first.change({ rds: { parameterGroup: "default.postgres16" } });
  expect((await first.reaches("RebootNeeded")).status?.phase).toBe("Running");
  expect(await groupOf(first)).toBe("default.postgres16");
  const state = await first.state();
  state.awaitsReboot = false;
  await first.reaches();
  const copy = await rds.create({ restoreFrom: { snapshot: backup } }, "copy");
  await copy.reaches();
  expect(await groupOf(copy)).toBe("tuned");

  await rds.aws.modifyDBInstance({ DBInstanceIdentifier: copy.id, DBParameterGroupName: "by-hand" });
  await copy.remove();
  await copy.gone();
  const snapshot = rds.writes("DeleteDBInstance")[0]?.FinalDBSnapshotIdentifier;
  const last = await rds.create({ restoreFrom: { snapshot } }, "last");
  await last.reaches();
  expect(await groupOf(last)).toBe("by-hand");
});

test.concurrent("Extended Support is paid for only on request, and never in silence", slow, async ({ rds }) => {
  const operator = await rds.runOperator();
  const db = await rds.create({ version: "13.4", backup: { enabled: true } });
  expect(messageOf(await db.reaches("ExtendedSupportNeeded"))).toContain("spec.rds.extendedSupport");
  expect(rds.writes()).toEqual([]);
  await db.change({ rds: { extendedSupport: true } });
  const snapshot = await db.backedUp();
  // RDS would restore it, and then upgrade the major version.
  const copy = await rds.create({ version: "13.4", restoreFrom: { snapshot } }, "copy");
  await copy.reaches("ExtendedSupportNeeded");

  // Leaving it would start such an upgrade too.
  await db.change({ rds: { extendedSupport: false } });
  await db.reaches("ExtendedSupportNeeded");
  await db.change({ rds: null });
  await db.reaches();
  await db.has("StandardSupport", { status: "False", reason: "ExtendedSupportBilled" });
  const state = await db.state();
  expect([state.lifecycle, rds.writes("Modify")]).toEqual([ENROLLED, []]);

  state.version = "16.6";
  await db.change({ version: "16.6", rds: { extendedSupport: false } });
  await db.reaches();
  await db.has("StandardSupport", { status: "True" });
  expect(state.lifecycle).toBe(NOT_ENROLLED);

  // An instance on a retired version goes on working, also under a policy that cannot look versions up.
  await operator.stop();
  rds.proxy.intercept = ({ Action = "" }, answer) =>
    /Versions$/.test(Action) ? Promise.reject(denial(Action)) : answer();
  state.version = "16.4";
  await db.change({ version: "16.4" });
  await rds.runOperator();
  await db.reaches();
  await db.has("StandardSupport", { status: "Unknown", message: expect.stringContaining("not authorized") });
});

test.concurrent(
  "deletion explains protection, holds while RDS deletes, and leaves a snapshot that restores",
  slow,
  async ({ rds, databases, client }) => {
    await rds.runOperator();
    await databases.setPassword("app", "secret");
    const db = await rds.create({ users, deletionProtection: true });
    await db.reaches();
    await (await db.login("app"))("CREATE TABLE notes AS SELECT 7 AS id");
    expect((await db.instance())?.DeletionProtection).toBe(true);
    await db.change({ deletionProtection: false });
    await db.reaches();
    expect((await db.instance())?.DeletionProtection).toBe(false);

    const protect = (DeletionProtection: boolean) =>
      rds.aws.modifyDBInstance({ DBInstanceIdentifier: db.id, DeletionProtection });
    await protect(true);
    await db.runsAgain();
    await db.remove("foreground");
    expect(messageOf(await db.reaches("DeletionProtected"))).toContain("turned on in AWS");
    const state = await db.state();
    rds.account.hold();
    await protect(false);
    await db.reaches("InstanceDeleting");
    await db.runsAgain();
    expect([state.status, (await db.get()).status?.phase]).toEqual(["deleting", "Deleting"]);
    rds.account.release();
    await db.gone();
    expect(rds.writes("DeleteDBInstance")).toMatchObject([{ DeleteAutomatedBackups: "false" }]);
    expect(await client.get(Secret, "db-admin")).toBeUndefined();

    const [snapshot] = rds.account.snapshots.keys();
    const wrong = await rds.create({ engine: "mysql", restoreFrom: { snapshot } }, "wrong");
    expect(messageOf(await wrong.reaches("RestoreRefused"))).toContain("another engine");
    const spec = { users, restoreFrom: { snapshot }, deletionPolicy: "Delete", deletionProtection: true } as const;
    const copy = await rds.create(spec, "copy");
    expect(conditionOf(await copy.reaches(), "Restored")?.status).toBe("True");
    expect(await (await copy.login("app"))("SELECT id FROM notes")).toEqual([{ id: 7 }]);
    expect(rds.writes("Restore")).toMatchObject([
      { PubliclyAccessible: "false", "VpcSecurityGroupIds.VpcSecurityGroupId.1": SECURITY_GROUP },
    ]);

    await copy.remove("foreground");
    expect(messageOf(await copy.reaches("DeletionProtected"))).toContain("spec.deletionProtection");
    await copy.change({ deletionProtection: false });
    await copy.gone();
    expect([...rds.account.instances.keys(), ...rds.account.snapshots.keys()]).toEqual([snapshot]);
  },
);

test.concurrent(
  "a retained instance is taken back, also without its admin Secret",
  slow,
  async ({ rds, databases, client }) => {
    await rds.runOperator();
    await databases.setPassword("app", "secret");
    const db = await rds.create({ users, deletionPolicy: "Retain" });
    await db.reaches();
    await (await db.login("app"))("CREATE TABLE notes AS SELECT 7 AS id");
    const remove = async (cascade: string) => {
      await db.remove(cascade);
      await db.gone();
    };
    await remove("foreground");

    await rds.create({ databaseName: "other", deletionPolicy: "Delete" });
    await db.reaches("InstanceMismatch");
    await remove("background");
    await rds.create({ users, deletionPolicy: "Retain" });
    await db.reaches();
    await remove("orphan");
    expect(rds.writes().map(({ Action }) => Action)).toEqual(["CreateDBInstance"]);

    await client.delete(Secret, "db-admin");
    await rds.create({ users });
    await db.reaches();
    expect(await (await db.login("app"))("SELECT id FROM notes")).toEqual([{ id: 7 }]);
    expect(rds.writes().map(({ Action }) => Action)).toEqual([
      "CreateDBInstance",
      "ModifyDBInstance",
      "AddTagsToResource",
    ]);
  },
);

test.concurrent(
  "a terminating namespace ends, with a final snapshot or the instance left behind",
  slow,
  async ({ rds, cluster, namespace }) => {
    const doomed = cluster.client.with({ namespace: `${namespace}-doomed` });
    await cluster.client.create(Namespace, { metadata: { name: `${namespace}-doomed` } });
    // Roles would go with the namespace, so this operator watches all, and picks by a label.
    const args = [`--watch-label-selector=e2e-outside=${namespace}`];
    await rds.runOperator({ namespaces: [], args }, { rdsNamespaces: [`${namespace}-doomed`] });
    const start = async (name: string) => {
      await doomed.create(Database, {
        metadata: { name, labels: { "e2e-outside": namespace } },
        spec: {
          engine: "postgres",
          version: "16.4",
          databaseName: "app",
          provider: "aws-rds",
          backup: { enabled: false },
        },
      });
      const db = rds.database(name, `${namespace}-doomed`);
      await db.reaches();
      return db;
    };
    const [db, stopped] = await Promise.all([start("db"), start("stopped")]);
    (await stopped.state()).status = "stopped";
    await stopped.remove();
    await stopped.reaches("FinalSnapshotImpossible");

    rds.account.hold();
    await cluster.client.delete(Namespace, `${namespace}-doomed`);
    await stopped.gone();
    await until(async () => !(await doomed.get(Secret, "db-admin")));
    await db.reaches("InstanceDeleting");
    rds.account.release();
    await db.gone();
    await until(async () => !(await cluster.client.get(Namespace, `${namespace}-doomed`)));
    expect([...rds.account.instances.keys()]).toEqual([stopped.id]);
    expect([...rds.account.snapshots.keys()]).toEqual([expect.stringContaining(`${db.id}-final-`)]);
  },
);
