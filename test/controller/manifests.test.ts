import { conditionOf, defineController, manifests } from "trimtab";
import {
  ClusterRole,
  ConfigMap,
  CoreEvent,
  CustomResourceDefinition,
  Deployment,
  Namespace,
  Role,
  RoleBinding,
  Secret,
  ServiceAccount,
  SubjectAccessReview,
} from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { configMap, gadget, gadgetCrd, gadgetKind, yaml } from "../support/add-ons.ts";
import { trimtab } from "../support/cli.ts";
import { stage, uniqueName } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

/** The manifests are the text in the spec. */
async function addOn(t, settings, options = {}) {
  const reconcile = async ({ spec }, ctx) => void (await ctx.applyManifests(spec.text, options));
  const scene = await stage(t, defineController(Thing, { applies: manifests(settings), reconcile }));
  return Object.assign(scene, {
    set: (name, ...objects) => scene.client.patch(Thing, name, { spec: { text: yaml(...objects) } }),
    text: async (name) => (await scene.client.get(ConfigMap, name))?.data?.text,
    events: async (reason) =>
      (await scene.client.list(CoreEvent)).filter((event) => event.reason === reason).map(({ message }) => message),
  });
}

const newGroup = () => `${uniqueName("add-on")}.trimtab.test`;

const server = `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
  annotations:
  creationTimestamp: null
spec:
  replicas: 0
  selector: { matchLabels: { app: server } }
  template:
    metadata: { labels: { app: server }, creationTimestamp: null }
    spec:
      containers:
        - name: main
          image: example:1
          resources:
status: {}
`;

test.concurrent("a CRD and an object of it are installed, repaired, upgraded and removed", async (t) => {
  const group = newGroup();
  const [Gadget, GadgetV2] = [gadgetKind(group), gadgetKind(group, "v2")];
  const crd = `gadgetry.${group}`;
  const scene = await addOn(t, { kinds: [CustomResourceDefinition, Deployment, ConfigMap, { group, plural: "*" }] });
  const { client } = scene;
  // Only an operator for all namespaces can tell that a CRD is unused. The selector keeps it from other tests' Things.
  const start = () => scene.start({ namespaces: [], args: [`--watch-label-selector=test=${scene.namespace}`] });
  const first = await start();
  const text = server + yaml(gadget(group, "g", { size: 1 }), configMap("old"), gadgetCrd(group));
  await scene.create("a", { text }, { labels: { test: scene.namespace } });
  await scene.ready("a");
  const { uid } = (await client.get(Gadget, "g")).metadata;
  expect(scene.writes().filter((write) => write.startsWith("apply"))).toEqual([
    `apply customresourcedefinitions ${crd} 201`,
    "apply configmaps old 201",
    "apply deployments server 201",
    "apply gadgetry g 201",
  ]);

  await client.patch(Gadget, "g", { spec: { size: 9 } });
  await client.delete(ConfigMap, "old");
  await eventually(async () => (await client.get(Gadget, "g")).spec.size === 1 && (await scene.text("old")) === "one");

  await first.stop();
  scene.proxy.requests.length = 0;
  const runs = scene.runs("a").length;
  const second = await start();
  await eventually(() => scene.runs("a").length > runs);
  expect(scene.writes()).toEqual([]);
  const shown = await trimtab("/", ["status", "things.runtime.trimtab.test/a", "-n", scene.namespace], {
    KUBECONFIG: scene.cluster.kubeconfig,
  });
  for (const line of [`✓ CustomResourceDefinition/${crd}`, "Gadget/g", "✓ Deployment/server"])
    expect(shown.stdout).toContain(line);

  await second.kill();
  const upgraded = server + yaml(gadget(group, "g", { size: 2 }, "v2"), gadgetCrd(group, ["v1", "v2"]));
  await client.patch(Thing, "a", { spec: { text: upgraded } });
  await start();
  await scene.ready("a");
  expect(await client.get(GadgetV2, "g")).toMatchObject({ metadata: { uid }, spec: { size: 2 } });
  expect(await scene.text("old")).toBeUndefined();

  await client.patch(GadgetV2, "g", { metadata: { finalizers: ["example.com/served"] } });
  await client.delete(Thing, "a");
  const removing = await scene.reason("a", "Removing");
  expect(conditionOf(removing, "Ready").message).toContain("Its finalizers are example.com/served.");
  expect(await client.get(Deployment, "server")).toBeDefined();
  await client.patch(GadgetV2, "g", { metadata: { finalizers: null } });
  await scene.gone(Thing, "a");
  expect(await client.get(Deployment, "server")).toBeUndefined();
  expect(await client.get(CustomResourceDefinition, crd)).toBeUndefined();
});

