import { describe, expect, test } from "vitest";
import { memoryCluster, reconciling } from "../../../test/support/reconciling.ts";
import { Thing } from "../../../test/support/things.ts";
import { ConfigMap, CoreEvent, Secret } from "../../kinds/core.ts";
import { grantsOf } from "../../manifests/rules.ts";
import { conditionOf } from "../../object/conditions.ts";
import { defineOperator } from "../../operator/define-operator.ts";
import { inMemory } from "../../testing/in-memory.ts";
import { defineController } from "../define-controller.ts";
import { metadataOnly, watch } from "../watch.ts";

const annotated = (value: string | null) => ({ metadata: { annotations: { "trimtab.dev/paused": value } } });
const [PAUSE, RESUME] = [annotated("true"), annotated(null)];
const statesOf = (thing?: Thing) => thing?.status?.conditions?.map((c) => `${c.type}=${c.status} ${c.reason}`).sort();

async function setUp(options = {}, spec = {}, metadata = {}) {
  const calls: string[] = [];
  const things = defineController(Thing, {
    owns: [ConfigMap],
    async reconcile(thing, ctx) {
      calls.push(thing.spec.text);
      ctx.requeueAfter("1s");
      await ctx.apply(ConfigMap, { data: { text: thing.spec.text } });
    },
    ...options,
  });
  const { client, reconcile } = inMemory(things);
  await client.create(Thing, { metadata: { name: "a", ...metadata }, spec });
  const run = () => reconcile("a");
  async function after(patch) {
    await client.patch(Thing, "a", patch);
    return run();
  }
  return { client, calls, run, after };
}

test("a paused resource is not Ready, observes no edit, is written once, and catches up", async () => {
  const { client, calls, run, after } = await setUp();
  await run();
  expect(await after(PAUSE)).toMatchObject({ outcome: "waiting", reason: "Paused", nextRunInMs: undefined });
  const { resource } = await after({ spec: { text: "two" } });
  expect(statesOf(resource)).toEqual(["Paused=True PausedByAnnotation", "Ready=Unknown Paused"]);
  expect(resource?.status?.observedGeneration).toBe(1);
  expect(["Ready", "Paused"].map((type) => conditionOf(resource, type)?.observedGeneration)).toEqual([1, 2]);
  expect((await run()).writes).toEqual([]);
  expect(calls).toEqual(["one"]);
  expect((await client.list(CoreEvent)).filter(({ reason }) => reason === "PausedByAnnotation")).toHaveLength(1);

  const resumed = (await after(RESUME)).resource;
  expect(statesOf(resumed)).toEqual(["Ready=True Reconciled"]);
  expect(resumed?.metadata.finalizers ?? []).toEqual([]);
  expect((await client.get(ConfigMap, "a"))?.data).toEqual({ text: "two" });
});

test.for([
  ...["true", "True", " TRUE\n", "yes", "1", "until Monday"].map((value) => [value, "waiting"]),
  ...["false", "False", "no", "off", "0", "", " "].map((value) => [value, "done"]),
])("created with the value %j, the outcome is %s", async ([value, outcome]) => {
  const { run, calls } = await setUp({}, {}, annotated(value).metadata);
  const report = await run();
  expect([report.outcome, calls.length]).toEqual([outcome, outcome === "done" ? 1 : 0]);
  expect(report.resource?.status?.observedGeneration).toBe(outcome === "done" ? 1 : undefined);
});

test.for(["before", "during"])("a spec that became invalid %s the pause is not accepted by it", async (when) => {
  const { calls, run, after } = await setUp({}, when === "before" ? { even: 1 } : {});
  await run();
  await after(PAUSE);
  await after({ spec: { even: 1 } });
  calls.length = 0;
  expect(await after(RESUME)).toMatchObject({ outcome: "stalled", reason: "InvalidSpec" });
  expect(calls).toEqual([]);
});

describe("a deletion waits, and says so", () => {
  test.for([
    { name: "with a cleanup", hasCleanup: true, ranBefore: true, cleanups: 1 },
    { name: "with no finalizer of the controller's", hasCleanup: false, ranBefore: true, cleanups: 0 },
    { name: "for a resource that was created paused", hasCleanup: true, ranBefore: false, cleanups: 0 },
  ])("$name", async ({ hasCleanup, ranBefore, cleanups }) => {
    let cleaned = 0;
    const { client, run, after } = await setUp(hasCleanup ? { cleanup: () => void cleaned++ } : {});
    if (ranBefore) await run();
    await after(PAUSE);
    await client.delete(Thing, "a");
    expect(statesOf((await run()).resource)).toContain("Paused=True DeletionPaused");
    expect(cleaned).toBe(0);
    expect(await after(RESUME)).toMatchObject({ outcome: "done", resource: undefined });
    expect(cleaned).toBe(cleanups);
  });

  test("or says that it would not, when the finalizer is refused", async () => {
    const { backend, client } = memoryCluster(({ verb, kind, subresource }) =>
      verb === "patch" && kind === Thing && !subresource ? new Error("Not allowed.") : undefined,
    );
    await client.create(Thing, { metadata: { name: "a", ...PAUSE.metadata } });
    const { run } = await reconciling(defineController(Thing, { reconcile() {} }), backend);
    expect((await run("a"))?.nextRunInMs).toBeGreaterThan(0);
    expect(conditionOf(await client.get(Thing, "a"), "Paused")?.message).toContain("would not wait");
  });
});

