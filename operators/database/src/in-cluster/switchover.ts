// A planned change of primary. It is an election that stops the primary first, so that every standby gets all of its
// WAL, and in which the target wins the tie. So whatever fails on the way, it is as safe as a failover.
import { bytesBehind, isCaughtUp, isFollowing } from "./readers.ts";
import type { Switchover } from "./replication-record.ts";
import {
  type Action,
  absences,
  amend,
  chosenOf,
  isBusy,
  leads,
  type Member,
  type Observed,
  order,
  type Step,
  secondsSince,
  standbysOf,
  streams,
  wait,
} from "./state.ts";

/** How long a request waits for its target, so that it never takes anyone by surprise hours later. */
const WAIT_SECONDS = 300;
/** How long the primary gets for its checkpoint and its shutdown, and how long when it does not answer at all. */
const STOP_SECONDS = 300;
const SILENCE_SECONDS = 20;
const REMEMBERED = 20;

/** Takes up, refuses, begins and ends what the annotation asks for. */
export function switchover(seen: Observed): Action | undefined {
  const { record } = seen;
  const known = record.switchover;
  if (known?.state === "UnderWay") return record.state === "Serving" ? conclude(seen, known) : undefined;
  const request = seen.switchover;
  if (!request) {
    if (!known) return undefined;
    return {
      ...amend(seen, { switchover: undefined }, "SwitchoverCleared", "No switchover is asked for."),
      aside: true,
    };
  }
  if (request === known?.request && known.state !== "Waiting") return undefined;

  const asked = { request, since: request === known?.request ? known.since : new Date(seen.now).toISOString() };
  const [name = ""] = request.split("@");
  const refusal = refusalOf(seen, request, name);
  if (refusal) return note(seen, { ...asked, state: "Refused", ...refusal });
  if (name === record.pod && record.state === "Serving")
    return note(seen, { ...asked, state: "Done", reason: "AlreadyPrimary", message: `${name} is the primary.` });

  const target = targetOf(seen, name);
  if (secondsSince(seen, asked.since) >= WAIT_SECONDS) {
    const message = `Gave up after ${WAIT_SECONDS / 60} minutes. ${known?.message}`;
    return note(seen, { ...asked, state: "Refused", reason: "SwitchoverTimedOut", message });
  }
  if (typeof target === "string") {
    const waiting = { ...asked, state: "Waiting", reason: "SwitchoverWaiting", message: target } as const;
    return request === known?.request && target === known.message ? undefined : note(seen, waiting);
  }
  const [reason, message] = ["SwitchingOver", `Moving the primary from ${record.pod} to ${target.name}.`];
  const begun = { ...asked, state: "UnderWay", target: target.name, reason, message } as const;
  return amend(seen, { state: "Electing", switchover: begun }, reason, message);
}

function refusalOf(seen: Observed, request: string, name: string): Pick<Switchover, "reason" | "message"> | undefined {
  const { record } = seen;
  const anew = "To ask again, give the annotation a new value.";
  // The manifest is a copy, or the status has been lost. Either way the request was meant for another time.
  if (!record.pod)
    return { reason: "SwitchoverIgnored", message: `The annotation was there before any primary was known. ${anew}` };
  if (record.pastSwitchovers?.includes(request))
    return { reason: "SwitchoverIgnored", message: `This request was dealt with before. ${anew}` };
  if (seen.wanted === 1) return { reason: "SwitchoverRefused", message: "There is only one pod." };
  const pods = Array.from({ length: seen.wanted }, (_, ordinal) => `${seen.name}-${ordinal}`);
  if (name === "any" || pods.includes(name)) return undefined;
  return { reason: "SwitchoverRefused", message: `${JSON.stringify(name)} is none of ${pods.join(", ")} and "any".` };
}

/** The pod that can take over now, or why none can. */
function targetOf(seen: Observed, name: string): Member | string {
  const { state, synchronous, forced, silentSince } = seen.record;
  const primary = chosenOf(seen);
  if (state !== "Serving" || silentSince || !leads(seen, primary) || primary.terminating || isBusy(primary))
    return "Waiting for the primary to be at work.";
  if (!synchronous || forced) return "Waiting for the standbys to be set up.";
  const named = standbysOf(seen).filter((standby) => name === "any" || standby.name === name);
  // An outdated one would soon restart, which is a failover.
  const [best] = named
    .filter((standby) => isCaughtUp(seen, standby) && !standby.outdated)
    .toSorted((a, b) => Number((bytesBehind(seen, a) ?? 0n) - (bytesBehind(seen, b) ?? 0n)));
  const causes = named.map((standby) => {
    if (!isFollowing(seen, standby)) return `${standby.name} does not follow the primary`;
    return standby.outdated ? `${standby.name} is due to restart` : `${standby.name} is behind`;
  });
  return best ?? `Waiting for a standby that can take over: ${causes.join(", ") || absences(seen, () => true)}.`;
}

function conclude(seen: Observed, known: Switchover): Action {
  const { pod } = seen.record;
  if (pod === known.target)
    return note(seen, { ...known, state: "Done", reason: "SwitchedOver", message: `${pod} is now the primary.` });
  const message = `${known.target} could not take over, and ${pod} is the primary.`;
  return note(seen, { ...known, state: "Refused", reason: "SwitchoverFailed", message });
}

/** A request with an id is remembered, because a manifest that holds it may be applied again after another request. */
function note(seen: Observed, switchover: Switchover): Action {
  const { request, state, reason, message } = switchover;
  const past = seen.record.pastSwitchovers;
  const isSpent = state !== "Waiting" && request.includes("@") && !past?.includes(request);
  const pastSwitchovers = isSpent ? [...(past ?? []), request].slice(-REMEMBERED) : past;
  return { ...amend(seen, { switchover, pastSwitchovers }, reason, message), aside: true };
}

/** The pod that the election under way is meant for. */
export function heirOf({ record }: Observed): string | undefined {
  return record.switchover?.state === "UnderWay" ? record.switchover.target : undefined;
}

/** The start of a switchover's election: no standby is fenced until the primary has sent its last WAL. */
export function handOver(seen: Observed): Step | undefined {
  const primary = chosenOf(seen);
  const heir = standbysOf(seen).find(({ name }) => name === heirOf(seen));
  if (!heir || !primary || primary.terminating || primary.server?.mode === "standby") return undefined;
  const { timeline, since } = seen.record;
  // With no order given, an election finds the primary still at work, and ends.
  if (primary.order?.verb !== "fence")
    return leads(seen, primary) && isFollowing(seen, heir)
      ? order(primary, { verb: "fence", timeline, planned: true })
      : undefined;
  const patience = primary.server || primary.closed ? STOP_SECONDS : SILENCE_SECONDS;
  const isStopping = isBusy(primary) && (leads(seen, primary) || streams(seen, heir));
  if (!isStopping || secondsSince(seen, since) >= patience) return undefined;
  return wait("SwitchingOver", `Waiting for ${primary.name} to hand over its last WAL.`, true);
}
