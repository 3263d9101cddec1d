import type { Backend } from "../../client/backend.ts";
import { Client } from "../../client/client.ts";
import { type Deployment, ReplicaSet } from "../../kinds/apps.ts";
import { Pod } from "../../kinds/core.ts";
import { eventsAbout, troublesIn } from "../status/events.ts";
import { gatherTrees } from "../status/tree.ts";

/** Why a Deployment's pods are not running, as far as Kubernetes says. */
export async function whyNotRunning(backend: Backend, deployment: Deployment): Promise<string | undefined> {
  const trees = await gatherTrees(backend, [deployment], [ReplicaSet, Pod]);
  const events = await eventsAbout(new Client(backend), trees);
  return trees.flatMap((tree) => troublesIn(tree, events))[0];
}

export function logsCommand({ metadata }: Deployment): string {
  return `\`kubectl logs -n ${metadata.namespace} deployment/${metadata.name}\``;
}
