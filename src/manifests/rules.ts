import type { ControllerDefinition, Permission, Role } from "../controller/define-controller.ts";
import { Lease } from "../kinds/coordination.ts";
import { CoreEvent, Secret } from "../kinds/core.ts";
import type { OperatorDefinition } from "../operator/define-operator.ts";

/** A permission, and where it is needed. */
export interface Grant extends Permission {
  /** `watched`: wherever the operator watches. `own`: the namespace that it runs in. */
  readonly where: "watched" | "own" | { readonly namespace: string };
}

const READ = ["get", "list", "watch"];

// Server-side apply is a patch, and needs `create` too when the object is absent.
const VERBS: Record<Role, readonly string[]> = {
  primary: READ,
  reads: READ,
  owns: [...READ, "create", "patch", "delete"],
  shares: [...READ, "patch"],
  writes: [...READ, "patch", "delete"],
};

/** Everything that the runtime will ask of the API server for these declarations, and nothing else. */
export function grantsOf(operator: OperatorDefinition): Grant[] {
  const { controllers, rules } = operator;
  const grants: Grant[] = [...controllers.flatMap(controllerGrants), ...rules.map(asGrant)];
  grants.push({ kind: Lease, verbs: [...READ, "create", "update"], where: "own" });
  if (controllers.some(({ otherClusters }) => otherClusters))
    grants.push({ kind: Secret, verbs: ["list", "watch"], where: "own" });
  return grants;
}

function controllerGrants({ kind, watches, status, needsFinalizer, rules = [] }: ControllerDefinition): Grant[] {
  const whereOf = (namespace: string | undefined): Grant["where"] => (namespace ? { namespace } : "watched");
  const where = whereOf(watches.find(({ role }) => role === "primary")?.options.namespace);
  const grants: Grant[] = watches.map(({ watched, role, options }) => ({
    kind: watched,
    verbs: role === "writes" && options.only ? [...READ, options.only] : VERBS[role],
    where: whereOf(options.namespace),
  }));
  if (status !== "none") grants.push({ kind, subresource: "status", verbs: ["patch"], where });
  if (needsFinalizer) grants.push({ kind, verbs: ["patch"], where });
  // Where owner references are enforced, as on OpenShift, `blockOwnerDeletion` needs this.
  if (watches.some(({ role }) => role === "owns"))
    grants.push({ kind, subresource: "finalizers", verbs: ["update"], where });
  grants.push({
    kind: CoreEvent,
    verbs: ["create", "patch"],
    where: kind.scope === "Cluster" ? { namespace: "default" } : where,
  });
  return [...grants, ...rules.map(asGrant)];
}

function asGrant(permission: Permission): Grant {
  return { ...permission, where: permission.ownNamespace ? "own" : "watched" };
}
