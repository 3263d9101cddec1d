// The next step, as a pure function of what was observed. Each step is safe to repeat and safe to stop after.
// 1. A pod is labelled master only while no other is.
// 2. Only the process named in the record is promoted or followed, and the record is saved first.
// 3. Once an election has begun, nothing follows the old master again unless it wins.
//
//   Serving → Electing → Promoting → Serving        the master is lost
//   Serving → HandingOver → Promoting → Serving     the master is to be restarted or removed
import { elect } from "./elect.ts";
import { maintain } from "./maintain.ts";
import { awaitBusy, silentMaster } from "./silence.ts";
import {
  answers,
  chosenOf,
  failOver,
  follows,
  linkHasTls,
  nextStamp,
  type Observed,
  record,
  type Step,
  secondsInState,
  wait,
} from "./state.ts";

const HANDOVER_SECONDS = 15;

export function decide(seen: Observed): Step {
  return awaitCertificate(seen) ?? stepInState(seen);
}

/** Such a master is alive and may be taking writes, even if its replicas have lost it for the same reason. */
function awaitCertificate({ record, instances }: Observed): Step | undefined {
  const pod = instances.find(({ name }) => name === record.pod);
  if (record.state === "Electing" || !pod?.untrusted || !pod.running || pod.terminating) return undefined;
  return wait(
    "CertificateUntrusted",
    `${pod.name} stays master until it has a valid certificate, or its pod is deleted.`,
  );
}

function stepInState(seen: Observed): Step {
  switch (seen.record.state) {
    case "Serving":
      return serve(seen);
    case "Electing":
      return elect(seen);
    case "Promoting":
      return promote(seen);
    case "HandingOver":
      return handOver(seen);
  }
}

function serve(seen: Observed): Step {
  const master = chosenOf(seen);
  if (master?.server.role === "master") {
    if (seen.record.busyUntil) return record(seen, {}, "MasterAnswers", `${master.name} answers again.`);
    return unrouteOthers(seen) ?? maintain(seen, master);
  }

  const pod = seen.instances.find(({ name }) => name === seen.record.pod);
  if (answers(pod)) return failOver(seen, master ? "is no longer a master" : "has restarted");
  return silentMaster(seen, pod);
}

function promote(seen: Observed): Step {
  const { epoch, acks } = seen.record;
  const chosen = chosenOf(seen);
  if (!chosen) return failOver(seen, "was lost while being promoted");
  const { name: pod, server } = chosen;
  if (server.role !== "master" || server.stamp?.epoch !== epoch)
    return { do: "promote", pod, stamp: nextStamp(seen, server), acks };
  const serving = { state: "Serving", replicationId: server.position?.id } as const;
  return record(seen, serving, "Promoted", `${pod} is the master.`);
}

function handOver(seen: Observed): Step {
  const old = chosenOf(seen);
  const successor = seen.instances.find(({ name }) => name === seen.record.successor);
  if (!old) {
    const pod = seen.instances.find(({ name }) => name === seen.record.pod);
    // Until the two have swapped, it may be in the middle of a write.
    const mayWrite = pod?.running && !pod.server && successor?.server?.role !== "master";
    if (mayWrite && (pod.busy || seen.record.busyUntil)) return awaitBusy(seen, pod) ?? abandonHandover(seen);
    return failOver(seen, "was lost while handing over");
  }
  const late = secondsInState(seen) > HANDOVER_SECONDS;

  if (old.server.role === "master" && !old.server.handingOver) {
    if (late || !successor?.address || !follows(successor, old)) return abandonHandover(seen);
    // Its readers must be gone before it can take writes.
    if (successor.routed) return { do: "route", pod: successor.name, as: undefined };
    return { do: "handOver", pod: old.name, address: successor.address, tls: linkHasTls(old, successor) };
  }
  // The pods are asked at different instants: the successor may have answered before their swap, and the master after.
  const swapping = old.server.handingOver || (successor !== undefined && follows(successor, old));
  if (swapping && !late) return wait("HandingOver", `${old.name} is handing over.`);
  if (old.server.handingOver || successor?.server?.role !== "master") return failOver(seen, "could not hand over");
  const { name: pod, server } = successor;
  const promoting = { state: "Promoting", epoch: seen.record.epoch + 1, pod, runId: server.runId } as const;
  return record(seen, promoting, "HandedOver", `${old.name} has handed over to ${pod}.`);
}

function unrouteOthers({ instances, record }: Observed): Step | undefined {
  const other = instances.find(({ name, routed }) => routed === "master" && name !== record.pod);
  return other && { do: "route", pod: other.name, as: undefined };
}

function abandonHandover(seen: Observed): Step {
  return record(seen, { state: "Serving" }, "HandoverAbandoned", `${seen.record.pod} stays the master for now.`);
}
