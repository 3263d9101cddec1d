import { fileURLToPath } from "node:url";
import { conditionOf, type InputOf } from "trimtab";
import { Deployment, Ingress, Pod, ResourceQuota, Service } from "trimtab/kinds";
import { type Cluster, eventually, runOperator, startCluster } from "trimtab/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Application } from "../src/application.ts";
import operator from "../src/operator.ts";

const path = (file: string) => fileURLToPath(new URL(`../${file}`, import.meta.url));
let cluster: Cluster;
let running: Awaited<ReturnType<typeof runOperator>>;

const start = () => runOperator(cluster, operator, { bundle: path("dist/operator.mjs") });
beforeAll(async () => {
  // As on OpenShift, where setting an owner reference takes a rule of its own.
  const apiServerFlags = ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"];
  cluster = await startCluster({ crds: [Application], audit: true, apiServerFlags });
  running = await start();
});
afterAll(async () => {
  await running.stop().finally(() => cluster.stop());
});

async function inNamespace() {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  return {
    namespace,
    client,
    kubectl: (...args: string[]) => cluster.kubectl(["-n", namespace, ...args]),
    apply: (spec: Partial<InputOf<typeof Application>["spec"]> = {}) =>
      client.apply(Application, { metadata: { name: "web" }, spec: { image: "example:1", port: 8080, ...spec } }),
    reaches: (phase: string, reason: string, message: string | RegExp = "") =>
      eventually(async () => {
        const app = await client.get(Application, "web");
        expect(app?.status).toMatchObject({ phase, observedGeneration: app?.metadata.generation });
        expect(conditionOf(app, "Ready")?.reason).toBe(reason);
        expect(app?.status?.message).toMatch(message);
        return app as Application;
      }),
  };
}

test("costs one write for each child and status change, and none when settled or restarted", async () => {
  const { namespace, client, apply, reaches } = await inNamespace();
  const statuses: string[] = [];
  const watching = new AbortController();
  const events = await client.watch(Application, { resourceVersion: "0", signal: watching.signal });
  const collected = (async () => {
    for await (const { type, object } of events) if (type === "MODIFIED") statuses.push(JSON.stringify(object.status));
  })().catch(() => {});
  const writes = async () =>
    (await cluster.auditLog())
      .filter(
        (entry) =>
          entry.namespace === namespace &&
          entry.user.endsWith("controller-manager") &&
          entry.user.includes("application-operator"),
      )
      .filter(({ verb }) => !["get", "list", "watch"].includes(verb))
      .map(({ resource, subresource, code }) => `${subresource ?? resource} ${code}`)
      .sort();
  await apply({ replicas: 2, ingress: { host: "web.example.com" } });
  await reaches("Running", "Reconciled");
  const expected = () => [
    "deployments 201",
    "events 201",
    "ingresses 201",
    "services 201",
    ...statuses.map(() => "status 200"),
  ];
  await eventually(async () => expect(await writes()).toEqual(expected()));
  expect(new Set(statuses).size).toBe(statuses.length);
  watching.abort();
  await collected;

  await running.stop();
  running = await start();
  await eventually(() => running.logs.some((line) => line.msg === "Reconciled" && line.namespace === namespace));
  expect(await writes()).toEqual(expected());
});

