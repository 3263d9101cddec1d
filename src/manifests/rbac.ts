import type { Permission } from "../controller/define-controller.ts";
import { Namespace, ServiceAccount } from "../kinds/core.ts";
import { ClusterRole, ClusterRoleBinding, Role, RoleBinding } from "../kinds/rbac.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { installNames } from "../operator/names.ts";
import { labelsOf, type Manifest, managerLabelsOf, manifest } from "./manifest.ts";
import { type Grant, grantsOf, outsideGrantsOf, reviewGrants } from "./rules.ts";

const VERB_ORDER = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"];
const SCALE_VERBS = ["get", "update", "patch"];

export interface RbacOptions {
  /** Where the operator runs, if not in `NAME-system`. */
  readonly namespace?: string;
  /** The namespaces that the operator will watch. With none, it gets its rules in all. */
  readonly namespaces?: readonly string[];
  /** cert-manager keeps the webhooks' certificate and `caBundle`, so the operator needs no right to either. */
  readonly certManager?: boolean;
  /** The operator runs with `--metrics-secure`. */
  readonly metricsSecure?: boolean;
}

export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly resourceNames?: readonly string[];
  readonly verbs: readonly string[];
}

/** The operator's namespace and ServiceAccount, with a role and a binding wherever it needs any. */
export function rbacFor(operator: OperatorDefinition, options: RbacOptions = {}): Manifest[] {
  const { namespace: standard, manager } = installNames(operator.name);
  const { namespace: own = standard, certManager = false } = options;
  return [
    manifest(Namespace, { metadata: { name: own, labels: managerLabelsOf(operator) } }),
    manifest(ServiceAccount, { metadata: { name: manager, namespace: own, labels: labelsOf(operator) } }),
    ...rolesFor(operator, "manager", grantsOf(operator, certManager), options),
    ...(options.metricsSecure ? rolesFor(operator, "metrics-auth", reviewGrants(), options) : []),
  ];
}

/** What that ServiceAccount also needs when it is used outside the cluster. No install holds it. */
export function outsideRbacFor(operator: OperatorDefinition, options: RbacOptions = {}): Manifest[] {
  return rolesFor(operator, "outside-cluster", outsideGrantsOf(operator, options.certManager ?? false), options);
}

function rolesFor(operator: OperatorDefinition, main: string, grants: Grant[], options: RbacOptions): Manifest[] {
  const { namespace: standard, manager } = installNames(operator.name);
  const { namespaces = [], namespace: own = standard } = options;
  const labels = labelsOf(operator);
  const subjects = [{ kind: "ServiceAccount", name: manager, namespace: own }];
  // A place is a role's name and its namespace, if any. Each purpose has a name of its own, so that no two roles
  // clash when an overlay or Helm moves the operator into a namespace that it watches.
  const placesOf = ({ kind, where }: Grant): readonly string[] => {
    if (kind.scope === "Cluster") return [main];
    if (where === "watched") return namespaces.length > 0 ? namespaces.map((name) => `${main} ${name}`) : [main];
    return [where === "own" ? `own-namespace ${own}` : `fixed-namespace ${where.namespace}`];
  };
  return [...new Set(grants.flatMap(placesOf))].sort().flatMap((place) => {
    const [purpose, namespace] = place.split(" ");
    const [role, binding] = namespace ? [Role, RoleBinding] : [ClusterRole, ClusterRoleBinding];
    const metadata = { name: `${operator.name}-${purpose}-role`, namespace, labels };
    const roleRef = { apiGroup: role.group, kind: role.kind, name: metadata.name };
    return [
      manifest(role, { metadata, rules: policyRules(grants.filter((grant) => placesOf(grant).includes(place))) }),
      manifest(binding, { metadata: { ...metadata, name: `${metadata.name}binding` }, roleRef, subjects }),
    ];
  });
}

/**
 * A viewer and an editor role for each resource, bound to nobody. They join Kubernetes' own roles only on request:
 * whoever may write a resource can have the operator act with its rights, which may exceed their own.
 */
export function userRolesFor(operator: OperatorDefinition, aggregate: boolean): Manifest[] {
  return operator.resources.flatMap((kind) => {
    const shared = operator.resources.some((other) => other.kind === kind.kind && other.group !== kind.group);
    const prefix = `${operator.name}-${kind.kind.toLowerCase()}${shared ? `.${kind.group}` : ""}`;
    const role = (name: string, verbs: string[], into: string): Manifest => {
      const joins = aggregate && kind.scope === "Namespaced";
      const labels = {
        ...labelsOf(operator),
        ...(joins && { [`rbac.authorization.k8s.io/aggregate-to-${into}`]: "true" }),
      };
      const rules = policyRules([
        { kind, verbs },
        { kind, subresource: "status", verbs: ["get"] },
        ...(kind["~definition"].scale
          ? [{ kind, subresource: "scale", verbs: verbs.filter((verb) => SCALE_VERBS.includes(verb)) }]
          : []),
      ]);
      return manifest(ClusterRole, { metadata: { name: `${prefix}-${name}-role`, labels }, rules });
    };
    // `admin` takes in all of `edit`.
    return [role("viewer", ["get", "list", "watch"], "view"), role("editor", VERB_ORDER, "edit")];
  });
}

/** One rule for each resource, in a fixed order, so that a diff shows just what changed. */
function policyRules(grants: readonly Permission[]): PolicyRule[] {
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
