import { conditionOf, defineController } from "trimtab";
import { ConfigMap, Deployment, Secret, Service, StatefulSet } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { describe, expect, test } from "vitest";
import { stage } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

const mirror = defineController(Thing, {
  owns: [ConfigMap],
  async reconcile({ spec }, ctx) {
    await ctx.apply(ConfigMap, { data: { text: spec.text } });
    for (const name of spec.names) await ctx.apply(ConfigMap, { metadata: { name } });
    await ctx.prune();
  },
});

function workload(container: object = {}, app = "web") {
  const labels = { app };
  const containers = [{ name: "main", image: "example:1", ...container }];
  return { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
}

describe.concurrent("ctx.apply", () => {
  test("costs one write for a child and one for status, and none when idle or restarted", async (t) => {
    const scene = await stage(t, mirror);
    const first = await scene.start();
    await scene.create("a");
    const thing = await scene.ready("a");
    await scene.barrier();
    expect(scene.runs("a")).toHaveLength(1);
    expect((await scene.client.get(ConfigMap, "a"))?.metadata).toMatchObject({
      labels: { "app.kubernetes.io/managed-by": scene.operator.name },
      ownerReferences: [{ uid: thing.metadata.uid, controller: true, blockOwnerDeletion: true }],
    });
    await first.stop();
    await scene.start();
    await scene.poke("a");
    expect(scene.writes()).toEqual(["apply configmaps a 201", "patch things/status a 200"]);
  });

  test("repairs its own fields, labels and deletion, and leaves another manager's alone", async (t) => {
    const scene = await stage(t, mirror);
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    const repaired = (data: object) =>
      eventually(async () => {
        const child = await scene.client.get(ConfigMap, "a");
        expect(child?.data).toEqual(data);
        expect(child?.metadata.labels).toHaveProperty(["app.kubernetes.io/managed-by"]);
        expect(child?.metadata.annotations).toHaveProperty(["trimtab.dev/child"]);
        expect(child?.metadata.ownerReferences).toHaveLength(1);
      });
    await scene.client.patch(ConfigMap, "a", { data: { theirs: "x" } });
    await scene.barrier();
    expect(scene.writes()).toHaveLength(2);
    for (const edit of [
      { data: { text: "no" } },
      { data: { text: null } },
      { metadata: { labels: null } },
      { metadata: { annotations: null } },
      { metadata: { ownerReferences: null } },
    ]) {
      await scene.client.patch(ConfigMap, "a", edit);
      await repaired({ text: "one", theirs: "x" });
    }
    await scene.client.delete(ConfigMap, "a");
    await repaired({ text: "one" });
  });

  test("writes once though the server rewrites values, fills in claim templates and others add a sidecar", async (t) => {
    const resources = { requests: { cpu: "0.1", memory: "1024Mi" }, limits: { cpu: "1000m" } };
    const container = {
      resources,
      env: [],
      args: [],
      ports: [{ containerPort: 53 }, { containerPort: 53, protocol: "UDP" }],
      securityContext: {},
    };
    const claim = {
      metadata: { name: "data" },
      spec: { accessModes: ["ReadWriteOnce" as const], resources: { requests: { storage: "1024Mi" } } },
    };
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [StatefulSet, Service, Secret],
        async reconcile(_thing, ctx) {
          await ctx.apply(StatefulSet, {
            spec: { ...workload(container), replicas: 0, serviceName: "a", volumeClaimTemplates: [claim] },
          });
          await ctx.apply(Service, { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } });
          await ctx.apply(Secret, { stringData: { password: "hunter2" } });
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    const containers = "/spec/template/spec/containers";
    await scene.client.patch(StatefulSet, "a", [
      { op: "add", path: `${containers}/0/env`, value: [{ name: "MESH", value: "on" }] },
      { op: "add", path: `${containers}/0`, value: { name: "sidecar", image: "mesh:1" } },
    ]);
    await eventually(() => scene.runs("a").some(({ causes }) => String(causes).includes("StatefulSet")));
    await scene.poke("a");
    expect(scene.writes()).toEqual([
      "apply statefulsets a 201",
      "apply services a 201",
      "apply secrets a 201",
      "patch things/status a 200",
    ]);
  });

  test("repairs the order of a keyed list", async (t) => {
    const env = [
      { name: "A", value: "1" },
      { name: "B", value: "$(A)" },
    ];
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [Deployment],
        reconcile: async (_thing, ctx) =>
          void (await ctx.apply(Deployment, { spec: { ...workload({ env }), replicas: 0 } })),
      }),
    );
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    await scene.client.patch(Deployment, "a", [
      { op: "replace", path: "/spec/template/spec/containers/0/env", value: env.toReversed() },
    ]);
    await eventually(async () =>
      expect((await scene.client.get(Deployment, "a"))?.spec?.template.spec?.containers[0]?.env).toEqual(env),
    );
  });

  test("follows a Secret's values without hashing them, and creates a password once", async (t) => {
    const seen = new Set<string | undefined>();
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [Secret],
        async reconcile({ spec }, ctx) {
          await ctx.apply(Secret, { stringData: { value: spec.text } });
          const generated = { metadata: { name: "password" }, stringData: { password: String(Math.random()) } };
          seen.add((await ctx.apply(Secret, generated, { createOnce: true })).data?.password);
        },
      }),
    );
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    const before = await scene.client.get(Secret, "a");
    await scene.client.patch(Secret, "password", { metadata: { labels: null } });
    await scene.client.patch(Thing, "a", { spec: { text: "two" } });
    await scene.ready("a");
    const after = await scene.client.get(Secret, "a");
    expect(after?.data).toEqual({ value: btoa("two") });
    expect(after?.metadata.annotations).toEqual(before?.metadata.annotations);
    const password = await eventually(async () => {
      const secret = await scene.client.get(Secret, "password");
      return secret?.metadata.labels ? secret : false;
    });
    expect([...seen]).toEqual([password.data?.password]);
  });

  test("leaves a stranger's object untouched, says so, and goes on when it goes", async (t) => {
    const scene = await stage(t, mirror);
    const stranger = await scene.client.create(ConfigMap, { metadata: { name: "a" }, data: { text: "theirs" } });
    await scene.start();
    await scene.create("a");
    expect(conditionOf(await scene.reason("a", "NameClash"), "Ready")?.message).toContain(
      `ConfigMap ${scene.namespace}/a already exists`,
    );
    const writes = scene.writes();
    await scene.poke("a");
    expect(scene.writes()).toEqual(writes);
    expect(await scene.client.get(ConfigMap, "a")).toEqual(stranger);
    await scene.client.delete(ConfigMap, "a");
    await scene.ready("a");
    await eventually(() =>
      expect(scene.runs("a").at(-1)).toMatchObject({ outcome: "done", causes: ["ConfigMap a changed"] }),
    );
  });

  test("adopts when asked, but never another resource's child", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [ConfigMap],
        reconcile: async (thing, ctx) =>
          void (await ctx.apply(
            ConfigMap,
            { metadata: { name: "wanted" }, data: { by: thing.metadata.name } },
            { adopt: true },
          )),
      }),
    );
    await scene.client.create(ConfigMap, { metadata: { name: "wanted" }, data: { old: "kept" } });
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    await scene.create("b");
    expect(conditionOf(await scene.reason("b", "NameClash"), "Ready")?.message).toContain("belongs to Thing a");
    expect((await scene.client.get(ConfigMap, "wanted"))?.data).toEqual({ old: "kept", by: "a" });
  });

  test.for(["stall", "recreate"] as const)("on an immutable field it can %s", async (onImmutable, t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [Deployment],
        reconcile: async ({ spec }, ctx) =>
          void (await ctx.apply(Deployment, { spec: { ...workload({}, spec.text), replicas: 0 } }, { onImmutable })),
      }),
    );
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    await scene.client.patch(Thing, "a", { spec: { text: "two" } });
    if (onImmutable === "stall") {
      expect(conditionOf(await scene.reason("a", "ImmutableField", "Stalled"), "Stalled")?.message).toContain(
        "spec.selector",
      );
      await scene.client.delete(Deployment, "a");
    }
    await scene.ready("a");
    expect((await scene.client.get(Deployment, "a"))?.spec?.selector.matchLabels).toEqual({ app: "two" });
  });

  test("never takes back an initial field, even from a manager whose write the cache has not seen", async (t) => {
    const scene = await stage(
      t,
      defineController(Thing, {
        owns: [Deployment],
        reconcile: async ({ spec }, ctx) =>
          void (await ctx.apply(
            Deployment,
            { spec: workload({ image: spec.text }) },
            { initial: { spec: { replicas: 2 } } },
          )),
      }),
    );
    const replicasAfter = async (text: string) => {
      await scene.client.patch(Thing, "a", { spec: { text } });
      await scene.ready("a");
      return (await scene.client.get(Deployment, "a"))?.spec?.replicas;
    };
    await scene.start();
    await scene.create("a");
    await scene.ready("a");
    expect(await replicasAfter("two")).toBe(2);
    scene.proxy.holdEvents({ kind: Deployment });
    await scene.client.patch(Deployment, "a", { spec: { replicas: 3 } }, { subresource: "scale" });
    expect(await replicasAfter("three")).toBe(3);
    expect(await replicasAfter("four")).toBe(3);
  });
});