describe.concurrent("Application", () => {
  test("works with kubectl: wait, get, explain, scale and delete", async () => {
    const { client, kubectl } = await inNamespace();
    await kubectl("apply", "-f", path("config/samples/application.yaml"));
    await kubectl("wait", "--for=condition=Ready", "app/storefront");
    expect(await kubectl("get", "app")).toMatch(
      /^NAME +PHASE +AVAILABLE +IMAGE +AGE\nstorefront +Running +2 +nginx:1.27 /,
    );
    expect(await kubectl("explain", "app.spec.replicas")).toContain("0 runs none");
    await kubectl("scale", "app/storefront", "--replicas=0");
    await eventually(async () => expect(await client.list(Pod)).toEqual([]));
    await kubectl("wait", "--for=condition=Ready", "app/storefront");
    await kubectl("delete", "app/storefront");
    await eventually(async () => expect(await kubectl("get", "deployments,services,ingresses", "-o", "name")).toBe(""));
  });

  test("passes its spec to the children, keeps labels out of the selector, and removes what is removed", async () => {
    const { client, apply, reaches } = await inNamespace();
    const container = {
      env: [{ name: "KEY", valueFrom: { secretKeyRef: { name: "keys", key: "key" } } }],
      resources: { limits: { memory: "64Mi" } },
      volumeMounts: [{ name: "cache", mountPath: "/cache" }],
    };
    const volumes = [{ name: "cache", emptyDir: {} }];
    const ingress = { host: "web.example.com", path: "/shop", secretName: "tls" };
    await apply({ ...container, volumes, ingress, version: "1.0", environment: "staging", expose: "NodePort" });
    const { status } = await reaches("Running", "Reconciled");
    const deployment = await client.get(Deployment, "web");
    expect(deployment?.spec?.template).toMatchObject({
      metadata: { labels: { version: "1.0", environment: "staging" } },
      spec: { volumes, containers: [container] },
    });
    expect(status?.deploymentStatus).toEqual(deployment?.status);
    expect((await client.get(Service, "web"))?.spec).toMatchObject({ type: "NodePort", ports: [{ port: 8080 }] });
    expect((await client.get(Ingress, "web"))?.spec).toMatchObject({
      tls: [{ hosts: [ingress.host], secretName: "tls" }],
      rules: [{ host: ingress.host, http: { paths: [{ path: "/shop" }] } }],
    });

    await apply({ version: "2.0", port: 9090 });
    await reaches("Running", "Reconciled");
    const changed = await client.get(Deployment, "web");
    expect(changed?.spec?.selector).toEqual(deployment?.spec?.selector);
    expect(changed?.spec?.template.spec?.volumes).toBeUndefined();
    expect((await client.get(Service, "web"))?.spec).toMatchObject({ type: "ClusterIP", ports: [{ port: 9090 }] });
    expect(await client.get(Ingress, "web")).toBeUndefined();
  });

  test("stays Running through a rollout, fails at its deadline, and recovers", async () => {
    const { namespace, apply, reaches } = await inNamespace();
    await apply();
    await reaches("Running", "Reconciled");
    const mend = await cluster.node.holdImage("example:2", { namespace });
    await apply({ image: "example:2" });
    await reaches("Running", "RollingOut", "1/1 replicas available");
    await apply({ image: "example:2", progressDeadlineSeconds: 1 });
    await reaches("Failed", "ProgressDeadlineExceeded");
    await mend();
    await reaches("Running", "Reconciled");
  });

  test("is Pending until a load balancer has an address", async () => {
    const { client, apply, reaches } = await inNamespace();
    await apply({ expose: "LoadBalancer" });
    await reaches("Pending", "AwaitingAddress");
    const status = { loadBalancer: { ingress: [{ hostname: "lb.example.com" }] } };
    await client.patch(Service, "web", { status }, { subresource: "status" });
    expect((await reaches("Running", "Reconciled")).status?.serviceStatus).toEqual(status);
  });

  test("says why pods cannot be created", async () => {
    const { client, apply, reaches } = await inNamespace();
    await client.create(ResourceQuota, { metadata: { name: "none" }, spec: { hard: { pods: "0" } } });
    await eventually(async () => (await client.get(ResourceQuota, "none"))?.status?.used !== undefined);
    await apply();
    await reaches("Pending", "RollingOut", "exceeded quota");
  });

  test("leaves a stranger's Deployment untouched, and says why it waits", async () => {
    const { client, kubectl, apply, reaches } = await inNamespace();
    await kubectl("create", "deployment", "web", "--image=theirs:1");
    await apply();
    await reaches("Pending", "NameClash", /Deployment \S+\/web already exists/);
    const { metadata } = (await client.get(Deployment, "web")) as Deployment;
    expect(metadata).toMatchObject({ generation: 1, labels: { app: "web" } });
    expect(metadata.ownerReferences).toBeUndefined();
    await client.delete(Deployment, "web");
    await reaches("Running", "Reconciled");
  });

  test("refuses an invalid spec with its field's path", async () => {
    const { client, apply } = await inNamespace();
    await expect(apply({ replicas: 101 })).rejects.toThrow("spec.replicas");
    await expect(apply({ port: undefined })).rejects.toThrow("spec.port");
    await expect(apply({ image: "not an image" })).rejects.toThrow("spec.image");
    await expect(apply({ ingress: { host: "web.example.com", path: "shop" } })).rejects.toThrow("spec.ingress.path");
    await expect(apply({ volumeMounts: [{ name: "absent", mountPath: "/x" }] })).rejects.toThrow("spec.volumeMounts");
    await expect(
      client.create(Application, { metadata: { name: "web.1" }, spec: { image: "a", port: 1 } }),
    ).rejects.toThrow("metadata.name");
  });
});
