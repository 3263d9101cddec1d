import { conditionOf } from "trimtab";
import { Pod, Secret } from "trimtab/kinds";
import { expect } from "vitest";
import { ALERTS } from "../operators/rediscache/src/alerts.ts";
import { dyingAtEachStep } from "./support/outside.ts";
import { type Cache, redisTest, until } from "./support/rediscache/cache.ts";

const test = redisTest();
const slow = { timeout: 420_000 };
const PODS = ["cache-0", "cache-1", "cache-2"];

/** Ends the process and leaves the pod, so it comes back at the same address. */
async function restartRedis(cache: Cache, pod: string) {
  const runId = async () => (await cache.cli(pod, "info", "server")).match(/run_id:(\w+)/)?.[1];
  const before = await runId();
  // The container may end before the command's exit code is known.
  await cache.cli(pod, "shutdown", "nosave").catch(() => {});
  await until(async () => ![before, undefined].includes(await runId()));
}

test.concurrent("a master that restarts empty wipes no replica", slow, async ({ caches }) => {
  const operator = await caches.runOutside();
  const cache = await caches.start();
  const writer = await cache.startWriter(1);
  const addresses = async () => (await cache.pods()).map(({ status }) => status?.podIP);
  const before = await addresses();

  await restartRedis(cache, await cache.master());
  await cache.passes(1);
  await cache.reaches();
  expect((await writer.audit()).lostConfirmed).toEqual([]);

  const [master, epoch] = [await cache.master(), await cache.epoch()];
  await operator.stop();
  await restartRedis(cache, master);
  await until(async () => {
    const refusals = (await cache.cli(master, "info", "errorstats")).match(/NOMASTERLINK:count=(\d+)/)?.[1];
    expect(Number(refusals)).toBeGreaterThanOrEqual(4);
  });
  expect(await cache.cli(master, "dbsize")).toBe("0");
  expect(await cache.cli(master, "info", "stats")).toContain("sync_full:0");
  for (const pod of PODS) if (pod !== master) expect(Number(await cache.cli(pod, "dbsize"))).toBeGreaterThan(20);

  await caches.runOutside();
  await cache.passes(epoch);
  expect((await writer.audit()).lostConfirmed).toEqual([]);
  expect(await addresses()).toEqual(before);
});

test.concurrent("a master that was cut off comes back as a replica", slow, async ({ caches }) => {
  const operator = await caches.runOutside();
  const cache = await caches.start();
  const writer = await cache.startWriter(1);
  const mostRouted = cache.watchRouting();
  const [old, epoch] = [await cache.master(), await cache.epoch()];

  // Port-forward comes in by loopback.
  await cache.rewire(old, "ip link set eth0 down; ip link set lo down");
  await cache.passes(epoch);
  const master = await cache.master();
  expect(master).not.toBe(old);
  await writer.writes();
  expect(await cache.cli(master, "set", "new", "kept")).toBe("OK");

  await operator.kill();
  await caches.runOutside();
  await cache.rewire(old, "ip link set lo up; ip link set eth0 up");
  await cache.reaches();
  expect(await cache.master()).toBe(master);
  expect(await cache.cli(old, "role")).toMatch(/^slave/);
  expect(await cache.cli(old, "get", "new")).toBe("kept");
  expect((await writer.audit()).lostConfirmed).toEqual([]);
  expect(await mostRouted()).toBe(1);
});

test.concurrent(
  "a silent master is replaced, and a second loss waits for a person",
  slow,
  async ({ caches, kubectl }) => {
    const cache = await caches.start();
    const writer = await cache.startWriter(1);
    const old = await cache.master();
    await cache.rewire(old, "ip link set eth0 down");
    await cache.passes(1);
    expect(await cache.cli(old, "role")).toMatch(/^master/);
    expect((await writer.audit()).lostConfirmed).toEqual([]);

    const master = await cache.master();
    const last = PODS.find((pod) => pod !== old && pod !== master);
    await cache.kill(master);
    const stuck = await cache.reaches("AwaitingQuorum");
    expect(stuck.status?.phase).toBe("Failed");
    expect(stuck.status?.master).toBeUndefined();
    const annotation = `cache.example.com/promote=${last}@2`;
    expect(conditionOf(stuck, "Ready")?.message).toContain(annotation);
    await kubectl("annotate", "rediscache", "cache", annotation);
    await cache.passes(2);
    expect(await cache.master()).toBe(last);
    expect((await writer.audit()).lostConfirmed).toEqual([]);
  },
);

