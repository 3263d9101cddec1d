// What people, tools and earlier operators do to children, and how each is put right.
import { conditionOf, defineController } from "trimtab";
import {
  ConfigMap,
  ControllerRevision,
  CoreEvent,
  Deployment,
  NetworkPolicy,
  ReplicaSet,
  Service,
  StatefulSet,
} from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { describe, expect, test } from "vitest";
import { byHand } from "../support/passes.ts";
import { stage } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

const DEBUG = { name: "DEBUG", value: "1" };
const SIDECAR = { name: "sidecar", image: "mesh:1" };
const labels = { app: "web" };

function workload(container: object = {}, spec: object = {}) {
  const ports = [{ name: "http", containerPort: 80 }];
  const readinessProbe = { tcpSocket: { port: 80 } };
  const containers = [{ name: "app", image: "example:1", ports, readinessProbe, env: [DEBUG], ...container }];
  const template = { metadata: { labels }, spec: { containers } };
  return { spec: { replicas: 0, selector: { matchLabels: labels }, template, ...spec } };
}
const service = (port: number) => ({ spec: { selector: labels, ports: [{ name: "http", port }] } });
const containersOf = (object) => object.spec.template.spec.containers;

/** A Thing named `a`. */
async function given() {
  const scene = await byHand();
  const thing = await scene.client.create(Thing, { metadata: { name: "a" }, spec: {} });
  const run = (owns, reconcile) => scene.pass(defineController(Thing, { owns, reconcile }), "a");
  const apply = (kind, manifest, options = {}) =>
    run([kind], async (_thing, ctx) => void (await ctx.apply(kind, manifest, options)));
  return {
    ...scene,
    run,
    apply,
    /** Applies the manifest, and returns the child once a restarted operator has found nothing more to write. */
    async settle(kind, manifest, options = {}) {
      expect(await apply(kind, manifest, options)).toMatchObject({ outcome: "done", message: undefined });
      expect((await apply(kind, manifest, options)).writes).toEqual([]);
      return scene.client.get(kind, "a");
    },
    /** As an operator on controller-runtime makes a child. */
    inherit(kind, manifest, name = "a") {
      const owner = { apiVersion: Thing.apiVersion, kind: "Thing", name: "a", uid: thing.metadata.uid };
      const metadata = { name, ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }] };
      return scene.client.create(kind, { ...manifest, metadata }, { fieldManager: "manager" });
    },
  };
}

