// A model of three PostgreSQL pods and their script, in which orders, WAL and restarts all take their time.
import type { Command, Mode } from "../src/in-cluster/orders.ts";
import type { Replication } from "../src/in-cluster/replication-record.ts";
import { PRIMARY_LEASE_SECONDS, STANDBY_LEASE_SECONDS } from "../src/in-cluster/scripts/guard.ts";
import {
  type Action,
  blankRecord,
  type Member,
  type Observed,
  type Position,
  type Server,
} from "../src/in-cluster/state.ts";

/** A WAL record. Its LSN is its place in the log. */
interface Entry {
  readonly timeline: number;
  readonly password: number;
}

interface Volume {
  log: Entry[];
  replayed: number;
  alone?: boolean;
  /** Its last checkpoint is inside a transaction with many subtransactions, which only a primary can end. */
  overflowed?: boolean;
  upstream?: { readonly timeline: number; readonly address: string };
}

interface ModelPod {
  readonly ordinal: number;
  readonly uid: string;
  readonly address: string;
  readonly revision: number;
  readonly wasEmpty: boolean;
  startedAt?: number;
  mode: Mode | "standby";
  order?: Command & { readonly id: number };
  finished: number;
  report?: Server;
  /** It started on such a volume, and takes no connection. */
  closed?: boolean;
  routed?: boolean;
  reads?: boolean;
  /** When its guard last had news, and whether that lets users in. */
  heard?: number;
  open?: boolean;
  terminating?: boolean;
  cutFromPeers?: boolean;
  cutFromOperator?: boolean;
  /** Commits that wait for a standby. */
  waiting: Entry[];
}

const nameOf = (ordinal: number) => `db-${ordinal}`;
const isPrefix = (log: readonly Entry[], of: readonly Entry[]) =>
  log.length <= of.length && log.at(-1) === of[log.length - 1];

export class World {
  now = Date.UTC(2030, 0);
  pods: ModelPod[] = [];
  readonly volumes = new Map<number, Volume>();
  readonly acknowledged: Entry[] = [];
  record: Replication;
  wanted: number;
  replicas: number;
  revision = 0;
  password = 0;
  /** The annotation. */
  switchover?: string;
  readonly random: (below: number) => number;
  #uids = 0;

  constructor(wanted: number, random: (below: number) => number) {
    this.wanted = this.replicas = wanted;
    this.random = random;
    this.record = blankRecord(this.now, wanted);
  }

  tick(): void {
    this.now += 500;
    this.replicas = Math.max(this.wanted, this.record.members);
    for (const pod of this.pods) if (pod.ordinal >= this.replicas) pod.terminating = true;
    for (let ordinal = 0; ordinal < this.replicas; ordinal++) {
      if (this.pods.some((pod) => pod.ordinal === ordinal) || this.random(4)) continue;
      // So few that a new pod often gets the address of one that is gone.
      const free = ["a", "b", "c", "d"].filter((address) => !this.pods.some((pod) => pod.address === address));
      const address = free[this.random(free.length)] as string;
      const identity = { ordinal, address, uid: `uid-${this.#uids++}`, revision: this.revision };
      this.pods.push({ ...identity, wasEmpty: !this.volumes.has(ordinal), mode: "standby", finished: 0, waiting: [] });
    }
    for (const pod of this.pods) {
      if (pod.terminating && !this.random(3)) this.#shutDown(pod);
      else if (!pod.startedAt && !this.random(3)) this.#boot(pod);
      else if (pod.startedAt) this.#work(pod);
    }
    for (const pod of this.pods) if (pod.startedAt) this.#guard(pod);
  }

  /** Users can read there, and take it for the primary. */
  servesAsPrimary(pod: ModelPod): boolean {
    return pod.mode !== "standby" && pod.open === true;
  }

  vouch(uid: string): void {
    Object.assign(this.pods.find((pod) => pod.uid === uid) as ModelPod, { heard: this.now, open: true });
  }

  label(readers: readonly string[]): void {
    for (const pod of this.pods) pod.reads = readers.includes(nameOf(pod.ordinal));
  }

  /** Whether it gets its WAL from a primary, and acknowledges that one's commits. */
  follows(pod: ModelPod): boolean {
    const source = this.#sourceOf(pod);
    return source !== undefined && this.volumes.get(pod.ordinal)?.upstream?.timeline === this.record.timeline;
  }

  crash(pod: ModelPod): void {
    Object.assign(pod, { startedAt: undefined, mode: "standby", waiting: [], open: false });
  }

