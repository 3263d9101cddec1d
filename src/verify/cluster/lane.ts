// A namespace, and one operator process that reaches it through a fault proxy. It serves one scenario at a time.
import type { Client } from "../../client/client.ts";
import { isOfOtherOperator, markerOf, OWNER_LABEL } from "../../controller/children/ownership.ts";
import { Lease } from "../../kinds/coordination.ts";
import { Namespace, Pod } from "../../kinds/core.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import type { Cluster } from "../../testing/cluster.ts";
import { type FaultProxy, startFaultProxy } from "../../testing/fault-proxy/fault-proxy.ts";
import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import type { Manifest } from "../inputs/samples.ts";
import type { Installation, OperatorFacts, OperatorProcess, ReportedRun } from "../operator/facts.ts";
import { isWorkload } from "../state/workloads.ts";
import type { Guest } from "./guest.ts";
import type { Kinds } from "./kinds.ts";
import { ObjectReader, type Source } from "./object-reader.ts";
import { isStoring, Traffic } from "./traffic.ts";

/** The latest run of one controller for one resource. */
export interface LastRun {
  readonly at: number;
  readonly outcome: string;
  readonly wrote: boolean;
  readonly byTimer: boolean;
  readonly nextRunInMs: number;
  /** How many runs in a row were started by a timer, ended well, and wrote all the same. */
  readonly restless: number;
}

export interface LaneOptions {
  readonly cluster: Cluster;
  readonly facts: OperatorFacts;
  readonly installation: Installation;
  readonly kinds: Kinds;
  /** In an existing cluster. */
  readonly guest?: Guest;
  /** The operator watches every namespace, so no other lane may run beside this one. */
  readonly everywhere: boolean;
  /** It has written outside the lane's namespace. */
  onReach(): void;
  /** It has taken a Lease there, for which another lane's process would wait. */
  onSharedLease(): void;
}

const BUSY = /^(workqueue_depth|controller_runtime_active_workers)\{.*\} [1-9]/m;
/** Longer than the 200 ms for which client-go's default rate limit holds a request back. */
const SILENCE_MS = 250;
/** An operator that tells nothing is taken to have seen a change after this long. */
const REACTION_MS = 1000;
const LEAST_RETRIES = 4;

export class Lane {
  readonly namespace: string;
  readonly everywhere: boolean;
  readonly client: Client;
  readonly reader: ObjectReader;
  readonly traffic: Traffic;
  proxy!: FaultProxy;
  /** Only an operator that is built on Trimtab reports them. Prefer `hasRunSince` and `failure`. */
  readonly runs = new Map<string, LastRun>();
  /** What the operator has logged in this trial. */
  readonly log: string[] = [];
  lastError: string | undefined;
  /** The end of the log, if the process ended unasked. */
  died: string | undefined;
  readonly #options: LaneOptions;
  readonly #pods: ObjectReader;
  readonly #unfollow: () => void;
  readonly #leases = new Map<string, ObjectKey>();
  #running: OperatorProcess | undefined;
  #startedAt = 0;
  #stirredAt = 0;
  #errorTimes: number[] = [];
  #home: Manifest | undefined;

  static async open(options: LaneOptions): Promise<Lane> {
    const { cluster, facts, everywhere, guest } = options;
    const lane = new Lane(await cluster.createNamespace(), options);
    lane.proxy = await startFaultProxy({
      kubeconfig: cluster.kubeconfig,
      onAnswer(request, code, answer): void {
        guest?.noteAnswer(request, code, answer);
        lane.traffic.note(request, code, answer);
      },
      pathFor: facts.isTrimtab || everywhere ? undefined : (request) => lane.#confined(request),
    });
    guest?.guard(lane.proxy);
    return lane;
  }

