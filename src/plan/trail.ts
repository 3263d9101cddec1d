// What the code has done in a plan, and on behalf of which resource.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Kind } from "../object/kind.ts";
import type { KubeObject, ObjectKey } from "../object/metadata.ts";

/** One object in one cluster. */
export interface Spot {
  /** The same in every plan. */
  readonly id: string;
  /** Empty for the operator's own cluster. */
  readonly cluster: string;
  readonly kind: Kind;
  readonly key: ObjectKey;
}

/** All that one resource's runs have done to one object. */
export interface Touch {
  readonly before: KubeObject | undefined;
  after: KubeObject | undefined;
  /** The body of the last request. */
  asked?: unknown;
  /** Why the API server could not judge the change. */
  unchecked?: string;
  /** It was deleted without its pods. */
  orphans?: boolean;
  /** It was first written after the plan had taken a rollout to have succeeded. */
  readonly afterRollout: boolean;
}

/** What is known of one resource, from all of its controllers. */
export class Trail {
  readonly touches = new Map<Spot, Touch>();
  /** The writes that the API server refused, unless a later one to that object went through. */
  readonly refusals = new Map<Spot, string>();
  /** Why a part of it could not be planned. */
  readonly unknowns = new Set<string>();
  /** What the author chose not to plan. */
  readonly omissions = new Set<string>();
  /** The rules that the stored resource breaks. */
  brokenRules: readonly string[] = [];
  hasCalledOutside = false;
  hasRolledOut = false;
}

/** Thrown into the author's code in place of a call that a plan does not make. */
export class NotInPlan extends Error {
  override readonly name = "NotInPlan";
}

/** One run, or `setup`. */
export class Step {
  readonly trail: Trail;
  /** The new value of each field that it changed, by object and path. Times that only moved on are left out. */
  readonly stirred = new Map<string, unknown>();
  hasChangedObjects = false;
  readonly writes: Promise<unknown>[] = [];
  /** Set once the run has been given an answer that a real one would not get. What it does next means nothing. */
  cut: NotInPlan | undefined;
  readonly whenCut: Promise<void>;
  #onCut = (): void => {};

  constructor(trail: Trail) {
    this.trail = trail;
    this.whenCut = new Promise((resolve) => {
      this.#onCut = resolve;
    });
  }

  run<T>(work: () => T): T {
    return steps.run(this, work);
  }

  /** `why` is a sentence. */
  cutShort(why: string): NotInPlan {
    const error = new NotInPlan(why);
    if (!this.cut) this.trail.unknowns.add(why);
    this.cut ??= error;
    this.#onCut();
    return error;
  }
}

const steps = new AsyncLocalStorage<Step>();

/** Stands for the code that runs when the operator's modules are loaded. */
export const loading = new Step(new Trail());

export function currentStep(): Step {
  return steps.getStore() ?? loading;
}

/** Records the refusal before the author's code can catch it. `what` follows "tried to". */
export function refuse(what: string): NotInPlan {
  return currentStep().cutShort(`It tried to ${what}, which a plan refuses.`);
}

/** For a call that does not go through `ctx`, whose result the author's code may keep for other resources. */
export function refuseOutside(what: string): NotInPlan {
  currentStep().trail.hasCalledOutside = true;
  return refuse(what);
}
