// Choosing a primary: fence, compare, record the choice, promote.
import { PROMOTE_ANNOTATION } from "./names.ts";
import { PRIMARY_LEASE_SECONDS } from "./scripts/guard.ts";
import {
  type Answering,
  absences,
  amend,
  answers,
  chosenOf,
  comparePositions,
  hasHadData,
  isBlank,
  isBusy,
  isFenced,
  leads,
  type Member,
  membersOf,
  type Observed,
  order,
  type Step,
  secondsSince,
  wait,
} from "./state.ts";
import { handOver, heirOf } from "./switchover.ts";

/** How long a pod that is not needed for the evidence is waited for, and one that is being promoted. */
const STRAGGLER_SECONDS = 5;
const PROMOTION_SECONDS = 45;
/** How long a server gets to take connections before it is asked to report instead, which restarts it. */
const OPENING_SECONDS = 20;
/** With no record, pods that were not heard may have used timelines that nobody knows of. */
const UNKNOWN_TIMELINES = 16;
/** How long a switchover's target gets to be fenced, before another pod may win. */
const HEIR_SECONDS = 20;
/** After this long with no news, a primary has noticed that and shut its users out. */
const SHUT_SECONDS = PRIMARY_LEASE_SECONDS + 2;
/** An idle primary speaks to a standby only this often, which is half of wal_receiver_timeout. */
const PING_SECONDS = 4;
/** A standby's gauge that stands still must not hold an election for ever. */
const OUTLAST_SECONDS = 60;

export function elect(seen: Observed): Step {
  const { record } = seen;
  const members = membersOf(seen).filter(({ terminating }) => !terminating);
  const resumed = handOver(seen) ?? resume(seen, members);
  if (resumed) return resumed;

  const forced = forcedChoice(seen);
  if (members.filter(isBlank).length === record.members) {
    if (hasHadData(seen) && !forced) return stallForLostData(seen);
    const fresh = { pod: `${seen.name}-0`, timeline: 0, synchronous: false, systemId: undefined, forced: undefined };
    return amend(seen, { state: "Creating", ...fresh }, "Creating", `Making new data in ${fresh.pod}.`);
  }

  // Fencing stops the writes of a primary that only the operator cannot reach, so it begins only if it can end.
  const open = members.filter((member) => answers(seen, member) || member.lockedOut);
  const present = isEnough(seen, open)
    ? open
    : members.filter((each) => open.includes(each) || staysClosed(seen, each));
  const isForced = forced !== undefined && present.includes(forced);
  if (!isForced && !isEnough(seen, present)) return reinspect(seen, members) ?? awaitEvidence(seen, present);
  for (const member of present) {
    const verb = member.server ? "fence" : "report";
    const underWay = member.order?.verb === verb && isBusy(member);
    if (!isFenced(member) && !underWay) return order(member, { verb, timeline: record.timeline });
  }

  const voters = present.filter(canVote);
  const heir = present.find(({ name }) => name === heirOf(seen));
  const ranked = voters.toSorted(
    (a, b) =>
      comparePositions(b.server, a.server) ||
      Number(b === heir) - Number(a === heir) ||
      Number(a.outdated) - Number(b.outdated) ||
      a.ordinal - b.ordinal,
  );
  const isSafe = isEnough(seen, voters);
  const overruled = isForced && !isEnough(seen, present);
  const winner = overruled ? voters.find((voter) => voter === forced) : isSafe ? ranked[0] : undefined;
  const awaitsHeir = heir && !canVote(heir) && secondsSince(seen, heir.order?.id ?? record.since) < HEIR_SECONDS;
  if (!winner || awaitsHeir || (voters.length < present.length && secondsSince(seen, record.since) < STRAGGLER_SECONDS))
    return wait("Electing", "Waiting for the pods to stop receiving, and to replay what they have.", true);
  const held = outlast(seen, voters);
  if (held) return held;

  const highest = Math.max(record.timeline, ...present.map(({ server }) => server?.timeline ?? 0));
  const choice = {
    state: "Promoting",
    pod: winner.name,
    timeline: highest + (overruled && !record.pod ? UNKNOWN_TIMELINES : 1),
    systemId: winner.server.systemId,
    synchronous: record.synchronous && !overruled,
    catchUpTo: undefined,
    forced: overruled || record.forced,
  } as const;
  const why = overruled ? "as the annotation asks. Commits may be lost" : "which has every acknowledged commit";
  return amend(seen, choice, overruled ? "PromotionForced" : "Elected", `Promoting ${winner.name}, ${why}.`);
}

/** A primary that may still be running stops serving reads before its successor takes writes. */
function outlast(seen: Observed, voters: readonly Member[]): Step | undefined {
  const { since, silentSince = since } = seen.record;
  const old = chosenOf(seen);
  const fencedAt = Math.max(Date.parse(since), ...voters.map(({ order }) => order?.id ?? 0));
  if (!old?.startedAt || secondsSince(seen, fencedAt) >= OUTLAST_SECONDS) return undefined;
  // One that has started since then is a standby.
  const mayServe = old.server ? old.server.mode !== "standby" : !old.closed && old.startedAt <= Date.parse(silentSince);
  const hasNoticed =
    secondsSince(seen, silentSince) >= SHUT_SECONDS &&
    voters.every(({ guard }) => !guard || guard.quiet >= SHUT_SECONDS + PING_SECONDS);
  return mayServe && !hasNoticed ? wait("Electing", `Waiting for ${old.name} to stop serving reads.`, true) : undefined;
}

