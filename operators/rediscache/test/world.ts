// A model of a cache's pods, their Redis processes and the network, for the simulation. It holds the truth that the
// operator cannot see: each copy's whole history.
import type { Replication } from "../src/rediscache.ts";
import { type Action, acksFor, type Busy, type Observed, type Role, type Server, type Stamp } from "../src/state.ts";

/** A client's write, or the operator's. */
export type Entry = number | Stamp;

interface Process {
  readonly runId: string;
  role: Server["role"];
  log: Entry[];
  replicationId?: string;
  upstream?: string;
  /** Whether it dials with TLS. */
  tls?: boolean;
  /** Set while the link is up. */
  source?: Process;
  heardAt: number;
  minReplicas: number;
  successor?: string;
  hasClients: boolean;
  /** One long command, during which it does nothing else. */
  stall?: { readonly as: "script" | "command"; readonly since: number; readonly until: number; readonly write: number };
}

interface ModelPod {
  readonly name: string;
  readonly ordinal: number;
  readonly address: string;
  readonly revision: number;
  readonly tls: boolean;
  /** Its certificate has expired, so no new connection to it is verified. */
  expired?: boolean;
  routed?: Role;
  process?: Process;
  /** Out of reach of the other pods, and of the operator. */
  cutFromPeers?: boolean;
  cutFromOperator?: boolean;
}

export class World {
  now = 0;
  revision = 0;
  pods: ModelPod[] = [];
  record: Replication;
  replicas: number;
  readonly persistent: boolean;
  readonly disks = new Map<number, Entry[]>();
  /** The writes of long commands that were answered with OK. */
  readonly acknowledgedLate: number[] = [];
  readonly random: (below: number) => number;
  #serial = 0;

  constructor(replicas: number, persistent: boolean, random: (below: number) => number) {
    this.replicas = replicas;
    this.persistent = persistent;
    this.random = random;
    const since = new Date(0).toISOString();
    this.record = { state: "Electing", since, epoch: 0, members: replicas, acks: acksFor(replicas) };
  }

  copyOf(ordinal: number): readonly Entry[] {
    return this.pods.find((pod) => pod.ordinal === ordinal)?.process?.log ?? this.disks.get(ordinal) ?? [];
  }

  crash(pod: ModelPod) {
    if (pod.process && this.persistent) this.disks.set(pod.ordinal, pod.process.log);
    pod.process = undefined;
  }

  remove(pod: ModelPod) {
    this.crash(pod);
    this.pods = this.pods.filter((other) => other !== pod);
  }

  /** The StatefulSet controller, the kubelet and Redis each get some of their work done. */
  tick() {
    this.now += 500;
    const size = Math.max(this.replicas, this.record.members);
    for (const pod of this.pods) if (pod.ordinal >= size) this.remove(pod);
    for (let ordinal = 0; ordinal < size; ordinal++) {
      if (this.random(3) > 0) continue;
      const pod = this.pods.find((pod) => pod.ordinal === ordinal);
      if (!pod) this.#create(ordinal);
      else if (!pod.process) {
        const log = [...(this.disks.get(ordinal) ?? [])];
        const runId = `run-${this.#serial++}`;
        pod.process = { runId, role: "detached", log, heardAt: -Infinity, minReplicas: 0, hasClients: false };
      }
    }
    for (const pod of this.pods) this.#continueStall(pod);
    for (const pod of this.pods) this.#replicate(pod);
    for (const pod of this.pods) this.#continueHandover(pod);
  }

  /** Begins a long command on the master, if it would take a write. One that never ends is a hang. */
  stall(as: "script" | "command", seconds: number, write: number) {
    const pod = this.pods.find(({ routed }) => routed === "master");
    if (pod?.process && this.write(pod, -write) !== undefined)
      pod.process.stall = { as, since: this.now, until: this.now + seconds * 1000, write };
  }

  /** A client may keep its connection long after the label has gone. Returns how many replicas got the write. */
  write(pod: ModelPod, entry: Entry): number | undefined {
    const { process } = pod;
    if (process?.role !== "master" || process.successor || process.stall) return undefined;
    if (typeof entry === "number" && !process.hasClients && pod.routed !== "master") return undefined;
    const replicas = this.pods.filter((other) => other.process?.source === process);
    if (replicas.length < process.minReplicas) return undefined;
    process.hasClients ||= typeof entry === "number";
    process.log.push(entry);
    for (const replica of replicas) this.#replicate(replica);
    return replicas.filter((replica) => replica.process?.log.at(-1) === entry).length;
  }

  observe(): Observed {
    const instances = this.pods.map(
      ({ name, ordinal, address, routed, revision, process, cutFromOperator, tls, expired }) => ({
        name,
        ordinal,
        address,
        routed,
        tls,
        untrusted: expired && process && !cutFromOperator && !process.stall,
        terminating: false,
        running: process !== undefined,
        outdated: revision !== this.revision,
        busy: cutFromOperator ? undefined : this.#busy(process),
        server: process && !cutFromOperator && !process.stall && !expired ? this.#describe(process) : undefined,
      }),
    );
    return { now: this.now, record: this.record, instances, replicas: this.replicas, failoverAfterSeconds: 3 };
  }

