// An operator behind the fault proxy. Each test breaks the network, and expects the right state with no restart.
import { defineController, defineOperator, defineResource, defineWebhook, watch, z } from "trimtab";
import { ConfigMap, CustomResourceDefinition, Deployment, Role, Secret } from "trimtab/kinds";
import { eventually, type RunOperatorOptions, runOperator, startCluster } from "trimtab/testing";
import { describe, expect, type TestContext, test } from "vitest";
import { crdFor } from "../../src/manifests/crd.ts";
import { sharedCluster } from "../support/cluster.ts";
import { stage, uniqueName } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

const mirror = defineController(Thing, {
  owns: [ConfigMap],
  async reconcile({ spec }, ctx) {
    await ctx.apply(ConfigMap, { data: { text: spec.text } });
    ctx.status.count = (await ctx.list(ConfigMap, { labels: { counted: "yes" } })).length;
  },
});

async function settled(t: TestContext, options?: RunOperatorOptions) {
  const scene = await stage(t, mirror);
  const running = await scene.start(options);
  await scene.create("a");
  await scene.ready("a");
  await scene.barrier();
  const edit = (text: string) => scene.client.patch(Thing, "a", { spec: { text } });
  const mirrored = (text: string) =>
    eventually(async () => expect((await scene.client.get(ConfigMap, "a"))?.data).toEqual({ text }));
  return { ...scene, running, edit, mirrored };
}

// After a cut, the informer asks for one object, to learn whether the server's version has gone back.
const asksOnlyForVersion = ({ query }) => query.limit === "1";

describe.concurrent("watches", () => {
  // The HTTP backend's own tests show, on a fake clock, that the default timings notice it within 45 s.
  test("a connection that forwards nothing is noticed, and the edit made meanwhile is reconciled", async (t) => {
    const scene = await settled(t, { timings: { pingIntervalMs: 200, pingTimeoutMs: 3000 } });
    scene.proxy.freezeConnections();
    await scene.edit("two");
    await scene.mirrored("two");
  });

  test("a cut watch resumes from its last version, with no list", async (t) => {
    const scene = await settled(t);
    scene.proxy.requests.length = 0;
    const held = scene.proxy.holdEvents();
    await scene.edit("two");
    expect(scene.proxy.cutWatches()).toBe(2);
    held.remove();
    await scene.mirrored("two");
    expect(scene.proxy.requests.filter((request) => request.verb === "list" && !asksOnlyForVersion(request))).toEqual(
      [],
    );
  });

  test.for(["the watch's status", "an ERROR event"])(
    "410 as %s brings a fresh list, and that version is never sent again",
    async (form, t) => {
      const scene = await settled(t);
      const held = scene.proxy.holdEvents({ kind: Thing });
      await scene.edit("two");
      scene.proxy.requests.length = 0;
      if (form === "an ERROR event") {
        scene.proxy.expireWatches({ kind: Thing });
      } else {
        scene.proxy.reply({ kind: Thing, verb: "watch" }, { code: 410 }, { times: 1 });
        scene.proxy.cutWatches({ kind: Thing });
      }
      held.remove();
      await scene.mirrored("two");
      const reads = () =>
        scene.proxy.requests.filter(
          (request) => request.resource === "things" && request.verb !== "patch" && !asksOnlyForVersion(request),
        );
      await eventually(() =>
        expect(
          reads()
            .slice(-2)
            .map(({ verb, code }) => `${verb} ${code}`),
        ).toEqual(["list 200", "watch 200"]),
      );
      const versions = reads().map(({ query }) => query.resourceVersion);
      expect(new Set(versions).size).toBe(versions.length);
    },
  );

  test("a list that the server's cache is too far behind for comes in pages, and starts again after a 410", async (t) => {
    const counter = defineController(Thing, {
      reads: [watch(ConfigMap, { labels: "counted" })],
      async reconcile(_thing, ctx) {
        ctx.status.count = (await ctx.list(ConfigMap, { labels: "counted" })).length;
      },
    });
    const scene = await stage(t, counter);
    await Promise.all(
      Array.from({ length: 510 }, (_, n) =>
        scene.client.create(ConfigMap, { metadata: { name: `c${n}`, labels: { counted: "yes" } } }),
      ),
    );
    const hook = () => scene.client.delete(ConfigMap, "c0");
    scene.proxy.intercept(({ query }) => Boolean(query.continue), hook, { times: 1 });
    const expired = scene.proxy.reply(({ query }) => Boolean(query.continue), { code: 410 }, { times: 1 });
    const behind = {
      code: 504,
      headers: { "retry-after": "1" },
      body: { kind: "Status", message: "Too large resource version" },
    };
    const refused = scene.proxy.reply({ query: { resourceVersionMatch: "NotOlderThan" } }, behind);
    scene.proxy.holdEvents({ kind: ConfigMap });
    await scene.start();
    await scene.create("a");
    expect((await scene.ready("a")).status?.count).toBe(509);
    expect(refused.hits).toBe(2);
    expect(expired.hits).toBe(1);
    const tokens = scene.proxy.requests.flatMap(({ query }) => query.continue ?? []);
    expect(new Set(tokens).size).toBe(2);
  });

  test("a child deleted while the watch is down leaves the cache and its indexes, and its owner is reconciled", async (t) => {
    const scene = await settled(t);
    await scene.client.patch(ConfigMap, "a", { metadata: { labels: { counted: "yes" } } });
    const count = (expected: number) =>
      eventually(async () => expect((await scene.ready("a")).status?.count).toBe(expected));
    await count(1);
    const held = scene.proxy.holdEvents({ kind: ConfigMap });
    await scene.client.delete(ConfigMap, "a");
    scene.proxy.expireWatches({ kind: ConfigMap });
    held.remove();
    await scene.mirrored("one");
    await count(0);
  });
});

