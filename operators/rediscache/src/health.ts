// The conditions that warn of trouble before it comes, as pure functions of what was observed.
import { parseQuantity } from "trimtab";
import { forks, safeMaxMemory } from "./memory.ts";
import { memoryLimitOf, type Peer, refusesClients } from "./observe.ts";
import type { RedisCache } from "./rediscache.ts";

export interface Finding {
  readonly reason: string;
  readonly message: string;
}

const NEARLY_FULL = 0.8;
const MORE_MEMORY = "Raise the memory limit, delete keys, or set a maxmemory-policy that can evict them.";
const MORE_DISK = "Raise spec.persistence.capacity.";

/** Explains the error with which the master refused the operator's own write. */
export function writeRefusal(master: string, error: string | undefined): Finding | undefined {
  if (error?.includes("OOM "))
    return { reason: "MemoryFull", message: `${master} has reached maxmemory, and refuses new data. ${MORE_MEMORY}` };
  if (error?.includes("No space left") || error?.includes("quota exceeded"))
    return { reason: "DiskFull", message: `The volume of ${master} is full, so it refuses writes. ${MORE_DISK}` };
  if (error?.includes("MISCONF"))
    return { reason: "DiskError", message: `${master} cannot write to its volume, so it refuses writes: ${error}` };
  return undefined;
}

/** What is about to run out, the most pressing first. */
export function shortages(cache: RedisCache, peers: readonly Peer[]): Finding[] {
  const { spec } = cache;
  const capacity = spec.persistence.enabled ? Number(parseQuantity(spec.persistence.capacity)) : Infinity;
  const found: Finding[] = [];
  for (const peer of peers) {
    const { name, pod, server, usage } = peer;
    const note = (reason: string, message: string): number => found.push({ reason, message: `${name} ${message}` });
    if (refusesClients(peer)) note("TooManyClients", "refuses new connections, since clients have used up maxclients.");
    if (!usage) continue;
    if (usage.diskFailed) note("DiskError", `could not write to its volume, which may be full. ${MORE_DISK}`);
    if (usage.fileBytes > capacity * NEARLY_FULL) note("DiskNearlyFull", `has filled 80% of its volume. ${MORE_DISK}`);
    if (usage.clients > usage.maxClients * NEARLY_FULL)
      note("ConnectionsNearlyUsedUp", `uses more than 80% of its ${usage.maxClients} connections (maxclients).`);
    // A replica ignores maxmemory.
    if (server?.role !== "master") continue;
    if (!usage.evicts && usage.maxMemory > 0 && usage.memory > usage.maxMemory * NEARLY_FULL)
      note("MemoryNearlyFull", `uses more than 80% of maxmemory, and has no keys that it may evict. ${MORE_MEMORY}`);
    const limit = memoryLimitOf(pod);
    if (limit && forks(cache) && (usage.maxMemory === 0 || usage.maxMemory > safeMaxMemory(limit)))
      note(
        "MaxMemoryTooHigh",
        `has a maxmemory of ${usage.maxMemory}, but only ${safeMaxMemory(limit)} bytes are safe within ${limit}. ` +
          "It can be OOM-killed while it copies its data under heavy writes. Raise the memory limit.",
      );
  }
  return found;
}

/** Why the loss of one node could stop the cache. `copies` are the master and the replicas that follow it. */
export function singlePointOfFailure(copies: readonly Peer[], members: number, acks: number): Finding | undefined {
  if (members === 1) return { reason: "SinglePod", message: "There is one pod. Set spec.replicas to 3 or more." };
  const needed = Math.max(acks + 1, members - Math.max(1, acks));
  if (copies.length <= needed)
    return { reason: "TooFewCopies", message: `Only ${copies.length} of ${members} pods hold a current copy.` };
  const nodes = copies.map(({ pod }) => pod.spec?.nodeName);
  const crowded = nodes.find((node) => nodes.filter((other) => other !== node).length < needed);
  if (crowded === undefined) return undefined;
  return { reason: "SharedNode", message: `Too many of the pods run on the node ${crowded} to survive its loss.` };
}

export function passwordFault(secret: string | undefined, password: string | undefined): Finding | undefined {
  if (!password || !/[\r\n]$/.test(password)) return undefined;
  const message =
    `The password in Secret ${secret} ends with a line break, which clients must send too. ` +
    "If that was not meant, write it again with `printf` or `echo -n`.";
  return { reason: "TrailingLineBreak", message };
}
