import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import {
  defineController,
  defineKind,
  defineOperator,
  defineResource,
  defineWebhook,
  manifests,
  TerminalError,
  z,
} from "trimtab";
import {
  ConfigMap,
  CustomResourceDefinition,
  DaemonSet,
  Deployment,
  Job,
  Namespace,
  Pod,
  Role,
  RoleBinding,
  rolloutOf,
  Secret,
  Service,
  ServiceAccount,
  StatefulSet,
  SubjectAccessReview,
  secretValue,
} from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { textOf } from "../../src/cli/plan/text.ts";
import { configMap, gadget, gadgetCrd, yaml } from "../support/add-ons.ts";
import { sharedCluster } from "../support/cluster.ts";
import { actionsOf, contentsOf, converge, planIn, podTemplate, writesOfPlans } from "../support/planning.ts";
import { Thing } from "../support/things.ts";

const cluster = await sharedCluster();
const OWNED = [ConfigMap, Secret, Service, Deployment, StatefulSet, DaemonSet, Job];

/** Each function that it is given is one version of an operator's `reconcile`. */
async function scene(...names: string[]) {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  for (const name of names.length > 0 ? names : ["a"]) await client.create(Thing, { metadata: { name }, spec: {} });
  const name = `plan-${namespace}`;
  const operatorOf = (reconcile, { kind = Thing, webhooks = [], setup = () => ({}), ...options } = {}) => {
    const controller = defineController(kind, { owns: OWNED, reads: [Secret], writes: [Pod], reconcile, ...options });
    return defineOperator({ name, controllers: [controller], webhooks, setup });
  };
  const planAll = (reconcile, options?) => planIn(cluster, [namespace], operatorOf(reconcile, options));
  return {
    namespace,
    client,
    operatorOf,
    planAll,
    plan: async (reconcile, options?) => (await planAll(reconcile, options)).resources[0],
    install: (reconcile, options?) => converge(cluster, namespace, operatorOf(reconcile, options), Thing),
    contents: () => contentsOf(cluster, namespace, [Thing, ConfigMap, Secret, Service, Pod]),
    writes: () => writesOfPlans(cluster, name),
  };
}

/** Makes a ServiceAccount with these rules, which must let it get ConfigMaps. */
async function grant(client, namespace: string, name: string, rules: object[]) {
  const metadata = { name };
  await client.create(ServiceAccount, { metadata });
  await client.create(Role, { metadata, rules });
  const subjects = [{ kind: "ServiceAccount", name, namespace }];
  await client.create(RoleBinding, { metadata, subjects, roleRef: { apiGroup: Role.group, kind: "Role", name } });
  const resourceAttributes = { resource: "configmaps", verb: "get", namespace };
  const spec = { user: `system:serviceaccount:${namespace}:${name}`, resourceAttributes };
  await eventually(async () => (await client.create(SubjectAccessReview, { spec })).status.allowed === true);
}

const workload = (app: string, image: string, more = {}) => ({
  metadata: { name: app },
  spec: { selector: { matchLabels: { app } }, template: podTemplate(app, image), ...more },
});
const settings = (data: object, more = {}) => ({ metadata: { name: "settings" }, data, ...more });

