import { Namespace, ServiceAccount } from "../kinds/core.ts";
import { ClusterRole, ClusterRoleBinding, Role, RoleBinding } from "../kinds/rbac.ts";
import type { OperatorDefinition } from "../operator/define-operator.ts";
import { installNames } from "../operator/names.ts";
import { type Manifest, manifest } from "./manifest.ts";
import { type Grant, grantsOf } from "./rules.ts";

const VERB_ORDER = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"];

export interface RbacOptions {
  /** The namespaces that the operator will watch. With none, it gets its rules in all. */
  readonly namespaces?: readonly string[];
}

export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly resourceNames?: readonly string[];
  readonly verbs: readonly string[];
}

/** The operator's namespace and ServiceAccount, with a role and a binding wherever it needs any. */
export function rbacFor(operator: OperatorDefinition, { namespaces = [] }: RbacOptions = {}): Manifest[] {
  const { namespace: own, manager } = installNames(operator.name);
  const labels = { "app.kubernetes.io/name": operator.name };
  const subjects = [{ kind: "ServiceAccount", name: manager, namespace: own }];
  // The empty name stands for the whole cluster.
  const placesOf = ({ kind, where }: Grant): readonly string[] => {
    if (kind.scope === "Cluster") return [""];
    if (where === "watched") return namespaces.length > 0 ? namespaces : [""];
    return [where === "own" ? own : where.namespace];
  };
  const grants = grantsOf(operator);
  const roles = [...new Set(grants.flatMap(placesOf))].sort().flatMap((place) => {
    const [role, binding] = place ? [Role, RoleBinding] : [ClusterRole, ClusterRoleBinding];
    const metadata = { name: `${operator.name}-manager-role`, namespace: place || undefined, labels };
    const roleRef = { apiGroup: role.group, kind: role.kind, name: metadata.name };
    return [
      manifest(role, { metadata, rules: policyRules(grants.filter((grant) => placesOf(grant).includes(place))) }),
      manifest(binding, { metadata: { ...metadata, name: `${metadata.name}binding` }, roleRef, subjects }),
    ];
  });
  return [
    manifest(Namespace, { metadata: { name: own, labels: { ...labels, "control-plane": "controller-manager" } } }),
    manifest(ServiceAccount, { metadata: { name: manager, namespace: own, labels } }),
    ...roles,
  ];
}

/** One rule for each resource, in a fixed order, so that a diff shows just what changed. */
function policyRules(grants: readonly Grant[]): PolicyRule[] {
  const rules = new Map<string, PolicyRule>();
  for (const { kind, subresource, names, verbs } of grants) {
    const resource = subresource ? `${kind.plural}/${subresource}` : kind.plural;
    const id = [kind.group, resource, ...(names ?? [])].join(" ");
    const all = [...new Set([...(rules.get(id)?.verbs ?? []), ...verbs])];
    all.sort((a, b) => VERB_ORDER.indexOf(a) - VERB_ORDER.indexOf(b));
    rules.set(id, { apiGroups: [kind.group], resources: [resource], resourceNames: names, verbs: all });
  }
  return [...rules].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
}
