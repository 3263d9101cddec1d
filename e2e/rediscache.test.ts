import { conditionOf } from "trimtab";
import { PersistentVolumeClaim, Pod, Secret } from "trimtab/kinds";
import { expect } from "vitest";
import { safeMaxMemory } from "../operators/rediscache/src/memory.ts";
import { RedisCache } from "../operators/rediscache/src/rediscache.ts";
import { redisTest, until } from "./support/rediscache/cache.ts";

const test = redisTest();
const slow = { timeout: 420_000 };

test.concurrent.for(["inside", "outside"])(
  "three pods replicate behind a password, with the operator %s the cluster",
  slow,
  async (where, { caches, client, kubectl, namespace }) => {
    await kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted");
    if (where === "outside") await caches.runOutside();
    const given = (password: string) => client.apply(Secret, { metadata: { name: "mine" }, stringData: { password } });
    await given("first");
    const cache = await caches.start({ passwordSecret: "mine" });
    const as = async (password: string, host: string, ...args: string[]) =>
      kubectl("exec", "cache-0", "--", "env", `REDISCLI_AUTH=${password}`, "redis-cli", "-h", host, ...args);

    const { master = "", ...status } = (await cache.get()).status ?? {};
    expect(status).toMatchObject({ phase: "Running", replicas: 3 });
    expect(conditionOf(await cache.get(), "HighlyAvailable")).toMatchObject({ status: "False", reason: "SharedNode" });
    expect(await as("first", master, "info", "replication")).toMatch(/role:master\s+connected_slaves:2/);
    await until(async () => expect(await as("first", "cache-master", "set", "a", "1")).toBe("OK\n"));
    for (const pod of ["cache-0", "cache-1", "cache-2"]) {
      await until(async () => expect(await cache.cli(pod, "get", "a")).toBe("1"));
      expect(await cache.sh(pod, "unset REDISCLI_AUTH; redis-cli get a")).toContain("NOAUTH");
    }
    await until(async () => expect(await as("first", "cache-replicas", "role")).toMatch(/^slave/));

    const second = 'se "cond\n#é';
    await given(second);
    await until(async () => expect(await as(second, "cache-master", "get", "a")).toBe("1\n"));
    expect(await as("first", "cache-master", "get", "a")).toContain("NOAUTH");
  },
);

test.concurrent(
  "a new authority, an upgrade, a restart for config and TLS alone, and scaling 3, 5, 2 lose no write",
  slow,
  async ({ caches, client }) => {
    const cache = await caches.start({ persistence: { enabled: true } });
    const writer = await cache.startWriter(0);
    const mostRouted = cache.watchRouting();
    const everywhere = async (...args: string[]) =>
      Promise.all((await cache.pods()).map(({ metadata }) => cache.cli(metadata.name, ...args)));

    // The writer verifies the server, with the ca.crt that it read as it started.
    const served = async () => conditionOf(await cache.get(), "CertificateServed");
    const first = await until(async () => (await served().then((is) => is?.status === "True" && is.message)) || false);
    await client.patch(RedisCache, "cache", { metadata: { annotations: { "cache.example.com/rotate-ca": "1" } } });
    await until(async () => {
      expect(await served()).toMatchObject({ status: "True", message: expect.not.stringContaining(first) });
    });
    expect((await writer.audit()).lost).toEqual([]);
    expect(await writer.progress()).toMatchObject({ held: "ready", certificateErrors: [] });
    expect(await cache.epoch()).toBe(1);

    await cache.change({ version: "7.2" });
    await cache.reaches();
    for (const info of await everywhere("info", "server")) expect(info).toContain("redis_version:7.2.");
    expect((await writer.audit()).lost).toEqual([]);

    await cache.change({ masterConfig: { config: { "tcp-backlog": 300 } }, tls: { allowPlaintext: false } });
    expect(conditionOf(await cache.reaches(), "PlaintextRefused")?.status).toBe("True");
    expect(await everywhere("config", "get", "port")).toEqual(Array(3).fill("port\n0"));
    expect(await everywhere("config", "get", "tcp-backlog")).toEqual(Array(3).fill("tcp-backlog\n300"));
    expect((await writer.audit()).lost).toEqual([]);

    await cache.change({ replicas: 5 });
    expect((await cache.reaches()).status).toMatchObject({ replicas: 5, replication: { acks: 2 } });
    // The operator never prefers a pod that is about to go, so the test records the handover for it.
    const epoch = await cache.epoch();
    const replication = { state: "HandingOver", successor: "cache-4", since: new Date().toISOString() } as const;
    await client.patch(RedisCache, "cache", { status: { replication } }, { subresource: "status" });
    await cache.passes(epoch);
    await cache.reaches();
    expect(await cache.master()).toBe("cache-4");

    await cache.change({ replicas: 2 });
    expect((await cache.reaches()).status).toMatchObject({ replicas: 2, replication: { acks: 0 } });
    await until(async () => expect(await cache.pods()).toHaveLength(2));
    expect((await writer.audit()).lost).toEqual([]);
    expect((await writer.progress()).certificateErrors).toEqual([]);
    expect(await mostRouted()).toBe(1);

    await cache.change({ version: "7.0" });
    await cache.reaches("DowngradeRefused");
    expect((await cache.pods()).map(({ spec }) => spec?.containers[0]?.image)).toEqual(["redis:7.2", "redis:7.2"]);
  },
);