test.concurrent("reads see the plan's writes, and no kind of write reaches the cluster", async () => {
  const { client, install, plan, contents, writes } = await scene();
  for (const name of ["patched", "replaced", "deleted", "swept"])
    await client.create(ConfigMap, { metadata: { name, labels: { fate: name } }, data: { a: "1" } });
  await client.create(Pod, { metadata: { name: "evicted" }, spec: podTemplate("x", "x:1").spec });
  await install(() => {});
  await eventually(async () => (await client.get(ConfigMap, "kube-root-ca.crt")) !== undefined);
  await eventually(async () => (await client.get(Pod, "evicted"))?.status?.phase === "Running");
  const before = await contents();
  let seen: unknown;
  const planned = await plan(
    async (_thing, ctx) => {
      if (seen) return;
      await ctx.apply(ConfigMap, settings({ a: "1" }));
      await ctx.client.patch(ConfigMap, "settings", { data: { b: "2" } });
      await ctx.client.patch(ConfigMap, "patched", { data: { b: "2" } });
      await ctx.client.patch(ConfigMap, "patched", [{ op: "move", from: "/data/b", path: "/data/c" }]);
      await ctx.client.update(ConfigMap, { ...(await ctx.client.get(ConfigMap, "replaced")), data: { z: "9" } });
      await ctx.client.delete(ConfigMap, "deleted");
      await ctx.client.deleteCollection(ConfigMap, { labels: { fate: "swept" } });
      await ctx.evict(await ctx.get(Pod, "evicted"));
      ctx.event("Planned", "It is only a plan.");
      ctx.status.note = "planned";
      await ctx.saveStatus();
      const live = await ctx.client.list(ConfigMap, { labels: "fate" });
      seen = [(await ctx.get(ConfigMap, "settings")).data, live.map(({ data }) => data), await ctx.list(Pod)];
    },
    { pods: ["evict"] },
  );
  expect(planned.unknowns).toEqual([]);
  expect(seen).toEqual([{ a: "1", b: "2" }, [{ a: "1", c: "2" }, { z: "9" }], []]);
  expect(actionsOf(planned)).toEqual([
    "create ConfigMap settings",
    "delete ConfigMap deleted",
    "delete ConfigMap swept",
    "delete Pod evicted",
    "update ConfigMap patched",
    "update ConfigMap replaced",
  ]);
  expect(await contents()).toEqual(before);
  expect((await client.get(Thing, "a"))?.status?.note).toBeUndefined();
  expect(new Set((await writes()).map(({ verb }) => verb))).toEqual(new Set(["patch", "update", "delete", "create"]));
});

test.concurrent("tells a recreation from a refusal, and an adoption from a clash", async () => {
  const { client, install, plan } = await scene();
  const web = (tier: string) => ({
    spec: { replicas: 2, selector: { matchLabels: { tier } }, template: podTemplate("a", "web:1", { tier }) },
  });
  await install((_thing, ctx) => void ctx.apply(Deployment, web("old")));
  await client.create(ConfigMap, settings({ a: "1" }));

  const recreated = await plan((_thing, ctx) => void ctx.apply(Deployment, web("new"), { onImmutable: "recreate" }));
  expect(recreated).toMatchObject({ result: "changes", refusals: [] });
  expect(recreated.changes).toMatchObject([{ action: "recreate", name: "a", pods: { restart: 2 } }]);
  expect(recreated.changes[0].fields.map(({ path }) => path).sort()).toEqual([
    "spec.selector.matchLabels.tier",
    "spec.template.metadata.labels.tier",
  ]);

  const refused = await plan((_thing, ctx) => void ctx.apply(Deployment, web("new")));
  expect(refused).toMatchObject({ result: "stalls", changes: [], stalls: [expect.stringMatching(/^ImmutableField/)] });
  expect(refused.refusals).toMatchObject([{ kind: "Deployment", message: expect.stringContaining("immutable") }]);

  const invalid = await plan((_thing, ctx) => void ctx.apply(Service, { spec: { ports: [{ port: 70_000 }] } }));
  expect(invalid).toMatchObject({ result: "refused", refusals: [{ message: expect.stringContaining("70000") }] });

  const adopted = await plan((_thing, ctx) => void ctx.apply(ConfigMap, settings({ a: "2" }), { adopt: true }));
  expect(actionsOf(adopted)).toEqual(["adopt ConfigMap settings"]);
  const clash = await plan((_thing, ctx) => void ctx.apply(ConfigMap, settings({ a: "2" })));
  expect(clash).toMatchObject({
    result: "partly-planned",
    changes: [],
    unknowns: [expect.stringContaining("NameClash")],
  });
});

