// Choosing a master when there is none: at the start, after a failure, and after every pod has restarted.
import { PROMOTE_ANNOTATION } from "./names.ts";
import type { Replication } from "./rediscache.ts";
import { type Answering, answers, membersOf, type Observed, quorumOf, record, type Step, wait } from "./state.ts";

export function elect(seen: Observed): Step {
  const { epoch, pod: last } = seen.record;
  const routed = seen.instances.find(({ routed }) => routed === "master");
  if (routed) return { do: "route", pod: routed.name, as: undefined };

  const copies = membersOf(seen).filter(answers);
  const attached = copies.filter(({ server }) => server.role !== "detached");
  const moving = attached.find(({ name }) => name === last) ?? attached[0];
  if (moving) return { do: "detach", pod: moving.name };

  const forced = copies.find(({ name }) => seen.forced === `${name}@${epoch}`);
  if (forced) return choose(seen, forced, `${forced.name} was chosen by the annotation ${PROMOTE_ANNOTATION}.`);

  // A replica that has restarted may have forgotten a write that it confirmed, so it cannot vouch for the rest.
  const witnesses = copies.filter(({ name, server }) => name !== last && server.position);
  const vouched = last !== undefined && witnesses.length >= quorumOf(seen.record);
  const best = mostAdvanced(copies, seen.record, vouched);
  if (!best || (!vouched && copies.length < seen.record.members)) {
    // It may be the old template that keeps it from starting.
    const stuck = seen.instances.find((pod) => pod.outdated && !pod.running && !pod.terminating && !pod.server);
    return stuck ? { do: "restart", pod: stuck.name } : awaitCopies(seen, copies.length, witnesses.length, best);
  }
  if (best.terminating) return wait("AwaitingPods", `${best.name} has the latest copy, and is shutting down.`);
  return choose(seen, best, `${best.name} has the most advanced of ${copies.length} copies.`);
}

function mostAdvanced(copies: readonly Answering[], record: Replication, vouched: boolean): Answering | undefined {
  // Within one replication ID the offsets are exact. Stamps order the rest.
  const overtaken = ({ server: { position } }: Answering): boolean =>
    copies.some(
      ({ server }) => position && server.position?.id === position.id && server.position.offset > position.offset,
    );
  const lastBeat = Math.max(
    0,
    ...copies.map(({ server: { stamp } }) => (stamp?.epoch === record.epoch ? stamp.beat : 0)),
  );

  function rank({ name, server: { stamp, position, empty }, terminating, outdated, ordinal }: Answering): number[] {
    const wasMaster = name === record.pod;
    // A current copy with no stamp has lost it to FLUSHALL or eviction. Nothing says when, so it ties with the latest.
    const current = position ? position.id === record.replicationId : wasMaster && !empty;
    const age = stamp ? [stamp.epoch, stamp.beat] : current ? [record.epoch, lastBeat] : [0, Number(!empty)];
    // Between two stamps, a quorum has every confirmed write, while a restarted master may have lost its file's end.
    const fuller = [vouched && position !== undefined, wasMaster, position !== undefined].map(Number);
    // An outdated master can feed newer replicas. The reverse may fail.
    return [...age, ...fuller, position?.offset ?? 0, Number(!terminating), Number(outdated), -ordinal];
  }

  return copies.filter((copy) => !overtaken(copy)).sort((a, b) => compare(rank(b), rank(a)))[0];
}

function compare(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((value, index) => value !== b[index]);
  return (a[at] ?? 0) - (b[at] ?? 0);
}

function choose(seen: Observed, { name: pod, server }: Answering, message: string): Step {
  // Volumes can be older than the record, as when the resource was deleted and made again.
  const epoch = 1 + Math.max(seen.record.epoch, ...seen.instances.map(({ server }) => server?.stamp?.epoch ?? 0));
  return record(seen, { state: "Promoting", epoch, pod, runId: server.runId }, "Elected", message);
}

function awaitCopies({ record }: Observed, copies: number, witnesses: number, best: Answering | undefined): Step {
  const count = `${copies} of ${record.members} pods answer`;
  const way = best
    ? ` To go on without the others, and lose what only they hold, annotate with ${PROMOTE_ANNOTATION}=${best.name}@${record.epoch}.`
    : "";
  if (record.pod === undefined) return wait("AwaitingPods", `${count}, and the first master is chosen from all.${way}`);
  const needed = `A new master needs all of them, or ${quorumOf(record)} replicas that have not restarted`;
  return wait("AwaitingQuorum", `${count}. ${needed}, of which there are ${witnesses}.${way}`);
}
