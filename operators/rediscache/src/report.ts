// The status, from what the run last saw.
import type { Context, Result } from "trimtab";
import { type Finding, shortages, singlePointOfFailure, writeRefusal } from "./health.ts";
import { forks } from "./memory.ts";
import type { Reading } from "./metrics.ts";
import { VERSION_ANNOTATION } from "./names.ts";
import { fitsSafely, type Peer, refusesClients } from "./observe.ts";
import type { RedisCache } from "./rediscache.ts";
import { chosenOf, follows } from "./state.ts";
import type { Supervised } from "./supervise.ts";
import { latestOf } from "./versions.ts";

type Ctx = Context<typeof RedisCache>;

interface Report extends Pick<Reading, "master" | "isAvailable" | "podsInStep"> {
  readonly progress: Result;
}

export function report(cache: RedisCache, ctx: Ctx, supervised: Supervised, obstacle: string | undefined): Report {
  const { seen, rest, rejected } = supervised;
  const { name, namespace } = cache.metadata;
  const { record, instances: peers } = seen;
  const master = masterOf(supervised);
  const copies = master ? [master, ...peers.filter((peer) => follows(peer, master))] : [];
  const answering = peers.filter(({ server }) => server);
  ctx.status.master = master && `${master.name}.${name}.${namespace}.svc.${ctx.clusterDomain}`;
  ctx.status.replicas = copies.length;
  const versions = answering.map(({ pod }) => pod.metadata.annotations?.[VERSION_ANNOTATION]);
  ctx.status.version = latestOf([ctx.status.version, ...versions]);
  if (!forks(cache)) ctx.status.highMaxMemory = true;
  else if (master && fitsSafely(master)) ctx.status.highMaxMemory = false;

  const outage = outageOf(supervised, master, copies.length - 1);
  setCondition(ctx, "Available", outage, { reason: "TakingWrites", message: `${master?.name} takes writes.` });
  const spread = { reason: "Spread", message: "The cache survives the loss of any one node." };
  setCondition(ctx, "HighlyAvailable", singlePointOfFailure(copies, record.members, record.acks), spread);

  const [shortage] = shortages(cache, peers);
  const enough = { reason: "Enough", message: "Memory, disk space and connections are not running out." };
  if (shortage || answering.length > 0) setCondition(ctx, "ResourcesSufficient", shortage, enough);
  else ctx.condition("ResourcesSufficient", "Unknown", "NotObserved", "No pod answers.");

  if (rejected.length > 0) ctx.condition("ConfigApplied", false, "ConfigRejected", rejected.join("; "));
  else if (answering.length > 0) ctx.condition("ConfigApplied", true, "Accepted", "Redis accepts every setting.");
  else ctx.condition("ConfigApplied", "Unknown", "NotObserved", "No pod answers.");

  const health = { master: master?.name, isAvailable: !outage, podsInStep: copies.length };
  if (rest.do === "nothing") {
    ctx.status.phase = "Running";
    return { ...health, progress: outage && ctx.waiting(outage.reason, outage.message) };
  }
  if (record.pod === undefined || (ctx.status.phase === "Pending" && master)) ctx.status.phase = "Pending";
  else ctx.status.phase = master || record.state === "HandingOver" ? "Updating" : "Failed";
  return { ...health, progress: ctx.waiting(rest.reason, obstacle ? `${rest.message} ${obstacle}` : rest.message) };
}

/** The condition is true unless there is a fault. */
export function setCondition(ctx: Ctx, type: string, fault: Finding | undefined, otherwise: Finding): void {
  const { reason, message } = fault ?? otherwise;
  ctx.condition(type, !fault, reason, message);
}

/** A master that is only busy, or has a bad certificate, is still the master. */
function masterOf({ seen }: Supervised): Peer | undefined {
  const peer = seen.instances.find(({ name, routed }) => name === seen.record.pod && routed === "master");
  return peer?.busy || peer?.untrusted || chosenOf(seen)?.server.role === "master" ? peer : undefined;
}

function outageOf(
  { seen, writeError, holdsWrites }: Supervised,
  master: Peer | undefined,
  followers: number,
): Finding | undefined {
  if (!master) return { reason: "NoMaster", message: "No pod answers as master." };
  if (master.untrusted)
    return { reason: "CertificateUntrusted", message: `Clients that verify the certificate of ${master.name} fail.` };
  if (refusesClients(master)) {
    const message = `${master.name} refuses new connections. Restart the clients that hold too many.`;
    return { reason: "TooManyClients", message };
  }
  if (master.busy) return { reason: "MasterBusy", message: `${master.name} is busy, and answers no other command.` };
  if (holdsWrites) {
    const message = `${master.name} holds writes until a replica has its copy, since they come too fast to buffer.`;
    return { reason: "WritesHeld", message };
  }
  const { acks } = seen.record;
  const tooFew = { reason: "TooFewReplicas", message: `Writes need ${acks} of the replicas.` };
  return writeRefusal(master.name, writeError) ?? (followers < acks ? tooFew : undefined);
}