test.concurrent("a CRD that others use and a Namespace are kept, and can be adopted afterwards", async (t) => {
  const [group, namespace] = [newGroup(), uniqueName("kept")];
  const kinds = [CustomResourceDefinition, Namespace, { group, plural: "*", scope: "Cluster" }];
  const scene = await addOn(t, { kinds }, { adopt: true });
  const Gadget = { ...gadgetKind(group), scope: "Cluster" };
  const shared = [
    gadgetCrd(group, ["v1"], "Cluster"),
    { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } },
  ];
  await scene.start();
  await scene.create("a", { text: yaml(...shared, gadget(group, "ours")) });
  await scene.ready("a");
  await scene.client.create(Gadget, gadget(group, "theirs"));
  await scene.create("b", { text: yaml(...shared) });
  await scene.reason("b", "NameClash");

  await scene.client.delete(Thing, "a");
  await scene.ready("b");
  expect((await scene.client.list(Gadget)).map(({ metadata }) => metadata.name)).toEqual(["theirs"]);
  expect((await scene.client.get(Namespace, namespace)).metadata.deletionTimestamp).toBeUndefined();
  expect(await eventually(async () => (await scene.events("ObjectsKept"))[0] ?? false)).toBe(
    `Kept CustomResourceDefinition gadgetry.${group}, because objects of its kind exist; Namespace ${namespace}, because it may hold data.`,
  );
});

test.concurrent("an operator for some namespaces keeps a CRD, since it cannot see all of its objects", async (t) => {
  const group = newGroup();
  const scene = await addOn(t, { kinds: [CustomResourceDefinition, { group, plural: "*" }] });
  await scene.start();
  await scene.create("a", { text: yaml(gadgetCrd(group), gadget(group, "ours")) });
  await scene.ready("a");
  await scene.client.delete(Thing, "a");
  await scene.gone(Thing, "a");
  expect(await scene.client.list(gadgetKind(group))).toEqual([]);
  expect(await scene.events("ObjectsKept")).toEqual([expect.stringContaining("may not be listed in all namespaces")]);
});

test.concurrent("a kind is found when its CRD appears, and again when the CRD changes its scope", async (t) => {
  const group = newGroup();
  const kinds = [ConfigMap, { group, plural: "*" }, { group, plural: "*", scope: "Cluster" }];
  const scene = await addOn(t, { kinds });
  await scene.start();
  await scene.create("a", { text: yaml(configMap("old")) });
  await scene.ready("a");
  const down = scene.proxy.reply({ path: `/apis/${group}/v1` }, { code: 503 });
  await scene.set("a", gadget(group, "g"), configMap("new"));
  await scene.reason("a", "KindMissing");
  down.remove();
  expect([await scene.text("old"), await scene.text("new")]).toEqual(["one", "one"]);
  for (const scope of ["Namespaced", "Cluster"]) {
    await scene.client.delete(CustomResourceDefinition, `gadgetry.${group}`);
    await scene.gone(CustomResourceDefinition, `gadgetry.${group}`);
    await scene.client.create(CustomResourceDefinition, gadgetCrd(group, ["v1"], scope));
    await eventually(async () => {
      await scene.poke("a");
      expect(await scene.client.get({ ...gadgetKind(group), scope }, "g")).toBeDefined();
    });
  }
  await scene.gone(ConfigMap, "old");
});

