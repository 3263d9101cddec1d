// What the reconcile loop needs of tracing. `operator/tracing/` provides it, and only when traces are on.
import type { LogFields } from "../../base/logger.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { Outcome } from "../outcome.ts";

export interface RunResult {
  readonly outcome: Outcome;
  /** Resolves when the author's function has ended, which after a time-out may be never. */
  readonly settled: Promise<unknown>;
  readonly writes: readonly string[];
  readonly nextRunInMs: number | undefined;
  /** The ids of the run's span. */
  readonly logFields?: LogFields;
}

interface RunStart {
  readonly definition: { readonly name: string; readonly kind: Kind };
  /** Undefined if it is gone. */
  readonly resource: KubeObject | undefined;
  /** The same object for all runs of one resource. */
  readonly memory: { readonly isPaused: boolean; isRequeueDue(now: number): boolean };
  readonly causes: readonly string[];
  readonly now: number;
}

export interface RunTracer {
  run(start: RunStart, runOnce: () => Promise<RunResult | undefined>): Promise<RunResult | undefined>;
  /** Is shown what each `ctx` call returns, before the author's code is. */
  readonly onResult: (result: unknown) => void;
}