test.concurrent("follows a repair, whose writes each build on the one before", async () => {
  const { client, install, plan } = await scene();
  const version = (more: object) => (_thing, ctx) => void ctx.apply(Deployment, workload("web", "x:1", more));
  await install(version({}));
  await client.patch(Deployment, "web", { spec: { strategy: { rollingUpdate: { maxSurge: 7 } } } });
  const planned = await plan(version({ strategy: { type: "Recreate" } }));
  expect(planned).toMatchObject({ result: "changes", refusals: [], unknowns: [] });
  expect(planned.changes[0].fields).toEqual([
    { path: "spec.strategy.type", before: "RollingUpdate", after: "Recreate" },
    { path: "spec.strategy.rollingUpdate.maxUnavailable", before: "25%" },
    { path: "spec.strategy.rollingUpdate.maxSurge", before: 7 },
  ]);
  await install(version({ strategy: { type: "Recreate" } }));
  expect((await client.get(Deployment, "web"))?.spec?.strategy).toEqual({ type: "Recreate" });
});

test.concurrent("plans children in a namespace and of a CRD that only the plan has created", async () => {
  const { namespace, plan } = await scene();
  const group = `${namespace}.trimtab.test`;
  const Gizmo = defineKind({ group, version: "v1", kind: "Gizmo" });
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1", served: true, storage: true, schema }];
  const spec = { group, scope: "Namespaced", names: { kind: "Gizmo", plural: "gizmos" }, versions };
  const planned = await plan(async (_thing, { client }) => {
    await client.apply(Namespace, { metadata: { name: `${namespace}-new` } });
    await client.apply(ConfigMap, { metadata: { name: "inside", namespace: `${namespace}-new` }, data: { a: "1" } });
    await client.apply(CustomResourceDefinition, { metadata: { name: `gizmos.${group}` }, spec });
    await client.apply(Gizmo, { metadata: { name: "gizmo" }, spec: { size: 1 } });
    expect(await client.list(Gizmo)).toMatchObject([{ spec: { size: 1 } }]);
  });
  expect(planned).toMatchObject({ result: "changes", unknowns: [] });
  expect(planned.changes.map(({ action, kind, unchecked }) => [action, kind, unchecked])).toEqual([
    ["create", "Namespace", undefined],
    ["create", "ConfigMap", expect.stringContaining(`"${namespace}-new", which only the plan has created`)],
    ["create", "CustomResourceDefinition", undefined],
    ["create", "Gizmo", "only the plan has created its CRD"],
  ]);
  expect(await cluster.client.get(Namespace, `${namespace}-new`)).toBeUndefined();
});

test.concurrent("counts the pods that restart, also those that the operator deletes one at a time", async () => {
  const { client, install, planAll } = await scene();
  const version = (image: string) => async (_thing, ctx) => {
    const set = (name: string, updateStrategy: object) =>
      ctx.apply(StatefulSet, workload(name, image, { replicas: 3, podManagementPolicy: "Parallel", updateStrategy }));
    await ctx.apply(Deployment, workload("rolling", image, { replicas: image === "x:1" ? 3 : 2 }));
    await ctx.apply(DaemonSet, workload("daemon", image));
    await set("partitioned", { rollingUpdate: { partition: 2 } });
    await set("manual", { type: "OnDelete" });
    await set("managed", { type: "OnDelete" });
    const pods = await ctx.list(Pod, { labels: { app: "managed" } });
    if (pods.length < 3) return ctx.waiting("Starting", "A pod is missing.");
    const outdated = pods.find(({ spec }) => spec.containers[0].image !== image);
    if (outdated) await ctx.delete(Pod, outdated);
  };
  await install(version("x:1"));
  const daemons = await eventually(
    async () => (await client.get(DaemonSet, "daemon"))?.status?.currentNumberScheduled || false,
  );
  const { resources, summary } = await planAll(version("x:2"));
  expect(resources[0].unknowns).toEqual([]);
  const effects = resources[0].changes.map(({ name, pods }) => [name, [pods.restart, pods.stop, pods.outdated]]);
  expect(Object.fromEntries(effects)).toEqual({
    rolling: [2, 1, 0],
    daemon: [daemons, 0, 0],
    partitioned: [1, 0, 2],
    manual: [0, 0, 3],
    managed: [0, 0, 0],
    "managed-0": [1, 0, 0],
    "managed-1": [1, 0, 0],
    "managed-2": [1, 0, 0],
  });
  expect(summary).toMatchObject({ podsRestart: 6 + daemons, podsStop: 1, podsOutdated: 5 });
});

