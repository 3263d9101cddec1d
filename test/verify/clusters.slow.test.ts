// Where verify runs: on envtest's programs alone, and in a cluster that was there before.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { defineController, defineOperator, defineResource, z } from "trimtab";
import {
  ClusterRole,
  ConfigMap,
  CustomResourceDefinition,
  Deployment,
  ValidatingWebhookConfiguration,
} from "trimtab/kinds";
import { eventually, runOperator, startCluster, verify } from "trimtab/testing";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { backendOf } from "../../src/client/client.ts";
import { discover, storedKinds } from "../../src/client/discovery.ts";
import { ROOT, tempProject, trimtab } from "../support/cli.ts";
import { envtestAssets } from "../support/envtest.ts";
import { Banner, banners, Note, notes, sample } from "./notes.ts";

// A cluster of this file's own, so that all of it can be compared before and after.
const host = await startCluster({ crds: [Note], controllers: "simulated", context: false });
const context = (await host.kubectl(["config", "current-context"])).trim();
const cluster = await startCluster({ kubeconfig: host.kubeconfig, context });
afterAll(() => cluster.stop().finally(() => host.stop()));
await host.client.create(Note, { metadata: { name: "theirs" } });

/** Every object, with its version. The API server renews its own Lease. */
async function inventory() {
  const kinds = storedKinds(await discover(backendOf(host.client))).filter(({ kind }) => kind !== "Lease");
  const objects = (await Promise.all(kinds.map((kind) => host.client.list(kind, { allNamespaces: true })))).flat();
  return objects.map(
    ({ kind, metadata }) => `${kind} ${metadata.namespace}/${metadata.name} ${metadata.resourceVersion}`,
  );
}

const before = await inventory();
const untouched = () => eventually(async () => expect(await inventory()).toEqual(before), { interval: 1000 });

const SITE = {
  "src/operator.ts": `
    import { defineController, defineOperator, defineResource, z } from "trimtab";
    import { Deployment, rolloutOf } from "trimtab/kinds";
    const Site = defineResource({ group: "clusters.trimtab.test", version: "v1", kind: "Site", spec: z.object({}) });
    const controller = defineController(Site, {
      owns: [Deployment],
      async reconcile({ metadata }, ctx) {
        const labels = { site: metadata.uid };
        const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1" }] } };
        const rollout = rolloutOf(await ctx.apply(Deployment, { spec: { selector: { matchLabels: labels }, template } }));
        if (rollout.state !== "complete") return ctx.waiting(rollout.reason, rollout.message);
      },
      cleanup() {},
    });
    export default defineOperator({ name: "sites", controllers: [controller] });`,
  "config/samples/site.yaml": "{ apiVersion: clusters.trimtab.test/v1, kind: Site, metadata: { name: a }, spec: {} }",
};

test("with envtest's programs, the command says that the controllers are simulated, and ignores KUBECONFIG", async () => {
  const folder = tempProject(SITE);
  const env = { KUBEBUILDER_ASSETS: await envtestAssets(folder), KUBECONFIG: host.kubeconfig };
  const args = "verify --checks settles,deletion --budget 0s --json r.json --junit r.xml".split(" ");
  const { code, stdout, stderr } = await trimtab(folder, args, env);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain("children of Deployment");
  expect(stderr).not.toContain(host.server);
  const [json, xml] = ["r.json", "r.xml"].map((file) => readFileSync(join(folder, file), "utf8"));
  expect(JSON.parse(json)).toMatchObject({ findings: [], warnings: [] });
  for (const report of [stdout, json, xml]) expect(report).toContain("rollouts and scheduling were simulated");
});

