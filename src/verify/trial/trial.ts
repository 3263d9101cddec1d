// One sample's life in one lane: the steps that a scenario is written in.
import { messageOf } from "../../base/errors.ts";
import { jsonCopy } from "../../base/json.ts";
import { createMergePatch } from "../../base/merge-patch.ts";
import type { DeleteOptions } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import type { StatefulSet } from "../../kinds/apps.ts";
import { whyNotRunning } from "../../kinds/why-not-running.ts";
import { conditionOf } from "../../object/conditions.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { eventually } from "../../testing/eventually.ts";
import type { Fault } from "../../testing/fault-proxy/faults.ts";
import type { Lane } from "../cluster/lane.ts";
import type { Testbed } from "../cluster/testbed.ts";
import type { Manifest, Sample } from "../inputs/samples.ts";
import { StandingRules } from "../invariants/standing-rules.ts";
import type { CheckName, VerifyScene } from "../options.ts";
import { Refused, Violation } from "../report/verdict.ts";
import type { Comparer } from "../state/compare.ts";
import type { Readiness } from "../state/readiness.ts";
import { labelOf, type Snapshot, snapshotOf, stallOf } from "../state/snapshot.ts";
import { type Pace, paceFor, untilAtRest } from "./wait-for-rest.ts";

export interface Setting {
  readonly testbed: Testbed;
  readonly sample: Sample;
  readonly comparer: Comparer;
  readonly check: CheckName;
  /** Waits long before it believes a bad state, in a lane that no other scenario has used. */
  readonly isPatient: boolean;
  readonly isFresh?: boolean;
}

export class Trial {
  readonly lane: Lane;
  readonly testbed: Testbed;
  readonly readiness: Readiness;
  readonly pace: Pace;
  /** Before the resource was created. */
  blank!: Snapshot;
  readonly #setting: Setting;
  readonly steps: string[];
  /** The trial that this one is a part of, if it is about a second resource. */
  readonly #host: Trial | undefined;
  readonly #faults: Pick<Fault, "remove">[] = [];
  readonly #standing: StandingRules;
  #manifest: Manifest;

  constructor(setting: Setting, lane: Lane, host?: Trial) {
    this.steps = host?.steps ?? [];
    this.#host = host;
    this.#standing = host ? host.#standing : new StandingRules(lane, setting);
    this.lane = lane;
    this.testbed = setting.testbed;
    this.readiness = setting.testbed.readiness;
    this.pace = paceFor(setting.testbed, setting.isPatient);
    this.#setting = setting;
    this.#manifest = setting.sample.manifest;
  }

