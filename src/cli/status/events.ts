import type { Client } from "../../client/client.ts";
import { CoreEvent } from "../../kinds/core.ts";
import type { TreeNode } from "./tree.ts";

export interface RecentEvent {
  readonly about: TreeNode;
  readonly at: number;
  readonly isWarning: boolean;
  readonly reason: string;
  readonly message: string;
  readonly count: number;
}

export function nodesOf(node: TreeNode): TreeNode[] {
  return [node, ...node.children.flatMap(nodesOf)];
}

/** The events about anything in these trees, oldest first. */
export async function eventsAbout(client: Client, trees: readonly TreeNode[]): Promise<RecentEvent[]> {
  const nodes = new Map(trees.flatMap(nodesOf).map((node) => [node.uid, node]));
  const namespaces = new Set([...nodes.values()].map(({ namespace }) => namespace ?? "default"));
  const events = await Promise.all([...namespaces].map((namespace) => client.list(CoreEvent, { namespace })));
  return events
    .flat()
    .flatMap(({ involvedObject, series, lastTimestamp, eventTime, metadata, type, reason, message, count }) => {
      const about = nodes.get(involvedObject.uid ?? "");
      if (!about) return [];
      return {
        about,
        at: Date.parse(series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp),
        isWarning: type === "Warning",
        reason: reason ?? "",
        message: message ?? "",
        count: series?.count ?? count ?? 1,
      };
    })
    .sort((a, b) => a.at - b.at);
}

/** What is wrong in a tree, deepest first, since that is where the cause lies. */
export function troublesIn(tree: TreeNode, events: readonly RecentEvent[]): string[] {
  return nodesOf(tree)
    .reverse()
    .filter(({ health }) => health === "waiting" || health === "failed")
    .flatMap((node) => {
      const warning = events.findLast(({ about, isWarning }) => isWarning && about.uid === node.uid);
      const conditions = node.conditions.filter(({ isBad, message }) => isBad && message).map(({ message }) => message);
      // Events outlive what they report, so one counts only where the object has no conditions to say it with.
      const said = warning && (node.kind === "Pod" || node.conditions.length === 0) ? [warning.message] : [];
      const causes = [
        ...(node.health === "failed" && node.kind === "Pod" ? [node.summary] : []),
        ...conditions,
        ...said,
      ];
      return causes.map((cause) => `${node.kind} ${node.name}: ${cause}`);
    });
}
