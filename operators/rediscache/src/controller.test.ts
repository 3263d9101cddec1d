import type { InputOf } from "trimtab";
import { Namespace, PersistentVolumeClaim, Secret, Service, StatefulSet } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { redisCaches } from "./controller.ts";
import { RedisCache } from "./rediscache.ts";

async function given(spec: Partial<InputOf<typeof RedisCache>["spec"]>) {
  const { client, reconcile } = inMemory(redisCaches, { metrics: { record() {}, failedOver() {}, forget() {} } });
  await client.create(RedisCache, { metadata: { name: "c" }, spec: { version: "7.2", ...spec } });
  const container = async () => (await client.get(StatefulSet, "c"))?.spec?.template.spec?.containers[0];
  const claim = (name: string) =>
    client.create(PersistentVolumeClaim, { metadata: { name, labels: { app: "redis", redis_cr: "c" } } });
  return { client, container, claim, run: () => reconcile("c") };
}

test("says what it awaits, keeps polling, and writes nothing the second time", async () => {
  const { run } = await given({ replicas: 3 });
  const { reason, nextRunInMs } = await run();
  expect(reason).toBe("AwaitingPods");
  expect(nextRunInMs).toBeLessThanOrEqual(2000);
  expect((await run()).writes).toEqual([]);
});

test("each pod gets the larger of the roles' resources", async () => {
  const { run, container } = await given({
    masterConfig: { resources: { requests: { cpu: "100m", memory: "1Gi" }, limits: { cpu: 1 } } },
    slaveConfig: { resources: { requests: { cpu: "0.5" }, limits: { cpu: "900m", memory: "512Mi" } } },
  });
  await run();
  expect((await container())?.resources).toEqual({
    requests: { cpu: "0.5", memory: "1Gi" },
    limits: { cpu: 1, memory: "1Gi" },
  });
});

test("only checked values reach the command line", async () => {
  const config = { "io-threads": 2, "tcp-backlog": "1\nport 1", REQUIREPASS: "x", hz: 20 };
  const { run, container } = await given({ masterConfig: { config } });
  const { resource } = await run();
  expect((await container())?.args?.slice(4)).toEqual(["--io-threads", "2"]);
  const { message } = resource?.status?.conditions?.find(({ type }) => type === "ConfigApplied") ?? {};
  expect(message).toContain("tcp-backlog: must be");
  expect(message).toContain('"REQUIREPASS": not a');
});

test.for([
  ["7.2.4", "7.2.1", "7.2.1"],
  ["7.2.4", "7.0", "7.2.4"],
  ["8.10", "8.8-alpine", "8.10"],
  ["7.4", "8.0", "8.0"],
])("after %s, asking for %s runs %s", async ([ran, version, tag]) => {
  const { client, run, container } = await given({ version });
  await client.patch(RedisCache, "c", { status: { version: ran } }, { subresource: "status" });
  await run();
  expect((await container())?.image).toBe(`redis:${tag}`);
});

test("waits for passwordSecret, and then passes the password on as text", async () => {
  const { client, run } = await given({ passwordSecret: "mine" });
  expect((await run()).reason).toBe("SecretMissing");
  await client.create(Secret, { metadata: { name: "mine" }, stringData: { password: 'p@ss "\n' } });
  await run();
  const read = async (name: string, key: string) => atob((await client.get(Secret, name))?.data?.[key] ?? "");
  expect(decodeURIComponent(new URL(await read("c-connection", "url")).password)).toBe('p@ss "\n');
  expect(await read("c-users", "users.conf")).not.toContain("p@ss");
});

test("a deleted NAME-credentials comes back with the passwords that the pods and clients have", async () => {
  const { client, run } = await given({});
  await run();
  const secrets = async () => Promise.all(["credentials", "users", "connection"].map(dataOf));
  const dataOf = async (name: string) => (await client.get(Secret, `c-${name}`))?.data;
  const before = await secrets();
  await client.delete(Secret, "c-credentials");
  await run();
  expect(await secrets()).toEqual(before);
});

