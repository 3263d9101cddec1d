// The operator against real Redis processes, without pods.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { conditionOf } from "trimtab";
import { Pod, Secret } from "trimtab/kinds";
import { expect, test } from "vitest";
import { loopbackCache, until, VERSIONS } from "./support/rediscache/loopback.ts";

const ADMINISTRATIVE =
  `config get masterauth, config set maxmemory 0, acl list, acl setuser x, acl log, replicaof no one,
  slaveof no one, failover, shutdown nosave, debug sleep 0, monitor, sync, psync ? -1, replconf ack 0, save, bgsave,
  bgrewriteaof, slowlog get, module list, client list, client kill id 1, client pause 1, script debug sync,
  migrate 127.0.0.1 0 k 0 1`.split(/,\s+/);
const ORDINARY = `ping, info, role, select 1, client setname app, client getname, client id, client info, acl whoami,
  client tracking off, command count, set k v, keys *, publish c m, script flush, flushdb, wait 0 1`.split(/,\s+/);
const TEN_SECONDS = `local begun = redis.call('TIME')[1]
  while redis.call('TIME')[1] - begun <= 10 do for i = 1, 1e5 do end end
  return redis.call('SET', 'script', 'kept')`;
const limited = (memory: string, config = {}) => ({ resources: { limits: { memory } }, config });

const onEachVersion = test.concurrent.for(VERSIONS);

onEachVersion(
  "clients get no administrative command, and a new password ends their access, on Redis %s",
  async (version) => {
    const secrets = { mine: { password: "first\n" } };
    await using cache = await loopbackCache({ version, replicas: 2, passwordSecret: "mine" }, { secrets });
    await cache.shows("Ready", "True");
    const client = await cache.asClient("c-0");
    const run = (line: string) => client.call(...(line.split(" ") as [string]));
    for (const line of ADMINISTRATIVE) await expect(run(line), line).rejects.toThrow("NOPERM");
    await expect(client.eval("return redis.call('CONFIG', 'GET', 'masterauth')", 0)).rejects.toThrow(/not allowed/);
    for (const line of ORDINARY) await run(line);
    await cache.shows("PasswordUsable", "False", "TrailingLineBreak");

    await cache.client.patch(Secret, "mine", { data: { password: btoa("second") } });
    await cache.shows("PasswordUsable", "True");
    await until(() => expect(client.ping()).rejects.toThrow("closed"));
    await expect(cache.open("c-0", { password: "first\n" })).rejects.toThrow();
    expect(await (await cache.asClient("c-0")).ping()).toBe("PONG");
  },
);

onEachVersion("a busy master stays, and one that hangs is replaced, on Redis %s", async (version) => {
  await using cache = await loopbackCache({ version, replicas: 3 });
  await cache.shows("Ready", "True");
  const script = (await cache.asClient("c-0")).eval(TEN_SECONDS, 0);
  expect((await cache.shows("Available", "False")).status).toMatchObject({ master: expect.stringMatching(/^c-0\./) });
  expect(await script).toBe("OK");
  await cache.shows("Ready", "True");
  // Unlike a script, this leaves Redis wholly silent.
  const operator = await cache.asOperator("c-0");
  await operator.multi().call("debug", "sleep", 10).set("command", "kept").exec();
  expect((await cache.shows("Ready", "True")).status?.replication).toMatchObject({ epoch: 1, pod: "c-0" });

  cache.signal("c-0", "SIGSTOP");
  await until(async () => (await cache.get()).status?.replication?.epoch === 2);
  await cache.shows("Ready", "True");
  for (const pod of ["c-0", "c-1", "c-2"])
    expect(await (await cache.asClient(pod)).mget("script", "command")).toEqual(["kept", "kept"]);
});

