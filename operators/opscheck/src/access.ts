// Who may list pods where. The OpsCheck's controller grants; the two controllers at the end of this file take back.
// They start from the grant and not from the OpsCheck, so a label's removal counts even while the OpsCheck is stalled,
// failing or gone, and no OpsCheck needs a finalizer.
import { type Context, type Controller, defineController, type KubeObject, metadataOnly, watch } from "trimtab";
import { Namespace, Role, RoleBinding } from "trimtab/kinds";
import { labelsFor } from "./children.ts";
import { OpsCheck } from "./opscheck.ts";

/** On a Role or RoleBinding outside the OpsCheck's namespace. Its value is that namespace. */
const GRANTED_TO_LABEL = "ops.example.com/granted-to";
const MAX_LABEL_NAME = 63;

export const NamespaceMetadata = metadataOnly(Namespace);

type AccessContext = Context<
  typeof OpsCheck,
  { owns: typeof Role | typeof RoleBinding; reads: typeof NamespaceMetadata }
>;

interface Refusal {
  readonly reason: string;
  readonly message: string;
}

/** Why OpsChecks in `from` may not list the pods of the namespace `name`, if they may not. */
export function refusalOf(from: string, name: string, namespace: KubeObject | undefined): Refusal | undefined {
  const labelName = `allow-from.${from}`;
  const label = `ops.example.com/${labelName}`;
  if (labelName.length > MAX_LABEL_NAME) {
    return { reason: "LabelTooLong", message: `Namespace ${name} cannot opt in: ${label} is too long for a label.` };
  }
  if (!namespace) {
    return {
      reason: "NamespaceMissing",
      message: `Namespace ${name} does not exist. It will need the label ${label}=true.`,
    };
  }
  if (namespace.metadata.deletionTimestamp) {
    return { reason: "NamespaceTerminating", message: `Namespace ${name} is being deleted.` };
  }
  if (namespace.metadata.labels?.[label] === "true") return undefined;
  return { reason: "NotOptedIn", message: `Namespace ${name} needs the label ${label}=true.` };
}

function otherNamespacesOf({ metadata, spec }: OpsCheck): string[] {
  const named = spec.targets.flatMap((target) => (target.type === "kubernetes_pods" ? [target.namespace] : []));
  return [...new Set(named)].filter((namespace) => namespace !== metadata.namespace);
}

/** Lets the OpsCheck's ServiceAccount list the pods of one namespace. */
export async function grant(check: OpsCheck, ctx: AccessContext, namespace: string): Promise<void> {
  const { name, namespace: home } = check.metadata;
  const labels = labelsFor(check);
  // Neither part can hold a colon, so no two OpsChecks come to the same name.
  const metadata =
    namespace === home
      ? { name, labels }
      : { name: `opscheck:${home}:${name}`, namespace, labels: { ...labels, [GRANTED_TO_LABEL]: home } };
  const options = { lifetime: namespace === home ? "owner" : "kept" } as const;
  // In this order: without `bind`, the server lets us bind only a Role whose rules it can compare with ours.
  await ctx.apply(Role, { metadata, rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["list"] }] }, options);
  const roleRef = { apiGroup: Role.group, kind: Role.kind, name: metadata.name };
  const subjects = [{ kind: "ServiceAccount", name, namespace: home }];
  await ctx.apply(RoleBinding, { metadata, roleRef, subjects }, options);
}

/** Grants access in each other namespace that the targets name and that has opted in. Returns why the rest have none. */
export async function grantElsewhere(check: OpsCheck, ctx: AccessContext): Promise<Refusal[]> {
  const refusals = await Promise.all(
    otherNamespacesOf(check).map(async (name): Promise<Refusal | undefined> => {
      if (!ctx.watchesNamespace(name)) {
        return { reason: "NamespaceNotWatched", message: `Namespace ${name} is not among the operator's --namespace.` };
      }
      const refusal = refusalOf(check.metadata.namespace, name, await ctx.get(NamespaceMetadata, name));
      if (!refusal) await grant(check, ctx, name);
      return refusal;
    }),
  );
  return refusals.filter((refusal) => refusal !== undefined);
}

function revokerOf(kind: typeof Role | typeof RoleBinding): Controller {
  const labels = { matchExpressions: [{ key: GRANTED_TO_LABEL, operator: "Exists" }] } as const;
  return defineController(watch(kind, { labels }), {
    name: `revoke-${kind.plural}`,
    pausing: false,
    reads: [OpsCheck, NamespaceMetadata],
    writes: [watch(kind, { labels, only: "delete" })],

    async reconcile(granted, ctx): Promise<void> {
      const { namespace } = granted.metadata;
      // A copy under another name is somebody's own.
      const [, home, name] = granted.metadata.name.match(/^opscheck:([-a-z0-9]+):([-.a-z0-9]+)$/) ?? [];
      if (!home || !name) return;
      if (!refusalOf(home, namespace, await ctx.get(NamespaceMetadata, namespace))) {
        if (!ctx.watchesNamespace(home)) return;
        const check = await ctx.get(OpsCheck, { namespace: home, name });
        if (check && otherNamespacesOf(check).includes(namespace)) return;
      }
      await ctx.delete(kind, granted);
    },
  });
}

export const roleRevoker = revokerOf(Role);
export const bindingRevoker = revokerOf(RoleBinding);
