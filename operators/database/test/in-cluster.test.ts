import { conditionOf } from "trimtab";
import { Pod, Secret, Service, StatefulSet, secretValue } from "trimtab/kinds";
import { type Cluster, eventually, runOperator, startCluster } from "trimtab/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Database } from "../src/database.ts";
import { ALERTS } from "../src/monitoring/alerts.ts";
import operator from "../src/operator.ts";

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ crds: [Database], context: false });
});
afterAll(() => cluster.stop());

async function scene(spec: object) {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  const kubectl = (...args: string[]) => cluster.kubectl(["-n", namespace, ...args]);
  await kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
  const running = await runOperator(cluster, operator, { namespaces: [namespace] });
  const create = (name = "db") =>
    client.create(Database, {
      metadata: { name },
      spec: { databaseName: "app", deletionPolicy: "Retain", backup: { enabled: false }, ...spec },
    });
  const has = (type: string, expected: object) =>
    eventually(async () => expect(conditionOf(await client.get(Database, "db"), type)).toMatchObject(expected));
  const metrics = async () => (await running.fetch("/metrics")).text();
  await create();
  return { metrics, client, kubectl, create, has, [Symbol.asyncDispose]: () => running.stop() };
}

test.concurrent("three restricted pods are made, and adopted again after --cascade=orphan", async () => {
  await using db = await scene({ engine: "postgres", version: "16.4" });
  const uids = async () => (await db.client.list(Pod)).map(({ metadata }) => metadata.uid);
  await eventually(async () => expect(await uids()).toHaveLength(3));
  // Simulated pods are ready, and have no server.
  await db.has("Ready", { reason: "Starting", message: expect.stringContaining("db-2 is not up") });
  const before = await uids();

  await db.kubectl("delete", "database", "db", "--cascade=orphan");
  const { metadata } = await db.create();
  await eventually(async () => {
    const set = await db.client.get(StatefulSet, "db");
    expect(set?.metadata.annotations?.["trimtab.dev/child"]).toContain(metadata.uid);
  });
  expect(await uids()).toEqual(before);
});

test.concurrent("a pod that cannot be made, or gets no volume, says why", async () => {
  await using db = await scene({ engine: "postgres", version: "16.4", storageClassName: "missing" });
  const unbound = /Pod db-0 cannot run: Claim data-db-0 has no volume: .*"missing" not found/;
  await db.has("Ready", { message: expect.stringMatching(unbound) });

  await db.kubectl("create", "quota", "none", "--hard=pods=0");
  await eventually(async () => {
    await db.client.delete(Pod, "db-2");
    const { message } = conditionOf(await db.client.get(Database, "db"), "Ready") ?? {};
    expect(message).toMatch(/A pod cannot be created: .*quota: none/);
  });
});

test.concurrent("pods keep apart by node and zone, also beside an affinity for nodes", async () => {
  const preference = { matchExpressions: [{ key: "pool", operator: "Exists" }] };
  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference }] };
  await using db = await scene({ engine: "postgres", version: "16.4", affinity: { nodeAffinity } });
  const apart = ["kubernetes.io/hostname", "topology.kubernetes.io/zone"].map((topologyKey) => ({
    podAffinityTerm: { topologyKey },
  }));
  await eventually(async () =>
    expect((await db.client.get(Pod, "db-0"))?.spec?.affinity).toMatchObject({
      nodeAffinity,
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: apart },
    }),
  );
});

test.concurrent("a Database goes without its read Service while another has the name, and then gets it", async () => {
  await using db = await scene({ engine: "postgres", version: "16.4", highAvailability: false });
  const readHostOf = async (name: string) => {
    const secret = await eventually(async () => (await db.client.get(Secret, `${name}-connection`)) ?? false);
    return secretValue(secret, "readHost");
  };
  expect(await readHostOf("db")).toMatch(/^db-read\./);

  await db.create("shop-read");
  await readHostOf("shop-read");
  await db.create("shop");
  expect(await readHostOf("shop")).toBeUndefined();
  await eventually(async () =>
    expect(conditionOf(await db.client.get(Database, "shop"), "ReadServiceCreated")?.reason).toBe("NameClash"),
  );
  const selected = async () => (await db.client.get(Service, "shop-read"))?.spec?.selector?.["db.example.com/database"];
  expect(await selected()).toBe("shop-read");

  await db.client.delete(Database, "shop-read");
  await eventually(async () => expect(await readHostOf("shop")).toMatch(/^shop-read\./));
  expect(await selected()).toBe("shop");
});

test.concurrent("the operator has each metric that an alert names, and a Database's series go with it", async () => {
  await using db = await scene({ engine: "mysql", version: "8.4" });
  await eventually(async () => expect(await db.metrics()).toMatch(/^database_writable\{.*name="db"\} 1$/m));
  await eventually(async () => expect(await db.metrics()).toMatch(/^database_certificate_expiry\w+\{.*\} \d{10}$/m));
  const text = await db.metrics();
  const named = ALERTS.flatMap(({ expr }) => expr.match(/database_\w+/g) ?? []);
  expect(named.length).toBeGreaterThan(ALERTS.length);
  for (const name of named) expect(text).toContain(`# TYPE ${name} gauge`);
  // Simulated pods have no server to ask.
  expect(text).not.toMatch(/^database_(disk|memory|connections|last_backup)/m);

  await db.client.delete(Database, "db");
  await eventually(async () => expect(await db.metrics()).not.toMatch(/^database_/m));
});

test.concurrent("supervision lasts as long as a deletion does", async () => {
  await using db = await scene({ engine: "mysql", version: "8.4", deletionProtection: true });
  await db.has("Writable", { status: "True" });
  await db.has("HighlyAvailable", { reason: "Unsupported" });
  await db.kubectl("delete", "database", "db", "--cascade=foreground", "--wait=false");
  await db.has("Ready", { reason: "DeletionProtected" });

  await db.client.patch(StatefulSet, "db", { spec: { replicas: 0 } });
  await db.has("Writable", { status: "False", message: expect.stringContaining("db-0") });
  await db.client.patch(Database, "db", { spec: { deletionProtection: false } });
  await eventually(async () => expect(await db.client.get(Database, "db")).toBeUndefined());
});