  act(action: Action) {
    if (action.do === "record") this.record = action.record;
    const pod = this.pods.find(({ name }) => "pod" in action && name === action.pod);
    if (pod && action.do === "route") pod.routed = action.as;
    if (pod && (action.do === "restart" || action.do === "kill")) this.remove(pod);
    const process = pod?.cutFromOperator ? undefined : pod?.process;
    if (!process || process.stall) return;
    const unlinked = { upstream: undefined, source: undefined, successor: undefined, hasClients: false };
    if (action.do === "detach") Object.assign(process, unlinked, { role: "detached" });
    if (action.do === "follow") Object.assign(process, unlinked, { role: "replica", upstream: action.address });
    if (action.do === "follow" || action.do === "handOver") process.tls = action.tls;
    if (action.do === "requireAcks") process.minReplicas = action.acks;
    if (action.do === "handOver") process.successor = action.address;
    if (action.do === "promote") {
      if (process.role !== "master") this.#lead(process);
      process.minReplicas = action.acks;
      process.log.push(action.stamp);
    }
  }

  #create(ordinal: number) {
    // From a small pool, so that pods get each other's old addresses.
    const free = [..."abcdefgh"].filter((address) => !this.pods.some((pod) => pod.address === address));
    const address = free[this.random(free.length)] as string;
    // The first revision is that of a release without TLS.
    this.pods.push({ name: `cache-${ordinal}`, ordinal, address, revision: this.revision, tls: this.revision > 0 });
    this.pods.sort((a, b) => a.ordinal - b.ordinal);
  }

  #reach(from: ModelPod, address: string | undefined) {
    const to = this.pods.find((pod) => pod.address === address && pod !== from);
    if (from.process?.tls && !(from.tls && to?.tls)) return undefined;
    if (from.process?.tls && to?.expired && from.process.source !== to.process) return undefined;
    return from.cutFromPeers || to?.cutFromPeers ? undefined : to?.process;
  }

  #lead(process: Process) {
    const replicationId = process.replicationId && `id-${this.#serial++}`;
    Object.assign(process, { role: "master", upstream: undefined, source: undefined, replicationId });
  }

  #replicate(pod: ModelPod) {
    const { process } = pod;
    if (process?.role !== "replica") return;
    const source = this.#reach(pod, process.upstream);
    if (source !== process.source || source?.replicationId !== process.replicationId) process.source = undefined;
    if (!source || source.stall || this.random(3) === 0) return;
    if (!process.source) {
      // Redis feeds a new replica only as a master, or while its own link is up.
      if (source.role !== "master" && !source.source) return;
      source.replicationId ??= `id-${this.#serial++}`;
      Object.assign(process, { source, replicationId: source.replicationId, log: [...source.log] });
    }
    process.log.push(...source.log.slice(process.log.length));
    process.heardAt = this.now;
  }

  #continueStall({ process }: ModelPod) {
    if (!process?.stall || process.stall.until > this.now) return;
    process.log.push(process.stall.write);
    this.acknowledgedLate.push(process.stall.write);
    process.stall = undefined;
  }

  #busy(process: Process | undefined): Busy | undefined {
    if (!process?.stall) return undefined;
    const { as, since, write } = process.stall;
    const seconds = (this.now - since) / 1000;
    if (as === "script") return seconds < 5 ? "command" : "script";
    // In some, the clients' new connections fill the kernel's queue, and the operator's are no longer accepted.
    return write % 2 === 0 && seconds > 10 && seconds < 25 ? undefined : "command";
  }

  #continueHandover(pod: ModelPod) {
    const { process } = pod;
    if (!process?.successor) return;
    const successor = this.#reach(pod, process.successor);
    if (successor?.source === process && successor.log.length === process.log.length) {
      this.#lead(successor);
      Object.assign(process, { role: "replica", upstream: process.successor, successor: undefined });
    } else if (this.random(4) === 0) process.successor = undefined;
  }

  #describe({
    runId,
    role,
    log,
    replicationId,
    upstream,
    tls,
    source,
    heardAt,
    minReplicas,
    successor,
  }: Process): Server {
    const silentSeconds = (this.now - heardAt) / 1000;
    return {
      runId,
      role,
      minReplicas,
      rewriting: false,
      upstream: upstream ? { address: upstream, tls, linked: source !== undefined, silentSeconds } : undefined,
      position: replicationId ? { id: replicationId, offset: log.length } : undefined,
      stamp: log.findLast((entry) => typeof entry !== "number"),
      empty: log.length === 0,
      handingOver: successor !== undefined,
    };
  }
}
