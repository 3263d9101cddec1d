import type { ControllerDefinition, Permission, Role } from "../controller/define-controller.ts";
import { holdsPausedDeletions } from "../controller/pause/steps.ts";
import type { PodCall } from "../controller/pod-calls.ts";
import { TokenReview } from "../kinds/authentication.ts";
import { SubjectAccessReview } from "../kinds/authorization.ts";
import { Lease } from "../kinds/coordination.ts";
import { CoreEvent, Namespace, Pod, Secret, ServiceAccount } from "../kinds/core.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { hooksOf, isSameKind, scaledField, servesWebhooks } from "../webhook/admission/hooks.ts";
import { webhookNames } from "../webhook/configurations.ts";
import { isCrd, targetsOf } from "../webhook/registration.ts";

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

// A WebSocket opens with `get`, and from Kubernetes 1.35 needs `create` too.
const WEB_SOCKET = ["get", "create"];

const POD_RULES: Record<PodCall, Pick<Permission, "subresource" | "verbs">> = {
  exec: { subresource: "exec", verbs: WEB_SOCKET },
  logs: { subresource: "log", verbs: ["get"] },
  evict: { subresource: "eviction", verbs: ["create"] },
};

/** Everything that the runtime will ask of the API server for these declarations, and nothing else. */
export function grantsOf(operator: OperatorDefinition, certManager: boolean): Grant[] {
  const { controllers, permissions } = operator;
  const grants: Grant[] = [...controllers.flatMap(controllerGrants), ...permissions.map(asGrant)];
  grants.push({ kind: Lease, verbs: [...READ, "create", "update"], where: "own" });
  if (controllers.some(({ otherClusters }) => otherClusters))
    grants.push({ kind: Secret, verbs: ["list", "watch"], where: "own" });
  if (servesWebhooks(operator) && !certManager) grants.push(...certificateGrants(operator));
  return [...grants, ...webhookGrants(operator)];
}

/** To check who asks for the metrics. Both kinds are cluster-scoped, so no Role can grant them. */
export function reviewGrants(): Grant[] {
  return [TokenReview, SubjectAccessReview].map((kind) => ({ kind, verbs: ["create"], where: "watched" }));
}

/** What it also asks from outside the cluster: `ctx.connect` forwards ports, and `--webhook-url` registers itself. */
export function outsideGrantsOf(operator: OperatorDefinition, certManager: boolean): Grant[] {
  const grants: Grant[] = [];
  if (operator.controllers.some(({ connects }) => connects))
    grants.push({ kind: Pod, subresource: "portforward", verbs: WEB_SOCKET, where: "watched" });
  if (servesWebhooks(operator) && !certManager) {
    for (const { kind, name } of targetsOf(operator).filter((target) => !isCrd(target)))
      grants.push({ kind, names: [name], verbs: ["create", "delete"], where: "watched" });
  }
  return grants;
}

/** To keep its own certificate. Not in a role of their own, which `kubectl apply` would leave behind with cert-manager. */
function certificateGrants(operator: OperatorDefinition): Grant[] {
  const grants: Grant[] = targetsOf(operator).map((target) => ({
    kind: target.kind,
    names: [target.name],
    verbs: [...READ, "patch"],
    where: "watched",
  }));
  grants.push({
    kind: Secret,
    names: [webhookNames(operator.name).secret],
    verbs: [...READ, "create", "patch"],
    where: "own",
  });
  return grants;
}

function webhookGrants(operator: OperatorDefinition): Grant[] {
  const grants: Grant[] = [];
  for (const hook of hooksOf(operator)) {
    if (scaledField(hook)) grants.push({ kind: hook.kind, verbs: ["get"], where: "watched" });
    const runsBeforeReconcile =
      (hook.default ?? hook.validate) && operator.controllers.some(({ kind }) => isSameKind(kind, hook.kind));
    if (runsBeforeReconcile && hook.namespaceSelector.length > 0)
      grants.push({ kind: Namespace, verbs: ["get"], where: "watched" });
  }
  return grants;
}

function controllerGrants(controller: ControllerDefinition): Grant[] {
  const { kind, watches, status, needsFinalizer, pods = [], permissions = [] } = controller;
  const whereOf = (namespace: string | undefined): Grant["where"] => (namespace ? { namespace } : "watched");
  const where = whereOf(watches.find(({ role }) => role === "primary")?.options.namespace);
  const grants: Grant[] = watches.map(({ watched, role, options }) => ({
    kind: watched,
    verbs: role === "writes" && options.only ? [...READ, options.only] : VERBS[role],
    where: whereOf(options.namespace),
  }));
  // The pods come from a declaration, so the rule reaches no further than that does.
  const podWatches = watches.filter(({ watched }) => isSameKind(watched, Pod));
  for (const namespace of podWatches.length > 0 ? podWatches.map(({ options }) => options.namespace) : [undefined])
    for (const call of pods) grants.push({ kind: Pod, ...POD_RULES[call], where: whereOf(namespace) });
  if (status !== "none") grants.push({ kind, subresource: "status", verbs: ["patch"], where });
  if (needsFinalizer || holdsPausedDeletions(controller)) grants.push({ kind, verbs: ["patch"], where });
  // Where owner references are enforced, as on OpenShift, `blockOwnerDeletion` needs this.
  if (watches.some(({ role }) => role === "owns"))
    grants.push({ kind, subresource: "finalizers", verbs: ["update"], where });
  grants.push({
    kind: CoreEvent,
    verbs: ["create", "patch"],
    where: kind.scope === "Cluster" ? { namespace: "default" } : where,
  });
  return [...grants, ...manifestGrants(controller, where), ...permissions.map(asGrant)];
}

/** With an account, the operator gets no rule for the objects themselves. It only asks whether the account exists. */
function manifestGrants({ applies }: ControllerDefinition, whereResourcesAre: Grant["where"]): Grant[] {
  const { kinds = [], serviceAccount: account } = applies?.["~settings"] ?? {};
  const grants = kinds.map(({ group, plural, scope = "Namespaced" }): Grant => {
    const kind = { apiVersion: "", kind: "", version: "", group, plural, scope };
    return { kind, verbs: VERBS.owns, where: "watched" };
  });
  if (account === undefined) return grants;
  const acting = { kind: ServiceAccount, verbs: ["get", "impersonate"], where: whereResourcesAre };
  if (typeof account === "function") return [acting];
  if (typeof account === "string") return [{ ...acting, names: [account] }];
  return [{ ...acting, names: [account.name], where: { namespace: account.namespace } }];
}

function asGrant(permission: Permission): Grant {
  return { ...permission, where: permission.ownNamespace ? "own" : "watched" };
}