test.concurrent("a failover and an upgrade finish, though the operator dies at each step", slow, async ({ caches }) => {
  const first = await caches.runOutside();
  const cache = await caches.start();
  const writer = await cache.startWriter(1);
  const mostRouted = cache.watchRouting();
  const epoch = await cache.epoch();
  await first.kill();

  // Not status.master, which is absent if the operator's last look was one that timed out.
  await restartRedis(cache, (await cache.get()).status?.replication?.pod ?? "");
  const failover = await dyingAtEachStep(caches, () => cache.passes(epoch).then(() => cache.reaches()));
  expect(failover).toEqual(expect.arrayContaining(["MasterLost", "route", "detach", "Elected", "promote", "follow"]));
  const { lost, lostConfirmed } = await writer.audit();
  expect(lostConfirmed).toEqual([]);

  await cache.change({ version: "7.2" });
  const upgrade = await dyingAtEachStep(caches, () => cache.reaches());
  expect(upgrade).toEqual(expect.arrayContaining(["restart", "HandingOver", "handOver", "HandedOver", "promote"]));
  expect(upgrade).not.toContain("MasterLost");
  for (const pod of PODS) expect(await cache.cli(pod, "info", "server")).toContain("redis_version:7.2.");
  expect((await writer.audit()).lost).toEqual(lost);
  expect(await mostRouted()).toBe(1);
});

test.concurrent("after every pod is deleted, the most advanced volume wins", slow, async ({ caches, kubectl }) => {
  const operator = await caches.runOutside();
  const cache = await caches.start({ persistence: { enabled: true }, masterConfig: { config: { maxmemory: "64mb" } } });
  const writer = await cache.startWriter(1);
  const deleteAll = () => kubectl("delete", "pod", ...PODS);

  let epoch = await cache.epoch();
  await deleteAll();
  await cache.passes(epoch);
  await cache.reaches();
  expect((await writer.audit()).lostConfirmed).toEqual([]);

  await until(async () => {
    const metrics = await (await operator.fetch("/metrics")).text();
    const named = ALERTS.flatMap(({ expr }) => expr.match(/rediscache_\w+/g) ?? []);
    expect(named.length).toBeGreaterThan(ALERTS.length);
    for (const name of named) expect(metrics).toContain(`\n${name}{`);
    expect(metrics).toMatch(/^rediscache_failovers_total\{.*name="cache"\} [1-9]/m);
  });

  // Now only one volume is current: one replica stops following, and the master's volume loses its data.
  const master = await cache.master();
  const [stale = "", current = ""] = PODS.filter((pod) => pod !== master);
  const stamp = (pod: string) => cache.cli(pod, "-n", "15", "get", "cache.example.com/stamp");
  await cache.cli(stale, "config", "set", "masteruser", "nobody");
  await cache.cli(stale, "client", "kill", "type", "master");
  const left = await stamp(stale);
  await until(async () => (await stamp(current)) !== left);
  expect(await cache.cli(master, "set", "late", "kept")).toBe("OK");
  await until(async () => expect(await cache.cli(current, "get", "late")).toBe("kept"));
  expect(await cache.cli(stale, "get", "late")).toBe("");
  await operator.stop();
  await cache.sh(master, "rm -r /data/appendonlydir/*");
  epoch = await cache.epoch();
  await deleteAll();

  await caches.runOutside();
  await cache.passes(epoch);
  await cache.reaches();
  expect(await cache.master()).toBe(current);
  for (const pod of PODS) expect(await cache.cli(pod, "get", "late")).toBe("kept");
  expect((await writer.audit()).lostConfirmed).toEqual([]);
});

test.concurrent(
  "no data crosses to a cache whose pod gets a master's address",
  slow,
  async ({ caches, client, kubectl }) => {
    const operator = await caches.runOutside();
    await client.create(Secret, { metadata: { name: "same" }, stringData: { password: "for both" } });
    const [a, b] = await Promise.all([
      caches.start({ replicas: 2, passwordSecret: "same" }, "a"),
      caches.start({ replicas: 1, passwordSecret: "same" }, "b"),
    ]);
    await a.cli("a-0", "set", "of-a", "1");
    await b.cli("b-0", "set", "of-b", "1");
    await until(async () => expect(await a.cli("a-1", "keys", "*")).toBe("of-a"));
    const before = await client.get(Pod, "a-0");
    const address = before?.status?.podIP;

    await operator.stop();
    await client.delete(Pod, "a-0");
    await until(async () => (await client.get(Pod, "a-0"))?.metadata.uid !== before?.metadata.uid);
    await b.rewire("b-0", `ip address add ${address}/32 dev eth0; arping -U -c 1 -I eth0 ${address} || true`);
    await until(async () => expect(await kubectl("logs", "a-1")).toContain("certificate verify failed"));
    expect(await a.cli("a-1", "keys", "*")).toBe("of-a");
    expect(await b.cli("b-0", "info", "stats")).toContain("sync_full:0");

    await caches.runOutside();
    await a.passes(1);
    await a.reaches();
    for (const pod of ["a-0", "a-1"]) expect(await a.cli(pod, "keys", "*")).toBe("of-a");
    expect(await b.cli("b-0", "keys", "*")).toBe("of-b");
  },
);
