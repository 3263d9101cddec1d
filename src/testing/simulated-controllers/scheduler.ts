// Puts a pod on the first node that its hard rules allow. It counts no resources, and has no preferences.
import { Semaphore } from "../../base/semaphore.ts";
import { Node, PersistentVolumeClaim, Pod } from "../../kinds/core.ts";
import { matchesLabels, type Requirement, requirementsOf } from "../../object/selector.ts";
import { hasEnded } from "../simulated-node/pod-status.ts";
import { claimNamesOf } from "./claims.ts";
import { type StandIn, withCondition, writeStatus } from "./stand-in.ts";
import type { World } from "./world.ts";

type PodSpec = Pod["spec"];
type Affinity = NonNullable<NonNullable<PodSpec>["affinity"]>;
type Terms = NonNullable<Affinity["podAffinity"]>["requiredDuringSchedulingIgnoredDuringExecution"];
type Term = NonNullable<Terms>[number];
type Expression = { readonly key: string; readonly operator: string; readonly values?: readonly string[] };

export function scheduler(): StandIn<typeof Pod> {
  // One pod at a time, since each placement bears on the next.
  const turns = new Semaphore(1);
  return {
    kind: Pod,
    reads: [Pod, Node, PersistentVolumeClaim],
    concerns: ({ metadata, spec }) =>
      !spec?.nodeName &&
      !metadata.deletionTimestamp &&
      !spec?.schedulingGates?.length &&
      spec?.schedulerName === "default-scheduler",
    reconcile: (pod, { world }) => turns.run(() => place(pod, world)),
  };
}

async function place(pod: Pod, world: World): Promise<void> {
  const nodes = world.list(Node);
  const unbound = whyClaimsWait(pod, world);
  const obstacles = nodes.map((node) => unbound ?? whyUnfit(pod.spec, node) ?? whyUnwelcome(pod, node, world));
  const node = nodes[obstacles.indexOf(undefined)];
  if (node) {
    const { name, uid } = pod.metadata;
    const target = { kind: "Node", name: node.metadata.name };
    const body = { apiVersion: "v1", kind: "Binding", metadata: { name, uid }, target };
    await world.client.subresource(Pod, pod, "binding", { body });
    return;
  }
  const message = `0/${nodes.length} simulated nodes are available: ${[...new Set(obstacles)].join(", ") || "there is none"}.`;
  const condition = { type: "PodScheduled", status: "False", reason: "Unschedulable", message };
  const stored = pod.status?.conditions?.find(({ type }) => type === condition.type);
  if (stored?.message !== message)
    await writeStatus(world, Pod, pod, { ...pod.status, conditions: withCondition(pod.status?.conditions, condition) });
}

function whyClaimsWait(pod: Pod, world: World): string | undefined {
  for (const name of claimNamesOf(pod)) {
    const claim = world.get(PersistentVolumeClaim, { namespace: pod.metadata.namespace, name });
    if (!claim) return `persistentvolumeclaim "${name}" not found`;
    if (claim.metadata.deletionTimestamp) return `persistentvolumeclaim "${name}" is being deleted`;
    if (claim.status?.phase !== "Bound") return "pod has unbound PersistentVolumeClaims";
  }
  return undefined;
}

/** Why the node itself does not suit. */
export function whyUnfit(spec: PodSpec, { metadata, spec: node }: Node): string | undefined {
  const terms = spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const isChosen = terms?.some(
    ({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.length + matchFields.length > 0 &&
      matchExpressions.every((expression) => holds(expression, metadata.labels)) &&
      matchFields.every((expression) => holds(expression, { "metadata.name": metadata.name })),
  );
  if (isChosen === false || !matchesLabels(requirementsOf({ matchLabels: spec?.nodeSelector }), metadata.labels))
    return "the pod's node affinity or selector does not match";
  const cordon = node?.unschedulable
    ? [{ key: "node.kubernetes.io/unschedulable", effect: "NoSchedule", value: "" }]
    : [];
  const taint = [...cordon, ...(node?.taints ?? [])].find(
    (taint) =>
      taint.effect !== "PreferNoSchedule" &&
      !spec?.tolerations?.some(
        ({ key, effect, operator, value = "" }) =>
          (!key || key === taint.key) &&
          (!effect || effect === taint.effect) &&
          (operator === "Exists" || value === (taint.value ?? "")),
      ),
  );
  return taint && `the taint ${taint.key} is not tolerated`;
}

function holds({ key, operator, values = [] }: Expression, labels: Readonly<Record<string, string>> = {}): boolean {
  if (operator === "Gt") return Number(labels[key]) > Number(values[0]);
  if (operator === "Lt") return Number(labels[key]) < Number(values[0]);
  return matchesLabels([{ key, operator, values } as Requirement], labels);
}

/** Why the pod cannot be near the pods that are there, or without those that are not. */
function whyUnwelcome(pod: Pod, node: Node, world: World): string | undefined {
  const required = ({ spec }: Pod, rule: "podAffinity" | "podAntiAffinity"): readonly Term[] =>
    spec?.affinity?.[rule]?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const isNear = (other: Pod, { topologyKey }: Term): boolean => {
    const domain = node.metadata.labels?.[topologyKey];
    const its = world.get(Node, { name: other.spec?.nodeName ?? "" })?.metadata.labels?.[topologyKey];
    return domain !== undefined && domain === its;
  };
  const placed = world.list(Pod).filter((other) => other.spec?.nodeName && !hasEnded(other));
  const repels = (a: Pod, b: Pod, other: Pod): boolean =>
    required(a, "podAntiAffinity").some((term) => selects(term, a, b) && isNear(other, term));
  if (placed.some((other) => repels(pod, other, other) || repels(other, pod, other)))
    return "a pod anti-affinity rule does not match";
  const isMet = (term: Term): boolean => {
    const partners = placed.filter((other) => selects(term, pod, other));
    // The first pod of a group that keeps together has nobody to join.
    if (partners.length === 0) return selects(term, pod, pod) && node.metadata.labels?.[term.topologyKey] !== undefined;
    return partners.some((other) => isNear(other, term));
  };
  return required(pod, "podAffinity").every(isMet) ? undefined : "a pod affinity rule does not match";
}

/** Any `namespaceSelector` is taken to select every namespace. */
function selects({ labelSelector, namespaces, namespaceSelector }: Term, holder: Pod, { metadata }: Pod): boolean {
  const isInScope = namespaceSelector || (namespaces ?? [holder.metadata.namespace]).includes(metadata.namespace);
  return Boolean(isInScope && labelSelector) && matchesLabels(requirementsOf(labelSelector), metadata.labels);
}
