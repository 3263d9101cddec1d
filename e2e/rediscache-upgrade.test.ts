// Caches that the last release made are taken over by today's operator.
import { conditionOf } from "trimtab";
import { Secret, secretValue } from "trimtab/kinds";
import { expect } from "vitest";
import { safeMaxMemory } from "../operators/rediscache/src/memory.ts";
import { RedisCache } from "../operators/rediscache/src/rediscache.ts";
import { OUTSIDE } from "./support/outside.ts";
import { redisTest, until } from "./support/rediscache/cache.ts";
import { releasedBundle } from "./support/release.ts";

const PODS = ["cache-0", "cache-1", "cache-2"];

redisTest()(
  "an upgrade of the operator brings TLS, loses no write, spares an only pod, and ends a client's hold on the internal password",
  { timeout: 420_000 },
  async ({ caches, client, kubectl }) => {
    const released = await caches.runOutside({ bundle: releasedBundle("rediscache") });
    const limits = (memory: string) => ({ resources: { limits: { memory } } });
    const evicting = { ...limits("64Mi"), config: { "maxmemory-policy": "allkeys-lru" } };
    const [cache, single] = await Promise.all([
      caches.start({ persistence: { enabled: true }, masterConfig: limits("256Mi") }),
      caches.start({ replicas: 1, masterConfig: evicting }, "single"),
    ]);
    const secret = async (name: string, key: string) => secretValue(await client.get(Secret, name), key) ?? "";
    const as =
      (user: string, password: string) =>
      async (pod: string, ...args: string[]) =>
        (
          await kubectl("exec", pod, "--", "env", `REDISCLI_AUTH=${password}`, "redis-cli", "--user", user, ...args)
        ).trim();
    const app = as("default", await secret("cache-connection", "password"));
    const singleApp = as("default", await secret("single-connection", "password"));
    const processes = async () =>
      (await single.pods()).map(({ status }) => status?.containerStatuses?.[0]?.containerID);
    const writer = await cache.startWriter(0);
    // More than would leave room for a fork, and with nothing but memory to hold it.
    await singleApp("single-0", "eval", "for n = 1, 300 do redis.call('SETRANGE', n, 100000, 'x') end", "0");

    const master = await cache.master();
    const [, known = ""] = (await app(master, "config", "get", "masterauth")).split("\n");
    expect(await as("operator", known)(master, "ping")).toBe("PONG");
    // The only pod is not restarted, so it must be cleared out as it runs.
    const [, knownOfSingle = ""] = (await singleApp("single-0", "config", "get", "masterauth")).split("\n");
    expect(await singleApp("single-0", "acl", "setuser", "spare", "on", ">spare", "+@all", "~*")).toBe("OK");
    await single.sh("single-0", "redis-cli --user operator monitor >/dev/null 2>&1 &");
    await until(async () => expect(await singleApp("single-0", "client", "list")).toContain("cmd=monitor"));
    for (const each of [cache, single])
      await until(async () => (await each.pods()).every(({ status }) => status?.containerStatuses?.[0]?.started));
    const before = await processes();

    await released.stop();
    for (const name of ["cache", "single"])
      await client.patch(RedisCache, name, { metadata: { labels: { [OUTSIDE]: null } } });
    for (const each of [cache, single]) {
      await until(async () => conditionOf(await each.get(), "HighlyAvailable") !== undefined);
      await each.reaches();
    }
    const successor = await cache.master();
    for (const pod of PODS) {
      expect(await app(pod, "config", "get", "masterauth")).toContain("NOPERM");
      expect(await as("operator", known)(pod, "ping")).toContain("NOAUTH");
      if (pod !== successor) expect(await cache.cli(pod, "info")).toContain("master_port:6380");
    }
    expect(await cache.cli(successor, "info")).toContain(`maxmemory:${safeMaxMemory("256Mi")}`);
    expect((await writer.audit()).lost).toEqual([]);
    // One handover, and no failover.
    expect((await cache.reaches()).status?.replication).toMatchObject({ epoch: 2 });
    expect(await kubectl("get", "events", "--field-selector=reason=MasterLost", "-o", "name")).toBe("");
    await until(async () => conditionOf(await cache.get(), "CertificateServed")?.status === "True");

    const operator = as("operator", await secret("single-credentials", "operator"));
    expect(await singleApp("single-0", "config", "get", "masterauth")).toContain("NOPERM");
    expect(await as("operator", knownOfSingle)("single-0", "ping")).toContain("NOAUTH");
    expect(await operator("single-0", "acl", "users")).toBe("default\noperator");
    expect(await operator("single-0", "client", "list")).not.toContain("cmd=monitor");
    expect(conditionOf(await single.get(), "CertificateServed")?.reason).toBe("AwaitingRestart");
    expect(await singleApp("single-0", "set", "more", "1")).toBe("OK");
    expect(await singleApp("single-0", "dbsize")).toBe("301");
    expect(await processes()).toEqual(before);

    // A replica lets it take up TLS. It then needs room for a fork, which it gets only once its data fits.
    await single.change({ replicas: 2 });
    expect(conditionOf(await single.reaches(), "ResourcesSufficient")?.reason).toBe("MaxMemoryTooHigh");
    await until(async () => conditionOf(await single.get(), "CertificateServed")?.status === "True");
    for (const pod of ["single-0", "single-1"]) expect(await singleApp(pod, "dbsize")).toBe("301");
    await singleApp("single-1", "flushdb");
    await until(async () =>
      expect(await singleApp("single-1", "info")).toContain(`maxmemory:${safeMaxMemory("64Mi")}`),
    );
  },
);