test("takes no password from a stranger's Secret, nor keeps the one of passwordSecret", async () => {
  const { client, run } = await given({ passwordSecret: "mine" });
  await client.create(Secret, { metadata: { name: "mine" }, stringData: { password: "mine" } });
  await client.create(Secret, { metadata: { name: "c-users" }, stringData: { "users.conf": 'masterauth "\\x61"' } });
  await run();
  await client.delete(Secret, "c-credentials");
  await run();
  const { operator = "", password = "" } = (await client.get(Secret, "c-credentials"))?.data ?? {};
  expect([atob(operator).length, atob(password).length]).toEqual([56, 48]);
});

test("replaces, once, an operator password that clients could read", async () => {
  const { client, run } = await given({});
  await run();
  await client.patch(Secret, "c-credentials", { data: { operator: btoa("known") } });
  const stored = async () => (await client.get(Secret, "c-credentials"))?.data ?? {};
  const before = await stored();
  await run();
  const after = await stored();
  expect(after).toMatchObject({ former: before.operator, password: before.password });
  expect(after.operator).not.toBe(before.operator);
  expect((await run()).writes).toEqual([]);
});

test("prefers separate nodes and zones", async () => {
  const { client, run } = await given({});
  await run();
  const { spec } = (await client.get(StatefulSet, "c"))?.spec?.template ?? {};
  expect(spec?.topologySpreadConstraints).toMatchObject([
    { topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway" },
    { topologyKey: "topology.kubernetes.io/zone", whenUnsatisfiable: "ScheduleAnyway" },
  ]);
});

test("supervises the pods even while a child's name is taken", async () => {
  const { client, run } = await given({});
  await client.create(Service, { metadata: { name: "c-replicas" } });
  const { reason, resource } = await run();
  expect(reason).toBe("NameClash");
  expect(resource?.status?.replicas).toBe(0);
});

test("starts a pod for every volume that an earlier cache left", async () => {
  const { client, run, claim } = await given({ persistence: { enabled: true } });
  await claim("data-c-2");
  await run();
  expect((await client.get(StatefulSet, "c"))?.spec?.replicas).toBe(3);
});

test.for([
  ["Retain", "Background", ["data-c-0", "other"]],
  ["Delete", "Background", ["other"]],
  ["Delete", "Orphan", ["data-c-0", "other"]],
] as const)("whenDeleted %s, deleted as %s, leaves %j", async ([whenDeleted, propagationPolicy, left]) => {
  const { client, run, claim } = await given({ persistence: { enabled: true, whenDeleted } });
  await Promise.all([claim("data-c-0"), claim("other")]);
  await run();
  await client.delete(RedisCache, "c", { propagationPolicy });
  await run();
  expect(await client.get(RedisCache, "c")).toBeUndefined();
  expect((await client.list(PersistentVolumeClaim)).map(({ metadata }) => metadata.name)).toEqual(left);
});

test.for([
  { name: "take the ids of OpenShift if they were refused", ran: undefined, ids: { runAsUser: 5000, fsGroup: 5000 } },
  { name: "keep the ids that they have run with", ran: "7.2", ids: { runAsUser: 999, runAsGroup: 999, fsGroup: 999 } },
])("pods $name", async ({ ran, ids }) => {
  const { client, run } = await given({});
  const template = async () => (await client.get(StatefulSet, "c"))?.spec?.template;
  await run();
  const before = await template();
  await client.patch(RedisCache, "c", { status: { version: ran } }, { subresource: "status" });
  const annotations = { "openshift.io/sa.scc.uid-range": "5000/10" };
  await client.apply(Namespace, { metadata: { name: "default", annotations } });
  await run();
  const after = await template();
  expect(after?.spec?.securityContext).toEqual({ ...ids, runAsNonRoot: true, seccompProfile: expect.anything() });
  expect(JSON.stringify(after?.metadata) === JSON.stringify(before?.metadata)).toBe(Boolean(ran));
});

test("a pause ends the polling, and says that failover has stopped", async () => {
  const { client, run } = await given({ replicas: 3 });
  await run();
  await client.patch(RedisCache, "c", { metadata: { annotations: { "trimtab.dev/paused": "true" } } });
  const { resource, message, nextRunInMs } = await run();
  expect([resource?.status?.phase, nextRunInMs]).toEqual(["Paused", undefined]);
  expect(message).toContain("Failover has stopped too");
  expect(resource?.status?.conditions).toContainEqual(
    expect.objectContaining({ type: "Available", status: "Unknown" }),
  );
});