/** Such a server may be waiting for the end of a transaction that only a new primary can end. */
function staysClosed(seen: Observed, { closed, server, startedAt = seen.now }: Member): boolean {
  return closed === true && !server && secondsSince(seen, startedAt) >= OPENING_SECONDS;
}

/** A report ends the container, and one that found the order to promote as it started would end again. */
function canVote(member: Member): member is Answering {
  const isBack = member.order?.verb !== "report" || member.ready || member.closed === true;
  return isFenced(member) && member.server?.idle === true && isBack;
}

export function promote(seen: Observed): Step {
  const { timeline, members, since, pod } = seen.record;
  const chosen = chosenOf(seen);
  if (leads(seen, chosen))
    return amend(seen, { state: "Serving", ...tally(seen) }, "Promoted", `${pod} is the primary.`);
  if (chosen && !chosen.terminating && secondsSince(seen, since) < PROMOTION_SECONDS) {
    const told = chosen.order?.verb === "promote" && chosen.order.timeline === timeline;
    if (told && isBusy(chosen)) return wait("Promoting", `Promoting ${pod}.`, true);
    if (!told && answers(seen, chosen) && isFenced(chosen) && chosen.server.timeline < timeline)
      return order(chosen, { verb: "promote", timeline, mode: members > 1 ? "sync" : "alone" });
  }
  return amend(seen, { state: "Electing" }, "PromotionFailed", `${pod} did not become the primary.`);
}

/** No primary was lost if there is only one pod, if the operator restarted it, or if the volumes were retained. */
function tally(seen: Observed): Partial<Observed["record"]> {
  const { pod, synchronous, forced, restarting, switchovers = 0, failovers = 0 } = seen.record;
  if (pod === heirOf(seen)) return { switchovers: switchovers + 1 };
  return (synchronous || forced) && !restarting
    ? { failovers: failovers + 1, lastFailover: new Date(seen.now).toISOString() }
    : {};
}

/** No election is needed if the primary is at work after all. */
function resume(seen: Observed, members: readonly Member[]): Step | undefined {
  const calm = members.filter((member): member is Answering => answers(seen, member) && !isBusy(member));
  const isFollowed = ({ server }: Answering): boolean =>
    calm.some(
      ({ server: other }) => other.streaming && other.follows === server.timeline && other.systemId === server.systemId,
    );
  const primary = calm.find((member) =>
    seen.record.pod
      ? member.name === seen.record.pod && leads(seen, member)
      : member.server.mode === "alone" || (member.server.mode === "sync" && isFollowed(member)),
  );
  if (!primary) return undefined;
  const { timeline, systemId, mode } = primary.server;
  // It would only be found outdated again.
  if (seen.record.forced && seen.pods.some(({ server }) => server?.systemId === systemId && server.timeline > timeline))
    return undefined;
  const found = { pod: primary.name, timeline, systemId, ...(mode === "alone" && { members: 1 }) };
  return amend(seen, { state: "Serving", ...found }, "Serving", `${primary.name} is still the primary.`);
}

/** A pod that was told to copy a primary which is gone may have data or none. Its successor says which. */
function reinspect(seen: Observed, members: readonly Member[]): Step | undefined {
  const unsure = members.find(({ volume, order, server, ready }) => volume === "empty" && order && !server && !ready);
  const isDue = unsure && secondsSince(seen, seen.record.since) >= PROMOTION_SECONDS;
  return isDue ? { do: "restart", pod: unsure.name } : undefined;
}

/** Whether one of these pods must have every acknowledged commit, and no primary can get another while they are fenced. */
function isEnough(seen: Observed, heard: readonly Member[]): boolean {
  const { pod, members, synchronous } = seen.record;
  const others = membersOf(seen).filter((member) => !heard.includes(member));
  if (!pod) {
    const databases = new Set(heard.flatMap(({ server }) => server?.systemId ?? []));
    return heard.length > 0 && databases.size <= 1 && heard.length + others.filter(isBlank).length === members;
  }
  if (synchronous && heard.length >= members - 1) return true;
  // The last primary has all. A second pod would show if the status is an old one, as after a restore of the cluster.
  const hasWitness = !synchronous || others.some(({ volume, server }) => volume === "empty" && !server);
  return hasWitness && heard.some(({ name }) => name === pod);
}

/** The annotation names the election, so one that is left behind never decides another. */
export function forcedChoice(seen: Observed): Member | undefined {
  return membersOf(seen).find(({ name }) => seen.forced === `${name}@${electionOf(seen)}`);
}

function electionOf({ record }: Observed): number {
  return Date.parse(record.since);
}

function awaitEvidence(seen: Observed, present: readonly Member[]): Step {
  const missing = absences(seen, (member) => present.includes(member)) || "the pods hold different databases";
  if (present.length === 0)
    return wait(seen.record.pod ? "AwaitingEvidence" : "Starting", `Waiting for pods: ${missing}.`);
  const choices = present.map(({ name }) => `${PROMOTE_ANNOTATION}=${name}@${electionOf(seen)}`).join(" or ");
  const advice = `To go on without the others, and risk losing commits, annotate the Database with ${choices}`;
  return wait("AwaitingEvidence", `No pod is known to have every commit: ${missing}. ${advice}`);
}

export function stallForLostData(seen: Observed): Step {
  return wait("DataLost", adviceOnLostData(seen.name, electionOf(seen)));
}

export function adviceOnLostData(name: string, election: number): string {
  const annotation = `${PROMOTE_ANNOTATION}=${name}-0@${election}`;
  const advice = `Bring the volumes back, or restore a backup into a new Database. To start empty, annotate it with ${annotation}`;
  return `This Database had data, and its volumes are now empty. ${advice}`;
}
