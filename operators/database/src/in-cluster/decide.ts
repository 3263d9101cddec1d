// The next step for a Database's pods, from what is observed and nothing else.
import { adviceOnLostData, elect, forcedChoice, promote, stallForLostData } from "./elect.ts";
import { maintain } from "./maintain.ts";
import type { Replication } from "./replication-record.ts";
import {
  type Action,
  absences,
  amend,
  answers,
  blankRecord,
  chosenOf,
  hasHadData,
  isBlank,
  leads,
  type Member,
  membersOf,
  type Observed,
  order,
  type Step,
  secondsSince,
  standbysOf,
  streams,
  wait,
} from "./state.ts";
import { switchover } from "./switchover.ts";
import { compareVersions } from "./versions.ts";

/** How long a primary may be silent while it seems to be at work. */
const PATIENCE_SECONDS = 20;

export function decide(seen: Observed): Step {
  const step =
    switchover(seen) ??
    noteVersion(seen) ??
    replaceUseless(seen) ??
    (seen.engine === "mysql" ? runMysql(seen) : runPostgres(seen));
  const foreign = membersOf(seen).find(({ volume }) => volume === "foreign");
  if (step.do !== "wait" || !foreign) return step;
  const advice = "It is left alone. Give this Database another name, or delete that claim and its pod.";
  return wait("ForeignData", `Claim data-${foreign.name} holds something other than ${seen.engine} data. ${advice}`);
}

/** Whether a client's commit would go through. */
export function isWritable(seen: Observed): boolean {
  const primary = chosenOf(seen);
  if (seen.record.state !== "Serving" || !primary?.ready || primary.terminating) return false;
  if (seen.engine === "mysql") return true;
  if (primary.guard?.shut) return false;
  return leads(seen, primary) && primary.routed && (primary.server.mode !== "sync" || primary.server.acknowledgers > 0);
}

/** What to record before this action, so that the election which follows a planned restart is not taken for a loss. */
export function recordBefore({ record }: Observed, action: Action): Replication | undefined {
  const isPrimary = action.do === "restart" && action.pod === record.pod && record.state === "Serving";
  return isPrimary && record.members > 1 ? { ...record, restarting: true } : undefined;
}

/** The pod to be told that it is still the primary, so that it goes on serving reads with no standby. */
export function vouchedFor(seen: Observed, next: Step): Member | undefined {
  const { state, silentSince } = seen.record;
  const primary = chosenOf(seen);
  const stays = state === "Serving" && !silentSince && (next.do !== "record" || next.record.state === "Serving");
  return stays && leads(seen, primary) && primary.server.mode === "sync" ? primary : undefined;
}

export function dataVersionOf(pods: Observed["pods"], record: Replication | undefined): string | undefined {
  const versions = pods.flatMap(({ dataVersion }) => dataVersion ?? []);
  const chosen = pods.find(({ name }) => name === record?.pod);
  return chosen?.dataVersion ?? record?.version ?? versions.sort(compareVersions).at(-1);
}

function noteVersion(seen: Observed): Step | undefined {
  const version = dataVersionOf(seen.pods, seen.record);
  if (version === seen.record.version) return undefined;
  return amend(seen, { version }, "VersionSeen", `The data is that of ${seen.engine} ${version}.`);
}

/** A pod that runs no server need not wait for its turn, and may be waiting for just this change. */
function replaceUseless({ pods }: Observed): Step | undefined {
  const useless = pods.find(
    (pod) => pod.outdated && !pod.terminating && (!pod.startedAt || pod.volume === "otherVersion" || isBlank(pod)),
  );
  return useless && { do: "restart", pod: useless.name };
}

/** One pod, which starts by itself. All that is left is to let it make data only once. */
function runMysql(seen: Observed): Step {
  const { record } = seen;
  const [pod] = membersOf(seen);
  const starting = wait("Starting", `Waiting for the server: ${absences(seen, () => false)}.`);
  if (!pod || pod.terminating) return starting;
  if (record.state !== "Serving" && (pod.ready || pod.volume === "data"))
    return amend(seen, { state: "Serving", pod: pod.name }, "Serving", `${pod.name} holds the data.`);
  // The pod may outlive its data, as on a local disk. MySQL's script does nothing for any other order.
  if (record.state === "Serving" && pod.order?.verb === "init") return order(pod, { verb: "fence", timeline: 0 });
  if (isBlank(pod)) {
    if (record.state === "Creating") return order(pod, { verb: "init", timeline: 0, mode: "alone" });
    // The advice names the election, which begins now.
    if (record.state === "Serving")
      return amend(seen, { state: "Electing" }, "DataLost", adviceOnLostData(seen.name, seen.now));
    if (hasHadData(seen) && !forcedChoice(seen)) return stallForLostData(seen);
    return amend(seen, { state: "Creating", pod: pod.name }, "Creating", `Making new data in ${pod.name}.`);
  }
  if (!pod.ready) return starting;
  return pod.outdated ? { do: "restart", pod: pod.name } : { do: "nothing" };
}