test.concurrent("follows an upgrade through its rollouts, and says where it can follow no further", async () => {
  const { install, plan } = await scene();
  await install((_thing, ctx) => void ctx.apply(Deployment, workload("web", "x:1")));
  const planned = await plan(async (_thing, ctx) => {
    const pod = { ...podTemplate("migrate", "x:2").spec, restartPolicy: "Never" };
    const job = await ctx.apply(Job, { metadata: { name: "migrate" }, spec: { template: { spec: pod } } });
    if (!job.status?.succeeded) return ctx.waiting("Migrating", "The Job runs.");
    if (rolloutOf(await ctx.apply(Deployment, workload("web", "x:2"))).state !== "complete")
      return ctx.waiting("RollingOut", "The pods start.");
    const service = await ctx.apply(Service, { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } });
    if (!service.status?.loadBalancer?.ingress) return ctx.waiting("NoAddress", "The Service has no address.");
    await ctx.apply(ConfigMap, settings({}));
  });
  expect(planned.changes.map(({ kind, afterRollout }) => [kind, afterRollout])).toEqual([
    ["Job", false],
    ["Deployment", true],
    ["Service", true],
  ]);
  expect(planned.changes[2].fields).toContainEqual({ path: "spec.clusterIP", after: "(generated)" });
  expect(planned).toMatchObject({ result: "partly-planned", unknowns: [expect.stringContaining("NoAddress")] });
});

test.concurrent("values that are new in each run give no diff, but steps that never end are not hidden", async () => {
  const { install, plan } = await scene();
  const version =
    (time: () => string, setting = "level=info") =>
    async (_thing, ctx) => {
      await ctx.apply(Secret, { stringData: { password: randomUUID() } }, { createOnce: true });
      const file = `# ${randomUUID()} at ${time()}\n${setting}`;
      await ctx.apply(ConfigMap, settings({ run: randomUUID(), at: `made at ${time()}`, file }));
    };
  const now = () => new Date().toISOString().replace(/\.\d+/, "");
  await install(version(() => "2020-01-01T00:00:00Z"));
  const planned = await plan(version(now));
  expect(planned).toMatchObject({ result: "unchanged", changes: [] });
  expect(planned.warnings).toEqual(["at", "file", "run"].map((key) => expect.stringContaining(`data.${key}`)));
  expect((await plan(version(now, "level=debug"))).changes).toMatchObject([{ fields: [{ path: "data.file" }] }]);

  const counting = await plan(async (_thing, ctx) => {
    const { data } = await ctx.get(ConfigMap, "settings");
    await ctx.apply(ConfigMap, settings({ ...data, run: `${data.run}+` }));
  });
  expect(counting).toMatchObject({ changes: [{ action: "update" }], unknowns: [expect.stringContaining("rest")] });
  const rotating = await plan((_thing, ctx) => void ctx.apply(Secret, { stringData: { password: randomUUID() } }));
  expect(rotating.changes[0].fields).toEqual([{ path: "data.password", before: "(hidden)", after: "(generated)" }]);
});

