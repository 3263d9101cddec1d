import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { memoryCluster, reconciling } from "../../../test/support/reconciling.ts";
import { Thing } from "../../../test/support/things.ts";
import { Deployment } from "../../kinds/apps.ts";
import { ConfigMap } from "../../kinds/core.ts";
import { inMemory } from "../../testing/in-memory.ts";
import { defineController } from "../define-controller.ts";

const labels = { app: "web" };
const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "web:1" }] } };
const rollOut = (ctx) => ctx.apply(Deployment, { spec: { selector: { matchLabels: labels }, template } });
const askOutside = () => sleep(1);

test.for([
  ["its Deployment alone", rollOut, undefined, false],
  ["that and a cached object", (ctx) => Promise.all([rollOut(ctx), ctx.get(ConfigMap, "b")]), undefined, false],
  ["none of its children", (ctx) => ctx.apply(ConfigMap, { data: { a: "b" } }), undefined, true],
  ["something outside, first", (ctx) => askOutside().then(() => rollOut(ctx)), undefined, true],
  ["something outside, last", (ctx) => rollOut(ctx).then(askOutside), undefined, true],
  ["something outside, meanwhile", (ctx) => Promise.all([rollOut(ctx), askOutside()]), undefined, true],
  [
    "an object that it reads past the caches",
    (ctx) => rollOut(ctx).then(() => ctx.client.get(ConfigMap, "b")),
    undefined,
    true,
  ],
  ["the time", (ctx) => rollOut(ctx).then(ctx.now), undefined, true],
  ["what setup returned", rollOut, { isOpen: false }, true],
] as const)("a resource that may be waiting for %s", async ([, work, deps, isPolled]) => {
  const controller = defineController(Thing, {
    owns: [Deployment, ConfigMap],
    reads: [ConfigMap],
    async reconcile(_thing, ctx, _deps: unknown) {
      await work(ctx);
      return ctx.waiting("Waiting", "Not yet.");
    },
  });
  const { client, reconcile } = inMemory(controller, deps);
  await client.create(Thing, { metadata: { name: "a" } });
  const { outcome, nextRunInMs } = await reconcile("a");
  expect(outcome).toBe("waiting");
  expect(nextRunInMs).toBeLessThanOrEqual(isPolled ? 10_000 : 300_000);
  expect(nextRunInMs).toBeGreaterThan(isPolled ? 5000 : 150_000);
});

test.for([
  ["stays inside", () => {}, [true, false, false]],
  ["looks outside meanwhile", askOutside, [true, true, true]],
] as const)(
  "a run that waited for the server is judged by the other runs of a controller that %s",
  async ([, also, polled]) => {
    const { backend, client } = memoryCluster();
    const slow = { ...backend, send: (request) => sleep(20).then(() => backend.send(request)) };
    const controller = defineController(Thing, {
      owns: [Deployment],
      reconcile: (_thing, ctx) => Promise.all([rollOut(ctx), also()]).then(() => ctx.waiting("Waiting", "Not yet.")),
    });
    const { run } = await reconciling(controller, slow);
    const delays = [];
    for (const name of ["a", "b"]) await client.create(Thing, { metadata: { name } });
    for (const name of ["a", "a", "b"]) delays.push((await run(name)).nextRunInMs);
    expect(delays.map((delay) => delay <= 10_000)).toEqual(polled);
  },
);
