// Observe, decide, act, until there is nothing to do but wait.
import { ApiError } from "trimtab";
import { Pod } from "trimtab/kinds";
import { enforceAccess } from "./access.ts";
import { act } from "./act.ts";
import { configure } from "./configure.ts";
import { keepConnectionsFree } from "./connections.ts";
import { decide } from "./decide.ts";
import { forks } from "./memory.ts";
import { PROMOTE_ANNOTATION } from "./names.ts";
import { describe, fitsSafely, observerOf, type Peer, type PodContext, podsOf } from "./observe.ts";
import type { RedisCache, Replication } from "./rediscache.ts";
import { settingsOf } from "./settings.ts";
import { chosenOf, nextStamp, type Observed, type Rest, wait } from "./state.ts";
import { mustHoldWrites } from "./throttle.ts";
import type { Tls } from "./tls/mode.ts";
import type { Credentials } from "./users.ts";

const MOST_STEPS = 50;

export interface Supervised {
  readonly seen: Omit<Observed, "instances"> & { readonly instances: readonly Peer[] };
  readonly rest: Rest;
  /** The settings that Redis did not take. */
  readonly rejected: readonly string[];
  /** What the master said to the operator's own write, if it refused it. */
  readonly writeError?: string;
  readonly holdsWrites?: boolean;
}

interface Brief {
  readonly record: Replication;
  readonly credentials: Credentials;
  readonly tls: Tls;
  readonly highMaxMemory: boolean;
  /** Absent when the StatefulSet could not be applied. A restart would then only bring the same pod back. */
  readonly revision: string | undefined;
  /** Called when a lost master's successor has been chosen. */
  onFailover(): void;
}

export async function supervise(cache: RedisCache, ctx: PodContext, brief: Brief): Promise<Supervised> {
  const { replicas, failoverAfterSeconds } = cache.spec;
  const forced = cache.metadata.annotations?.[PROMOTE_ANNOTATION];
  const observer = observerOf(cache, ctx, brief.credentials, brief.tls);
  let { record } = brief;
  let rejected: readonly string[] | undefined;
  for (let steps = 0; ; steps++) {
    const instances = await observer.observe(brief.revision);
    const seen = { now: Date.now(), record, instances, replicas, failoverAfterSeconds, forced };
    // Before a pod follows or leads, and again when the roles change.
    rejected ??= await configureAll(cache, ctx, seen, brief);
    const step = decide(seen);
    if (step.do === "wait" || step.do === "nothing") return { seen, rest: step, rejected, ...(await beat(seen)) };
    if (steps === MOST_STEPS) return { seen, rest: wait("Unsettled", `Still to do: ${step.do}.`), rejected };
    try {
      await act(step, instances, ctx);
    } catch (error) {
      if (!("pod" in step) || error instanceof ApiError) throw error;
      // A pod can fail at any moment. The next run sees what became of it.
      return { seen, rest: wait("StepFailed", `${step.do} on ${step.pod}: ${(error as Error).message}.`), rejected };
    }
    ctx.log.info("Took a step", { step });
    if (step.do !== "record") continue;
    // An only pod that has restarted is elected again too.
    if (step.reason === "Elected" && record.pod !== undefined && record.members > 1) brief.onFailover();
    if (step.record.pod !== record.pod || step.record.successor !== record.successor) rejected = undefined;
    record = step.record;
  }
}

/** A plan cannot ask Redis whose turn it is, but in the end every outdated pod restarts. */
export async function planRestarts(
  cache: RedisCache,
  ctx: PodContext,
  revision: Brief["revision"],
): Promise<undefined> {
  ctx.plan?.leaveOut("What happens inside Redis: its settings, its users, and failover.");
  for (const pod of await podsOf(cache, ctx)) if (describe(pod, revision).outdated) await ctx.delete(Pod, pod);
}

async function configureAll(
  cache: RedisCache,
  ctx: PodContext,
  { instances, record }: Supervised["seen"],
  { credentials, highMaxMemory }: Brief,
): Promise<string[]> {
  const { live, rejected } = settingsOf(cache.spec);
  // A master with the replicas' maxmemory would evict at once, and a successor is a master before the record says so.
  const leads = ({ name, server }: Peer): boolean =>
    name === record.pod || name === record.successor || server?.role === "master";
  const tend = async (peer: Peer): Promise<string[]> => {
    await enforceAccess(peer, credentials, ctx);
    await keepConnectionsFree(peer, ctx);
    return configure(
      peer,
      leads(peer) ? live.master : live.replica,
      highMaxMemory && !(forks(cache) && fitsSafely(peer)),
      ctx,
    );
  };
  const objections = await Promise.all(
    instances.map((peer) =>
      // One pod's trouble must not hold up a failover among the others.
      tend(peer).catch((error: Error) => {
        ctx.log.warn(`Could not configure ${peer.name}: ${error.message}`);
        return [];
      }),
    ),
  );
  return [...new Set([...rejected, ...objections.flat()])];
}

/** A master that refuses the stamp takes no other write either, so the last stamp still holds. */
async function beat(seen: Supervised["seen"]): Promise<Pick<Supervised, "writeError" | "holdsWrites">> {
  const master = chosenOf(seen);
  if (seen.record.state !== "Serving" || master?.server.role !== "master") return {};
  const { redis } = seen.instances.find(({ name }) => name === master.name) ?? {};
  const holdsWrites = mustHoldWrites(seen);
  try {
    await (holdsWrites ? redis?.holdWrites() : redis?.stamp(nextStamp(seen, master.server)));
    return { holdsWrites };
  } catch (error) {
    return { writeError: (error as Error).message };
  }
}