test.concurrent("no Secret's value shows, wherever the old or the new code has copied it", async () => {
  const { client, install, planAll } = await scene("a", "b");
  const values = { unread: "left-behind", rotated: "before-rotation", current: "p@ss/wörd", made: "made-by-code" };
  await client.create(Secret, { metadata: { name: "unread" }, stringData: { value: values.unread } });
  await client.create(Secret, { metadata: { name: "source" }, stringData: { value: values.rotated } });
  const read = async (ctx, name: string) => secretValue(await ctx.get(Secret, name), "value") as string;
  await install(async (_thing, ctx) => {
    await ctx.apply(ConfigMap, { data: { one: await read(ctx, "unread"), two: `x ${await read(ctx, "source")}` } });
  });
  await client.patch(Secret, "source", { stringData: { value: values.current } });
  const plan = await planAll(async ({ metadata }, ctx) => {
    const value = await read(ctx, "source");
    const copies = { two: `x ${value}`, url: `?p=${encodeURIComponent(value)}`, json: JSON.stringify({ value }) };
    await ctx.apply(Secret, { stringData: { key: values.made } });
    await ctx.apply(ConfigMap, { data: { ...copies, made: btoa(values.made), open: "in-the-open" } });
    if (metadata.name === "a") throw new TerminalError("Bad", `The password ${value} is bad.`);
    await ctx.apply(Service, { metadata: { labels: { copy: value } }, spec: { ports: [{ port: 80 }] } });
  });
  expect(plan.resources.map(({ result }) => result)).toEqual(["stalls", "refused"]);
  for (const output of [JSON.stringify(plan), textOf({ ...plan, missingRbac: [], notes: [] })]) {
    for (const shown of ["in-the-open", "data.one", "data.key", "The password (hidden) is bad"])
      expect(output).toContain(shown);
    for (const value of Object.values(values))
      for (const form of [value, encodeURIComponent(value), Buffer.from(value).toString("base64")])
        expect(output).not.toContain(form);
  }
});

test.concurrent("plans a paused resource as resumed, and the cleanup of one that is being deleted", async () => {
  const { client, install, planAll } = await scene("doomed", "paused");
  const version = (a: string) => (_thing, ctx) => void ctx.apply(ConfigMap, { data: { a } }, { lifetime: "cleanup" });
  await install(version("1"), { cleanup() {} });
  await client.patch(Thing, "paused", { metadata: { annotations: { "trimtab.dev/paused": "true" } } });
  await client.delete(Thing, "doomed");
  const { resources, summary } = await planAll(version("2"), { cleanup() {} });
  expect(resources).toMatchObject([
    { deleting: true, unknowns: [] },
    { paused: true, unknowns: [] },
  ]);
  expect(resources.map(actionsOf)).toEqual([
    ["delete Thing doomed", "prune ConfigMap doomed"],
    ["update ConfigMap paused"],
  ]);
  expect(summary).toMatchObject({ change: 2, paused: 1 });
  expect(await client.get(ConfigMap, "doomed")).toBeDefined();
});

const { group } = Thing;
const fields = Thing["~definition"].spec.shape;

test.concurrent("shows the deletion that only a pause holds up", async () => {
  const { client, plan } = await scene();
  const metadata = { annotations: { "trimtab.dev/paused": "true" }, finalizers: ["trimtab.dev/paused"] };
  await client.patch(Thing, "a", { metadata });
  await client.delete(Thing, "a");
  expect(actionsOf(await plan(() => {}))).toEqual(["delete Thing a"]);
});

test.concurrent("the text keeps a change of indentation", async () => {
  const { install, planAll } = await scene();
  const version = (file: string) => (_thing, ctx) => void ctx.apply(ConfigMap, { data: { file } });
  await install(version("a:\n  b: 1"));
  const text = textOf({ ...(await planAll(version("a:\n    b: 1"))), missingRbac: [], notes: [] });
  expect(text).toContain('- data.file, line 2: "  b: 1"\n    + data.file, line 2: "    b: 1"');
});

