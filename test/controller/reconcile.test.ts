import { conditionOf, defineController, TerminalError } from "trimtab";
import { ConfigMap, CoreEvent } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { describe, expect, test } from "vitest";
import { gate, stage } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

const summary = (thing: Thing) => thing.status?.conditions?.map(({ type, status }) => `${type}=${status}`).sort();

describe.concurrent("outcomes", () => {
  test("each sets its conditions and events", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        reconcile({ spec }, ctx) {
          ctx.status.note = spec.text;
          if (spec.text === "wait") return ctx.waiting("Soon", "Nearly there.");
          if (spec.text === "throw") throw new Error("Broken.");
          if (spec.text === "stall") throw new TerminalError("Hopeless", "Change the spec.");
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    for (const [text, reason, conditions] of [
      ["wait", "Soon", ["Ready=False", "Reconciling=True"]],
      ["throw", "ReconcileError", ["Ready=False", "Reconciling=True"]],
      ["stall", "Hopeless", ["Ready=False", "Stalled=True"]],
      ["fine", "Reconciled", ["Ready=True"]],
    ] as const) {
      await scene.client.patch(Thing, "a", { spec: { text } });
      const thing = await scene.reason("a", reason);
      expect(summary(thing)).toEqual(conditions);
      expect(thing.status).toMatchObject({ note: text, observedGeneration: thing.metadata.generation });
    }
    const events = (await scene.client.list(CoreEvent)).map(({ type, reason }) => `${type} ${reason}`);
    expect(events.sort()).toEqual(["Normal Reconciled", "Warning Hopeless", "Warning ReconcileError"]);
  });

  test("a resource that stalls after a failure is not retried, and runs again when it changes", async (t) => {
    let hasFailed = false;
    const scene = await stage(
      t,
      defineController(Thing, {
        reconcile({ metadata }) {
          if (metadata.name === "a" && hasFailed) throw new TerminalError("Hopeless", "Change the spec.");
          hasFailed = true;
          throw new Error("Broken.");
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await scene.reason("a", "Hopeless");
    // This one begins to fail later, so a retry of the first would be due before these runs are over.
    await scene.create("retried");
    await eventually(() => scene.runs("retried").length >= 6);
    await scene.poke("a");
    expect(scene.runs("a").map(({ outcome, causes }) => `${outcome}: ${causes}`)).toEqual([
      expect.stringMatching(/^failed: /),
      "stalled: start-up or timer",
      expect.stringMatching(/^stalled: Thing a /),
    ]);
  });

  test("failures with a new message each time are retried by timer alone, ever more slowly", async (t) => {
    const starts: number[] = [];
    const scene = await stage(
      t,
      defineController(Thing, {
        reconcile() {
          throw new Error(`Failure ${starts.push(performance.now())}`);
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await eventually(() => scene.runs("a").length >= 9);
    expect(
      new Set(
        scene
          .runs("a")
          .slice(1)
          .flatMap(({ causes }) => causes),
      ),
    ).toEqual(new Set(["start-up or timer"]));
    expect((starts[8] ?? 0) - (starts[7] ?? 0)).toBeGreaterThan(500);
  });

  test("a run that hangs, or throws what is no Error, fails alone and writes nothing afterwards", async (t) => {
    const hang = gate();
    let late: unknown;
    let hung = 0;
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [ConfigMap],
        concurrency: 1,
        timeout: "2s",
        async reconcile({ spec }, ctx) {
          if (spec.text === "odd") throw { code: 42 };
          if (spec.text !== "hang" || ++hung > 1) return;
          await hang.opened;
          late = await ctx.apply(ConfigMap, {}).catch((error) => error);
        },
      }),
    );
    const running = await scene.start();
    await scene.create("hangs", { text: "hang" });
    await scene.reason("hangs", "Timeout");
    await scene.create("odd", { text: "odd" });
    await scene.create("fine");
    await scene.ready("fine");
    expect(conditionOf(await scene.reason("odd", "ReconcileError"), "Ready")?.message).toBe("Threw { code: 42 }");
    await eventually(async () => !(await running.fetch("/healthz")).ok);
    // Anyone may ask a probe, so only the log names the resource.
    expect(await (await running.fetch("/healthz")).text()).toBe("[-]controller-thing failed\n");
    expect(running.logs.filter(({ msg }) => msg.includes("hangs timed out and never ended"))).toHaveLength(1);
    expect(hung).toBe(1);
    hang.open();
    await scene.ready("hangs");
    expect(late).toMatchObject({ name: "TimeoutError" });
    expect(await scene.client.get(ConfigMap, "hangs")).toBeUndefined();
    expect((await running.fetch("/healthz")).status).toBe(200);
  });

  test("requeueAfter holds after a stall", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        reconcile(_thing, ctx) {
          ctx.requeueAfter("30d");
          ctx.requeueAfter(20);
          throw new TerminalError("Hopeless", "Unrelated.");
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await eventually(() => scene.runs("a").length >= 3);
    expect(scene.writes()).toEqual(["patch things/status a 200"]);
  });

  test("a spec that fails a refinement stalls with its path, and holds up no other", async (t) => {
    const seen: string[] = [];
    const scene = await stage(
      t,
      defineController(Thing, { reconcile: ({ metadata }) => void seen.push(metadata.name) }),
    );
    await scene.create("bad", { even: 3 });
    await scene.create("good", { even: 2 });
    await scene.start();
    await scene.ready("good");
    await scene.poke("bad");
    expect(conditionOf(await scene.reason("bad", "InvalidSpec"), "Stalled")?.message).toBe("spec.even: must be even");
    expect(seen).toEqual(["good"]);
  });
});

describe.concurrent("waking", () => {
  test("changes during a run cause exactly one more, and never two at once", async (t) => {
    const [entered, leave] = [gate(), gate()];
    const seen: string[] = [];
    const scene = await stage(
      t,
      defineController(Thing, {
        async reconcile({ spec }) {
          seen.push(spec.text);
          entered.open();
          await leave.opened;
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await entered.opened;
    for (const text of ["two", "three", "four"]) await scene.client.patch(Thing, "a", { spec: { text } });
    await scene.barrier();
    expect(seen).toEqual(["one"]);
    leave.open();
    await scene.ready("a");
    await scene.barrier();
    expect(seen).toEqual(["one", "four"]);
    expect(scene.writes().filter((write) => !write.endsWith("200"))).toEqual([]);
  });

  test("an echo that outruns its reply does not wake, but an edit that raced with the write does", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [ConfigMap],
        reconcile: async ({ spec }, ctx) => void (await ctx.apply(ConfigMap, { data: { text: spec.text } })),
      }),
    );
    await scene.start();
    const apply = { verb: "apply", name: "a" } as const;
    scene.proxy.intercept(apply, () => scene.barrier(), { when: "after", times: 1 });
    await scene.create("a");
    await scene.ready("a");
    await scene.barrier();
    expect(scene.runs("a")).toHaveLength(1);

    scene.proxy.intercept(apply, () => scene.client.patch(ConfigMap, "a", { data: { text: "raced" } }), {
      when: "after",
      times: 1,
    });
    await scene.client.patch(Thing, "a", { spec: { text: "two" } });
    await eventually(() => scene.runs("a").length === 3);
    expect((await scene.client.get(ConfigMap, "a"))?.data).toEqual({ text: "two" });
  });

  test("a patch that another's edit made a no-op does not hide that edit", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        writes: [ConfigMap],
        async reconcile(_thing, ctx) {
          ctx.status.note = (await ctx.get(ConfigMap, "shared"))?.data?.input;
          await ctx.patch(ConfigMap, "shared", { data: { seen: "yes" } });
        },
      }),
    );
    await scene.client.create(ConfigMap, { metadata: { name: "shared" }, data: { input: "old" } });
    await scene.start();
    const edit = () => scene.client.patch(ConfigMap, "shared", { data: { seen: "yes", input: "new" } });
    scene.proxy.intercept({ verb: "patch", name: "shared" }, edit, { times: 1 });
    await scene.create("a");
    await eventually(async () => expect((await scene.client.get(Thing, "a"))?.status?.note).toBe("new"));
    expect(scene.writes().filter((write) => write.includes("shared"))).toHaveLength(1);
  });

  test("two controllers share a kind: each wakes the other, and neither loses the other's status", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        reconcile({ spec }, ctx) {
          ctx.status.note = spec.text;
        },
      }),
      defineController(Thing, {
        name: "audit",
        status: "fields",
        reconcile({ status }, ctx) {
          ctx.status.other = `saw ${status?.note}`;
          ctx.condition("Audited", true, "Checked");
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await eventually(async () => {
      const thing = await scene.ready("a");
      expect(thing.status).toMatchObject({ note: "one", other: "saw one" });
      expect(summary(thing)).toEqual(["Audited=True", "Ready=True"]);
    });
  });

  test("a wiped status is written again", async (t) => {
    const scene = await stage(t, defineController(Thing, { reconcile() {} }));
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    await scene.client.patch(Thing, "a", { status: null }, { subresource: "status" });
    expect(summary(await scene.ready("a"))).toEqual(["Ready=True"]);
  });
});

describe.concurrent("status", () => {
  const recordsItsChild = defineController(Thing, {
    owns: [ConfigMap],
    async reconcile(_thing, ctx) {
      ctx.status.note ??= (await ctx.create(ConfigMap, { metadata: { generateName: "job-" } })).metadata.name;
      ctx.status.count = (await ctx.list(ConfigMap)).length;
      ctx.requeueAfter(10);
    },
  });

  test.for(["events come late", "the status write's reply is lost"])(
    "one generated child is made when %s",
    async (fault, t) => {
      const scene = await stage(t, recordsItsChild);
      await scene.create("a");
      scene.proxy.delayEvents({}, 2000);
      if (fault.includes("lost"))
        scene.proxy.reply({ subresource: "status" }, { code: 504 }, { when: "after", times: 1 });
      await scene.start();
      await eventually(() => scene.runs("a").length >= 5);
      const children = await scene.client.list(ConfigMap, { labels: "trimtab.dev/owner" });
      expect(children).toHaveLength(1);
      expect((await scene.client.get(Thing, "a"))?.status).toMatchObject({
        note: children[0]?.metadata.name,
        count: 1,
      });
    },
  );

  test("saveStatus refuses a stale view, and that run's draft is never written", async (t) => {
    const [entered, leave] = [gate(), gate()];
    const acted: string[] = [];
    const scene = await stage(
      t,
      defineController(Thing, {
        async reconcile({ spec }, ctx) {
          if (ctx.status.note) return;
          entered.open();
          await leave.opened;
          ctx.status.note = spec.text;
          await ctx.saveStatus();
          acted.push(`${spec.text}, stored ${(await scene.client.get(Thing, "a"))?.status?.note}`);
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await entered.opened;
    await scene.client.patch(Thing, "a", { spec: { text: "two" } });
    leave.open();
    await scene.ready("a");
    expect(acted).toEqual(["two, stored two"]);
    expect(scene.runs("a")[0]).toMatchObject({ outcome: "conflict" });
    expect((await scene.client.list(CoreEvent)).filter(({ type }) => type === "Warning")).toEqual([]);
  });

  test("is never written to a later resource of the same name", async (t) => {
    const [entered, leave] = [gate(), gate()];
    const scene = await stage(
      t,
      defineController(Thing, {
        async reconcile({ spec }, ctx) {
          if (spec.text === "first") ctx.status.other = "of the first";
          entered.open();
          await leave.opened;
        },
      }),
    );
    await scene.start();
    await scene.create("a", { text: "first" });
    await entered.opened;
    const late = scene.proxy.holdEvents();
    await scene.client.delete(Thing, "a");
    await scene.create("a");
    leave.open();
    await eventually(() => scene.runs("a").length > 0);
    late.remove();
    expect((await scene.ready("a")).status?.other).toBeUndefined();
  });
});
