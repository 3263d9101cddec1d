// The CPU that the operator uses to watch over healthy RedisCaches, as a share of what an earlier commit's uses.
// The earlier operator brings the caches up, and today's takes them over with new pods, which have TLS. Stand-ins on
// loopback are the pods.
import { randomInt } from "node:crypto";
import { availableParallelism, loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../e2e/harness/paths.ts";
import { builtAt, RELEASE } from "../e2e/support/built-at.ts";
import { TLS_ANNOTATION } from "../operators/rediscache/src/names.ts";
import { RedisCache } from "../operators/rediscache/src/rediscache.ts";
import { Semaphore } from "../src/base/semaphore.ts";
import { conditionOf } from "../src/index.ts";
import { Pod, Secret, StatefulSet, secretValue } from "../src/kinds.ts";
import { kill } from "../src/testing/control-plane/tether.ts";
import { eventually, startCluster } from "../src/testing.ts";
import { spawnAsPod } from "./redis-idle/as-pod.ts";
import { StandIn } from "./redis-idle/stand-in.ts";
import { cpuSecondsOf } from "./runtime/running.ts";

const BASELINE = process.argv[2] ?? RELEASE;
const GOAL = 1 / 3;
const CACHES = 100;
const PODS = 3;
const POLL_SECONDS = 2;
const WARM_UP_SECONDS = 12;
const WINDOW_SECONDS = 20;

type Counts = StandIn["counts"];

interface Window {
  /** The share of one core. */
  readonly cpu: number;
  /** What each pod was sent. */
  readonly counts: readonly Counts[];
  /** Whether any cache was written to. */
  readonly changed: boolean;
}

const baseline = join(await builtAt(BASELINE, ["rediscache"]), "rediscache/operator.mjs");
const cluster = await startCluster({ crds: [RedisCache], controllers: false, context: false });
const namespace = await cluster.createNamespace();
const client = cluster.client.with({ namespace });
const network = `127.${randomInt(1, 255)}`;
const standIns: StandIn[] = [];

async function forEachCache(work: (name: string, index: number) => Promise<unknown>): Promise<void> {
  const turns = new Semaphore(8);
  await Promise.all(Array.from({ length: CACHES }, (_, index) => turns.run(() => work(`cache-${index}`, index))));
}

/** Every other one takes its password from a Secret of the user's. */
async function createCache(name: string, index: number): Promise<void> {
  const passwordSecret = index % 2 === 0 ? `${name}-password` : undefined;
  if (passwordSecret)
    await client.create(Secret, { metadata: { name: passwordSecret }, stringData: { password: name } });
  const resources = { limits: { memory: "512Mi" } };
  const masterConfig = { resources, config: { "maxmemory-policy": "volatile-lru" } };
  const spec = { version: "7.2", replicas: PODS, masterConfig, passwordSecret };
  await client.create(RedisCache, { metadata: { name }, spec });
}

async function startPods(name: string, index: number, isToday: boolean): Promise<void> {
  const wait = { timeout: "60s", interval: 200 } as const;
  const { template } = await eventually(async () => {
    const spec = (await client.get(StatefulSet, name))?.spec;
    return spec !== undefined && (!isToday || TLS_ANNOTATION in (spec.template.metadata?.annotations ?? {})) && spec;
  }, wait);
  const certificate = await client.get(Secret, `${name}-tls`);
  const tls = certificate && { cert: secretValue(certificate, "tls.crt"), key: secretValue(certificate, "tls.key") };
  const users = await eventually(
    async () => secretValue(await client.get(Secret, `${name}-users`), "users.conf") ?? false,
    wait,
  );
  for (let ordinal = 0; ordinal < PODS; ordinal++) {
    const metadata = { ...template.metadata, name: `${name}-${ordinal}` };
    const spec = template.spec && { ...template.spec, nodeName: `node-${ordinal}` };
    const pod = await client.create(Pod, { metadata, spec });
    const podIP = `${network}.${index}.${ordinal + (isToday ? 101 : 1)}`;
    standIns.push(await StandIn.start(podIP, pod.metadata.uid, users, tls));
    const container = { name: "redis", image: "", imageID: "", ready: true, restartCount: 0, started: true };
    const status = { phase: "Running" as const, podIP, containerStatuses: [{ ...container, state: { running: {} } }] };
    await client.patch(Pod, pod, { status }, { subresource: "status" });
  }
}

/** Throws unless every cache is Ready with all its pods. Returns their versions. */
async function checkReady(): Promise<string> {
  const caches = await client.list(RedisCache);
  if (caches.length !== CACHES) throw new Error(`There are ${caches.length} caches.`);
  for (const cache of caches) {
    if (conditionOf(cache, "Ready")?.status !== "True" || cache.status?.replicas !== PODS)
      throw new Error(`${cache.metadata.name} is not Ready: ${JSON.stringify(cache.status)}`);
  }
  return caches.map(({ metadata }) => metadata.resourceVersion).join();
}

async function measure(bundle: string, prepare: () => Promise<void>): Promise<Window> {
  const operator = await spawnAsPod(bundle, cluster, namespace);
  const resetCounts = (): void => {
    for (const { counts } of standIns) Object.assign(counts, { info: 0, set: 0, stamp: 0 });
  };
  try {
    resetCounts();
    await prepare();
    const wait = { timeout: "90s", interval: 1000 } as const;
    await eventually(() => standIns.every(({ counts }) => counts.info > 0), wait);
    await eventually(checkReady, wait);
    await sleep(WARM_UP_SECONDS * 1000);
    const versions = await checkReady();
    resetCounts();
    const [began, cpuBefore] = [performance.now(), cpuSecondsOf(operator.pid)];
    await sleep(WINDOW_SECONDS * 1000);
    const cpu = (cpuSecondsOf(operator.pid) - cpuBefore) / ((performance.now() - began) / 1000);
    const counts = standIns.map((standIn) => ({ ...standIn.counts }));
    return { cpu, counts, changed: (await checkReady()) !== versions };
  } finally {
    // It releases the Lease.
    await kill(operator, "SIGTERM");
  }
}

function total({ counts }: Window, what: keyof Counts): number {
  return counts.reduce((sum, count) => sum + count[what], 0);
}

function describe(window: Window): string {
  const sent = `${total(window, "info")} looks, ${total(window, "set")} settings and ${total(window, "stamp")} stamps`;
  return `${(window.cpu * 100).toFixed(1)}% of a core, for ${sent}`;
}

/** CPU that was saved by doing less of the job does not count. */
function faultsOf(today: Window, before: Window): string[] {
  const fewestLooks = Math.min(...today.counts.map(({ info }) => info));
  const rarer = (["info", "set", "stamp"] as const).filter((what) => total(today, what) < total(before, what) * 0.95);
  return [
    ...(today.changed || before.changed ? ["A cache changed while it should have been idle."] : []),
    ...(fewestLooks < WINDOW_SECONDS / POLL_SECONDS - 1 ? [`A pod was asked only ${fewestLooks} times.`] : []),
    ...rarer.map((what) => `The pods were sent "${what}" less often than before.`),
  ];
}

try {
  console.log(`redis-idle: ${CACHES} RedisCaches of ${PODS} pods, for ${WINDOW_SECONDS} s`);
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`);
  await forEachCache(createCache);
  const before = await measure(baseline, () => forEachCache((name, index) => startPods(name, index, false)));
  console.log(`${BASELINE.slice(0, 12)}: ${describe(before)}`);
  for (const pod of await client.list(Pod)) await client.delete(Pod, pod, { gracePeriodSeconds: 0 });
  standIns.length = 0;
  const today = await measure(join(ROOT, "operators/rediscache/dist/operator.mjs"), () =>
    forEachCache((name, index) => startPods(name, index, true)),
  );
  console.log(`Today: ${describe(today)}`);
  // An operator that gets too little CPU falls behind, and would seem to need less than it does.
  const ratio = today.cpu / total(today, "info") / (before.cpu / total(before, "info"));
  console.log(`CPU in all: ${(today.cpu / before.cpu).toFixed(2)}`);
  console.log(`CPU for each look: ${ratio.toFixed(2)}; the goal of a third is ${ratio <= GOAL ? "met" : "MISSED"}`);
  const faults = faultsOf(today, before);
  for (const fault of faults) console.log(fault);
  if (ratio > GOAL || faults.length > 0) process.exitCode = 1;
} finally {
  await cluster.stop();
}