describe.concurrent("an edit that cannot stand beside the manifest is undone, and what was merely added stays", () => {
  test.for([
    ["a containerPort", { ports: [{ name: "http", containerPort: 8080 }] }, "ports[containerPort=8080,protocol=TCP]"],
    ["a probe", { readinessProbe: { httpGet: { port: 80 } } }, "readinessProbe.httpGet"],
    ["a variable", { env: [{ name: "DEBUG", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }] }, "valueFrom"],
    ["the container's name", { name: "renamed" }, "containers[name=renamed]"],
  ] as const)("%s", async ([, change, removed]) => {
    const { settle, edit, events } = await given();
    const [before] = containersOf(await settle(Deployment, workload()));
    await edit(Deployment, "a", (object) => {
      Object.assign(containersOf(object)[0], change);
      containersOf(object).push(SIDECAR);
    });
    const after = containersOf(await settle(Deployment, workload({ image: "example:2" })));
    expect(after).toEqual([{ ...before, image: "example:2" }, expect.objectContaining(SIDECAR)]);
    expect(await events("FieldsRemoved")).toContain(`${removed} (set by "kubectl-edit")`);
  });

  test("a Service's port", async () => {
    const { settle, edit } = await given();
    await settle(Service, service(80));
    await edit(Service, "a", ({ spec }) => {
      spec.ports[0].port = 8080;
      spec.ports.push({ name: "metrics", port: 9090 });
    });
    expect((await settle(Service, service(80))).spec.ports).toMatchObject([{ port: 80 }, { port: 9090 }]);
  });

  test("a default that the new strategy forbids", async () => {
    const { settle } = await given();
    await settle(Deployment, workload());
    const strategy = { type: "Recreate" };
    expect((await settle(Deployment, workload({}, { strategy }))).spec.strategy).toEqual(strategy);
  });

  test("a limit that is below the new request, and not the limit beside it", async () => {
    const { settle, edit } = await given();
    const requesting = (cpu: string) => workload({ resources: { requests: { cpu } } });
    await settle(Deployment, requesting("100m"));
    await edit(Deployment, "a", (object) => {
      containersOf(object)[0].resources.limits = { cpu: "200m", memory: "1Gi" };
    });
    expect(containersOf(await settle(Deployment, requesting("500m")))[0].resources.limits).toEqual({ memory: "1Gi" });
  });

  test("an item that someone added is not taken for one of ours that someone else deleted", async () => {
    const { settle, edit } = await given();
    const manifest = workload();
    const pod = (object) => object.spec.template.spec;
    pod(manifest).containers.push({ name: "log", image: "log:1", imagePullPolicy: "IfNotPresent" });
    pod(manifest).containers[0].ports.push({ name: "admin", containerPort: 81, protocol: "TCP" });
    pod(manifest).volumes = [{ name: "scratch", emptyDir: {} }];
    const lists = (object) => [
      pod(object).containers,
      pod(object).volumes,
      ...["env", "ports"].map((list) => containersOf(object)[0][list]),
    ];
    const theirs = [
      SIDECAR,
      { name: "sockets", emptyDir: {} },
      { name: "TRACING", value: "1" },
      { name: "stats", containerPort: 9090 },
    ];
    await settle(Deployment, manifest);
    await edit(Deployment, "a", (object) => lists(object).map((list, index) => list.push(theirs[index])), "mesh");
    await edit(Deployment, "a", (object) => lists(object).map((list) => list.splice(-2, 1)));
    const names = lists(await settle(Deployment, manifest)).map((list) =>
      list
        .map(({ name }) => name)
        .sort()
        .join(),
    );
    expect(names).toEqual(["app,log,sidecar", "scratch,sockets", "DEBUG,TRACING", "admin,http,stats"]);
  });

  test("a manifest that is itself invalid removes nothing, then or later", async () => {
    const { settle, apply, edit } = await given();
    await settle(Service, service(80));
    await edit(Service, "a", ({ spec }) => spec.ports.push({ name: "metrics", port: 9090 }));
    const { outcome, message } = await apply(Service, service(100_000));
    expect([outcome, message]).toEqual(["failed", expect.stringContaining("].port: Invalid value: 100000")]);
    const { ports } = (await settle(Service, service(81))).spec;
    expect(ports.map(({ port }) => port).sort()).toEqual([81, 9090]);
  });

  test("a dropped field stays with an autoscaler, and with a manager that applies it too", async () => {
    const { settle, client } = await given();
    await settle(Deployment, { ...workload({}, { paused: true }), metadata: { labels: { team: "a" } } });
    await client.apply(Deployment, { metadata: { name: "a", labels: { team: "a" } } }, { fieldManager: "flux" });
    await client.patch(Deployment, "a", { spec: { replicas: 3 } }, { subresource: "scale" });
    const after = await settle(Deployment, workload({}, { paused: true, replicas: undefined }));
    expect(after).toMatchObject({ metadata: { labels: { team: "a" } }, spec: { replicas: 3 } });
  });
});

const podWith = (spec: object, container = {}) => {
  const manifest = workload(container);
  Object.assign(manifest.spec.template.spec, spec);
  return manifest;
};