test.concurrent("volumes grow, refusals have names, and failover goes on", slow, async ({ caches, client }) => {
  const cache = await caches.start({ persistence: { enabled: true, whenDeleted: "Delete" } });
  const writer = await cache.startWriter(1);
  const sizes = async () =>
    (await client.list(PersistentVolumeClaim)).map(({ spec }) => spec?.resources?.requests?.storage);

  await cache.change({ persistence: { capacity: "2Gi" } });
  await cache.reaches();
  expect(await sizes()).toEqual(["2Gi", "2Gi", "2Gi"]);
  await expect(cache.change({ persistence: { enabled: false } })).rejects.toThrow(/persistence.*enabled/);
  await cache.change({ persistence: { capacity: "1Gi" } });
  expect(conditionOf(await cache.reaches("CapacityRefused"), "Ready")?.message).toContain("cannot shrink to 1Gi");

  const epoch = await cache.epoch();
  await cache.kill(await cache.master());
  await cache.passes(epoch);
  expect((await writer.audit()).lostConfirmed).toEqual([]);
  expect(await sizes()).toEqual(["2Gi", "2Gi", "2Gi"]);

  await client.delete(RedisCache, "cache");
  await until(async () => expect(await sizes()).toEqual([]));
});

test.concurrent("config follows the role, stays text, and takes nothing down", slow, async ({ caches, client }) => {
  const title = '{title} "a\nport 1';
  const cache = await caches.start({
    replicas: 2,
    masterConfig: { resources: { limits: { memory: "128Mi" } }, config: { "proc-title-template": title, hz: 20 } },
  });
  const setting = async (pod: string, key: string) =>
    (await cache.cli(pod, "config", "get", key)).slice(key.length + 1);
  expect(await setting("cache-0", "proc-title-template")).toBe(title);
  expect(await setting("cache-0", "maxmemory")).toBe(String(safeMaxMemory("128Mi")));
  expect([await setting("cache-0", "hz"), await setting("cache-1", "hz")]).toEqual(["20", "10"]);

  const processes = async () => (await cache.pods()).map(({ status }) => status?.containerStatuses?.[0]?.containerID);
  const before = await processes();
  await cache.change({ masterConfig: { config: { hz: null, "maxmemory-policy": "never", "io-threads": "many" } } });
  const rejected = await cache.reaches("ConfigRejected");
  expect(conditionOf(rejected, "ConfigApplied")?.message).toMatch(/io-threads: .*maxmemory-policy: /);
  expect(rejected.status).toMatchObject({ phase: "Running", replicas: 2 });
  expect(await setting("cache-0", "hz")).toBe("10");
  expect(await processes()).toEqual(before);

  const epoch = await cache.epoch();
  await client.delete(Pod, "cache-0");
  await cache.passes(epoch);
  expect(await setting(await cache.master(), "proc-title-template")).toBe(title);
});

test("a full cache under heavy writes survives the replacement of a replica", slow, async ({ caches, client }) => {
  const resources = { limits: { memory: "256Mi" } };
  const cache = await caches.start({ masterConfig: { resources, config: { "maxmemory-policy": "allkeys-lru" } } });
  const master = await cache.master();
  const load = "while :; do redis-benchmark -u $url -q -l -t set -d 1000 -r 10000000 -P 16 -c 10 >/dev/null; done";
  const envFrom = [{ secretRef: { name: "cache-connection" } }];
  const containers = [{ name: "load", image: "redis:7.0", command: ["sh", "-c", load], envFrom }];
  await client.create(Pod, { metadata: { name: "load" }, spec: { terminationGracePeriodSeconds: 0, containers } });
  const count = async (name: string) => Number((await cache.cli(master, "info")).match(`${name}:(\\d+)`)?.[1]);
  await until(async () => expect(await count("evicted_keys")).toBeGreaterThan(50_000));

  const syncs = await count("sync_full");
  await cache.kill(master === "cache-2" ? "cache-1" : "cache-2");
  await until(async () => expect(await count("sync_full")).toBeGreaterThan(syncs));
  const evicted = await count("evicted_keys");
  await until(async () => expect((await cache.cli(master, "info")).match(/state=online/g)).toHaveLength(2));
  await until(async () => expect(await count("evicted_keys")).toBeGreaterThan(evicted));
  await cache.kill("load");
  expect((await cache.reaches()).status?.replication).toMatchObject({ epoch: 1, pod: master });
  expect((await cache.pods()).map(({ status }) => status?.containerStatuses?.[0]?.restartCount)).toEqual([0, 0, 0]);
});
