import { conditionOf, defineController } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { trimtab } from "../support/cli.ts";
import { gate, stage } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

const PAUSE = { metadata: { annotations: { "trimtab.dev/paused": "true" } } };

const things = defineController(Thing, {
  owns: [ConfigMap],
  pausing: { message: "Failover has stopped too." },
  async reconcile({ spec }, ctx) {
    await ctx.apply(ConfigMap, { data: { text: spec.text } });
  },
});

function commandIn({ cluster, namespace }: Awaited<ReturnType<typeof stage>>) {
  return async (...args: string[]) => {
    const env = { KUBECONFIG: cluster.kubeconfig };
    const { code, stdout, stderr } = await trimtab(cluster.handle.folder, [...args, "-n", namespace], env);
    return `${code}: ${stdout}${stderr.replace(/^Using context.*\n/, "")}`.replaceAll(`${namespace}/`, "");
  };
}

test("pause and resume, across an edit, a lost child, a deletion and a restart", async (context) => {
  const scene = await stage(context, things);
  const { client, cluster, namespace } = scene;
  const command = commandIn(scene);
  const first = await scene.start();
  for (const name of ["a", "b"]) await scene.create(name, {}, { labels: { tier: "gold" } });
  await scene.create("c");
  await Promise.all(["a", "b", "c"].map(scene.ready));

  const output = await command("pause", "things", "-l", "tier=gold");
  expect(output).toMatch(/^0: (Thing [ab] is paused\. .* Failover has stopped too\.\n){2}$/);
  await client.patch(Thing, "a", { spec: { text: "two" } });
  await client.delete(ConfigMap, "a");
  await client.delete(Thing, "b");
  await scene.reason("a", "PausedByAnnotation", "Paused");
  await scene.reason("b", "DeletionPaused", "Paused");
  await cluster.kubectl(["wait", "--for=condition=Paused", "thing/a", "-n", namespace, "--timeout=0"]);
  expect(await command("status", "thing/a")).toContain("… Thing/a  Paused, with a spec that is not applied yet");

  await first.stop();
  const before = scene.writes();
  const second = await scene.start();
  const metrics = async () => (await second.fetch("/metrics")).text();
  await eventually(async () => expect(await metrics()).toContain('trimtab_paused_resources{controller="thing"} 2'));
  await scene.barrier();
  expect(scene.writes()).toEqual(before);
  expect(
    (await client.list(ConfigMap)).map(({ metadata }) => metadata.name).filter((name) => name.length === 1),
  ).toEqual(["b", "c"]);

  expect(await command("resume", "things", "--all", "--limit=1")).toBe("0: Thing a is resumed.\n1 still paused.\n");
  expect((await scene.ready("a")).status?.conditions).toHaveLength(1);
  expect((await client.get(ConfigMap, "a"))?.data).toEqual({ text: "two" });
  expect(await command("resume", "thing/b", "thing/c")).toBe("0: Thing b is gone.\n");
  expect(await metrics()).toContain('trimtab_paused_resources{controller="thing"} 0');

  await second.stop();
  expect(await command("pause", "thing/c", "--timeout=1ms")).toMatch(/^1: .*Gave up.*confirm Thing c.*stays/s);
  expect(await command("pause", "configmap/c")).toBe(
    "0: ConfigMap c is annotated. No operator has confirmed the pause.\n",
  );
});

test("Paused waits for the run that another controller has under way", async (context) => {
  const [started, finish] = [gate(), gate()];
  const supervisor = defineController(Thing, {
    name: "supervisor",
    status: "fields",
    async reconcile(_, ctx) {
      started.open();
      await finish.opened;
      ctx.requeueAfter(0);
    },
  });
  const scene = await stage(context, things, supervisor);
  await scene.start();
  await scene.create("a");
  await Promise.all([started.opened, scene.ready("a")]);
  await scene.client.patch(Thing, "a", PAUSE);
  await eventually(async () => (await scene.client.get(Thing, "a"))?.metadata.finalizers?.length === 1);
  await scene.barrier();
  expect(conditionOf(await scene.client.get(Thing, "a"), "Paused")).toBeUndefined();
  finish.open();
  await scene.reason("a", "PausedByAnnotation", "Paused");
  await scene.barrier();
  expect(scene.runs("a", "supervisor")).toHaveLength(1);
});

test("pause refuses a choice that is unclear or matches nothing", async (context) => {
  const command = commandIn(await stage(context, things));
  const results = await Promise.all([
    command("pause", "things"),
    command("pause", "things", "-l", ""),
    command("pause", "things", "-l", "tier=none"),
  ]);
  expect(results).toEqual([
    expect.stringMatching(/^1: .*things\/NAME/),
    expect.stringMatching(/^1: .*selector is empty/),
    expect.stringMatching(/^1: .*no Thing with tier=none/),
  ]);
});