test.concurrent.for([
  {
    empty: "emptyDir",
    kind: Deployment,
    manifest: podWith({ volumes: [{ name: "v", emptyDir: {} }] }),
    change: ({ template }) => template.spec.volumes.splice(0, 1, { name: "v", hostPath: { path: "/" } }),
  },
  {
    empty: "variable",
    kind: Deployment,
    manifest: podWith({}, { env: [{ name: "A", value: "" }] }),
    change: ({ template }) =>
      Object.assign(template.spec.containers[0].env[0], { valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }),
  },
  {
    empty: "selector",
    kind: NetworkPolicy,
    manifest: { spec: { podSelector: {} } },
    change: (spec) => Object.assign(spec, { podSelector: { matchLabels: { only: "these" } } }),
  },
])("an empty $empty is put back, though the manifest has not changed", async ({ kind, manifest, change }) => {
  const { settle, edit } = await given();
  const { spec } = await settle(kind, manifest);
  expect((await edit(kind, "a", (object) => change(object.spec))).spec).not.toEqual(spec);
  expect((await settle(kind, manifest)).spec).toEqual(spec);
});

test.concurrent.for([
  { kind: Deployment, revision: ReplicaSet },
  { kind: StatefulSet, revision: ControllerRevision },
])("kubectl rollout undo of a $kind.kind brings back no dropped variable", async ({ kind, revision }) => {
  const { settle, client, cluster, namespace } = await given();
  for (const [index, manifest] of [workload(), workload({ env: undefined })].entries()) {
    await settle(kind, manifest);
    await eventually(async () => expect(await client.list(revision)).toHaveLength(index + 1));
  }
  await cluster.kubectl(["-n", namespace, "rollout", "undo", `${kind.plural}/a`]);
  expect(containersOf(await client.get(kind, "a"))[0].env).toEqual([DEBUG]);
  expect(containersOf(await settle(kind, workload({ env: undefined })))[0].env).toBeUndefined();
});

describe.concurrent("the children of an operator that this one replaces", () => {
  test("keep their pods if nothing has changed, and lose what is dropped later", async () => {
    const { inherit, settle, edit } = await given();
    await inherit(Deployment, workload());
    const before = await edit(Deployment, "a", (object) => containersOf(object).push(SIDECAR));
    expect((await settle(Deployment, workload())).spec).toEqual(before.spec);
    const [app, sidecar] = containersOf(await settle(Deployment, workload({ env: undefined })));
    expect([app.env, sidecar.name]).toEqual([undefined, "sidecar"]);
  });

  test("lose at once what only it declared, except a field that is now initial", async () => {
    const { inherit, settle, events } = await given();
    await inherit(Deployment, workload({}, { paused: true, replicas: 4 }));
    await inherit(Service, service(80));
    const manifest = workload({ env: undefined }, { paused: true, replicas: undefined });
    const after = await settle(Deployment, manifest, { initial: { spec: { replicas: 1 } } });
    expect([containersOf(after)[0].env, after.spec.replicas]).toEqual([undefined, 4]);
    expect((await settle(Service, service(81))).spec.ports).toMatchObject([{ port: 81, targetPort: 81 }]);
    expect(await events("FieldsRemoved")).toMatch(/any more: \S+\.env \(set by "manager"\)\.$/m);
  });

  test("are listed and pruned, and a stranger's object is not", async () => {
    const { inherit, run, client } = await given();
    for (const name of ["running", "old"]) await inherit(ConfigMap, {}, name);
    const stranger = await client.create(ConfigMap, { metadata: { name: "stranger" } });
    let listed: string[] = [];
    await run([ConfigMap], async (_thing, ctx) => {
      listed = (await ctx.list(ConfigMap)).map(({ metadata }) => metadata.name);
      ctx.retain(ConfigMap, "running");
      await ctx.prune();
    });
    expect(listed).toEqual(["old", "running"]);
    const left = await Promise.all(["old", "running", "stranger"].map((name) => client.get(ConfigMap, name)));
    expect(left).toEqual([undefined, expect.anything(), stranger]);
  });

  test("stall the resource, and are not recreated, if what must go is immutable", async () => {
    const { inherit, apply, client } = await given();
    const { metadata } = await inherit(StatefulSet, workload({}, { podManagementPolicy: "Parallel" }));
    const { reason, message } = await apply(StatefulSet, workload(), { onImmutable: "recreate" });
    expect([reason, message]).toEqual(["ImmutableField", expect.stringContaining("spec.podManagementPolicy")]);
    expect((await client.get(StatefulSet, "a"))?.metadata.uid).toBe(metadata.uid);
  });
});

