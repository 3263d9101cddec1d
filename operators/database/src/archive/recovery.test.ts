import { conditionOf } from "trimtab";
import { Deployment, Job, PersistentVolumeClaim, Pod, Secret, StatefulSet } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { databases } from "../controller.ts";
import { Database } from "../database.ts";
import { serverLabelsOf } from "../in-cluster/names.ts";
import { inClusterProvider } from "../in-cluster/provider.ts";

const STATUS = { subresource: "status" };
const restoreFrom = { path: "s3://bucket/old", time: "2031-05-01T03:00:00Z", credentialsSecret: "store" };

async function scene(spec: object, ready = false) {
  const real = inClusterProvider(async () => ({ image: "operator:1" }));
  const providers = { "in-cluster": { ...real, backUp: (run) => real.backUp(run, ready) } };
  const { client, reconcile } = inMemory(databases, { defaultProvider: "in-cluster", providers });
  const setKeys = (accessKeyId) =>
    client.apply(Secret, { metadata: { name: "store" }, stringData: { accessKeyId, secretAccessKey: "b" } });
  await setKeys("a");
  const database = await client.create(Database, {
    metadata: { name: "db" },
    spec: { engine: "postgres", version: "16.4", databaseName: "app", ...spec },
  });
  const settle = async (type = "Restored") => {
    for (let runs = 0; runs < 3; runs++) await reconcile("db");
    const current = await client.get(Database, "db");
    const [jobs, servers] = [await client.list(Job), await client.list(StatefulSet)];
    return { ...conditionOf(current, type), phase: current.status.phase, jobs: jobs.length, servers: servers.length };
  };
  const endJob = async (exitCode: number, message: string) => {
    const [{ apiVersion, kind, metadata }] = await client.list(Job);
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
    await client.create(Pod, { metadata: { name: "job", labels: metadata.labels, ownerReferences } });
    const terminated = { exitCode, message, reason: "Error", finishedAt: new Date().toISOString() };
    const containerStatuses = [{ name: "store", state: { terminated } }];
    await client.patch(Pod, "job", { status: { phase: exitCode ? "Failed" : "Succeeded", containerStatuses } }, STATUS);
    const conditions = [{ type: exitCode ? "Failed" : "Complete", status: "True" }];
    await client.patch(Job, metadata.name, { status: { conditions } }, STATUS);
  };
  return { client, database, setKeys, settle, endJob };
}

test("no server starts until the Job has filled the first volume, even if the status is lost", async () => {
  const { client, settle, endJob } = await scene({ restoreFrom });
  expect(await settle()).toMatchObject({ reason: "Restoring", jobs: 1, servers: 0 });
  await client.patch(Database, "db", { status: null }, STATUS);
  expect(await settle()).toMatchObject({ reason: "Restoring", jobs: 1, servers: 0 });
  await endJob(0, "");
  expect(await settle()).toMatchObject({ servers: 1 });
  expect((await client.get(PersistentVolumeClaim, "data-db-0")).metadata.annotations).not.toHaveProperty([
    "db.example.com/recovering",
  ]);
});

test("a time outside the window is refused, and without restoreFrom the Database starts empty", async () => {
  const { client, settle, endJob } = await scene({ restoreFrom });
  await settle();
  await endJob(1, "OutsideWindow: from then to now.");
  expect(await settle()).toMatchObject({
    reason: "OutsideWindow",
    message: "from then to now.",
    phase: "Failed",
    servers: 0,
  });
  await client.patch(Database, "db", { spec: { restoreFrom: null } });
  expect(await settle()).toMatchObject({ jobs: 0, servers: 1 });
});

test("a refusal is not repeated while a Job restores the corrected time", async () => {
  const { client, settle, endJob } = await scene({ restoreFrom });
  await settle();
  await endJob(1, "OutsideWindow: from then to now.");
  await settle();
  await client.patch(Database, "db", { spec: { restoreFrom: { time: "2031-05-02T03:00:00Z" } } });
  expect(await settle()).toMatchObject({ reason: "Restoring", phase: "Provisioning", jobs: 1 });
});

test.for([
  ["an earlier Database's first claim", "data-db-0", true, { servers: 1 }],
  ["another of its claims", "data-db-2", true, { servers: 1 }],
  ["a stranger's claim", "data-db-0", false, { servers: 0, reason: "ClaimExists" }],
])("nothing is restored over %s", async ([, name, isOurs, expected]) => {
  const { client, database, settle } = await scene({ restoreFrom });
  await client.create(PersistentVolumeClaim, { metadata: { name, labels: isOurs ? serverLabelsOf(database) : {} } });
  expect(await settle()).toMatchObject({ jobs: 0, ...expected });
});

test("MySQL refuses a time by name", async () => {
  const { settle } = await scene({
    engine: "mysql",
    version: "8.4",
    restoreFrom: { database: "old", time: restoreFrom.time },
  });
  expect(await settle()).toMatchObject({
    phase: "Failed",
    message: expect.stringContaining("restoreFrom.time"),
    servers: 0,
  });
});

test("new keys or a new path restart the archiver and no server, and the old window goes", async () => {
  const { client, settle, setKeys } = await scene(
    { backup: { storagePath: "s3://bucket", credentialsSecret: "store" } },
    true,
  );
  const templates = async () => [
    (await client.get(Deployment, "db-archiver"))?.spec.template,
    (await client.get(StatefulSet, "db")).spec.template,
  ];
  expect(await settle("WalArchived")).toMatchObject({ status: "False", reason: "Starting" });
  const recoveryWindow = { from: restoreFrom.time, to: restoreFrom.time, path: "s3://bucket/old/archive/" };
  await client.patch(Database, "db", { status: { recoveryWindow } }, STATUS);
  for (const change of [
    () => setKeys("new"),
    () => client.patch(Database, "db", { spec: { backup: { storagePath: "s3://other" } } }),
  ]) {
    const [archiver, servers] = await templates();
    await change();
    await settle();
    expect(await templates()).toEqual([expect.not.objectContaining(archiver), servers]);
  }
  expect((await client.get(Database, "db")).status.recoveryWindow).toBeUndefined();

  await client.patch(Database, "db", { spec: { backup: { enabled: false } } });
  expect(await settle("WalArchived")).not.toHaveProperty("reason");
  expect(await client.list(Deployment)).toEqual([]);
});
