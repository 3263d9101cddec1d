import { listLive } from "../reads.ts";
import type { Run } from "../run.ts";
import type { WithStatus } from "../status.ts";
import { shardLabelsOf } from "./links.ts";
import { childrenQuery, claimOn } from "./marker.ts";

/**
 * Relabels the children of a resource that has come from another shard, so that this shard's caches hold them before
 * the author's function looks. A resource that is new, or whose children are cached, costs no request.
 */
export async function gatherIntoShard(run: Run): Promise<void> {
  const { env, definition, home } = run.shared;
  const { memory } = run;
  if (env.shard.length === 0 || memory.gathering === "done") return;
  const views = home.views.filter(({ role }) => role === "owns");
  const query = childrenQuery(run);
  const isNew = definition.status === "ready" && (run.resource as WithStatus).status?.observedGeneration === undefined;
  if (memory.gathering === "begun" || !(isNew || views.some((view) => view.list(query).length > 0))) {
    memory.gathering = "begun";
    const labels = { ...Object.fromEntries(env.shard.map(({ key }) => [key, null])), ...shardLabelsOf(run) };
    for (const view of views) {
      for (const child of await listLive(run.home, view.kind, view, query, [])) {
        if (view.get(child.metadata) || claimOn(child, run).is !== "ours") continue;
        const { resourceVersion } = child.metadata;
        await run.home.client.patch(view.kind, child, { metadata: { resourceVersion, labels } });
      }
    }
  }
  memory.gathering = "done";
}