function runPostgres(seen: Observed): Step {
  const { record } = seen;
  const misrouted = seen.pods.find(
    (pod) => pod.routed && (pod.name !== (record.pod ?? pod.name) || pod.server?.mode === "standby"),
  );
  if (misrouted) return { do: "unroute", pod: misrouted.name };

  const ahead = seen.pods.find((pod) => answers(seen, pod) && pod.server.timeline > record.timeline);
  if (ahead && record.timeline > 0) {
    // A choice may have been forced since, so data that differs is kept.
    const kept = { version: record.version, forced: true };
    const blank = { ...blankRecord(seen.now, Math.max(record.members, seen.replicas)), ...kept };
    return { do: "record", record: blank, reason: "RecordOutdated", message: `${ahead.name} is ahead of the status.` };
  }
  switch (record.state) {
    case "Creating":
      return create(seen);
    case "Electing":
      return elect(seen);
    case "Promoting":
      return promote(seen);
    case "Serving":
      return serve(seen);
  }
}

function create(seen: Observed): Step {
  const first = chosenOf(seen);
  const synchronous = seen.record.members > 1;
  if (first?.server) {
    const { timeline, systemId } = first.server;
    return amend(
      seen,
      { state: "Serving", timeline, systemId, synchronous },
      "Serving",
      `${first.name} is the primary.`,
    );
  }
  if (first && isBlank(first)) return order(first, { verb: "init", timeline: 1, mode: synchronous ? "sync" : "alone" });
  if (first?.lockedOut)
    return amend(seen, { state: "Electing", pod: undefined }, "LockedOut", "The password has changed.");
  return wait("Starting", `Making the data: ${absences(seen, ({ ordinal }) => ordinal > 0)}.`);
}

function serve(seen: Observed): Step {
  const { record } = seen;
  const primary = chosenOf(seen);
  if (leads(seen, primary) && !primary.terminating) {
    if (record.silentSince)
      return amend(seen, { silentSince: undefined }, "PrimaryBack", `${primary.name} answers again.`);
    return maintain(seen, primary);
  }

  const cause = absences(seen, ({ name }) => name !== record.pod);
  // It is alive, and any other pod gets the same certificate.
  if (primary?.untrusted && primary.ready && !primary.terminating) {
    if (record.silentSince)
      return amend(seen, { silentSince: undefined }, "PrimaryBack", `${primary.name} answers again.`);
    return wait("CertificateUntrusted", `Waiting for the primary to take up a new certificate: ${cause}.`);
  }
  const deposed = primary && (isBlank(primary) || (primary.server !== undefined && !leads(seen, primary)));
  // While the standbys are being removed, it may have restarted as one, and be waiting for a primary.
  const mayBeStuck = primary?.lockedOut || (primary?.closed && record.surplus);
  if (record.members === 1 && !deposed && !mayBeStuck) return wait("Starting", `Waiting for the server: ${cause}.`);

  // While a standby streams, the primary is alive, or is handing over its last WAL.
  const standbys = standbysOf(seen);
  const unheard = standbys.some(({ server }) => server) && !standbys.some((standby) => streams(seen, standby));
  if (deposed || unheard || (record.silentSince && secondsSince(seen, record.silentSince) >= PATIENCE_SECONDS))
    return amend(
      seen,
      { state: "Electing", silentSince: record.silentSince },
      record.restarting ? "PrimaryRestarted" : "PrimaryLost",
      `${record.pod} no longer serves as the primary.`,
    );
  if (record.silentSince) return wait("PrimarySilent", `Waiting for the primary: ${cause}.`, true);
  return amend(seen, { silentSince: new Date(seen.now).toISOString() }, "PrimarySilent", `${cause}.`);
}
