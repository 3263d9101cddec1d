// The rules that every scenario is held to. A breach does not end the scenario, whose own verdict comes first.
import type { Lane } from "../cluster/lane.ts";
import type { Testbed } from "../cluster/testbed.ts";
import type { Manifest, Sample } from "../inputs/samples.ts";
import type { Violation } from "../report/verdict.ts";
import type { Comparer } from "../state/compare.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { leaksOf } from "./leaks.ts";
import { StalePods } from "./stale-pods.ts";

interface Setting {
  readonly testbed: Testbed;
  readonly sample: Sample;
  readonly comparer: Comparer;
}

export class StandingRules {
  /** All that the user has written in this trial. */
  readonly given: Manifest[];
  readonly #lane: Lane;
  readonly #setting: Setting;
  readonly #pods: StalePods;
  #stale: Violation | undefined;

  constructor(lane: Lane, setting: Setting) {
    this.#lane = lane;
    this.#setting = setting;
    this.#pods = new StalePods(lane, setting.comparer);
    this.given = [...setting.sample.supports, ...setting.sample.shared];
  }

  /** Call it at each rest. It gives nothing more once a breach has been noted. */
  async stalePodsIn(snapshot: Snapshot): Promise<Violation | undefined> {
    const { hasRealNodes, readiness } = this.#setting.testbed;
    // An operator can give a real pod the new value by talking to it.
    if (this.#stale || hasRealNodes || !snapshot.resource || readiness.whyNot(snapshot.resource)) return undefined;
    return this.#pods.find(snapshot);
  }

  async noteStalePods(snapshot: Snapshot): Promise<void> {
    this.#stale ??= await this.stalePodsIn(snapshot);
  }

  breaches(): Violation[] {
    return [this.#stale ?? [], leaksOf(this.#lane, this.given, this.#setting.comparer)].flat();
  }
}
