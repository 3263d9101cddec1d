// The cluster as one run of verify uses it: the operator's CRDs and rights, and the lanes.
import { UsageError } from "../../base/errors.ts";
import { Semaphore } from "../../base/semaphore.ts";
import { abortScope } from "../../base/signals.ts";
import { Namespace } from "../../kinds/core.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { Cluster } from "../../testing/cluster.ts";
import type { Manifest, Sample } from "../inputs/samples.ts";
import type { Installation, OperatorFacts } from "../operator/facts.ts";
import type { VerifyOptions } from "../options.ts";
import { Readiness } from "../state/readiness.ts";
import { labelOf } from "../state/snapshot.ts";
import { isWorkload } from "../state/workloads.ts";
import type { Guest } from "./guest.ts";
import { Kinds } from "./kinds.ts";
import { Lane } from "./lane.ts";
import { identityOf } from "./traffic.ts";

export class Testbed {
  readonly cluster: Cluster;
  readonly options: VerifyOptions;
  readonly facts: OperatorFacts;
  readonly readiness: Readiness;
  /** Aborts when the run must end early. The scenarios under way are still tidied. */
  readonly signal: AbortSignal;
  installation!: Installation;
  /** Why scenarios run one at a time, if they must. */
  whyInTurns: string | undefined;
  readonly #guest: Guest | undefined;
  readonly #kinds: Kinds;
  /** The cluster outlives this run. */
  readonly #isLasting: boolean;
  readonly #made: [Kind, KubeObject][] = [];
  readonly #idle: Lane[] = [];
  readonly #turns: Semaphore;
  readonly #alone = new Semaphore(1);
  /** The scenarios that run side by side. */
  readonly #sharing = new Set<Promise<void>>();
  /** Resources that were there before this run, and that the operator must not be shown. */
  #strangers: KubeObject[] = [];
  #everywhere = false;

  constructor(cluster: Cluster, facts: OperatorFacts, options: VerifyOptions, guest?: Guest) {
    this.#guest = guest;
    this.signal = abortScope(options.signal, guest?.signal).signal;
    this.cluster = cluster;
    this.options = options;
    this.facts = facts;
    this.readiness = new Readiness(options.ready, facts.isTrimtab);
    this.#isLasting = options.cluster !== undefined || cluster.handle.existing;
    this.#kinds = new Kinds(cluster.client);
    for (const kind of facts.written) this.#kinds.addWritten(kind);
    if (facts.reachesEverywhere) this.widen();
    this.#turns = new Semaphore(this.concurrency);
  }

  /** Every kind that the operator has declared, or has been seen, to write. */
  get kinds(): readonly Kind[] {
    return this.#kinds.written;
  }

  /** Pods are real, and take their time. */
  get hasRealNodes(): boolean {
    return !this.cluster.handle.node && this.kinds.some(isWorkload);
  }

  /** Whether the operator's work reaches beyond a namespace. */
  get everywhere(): boolean {
    return this.#everywhere;
  }

  get concurrency(): number {
    return this.whyInTurns ? 1 : (this.options.concurrency ?? (this.hasRealNodes ? 2 : 4));
  }

  async install(): Promise<void> {
    const { cluster, facts } = this;
    this.installation = await facts.install(cluster);
    for (const kind of facts.required) {
      if (await this.#kinds.find(kind.apiVersion, ({ plural }) => plural === kind.plural)) continue;
      throw new UsageError(
        `The operator cannot start: it watches ${resourceName(kind)}, and the cluster does not serve ${kind.apiVersion} ${kind.kind}. Give that CRD with --crds.`,
      );
    }
    if (facts.isTrimtab && !this.#guest) return;
    const lists = facts.reconciled.map(({ kind }) => cluster.client.list(kind, { allNamespaces: true }));
    this.#strangers = (await Promise.all(lists)).flat();
  }

  /** Starts two processes, to learn whether they can run side by side. They may need the same port. */
  async tryTwo(): Promise<void> {
    if (this.facts.isTrimtab) return;
    await this.inLane(false, async () => true);
    if (this.concurrency === 1) return;
    await this.inLane(true, async () => true).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      this.whyInTurns ??= "a second process does not start beside the first. If they need a port, write {port} for it";
    });
  }

