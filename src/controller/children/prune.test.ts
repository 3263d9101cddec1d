import { expect, test } from "vitest";
import { connectionTo, memoryCluster, reconciling } from "../../../test/support/reconciling.ts";
import { Thing } from "../../../test/support/things.ts";
import { ConfigMap, Secret } from "../../kinds/core.ts";
import { inMemory } from "../../testing/in-memory.ts";
import { defineController } from "../define-controller.ts";

const moving = defineController(Thing, {
  owns: [ConfigMap],
  otherClusters: true,
  async reconcile({ spec, metadata }, ctx) {
    const cluster = spec.text === "home" ? ctx : await ctx.cluster(spec.text);
    await cluster.apply(ConfigMap, { metadata: { name: "applied" } });
    if (metadata.generation === 1) await cluster.apply(ConfigMap, { metadata: { name: "retained" } });
    else cluster.retain(ConfigMap, "retained");
    await ctx.prune();
  },
});

test.for([
  ["old-name", "new-name"],
  ["home", "alias"],
  ["alias", "home"],
] as const)("a move from %s to %s, two names of one cluster, deletes no child", async ([from, to]) => {
  const { backend, client } = memoryCluster();
  const target = from === "old-name" ? memoryCluster() : { backend, client };
  const connections = new Map([from, to].map((name) => [name, connectionTo(target.backend, name)]));
  const otherClusters = { connect: (name: string) => connections.get(name) as never, onChange() {} };
  const { run } = await reconciling(moving, backend, { otherClusters });
  const uids = async () => (await target.client.list(ConfigMap)).map(({ metadata }) => metadata.uid);
  await client.create(Thing, { metadata: { name: "a" }, spec: { text: from } });
  await run("a");
  const before = await uids();
  expect(before).toHaveLength(2);
  await client.patch(Thing, "a", { spec: { text: to } });
  expect((await run("a"))?.outcome.type).toBe("done");
  expect(await uids()).toEqual(before);
});

test.for([
  ["Orphan", 1],
  ["Background", 0],
] as const)(
  "a cleanup that prunes, in a deletion of policy %s, leaves %i children",
  async ([propagationPolicy, left]) => {
    const { backend, client } = memoryCluster();
    const controller = defineController(Thing, {
      owns: [ConfigMap],
      async reconcile(_thing, ctx) {
        await ctx.apply(ConfigMap, {}, { lifetime: "cleanup" });
      },
      cleanup: (_thing, ctx) => ctx.prune(),
    });
    const { run } = await reconciling(controller, backend);
    await client.create(Thing, { metadata: { name: "a" } });
    await run("a");
    await client.delete(Thing, "a", { propagationPolicy });
    await run("a");
    expect(await client.get(Thing, "a")).toBeUndefined();
    expect(await client.list(ConfigMap)).toHaveLength(left);
  },
);

test("prune goes ahead once a failed apply has been repeated with success, or a failed share retained", async () => {
  const { backend, client } = memoryCluster();
  const controller = defineController(Thing, {
    owns: [ConfigMap],
    shares: [Secret],
    async reconcile(_thing, ctx) {
      await expect(ctx.apply(ConfigMap, { metadata: { labels: { a: "not valid" } } })).rejects.toThrow();
      await ctx.apply(ConfigMap, {});
      await expect(ctx.share(Secret, { metadata: { name: "absent" } })).rejects.toThrow();
      await expect(ctx.prune()).rejects.toThrow("refuses");
      ctx.retain(Secret, "absent");
      await ctx.prune();
    },
  });
  const { run } = await reconciling(controller, backend);
  await client.create(Thing, { metadata: { name: "a" } });
  expect((await run("a"))?.outcome).toEqual({ type: "done" });
});

test("in memory, a clock in the future does not make an orphan look restored", async () => {
  const things = defineController(Thing, {
    owns: [ConfigMap],
    async reconcile({ metadata }, ctx) {
      await ctx.apply(ConfigMap, { metadata: { name: metadata.uid } });
      await ctx.prune();
    },
  });
  const { client, clock, reconcile } = inMemory(things);
  clock.set("2999-01-01T00:00:00Z");
  for (const _life of [1, 2]) {
    await client.create(Thing, { metadata: { name: "a" }, spec: {} });
    await reconcile("a");
    await client.delete(Thing, "a", { propagationPolicy: "Orphan" });
  }
  expect(await client.list(ConfigMap)).toHaveLength(2);
});
