// What the decisions see, and what they can come to. No acknowledged commit is lost, because:
// 1. Only a standby that was told to follow a timeline can acknowledge its commits.
// 2. A timeline is recorded before it is begun, and never given out twice. So (timeline, LSN) ranks any two copies.
// 3. While the record says `synchronous`, at most one pod that has data lacks any given commit.
// 4. A fenced pod receives nothing until it is told to, and no pod of three starts as a primary.
import type { Engine } from "../database.ts";
import type { Note } from "../provider.ts";
import type { Tuning } from "../tuning/progress.ts";
import type { Disk } from "./disk.ts";
import type { Guard, Memory } from "./gauges.ts";
import type { Command, Mode, Order } from "./orders.ts";
import type { Replication } from "./replication-record.ts";

export interface Position {
  readonly timeline: number;
  readonly lsn: bigint;
}

/** What PostgreSQL says of itself. */
export interface Server extends Position {
  readonly systemId: string;
  readonly mode: Mode | "standby";
  /** The id of the last order that it is done with, whether or not that worked. */
  readonly finished: number;
  /** The timeline that it was told to follow. Absent while it is fenced. */
  readonly follows?: number;
  /** The address that it was told to stream from, which another pod may have by now. */
  readonly source?: string;
  readonly streaming: boolean;
  /** Of a standby: how far queries see, which may be short of `lsn`. */
  readonly replayed?: bigint;
  /** It has replayed all the WAL that it has, and has no receiver. Only then is its position final. */
  readonly idle: boolean;
  /** Of a primary: where each earlier timeline of its own ended. */
  readonly history: readonly Position[];
  /** Of a primary: how many standbys can acknowledge a commit. */
  readonly acknowledgers: number;
}

export interface Member {
  readonly name: string;
  readonly uid: string;
  readonly ordinal: number;
  readonly address?: string;
  /** What the volume held when the pod started: nothing, data for this server, for another version, or anything else. */
  readonly volume?: "empty" | "data" | "otherVersion" | "foreign";
  readonly dataVersion?: string;
  /** When its container started, while that runs. */
  readonly startedAt?: number;
  /** Its container has ended again and again. */
  readonly failing?: boolean;
  readonly ready: boolean;
  readonly routed: boolean;
  /** The Service NAME-read leads to it. */
  readonly reads?: boolean;
  readonly terminating: boolean;
  readonly outdated: boolean;
  readonly order?: Order;
  readonly server?: Server;
  /** Its server answers, but does not take the Secret's password. */
  readonly lockedOut?: boolean;
  /** Its server runs, but takes no connection: it is starting or stopping, or its replay waits for a primary. */
  readonly closed?: boolean;
  /** Its server answers, with a certificate that has expired or that the Database's authorities do not vouch for. */
  readonly untrusted?: boolean;
  readonly disk?: Disk;
  readonly memory?: Memory;
  readonly guard?: Guard;
  readonly tuning?: Tuning;
  /** Why it does not answer. */
  readonly trouble?: string;
}

export interface Observed {
  readonly now: number;
  readonly name: string;
  readonly engine: Engine;
  readonly record: Replication;
  /** The pods that exist, by ordinal, surplus ones included. */
  readonly pods: readonly Member[];
  /** The pods that have a claim, whether or not they exist. */
  readonly claimed: readonly string[];
  /** The StatefulSet's count, and the one that the spec asks for. */
  readonly replicas: number;
  readonly wanted: number;
  /** Whether the Database's annotation shows that it has had data, which counts when the record has been lost. */
  readonly hadData?: boolean;
  /** The annotation that forces a choice. */
  readonly forced?: string;
  /** The annotation that asks for a switchover. */
  readonly switchover?: string;
}

/** `aside`: it says nothing about the health of the pods. */
type Amendment = { readonly do: "record"; readonly record: Replication; readonly aside?: boolean } & Note;

