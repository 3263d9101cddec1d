import { conditionOf, type InputOf, type MergePatch } from "trimtab";
import { Pod } from "trimtab/kinds";
import { eventually, type RunningOperator, type RunOperatorOptions, runOperator } from "trimtab/testing";
import { expect } from "vitest";
import type { Deps } from "../../../operators/rediscache/src/controller.ts";
import { ROLE_LABEL } from "../../../operators/rediscache/src/names.ts";
import operator from "../../../operators/rediscache/src/operator.ts";
import { RedisCache } from "../../../operators/rediscache/src/rediscache.ts";
import { NODE, type Scene, testWith } from "../../harness/test.ts";
import { OUTSIDE } from "../outside.ts";
import { REDIS_IMAGES } from "./images.ts";

const WRITER = "e2e/redis-writer:1";
/** With TLS, unless the pod is from before that. */
const CLI = `[ -f /etc/redis/ca.crt ] && set -- --tls --cacert /etc/redis/ca.crt -p 6380 "$@"
exec redis-cli --user operator "$@"`;

export interface Caches {
  /** Creates a cache of three pods, and waits until it runs. */
  start(spec?: Partial<InputOf<typeof RedisCache>["spec"]>, name?: string): Promise<Cache>;
  /** Runs the operator in this process, for the caches that are started from now on. */
  runOutside(options?: RunOperatorOptions<Deps>): Promise<RunningOperator>;
}

export type Cache = ReturnType<typeof cacheIn>;

export function redisTest() {
  return testWith({
    operators: { rediscache: { args: [`--watch-label-selector=!${OUTSIDE}`] } },
    images: {
      ...REDIS_IMAGES,
      [WRITER]: { packages: [NODE], files: { "/writer.mjs": { bundle: "e2e/support/rediscache/writer.ts" } } },
    },
  }).extend<{ caches: Caches }>({
    caches: async ({ cluster, namespace, client, kubectl }, use) => {
      const operators: RunningOperator[] = [];
      await use({
        async start(spec, name = "cache") {
          const labels = operators.length > 0 ? { [OUTSIDE]: "true" } : undefined;
          await client.create(RedisCache, {
            metadata: { name, labels },
            spec: { version: "7.0", replicas: 3, ...spec },
          });
          const cache = cacheIn({ client, kubectl }, name);
          await cache.reaches();
          return cache;
        },
        async runOutside(options) {
          const running = await runOperator(cluster, operator, { namespaces: [namespace], ...options });
          operators.push(running);
          return running;
        },
      });
      for (const running of operators) await running.kill();
      // Nothing is left to take the finalizer off.
      for (const { metadata } of operators.length > 0 ? await client.list(RedisCache) : [])
        await client.patch(RedisCache, metadata.name, { metadata: { finalizers: null } });
    },
  });
}

export const until = <T>(check: () => T | Promise<T>) => eventually(check, { timeout: "150s", interval: 500 });

