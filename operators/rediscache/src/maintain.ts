// What to do while there is a master: first repair, then resize, then replace outdated pods.
import {
  type Answering,
  acksFor,
  answers,
  follows,
  type Instance,
  linkHasTls,
  membersOf,
  type Observed,
  record,
  type Step,
  secondsInState,
  wait,
} from "./state.ts";

/** How long the nodes may go on sending clients to a pod that has lost its label. */
const ROUTING_LAG_SECONDS = 3;

export function maintain(seen: Observed, master: Answering): Step {
  return repair(seen, master) ?? grow(seen, master) ?? shrink(seen, master) ?? roll(seen, master);
}

function repair(seen: Observed, master: Answering): Step | undefined {
  const { acks, replicationId } = seen.record;
  const members = membersOf(seen).filter(answers);
  const lax = members.find(({ server }) => server.minReplicas !== acks);
  if (lax) return { do: "requireAcks", pod: lax.name, acks };

  const followers = members.filter((pod) => pod !== master && !isLeaving(seen, pod, master));
  const astray = followers.find((pod) => {
    const { address, tls } = pod.server.upstream ?? {};
    return address !== master.address || Boolean(tls) !== Boolean(linkHasTls(pod, master));
  });
  if (astray && master.address)
    return { do: "follow", pod: astray.name, address: master.address, tls: linkHasTls(astray, master) };
  if (master.routed !== "master") return { do: "route", pod: master.name, as: "master" };

  // Redis takes a new ID when its first replica attaches.
  const id = master.server.position?.id;
  if (id !== replicationId) return record(seen, { replicationId: id }, "Replicating", `${master.name} has replicas.`);

  // Routing closes a pod's clients. The delay lets it catch every writer that was sent there by mistake.
  const unrouted = followers.find((pod) => !pod.routed && follows(pod, master));
  if (unrouted && secondsInState(seen) >= ROUTING_LAG_SECONDS)
    return { do: "route", pod: unrouted.name, as: "replica" };

  // It has nothing to lose, and the old template may be why it cannot start or sync.
  const stuck = seen.instances.find(
    (pod) => pod !== master && pod.outdated && !pod.terminating && (pod.server ? !pod.server.position : !pod.running),
  );
  return stuck && { do: "restart", pod: stuck.name };
}

/** A pod counts towards the quorum from just before it first follows, so one that never starts blocks no failover. */
function grow(seen: Observed, master: Answering): Step | undefined {
  const { members, acks } = seen.record;
  const next = seen.instances.find(({ ordinal }) => ordinal === members);
  if (members < seen.replicas && answers(next) && !next.terminating)
    return record(seen, { members: members + 1 }, "Scaling", `${next.name} joins.`);
  const wanted = acksFor(Math.min(members, seen.replicas));
  if (wanted < acks || (wanted > acks && behind(seen, master, members).length === 0))
    return record(seen, { acks: wanted }, "Scaling", `min-replicas-to-write becomes ${wanted}.`);
  return undefined;
}

function shrink(seen: Observed, master: Answering): Step | undefined {
  if (seen.record.members <= seen.replicas) return undefined;
  const lagging = behind(seen, master, seen.replicas);
  if (lagging.length > 0) return awaitReplicas(lagging);
  if (master.ordinal >= seen.replicas) return beginHandover(seen, master);

  const leaving = membersOf(seen).filter((pod) => isLeaving(seen, pod, master));
  const routed = leaving.find(({ routed }) => routed);
  if (routed) return { do: "route", pod: routed.name, as: undefined };
  const attached = leaving.find(({ server }) => server && server.role !== "detached");
  if (attached) return { do: "detach", pod: attached.name };
  // What the leaving pods confirmed must first reach those that stay.
  const offsetOf = ({ server }: Instance): number =>
    server?.position && server.position.id === master.server.position?.id ? server.position.offset : 0;
  const confirmed = Math.max(0, ...leaving.map(offsetOf));
  const short = seen.instances.filter((pod) => pod.ordinal < seen.replicas && offsetOf(pod) < confirmed);
  if (short.length > 0) return awaitReplicas(short.map(({ ordinal }) => ordinal));
  return record(seen, { members: seen.replicas }, "Scaling", `Going down to ${seen.replicas} of the pods.`);
}

function roll(seen: Observed, master: Answering): Step {
  const lagging = behind(seen, master, seen.replicas);
  if (lagging.length > 0) return awaitReplicas(lagging);
  const follower = membersOf(seen).findLast((pod) => pod.outdated && pod !== master);
  if (follower) return { do: "restart", pod: follower.name };
  if (!master.outdated) return { do: "nothing" };
  return seen.replicas === 1 ? { do: "restart", pod: master.name } : beginHandover(seen, master);
}

function beginHandover(seen: Observed, master: Answering): Step {
  const staying = seen.instances.filter((pod) => pod !== master && pod.ordinal < seen.replicas);
  // While some that stay are outdated, a newer master might be unable to feed them.
  const successor = (staying.find(({ outdated }) => outdated) ?? staying[0])?.name;
  return record(seen, { state: "HandingOver", successor }, "HandingOver", `${master.name} hands over to ${successor}.`);
}

function isLeaving({ replicas }: Observed, pod: Instance, master: Instance): boolean {
  return pod.ordinal >= replicas && master.ordinal < replicas;
}

/** Of the first `count` ordinals, those whose pods could not stand in for the master yet. */
function behind({ instances }: Observed, master: Answering, count: number): number[] {
  const fit = (pod: Instance): boolean =>
    pod === master ||
    (follows(pod, master) &&
      pod.routed === "replica" &&
      pod.server?.stamp?.beat === master.server.stamp?.beat &&
      // Only a restart must wait for the file, and Redis also rewrites it in the ordinary course of things.
      !(pod.server?.rewriting && instances.some(({ outdated }) => outdated)));
  const ready = new Set(instances.filter((pod) => !pod.terminating && fit(pod)).map(({ ordinal }) => ordinal));
  return [...Array(count).keys()].filter((ordinal) => !ready.has(ordinal));
}

function awaitReplicas(ordinals: readonly number[]): Step {
  return wait("AwaitingReplicas", `Not yet in step with the master: pod ${ordinals.join(", pod ")}.`);
}