test.concurrent("an object whose creation a crash has hidden is pruned, in any namespace and scope", async (t) => {
  const scene = await addOn(t, { kinds: [ConfigMap, ClusterRole] });
  const [other, name] = [await scene.cluster.createNamespace(), uniqueName("role")];
  const role = { apiVersion: ClusterRole.apiVersion, kind: "ClusterRole", metadata: { name, namespace: "ignored" } };
  const namespaces = [scene.namespace, other];
  const first = await scene.start({ namespaces });
  const held = scene.proxy.hold({ verb: "apply", name: "z" });
  const objects = [role, configMap("far", "one", { namespace: other }), configMap("z", "one", { namespace: other })];
  await scene.create("a", { text: yaml(...objects) });
  await eventually(() => scene.proxy.writes.some((write) => write.name === "z"));
  await first.kill();
  held.remove();
  expect(await scene.client.get(ConfigMap, { name: "far", namespace: other })).toBeDefined();
  expect(await scene.client.get(ClusterRole, name)).toBeDefined();

  await scene.set("a", configMap("near"));
  await scene.start({ namespaces });
  await scene.ready("a");
  expect(await scene.client.get(ConfigMap, { name: "far", namespace: other })).toBeUndefined();
  expect(await scene.client.get(ClusterRole, name)).toBeUndefined();

  await scene.set("a", configMap("out", "one", { namespace: "default" }));
  await scene.reason("a", "NamespaceNotWatched");
  expect(await scene.text("near")).toBe("one");
});

test.concurrent("of two resources that race for the same objects, one gets them all", async (t) => {
  const scene = await addOn(t, { kinds: [ConfigMap] });
  const objects = ["w", "x", "y", "z"].map((name) => configMap(name));
  await scene.create("a", { text: yaml(...objects) });
  await scene.create("b", { text: yaml(...objects.toReversed()) });
  await scene.start();
  const things = await eventually(async () => {
    const all = await scene.client.list(Thing);
    expect(all.map((thing) => conditionOf(thing, "Ready")?.reason).sort()).toEqual(["NameClash", "Reconciled"]);
    return all;
  });
  const loser = things.find((thing) => conditionOf(thing, "Ready").reason === "NameClash");
  await scene.client.delete(Thing, loser);
  await scene.gone(Thing, loser.metadata.name);
  expect(scene.writes().filter((write) => write.startsWith("delete"))).toEqual([]);
});

test.concurrent("a watch is shared, and ends when no resource needs it", async (t) => {
  const scene = await addOn(t, { kinds: [ConfigMap, Secret] });
  const secret = (name) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name },
    stringData: { key: "hunter2-hunter2" },
  });
  const watches = (kind) =>
    scene.proxy.injectEvent({ kind }, { type: "BOOKMARK", object: { metadata: { resourceVersion: "1" } } });
  await scene.start();
  expect([watches(ConfigMap), watches(Secret)]).toEqual([0, 0]);
  for (const name of ["a", "b"]) await scene.create(name, { text: yaml(secret(name), configMap(name)) });
  await Promise.all([scene.ready("a"), scene.ready("b")]);
  expect(scene.proxy.requests.filter(({ verb, resource }) => verb === "list" && resource === "secrets")).toHaveLength(
    1,
  );

  await scene.set("a", configMap("a"));
  await scene.ready("a");
  await scene.client.delete(Secret, "b");
  await eventually(async () => (await scene.client.get(Secret, "b")) !== undefined);

  await scene.set("b", { ...secret("b"), data: { other: "not base64: hunter3" } }, configMap("b", "two"));
  const failed = await scene.reason("b", "ReconcileError");
  expect(JSON.stringify([failed.status, failed.metadata, await scene.client.list(CoreEvent)])).not.toContain("hunter");
  expect(await scene.text("b")).toBe("two");

  await scene.set("b", configMap("b"));
  await eventually(() => watches(Secret) === 0);
  expect(watches(ConfigMap)).toBe(1);
  for (const name of ["a", "b"]) await scene.client.delete(Thing, name);
  await eventually(() => watches(ConfigMap) === 0);
});

