import { conditionOf, type Kind, type Operator } from "trimtab";
import { type Cluster, eventually, runOperator } from "trimtab/testing";
import { expect } from "vitest";
import { loadClusterConfig } from "../../src/client/kubeconfig/kubeconfig.ts";
import { parseFlags } from "../../src/operator/flags.ts";
import { planOperator } from "../../src/plan/plan.ts";
import type { ResourcePlan } from "../../src/plan/report/verdict.ts";

/** Plans in this process, so without the guard. */
export function planIn(cluster: Cluster, namespaces: string[], operator: Operator, kubeconfig = cluster.kubeconfig) {
  const definition = operator["~definition"];
  const args = namespaces.map((namespace) => `--namespace=${namespace}`);
  return planOperator({
    operator: definition,
    config: loadClusterConfig({ kubeconfig }),
    flags: parseFlags(definition.name, definition.flags, args),
    namespace: namespaces[0],
    timeoutMs: 30_000,
    isChosen: () => true,
  });
}

/** Runs the operator until each resource has had a run, and has either become ready or stalled. */
export async function converge(cluster: Cluster, namespace: string, operator: Operator, kind: Kind) {
  await using running = await runOperator(cluster, operator, {
    namespaces: [namespace],
    kubeconfig: cluster.kubeconfig,
  });
  await eventually(async () => {
    for (const resource of await cluster.client.list(kind, { namespace })) {
      const last = running.logs.findLast(({ msg, name }) => msg === "Reconciled" && name === resource.metadata.name);
      expect(["done", "stalled"], conditionOf(resource, "Ready")?.message).toContain(last?.outcome);
    }
  });
}

/** Such as `update Deployment web`. */
export function actionsOf({ changes }: Pick<ResourcePlan, "changes">) {
  return changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`).sort();
}

/** The writes that plans of this operator have sent. */
export async function writesOfPlans(cluster: Cluster, operator: string) {
  const requests = (await cluster.auditLog()).filter(({ userAgent }) => userAgent === `${operator}/plan`);
  expect(requests).not.toEqual([]);
  const writes = requests.filter(({ verb }) => !["get", "list", "watch"].includes(verb));
  expect(writes.filter(({ uri }) => !uri.includes("dryRun=All"))).toEqual([]);
  expect(
    writes.filter(({ resource, subresource }) => /^(events|leases)$/.test(resource) || subresource === "status"),
  ).toEqual([]);
  return writes;
}

/** Every object of these kinds, without the status and version that Kubernetes' own controllers go on writing. */
export async function contentsOf(cluster: Cluster, namespace: string, kinds: Kind[]) {
  const lists = await Promise.all(kinds.map((kind) => cluster.client.list(kind, { namespace })));
  return lists.flat().map(({ metadata: { resourceVersion, managedFields, ...metadata }, status, ...rest }) => ({
    ...rest,
    metadata,
  }));
}

export function podTemplate(app: string, image: string, labels = {}) {
  return { metadata: { labels: { app, ...labels } }, spec: { containers: [{ name: "main", image }] } };
}
