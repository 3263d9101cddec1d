// What only a control plane can show. Each example has its own tests in memory, and `make e2e` verifies it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineKind, z } from "trimtab";
import { ConfigMap, CustomResourceDefinition, Namespace, Pod, Secret } from "trimtab/kinds";
import { eventually, runOperator } from "trimtab/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import addOn, { AddOn } from "../../examples/add-on/src/operator.ts";
import costCenter, { COST_CENTER } from "../../examples/cost-center/src/operator.ts";
import { CronJob } from "../../examples/scheduled-job/src/cron-job.ts";
import scheduledJob from "../../examples/scheduled-job/src/operator.ts";
import secretCopy, { SecretCopy } from "../../examples/secret-copy/src/operator.ts";
import { ROOT } from "../support/cli.ts";
import { sharedCluster } from "../support/cluster.ts";

const cluster = await sharedCluster();

test.concurrent("cost-center's webhook annotates a pod before it is stored", async ({ expect, onTestFinished }) => {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  await client.patch(Namespace, namespace, { metadata: { labels: { [COST_CENTER]: "retail" } } });
  const running = await runOperator(cluster, costCenter, { namespaces: [namespace], webhooks: true });
  onTestFinished(() => running.stop());
  const metadata = { generateName: "web-", annotations: { theirs: "x", [COST_CENTER]: "forged" } };
  const spec = { containers: [{ name: "web", image: "nginx:1.27" }] };
  // A dry run, which no controller sees. The API server lets a pod through if the webhook is slow.
  await eventually(async () => {
    const pod = await client.create(Pod, { metadata, spec }, { dryRun: true });
    expect(pod.metadata.annotations).toEqual({ theirs: "x", [COST_CENTER]: "retail" });
  });
});

test("secret-copy follows a change of the source's type, and leaves out a namespace that is going", async ({
  onTestFinished,
}) => {
  const { client } = cluster;
  const labels = { login: "true" };
  await client.create(Namespace, { metadata: { name: "staying", labels } });
  await client.create(Namespace, { metadata: { name: "going", labels, finalizers: ["example.com/hold"] } });
  await client.delete(Namespace, "going");
  const source = { namespace: "default", name: "login" };
  await client.create(SecretCopy, {
    metadata: { name: "login" },
    spec: { source, namespaceSelector: { matchLabels: labels } },
  });
  const running = await runOperator(cluster, secretCopy, { args: ["--log-level=debug"] });
  onTestFinished(() => running.stop());

  const data = { password: btoa("hunter2") };
  for (const type of ["Opaque", "kubernetes.io/basic-auth"]) {
    await client.delete(Secret, source);
    await client.create(Secret, { metadata: source, type, data });
    await eventually(async () =>
      expect(await client.get(Secret, { namespace: "staying", name: "login" })).toMatchObject({ type, data }),
    );
  }
  await cluster.kubectl(["wait", "--for=condition=Ready", "secretcopy/login"]);
  expect(JSON.stringify(running.logs)).not.toMatch(new RegExp(`hunter2|${data.password}`));
});

test("scheduled-job converts, defaults and validates a v2 CronJob", async ({ onTestFinished }) => {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  const running = await runOperator(cluster, scheduledJob, { namespaces: [namespace], webhooks: true });
  onTestFinished(() => running.stop());
  const jobTemplate = { spec: { template: { spec: { containers: [{ name: "report", image: "busybox:1.37" }] } } } };
  // Dry runs, because a stored object would hold up the garbage collector once nothing converts it.
  const create = (schedule) =>
    client.create(CronJob.versions.v2, { metadata: { name: "a" }, spec: { schedule, jobTemplate } }, { dryRun: true });
  await eventually(async () => {
    expect((await create({ hour: "6" })).spec).toMatchObject({
      schedule: { minute: "*", hour: "6" },
      successfulJobsHistoryLimit: 3,
    });
    await expect(create({ hour: "24" })).rejects.toThrow(/spec\.schedule.*24/);
    await expect(create({ hour: 6 })).rejects.toThrow(/spec\.schedule\.hour.*must be of type string/);
  });
});

// Each test goes on from the one before, because a cluster has room for one copy of the bundle's CRD.
describe("add-on", () => {
  const Route = defineKind({ group: "routing.example.com", version: "v1", kind: "Route", spec: z.looseObject({}) });
  const crd = "routes.routing.example.com";
  let client: typeof cluster.client;
  let running: Awaited<ReturnType<typeof runOperator>>;
  const route = async () => (await client.get(Route, "default"))?.spec;
  const installed = (release) =>
    eventually(async () => expect((await client.get(AddOn, "routing")).status.installed).toBe(release));

  beforeAll(async () => {
    client = cluster.client.with({ namespace: await cluster.createNamespace() });
    running = await runOperator(cluster, addOn);
  });
  afterAll(() => running.stop());

  test("installs a CRD and an object of it", async () => {
    await client.create(AddOn, { metadata: { name: "routing" }, spec: { release: "1.0" } });
    await installed("1.0");
    expect(await route()).toEqual({ backend: "web" });
    expect((await client.get(ConfigMap, "routing")).data).toEqual({ retries: "3" });
  });

  test("repairs an edited object, and a deleted CRD", async () => {
    await client.patch(Route, "default", { spec: { backend: "elsewhere" } });
    await eventually(async () => expect(await route()).toEqual({ backend: "web" }));
    const { uid } = (await client.get(Route, "default")).metadata;
    await client.delete(CustomResourceDefinition, crd);
    await eventually(async () => expect((await client.get(Route, "default")).metadata.uid).not.toBe(uid));
  });

  test("upgrades the CRD and its object, and removes what the release drops", async () => {
    await client.patch(AddOn, "routing", { spec: { release: "2.0" } });
    await installed("2.0");
    expect(await route()).toEqual({ backend: "web", retries: 3 });
    await eventually(async () => expect(await client.get(ConfigMap, "routing")).toBeUndefined());
  });

  test("removes the bundle", async () => {
    expect(await client.get(CustomResourceDefinition, crd)).toBeDefined();
    await client.delete(AddOn, "routing");
    await eventually(async () => expect(await client.get(AddOn, "routing")).toBeUndefined());
    expect(await client.get(CustomResourceDefinition, crd)).toBeUndefined();
  });
});

test("the README shows foo whole", () => {
  const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
  expect(read("README.md")).toContain(`\`\`\`ts\n${read("examples/foo/src/operator.ts")}\`\`\``);
});