describe.concurrent("requests", () => {
  test.for([
    ["500", { code: 500 }],
    [
      "an HTML page",
      { code: 502, headers: { "content-type": "text/html" }, body: "<html><h1>502 Bad Gateway</h1></html>" },
    ],
  ] as const)("%s shows as one readable line, and passes", async ([, reply], t) => {
    const scene = await settled(t);
    const fault = scene.proxy.reply({ kind: ConfigMap, verb: "apply" }, reply);
    await scene.edit("two");
    const { status } = await scene.reason("a", "ReconcileError");
    expect(status?.conditions?.[0]?.message).toMatch(/^Cannot apply ConfigMap [^<\n]+$/);
    fault.remove();
    await scene.mirrored("two");
    await scene.ready("a");
  });

  test.for([
    ["a Status", undefined],
    ["plain text", "Too many requests"],
  ])("429 with %s, on a write and on a watch, is waited out", async ([, body], t) => {
    const scene = await settled(t);
    scene.proxy.requests.length = 0;
    const busy = { code: 429, headers: { "retry-after": "1" }, body };
    for (const verb of ["apply", "watch"] as const) scene.proxy.reply({ verb }, busy, { times: 1 });
    scene.proxy.cutWatches({ kind: Thing });
    await scene.edit("two");
    await scene.mirrored("two");
    for (const [verb, resource] of [
      ["apply", "configmaps"],
      ["watch", "things"],
    ]) {
      const [refused, next] = scene.proxy.requests.filter(
        (request) => request.verb === verb && request.resource === resource,
      );
      expect(refused?.code).toBe(429);
      expect((next?.startedAt ?? 0) - (refused?.startedAt ?? 0)).toBeGreaterThanOrEqual(999);
    }
  });

  test("a missing RBAC rule is named, and mending it is enough", async (t) => {
    const scene = await stage(t, mirror);
    await (await scene.start()).stop();
    const { name } = scene.operator;
    const role = (await scene.client.get(Role, `${name}-manager-role`)) as Role;
    await scene.client.patch(Role, role, {
      rules: role.rules?.filter(({ resources }) => resources?.[0] !== "configmaps"),
    });
    const kubeconfig = await scene.cluster.kubeconfigFor({
      namespace: `${name}-system`,
      serviceAccount: `${name}-controller-manager`,
    });
    await eventually(() =>
      expect(scene.cluster.kubectl(["--kubeconfig", kubeconfig, "get", "cm", "-n", scene.namespace])).rejects.toThrow(),
    );
    const running = await scene.start({ kubeconfig, wait: false });
    await scene.create("a");
    const errors = () => running.logs.filter(({ level }) => level === "error").map(({ msg }) => msg);
    await eventually(() =>
      expect(errors()).toEqual([expect.stringMatching(/missing RBAC rule.*configmaps.*list.*trimtab manifests/)]),
    );
    expect((await running.fetch("/readyz")).status).toBe(500);
    await scene.client.patch(Role, role, { rules: role.rules });
    await scene.ready("a");
    expect(errors()).toHaveLength(1);
  });

  test("a missing CRD names the command, and installing it is enough", async () => {
    const cluster = await sharedCluster();
    const Late = defineResource({
      group: `${uniqueName()}.trimtab.test`,
      version: "v1",
      kind: "Late",
      spec: z.object({}),
    });
    const operator = defineOperator({ name: uniqueName(), controllers: [defineController(Late, { reconcile() {} })] });
    await using running = await runOperator(cluster, operator, { kubeconfig: cluster.kubeconfig, wait: false });
    await eventually(() => running.logs.some(({ msg }) => msg.includes("trimtab install")));
    await cluster.client.apply(CustomResourceDefinition, crdFor(Late));
    await eventually(async () => (await running.fetch("/readyz")).ok);
  });

  test("an API server that is down at the start, and again later, is waited for, with one line each time", async () => {
    await using cluster = await startCluster({ crds: [Thing], controllers: false, context: false });
    const waits = () => running.logs.filter(({ level }) => level === "warn" || level === "error").map(({ msg }) => msg);
    const operator = defineOperator({ name: "patient", controllers: [mirror] });
    await cluster.stopApiServer();
    await using running = await runOperator(cluster, operator, { kubeconfig: cluster.kubeconfig, wait: false });
    for (const round of [1, 2]) {
      if (round > 1) await cluster.stopApiServer();
      await eventually(() => expect(waits()).toEqual(Array(round).fill("Waiting for the API server")));
      expect((await running.fetch("/healthz")).status).toBe(200);
      await cluster.startApiServer();
      await eventually(() =>
        cluster.client.apply(Thing, { metadata: { name: "a" }, spec: { text: `round ${round}` } }),
      );
      await eventually(async () =>
        expect((await cluster.client.get(ConfigMap, "a"))?.data).toEqual({ text: `round ${round}` }),
      );
      // The run too must have ended, or the next outage would cut it off, which is a failure worth a line of its own.
      const count = (line: string) =>
        running.logs.filter(({ msg, writes }) => msg === line && String(writes) !== "").length;
      await eventually(() => expect([count("Every watch is running"), count("Reconciled")]).toEqual([round, round]));
    }
    expect(waits()).toEqual(["Waiting for the API server", "Waiting for the API server"]);
  });
});

