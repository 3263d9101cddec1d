// A client that writes numbered keys through NAME-master, and remembers what it was told about each.
// It uses TLS if the Secret offered that when it started, and never reads ca.crt again.
// GET /progress counts them, and GET /audit reads them all back.
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { serveProgress } from "../progress.ts";

const { tlsUrl, url: plainUrl = "", "ca.crt": ca, WAIT = "0" } = process.env;
const url = tlsUrl ?? plainUrl;
const tls = tlsUrl ? { ca } : undefined;
const certificateErrors = new Set<string>();
/** One connection that has no time limit, and is never opened again. */
let held: Redis | undefined;
const acknowledged: number[] = [];
const confirmed: number[] = [];

async function session<T>(use: (redis: Redis) => Promise<T>, commandTimeout: number): Promise<T> {
  const redis = new Redis(url, {
    tls,
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: 500,
    commandTimeout,
  });
  redis.on("error", ({ message }) => /certificate/i.test(message) && certificateErrors.add(message));
  try {
    await redis.connect();
    return await use(redis);
  } finally {
    redis.disconnect();
  }
}

async function audit(redis: Redis) {
  const [all, sure] = [[...acknowledged], new Set(confirmed)];
  const values = await redis.mget(all.map((n) => `key:${n}`));
  const lost = all.filter((n, index) => values[index] !== String(n));
  return { lost, lostConfirmed: lost.filter((n) => sure.has(n)) };
}

const noteWrite = serveProgress(
  () => ({
    acknowledged: acknowledged.length,
    confirmed: confirmed.length,
    held: held?.status,
    certificateErrors: [...certificateErrors],
  }),
  () => session(audit, 10_000),
);

let next = 0;
async function write(redis: Redis): Promise<never> {
  held ??= new Redis(url, { tls, retryStrategy: () => null, connectTimeout: 60_000 }).on("error", () => {});
  for (;;) {
    const n = next++;
    await redis.set(`key:${n}`, n);
    acknowledged.push(n);
    noteWrite();
    if (WAIT !== "0" && (await redis.wait(WAIT, 500)) >= Number(WAIT)) confirmed.push(n);
    await sleep(20);
  }
}
for (;;) await session(write, 1500).catch(() => sleep(100));
