// Runs from one spec to another. `history` and `effect` look at the same ones, so each is run once.
import { isDeepStrictEqual } from "node:util";
import { canonicalJson } from "../../base/json.ts";
import { INVALID_SPEC } from "../../controller/run/admission.ts";
import type { Manifest } from "../inputs/samples.ts";
import type { CheckName } from "../options.ts";
import { Refused, Violation } from "../report/verdict.ts";
import { type Snapshot, stallOf } from "../state/snapshot.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";

export interface Transition {
  readonly before: Snapshot;
  /** Undefined if the API server refused the change. */
  readonly after: Snapshot | undefined;
  /** The error with which the reconcile keeps failing after the change. */
  readonly failure?: string;
  readonly steps: readonly string[];
}

export class Transitions {
  readonly #subject: Subject;
  readonly #known = new Map<string, Promise<Transition>>();
  readonly #starts = new Map<string, Snapshot>();

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** How the spec ends when it is created, if a transition has started from it. */
  startedAs(manifest: Manifest): Snapshot | undefined {
    return this.#starts.get(canonicalJson(manifest));
  }

  /** `expected` is how `to` ends alone, if that is known. */
  run(check: CheckName, from: Manifest, to: Manifest, isPatient: boolean, expected?: Snapshot): Promise<Transition> {
    const key = canonicalJson([from, to]);
    const known = isPatient ? undefined : this.#known.get(key);
    if (known) return known;
    const subject = this.#subject;
    const goal = expected ?? (isDeepStrictEqual(to, subject.sample.manifest) ? subject.endOf("create") : undefined);
    const running = subject.trial(check, isPatient, async (trial) => {
      const before = await created(trial, from);
      this.#starts.set(canonicalJson(from), before);
      try {
        await trial.change(to);
      } catch (error) {
        if (error instanceof Refused) return { before, after: undefined, steps: trial.steps };
        throw error;
      }
      const after = await trial.rest((snapshot) =>
        goal ? trial.matches(goal, snapshot) : trial.readiness.hasEnded(snapshot),
      );
      return { before, after: valid(after), failure: trial.lane.failure, steps: trial.steps };
    });
    this.#known.set(key, running);
    return running;
  }
}

/** An operator may rightly keep trying for something that a generated spec names. */
const ABSENT = /not found|does not exist|no such/i;

/** Wherever a generated spec is created, the reconcile must not fail for ever. */
export async function created(trial: Trial, manifest: Manifest): Promise<Snapshot> {
  await trial.create(manifest);
  const snapshot = valid(await trial.restOrFail());
  const { failure } = trial.lane;
  if (failure === undefined || stallOf(snapshot.resource)) return snapshot;
  if (ABSENT.test(failure) && !/is invalid/.test(failure))
    throw new Refused(`The generated spec names something that is not there. ${failure.slice(0, 160)}`);
  throw new Violation("The schema accepts a spec with which the reconcile fails again and again.", {
    check: "specs",
    diff: failure,
    signature: failure.replace(/"[^"]*"|\d+/g, ""),
  });
}

function valid(snapshot: Snapshot): Snapshot {
  const stall = stallOf(snapshot.resource);
  if (stall?.reason === INVALID_SPEC) throw new Refused(`The generated spec is invalid: ${stall.message}`);
  return snapshot;
}
