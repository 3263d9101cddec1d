// A cache whose pods are real Redis processes on loopback addresses, and whose API server is in memory. It is for
// what needs a server but no node. Redis is fetched on import, while the harness still has a network.
import type { ChildProcess } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { Registry } from "prom-client";
import { conditionOf, type InputOf } from "trimtab";
import { ConfigMap, Pod, Secret, StatefulSet, secretValue } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect } from "vitest";
import { redisCaches } from "../../../operators/rediscache/src/controller.ts";
import { cacheMetrics } from "../../../operators/rediscache/src/metrics.ts";
import { PORT, TLS_PORT } from "../../../operators/rediscache/src/names.ts";
import { RedisCache } from "../../../operators/rediscache/src/rediscache.ts";
import { systemClock } from "../../../src/base/clock.ts";
import { silentLogger } from "../../../src/base/logger.ts";
import { abortScope } from "../../../src/base/signals.ts";
import { Caches } from "../../../src/cache/caches.ts";
import { Client } from "../../../src/client/client.ts";
import type { ControllerDefinition } from "../../../src/controller/define-controller.ts";
import { ReconcileLoop } from "../../../src/controller/loop/reconcile-loop.ts";
import { metricsIn } from "../../../src/operator/setup.ts";
import { kill, spawnTethered } from "../../../src/testing/control-plane/tether.ts";
import { MemoryBackend } from "../../../src/testing/memory/memory-backend.ts";
import { podAccessTo } from "../../../src/testing/memory/pods.ts";
import { cached, condaInstall } from "../../harness/packages.ts";

/** The first and the last that are supported. The pods of the other tests run those in between. */
export const VERSIONS = ["6.2", "8.8"];

const programs = new Map<string, string>();
for (const version of VERSIONS) {
  const packages = [`redis-server=${version}`];
  const prefix = await cached("redis", packages, (folder, home) => condaInstall(folder, packages, home));
  programs.set(version, join(prefix, "bin/redis-server"));
}

/** The controller as it runs inside a cluster. Unlike `inMemory`, it keeps its sessions from one run to the next. */
async function startController(abort: AbortSignal, registry: Registry) {
  const backend = new MemoryBackend();
  const caches = new Caches(backend, silentLogger, systemClock, abort);
  const pods = { ...podAccessTo(), portForward: () => Promise.reject(new Error("Pods are dialled directly.")) };
  const loop = new ReconcileLoop(redisCaches["~definition"] as ControllerDefinition, {
    operatorName: "test-operator",
    home: { name: "", backend, caches, pods, isInside: true },
    namespaces: [],
    shard: [],
    deps: { metrics: cacheMetrics(metricsIn(registry, systemClock)) },
    log: silentLogger,
    clock: systemClock,
    abort,
  });
  await caches.start();
  loop.listen();
  return { client: new Client(backend, { namespace: "default" }), reconcile: () => loop.runOnce("default/c") };
}

export const until = <T>(check: () => T | Promise<T>) => eventually(check, { timeout: "90s", interval: 200 });

interface Setting {
  /** The Secrets that are there beforehand. */
  readonly secrets?: Record<string, Record<string, string>>;
  /** The size of each pod's /data. */
  readonly disk?: string;
}