describe("in an existing cluster, verify", () => {
  const quick = { cluster, samples: [sample], checks: ["settles"], budget: 0 };
  const bannerSample = { apiVersion: Banner.apiVersion, kind: "Banner", metadata: { name: "a" }, spec: { text: "" } };
  const writing = (kind, name) => {
    const reconcile = async (_, { client }) => {
      if ((await client.get(kind, name))?.metadata.labels?.a) return;
      await client.apply(kind, { metadata: { name, labels: { a: "b" } } });
    };
    const permissions = [{ kind, verbs: ["get", "create", "patch"] }];
    return defineOperator({ name: "roles", controllers: [defineController(Banner, { permissions, reconcile })] });
  };

  test("uses a CRD that is there, beside somebody else's resource", async () => {
    (await verify(notes(), quick)).assertPassed();
  });

  test("refuses to change that CRD", async () => {
    const Other = defineResource({
      group: Note.group,
      version: "v1",
      kind: "Note",
      spec: z.object({ author: z.string() }),
    });
    const operator = defineOperator({ name: "other", controllers: [defineController(Other, { reconcile() {} })] });
    await expect(verify(operator, quick)).rejects.toThrow("another version of the CRD notes.verify.trimtab.test");
  });

  test("refuses an operator that would see somebody else's resource", async () => {
    const controller = defineController(Note, { owns: [ClusterRole], reconcile() {} });
    const operator = defineOperator({ name: "wide", controllers: [controller] });
    await expect(verify(operator, quick)).rejects.toThrow("The cluster holds Note default/theirs");
  });

  test.for([
    ["into another namespace", banners, /configmaps default\/a, but its namespace was there/],
    ["to an object that was there", writing(ClusterRole, "cluster-admin"), /cluster-admin, but it was there before/],
    [
      "a cluster-scoped object that intercepts requests",
      writing(ValidatingWebhookConfiguration, "new"),
      /would affect the requests of others/,
    ],
  ])("stops an operator that writes %s", async ([, operator, message]) => {
    await expect(verify(operator, { ...quick, samples: [bannerSample] })).rejects.toThrow(message);
  });

  test("lets an operator make a cluster-scoped object", async () => {
    const report = await verify(writing(ClusterRole, "made-by-the-operator"), { ...quick, samples: [bannerSample] });
    expect([...report.findings, ...report.warnings]).toEqual([]);
    expect(report.passed).not.toEqual([]);
  });

  test("cleans up after Ctrl-C", async () => {
    const cwd = tempProject(SITE);
    const args = [join(ROOT, "bin/trimtab.js"), "verify", "--kubeconfig", host.kubeconfig];
    const child = spawn(process.execPath, args, {
      cwd,
      env: { PATH: process.env.PATH, KUBEBUILDER_ASSETS: await envtestAssets(cwd) },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const ended = Promise.all([text(child.stderr), once(child, "exit")]);
    await eventually(async () => (await host.client.list(Deployment, { allNamespaces: true })).length > 0, {
      timeout: "1m",
    });
    child.kill("SIGINT");
    const [stderr, [code]] = await ended;
    expect(stderr).toMatch(/Using context .*Cleaning up.*The run was interrupted/s);
    expect(code).toBe(1);
    expect(await host.client.get(CustomResourceDefinition, "sites.clusters.trimtab.test")).toBeUndefined();
  });

  test("has by now changed nothing, and left nothing", untouched);

  test("refuses to share its resources with an operator that is running there", async () => {
    await using _deployed = await runOperator(host, notes());
    await expect(verify(notes(), quick)).rejects.toThrow("already reconciles notes.verify.trimtab.test");
  });
});

test("the simulated controllers go on after an outage, and follow a kind that was removed and installed again", async () => {
  await host.stopApiServer();
  await host.startApiServer();
  await host.install(Banner);
  await host.kubectl(["delete", "crd", "banners.verify.trimtab.test"]);
  await host.install(Banner);
  const { apiVersion, kind, metadata } = await host.client.create(Banner, {
    metadata: { name: "a" },
    spec: { text: "" },
  });
  const ownerReferences = [{ apiVersion, kind, name: "a", uid: metadata.uid }];
  await host.client.create(ConfigMap, { metadata: { name: "child", ownerReferences } });
  await host.client.delete(Banner, "a");
  await eventually(async () => expect(await host.client.get(ConfigMap, "child")).toBeUndefined());
});
