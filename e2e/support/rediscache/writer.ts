// A client that writes numbered keys through NAME-master, and remembers what it was told about each.
// GET /progress counts them, and GET /audit reads them all back.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";

const { url = "", WAIT = "0" } = process.env;
const acknowledged: number[] = [];
const confirmed: number[] = [];
let longestGapMs = 0;

async function session<T>(use: (redis: Redis) => Promise<T>, commandTimeout: number): Promise<T> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null, connectTimeout: 500, commandTimeout });
  redis.on("error", () => {});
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

createServer(async (request, response) => {
  const progress = { acknowledged: acknowledged.length, confirmed: confirmed.length, longestGapMs };
  if (request.url === "/lap") longestGapMs = 0;
  try {
    response.end(JSON.stringify(request.url === "/audit" ? await session(audit, 10_000) : progress));
  } catch (error) {
    response.writeHead(503).end(String(error));
  }
}).listen(8080, "127.0.0.1");

let next = 0;
let lastWrite: number | undefined;
async function write(redis: Redis): Promise<never> {
  for (;;) {
    const n = next++;
    await redis.set(`key:${n}`, n);
    acknowledged.push(n);
    longestGapMs = Math.max(longestGapMs, performance.now() - (lastWrite ?? performance.now()));
    lastWrite = performance.now();
    if (WAIT !== "0" && (await redis.wait(WAIT, 500)) >= Number(WAIT)) confirmed.push(n);
    await sleep(20);
  }
}
for (;;) await session(write, 1500).catch(() => sleep(100));