describe.concurrent("ctx.prune", () => {
  test("deletes what is no longer applied, but no copy of a child and no other resource's", async (t) => {
    const scene = await stage(t, mirror);
    await scene.start();
    await scene.create("a", { names: ["x", "y"] });
    await scene.create("b", { names: ["z"] });
    await Promise.all([scene.ready("a"), scene.ready("b")]);
    const { labels, annotations, ownerReferences } = (await scene.client.get(ConfigMap, "x"))?.metadata ?? {};
    await scene.client.create(ConfigMap, { metadata: { name: "copy", labels, annotations, ownerReferences } });
    await scene.barrier();
    await scene.client.patch(Thing, "a", { spec: { names: ["y"] } });
    await scene.ready("a");
    expect(scene.writes().filter((write) => write.startsWith("delete"))).toEqual(["delete configmaps x 200"]);
  });

  test("spares a replacement that the cache has not seen", async (t) => {
    const scene = await stage(t, mirror);
    await scene.start();
    await scene.create("a", { names: ["x"] });
    await scene.ready("a");
    scene.proxy.holdEvents({ kind: ConfigMap });
    await scene.client.delete(ConfigMap, "x");
    const replacement = await scene.client.create(ConfigMap, { metadata: { name: "x" } });
    await scene.client.patch(Thing, "a", { spec: { names: [] } });
    await scene.ready("a");
    expect(await scene.client.get(ConfigMap, "x")).toEqual(replacement);
  });
});