test("the author's message, conditions and phase show the pause, and are gone before the next reconcile", async () => {
  const seen: unknown[] = [];
  const { run, after } = await setUp({
    pausing: { message: "Failover has stopped too.", conditions: ["Available", "Absent"] },
    reconcile(thing, ctx) {
      seen.push(statesOf(thing));
      ctx.condition("Available", true, "Up");
      ctx.condition("Migrated", true, "Done");
      return ctx.waiting("Slow", "");
    },
    summarize: (status, { reason }) => void Object.assign(status, { note: reason }),
  });
  await run();
  const { resource, message } = await after(PAUSE);
  expect(message).toMatch(/is removed\. Failover has stopped too\.$/);
  expect(resource?.status?.note).toBe("Paused");
  expect(statesOf(resource)).toEqual([
    "Available=Unknown Paused",
    "Migrated=True Done",
    "Paused=True PausedByAnnotation",
    "Ready=Unknown Paused",
  ]);
  await after(RESUME);
  expect(seen[1]).toEqual(["Migrated=True Done", "Ready=Unknown Resumed"]);
});

test("a summarize that fails does not leave Ready True", async () => {
  const { run, after } = await setUp({
    summarize: (status, { reason }) => void Object.assign(status, { count: reason === "Paused" ? -1 : 1 }),
  });
  await run();
  expect(statesOf((await after(PAUSE)).resource)).toContain("Ready=Unknown Paused");
});

test("an author's own Paused condition is left alone", async () => {
  const { run } = await setUp({ reconcile: (_, ctx) => ctx.condition("Paused", true, "Suspended") });
  await run();
  expect((await run()).writes).toEqual([]);
});

test("wakeOn hides neither a pause nor its end, and a poll that was asked for is dropped", async () => {
  const { backend, client } = memoryCluster();
  const deaf = defineController(watch(Thing, { wakeOn: () => false }), {
    reconcile: (_, ctx) => ctx.requeueAfter("1s"),
  });
  await client.create(Thing, { metadata: { name: "a" } });
  const { run, isWoken } = await reconciling(deaf, backend);
  await run("a");
  for (const patch of [PAUSE, { spec: { text: "two" } }, RESUME]) {
    expect(await isWoken("a")).toBe(false);
    await client.patch(Thing, "a", patch);
    expect(await isWoken("a")).toBe(true);
    expect((await run("a"))?.nextRunInMs).toBe(patch === RESUME ? 1000 : undefined);
  }
});

test("another party's kind gets an event, no other write, and none after a restart", async () => {
  const { backend, client } = memoryCluster();
  let runs = 0;
  const secrets = defineController(metadataOnly(Secret), { reconcile: () => void runs++ });
  await client.create(Secret, { metadata: { name: "a" } });
  const { run } = await reconciling(secrets, backend);
  await run("a");
  await client.patch(Secret, "a", PAUSE);
  expect((await run("a"))?.writes).toEqual([]);
  await (await reconciling(secrets, backend)).run("a");
  expect(runs).toBe(1);
  expect((await client.list(CoreEvent)).map(({ reason }) => reason)).toEqual(["PausedByAnnotation"]);
});

test("pausing: false ignores the annotation", async () => {
  const { after } = await setUp({ pausing: false });
  expect((await after(PAUSE)).outcome).toBe("done");
});

test("ignoresPauses runs a paused resource, and hides the annotation from the author", async () => {
  const { backend, client } = memoryCluster();
  const seen: unknown[] = [];
  const things = defineController(Thing, { reconcile: ({ metadata }) => void seen.push(metadata.annotations) });
  await client.create(Thing, { metadata: { name: "a", ...PAUSE.metadata } });
  await (await reconciling(things, backend, { ignoresPauses: true })).run("a");
  expect(seen).toEqual([{}]);
});

test.for([
  { kind: Thing, options: {}, patches: true },
  { kind: Thing, options: { pausing: false }, patches: false },
  { kind: Thing, options: { status: "fields" }, patches: false },
  { kind: Secret, options: {}, patches: false },
])("the right to patch a $kind.kind with $options: $patches", ({ kind, options, patches }) => {
  const controllers = [defineController(kind, { reconcile() {}, ...options })];
  const grants = grantsOf(defineOperator({ name: "op", controllers })["~definition"], false);
  expect(grants.some((each) => each.kind === kind && !each.subresource && each.verbs.includes("patch"))).toBe(patches);
});