  remove(pod: ModelPod): void {
    this.pods = this.pods.filter((other) => other !== pod);
  }

  logOf(pod: ModelPod): Entry[] {
    return this.volumes.get(pod.ordinal)?.log ?? [];
  }

  observe(): Observed {
    const { now, record, replicas, wanted } = this;
    const pods = this.pods.map((pod) => this.#describe(pod)).sort((a, b) => a.ordinal - b.ordinal);
    return {
      now,
      name: "db",
      engine: "postgres",
      record,
      replicas,
      wanted,
      switchover: this.switchover,
      pods,
      claimed: [...this.volumes.keys()].map(nameOf),
    };
  }

  act(action: Action): void {
    if (action.do === "record") this.record = action.record;
    else if (action.do === "discardClaim") this.volumes.delete(Number(action.pod.at(-1)));
    else {
      const pod = this.pods.find(({ ordinal }) => nameOf(ordinal) === action.pod) as ModelPod;
      if (action.do === "order") pod.order = { ...action.command, id: Math.max(this.now, (pod.order?.id ?? 0) + 1) };
      else if (action.do === "restart") pod.terminating = true;
      else pod.routed = action.do === "route";
    }
  }

  #boot(pod: ModelPod): void {
    const volume = this.volumes.get(pod.ordinal);
    pod.startedAt = pod.heard = this.now;
    pod.mode = volume?.alone ? "alone" : "standby";
    pod.closed = volume?.overflowed;
    if (volume) volume.replayed = Math.max(1, volume.replayed - this.random(5));
    // The script takes an order before it starts the server, and cannot promote without one.
    if (pod.order?.verb === "promote" && pod.order.id !== pod.finished) {
      pod.finished = pod.order.id;
      this.crash(pod);
    }
  }