test.concurrent("a restored resource takes back its children, also those that it only retains or prunes", async () => {
  const { run, restore, client } = await given();
  const names = ["applied", "dropped", "retained"];
  await run([ConfigMap], async (_thing, ctx) => {
    for (const name of names) await ctx.apply(ConfigMap, { metadata: { name } });
  });
  await restore([Thing, "a"], ...names.map((name) => [ConfigMap, name]));
  const { outcome } = await run([ConfigMap], async (_thing, ctx) => {
    await ctx.apply(ConfigMap, { metadata: { name: "applied" } });
    ctx.retain(ConfigMap, "retained");
    await ctx.prune();
  });
  expect(outcome).toBe("done");
  const ownerReferences = [{ uid: (await client.get(Thing, "a"))?.metadata.uid }];
  expect(await client.list(ConfigMap, { labels: "trimtab.dev/owner" })).toMatchObject([
    { metadata: { name: "applied", ownerReferences } },
    { metadata: { name: "retained", ownerReferences } },
  ]);
});

test.concurrent("a rival for a field is named in a Warning, and a new spec does not wait for it", async (t) => {
  const scene = await stage(
    t,
    defineController(Thing, {
      owns: [Deployment],
      reconcile: async ({ spec }, ctx) =>
        void (await ctx.apply(Deployment, workload({ image: spec.text }, { paused: true }))),
    }),
  );
  const stored = () => scene.client.get(Deployment, "a");
  const running = await scene.start();
  const fights = async () =>
    Number(/^trimtab_field_conflicts_total\S+ (\d+)$/m.exec(await (await running.fetch("/metrics")).text())?.[1]);
  await scene.create("a");
  await scene.ready("a");
  expect(await fights()).toBe(0);
  const ready = await eventually(async () => {
    const options = { subresource: "scale", fieldManager: "scaler" };
    await scene.client.patch(Deployment, "a", { spec: { replicas: 3 } }, options);
    const condition = conditionOf(await scene.client.get(Thing, "a"), "Ready");
    return condition?.reason === "FieldConflict" && condition;
  });
  const message = expect.stringContaining('spec.replicas (set by "scaler")');
  expect(ready).toMatchObject({ status: "False", message });
  const events = await scene.client.list(CoreEvent, { fields: { reason: "FieldConflict" } });
  expect(events).toMatchObject([{ type: "Warning", message }]);
  expect(await fights()).toBeGreaterThan(0);
  await scene.client.patch(Thing, "a", { spec: { text: "two" } });
  await scene.ready("a");
  expect([containersOf(await stored())[0].image, (await stored())?.spec?.replicas]).toEqual(["two", 0]);
});

test.concurrent.for([
  ["Orphan", true],
  ["Background", false],
  ["Foreground", false],
] as const)("cleanup tells a deletion with %s that it missed, with no child to show it", async ([policy, expected]) => {
  const { client, pass } = await given();
  let orphaning: boolean | undefined;
  const controller = defineController(Thing, {
    reconcile() {},
    cleanup(_thing, ctx) {
      orphaning = ctx.orphaning;
    },
  });
  await pass(controller, "a");
  await client.apply(Thing, { metadata: { name: "a" }, spec: { text: "two" } }, { fieldManager: "flux" });
  await client.delete(Thing, "a", { propagationPolicy: policy });
  await eventually(async () => expect((await client.get(Thing, "a"))?.metadata.finalizers).toHaveLength(1));
  await pass(controller, "a");
  expect([orphaning, await client.get(Thing, "a")]).toEqual([expected, undefined]);
});

