import { expect, test } from "vitest";
import { memoryCluster, reconciling } from "../../../test/support/reconciling.ts";
import { Thing } from "../../../test/support/things.ts";
import { Widget } from "../../../test/support/widgets.ts";
import { ConfigMap, Secret } from "../../kinds/core.ts";
import { type AnyContext, defineController } from "../define-controller.ts";
import { asWatch, type Declaration, watch } from "../watch.ts";

/** Lists a kind that has one object in each of three namespaces, and notes the namespaces that the server is asked for. */
async function listing(declaration: Declaration, options: Parameters<AnyContext["list"]>[1]) {
  const kind = asWatch(declaration).watched;
  let asked: (string | undefined)[] = [];
  let found: (string | undefined)[] = [];
  const { backend, client } = memoryCluster(({ verb, namespace }) => void (verb === "list" && asked.push(namespace)));
  for (const namespace of ["default", "near", "far"])
    await client.create(kind, { metadata: { name: "a", namespace, labels: { app: "web" } } });
  await client.create(Thing, { metadata: { name: "a" } });
  const controller = defineController(Thing, {
    reads: [declaration],
    async reconcile(_thing, ctx) {
      asked = [];
      found = (await ctx.list(kind, options)).map(({ metadata }) => metadata.namespace);
    },
  });
  const result = await (await reconciling(controller, backend)).run("a");
  return { asked, found, polls: (result?.nextRunInMs ?? Infinity) <= 30_000 };
}

test.for([
  ["live", ConfigMap, { live: true }, "default"],
  ["live, by label", ConfigMap, { live: true, labels: { app: "web" } }, "default"],
  ["of Secrets", Secret, {}, "default"],
  ["of Secrets elsewhere", Secret, { namespace: "far" }, "far"],
] as const)("a list %s asks for one namespace", async ([, kind, options, namespace]) => {
  expect(await listing(kind, options)).toEqual({ asked: [namespace], found: [namespace], polls: false });
});

test("a list of a namespace that is not cached asks the server, and is polled", async () => {
  const near = watch(ConfigMap, { namespace: "near" });
  expect(await listing(near, { namespace: "far" })).toEqual({ asked: ["far"], found: ["far"], polls: true });
  expect(await listing(near, { namespace: "near" })).toEqual({ asked: [], found: ["near"], polls: false });
});

test.for([false, true])(
  "a list by selectable fields finds, and wakes for, only what matches (live: %s)",
  async (live) => {
    const { backend, client } = memoryCluster();
    const make = (name: string, spec: object, namespace = "default") =>
      client.create(Widget, { metadata: { name, namespace }, spec });
    await make("a", { color: "red" });
    await make("larger", { color: "red", size: 2 });
    await make("far", { color: "red" }, "far");
    await client.create(Thing, { metadata: { name: "a" } });
    let found: string[] = [];
    const controller = defineController(Thing, {
      reads: [Widget],
      async reconcile(_thing, ctx) {
        const widgets = await ctx.list(Widget, { live, fields: { "spec.color": "red", "spec.size": "1" } });
        found = widgets.map(({ metadata }) => metadata.name);
      },
    });
    const loop = await reconciling(controller, backend);
    await loop.run("a");
    expect(found).toEqual(["a"]);
    await make("blue", { color: "blue" });
    expect(await loop.isWoken("a")).toBe(false);
    await client.patch(Widget, "a", { spec: { color: "blue" } });
    expect(await loop.isWoken("a")).toBe(true);
    await loop.run("a");
    expect(found).toEqual([]);
  },
);

test("a list by a field that is not selectable fails, since the cache may not hold it", async () => {
  const { backend, client } = memoryCluster();
  await client.create(Thing, { metadata: { name: "a" } });
  const controller = defineController(Thing, {
    reads: [ConfigMap],
    reconcile: async (_thing, ctx) => void (await ctx.list(ConfigMap, { fields: { "data.a": "b" } })),
  });
  const result = await (await reconciling(controller, backend)).run("a");
  expect(result?.outcome).toMatchObject({ message: expect.stringContaining('cannot be listed by "data.a"') });
});

async function pollingSecret(polls = true) {
  let fetches = 0;
  let password: string | undefined;
  const { backend, client } = memoryCluster(({ verb, kind }) => void (verb === "get" && kind === Secret && fetches++));
  await client.create(Secret, { metadata: { name: "s" }, stringData: { password: "first" } });
  await client.create(Thing, { metadata: { name: "a" } });
  const next = { live: false, write: "" };
  const controller = defineController(Thing, {
    writes: [Secret],
    async reconcile(_thing, ctx) {
      if (polls) ctx.requeueAfter("2s");
      if (next.write) await ctx.patch(Secret, "s", { data: { password: btoa(next.write) } });
      const data = (await ctx.get(Secret, "s", { live: next.live }))?.data;
      password = data && atob(data.password ?? "");
    },
  });
  const loop = await reconciling(controller, backend);
  async function run() {
    fetches = 0;
    await loop.run("a");
    return { password, fetches };
  }
  expect(await run()).toEqual({ password: "first", fetches: 1 });
  return { client, next, run };
}

test("a poll does not fetch a Secret again, until it is rotated or deleted", async () => {
  const { client, next, run } = await pollingSecret();
  expect(await run()).toEqual({ password: "first", fetches: 0 });
  await client.patch(Secret, "s", { data: { password: btoa("second") } });
  expect(await run()).toEqual({ password: "second", fetches: 1 });
  next.write = "own";
  expect(await run()).toEqual({ password: "own", fetches: 1 });
  next.write = "";
  await client.delete(Secret, "s");
  expect((await run()).password).toBeUndefined();
});

test("a Secret is fetched again by a live read, by a run that was woken, and by a resource that does not poll", async () => {
  const { client, next, run } = await pollingSecret();
  await client.patch(Thing, "a", { metadata: { annotations: { rotated: "now" } } });
  expect((await run()).fetches).toBe(1);
  next.live = true;
  expect((await run()).fetches).toBe(1);
  expect((await (await pollingSecret(false)).run()).fetches).toBe(1);
});