test.concurrent("others' Secrets are watched as metadata, and a change to one that was read is noticed", async (t) => {
  const scene = await stage(
    t,
    defineController(Thing, {
      reads: [Secret],
      async reconcile(_thing, ctx) {
        ctx.status.count = atob((await ctx.get(Secret, "used"))?.data?.key ?? "").length;
      },
    }),
  );
  await scene.client.create(Secret, { metadata: { name: "used" }, stringData: { key: "hunter" } });
  const running = await scene.start();
  await scene.create("a");
  expect((await scene.ready("a")).status?.count).toBe(6);
  await scene.client.patch(Secret, "used", { stringData: { key: "hunter22" } });
  await eventually(async () => expect((await scene.ready("a")).status?.count).toBe(8));
  await eventually(() => expect(JSON.stringify(scene.runs("a"))).toContain("Secret used"));
  // A Secret's values arrive in base64, so that is how they would leak.
  expect(JSON.stringify(running.logs)).not.toMatch(new RegExp(`hunter|${btoa("hunter")}`));
});

test.concurrent("a child to which a mutating webhook adds a sidecar is written once, also across a restart", async (t) => {
  const injector = defineWebhook(Deployment, {
    default({ spec }) {
      const containers = spec?.template.spec?.containers ?? [];
      if (!containers.some(({ name }) => name === "sidecar")) containers.unshift({ name: "sidecar", image: "mesh:1" });
    },
  });
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1" }] } };
  const scene = await stage(
    t,
    defineController(Thing, {
      owns: [Deployment],
      async reconcile(_thing, ctx) {
        await ctx.apply(Deployment, { spec: { replicas: 0, selector: { matchLabels: labels }, template } });
      },
    }),
  );
  const mesh = defineOperator({ name: uniqueName("mesh"), webhooks: [injector] });
  await using _mesh = await runOperator(scene.cluster, mesh, { namespaces: [scene.namespace], webhooks: true });
  const first = await scene.start();
  await scene.create("a");
  await scene.ready("a");
  const stored = await scene.client.get(Deployment, "a");
  expect(stored?.spec?.template.spec?.containers.map(({ name }) => name)).toEqual(["sidecar", "web"]);
  await first.stop();
  await scene.start();
  await scene.poke("a");
  expect(scene.writes()).toEqual(["apply deployments a 201", "patch things/status a 200"]);
});

test.concurrent("a child that is collected is not made again for an owner whose deletion the cache has not seen", async (t) => {
  const scene = await settled(t);
  const before = scene.runs("a").length;
  scene.proxy.holdEvents({ kind: Thing });
  scene.proxy.requests.length = 0;
  await scene.client.delete(Thing, "a");
  await eventually(() => scene.runs("a").length > before);
  expect(scene.writes().filter((write) => write.includes("configmaps"))).toEqual([]);
  expect(scene.running.logs.filter(({ level }) => level === "error")).toEqual([]);
});
