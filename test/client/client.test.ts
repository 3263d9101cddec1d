import { inspect } from "node:util";
import { expect, test } from "vitest";
import { Client } from "../../src/client/client.ts";
import { loadClusterConfig } from "../../src/client/kubeconfig/kubeconfig.ts";
import { Deployment } from "../../src/kinds/apps.ts";
import { ConfigMap, Namespace, Pod, Secret } from "../../src/kinds/core.ts";
import { sharedCluster } from "../support/cluster.ts";
import { backendFor, failureOf } from "../support/loopback-server.ts";

const cluster = await sharedCluster();
const namespace = await cluster.createNamespace();
const client = cluster.client.with({ namespace });

test("any text survives an apply", async () => {
  const data = { text: "é 😀 \u0000 \u007f \u0085 \u2028 \ufeff \uffff / \\ \n" };
  expect((await client.apply(ConfigMap, { metadata: { name: "text" }, data })).data).toEqual(data);
});

test("metadata alone comes back under the kind asked for, from get, list and watch", async () => {
  await client.create(Secret, { metadata: { name: "meta" }, stringData: { a: "b" } });
  const backend = backendFor(loadClusterConfig({ kubeconfig: cluster.kubeconfig }));
  const request = { kind: Secret, namespace, metadataOnly: true };
  const query = { fieldSelector: "metadata.name=meta" };
  const objects = [
    await backend.send({ ...request, verb: "get", name: "meta" }),
    ...(await backend.send({ ...request, verb: "list", query })).items,
  ];
  for await (const { object } of await backend.watch({ ...request, verb: "watch", query })) {
    objects.push(object);
    break;
  }
  const metadata = expect.objectContaining({ name: "meta" });
  expect(objects).toEqual(Array(3).fill({ apiVersion: "v1", kind: "Secret", metadata }));
});

test("a missing kind is told apart from a missing object, namespace or subresource", async () => {
  const foreign = { ...Deployment, group: "absent.test", apiVersion: "absent.test/v1", kind: "Gap", plural: "gaps" };
  const cases = [
    [foreign, "Install its CRD, gaps.absent.test,"],
    [{ ...foreign, "~definition": {} }, "`trimtab install` or `kubectl apply -f config/crd`"],
    [{ ...Deployment, plural: "gaps" }, "this version of Kubernetes"],
    [{ ...foreign, group: "rbac.authorization.k8s.io" }, "this version of Kubernetes"],
  ];
  for (const [kind, advice] of cases) {
    for (const call of [() => client.get(kind, "a"), () => client.list(kind), () => client.watch(kind)]) {
      expect(await failureOf(call())).toMatchObject({ kindMissing: true, message: expect.stringContaining(advice) });
    }
  }
  expect(await client.get(ConfigMap, "absent")).toBeUndefined();
  expect(await client.get(ConfigMap, { namespace: "absent", name: "absent" })).toBeUndefined();
  const homeless = await failureOf(client.create(ConfigMap, { metadata: { namespace: "absent", name: "a" } }));
  expect(homeless.message).toBe('Cannot create ConfigMap absent/a: namespaces "absent" not found');
  const unscalable = await failureOf(client.subresource(ConfigMap, "a", "scale"));
  expect(unscalable.message).toContain('no subresource "scale"');
  expect([homeless.kindMissing, unscalable.kindMissing]).toEqual([false, false]);
});

test("a 403 names the missing rule, but only when RBAC refused", async () => {
  const kubeconfig = await cluster.kubeconfigFor({ namespace, serviceAccount: "default" });
  const powerless = new Client(backendFor(loadClusterConfig({ kubeconfig })), { namespace });
  const { message } = await failureOf(powerless.patch(Deployment, "a", {}, { subresource: "status" }));
  expect(message).toContain(`system:serviceaccount:${namespace}:default`);
  expect(message).toContain('{ apiGroups: ["apps"], resources: ["deployments/status"], verbs: ["patch"] }');
  expect(message).toMatch(/trimtab manifests.*Outside a cluster, apply config\/rbac/);

  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await client.patch(Namespace, namespace, { metadata: { labels } });
  const pod = { metadata: { name: "a" }, spec: { containers: [{ name: "a", image: "a" }] } };
  const unsafe = await failureOf(client.create(Pod, pod));
  expect(unsafe).toMatchObject({ code: 403, message: expect.stringContaining("PodSecurity") });
  expect(unsafe.message).not.toContain("RBAC");
});

test("a Secret's values, sent or stored, appear in no error", async () => {
  const metadata = { name: "guarded" };
  await client.create(Secret, { metadata, stringData: { stored: "stored-value" }, immutable: true });
  const cases = [
    [() => client.patch(Secret, "guarded", { data: { a: "sent-value!" } }), "illegal base64"],
    [() => client.patch(Secret, "guarded", { data: { a: 9182736 } }, { strategic: true }), "withheld"],
    [() => client.patch(Secret, "guarded", { immutable: "no" }), "cannot unmarshal string"],
    [() => client.patch(Secret, "guarded", [{ op: "add", path: "/data/a", value: "sent-value!" }]), "illegal base64"],
    [() => client.apply(Secret, { metadata, stringData: { a: 9182736 } }), ".stringData.a: expected string"],
    [() => client.apply(Secret, { metadata, stringData: ["sent-value"] }), ".stringData: expected map"],
    [() => client.apply(Secret, { metadata, stringData: { stored: "sent-value" } }), "field is immutable"],
    [() => client.create(Secret, { metadata, stringData: { "a b": "sent-value" } }), "a valid config key"],
    [() => client.create(Secret, { metadata, stringData: { a: "sent-value" } }), "already exists"],
  ];
  for (const [call, cause] of cases) {
    const error = await failureOf(call());
    expect.soft(error.message).toContain(cause);
    for (const value of ["stored-value", "sent-value", "9182736"]) {
      expect.soft(inspect(error, { depth: null })).not.toMatch(new RegExp(`${value}|${btoa(value).slice(0, 8)}`));
    }
  }
});
