import { fileURLToPath } from "node:url";
import { conditionOf } from "trimtab";
import { LimitRange, Pod } from "trimtab/kinds";
import { type Cluster, eventually, runOperator, startCluster } from "trimtab/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import operator from "../src/operator.ts";
import { RedisCache } from "../src/rediscache.ts";

const path = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));
let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ crds: [RedisCache], context: false });
});
afterAll(() => cluster.stop());

test("the sample yields its children, and says that it awaits the simulated pods", async () => {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  const kubectl = (...args: string[]) => cluster.kubectl(["-n", namespace, ...args]);
  await kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
  await using _running = await runOperator(cluster, operator, { bundle: path("dist/operator.mjs") });
  await kubectl("apply", "-f", path("config/samples/rediscache.yaml"));

  await eventually(async () => {
    expect(await client.list(Pod)).toHaveLength(3);
    const cache = await client.get(RedisCache, "sessions");
    expect(cache?.status).toMatchObject({ phase: "Pending", replicas: 0 });
    expect(conditionOf(cache, "Ready")?.message).toMatch(/^0 of 3 pods answer.* sessions-0: ./);
  });
  const children = await kubectl("get", "sts,svc,cm,secret,pdb,pvc", "-l", "app=redis,redis_cr=sessions", "-o", "name");
  expect(children.trim().split("\n")).toEqual([
    "statefulset.apps/sessions",
    ...["sessions", "sessions-master", "sessions-replicas"].map((name) => `service/${name}`),
    "configmap/sessions-config",
    ...["connection", "credentials", "tls", "tls-ca", "users"].map((name) => `secret/sessions-${name}`),
    "poddisruptionbudget.policy/sessions",
    ...[0, 1, 2].map((ordinal) => `persistentvolumeclaim/data-sessions-${ordinal}`),
  ]);
  expect(await kubectl("get", "rediscache")).toMatch(/^NAME +PHASE +MASTER +REPLICAS +VERSION +AGE/);

  await kubectl("delete", "rediscache", "sessions");
  expect(await kubectl("get", "pvc", "-o", "name")).toContain("data-sessions-2");
});

test("says why a pod cannot be made, and why one has no volume", async () => {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  await using _running = await runOperator(cluster, operator, { bundle: path("dist/operator.mjs") });
  const says = (name: string, cause: RegExp) =>
    eventually(async () => expect(conditionOf(await client.get(RedisCache, name), "Ready")?.message).toMatch(cause));
  const limits = [{ type: "Container", max: { memory: "1Gi" } }];
  await client.create(LimitRange, { metadata: { name: "small" }, spec: { limits } });
  const masterConfig = { resources: { limits: { memory: "2Gi" } } };
  await client.create(RedisCache, { metadata: { name: "large" }, spec: { version: "7.2", masterConfig } });
  const persistence = { enabled: true, storageClassName: "absent" };
  await client.create(RedisCache, { metadata: { name: "lost" }, spec: { version: "7.2", persistence } });
  await says("large", /forbidden: maximum memory usage per Container is 1Gi/);
  await says("lost", /data-lost-0 has no volume: .*"absent" not found/);
  await client.delete(RedisCache, "large");
  await client.delete(RedisCache, "lost");
  await eventually(async () => expect(await client.list(RedisCache)).toEqual([]));
});

const create = (spec: object, name = "a", dryRun = true) =>
  cluster.client.create(RedisCache, { metadata: { name }, spec: { version: "6.2", ...spec } }, { dryRun });

test.for<[object, string]>([
  [{ version: "6.0.20" }, "6.2 or later"],
  [{ version: "latest" }, "spec.version"],
  [{ replicas: 0 }, "spec.replicas"],
  [{ slaveConfig: { config: { slaveof: "a 1" } } }, "cannot set slaveof, which the operator manages"],
  [{ masterConfig: { config: { "tls-auth-clients": "yes" } } }, "cannot set a key that starts with tls-"],
  [{ tls: { secretName: "a-tls" } }, "cannot be NAME-tls"],
])("the API server refuses %j", async ([spec, message]) => {
  await expect(create(spec)).rejects.toThrow(message);
});

test("the API server refuses a long name, and turning persistence on", async () => {
  await expect(create({}, "a".repeat(53))).rejects.toThrow("name");
  await create({}, "plain", false);
  const patch = cluster.client.patch(RedisCache, "plain", { spec: { persistence: { enabled: true } } });
  await expect(patch).rejects.toThrow(/persistence.*enabled/);
});
