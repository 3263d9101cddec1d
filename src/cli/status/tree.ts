// A resource and all that hangs from it: `gatherTrees` reads it as plain data, and `renderTree` lays it out.

import type { Backend } from "../../client/backend.ts";
import { Client, listPages } from "../../client/client.ts";
import { ApiError } from "../../client/errors.ts";
import { MARKER_ANNOTATION, markerOf, OWNER_LABEL } from "../../controller/children/ownership.ts";
import { ReplicaSet } from "../../kinds/apps.ts";
import { Job } from "../../kinds/batch.ts";
import { Pod } from "../../kinds/core.ts";
import { groupOf, isSecret, type Kind, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf } from "../../object/metadata.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { clip, plain, wrap } from "../text.ts";
import { type Health, type ShownCondition, summarise } from "./summary.ts";

/** Its text is as the cluster has it: pass it through `plain` before showing it. */
export interface TreeNode {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly uid: string;
  readonly health: Health;
  /** A few words, such as `2/3 ready` or `CrashLoopBackOff`. */
  readonly summary: string;
  readonly conditions: readonly ShownCondition[];
  readonly children: readonly TreeNode[];
}

export type Paint = (style: "green" | "yellow" | "red" | "dim" | "bold", text: string) => string;

const MARKS = {
  ready: ["green", "✓"],
  waiting: ["yellow", "…"],
  failed: ["red", "✗"],
  unknown: ["dim", "·"],
} as const;

/** The kinds in which to look for the children of an operator's resources, down to pods. */
export function childKindsOf({ controllers }: OperatorDefinition): Kind[] {
  const owned = controllers.flatMap(({ watches }) => watches.filter(({ role }) => role === "owns"));
  const applied = controllers.flatMap(({ applies }) => applies?.["~settings"].kinds ?? []);
  const named = applied.filter((rule): rule is Kind => "apiVersion" in rule);
  const kinds = [...owned.map(({ watched }) => watched), ...named, ReplicaSet, Job, Pod];
  return [...new Map(kinds.map((kind) => [resourceName(kind), kind])).values()];
}

/** One tree for each root. A kind that cannot be listed is left out, and given to `onSkipped`. */
export async function gatherTrees(
  backend: Backend,
  roots: readonly KubeObject[],
  kinds: readonly Kind[],
  onSkipped: (kind: Kind, error: ApiError) => void = () => {},
): Promise<TreeNode[]> {
  if (roots.length === 0) return [];
  const client = new Client(backend);
  const family = new Family();
  const search = async (kind: Kind, namespace?: string, labelSelector?: string): Promise<void> => {
    const request = { verb: "list", kind, namespace, metadataOnly: true, query: { labelSelector } } as const;
    try {
      for await (const { items } of listPages(backend, request)) for (const item of items) family.add(kind, item);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Someone who may read only their own namespace still gets its tree, without a complaint for each other kind.
      if (!labelSelector && !error.kindMissing) onSkipped(kind, error);
    }
  };
  const searches = new Map<string | undefined, Promise<unknown>>();
  const searchIn = (namespace: string | undefined): Promise<unknown> => {
    const there = kinds.filter(({ scope }) => !namespace || scope === "Namespaced");
    if (!searches.has(namespace)) searches.set(namespace, Promise.all(there.map((kind) => search(kind, namespace))));
    return searches.get(namespace) as Promise<unknown>;
  };
  const grow = async (object: KubeObject, above: readonly string[]): Promise<TreeNode> => {
    const { name, namespace, uid } = object.metadata;
    await searchIn(namespace);
    const line = [...above, uid];
    const below = family.childrenOf(object).filter((child) => !line.includes(child.object.metadata.uid));
    const children = await Promise.all(
      below.map(async ({ kind, object: child }) => {
        // A Secret's metadata says all that is shown. An object that cannot be read is shown by its metadata too.
        const whole = isSecret(kind) ? undefined : await client.get(kind, child).catch(() => undefined);
        return grow(whole ?? child, line);
      }),
    );
    return { kind: object.kind, name, namespace, uid, ...summarise(object), children: children.filter(isCurrent) };
  };
  await Promise.all(kinds.map((kind) => search(kind, undefined, OWNER_LABEL)));
  return Promise.all(roots.map((root) => grow(root, [])));
}

