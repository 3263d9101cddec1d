// Which pods the Service NAME-read leads to.
import { answers, chosenOf, isBusy, type Member, type Observed, type Step, standbysOf, streams } from "./state.ts";

/** A standby leaves at the first figure, and joins only within the other two, so that it does not come and go. */
const LEAVE_SECONDS = 30;
const JOIN_SECONDS = 5;
const JOIN_BYTES = 16n * 2n ** 20n;

/** The standbys that keep up with the primary, or else the primary. A pod leaves before `next` disturbs it. */
export function readersOf(seen: Observed, next: Step): string[] {
  const isDisturbed = ({ name }: Member): boolean =>
    (next.do === "restart" || (next.do === "order" && next.command.verb !== "lead")) && next.pod === name;
  const standbys = standbysOf(seen).filter((standby) => keepsUp(seen, standby) && !isDisturbed(standby));
  if (standbys.length > 0) return standbys.map(({ name }) => name);
  const primary = chosenOf(seen);
  const isFenced = primary?.server?.mode === "standby" || ["fence", "report"].includes(primary?.order?.verb ?? "");
  return primary?.routed && !isFenced && !isDisturbed(primary) ? [primary.name] : [];
}

function keepsUp(seen: Observed, standby: Member): boolean {
  if (!standby.reads) return isCaughtUp(seen, standby);
  return isFollowing(seen, standby) && (standby.guard?.behind ?? 0) <= LEAVE_SECONDS;
}

export function isFollowing(seen: Observed, standby: Member): boolean {
  const isWell = standby.ready && !standby.terminating && !isBusy(standby) && !standby.guard?.shut;
  return isWell && answers(seen, standby) && streams(seen, standby);
}

export function isCaughtUp(seen: Observed, standby: Member): boolean {
  const bytes = bytesBehind(seen, standby);
  const isNear = bytes !== undefined && bytes <= JOIN_BYTES && (standby.guard?.behind ?? 0) <= JOIN_SECONDS;
  return isNear && isFollowing(seen, standby);
}

/** How much of the primary's WAL it has not replayed. Undefined unless both answer. */
export function bytesBehind(seen: Observed, standby: Member): bigint | undefined {
  const primary = chosenOf(seen)?.server;
  if (!primary || primary.mode === "standby" || !answers(seen, standby)) return undefined;
  const bytes = primary.lsn - (standby.server.replayed ?? standby.server.lsn);
  return bytes > 0n ? bytes : 0n;
}
