// What a plan says, held against what the upgrade then does.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { conditionOf, defineController, defineOperator, defineResource, z } from "trimtab";
import { ConfigMap, Deployment, Pod, rolloutOf, Service } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { sharedCluster } from "../support/cluster.ts";
import { fuzzing } from "../support/fuzz.ts";
import { contentsOf, converge, planIn, podTemplate } from "../support/planning.ts";
import { Thing } from "../support/things.ts";

const cluster = await sharedCluster();

const OLD = {
  image: false,
  labels: false,
  podLabels: false,
  dropsChild: false,
  addsChild: false,
  selector: "same",
  rule: false,
};
const differences = fc.record({
  image: fc.boolean(),
  labels: fc.boolean(),
  podLabels: fc.boolean(),
  dropsChild: fc.boolean(),
  addsChild: fc.boolean(),
  selector: fc.constantFrom("same", "same", "stall", "recreate"),
  rule: fc.boolean(),
});
const rarely = fc.constantFrom(false, false, true);
/** A resource is spared the differences in its pods if it is pinned. An edited one has a spec that no run has seen. */
const resources = fc.array(fc.record({ pods: fc.integer({ min: 1, max: 2 }), pinned: rarely, edited: rarely }), {
  minLength: 2,
  maxLength: 3,
});

function operatorWith(version: typeof OLD) {
  const { spec, status } = Thing["~definition"];
  const text = spec.shape.text.refine((value: string) => !version.rule || value === "one", "must be one");
  const kind = defineResource({
    group: Thing.group,
    version: "v1",
    kind: "Thing",
    spec: z.object({ ...spec.shape, text }),
    status: status.omit({ conditions: true, observedGeneration: true }),
  });
  const controller = defineController(kind, {
    owns: [Deployment, Service, ConfigMap],
    async reconcile({ metadata: { name }, spec }, ctx) {
      const { image, podLabels, selector } = spec.names.includes("pinned") ? OLD : version;
      const matchLabels = { app: name, ...(selector !== "same" && { tier: "web" }) };
      const labels = version.labels ? { added: "yes" } : { dropped: "yes" };
      const template = podTemplate(name, image ? "x:2" : "x:1", { ...matchLabels, ...(podLabels && { new: "yes" }) });
      if (!version.dropsChild) await ctx.apply(Service, { metadata: { labels }, spec: { ports: [{ port: 80 }] } });
      const deployment = await ctx.apply(
        Deployment,
        { metadata: { labels }, spec: { replicas: spec.even / 2, selector: { matchLabels }, template } },
        { onImmutable: selector === "recreate" ? "recreate" : "stall" },
      );
      if (rolloutOf(deployment).state !== "complete") return ctx.waiting("RollingOut", "The pods are starting.");
      if (version.addsChild) await ctx.apply(ConfigMap, { data: { text: spec.text } });
      await ctx.prune();
    },
  });
  return defineOperator({ name: "upgraded-operator", controllers: [controller] });
}

/** Each value by its path, worked out here so that the plan's own comparison is not what checks it. */
function leavesOf(value, path = ""): [string, unknown][] {
  if (typeof value !== "object" || (Array.isArray(value) && typeof value[0] !== "object")) return [[path, value]];
  if (Array.isArray(value)) return value.flatMap((item, index) => leavesOf(item, `${path}[${item.name ?? index}]`));
  return Object.entries(value).flatMap(([key, child]) =>
    leavesOf(child, /[./]/.test(key) ? `${path}["${key}"]` : [path, key].filter(Boolean).join(".")),
  );
}

function changesBetween(before, after) {
  const idOf = ({ kind, metadata }) => `${kind} ${metadata.name}`;
  const [old, current] = [before, after].map((objects) => new Map(objects.map((object) => [idOf(object), object])));
  const unsaid = /^(kind|apiVersion|metadata\.(?!labels)|.*trimtab\.dev\/owner)/;
  return [...new Set([...old.keys(), ...current.keys()])].flatMap((id) => {
    const [a, b] = [old.get(id), current.get(id)];
    if (!b) return [[id, { action: "prune", fields: {} }]];
    const [from, to] = [a ?? {}, b].map((object) => new Map(leavesOf(object).filter(([path]) => !unsaid.test(path))));
    const paths = [...new Set([...from.keys(), ...to.keys()])].filter(
      (path) => !isDeepStrictEqual(from.get(path), to.get(path)),
    );
    const action = !a ? "create" : a.metadata.uid === b.metadata.uid ? "update" : "recreate";
    const fields = Object.fromEntries(paths.map((path) => [path, [from.get(path), to.get(path)]]));
    return paths.length > 0 ? [[id, { action, fields }]] : [];
  });
}

const met = new Set<string>();
const { seed, numRuns } = fuzzing(8);

test.concurrent.for(fc.sample(fc.tuple(differences, resources), { seed, numRuns }))(
  "the plan equals the upgrade: %j",
  async ([version, things], { expect }) => {
    const namespace = await cluster.createNamespace();
    const client = cluster.client.with({ namespace });
    const contents = async () =>
      (await contentsOf(cluster, namespace, [Deployment, Service, ConfigMap])).filter(
        ({ metadata }) => metadata.name !== "kube-root-ca.crt",
      );
    const pods = async () =>
      (await client.list(Pod))
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(({ metadata }) => metadata.uid);
    for (const [index, { pods, pinned }] of things.entries())
      await client.create(Thing, {
        metadata: { name: `t${index}` },
        spec: { even: pods * 2, names: pinned ? ["pinned"] : [] },
      });
    await converge(cluster, namespace, operatorWith(OLD), Thing);
    for (const [index, { edited }] of things.entries())
      if (edited) await client.patch(Thing, `t${index}`, { spec: { text: "two" } });
    const [before, podsBefore] = [await contents(), await pods()];

    const plan = await planIn(cluster, [namespace], operatorWith(version));
    expect(await contents()).toEqual(before);
    expect(plan.summary.partlyPlanned).toBe(0);
    await converge(cluster, namespace, operatorWith(version), Thing);

    const said = plan.resources
      .flatMap(({ changes }) => changes)
      .map(({ kind, name, action, fields }) => [
        `${kind} ${name}`,
        { action, fields: Object.fromEntries(fields.map(({ path, before, after }) => [path, [before, after]])) },
      ]);
    expect(Object.fromEntries(said)).toEqual(Object.fromEntries(changesBetween(before, await contents())));
    const stalls = (await client.list(Thing)).map((thing) => conditionOf(thing, "Stalled")?.reason);
    expect(plan.resources.map(({ stalls }) => stalls[0]?.split(":")[0])).toEqual(stalls);
    await eventually(async () => {
      const podsAfter = await pods();
      expect(podsAfter).toHaveLength(podsBefore.length);
      expect(podsBefore.filter((uid) => !podsAfter.includes(uid))).toHaveLength(plan.summary.podsRestart);
    });
    for (const each of [
      ...stalls,
      ...plan.resources.flatMap(({ result, changes }) => [result, ...changes.map(({ action }) => action)]),
    ])
      met.add(each);
  },
);

test("those upgrades had every kind of consequence", () => {
  expect([...met]).toEqual(
    expect.arrayContaining(["create", "update", "recreate", "prune", "ImmutableField", "InvalidSpec"]),
  );
});