  /** From now on, the operator sees every namespace. */
  widen(): void {
    this.#everywhere = true;
    this.whyInTurns ??= "the operator works outside its resource's namespace";
  }

  /** Lends a lane, which is kept for another scenario if `work` says that it is as good as new. */
  inLane(fresh: boolean, work: (lane: Lane) => Promise<boolean>): Promise<void> {
    return this.#turns.run(() => {
      if (this.whyInTurns) return this.#alone.run(() => this.#lendAlone(fresh, work));
      const lending = this.#lend(fresh, work).finally(() => this.#sharing.delete(lending));
      this.#sharing.add(lending);
      return lending;
    });
  }

  kindOf(object: Pick<Manifest, "apiVersion" | "kind">): Promise<Kind> {
    return this.#kinds.of(object);
  }

  /** Creates the supports that lie outside a scenario's namespace, which all share, and gives back the others. */
  async prepare(sample: Sample): Promise<Sample> {
    const { client } = this.cluster;
    this.#kinds.addWritten(sample.kind);
    if (sample.kind.scope === "Cluster") {
      if (await client.get(sample.kind, sample.manifest))
        throw new UsageError(`${labelOf(sample.manifest)} exists already, and would be deleted. Rename the sample.`);
      this.widen();
    }
    const supports: Manifest[] = [];
    for (const support of sample.supports) {
      const kind = await this.kindOf(support);
      if (kind.scope === "Namespaced" && !support.metadata.namespace) {
        supports.push(support);
        this.#kinds.observe(kind);
      } else if (!(await client.get(kind, support))) this.#made.push([kind, await client.create(kind, support)]);
    }
    const made = this.#made.map(([, object]) => identityOf(object));
    const shared = sample.supports.filter((support) => made.includes(identityOf(support)));
    return { ...sample, supports, shared };
  }

  async close(): Promise<void> {
    await this.#retireIdle(0);
    if (!this.#isLasting) return;
    for (const [kind, object] of this.#made) await this.cluster.client.delete(kind, object);
    await this.installation?.remove();
  }

  async #lendAlone(fresh: boolean, work: (lane: Lane) => Promise<boolean>): Promise<void> {
    await Promise.allSettled(this.#sharing);
    await this.#retireIdle(!fresh && this.#idle[0]?.everywhere === this.#everywhere ? 1 : 0);
    return this.#lend(fresh, work);
  }

  async #lend(fresh: boolean, work: (lane: Lane) => Promise<boolean>): Promise<void> {
    this.signal.throwIfAborted();
    const lane = (fresh ? undefined : this.#idle.pop()) ?? (await this.#openLane());
    let isClean = false;
    try {
      if (!lane.isRunning) await lane.start();
      isClean = await work(lane);
    } finally {
      if (isClean) this.#idle.push(lane);
      else await this.#retire(lane);
    }
  }

  #openLane(): Promise<Lane> {
    const { cluster, facts, installation, everywhere } = this;
    const stranger = this.#strangers.find(({ metadata }) => everywhere || !metadata.namespace);
    if (stranger)
      throw new UsageError(
        `The cluster holds ${identityOf(stranger)}, which the operator would reconcile while it is disturbed. Use a cluster without its resources.`,
      );
    return Lane.open({
      ...{ cluster, facts, installation, everywhere, kinds: this.#kinds, guest: this.#guest },
      onReach: () => this.widen(),
      onSharedLease: () => {
        this.whyInTurns ??=
          "its processes would compete for one Lease. Turn leader election off, or put it in {namespace}";
      },
    });
  }

  async #retireIdle(kept: number): Promise<void> {
    await Promise.all(this.#idle.splice(kept).map((lane) => this.#retire(lane)));
  }

  async #retire(lane: Lane): Promise<void> {
    await lane.close();
    // Deleting a namespace costs a hundred requests, which a cluster that ends with this run is spared.
    if (this.#isLasting && !this.options.keepNamespaces) await lane.client.delete(Namespace, lane.namespace);
  }
}
