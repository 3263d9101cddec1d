import { discover, findKind, storedKinds } from "../../client/discovery.ts";
import { hasCode } from "../../client/errors.ts";
import { resourceName } from "../../object/kind.ts";
import { type ClusterFlags, openCluster } from "../cluster.ts";
import { paint, withProgress } from "../output.ts";
import { age, columns, plain, some, wrap } from "../text.ts";
import { eventsAbout, type RecentEvent } from "./events.ts";
import { getNamed, parseTarget } from "./target.ts";
import { gatherTrees, renderTree } from "./tree.ts";

const MOST_EVENTS = 15;

export async function status(target: string, options: ClusterFlags & { readonly namespace?: string }): Promise<void> {
  const { word, name } = parseTarget(target);
  const { backend, client, config } = await openCluster(options);
  const discovery = await discover(backend);
  const root = await getNamed(client, findKind(discovery, word), name, options.namespace ?? config.namespace);

  const unread: string[] = [];
  const trees = await withProgress("Looking for its children", () =>
    gatherTrees(backend, [root], storedKinds(discovery), (each) => unread.push(resourceName(each))),
  );
  const events = await eventsAbout(client, trees).catch((error) => {
    if (!hasCode(error, 403)) throw error;
    unread.push("events");
    return [];
  });
  const width = columns();
  const notRead = `Not shown, as they cannot be listed: ${plain(some([...new Set(unread)].sort()))}.`;
  const sections = [
    trees.flatMap((tree) => renderTree(tree, width, paint)),
    events.length > 0
      ? [paint("bold", "Events"), ...events.slice(-MOST_EVENTS).flatMap((each) => eventLines(each, width))]
      : [],
    unread.length > 0 ? wrap(notRead, width).map((line) => paint("dim", line)) : [],
  ];
  for (const lines of sections) if (lines.length > 0) console.log(`\n${lines.join("\n")}`);
}

function eventLines({ about, at, isWarning, reason, message, count }: RecentEvent, width: number): string[] {
  const margin = `${age(Date.now() - at).padStart(4)}  ${isWarning ? "Warning" : "Normal "}  `;
  const text = plain(`${reason} ${about.kind}/${about.name}: ${message}${count > 1 ? ` (${count} times)` : ""}`);
  return wrap(text, width - margin.length).map(
    (line, index) => (index > 0 ? " ".repeat(margin.length) : paint(isWarning ? "yellow" : "dim", margin)) + line,
  );
}
