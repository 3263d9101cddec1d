// How long a client of NAME-master goes without a write when the master's pod is killed. It runs on the real node.
import { expect } from "vitest";
import { redisTest } from "../e2e/support/rediscache/cache.ts";

const ROUNDS = 7;
const GOAL_SECONDS = 10;

redisTest()("writes resume after the master's pod is killed", { timeout: 600_000 }, async ({ caches }) => {
  const cache = await caches.start();
  const writer = await cache.startWriter(1);
  const gaps: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const epoch = await cache.epoch();
    await writer.lap();
    await cache.kill(await cache.master());
    await cache.passes(epoch);
    await cache.reaches();
    expect((await writer.audit()).lostConfirmed).toEqual([]);
    gaps.push((await writer.lap()) / 1000);
  }
  const median = gaps.toSorted((a, b) => a - b)[(ROUNDS - 1) / 2] ?? Infinity;
  console.log(`Seconds without a write: ${gaps.map((gap) => gap.toFixed(1)).join(", ")}`);
  console.log(`Median: ${median.toFixed(1)} s. Goal: ${GOAL_SECONDS} s.`);
  expect(median).toBeLessThanOrEqual(GOAL_SECONDS);
});