  private constructor(namespace: string, options: LaneOptions) {
    const { cluster, kinds, facts } = options;
    this.#options = options;
    this.namespace = namespace;
    this.everywhere = options.everywhere;
    this.client = cluster.client.with({ namespace, fieldManager: "trimtab-verify" });
    this.reader = new ObjectReader(this.client);
    this.#pods = new ObjectReader(this.client);
    this.#unfollow = kinds.follow((kind) => {
      for (const source of this.#sourcesOf(kind)) this.reader.add(options.guest?.narrow(source) ?? source);
      if (isWorkload(kind) && this.#pods.isEmpty) this.#pods.add({ kind: Pod });
    });
    this.traffic = new Traffic({
      onWrite: (place, kind) => {
        if (kind) kinds.addWritten(kind);
        if (place !== namespace) options.onReach();
      },
      onLease: (lease) => {
        this.#leases.set(keyOf(lease), { namespace: lease.namespace, name: lease.name });
        if (lease.namespace !== namespace) options.onSharedLease();
      },
      wasAt: (object, time) => !facts.isTrimtab && this.reader.firstSeen(object) < time,
    });
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Neither its log nor its metrics tell what it has yet to do. */
  get isOpaque(): boolean {
    return this.#running !== undefined && !this.#running.metrics;
  }

  /** When the operator last wrote, or ran for a cause other than its own timer or source. */
  get stirredAt(): number {
    // Other operators write at each poll, whether or not that changes anything.
    if (!this.#options.facts.isTrimtab) return Math.max(this.#stirredAt, this.traffic.changedAt);
    // An operator that polls tries a forbidden write at each poll, for ever.
    const write = this.proxy.requests.findLast((request) => isStoring(request) && request.code !== 403);
    return Math.max(this.#stirredAt, write ? write.startedAt - performance.timeOrigin : 0);
  }

  /** At rest: the error with which the reconcile fails again and again, if it does. */
  get failure(): string | undefined {
    if (this.#options.facts.isTrimtab)
      return [...this.runs.values()].some(({ outcome }) => outcome === "failed") ? (this.lastError ?? "") : undefined;
    const [refusal] = this.traffic.refusals.values();
    if (refusal) return refusal.message;
    const times = this.#errorTimes.filter((at) => at > this.traffic.changedAt);
    const [first = 0, last = 0] = [times[0], times.at(-1)];
    // Each wait for a retry is about as long as all before it, so a much longer silence means that one has worked.
    const isRetrying = performance.now() - last < 2 * (last - first) + SILENCE_MS;
    return times.length >= LEAST_RETRIES && isRetrying ? this.lastError : undefined;
  }

  /** Whether this process has reconciled since that time, in this trial, as far as can be told. */
  hasRunSince(time: number): boolean {
    if (this.#options.facts.isTrimtab) return [...this.runs.values()].some(({ at }) => at > time);
    return performance.now() > Math.max(time, this.#startedAt) + REACTION_MS;
  }

  pods(): Pod[] {
    return this.#pods.glance() as Pod[];
  }

  /** Forgets the last trial. The namespace gets the labels and annotations of a sample's own. */
  async beginTrial(home: Manifest | undefined): Promise<void> {
    if (home !== this.#home)
      await this.client.apply(Namespace, { metadata: { ...home?.metadata, name: this.namespace } });
    this.#home = home;
    this.traffic.made.clear();
    this.traffic.written.length = 0;
    this.log.length = 0;
  }

  /** Call it when the operator is given something new to do. */
  forgetFailures(): void {
    this.traffic.refusals.clear();
    this.#errorTimes = [];
  }

  async start(): Promise<void> {
    const { namespace, everywhere, proxy, traffic } = this;
    this.runs.clear();
    traffic.refusedLists.clear();
    const running = await this.#options.installation.start({
      ...{ namespace, everywhere, proxy, refusedLists: traffic.refusedLists },
      onLine: (line, error) => this.#noteLine(line, error),
      onRun: (run) => this.#noteRun(run),
    });
    if (this.#startedAt === 0) for (const identity of traffic.made) traffic.own.add(identity);
    this.#running = running;
    this.#startedAt = this.#stirredAt = performance.now();
    void running.exited.then((log) => {
      if (this.#running !== running) return;
      this.#running = undefined;
      this.died = log;
    });
  }

  async kill(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    await running?.kill();
    this.runs.clear();
    this.forgetFailures();
    // So that the next process need not wait for them to expire.
    for (const lease of this.#leases.values()) await this.client.delete(Lease, lease);
    this.#leases.clear();
  }

  /** Whether no reconcile is queued or running. */
  async isIdle(): Promise<boolean> {
    const running = this.#running;
    if (!running) return true;
    if (running.metrics)
      return running.metrics().then(
        (text) => !BUSY.test(text),
        () => !this.#running,
      );
    const isWork = ({ verb, resource }: ProxiedRequest): boolean => verb !== "watch" && resource !== "leases";
    const last = this.proxy.requests.findLast(isWork)?.startedAt ?? 0;
    return !this.proxy.unanswered.some(isWork) && performance.timeOrigin + performance.now() - last > SILENCE_MS;
  }

  async close(): Promise<void> {
    this.#unfollow();
    this.reader.stop();
    this.#pods.stop();
    await this.kill().finally(() => this.proxy.stop());
  }

  /** An operator that asks about all namespaces is told about this one, so that lanes can run side by side. */
  async #confined({ verb, namespace, group, resource, path }: ProxiedRequest): Promise<string> {
    const [, prefix, apiVersion = ""] = /^(\/apis?\/(.+))\/[^/]+$/.exec(path) ?? [];
    if (namespace || (verb !== "list" && verb !== "watch")) return path;
    const kind = await this.#options.kinds.find(apiVersion, (each) => each.group === group && each.plural === resource);
    return kind?.scope === "Namespaced" ? `${prefix}/namespaces/${this.namespace}/${resource}` : path;
  }

  /** Outside the lane's namespace, only the marker or the operator's own request tells what may be a child. */
  #sourcesOf(kind: Kind): Source[] {
    const { facts } = this.#options;
    const isReconciled = facts.reconciled.some((each) => resourceName(each.kind) === resourceName(kind));
    if (kind.scope === "Cluster" ? isReconciled : !this.everywhere) return [{ kind }];
    if (!facts.isTrimtab) return [{ kind, allNamespaces: true }];
    const ignores = (object: KubeObject): boolean => !markerOf(object) || isOfOtherOperator(object, facts.name);
    // An object of the manifests that is kept loses the label, and would be in the next scenario's way.
    const isDeclared = facts.written.some((each) => resourceName(each) === resourceName(kind));
    const marked = { kind, allNamespaces: true, labels: isDeclared ? OWNER_LABEL : undefined, ignores };
    return kind.scope === "Cluster" ? [marked] : [{ kind }, marked];
  }

  #noteLine(line: string, error: string | undefined): void {
    this.log.push(line);
    if (error === undefined) return;
    this.lastError = error;
    this.#errorTimes.push(performance.now());
  }

  #noteRun({ key, outcome, wrote, isUnprompted, nextRunInMs }: ReportedRun): void {
    const at = performance.now();
    const previous = this.runs.get(key);
    const byTimer = previous !== undefined && isUnprompted;
    const restless = wrote && outcome === "done" ? (previous?.restless ?? 0) + Number(byTimer) : 0;
    this.runs.set(key, { at, outcome, wrote, byTimer, nextRunInMs, restless });
    if (!byTimer) this.#stirredAt = at;
  }
}