test.concurrent("ctx.share owns some fields of another's object, and gives them back", async (t) => {
  const scene = await stage(
    t,
    defineController(Thing, {
      shares: [ConfigMap],
      async reconcile({ metadata, spec }, ctx) {
        for (const name of spec.names)
          await ctx.share(ConfigMap, { metadata: { name }, data: { [metadata.name]: spec.text } });
        await ctx.prune();
      },
    }),
  );
  const holds = (data: object) =>
    eventually(async () => expect((await scene.client.get(ConfigMap, "routes"))?.data).toEqual(data));
  await scene.start();
  await scene.create("a", { names: ["routes"] });
  await scene.create("b", { names: ["routes"] });
  await scene.reason("a", "ObjectMissing");
  await scene.client.create(ConfigMap, { metadata: { name: "routes" }, data: { theirs: "x" } });
  await holds({ theirs: "x", a: "one", b: "one" });
  await scene.client.patch(Thing, "a", { spec: { names: [] } });
  await holds({ theirs: "x", b: "one" });
  await scene.client.delete(Thing, "b");
  await holds({ theirs: "x" });
  expect((await scene.client.get(ConfigMap, "routes"))?.metadata.annotations).toBeUndefined();
  expect(scene.writes().filter((write) => write.startsWith("apply"))).toHaveLength(4);
});
