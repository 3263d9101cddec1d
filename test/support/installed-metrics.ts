// An operator that runs on the shared cluster with the rights and the flags that its generated install gives it.
import { once } from "node:events";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import type { Operator } from "trimtab";
import { Namespace, Secret, SubjectAccessReview } from "trimtab/kinds";
import { eventually, type RunOperatorOptions, runOperator } from "trimtab/testing";
import type { TestContext } from "vitest";
import { installFor } from "../../src/manifests/install.ts";
import type { InstallOptions } from "../../src/manifests/settings.ts";
import { sharedCluster } from "./cluster.ts";

/** What needs no CRD of another project, and starts no pod. */
const APPLIED = /^(ServiceAccount|Secret|ConfigMap|NetworkPolicy|(Cluster)?Role(Binding)?)$/;

export async function installed(t: Pick<TestContext, "onTestFinished">, operator: Operator, options?: InstallOptions) {
  const cluster = await sharedCluster();
  const { client } = cluster;
  const namespace = await cluster.createNamespace();
  const home = `${operator.name}-system`;
  const manifests = installFor(operator["~definition"], { namespaces: [namespace], serviceMonitor: true, ...options });
  await client.apply(Namespace, { metadata: { name: home } });
  for (const { kind, object } of manifests) if (APPLIED.test(kind.kind)) await client.apply(kind, object);
  const objectOf = (name: string) => manifests.find(({ kind }) => kind.kind === name)?.object;
  const [endpoint] = objectOf("ServiceMonitor").spec.endpoints;
  const { name, key } = endpoint.authorization.credentials;
  const token = await eventually(
    async () => (await client.get(Secret, { namespace: home, name }))?.data?.[key] ?? false,
  );
  // The authorizer has a cache of its own, and this binding was made last.
  const spec = {
    user: `system:serviceaccount:${home}:${name}`,
    nonResourceAttributes: { verb: "get", path: "/metrics" },
  };
  await eventually(async () => (await client.create(SubjectAccessReview, { spec })).status?.allowed === true);
  const pod = objectOf("Deployment").spec.template.spec;
  const kubeconfig = await cluster.kubeconfigFor({ namespace: home, serviceAccount: pod.serviceAccountName });
  return {
    cluster,
    namespace,
    objectOf,
    endpoint,
    token: atob(token),
    async start({ args = [], ...more }: RunOperatorOptions = {}) {
      const all = [...pod.containers[0].args, ...args];
      const running = await runOperator(cluster, operator, { kubeconfig, args: all, ...more });
      t.onTestFinished(() => running.stop());
      return { ...running, url: String(running.logs.find(({ msg }) => msg === "Serving metrics")?.url) };
    },
  };
}

export async function scrape(url: string, token?: string) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const [response] = await once(
    get(`${url}/metrics`, { headers, rejectUnauthorized: false, agent: false }),
    "response",
  );
  return { code: response.statusCode, body: await text(response) };
}