  #guard(pod: ModelPod): void {
    const isStandby = pod.mode === "standby";
    const hasNews = isStandby ? this.#sourceOf(pod) : pod.mode !== "sync" || this.#acknowledgersOf(pod).length > 0;
    const lease = isStandby ? STANDBY_LEASE_SECONDS : PRIMARY_LEASE_SECONDS;
    if (hasNews) Object.assign(pod, { heard: this.now, open: true });
    else if (this.now - (pod.heard ?? 0) >= lease * 1000) pod.open = false;
  }

  #shutDown(pod: ModelPod): void {
    this.#sendAll(pod);
    this.remove(pod);
  }

  /** A clean shutdown sends the standbys all that there is. */
  #sendAll(pod: ModelPod): void {
    for (const other of this.pods) {
      const volume = this.volumes.get(other.ordinal);
      if (volume && this.#sourceOf(other) === pod) volume.log = [...this.logOf(pod)];
    }
  }

  #work(pod: ModelPod): void {
    if (pod.order && pod.order.id !== pod.finished && !this.random(3)) this.#obey(pod, pod.order);
    const volume = this.volumes.get(pod.ordinal);
    if (!volume || !pod.startedAt) return;
    const source = this.#sourceOf(pod);
    if (source) volume.log = this.logOf(source).slice(0, volume.log.length + this.random(6));
    volume.replayed = Math.min(volume.log.length, pod.mode === "standby" ? volume.replayed + this.random(8) : Infinity);
    if (pod.mode !== "standby" || (source && source.mode !== "standby")) pod.closed = volume.overflowed = false;
    if (pod.mode === "standby") return;

    // Clients write to whatever takes writes, routed or not.
    const entry = { timeline: (volume.log.at(-1) as Entry).timeline, password: this.password };
    if (this.random(2)) for (const entries of [volume.log, pod.waiting]) entries.push(entry);
    const copies = this.#acknowledgersOf(pod).map((standby) => this.logOf(standby));
    const isSafe = (commit: Entry) => pod.mode !== "sync" || copies.some((log) => log.lastIndexOf(commit) >= 0);
    this.acknowledged.push(...pod.waiting.filter(isSafe));
    pod.waiting = pod.waiting.filter((commit) => !isSafe(commit));
  }

  #obey(pod: ModelPod, order: NonNullable<ModelPod["order"]>): void {
    const volume = this.volumes.get(pod.ordinal);
    const first = { timeline: order.timeline, password: this.password };
    const become = (mode: ModelPod["mode"]) => {
      if (mode !== pod.mode) Object.assign(pod, mode === "standby" ? { open: false } : { open: true, heard: this.now });
      Object.assign(pod, { mode }, mode === "standby" && { waiting: [] });
      Object.assign(this.volumes.get(pod.ordinal) ?? {}, { alone: mode === "alone", upstream: undefined });
    };
    if ("mode" in order) {
      if (order.verb === "init" && !volume) this.volumes.set(pod.ordinal, { log: [first], replayed: 1 });
      else if (order.verb === "promote" && pod.mode === "standby") volume?.log.push(first);
      else if (order.verb !== "lead" || pod.mode === "standby") return void Object.assign(pod, { finished: order.id });
      become(order.mode);
    } else if (!("address" in order)) {
      if (pod.mode !== "standby") this.#sendAll(pod);
      become("standby");
      if (order.verb === "report" && volume) {
        volume.replayed = volume.log.length;
        pod.report = { ...this.#serverOf(pod, volume), finished: order.id };
        this.crash(pod);
      }
    } else if (order.verb === "follow") {
      if (volume && pod.mode === "standby") volume.upstream = order;
    } else {
      if (pod.mode !== "standby") become("standby");
      const source = this.#reach(pod, order.address);
      if (source?.uid === order.uid && source.mode !== "standby") {
        const log = [...this.logOf(source)];
        this.volumes.set(pod.ordinal, { log, replayed: log.length, upstream: order });
      } else if (!volume) return;
    }
    pod.finished = order.id;
  }

  #reach(from: ModelPod, address: string | undefined): ModelPod | undefined {
    const pod = this.pods.find((each) => each.address === address);
    return pod?.startedAt && !pod.closed && !pod.cutFromPeers && !from.cutFromPeers && !this.#isLockedOut(pod)
      ? pod
      : undefined;
  }

  #sourceOf(pod: ModelPod): ModelPod | undefined {
    const source = this.#reach(pod, this.volumes.get(pod.ordinal)?.upstream?.address);
    return source && pod.startedAt && isPrefix(this.logOf(pod), this.logOf(source)) ? source : undefined;
  }

  #acknowledgersOf(primary: ModelPod): ModelPod[] {
    const timeline = this.logOf(primary).at(-1)?.timeline;
    const follows = (pod: ModelPod) => this.volumes.get(pod.ordinal)?.upstream?.timeline === timeline;
    return this.pods.filter((pod) => this.#sourceOf(pod) === primary && follows(pod));
  }

  #isLockedOut(pod: ModelPod): boolean {
    return this.logOf(pod).at(-1)?.password !== this.password;
  }

  #serverOf(pod: ModelPod, { log, replayed, upstream }: Volume): Server {
    const streaming = this.#sourceOf(pod) !== undefined;
    const known = pod.mode === "standby" ? replayed : log.length;
    const history: Position[] = [];
    for (let lsn = 1; pod.mode !== "standby" && lsn < log.length; lsn++) {
      const { timeline } = log[lsn - 1] as Entry;
      if (log[lsn]?.timeline !== timeline) history.push({ timeline, lsn: BigInt(lsn) });
    }
    return {
      systemId: "1",
      timeline: (log[known - 1] as Entry).timeline,
      lsn: BigInt(known),
      mode: pod.mode,
      finished: pod.finished,
      follows: upstream?.timeline,
      source: upstream?.address,
      streaming,
      idle: pod.mode === "standby" && !streaming && replayed === log.length,
      history,
      acknowledgers: this.#acknowledgersOf(pod).length,
    };
  }

  #describe(pod: ModelPod): Member {
    const { ordinal, uid, startedAt, order, report } = pod;
    const volume = this.volumes.get(ordinal);
    const ready = Boolean(startedAt && volume) && !pod.closed;
    const lockedOut = ready && !pod.cutFromOperator && this.#isLockedOut(pod);
    const live = volume && ready && !pod.cutFromOperator && !lockedOut ? this.#serverOf(pod, volume) : undefined;
    return {
      name: nameOf(ordinal),
      ordinal,
      uid,
      address: pod.address,
      volume: pod.wasEmpty ? "empty" : "data",
      startedAt,
      ready,
      routed: pod.routed ?? false,
      reads: pod.reads,
      guard: live && { quiet: (this.now - (pod.heard ?? 0)) / 1000, behind: 0, shut: !pod.open },
      terminating: pod.terminating ?? false,
      outdated: pod.revision !== this.revision,
      order,
      lockedOut,
      closed: Boolean(startedAt && pod.closed && !pod.cutFromOperator),
      server: live ?? (report?.finished === order?.id ? report : undefined),
    };
  }
}
