// Which objects the arguments of `pause` and `resume` mean.
import { UsageError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { discover, findKind } from "../../client/discovery.ts";
import { keyOf } from "../../object/metadata.ts";
import { requirementsOf } from "../../object/selector.ts";
import { type ClusterFlags, openCluster } from "../cluster.ts";
import type { Located } from "../install/objects.ts";
import { getNamed, parseTarget } from "../status/target.ts";

export interface SelectionFlags extends ClusterFlags {
  readonly selector?: string;
  readonly all?: boolean;
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
}

/** Never empty, so that a mistyped selector does not pass for a pause. */
export async function select(
  targets: readonly string[],
  flags: SelectionFlags,
): Promise<{ client: Client; selected: Located[] }> {
  const mistake = mistakeIn(targets, flags);
  if (mistake) throw new UsageError(mistake);
  const { selector, all, allNamespaces } = flags;
  const named = all || selector ? [] : [...new Set(targets)].map(parseTarget);
  const { backend, client, config } = await openCluster(flags);
  const discovery = await discover(backend);
  const namespace = flags.namespace ?? config.namespace;
  if (named.length > 0) {
    const selected = named.map(async ({ word, name }) => {
      const kind = findKind(discovery, word);
      return { kind, object: await getNamed(client, kind, name, namespace) };
    });
    return { client, selected: await Promise.all(selected) };
  }
  const kind = findKind(discovery, targets[0] as string);
  const isEverywhere = allNamespaces || kind.scope === "Cluster";
  const objects = await client.list(kind, { labels: selector, ...(isEverywhere ? { allNamespaces } : { namespace }) });
  if (objects.length === 0) {
    const where = isEverywhere ? "" : ` in the namespace ${namespace}`;
    throw new UsageError(`There is no ${kind.kind}${selector ? ` with ${selector}` : ""}${where}.`);
  }
  objects.sort((a, b) => keyOf(a.metadata).localeCompare(keyOf(b.metadata), "en"));
  return { client, selected: objects.map((object) => ({ kind, object })) };
}

function mistakeIn(targets: readonly string[], flags: SelectionFlags): string | undefined {
  const { selector, all, namespace, allNamespaces } = flags;
  // An unset shell variable must not widen the choice.
  if (selector !== undefined && requirementsOf(selector).length === 0)
    return "The selector is empty. For every resource, pass --all.";
  if (namespace === "") return "The namespace is empty. For every namespace, pass --all-namespaces.";
  if (namespace && allNamespaces) return "Pass either --namespace or --all-namespaces.";
  if (all && selector) return "Pass either --selector or --all.";
  const isOneKind = targets.length === 1 && !targets[0]?.includes("/");
  if (all || selector) return isOneKind ? undefined : "With --selector or --all, write one KIND and no name.";
  if (isOneKind) return `Write ${targets[0]}/NAME, or choose among them with --selector or --all.`;
  return allNamespaces ? "A name needs its namespace. Pass --namespace in place of --all-namespaces." : undefined;
}
