// The ServiceAccount that a command runs as.
import { UsageError } from "../../base/errors.ts";
import { type JsonObject, valueAt } from "../../base/json.ts";
import { SubjectAccessReview } from "../../kinds/authorization.ts";
import { Namespace, ServiceAccount } from "../../kinds/core.ts";
import { ClusterRole, ClusterRoleBinding } from "../../kinds/rbac.ts";
import { matchesLabels, requirementsOf } from "../../object/selector.ts";
import type { Cluster } from "../../testing/cluster.ts";
import { readKubeconfig } from "../../testing/control-plane/credentials.ts";
import { eventually } from "../../testing/eventually.ts";
import { objectsAt } from "../inputs/files.ts";

type Rules = NonNullable<ClusterRole["rules"]>;

export interface Rights {
  readonly rules: Rules;
  /** ClusterRoles that the files bind and do not hold, such as `view`. */
  readonly builtIn: readonly string[];
}

const ACCOUNT = "operator";
/** Granted last, so that once the authorizer allows it, it knows of all the rest. */
const SENTINEL = { group: "verify.trimtab.dev", resource: "sentinels", verb: "get" };

/** The roles that the files bind to a ServiceAccount, or all of them if they bind none. Without files, every right. */
export async function readRights(paths: readonly string[] = []): Promise<Rights> {
  if (paths.length === 0) return { rules: [], builtIn: ["cluster-admin"] };
  const objects = (await Promise.all(paths.map(objectsAt))).flat();
  const ofKind = (...kinds: unknown[]): JsonObject[] => objects.filter(({ kind }) => kinds.includes(kind));
  const roles = ofKind("Role", "ClusterRole") as never as ClusterRole[];
  const references = (ofKind("RoleBinding", "ClusterRoleBinding") as never as ClusterRoleBinding[])
    .filter(({ subjects, roleRef }) => roleRef && subjects?.some(({ kind }) => kind === "ServiceAccount"))
    .map(({ roleRef }) => roleRef);
  if (roles.length + references.length === 0)
    throw new UsageError(`There is no Role or ClusterRole in ${paths.join(", ")}.`);
  const named = (reference: { kind: string; name: string }): ClusterRole[] =>
    roles.filter((role) => role.kind === reference.kind && valueAt(role, ["metadata", "name"]) === reference.name);
  const bound = references.length > 0 ? references.flatMap(named) : roles;
  const aggregated = bound
    .flatMap(({ aggregationRule }) => aggregationRule?.clusterRoleSelectors ?? [])
    .flatMap((selector) => roles.filter(({ metadata }) => matchesLabels(requirementsOf(selector), metadata?.labels)));
  return {
    rules: [...bound, ...aggregated].flatMap(({ rules }) => rules ?? []),
    builtIn: references.filter((each) => each.kind === "ClusterRole" && !named(each)[0]).map(({ name }) => name),
  };
}

/** Each scenario has another namespace, so every rule is granted in all of them. */
export async function grant(
  cluster: Cluster,
  { rules, builtIn }: Rights,
): Promise<{ readonly token: string; remove(): Promise<void> }> {
  const { client } = cluster;
  const namespace = await cluster.createNamespace();
  const name = `verify-${namespace}`;
  const roles = [...builtIn, name];
  const remove = async (): Promise<void> => {
    for (const index of roles.keys()) await client.delete(ClusterRoleBinding, `${name}-${index}`);
    await client.delete(ClusterRole, name);
    await client.delete(Namespace, namespace);
  };
  try {
    await client.create(ServiceAccount, { metadata: { namespace, name: ACCOUNT } });
    const sentinel = { apiGroups: [SENTINEL.group], resources: [SENTINEL.resource], verbs: [SENTINEL.verb] };
    await client.create(ClusterRole, { metadata: { name }, rules: [...rules, sentinel] });
    for (const [index, role] of roles.entries())
      await client.create(ClusterRoleBinding, {
        metadata: { name: `${name}-${index}` },
        roleRef: { apiGroup: ClusterRole.group, kind: "ClusterRole", name: role },
        subjects: [{ kind: "ServiceAccount", namespace, name: ACCOUNT }],
      });
    const spec = { user: `system:serviceaccount:${namespace}:${ACCOUNT}`, resourceAttributes: SENTINEL };
    await eventually(async () => (await client.create(SubjectAccessReview, { spec })).status?.allowed === true);
    const { token } = await readKubeconfig(await cluster.kubeconfigFor({ namespace, serviceAccount: ACCOUNT }));
    return { token, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}
