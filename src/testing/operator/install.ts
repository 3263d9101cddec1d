import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { SubjectAccessReview } from "../../kinds/authorization.ts";
import { ClusterRole, ClusterRoleBinding } from "../../kinds/rbac.ts";
import { crdFor } from "../../manifests/crd.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { outsideRbacFor, type PolicyRule, type RbacOptions, rbacFor } from "../../manifests/rbac.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { installNames } from "../../operator/names.ts";
import { isConverted, type Resource } from "../../resource/resource.ts";
import { NO_CONVERSION } from "../../webhook/registration.ts";
import type { Cluster } from "../cluster.ts";
import type { CrdSource } from "../control-plane/crds.ts";
import { readKubeconfig, writeKubeconfig } from "../control-plane/credentials.ts";
import { eventually } from "../eventually.ts";
import type { FaultProxy } from "../fault-proxy/fault-proxy.ts";

/** Installs the CRDs and the generated RBAC, and returns a kubeconfig of the operator's ServiceAccount. */
export async function installOperator(
  cluster: Cluster,
  operator: OperatorDefinition,
  options: RbacOptions,
): Promise<string> {
  const { namespace, manager } = installNames(operator.name);
  const generated = [...rbacFor(operator, options), ...outsideRbacFor(operator, options)];
  const manifests = options.namespaces?.length ? generated.map(setApart) : generated;
  await cluster.install(...(await Promise.all(operator.resources.map((resource) => crdToInstall(cluster, resource)))));
  for (const { kind, object } of manifests) await cluster.client.apply(kind, object);
  // The authorizer learns of roles through a cache of its own.
  for (const { object } of manifests) {
    const rule = (object as { rules?: PolicyRule[] }).rules?.at(-1);
    if (!rule) continue;
    const [resource, subresource] = rule.resources[0]?.split("/") ?? [];
    const { apiGroups, verbs, resourceNames } = rule;
    const asked = {
      group: apiGroups[0],
      resource,
      subresource,
      verb: verbs[0],
      name: resourceNames?.[0],
      namespace: object.metadata.namespace,
    };
    const spec = { user: `system:serviceaccount:${namespace}:${manager}`, resourceAttributes: asked };
    await eventually(async () => (await cluster.client.create(SubjectAccessReview, { spec })).status?.allowed === true);
  }
  return cluster.kubeconfigFor({ namespace, serviceAccount: manager });
}

/** It holds only the rules for cluster-scoped kinds, so it must not replace the ClusterRole of an install for all. */
function setApart({ kind, object }: Manifest): Manifest {
  if (kind !== ClusterRole && kind !== ClusterRoleBinding) return { kind, object };
  const renamed = <T extends { readonly name?: string }>(named: T): T => ({
    ...named,
    name: `${named.name}-namespaced`,
  });
  const { metadata, roleRef } = object as Partial<ClusterRoleBinding> & Manifest["object"];
  return { kind, object: { ...object, metadata: renamed(metadata), ...(roleRef && { roleRef: renamed(roleRef) }) } };
}

/** Another replica may be serving the CRD's conversion, which the plain CRD would take away. */
async function crdToInstall({ client }: Cluster, resource: Resource): Promise<CrdSource> {
  const crd = crdFor(resource);
  if (!(await client.get(CustomResourceDefinition, crd))?.spec.conversion?.webhook) return crd;
  if (!isConverted(resource)) await client.patch(CustomResourceDefinition, crd, NO_CONVERSION);
  return { ...crd, spec: { ...crd.spec, conversion: undefined } };
}

/** The same user, by way of the proxy. */
export async function throughProxy(cluster: Cluster, kubeconfig: string, proxy: FaultProxy): Promise<string> {
  const [own, proxied] = await Promise.all([readKubeconfig(kubeconfig), readKubeconfig(proxy.kubeconfig)]);
  const path = join(cluster.handle.folder, `${randomUUID()}.kubeconfig`);
  await writeKubeconfig(path, proxied.cluster, own.token, own.namespace);
  return path;
}