test.concurrent("uses the defaults and fields of a CRD that is not installed yet", async () => {
  const { install, planAll } = await scene();
  await install((_thing, ctx) => void ctx.apply(ConfigMap, settings({ size: "1" })));
  const spec = z.object({ ...fields, size: z.int().default(1), colour: z.string().default("red") });
  const kind = defineResource({ group, version: "v1", kind: "Thing", spec, status: z.object({ fresh: z.string() }) });
  const quiet = await planAll(
    async ({ metadata }, ctx) => {
      await ctx.apply(ConfigMap, settings({ size: String((await ctx.client.get(kind, metadata.name)).spec.size) }));
      await ctx.client.apply(kind, { metadata: { name: metadata.name }, spec: { colour: "red" } });
      ctx.status.fresh = "yes";
    },
    { kind },
  );
  expect(quiet.resources).toMatchObject([{ result: "unchanged" }]);
  expect(quiet.crds).toContainEqual(expect.objectContaining({ verdict: "breaking", path: "status.note" }));
});

test.concurrent("reads stored resources through a version that is not installed yet", async () => {
  const { install, plan } = await scene();
  await install((_thing, ctx) => void ctx.apply(ConfigMap, settings({ text: "one" })));
  const v1 = {
    spec: z.object({ text: z.string() }),
    toHub: ({ spec }) => ({ spec: { words: [spec.text] } }),
    fromHub: ({ spec }) => ({ spec: { text: spec.words[0] } }),
  };
  const spec = z.object({ words: z.array(z.string()) });
  const kind = defineResource({ group, version: "v2", kind: "Thing", spec, versions: { v1 } });
  const planned = await plan(({ spec }, ctx) => void ctx.apply(ConfigMap, settings({ text: `${spec.words}!` })), {
    kind,
  });
  expect(planned).toMatchObject({ result: "changes", unknowns: [] });
  expect(planned.changes[0].fields).toContainEqual({ path: "data.text", before: "one", after: "one!" });
});

test.concurrent("a new webhook rule stalls an edited resource, and is a warning for an accepted one", async () => {
  const { client, install, planAll } = await scene("accepted", "edited");
  await install(() => {});
  await client.patch(Thing, "edited", { spec: { text: "two" } });
  const webhook = defineWebhook(Thing, {
    validate: (_thing, ctx) => void (ctx.dryRun && ctx.deny("spec.text", "is short")),
  });
  expect((await planAll(() => {}, { webhooks: [webhook] })).resources).toMatchObject([
    { result: "unchanged", warnings: [expect.stringContaining("spec.text: is short")] },
    { result: "stalls", stalls: ["InvalidSpec: spec.text: is short"] },
  ]);
});

test.concurrent.for<[string, (ctx, pod) => Promise<unknown>]>([
  ["connect to port 80 of pod", (ctx, pod) => ctx.connect(pod, 80)],
  ["run a command in pod", (ctx, pod) => ctx.exec(pod, ["true"])],
  ["get the proxy of Pod", (ctx, pod) => ctx.client.subresource(Pod, pod, "proxy")],
  ["create the token of", (ctx) => ctx.client.subresource(ServiceAccount, "default", "token", { body: { spec: {} } })],
])("a run that tries to %s is planned up to there, though it catches the refusal", async ([what, call]) => {
  const { namespace, plan } = await scene();
  const pod = {
    metadata: { name: "p", namespace },
    spec: { containers: [{ name: "c" }] },
    status: { podIP: "127.0.0.1" },
  };
  const reconcile = async (_thing, ctx) => {
    await ctx.apply(ConfigMap, { metadata: { name: "before" } });
    await call(ctx, pod).catch(() => {});
    await ctx.apply(ConfigMap, { metadata: { name: "after" } });
  };
  const planned = await plan(reconcile, { connects: true, pods: ["exec"] });
  expect(planned).toMatchObject({ result: "partly-planned", unknowns: [expect.stringContaining(what)] });
  expect(actionsOf(planned)).toEqual(["create ConfigMap before"]);
});