  async run<T>(script: (trial: Trial) => Promise<T>): Promise<T> {
    const { lane, testbed } = this;
    try {
      await lane.beginTrial(this.#setting.sample.home);
      for (const support of this.#setting.sample.supports)
        await lane.client.apply(await testbed.kindOf(support), support).catch(refusal(labelOf(support)));
      const empty = this.#snapshotOf([]);
      this.blank = await (this.#setting.sample.supports.length > 0 ? this.look() : this.#withOutside(empty));
      lane.proxy.requests.length = 0;
      lane.runs.clear();
      return await script(this);
    } catch (error) {
      if (error instanceof Violation) error.steps = this.steps;
      throw error;
    } finally {
      await Promise.all(this.#faults.map((fault) => fault.remove()));
    }
  }

  /** The resource as it was last written. */
  get manifest(): Manifest {
    return this.#manifest;
  }

  /** What has gone against the rules that hold in every scenario. */
  get breaches(): Violation[] {
    return this.#standing.breaches();
  }

  /** The same steps, for a resource of another name in the same lane. It is deleted with this trial. */
  about(manifest: Manifest): Trial {
    const trial = new Trial({ ...this.#setting, sample: { ...this.#setting.sample, manifest } }, this.lane, this);
    trial.blank = this.blank;
    return trial;
  }

  /** Adds a step to the sequence that a finding shows. */
  note(step: string): void {
    this.steps.push(step);
  }

  /** The fault ends with the trial at the latest. */
  during<F extends Pick<Fault, "remove">>(fault: F): F {
    this.#faults.push(fault);
    return fault;
  }

  async create(manifest: Manifest = this.#setting.sample.manifest): Promise<void> {
    const { sample } = this.#setting;
    const departure = createMergePatch(sample.manifest, manifest);
    this.note(`Create ${labelOf(manifest)}${departure ? `, but with ${JSON.stringify(departure)}` : ""}.`);
    const stored = await this.lane.client.create(sample.kind, manifest).catch(refusal(labelOf(manifest)));
    this.#host?.during({ remove: () => this.#discard(stored) });
    this.#manifest = manifest;
    this.#standing.given.push(manifest);
    this.lane.forgetFailures();
  }

  async change(manifest: Manifest): Promise<void> {
    const patch = createMergePatch(this.#manifest, manifest) ?? {};
    this.note(`Change it with ${JSON.stringify(patch)}.`);
    await this.lane.client.patch(this.#setting.sample.kind, manifest, patch).catch(refusal("the change"));
    this.#manifest = manifest;
    this.#standing.given.push(manifest);
    this.lane.forgetFailures();
  }

  async delete(propagationPolicy?: DeleteOptions["propagationPolicy"]): Promise<void> {
    const what = this.#host ? labelOf(this.#manifest) : "it";
    this.note(`Delete ${what}${propagationPolicy === "Foreground" ? " with --cascade=foreground" : ""}.`);
    await this.lane.client.delete(this.#setting.sample.kind, this.#manifest, { propagationPolicy });
    this.lane.forgetFailures();
  }

  /** Creates a supporting object again, or gives it other values. */
  async putSupport(support: Manifest): Promise<void> {
    this.#restoreLater(support);
    this.#standing.given.push(support);
    await this.lane.client.apply(await this.testbed.kindOf(support), support).catch(refusal(labelOf(support)));
  }

  async deleteSupport(support: Manifest): Promise<void> {
    this.#restoreLater(support);
    await this.lane.client.delete(await this.testbed.kindOf(support), support);
  }

  /** Needs the simulated node. */
  async failImages(images: readonly string[], reason: "ImagePullBackOff" | "CrashLoopBackOff"): Promise<void> {
    for (const image of images)
      this.during({
        remove: await this.testbed.cluster.node.failImage(image, { namespace: this.lane.namespace, reason }),
      });
  }

  /** What Kubernetes says of a workload that has not rolled out. */
  async whyStuck(workload: KubeObject): Promise<string> {
    const { lane } = this;
    const suspects = [...lane.pods(), workload as StatefulSet];
    const reasons = await Promise.all(suspects.map((each) => whyNotRunning(lane.client, each)));
    const why = conditionOf(workload as StatefulSet, "ReplicaFailure")?.message ?? reasons.find(Boolean) ?? "";
    return `${labelOf(workload)} does not roll out. ${why}`.trim();
  }

  /** What watches have shown so far, without the outside state. */
  glance(): Snapshot {
    return this.#snapshotOf(this.lane.reader.glance());
  }

  async look(): Promise<Snapshot> {
    return this.#withOutside(this.#snapshotOf(await this.lane.reader.list()));
  }

  /** Waits for rest while a fault is in force, when nothing can be asked of the state. */
  pause(isRight: (snapshot: Snapshot) => boolean, calmMs = 0): Promise<Snapshot> {
    const pace = { ...this.pace, calmMs: this.pace.calmMs + calmMs };
    return untilAtRest({
      lane: this.lane,
      pace,
      look: () => this.look(),
      glance: () => {
        this.testbed.signal.throwIfAborted();
        return this.#withOutside(this.glance());
      },
      isRight,
    });
  }

  /** Waits for rest while something is wrong, which the resource should admit. */
  untilNotReady(): Promise<Snapshot> {
    return this.pause(({ resource }) => this.readiness.whyNot(resource) !== undefined);
  }

  /** Lets the operator act on a false view, in which it may never rest: it remakes what the garbage collector takes. */
  async linger(): Promise<void> {
    const { calmMs, doubtMs } = this.pace;
    const began = performance.now();
    const isCalm = (): boolean => performance.now() - Math.max(began, this.lane.stirredAt) > 4 * calmMs;
    await eventually(isCalm, { timeout: 2 * doubtMs }).catch(() => {});
  }

  /** Waits for rest, and checks the invariants. */
  async rest(
    isRight = (snapshot: Snapshot): boolean => this.readiness.hasEnded(snapshot),
    calmMs = 0,
  ): Promise<Snapshot> {
    let snapshot = await this.pause(isRight, calmMs);
    // The state may look right only because the operator has yet to react.
    if (await this.#standing.stalePodsIn(snapshot)) {
      snapshot = await this.pause(() => false, calmMs);
      await this.#standing.noteStalePods(snapshot);
    }
    const { resource } = snapshot;
    if (!resource || resource.metadata.deletionTimestamp) return snapshot;
    for (const [name, holds] of Object.entries(this.testbed.options.invariants ?? {})) {
      const problem = await (async () => holds({ ...this.#sceneOf(snapshot), resource }))().then(
        (result) => (result === false ? "" : undefined),
        messageOf,
      );
      if (problem !== undefined) throw new Violation(`The invariant "${name}" does not hold.`, { diff: problem });
    }
    return snapshot;
  }

  /** The same where it may fail for good: a child that the server finds invalid will not get better with time. */
  restOrFail(): Promise<Snapshot> {
    return this.rest((snapshot) => this.readiness.hasEnded(snapshot) || / is invalid: /.test(this.lane.failure ?? ""));
  }

  /** Waits for rest, in the state that is expected. `situation` starts the summary if it is another. */
  async expect(expected: Snapshot, situation: string, calmMs = 0): Promise<Snapshot> {
    const snapshot = await this.rest((each) => this.matches(expected, each), calmMs);
    this.assertLike(expected, snapshot, situation);
    return snapshot;
  }

  assertLike(expected: Snapshot, snapshot: Snapshot, situation: string): void {
    const differences = this.#setting.comparer.compare(this.#setting.check, expected, snapshot);
    if (differences.length === 0) return;
    const why = this.lane.failure ?? stallOf(snapshot.resource)?.message;
    throw Violation.of(situation, differences, why);
  }

  matches(expected: Snapshot, snapshot: Snapshot): boolean {
    const { comparer, check } = this.#setting;
    // An old generation's Ready looks just like the one that is awaited.
    const isCurrent = this.readiness.hasEnded(snapshot) || !snapshot.resource || !this.readiness.hasEnded(expected);
    return isCurrent && comparer.compare(check, expected, snapshot).length === 0;
  }

  /** The next scenario needs a shared support as it was. */
  #restoreLater(support: Manifest): void {
    const isSame = (each: Manifest): boolean =>
      labelOf(each) === labelOf(support) && each.metadata.namespace === support.metadata.namespace;
    const shared = this.#setting.sample.shared.find(isSame);
    if (shared) this.during({ remove: async () => this.lane.client.apply(await this.testbed.kindOf(shared), shared) });
  }

  async #discard(resource: KubeObject): Promise<void> {
    const { client } = this.lane;
    const { kind } = this.#setting.sample;
    if (!(await client.delete(kind, resource))) return;
    await eventually(async () => !(await client.get(kind, resource)), { timeout: 5 * this.pace.doubtMs }).catch(() =>
      client.patch(kind, resource, { metadata: { finalizers: null } }).catch((error) => {
        if (!hasCode(error, 404)) throw error;
      }),
    );
  }

  #snapshotOf(objects: readonly KubeObject[]): Snapshot {
    return snapshotOf(objects, this.lane.namespace, this.#setting.sample, this.lane.traffic);
  }

  async #withOutside(snapshot: Snapshot): Promise<Snapshot> {
    const outside = await this.testbed.options.outside?.(this.#sceneOf(snapshot));
    return { ...snapshot, outside: outside === undefined ? undefined : jsonCopy(outside) };
  }

  #sceneOf({ namespace, resource, children }: Snapshot): VerifyScene {
    return { namespace, name: this.#manifest.metadata.name, resource, children, client: this.lane.client };
  }
}

function refusal(what: string): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, 400, 403, 422) ? new Refused(`The API server refuses ${what}. ${error.message}`) : error;
  };
}
