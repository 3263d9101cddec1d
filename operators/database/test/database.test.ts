import { fileURLToPath } from "node:url";
import { conditionOf } from "trimtab";
import { Pod } from "trimtab/kinds";
import { type Cluster, eventually, runOperator, startCluster } from "trimtab/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Database } from "../src/database.ts";
import operator from "../src/operator.ts";

const path = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));
let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ crds: [Database], context: false });
});
afterAll(() => cluster.stop());

const minimal = { engine: "postgres", version: "15.3", databaseName: "shop" } as const;

test("a Database names the Secrets that it waits for, and goes on when they appear", async () => {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  const kubectl = (...args: string[]) => cluster.kubectl(["-n", namespace, ...args]);
  await kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
  await using _running = await runOperator(cluster, operator, { bundle: path("dist/operator.mjs") });
  const users = ["first", "second"].map((name) => ({ username: name, passwordSecret: name }));
  await client.create(Database, { metadata: { name: "shop" }, spec: { ...minimal, users } });
  const shows = (phase: string, message: RegExp) =>
    eventually(async () => {
      const database = await client.get(Database, "shop");
      expect(conditionOf(database, "Ready")?.message).toMatch(message);
      expect(database?.status).toMatchObject({ phase, endpoint: `shop.${namespace}.svc`, port: 5432 });
    });

  await shows("Pending", /Secret first does not exist; Secret second does not exist/);
  await kubectl("create", "secret", "generic", "first", "--from-literal=password=one");
  await kubectl("create", "secret", "generic", "second", "--from-literal=pass=two");
  await shows("Pending", /passwords: Secret second has no key "password"/);
  await kubectl("patch", "secret", "second", "-p", '{"stringData":{"password":"two"}}');
  await shows("Provisioning", /^(?!.*Secret)/);
  await eventually(async () => expect(await client.list(Pod)).toHaveLength(3));
  expect(await kubectl("get", "db")).toMatch(/^NAME +ENGINE +VERSION +PHASE +ENDPOINT +AGE/);

  await kubectl("apply", "--dry-run=server", "-f", path("config/samples/database.yaml"));
  await kubectl("delete", "db", "shop");
  const left = await kubectl("get", "sts,secret,pvc", "-o", "name");
  expect(left.trim().split("\n")).toEqual([
    ...["first", "second", "shop-admin", "shop-tls", "shop-tls-ca"].map((name) => `secret/${name}`),
    ...[0, 1, 2].map((ordinal) => `persistentvolumeclaim/data-shop-${ordinal}`),
  ]);
});

const create = (spec: object, name = "a", dryRun = true) =>
  cluster.client.create(Database, { metadata: { name }, spec: { ...minimal, ...spec } }, { dryRun });
const user = (username: string) => ({ users: [{ username, passwordSecret: "a" }] });

test("the defaults", async () => {
  expect((await create(user("a"))).spec).toEqual({
    ...minimal,
    storageGB: 1,
    instanceSize: "small",
    highAvailability: true,
    users: [{ username: "a", role: "readonly", passwordSecret: "a" }],
    backup: { enabled: true, interval: "24h", retentionDays: 7 },
    deletionPolicy: "Snapshot",
    deletionProtection: false,
  });
});

test.for<[object, string]>([
  [{ version: "15" }, "spec.version"],
  [{ storageGB: 65_537 }, "spec.storageGB"],
  [{ parameters: { work_mem: "8MB", FSync: "off" } }, "FSync cannot be in spec.parameters"],
  [{ parameters: { "a = 1\nfsync": "off" } }, "is not the name of a parameter"],
  [{ engine: "mysql", parameters: { "innodb-flush-log-at-trx-commit": 2 } }, "trx-commit cannot be in spec.parameters"],
  [{ engine: "mysql", extensions: ["pg_trgm"] }, "spec.extensions is only for PostgreSQL"],
  [{ extensions: ["pg_trgm", "plpython3u"] }, "plpython3u is refused"],
  [{ resources: { limits: { memory: "100Mi" } } }, "at least 256Mi of memory"],
  [{ engine: "mysql", resources: { requests: { memory: 300_000_000 } } }, "at least 512Mi of memory"],
  [{ provider: "aws-rds", parameters: { work_mem: "8MB" } }, "spec.rds.parameterGroup"],
  [{ provider: "aws-rds", resources: {} }, "spec.instanceSize"],
  [{ databaseName: "Template1" }, "is reserved"],
  [{ databaseName: "é".repeat(32) }, "at most 63 bytes"],
  [{ databaseName: "a\nb" }, "spec.databaseName"],
  [{ engine: "mysql", databaseName: "_%\\".repeat(11) }, "at most 64 characters"],
  [{ engine: "mysql", ...user("a".repeat(33)) }, "at most 32 characters"],
  [user("trimtab_admin"), "is reserved"],
  [{ users: [...user("a").users, ...user("a").users] }, "Duplicate value"],
  [{ provider: "aws-rds", tls: { allowPlaintext: false } }, "tls does not apply on RDS"],
  [{ backup: { interval: "30m" } }, "spec.backup.interval"],
  [{ backup: { retentionDays: 31 } }, "spec.backup.retentionDays"],
  [{ backup: { storagePath: "/backups" } }, "spec.backup.storagePath"],
  [
    { engine: "mysql", restoreFrom: { path: "s3://bucket", time: "2030-01-31T09:30:00Z" } },
    "MySQL in the cluster has no",
  ],
  [{ restoreFrom: {} }, "one of path, snapshot and database"],
  [{ restoreFrom: { snapshot: "a", time: "2030-01-31T09:30:00Z" } }, "not with snapshot"],
  [{ restoreFrom: { database: "a", time: "2030-01-31 09:30" } }, "restoreFrom.time"],
  [{ restoreFrom: { database: "a", time: "2030-01-31t09:30:00z" } }, "restoreFrom.time"],
  [{ restoreFrom: { database: "a", time: "2030-01-31T09:30:00,5Z" } }, "restoreFrom.time"],
])("the API server refuses %j", async ([spec, message]) => {
  await expect(create(spec)).rejects.toThrow(message);
});

test.for(["postgres", "mysql"])("the API server takes as much tuning as %s may have", async (engine) => {
  const parameters = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${"a".repeat(60)}${n}`, n]));
  const spec = {
    parameters,
    storageGB: 65_536,
    resources: { requests: { memory: "64Mi" }, limits: { memory: "1Gi" } },
  };
  expect((await create({ engine, ...spec })).spec).toMatchObject(spec);
});

test("what would strand the data cannot be changed", async () => {
  await create({ storageGB: 5 }, "fixed", false);
  const change = (spec: object) => cluster.client.patch(Database, "fixed", { spec });
  for (const spec of [{ engine: "mysql" }, { databaseName: "b" }, { provider: "aws-rds" }, { storageClassName: "b" }])
    await expect(change(spec)).rejects.toThrow(Object.keys(spec)[0]);
  for (const storageGB of [4, null]) await expect(change({ storageGB })).rejects.toThrow("can only grow");
  expect((await change({ storageGB: 6 })).spec.storageGB).toBe(6);
});