test.concurrent("what the plan's user may not write is unknown, and not refused or unchanged", async () => {
  const { namespace, client, operatorOf } = await scene();
  await grant(client, namespace, "reader", [{ apiGroups: ["*"], resources: ["*"], verbs: ["get", "list"] }]);
  const kubeconfig = await cluster.kubeconfigFor({ namespace, serviceAccount: "reader" });
  const reconcile = (_thing, ctx) => ctx.apply(ConfigMap, settings({})).catch(() => {});
  // It has no CRD of its own, which this user could not read.
  const operator = operatorOf(reconcile, { kind: defineKind({ group, version: "v1", kind: "Thing" }) });
  const { resources } = await planIn(cluster, [namespace], operator, kubeconfig);
  expect(resources).toMatchObject([{ result: "partly-planned", refusals: [] }]);
  expect(resources[0].unknowns).toEqual([expect.stringContaining("cannot patch resource")]);
});

test.concurrent("children in another cluster are dry runs too", async () => {
  const { namespace, client, plan, writes } = await scene();
  const stringData = { kubeconfig: await readFile(cluster.kubeconfig, "utf8"), namespaces: namespace };
  await client.create(Secret, { metadata: { name: "far", labels: { "trimtab.dev/cluster": "" } }, stringData });
  const planned = await plan(async (_thing, ctx) => void (await ctx.cluster("far")).apply(ConfigMap, settings({})), {
    otherClusters: true,
  });
  expect(planned.unknowns).toEqual([]);
  expect(planned.changes).toContainEqual(
    expect.objectContaining({ action: "create", name: "settings", cluster: "far" }),
  );
  expect((await writes()).map(({ resource }) => resource)).toContain("configmaps");
  expect(await client.get(ConfigMap, "settings")).toBeUndefined();
});

test.concurrent("plans manifests of any kinds, with an object of a CRD among them", async () => {
  const { namespace, install, plan } = await scene();
  const group = `${namespace}.trimtab.test`;
  const applies = manifests({ kinds: [ConfigMap, Deployment, CustomResourceDefinition, { group, plural: "*" }] });
  const version =
    (...objects: object[]) =>
    (_thing, ctx) =>
      void ctx.applyManifests(yaml(...objects));
  const old = version(configMap("kept"), configMap("dropped"));
  await install(old, { applies });
  expect(await plan(old, { applies })).toMatchObject({ result: "unchanged" });
  const server = { apiVersion: "apps/v1", kind: "Deployment", ...workload("server", "x:1") };
  const planned = await plan(version(configMap("kept", "two"), gadget(group, "g"), gadgetCrd(group), server), {
    applies,
  });
  expect(planned.unknowns).toEqual([]);
  expect(actionsOf(planned)).toEqual([
    `create CustomResourceDefinition gadgetry.${group}`,
    "create Deployment server",
    "create Gadget g",
    "prune ConfigMap dropped",
    "update ConfigMap kept",
  ]);
});

test.concurrent("manifests are tried as their ServiceAccount, and refused where that lacks the right", async () => {
  const { namespace, client, plan, writes } = await scene();
  await grant(client, namespace, "deployer", [
    { apiGroups: [""], resources: ["configmaps"], verbs: ["*"] },
    { apiGroups: [""], resources: ["secrets"], verbs: ["get"] },
  ]);
  const objects = yaml(configMap("allowed"), { apiVersion: "v1", kind: "Secret", metadata: { name: "forbidden" } });
  const applies = manifests({ serviceAccount: "deployer" });
  const planned = await plan((_thing, ctx) => void ctx.applyManifests(objects), { applies });
  expect(actionsOf(planned)).toContain("create ConfigMap allowed");
  expect(planned).toMatchObject({ result: "refused", refusals: [{ kind: "Secret", name: "forbidden" }] });
  const users = (await writes()).filter(({ resource }) => resource !== "things").map(({ user }) => user);
  expect(new Set(users)).toEqual(new Set([`system:serviceaccount:${namespace}:deployer`]));
});
