// What the decision is made from, and what it can come to.
import type { Replication } from "./rediscache.ts";

/** Written into the data by the operator, since an append-only file keeps no replication offset. */
export interface Stamp {
  readonly epoch: number;
  readonly beat: number;
}

/** The way from one pod to another. */
export interface Link {
  readonly address: string;
  readonly tls?: boolean;
}

/** What a Redis process says of itself. */
export interface Server {
  readonly runId: string;
  /** `detached`: a replica of nobody, as every pod is when it starts. Its data stands still, and takes no writes. */
  readonly role: "master" | "replica" | "detached";
  readonly upstream?: Link & { readonly linked: boolean; readonly silentSeconds: number };
  /** Absent until this process has taken part in replication. */
  readonly position?: { readonly id: string; readonly offset: number };
  readonly stamp?: Stamp;
  readonly empty: boolean;
  readonly minReplicas: number;
  readonly handingOver: boolean;
  /** Its append-only file is being written anew, as it is after a full sync. */
  readonly rewriting: boolean;
  /** It is receiving a full copy. */
  readonly syncing?: boolean;
  /** How full its buffer for replicas is, from 0 to 1. */
  readonly bufferFill?: number;
}

/**
 * Why a process that is within reach did not answer. `script`: it said so. `command`: it accepted the connection and
 * said nothing, as it also does when it hangs. `clients`: it has no connection left.
 */
export type Busy = "script" | "command" | "clients";

export type Role = "master" | "replica";

export interface Instance {
  readonly name: string;
  readonly ordinal: number;
  readonly address?: string;
  /** The role label, which the Services select by. */
  readonly routed?: Role;
  /** The kubelet's last word on the container. */
  readonly running: boolean;
  readonly terminating: boolean;
  /** While it is terminating: the time by which the kubelet will have killed it. */
  readonly killedBy?: number;
  readonly outdated: boolean;
  /** Its template gave it TLS. */
  readonly tls?: boolean;
  /** It is alive, but its certificate cannot be verified, so it was not asked. */
  readonly untrusted?: boolean;
  readonly busy?: Busy;
  /** It did not answer because it is reading a copy into memory. */
  readonly loading?: boolean;
  /** Absent if it did not answer. */
  readonly server?: Server;
}

export type Answering = Instance & { readonly server: Server };

export interface Observed {
  readonly now: number;
  readonly record: Replication;
  readonly instances: readonly Instance[];
  readonly replicas: number;
  readonly failoverAfterSeconds: number;
  /** The value of the promote annotation. */
  readonly forced?: string;
}

export type Action =
  | { readonly do: "record"; readonly record: Replication; readonly reason: string; readonly message: string }
  | { readonly do: "route"; readonly pod: string; readonly as: Role | undefined }
  | { readonly do: "detach" | "restart" | "kill"; readonly pod: string }
  | { readonly do: "follow" | "handOver"; readonly pod: string; readonly address: string; readonly tls?: boolean }
  | { readonly do: "promote"; readonly pod: string; readonly stamp: Stamp; readonly acks: number }
  | { readonly do: "requireAcks"; readonly pod: string; readonly acks: number };

export type Rest =
  { readonly do: "nothing" } | { readonly do: "wait"; readonly reason: string; readonly message: string };

export type Step = Action | Rest;

export function wait(reason: string, message: string): Rest {
  return { do: "wait", reason, message };
}

export function record(seen: Observed, change: Partial<Replication>, reason: string, message: string): Action {
  const since = change.state ? new Date(seen.now).toISOString() : seen.record.since;
  const passing = { successor: undefined, busyUntil: undefined };
  return { do: "record", record: { ...seen.record, ...passing, ...change, since }, reason, message };
}

export function failOver(seen: Observed, what: string): Step {
  return record(seen, { state: "Electing" }, "MasterLost", `${seen.record.pod} ${what}.`);
}

export function answers(instance: Instance | undefined): instance is Answering {
  return instance?.server !== undefined;
}

export function membersOf({ instances, record }: Observed): readonly Instance[] {
  return instances.filter(({ ordinal }) => ordinal < record.members);
}

/** The very process that was chosen as master, if it answers. */
export function chosenOf({ instances, record }: Observed): Answering | undefined {
  return instances.filter(answers).find(({ name, server }) => name === record.pod && server.runId === record.runId);
}

export function follows({ server }: Instance, master: Instance): boolean {
  return server?.upstream?.linked === true && server.upstream.address === master.address;
}

/** Replication has TLS, unless one of the two pods is from before it. */
export function linkHasTls(a: Instance, b: Instance): boolean | undefined {
  return a.tls && b.tls;
}

/** `min-replicas-to-write`. Of two pods, the one that is left must go on taking writes. */
export function acksFor(pods: number): number {
  return pods < 3 ? 0 : Math.floor(pods / 2);
}

/** So many replicas include one that has each confirmed write, and leave the old master too few to confirm another. */
export function quorumOf({ members, acks }: Replication): number {
  return Math.max(1, members - Math.max(1, acks));
}

export function secondsInState({ now, record }: Observed): number {
  return (now - Date.parse(record.since)) / 1000;
}

export function nextStamp({ now, record }: Observed, { stamp }: Server): Stamp {
  // The clock keeps it rising after a FLUSHALL, and the count when the clock goes back.
  return { epoch: record.epoch, beat: Math.max(now, (stamp?.beat ?? 0) + 1) };
}