describe.concurrent("a child that was made by a POST", () => {
  const managersOf = ({ metadata }) =>
    metadata.managedFields.flatMap((each) => (each.subresource ? [] : each.operation));

  test("takes a new value in one patch, and a new field in an apply that leaves one entry", async () => {
    const { apply, settle } = await given();
    expect(managersOf(await settle(Deployment, workload({}, { replicas: 1 })))).toContain("Update");
    const changed = workload({ image: "example:2" }, { replicas: 1 });
    expect((await apply(Deployment, changed)).writes.filter((each) => each.includes("Deployment"))).toHaveLength(1);
    expect(managersOf(await settle(Deployment, changed))).not.toContain("Apply");
    const grown = await settle(Deployment, workload({ image: "example:2", args: ["-v"] }, { replicas: 1 }));
    expect(grown.metadata.managedFields.filter(({ manager }) => manager.endsWith("/create"))).toEqual([]);
  });

  test("loses a dropped field with its defaults, and keeps its other defaults", async () => {
    const { settle, events } = await given();
    await settle(Deployment, workload({ image: "example:latest" }, { replicas: 1 }));
    const [container] = containersOf(
      await settle(Deployment, workload({ readinessProbe: undefined }, { replicas: 1 })),
    );
    expect(container).not.toHaveProperty("readinessProbe");
    expect(container.imagePullPolicy).toBe("Always");
    expect(await events("FieldsRemoved")).toBe("");
  });

  test("has a value emptied, and repaired when someone sets it again", async () => {
    const { settle, edit } = await given();
    await settle(Deployment, workload({}, { replicas: 1, paused: true }));
    const resumed = workload({}, { replicas: 1, paused: false });
    expect((await settle(Deployment, resumed)).spec.paused).toBeUndefined();
    await edit(Deployment, "a", ({ spec }) => void Object.assign(spec, { paused: true }));
    expect((await settle(Deployment, resumed)).spec.paused).toBeUndefined();
  });

  test("is repaired after the author's own patch", async () => {
    const { settle, run } = await given();
    await settle(ConfigMap, { data: { a: "declared" } });
    await run([ConfigMap], (_thing, ctx) =>
      ctx.client.patch(ConfigMap, "a", { data: { a: "patched" } }).then(() => {}),
    );
    expect((await settle(ConfigMap, { data: { a: "declared" } })).data).toEqual({ a: "declared" });
  });

  test.for([
    ["an unknown field", { imagee: "x" }, /imagee/],
    ["two items with one key", { ports: ["a", "b"].map((name) => ({ name, containerPort: 80 })) }, /duplicate/],
  ] as const)("is never Ready with %s", async ([, container, message]) => {
    const { apply } = await given();
    expect(await apply(Deployment, workload(container, { replicas: 1 }))).toMatchObject({
      outcome: "failed",
      message: expect.stringMatching(message),
    });
  });

  test("is not made if two items have one name", async () => {
    const { apply, client } = await given();
    await apply(Deployment, workload({ env: [DEBUG, DEBUG] }, { replicas: 1 }));
    expect(await client.get(Deployment, "a")).toBeUndefined();
  });

  test("is recreated to be rid of an immutable field", async () => {
    const { settle } = await given();
    const options = { onImmutable: "recreate" };
    await settle(StatefulSet, workload({}, { replicas: 1, serviceName: "web" }), options);
    expect((await settle(StatefulSet, workload({}, { replicas: 1 }), options)).spec.serviceName).toBe("");
  });

  test("is adopted if it exists, although the POST is refused for the address that it holds", async () => {
    const { client, settle } = await given();
    const { spec } = await client.create(Service, { metadata: { name: "a" }, ...service(80) });
    const manifest = { spec: { ...service(80).spec, clusterIP: spec.clusterIP } };
    expect((await settle(Service, manifest, { adopt: true })).metadata.ownerReferences).toHaveLength(1);
  });
});