/** Gives the account `deployer` exactly these verbs on ConfigMaps. */
async function grant({ client, namespace }, verbs) {
  const metadata = { name: "deployer" };
  await client.apply(Role, { metadata, rules: [{ apiGroups: [""], resources: ["configmaps"], verbs }] });
  const roleRef = { apiGroup: Role.group, kind: "Role", name: "deployer" };
  await client.apply(RoleBinding, {
    metadata,
    roleRef,
    subjects: [{ kind: "ServiceAccount", name: "deployer", namespace }],
  });
  const user = `system:serviceaccount:${namespace}:deployer`;
  await eventually(async () => {
    const spec = { user, resourceAttributes: { resource: "configmaps", verb: "delete", namespace } };
    const { status } = await client.create(SubjectAccessReview, { spec });
    const mayGet = await client.create(SubjectAccessReview, {
      spec: { user, resourceAttributes: { ...spec.resourceAttributes, verb: "get" } },
    });
    return mayGet.status.allowed && status.allowed === verbs.includes("delete");
  });
}

const ALL = ["get", "list", "watch", "create", "patch", "delete"];

test.concurrent("as a ServiceAccount, it can do what the account can and no more", async (t) => {
  const scene = await addOn(t, { serviceAccount: "deployer" });
  await scene.client.create(Secret, { metadata: { name: "private" } });
  await grant(scene, ALL);
  await scene.start();
  await scene.create("a", { text: yaml(configMap("x"), configMap("y")) });
  await scene.reason("a", "ServiceAccountMissing");
  await scene.client.create(ServiceAccount, { metadata: { name: "deployer" } });
  await scene.poke("a");
  await scene.ready("a");
  await scene.client.patch(ConfigMap, "x", { data: { text: "edited" } });
  await eventually(async () => (await scene.text("x")) === "one");

  await scene.set("a", configMap("x"), { apiVersion: "v1", kind: "Secret", metadata: { name: "private" } });
  const refused = conditionOf(await scene.reason("a", "Forbidden"), "Ready").message;
  expect(refused).toContain(`"system:serviceaccount:${scene.namespace}:deployer" cannot get resource "secrets"`);
  expect(refused).not.toContain("declare the kind");
  expect(await scene.text("y")).toBe("one");

  await scene.client.delete(Thing, "a");
  await scene.gone(Thing, "a");
  expect([await scene.text("x"), await scene.text("y")]).toEqual([undefined, undefined]);
  const about = (await scene.cluster.auditLog()).filter(
    ({ namespace, resource, userAgent }) =>
      namespace === scene.namespace &&
      /^(configmaps|secrets)$/.test(resource) &&
      userAgent.startsWith(scene.operator.name),
  );
  expect(about.map(({ verb }) => verb)).toEqual(expect.arrayContaining(["get", "list", "watch", "patch", "delete"]));
  expect(new Set(about.map(({ user }) => user))).toEqual(
    new Set([`system:serviceaccount:${scene.namespace}:deployer`]),
  );
});

test.concurrent.for(["the account is gone", "it is orphaning"])("a refused deletion ends once %s", async (how, t) => {
  const scene = await addOn(t, { serviceAccount: () => "deployer" });
  await scene.client.create(ServiceAccount, { metadata: { name: "deployer" } });
  // Without list and watch, it reads from the server.
  await grant(scene, ["get", "create", "patch"]);
  await scene.start();
  await scene.create("a", { text: yaml(configMap("x")) });
  await scene.ready("a");
  await scene.client.patch(ConfigMap, "x", { data: { text: "edited" } });
  await scene.poke("a");
  await eventually(async () => (await scene.text("x")) === "one");
  expect(scene.runs("a").at(-1).nextRunInMs).toBeLessThanOrEqual(30_000);

  await scene.client.delete(Thing, "a");
  expect(conditionOf(await scene.reason("a", "Forbidden"), "Ready").message).toContain("--cascade=orphan");
  if (how === "it is orphaning") {
    await scene.client.delete(Thing, "a", { propagationPolicy: "Orphan" });
  } else {
    await scene.client.delete(ServiceAccount, "deployer");
    await scene.client.patch(Thing, "a", { metadata: { annotations: { poke: "1" } } }).catch(() => {});
    await eventually(async () => expect(await scene.events("ObjectsLeft")).toEqual([expect.stringContaining("/x")]));
  }
  await scene.gone(Thing, "a");
  expect(await scene.text("x")).toBe("one");
});
