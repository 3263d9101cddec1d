// The status, from what the run last saw.
import type { Context, Result } from "trimtab";
import { VERSION_ANNOTATION } from "./names.ts";
import type { RedisCache } from "./rediscache.ts";
import { chosenOf, follows } from "./state.ts";
import type { Supervised } from "./supervise.ts";
import { latestOf } from "./versions.ts";

export function report(
  cache: RedisCache,
  ctx: Context<typeof RedisCache>,
  { seen, rest, rejected }: Supervised,
): Result {
  const { name, namespace } = cache.metadata;
  const { record, instances: peers } = seen;
  const chosen = chosenOf(seen);
  const master = chosen?.server.role === "master" && chosen.routed === "master" ? chosen : undefined;
  const followers = master ? peers.filter((peer) => follows(peer, master)).length : 0;
  const answering = peers.filter(({ server }) => server);
  ctx.status.master = master && `${master.name}.${name}.${namespace}.svc.cluster.local`;
  ctx.status.replicas = master ? followers + 1 : 0;
  const versions = answering.map(({ pod }) => pod.metadata.annotations?.[VERSION_ANNOTATION]);
  ctx.status.version = latestOf([ctx.status.version, ...versions]);

  const writable = master !== undefined && followers >= record.acks;
  if (writable) ctx.condition("Available", true, "TakingWrites", `${master.name} takes writes.`);
  else if (master) ctx.condition("Available", false, "TooFewReplicas", `Writes need ${record.acks} of the replicas.`);
  else ctx.condition("Available", false, "NoMaster", "No pod answers as master.");

  if (rejected.length > 0) ctx.condition("ConfigApplied", false, "ConfigRejected", rejected.join("; "));
  else if (answering.length > 0) ctx.condition("ConfigApplied", true, "Accepted", "Redis accepts every setting.");
  else ctx.condition("ConfigApplied", "Unknown", "NotObserved", "No pod answers.");

  if (rest.do === "nothing") {
    ctx.status.phase = "Running";
    return;
  }
  if (record.pod === undefined || (ctx.status.phase === "Pending" && master)) ctx.status.phase = "Pending";
  else ctx.status.phase = master || record.state === "HandingOver" ? "Updating" : "Failed";
  const silent = peers.find(({ trouble }) => trouble);
  return ctx.waiting(rest.reason, silent ? `${rest.message} ${silent.name}: ${silent.trouble}` : rest.message);
}