export async function loopbackCache(spec: InputOf<typeof RedisCache>["spec"], setting: Setting = {}) {
  const { signal, abort } = abortScope();
  const registry = new Registry();
  const { client, reconcile } = await startController(signal, registry);
  const root = await mkdtemp(join(tmpdir(), "trimtab-redis-"));
  const network = `127.${randomInt(1, 255)}.${randomInt(1, 255)}`;
  const processes = new Map<string, ChildProcess>();
  const isPaused = { controller: false, mounts: false };
  const connections: Redis[] = [];
  const hostOf = (pod: string) => `${network}.${Number(pod.slice(2)) + 1}`;
  const secret = async (name: string, key: string) => secretValue(await client.get(Secret, name), key) ?? "";
  const get = async () => (await client.get(RedisCache, "c")) as RedisCache;

  /** As a kubelet does, it puts the Secret's files in place again and again. */
  async function mountCertificate(folder: string) {
    for (const file of ["ca.crt", "tls.key", "tls.crt"]) {
      await writeFile(join(folder, "new"), await secret("c-tls", file));
      await rename(join(folder, "new"), join(folder, file));
    }
  }

  async function startPod(name: string, { metadata, spec: podSpec }: NonNullable<StatefulSet["spec"]>["template"]) {
    const pod = await client.create(Pod, { metadata: { ...metadata, name }, spec: podSpec });
    const folder = join(root, pod.metadata.uid);
    const moved = (text: string) => text.replaceAll("/etc/redis", folder).replaceAll(" /data", ` ${folder}/data`);
    await mkdir(join(folder, "data"), { recursive: true });
    await writeFile(
      join(folder, "redis.conf"),
      moved((await client.get(ConfigMap, "c-config"))?.data?.["redis.conf"] ?? ""),
    );
    await writeFile(join(folder, "users.conf"), await secret("c-users", "users.conf"));
    await mountCertificate(folder);
    const { command: start = [], args: flags = [] } = podSpec?.containers[0] ?? {};
    const command = [
      ...start.map((word) => moved(word).replace("redis-cli", `redis-cli -h ${hostOf(name)}`)),
      ...flags.map((arg) => arg.replace("$(POD_UID)", pod.metadata.uid)),
      ...["--bind", hostOf(name), "--replica-announce-ip", hostOf(name)],
      ...(spec.version === "6.2" ? [] : ["--enable-debug-command", "yes"]),
    ];
    const mount = `mount -t tmpfs -o size=${setting.disk} none "$0" && exec "$@"`;
    const [program = "", ...args] = setting.disk
      ? ["unshare", "-Urm", "sh", "-c", mount, `${folder}/data`, ...command]
      : command;
    const env = {
      PATH: `${dirname(programs.get(spec.version) ?? "")}:${process.env.PATH}`,
      REDISCLI_AUTH: await secret("c-credentials", "operator"),
    };
    const child = spawnTethered(program, args, { env, stdio: ["ignore", "ignore", "inherit"] });
    processes.set(name, child);
    const container = { name: "redis", image: "", imageID: "", ready: true, restartCount: 0 };
    const status = {
      podIP: hostOf(name),
      containerStatuses: [{ ...container, started: true, state: { running: {} } }],
    };
    await client.patch(Pod, name, { status }, { subresource: "status" });
    const noteExit = async (exitCode: number) => {
      const containerStatuses = [{ ...container, state: { terminated: { exitCode } } }];
      await client.patch(Pod, name, { status: { containerStatuses } }, { subresource: "status" });
    };
    if (child.exitCode) await noteExit(child.exitCode);
    else child.on("exit", (exitCode) => exitCode && noteExit(exitCode).catch(() => {}));
  }

  async function playKubelet() {
    const set = (await client.get(StatefulSet, "c"))?.spec;
    for (let ordinal = 0; set && ordinal < (set.replicas ?? 0); ordinal++) {
      const name = `c-${ordinal}`;
      const pod = await client.get(Pod, name);
      if (pod && !isPaused.mounts) await mountCertificate(join(root, pod.metadata.uid));
      if (pod) continue;
      const old = processes.get(name);
      if (old) await kill(old);
      await startPod(name, set.template);
    }
  }

  async function open(pod: string, options: RedisOptions) {
    const redis = new Redis({
      host: hostOf(pod),
      port: PORT,
      lazyConnect: true,
      retryStrategy: () => null,
      ...options,
    });
    connections.push(redis.on("error", () => {}));
    await redis.connect();
    return redis;
  }

  for (const [name, stringData] of Object.entries(setting.secrets ?? {}))
    await client.create(Secret, { metadata: { name }, stringData });
  await client.create(RedisCache, { metadata: { name: "c" }, spec });
  let ended = false;
  const running = (async () => {
    for (; !ended; await sleep(500)) {
      if (!isPaused.controller) await reconcile();
      await playKubelet();
    }
  })();

  return {
    client,
    secret,
    get,
    open,
    isPaused,
    hostOf,
    metrics: () => registry.metrics(),
    /** A client that verifies the name of the master's Service, against today's ca.crt unless it has another. */
    async overTls(pod: string, ca?: string) {
      const tls = {
        servername: await secret("c-connection", "host"),
        ca: ca ?? (await secret("c-connection", "ca.crt")),
      };
      return open(pod, { port: TLS_PORT, tls, password: await secret("c-connection", "password") });
    },
    signal: (pod: string, signal: NodeJS.Signals) => processes.get(pod)?.kill(signal),
    asClient: async (pod: string) => open(pod, { password: await secret("c-connection", "password") }),
    asOperator: async (pod: string) =>
      open(pod, { username: "operator", password: await secret("c-credentials", "operator") }),
    /** Waits until a condition has that status and reason. */
    shows: (type: string, status: "True" | "False", reason?: string) =>
      until(async () => {
        const cache = await get();
        expect(conditionOf(cache, type), JSON.stringify(cache.status)).toMatchObject({
          status,
          ...(reason && { reason }),
        });
        return cache;
      }),
    async [Symbol.asyncDispose]() {
      ended = true;
      await running;
      abort();
      for (const redis of connections) redis.disconnect();
      await Promise.all([...processes.values()].map((child) => kill(child)));
      await rm(root, { recursive: true, force: true });
    },
  };
}
