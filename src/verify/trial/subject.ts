// A sample, and what the operator makes of it when nothing is disturbed.
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../base/errors.ts";
import { canonicalJson } from "../../base/json.ts";
import { applyMergePatch } from "../../base/merge-patch.ts";
import { hasCode } from "../../client/errors.ts";
import { INVALID_SPEC } from "../../controller/run/admission.ts";
import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import type { Testbed } from "../cluster/testbed.ts";
import { shuffled } from "../inputs/random.ts";
import type { Manifest, Sample } from "../inputs/samples.ts";
import { type Field, isScalar, Specs } from "../inputs/specs.ts";
import { CHECKS, type CheckName } from "../options.ts";
import { Refused, Violation } from "../report/verdict.ts";
import { Comparer, differences } from "../state/compare.ts";
import type { Readiness } from "../state/readiness.ts";
import { isGone, labelOf, type Snapshot, stallOf } from "../state/snapshot.ts";
import { runTrial } from "./run-trial.ts";
import { findScaled } from "./scaled.ts";
import type { Trial } from "./trial.ts";

const STAGES = ["create", "change", "scale", "scale-back", "delete"] as const;
export type Stage = (typeof STAGES)[number];

export interface Passage {
  readonly snapshot: Snapshot;
  readonly requests: readonly ProxiedRequest[];
}

/** An undisturbed run. It lacks the stages for which no change was found. */
export type Life = { readonly blank: Snapshot } & Record<"create" | "delete", Passage> &
  Partial<Record<Stage, Passage>>;

const CHANGES_TRIED = 4;
const MOST_BREACHES = 8;

export class Subject {
  readonly testbed: Testbed;
  readonly sample: Sample;
  readonly seed: number;
  readonly comparer: Comparer;
  readonly readiness: Readiness;
  readonly specs: Specs;
  /** The sample after its change. */
  changed: Manifest | undefined;
  /** The sample with more or fewer objects. Adding and removing them takes several steps, which can be interrupted. */
  #scaled: Manifest | undefined;
  /** The breaches of the undisturbed runs, which only their own check reports. */
  readonly #usualBreaches = new Set<string>();
  /** The latest is the one to compare with. */
  readonly lives: Life[] = [];
  readonly #answers = new Map<string, Promise<boolean>>();
  #relearning: Promise<void> | undefined;