export type Action =
  | Amendment
  | { readonly do: "order"; readonly pod: string; readonly command: Command }
  | { readonly do: "route" | "unroute" | "restart" | "discardClaim"; readonly pod: string };

/** `soon`: a pod is carrying out an order that takes a moment. */
export type Rest = { readonly do: "nothing" } | ({ readonly do: "wait"; readonly soon?: boolean } & Note);
export type Step = Action | Rest;

export function wait(reason: string, message: string, soon?: boolean): Rest {
  return { do: "wait", reason, message, soon };
}

export function order({ name }: Member, command: Command): Action {
  return { do: "order", pod: name, command };
}

export function amend(
  { record, now }: Observed,
  changes: Partial<Replication>,
  reason: string,
  message: string,
): Amendment {
  const fresh = changes.state && { since: new Date(now).toISOString(), silentSince: undefined };
  const settled = changes.state === "Serving" && { restarting: undefined };
  return { do: "record", record: { ...record, ...fresh, ...settled, ...changes }, reason, message };
}

/** Nothing is known, so every pod must be heard. */
export function blankRecord(now: number, members: number): Replication {
  return { state: "Electing", since: new Date(now).toISOString(), members, timeline: 0, synchronous: false };
}

export function secondsSince({ now }: Observed, time: string | number): number {
  return (now - new Date(time).getTime()) / 1000;
}

export function membersOf({ pods, record }: Observed): Member[] {
  return pods.filter(({ ordinal }) => ordinal < record.members);
}

export function chosenOf(seen: Observed): Member | undefined {
  return membersOf(seen).find(({ name }) => name === seen.record.pod);
}

export type Answering = Member & { readonly server: Server };

/** With this Database's data. */
export function answers({ record }: Observed, member: Member | undefined): member is Answering {
  return member?.server !== undefined && member.server.systemId === (record.systemId ?? member.server.systemId);
}

export function leads(seen: Observed, member: Member | undefined): member is Answering {
  return answers(seen, member) && member.server.mode !== "standby" && member.server.timeline === seen.record.timeline;
}

export function isBusy({ order, server }: Member): boolean {
  return order !== undefined && server?.finished !== order.id;
}

export function hasHadData({ record, hadData }: Observed): boolean {
  return record.pod !== undefined || hadData === true;
}

/** It has no data, and has not been told to get any. */
export function isBlank({ volume, order, server, ready }: Member): boolean {
  return volume === "empty" && !order && !server && !ready;
}

export function isFenced(member: Member): boolean {
  return member.server?.mode === "standby" && member.server.follows === undefined && !isBusy(member);
}

export function standbysOf(seen: Observed): Member[] {
  return membersOf(seen).filter(({ name }) => name !== seen.record.pod);
}

export function streams(seen: Observed, member: Member): boolean {
  return member.server?.follows === seen.record.timeline && member.server.streaming && !isMisled(seen, member);
}

/** It calls an address that is not the primary's, and so may stream from a standby, or from itself. */
export function isMisled(seen: Observed, { server }: Member): boolean {
  const address = chosenOf(seen)?.address;
  return address !== undefined && server?.source !== address;
}

export function comparePositions(a: Position, b: Position): number {
  return a.timeline - b.timeline || Number(a.lsn - b.lsn);
}

/** Each of these pods that is missing or has a trouble, with the cause. */
export function absences(seen: Observed, isThere: (member: Member) => boolean): string {
  const causes = Array.from({ length: seen.record.members }, (_, ordinal) => {
    const member = seen.pods.find((pod) => pod.ordinal === ordinal);
    if (!member) return `${seen.name}-${ordinal} does not exist`;
    if (isThere(member)) return undefined;
    if (member.terminating) return `${member.name} is stopping`;
    if (member.server) return `${member.name} ${answers(seen, member) ? "is not caught up" : "holds another database"}`;
    return isBlank(member)
      ? `${member.name} has no data`
      : `${member.name} is not up (${member.trouble ?? "starting"})`;
  });
  return causes.filter(Boolean).join(", ");
}