onEachVersion(
  "full memory and used-up connections are named, and do not lock the operator out, on Redis %s",
  async (version) => {
    await using cache = await loopbackCache({ version, masterConfig: limited("64Mi", { maxclients: 30 }) });
    await cache.shows("ResourcesSufficient", "True");
    await cache.shows("Ready", "True");
    const client = await cache.asClient("c-0");
    await expect(client.setrange("huge", 100 * 2 ** 20, "x")).rejects.toThrow("maximum allowed size");
    const fill = async () => {
      for (let n = 0; ; n++) await client.setrange(`k${n}`, 500_000, "x");
    };
    await expect(fill()).rejects.toThrow("OOM");
    await cache.shows("Available", "False", "MemoryFull");
    await cache.shows("ResourcesSufficient", "False", "MemoryNearlyFull");
    await cache.shows("Ready", "False", "MemoryFull");
    await client.flushall();
    await cache.shows("Ready", "True");

    // A leak, which would pass maxclients twice over. Three stay free, and one of the others is the controller's.
    const operator = await cache.asOperator("c-0");
    for (let n = 0; n < 30; n++) {
      await Promise.all([cache.asClient("c-0"), cache.asClient("c-0")]);
      await until(async () => Number(/connected_clients:(\d+)/.exec(await operator.info())?.[1]) <= 27);
    }
    await cache.shows("ResourcesSufficient", "False", "ConnectionsNearlyUsedUp");
    // The operator closes no connection of its own user, so these stand for a burst that it was too late for.
    await until(async () => {
      await cache.asOperator("c-0").catch(() => {});
      expect(conditionOf(await cache.get(), "Available")?.reason).toBe("TooManyClients");
    });
    await operator.call("client", "kill", "user", "operator");
    expect((await cache.shows("Ready", "True")).status?.replication?.epoch).toBe(1);
  },
);

onEachVersion("a kept connection hides no change that is made by hand, on Redis %s", async (version) => {
  await using cache = await loopbackCache({ version, masterConfig: limited("64Mi", { hz: 20 }) });
  await cache.shows("Ready", "True");
  const admin = await cache.asOperator("c-0");
  await admin.config("SET", "hz", 30);
  await until(async () => expect(await admin.config("GET", "hz")).toEqual(["hz", "20"]));
  await until(async () => expect(await admin.client("LIST")).toMatch(/ age=[3-9] .* db=15 /));

  await admin.acl("SETUSER", "operator", "resetpass", ">another");
  await cache.shows("Available", "False", "NoMaster");
  await admin.acl("SETUSER", "operator", `>${await cache.secret("c-credentials", "operator")}`);
  await cache.shows("Ready", "True");
  await admin.replicaof("127.0.0.1", 0);
  await until(async () => (await cache.get()).status?.replication?.epoch === 2);
});

onEachVersion("a volume that fills is announced, and named when it is full, on Redis %s", async (version) => {
  const persistence = { enabled: true, capacity: "4Mi" };
  await using cache = await loopbackCache({ version, persistence }, { disk: "4m" });
  await cache.shows("Ready", "True");
  const client = await cache.asClient("c-0");
  await client.set("most", "x".repeat(3.5 * 2 ** 20));
  await cache.shows("ResourcesSufficient", "False", "DiskNearlyFull");
  await client.set("rest", "x".repeat(2 ** 20));
  await cache.shows("Available", "False", "DiskFull");
  await cache.shows("Ready", "False", "DiskFull");
  await expect(client.set("more", "x")).rejects.toThrow("MISCONF");
  expect((await cache.get()).status?.master).toMatch(/^c-0\./);
});

onEachVersion("a new replica gets its copy though writes outrun the buffer, on Redis %s", async (version) => {
  // The delay makes a copy take some seconds, as that of a large cache does.
  const masterConfig = limited("64Mi", { "maxmemory-policy": "allkeys-lru", "rdb-key-save-delay": 10_000 });
  await using cache = await loopbackCache({ version, replicas: 2, masterConfig });
  await cache.shows("Ready", "True");
  const client = await cache.asClient("c-0");
  const value = randomBytes(20_000);
  let written = 0;
  const writing = (async () => {
    for (;;) await client.set(`k${written++}`, value).then(() => written % 10 || sleep(20));
  })().catch((error) => error);
  await until(() => written > 1000);
  await cache.client.delete(Pod, "c-1");
  await cache.shows("Available", "False", "WritesHeld");
  await until(async () => (await cache.get()).status?.replicas === 2);
  const before = written;
  await until(() => written > before + 100);
  expect(await Promise.race([writing, "writing"])).toBe("writing");
  expect((await cache.get()).status?.replication?.epoch).toBe(1);
});