  constructor(testbed: Testbed, sample: Sample, seed: number) {
    this.testbed = testbed;
    this.sample = sample;
    this.seed = seed;
    this.comparer = new Comparer(testbed.options.exempt ?? [], (name) =>
      testbed.kinds.some(({ kind }) => kind === name),
    );
    this.readiness = testbed.readiness;
    this.specs = new Specs(sample, seed, testbed.options.values, (manifest) => this.#isAccepted(manifest));
  }

  get life(): Life {
    return this.lives.at(-1) as Life;
  }

  get stages(): Stage[] {
    const isRepeat = (stage: Stage): boolean => stage === "scale" && isDeepStrictEqual(this.#scaled, this.changed);
    return STAGES.filter((stage) => this.lives.every((life) => life[stage]) && !isRepeat(stage));
  }

  endOf(stage: Stage): Snapshot {
    return (this.life[stage] as Passage).snapshot;
  }

  trial<T>(check: CheckName, isPatient: boolean, script: (trial: Trial) => Promise<T>): Promise<T> {
    const { testbed, sample, comparer } = this;
    const { checks = CHECKS } = testbed.options;
    const isNews = ({ check: rule = check, signature }: Violation): boolean =>
      rule === check || (checks.includes(rule) && !this.#usualBreaches.has(signature));
    return runTrial({ testbed, sample, comparer, check, isPatient }, async (trial) => {
      const result = await script(trial);
      const [first, ...more] = trial.breaches.filter(isNews);
      if (!first) return result;
      const diffs = [first, ...more].filter((each) => each.check === first.check).map(({ diff }) => diff);
      throw new Violation(first.message, { ...first, diff: [...new Set(diffs)].slice(0, MOST_BREACHES).join("\n") });
    });
  }

  /** Does what a user does at this stage. */
  act(trial: Trial, stage: Stage): Promise<void> {
    if (stage === "create" || stage === "delete") return trial[stage]();
    const specs = { change: this.changed, scale: this.#scaled, "scale-back": this.sample.manifest };
    return trial.change(specs[stage] as Manifest);
  }

  /** Takes the sample to where this stage begins. */
  async leadUpTo(trial: Trial, stage: Stage): Promise<Snapshot> {
    if (stage === "create") return trial.blank;
    await trial.create();
    const created = await trial.rest((snapshot) => trial.matches(this.endOf("create"), snapshot));
    if (stage !== "scale-back") return created;
    await this.act(trial, "scale");
    return trial.rest((snapshot) => trial.matches(this.endOf("scale"), snapshot));
  }

  /** Finds a change, and records two undisturbed runs. */
  async record(isPatient: boolean): Promise<void> {
    this.lives.length = 0;
    const { testbed, sample, comparer } = this;
    this.#scaled = await findScaled({ testbed, sample, comparer, check: "settles", isPatient }, this.specs);
    const given = this.#givenChange();
    this.changed = given;
    if (!given) {
      for await (const candidate of this.#changes()) {
        this.changed = candidate;
        const life = await this.#live(isPatient, false).catch((error) => {
          if (!(error instanceof Refused)) throw error;
        });
        if (life && this.#isTelling(life)) this.lives.push(life);
        if (this.lives.length > 0) break;
        this.changed = undefined;
      }
    }
    const missing = Array.from({ length: 2 - this.lives.length }, () => this.#live(isPatient, true));
    // Both have ended before a failure takes the cluster away.
    await Promise.allSettled(missing);
    for (const life of missing) this.#add(await life);
  }

  /** Before a finding is believed, what it is compared with is recorded once more, and slowly. */
  relearn(): Promise<void> {
    this.#relearning ??= this.#live(true, true).then((life) => this.#add(life));
    return this.#relearning;
  }

  #add(life: Life): void {
    for (const stage of STAGES) {
      const [before, now] = [this.lives.at(-1)?.[stage], life[stage]];
      if (before && now) this.comparer.learn(before.snapshot, now.snapshot);
    }
    this.lives.push(life);
  }

  async #live(isPatient: boolean, isFresh: boolean): Promise<Life> {
    const life = await this.#undisturbed(isPatient, isFresh || isPatient, async (trial, pass): Promise<Life> => {
      const create = await pass("create").catch((error) => {
        throw error instanceof Refused ? new UsageError(error.message) : error;
      });
      this.#assertWorks(trial, create.snapshot);
      const change = this.changed && (await pass("change"));
      return { blank: trial.blank, create, change, delete: await pass("delete") };
    });
    if (!this.#scaled) return life;
    return this.#undisturbed(isPatient, isPatient, async (_, pass) => {
      const ifAllowed = (stage: Stage): Promise<Passage | undefined> =>
        pass(stage).catch((error) => (error instanceof Refused ? undefined : Promise.reject(error)));
      await pass("create");
      const scale = await ifAllowed("scale");
      return { ...life, scale, "scale-back": scale && (await ifAllowed("scale-back")) };
    });
  }

  #undisturbed<T>(
    isPatient: boolean,
    isFresh: boolean,
    script: (trial: Trial, pass: (stage: Stage) => Promise<Passage>) => Promise<T>,
  ): Promise<T> {
    const { testbed, sample, comparer } = this;
    return runTrial({ testbed, sample, comparer, check: "settles", isPatient, isFresh }, async (trial) => {
      const result = await script(trial, async (stage) => {
        const { requests } = trial.lane.proxy;
        const first = requests.length;
        await this.act(trial, stage);
        const snapshot = await trial.rest(stage === "delete" ? isGone : undefined);
        // Other frameworks send Events in the background, one for each run, and no state depends on them.
        const matters = ({ resource }: ProxiedRequest): boolean => resource !== "events" || testbed.facts.isTrimtab;
        return { snapshot, requests: requests.slice(first).filter(matters) };
      });
      for (const { signature } of trial.breaches) this.#usualBreaches.add(signature);
      return result;
    });
  }

  #assertWorks({ lane }: Trial, { resource }: Snapshot): void {
    const stall = stallOf(resource);
    if (stall?.reason === INVALID_SPEC)
      throw new UsageError(`The sample ${labelOf(this.sample.manifest)} is invalid: ${stall.message}`);
    const { failure } = lane;
    if (failure !== undefined) throw new Violation("The reconcile fails again and again.", { diff: failure });
  }

  /** The change ends as well as the sample does, and alters more than the resource. */
  #isTelling({ create, change }: Life): boolean {
    const [before, after] = [create.snapshot, (change as Passage).snapshot];
    if (stallOf(after.resource) || (this.readiness.isReady(before.resource) && this.readiness.whyNot(after.resource)))
      return false;
    const altered = differences(this.comparer.stateOf(before), this.comparer.stateOf(after));
    return altered.some(({ object }) => object !== labelOf(this.sample.manifest));
  }

  #givenChange(): Manifest | undefined {
    const { manifest } = this.sample;
    const changes = new Map(Object.entries(this.testbed.options.changes ?? {}));
    const patch = changes.get(manifest.metadata.name) ?? changes.get(manifest.kind);
    return patch && (applyMergePatch(manifest, patch) as Manifest);
  }

  /** First the fields that the sample sets, and of those the ones that cannot name something that must exist. */
  async *#changes(): AsyncGenerator<Manifest> {
    const { specs, sample } = this;
    const rank = (field: Field): number => {
      const value = specs.valueIn(sample.manifest, field);
      const isSafe =
        typeof value !== "string" || this.testbed.options.values?.[field.name] || !this.testbed.hasRealNodes;
      return (value === undefined ? 2 : 0) + (isSafe && isScalar(field.schema) ? 0 : 1);
    };
    const fields = shuffled(this.seed, specs.fields, ({ name }) => `change ${name}`).sort((a, b) => rank(a) - rank(b));
    let tried = 0;
    for (const field of fields.filter(({ isParent }) => !isParent)) {
      const [variant] = await specs.variants(sample.manifest, field, 1);
      if (!variant) continue;
      yield variant;
      if (++tried === CHANGES_TRIED) return;
    }
  }

  #isAccepted(manifest: Manifest): Promise<boolean> {
    const key = canonicalJson(manifest);
    // Another resource of that name may exist, and then the spec has passed validation.
    const answer =
      this.#answers.get(key) ??
      this.testbed.cluster.client.create(this.sample.kind, manifest, { dryRun: true }).then(
        () => true,
        (error) => {
          if (hasCode(error, 400, 403, 409, 422)) return error.code === 409;
          throw error;
        },
      );
    this.#answers.set(key, answer);
    return answer;
  }
}