export function cacheIn({ client, kubectl }: Pick<Scene, "client" | "kubectl">, name: string) {
  const get = async () => (await client.get(RedisCache, name)) as RedisCache;
  const pods = () => client.list(Pod, { labels: { redis_cr: name } });
  const sh = (pod: string, script: string) => kubectl("exec", pod, "-c", "redis", "--", "sh", "-c", script);
  const cli = async (pod: string, ...args: string[]) =>
    (await kubectl("exec", pod, "-c", "redis", "--", "sh", "-c", CLI, "sh", ...args)).trim();
  // It is absent for a moment if the operator's last look timed out.
  const master = () => until(async () => (await get()).status?.master?.split(".")[0] ?? false);
  let helpers = 0;
  return {
    get,
    pods,
    sh,
    cli,
    master,
    change: (spec: MergePatch<RedisCache>["spec"]) => client.patch(RedisCache, name, { spec }),
    kill: (pod: string) => client.delete(Pod, pod, { gracePeriodSeconds: 0 }),
    /** Waits until the current spec has come to this reason, or to Ready. */
    reaches: (reason?: string) =>
      until(async () => {
        const cache = await get();
        const ready = conditionOf(cache, "Ready");
        expect(ready, JSON.stringify(cache.status)).toMatchObject({
          ...(reason ? { reason } : { status: "True" }),
          observedGeneration: cache.metadata.generation,
        });
        return cache;
      }),
    /** Waits until a master has been chosen after that epoch, and is routed to. */
    passes: (epoch: number) =>
      until(async () => {
        const { status } = await get();
        expect(status?.replication?.epoch, JSON.stringify(status)).toBeGreaterThan(epoch);
        expect(status?.master, JSON.stringify(status)).toContain(`${status?.replication?.pod}.`);
      }),
    epoch: async () => (await get()).status?.replication?.epoch ?? 0,
    /** Runs a script that may change the pod's own network. */
    async rewire(pod: string, script: string) {
      const container = `rewire-${helpers++}`;
      const securityContext = { runAsUser: 0, runAsNonRoot: false, capabilities: { add: ["NET_ADMIN", "NET_RAW"] } };
      const helper = { name: container, image: "redis:7.0", command: ["sh", "-ec", script], securityContext };
      const ephemeralContainers = [...((await client.get(Pod, pod))?.spec?.ephemeralContainers ?? []), helper];
      await client.patch(Pod, pod, { spec: { ephemeralContainers } }, { subresource: "ephemeralcontainers" });
      const ended = await until(async () => {
        const statuses = (await client.get(Pod, pod))?.status?.ephemeralContainerStatuses;
        return statuses?.find(({ name }) => name === container)?.state?.terminated ?? false;
      });
      expect(ended).toMatchObject({ exitCode: 0 });
    },
    /** Follows every change of the pods. The result stops that, and gives the most that were labelled master at once. */
    watchRouting() {
      const stop = new AbortController();
      const routed = new Set<string>();
      let most = 0;
      const watching = (async () => {
        const labels = { redis_cr: name, [ROLE_LABEL]: "master" };
        // The server ends each watch after a while.
        for (let resourceVersion: string | undefined; !stop.signal.aborted; ) {
          for await (const { type, object } of await client.watch(Pod, {
            labels,
            resourceVersion,
            signal: stop.signal,
          })) {
            resourceVersion = object.metadata.resourceVersion;
            if (type === "DELETED") routed.delete(object.metadata.uid);
            else if (type !== "BOOKMARK") routed.add(object.metadata.uid);
            most = Math.max(most, routed.size);
          }
        }
      })().catch((error) => error);
      return async () => {
        expect(await Promise.race([watching, "watching"])).toBe("watching");
        stop.abort();
        return most;
      };
    },
    async startWriter(wait: number) {
      const pod = `${name}-writer`;
      const container = {
        name: "writer",
        image: WRITER,
        command: ["node", "/writer.mjs"],
        env: [{ name: "WAIT", value: String(wait) }],
        envFrom: [{ secretRef: { name: `${name}-connection` } }],
      };
      await client.create(Pod, {
        metadata: { name: pod },
        spec: { terminationGracePeriodSeconds: 0, containers: [container] },
      });
      const ask = (path: string) =>
        until(async () =>
          JSON.parse(await kubectl("exec", pod, "--", "wget", "-qO-", `http://127.0.0.1:8080/${path}`)),
        );
      const count = wait > 0 ? "confirmed" : "acknowledged";
      const writes = async () => {
        const before = (await ask("progress"))[count];
        await until(async () => expect((await ask("progress"))[count]).toBeGreaterThan(before + 20));
      };
      await writes();
      return {
        /** Waits for some more writes. */
        writes,
        progress: (): Promise<{ held: string; certificateErrors: string[] }> => ask("progress"),
        /** The longest time without a write since the last lap. */
        lap: async (): Promise<number> => (await ask("lap")).longestGapMs,
        async audit(): Promise<{ lost: number[]; lostConfirmed: number[] }> {
          await writes();
          return ask("audit");
        },
      };
    },
  };
}