/** A Deployment keeps its old ReplicaSets, empty, for rollbacks. */
function isCurrent({ kind, health, children }: TreeNode): boolean {
  return kind !== "ReplicaSet" || health !== "unknown" || children.length > 0;
}

interface Member {
  readonly kind: Kind;
  readonly object: KubeObject;
}

/** Objects by their owner's uid, and kept children, which record none, by their owner's key. */
class Family {
  readonly #byOwner = new Map<string, Map<string, Member>>();

  add(kind: Kind, object: KubeObject): void {
    const marker = markerOf(object);
    const owners = (object.metadata.ownerReferences ?? []).map(({ uid }) => uid);
    if (marker && marker.lifetime !== "owner") owners.push(marker.uid ?? `key ${marker.owner}`);
    for (const owner of owners) {
      const members = this.#byOwner.get(owner) ?? new Map<string, Member>();
      this.#byOwner.set(owner, members.set(object.metadata.uid, { kind, object }));
    }
  }

  childrenOf(owner: KubeObject): Member[] {
    const under = (id: string): Member[] => [...(this.#byOwner.get(id)?.values() ?? [])];
    const kept = under(`key ${keyOf(owner.metadata)}`).filter(({ object }) =>
      isReconciledBy(owner, String(markerOf(object)?.controller)),
    );
    const order = ({ object }: Member): string => `${object.kind} ${keyOf(object.metadata)}`;
    return [...under(owner.metadata.uid), ...kept].sort((a, b) => order(a).localeCompare(order(b), "en"));
  }
}

/** A marker names its controller and not its owner's kind. By default a controller writes as, and is named for, these. */
function isReconciledBy({ apiVersion, kind, metadata }: KubeObject, controller: string): boolean {
  if (controller.endsWith(`/${kind.toLowerCase()}`)) return true;
  const isChild = metadata.annotations?.[MARKER_ANNOTATION]?.includes(JSON.stringify(controller));
  const writes = metadata.managedFields?.some(({ manager }) => manager === controller) ?? false;
  return writes && !isChild && groupOf(apiVersion) !== "";
}

/** Lines no longer than `width`: all of the root's conditions, and what is wrong with each child. */
export function renderTree(root: TreeNode, width: number, paint: Paint = (_, text): string => text): string[] {
  const render = (node: TreeNode, branch: string, trunk: string): string[] => {
    const [colour, mark] = MARKS[node.health];
    const name = plain(`${node.kind}/${node.name}`);
    const elsewhere = node.namespace && node.namespace !== root.namespace ? ` in ${plain(node.namespace)}` : "";
    const title = clip(name + elsewhere, width - branch.length - 2);
    const summary = plain(node.summary);
    const fits = branch.length + title.length + summary.length + 4 <= width;
    const margin = trunk + (node.children.length > 0 ? "│ " : "  ");
    const conditions = node.conditions.filter(({ isBad }) => node === root || (isBad && node.health !== "ready"));
    const notes = [...(fits ? [] : [summary]), ...conditions.map(describeCondition)];
    const head = `${paint("dim", branch)}${paint(colour, mark)} ${node === root ? paint("bold", title) : title}`;
    return [
      fits && summary ? `${head}  ${paint(colour, summary)}` : head,
      ...notes.flatMap((note) => wrap(note, width - margin.length, "  ")).map((line) => paint("dim", margin) + line),
      ...node.children.flatMap((child, index) =>
        index < node.children.length - 1
          ? render(child, `${trunk}├─`, `${trunk}│ `)
          : render(child, `${trunk}└─`, `${trunk}  `),
      ),
    ];
  };
  return render(root, "", "");
}

function describeCondition({ type, status, reason, message }: ShownCondition): string {
  return plain(`${type}=${status}${reason ? ` ${reason}` : ""}${message ? `: ${message}` : ""}`);
}
