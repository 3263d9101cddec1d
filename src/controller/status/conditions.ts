import { extended } from "../../base/json.ts";
import { type Condition, timestamp } from "../../object/conditions.ts";
import type { Verdict } from "../outcome.ts";

const LONGEST_MESSAGE = 4096;

export type ConditionState = Pick<Condition, "status" | "reason" | "message">;
/** By type. `undefined` removes the condition. */
export type ConditionChanges = ReadonlyMap<string, ConditionState | undefined>;

/** The kstatus conditions. `Reconciling` and `Stalled` are present only while true. */
export function conditionsFor({ type, reason, message, deleting }: Verdict): ConditionChanges {
  const active: ConditionState = { status: "True", reason, message };
  return new Map([
    ["Ready", { status: type === "done" && !deleting ? "True" : "False", reason, message }],
    ["Reconciling", type === "waiting" || type === "failed" ? active : undefined],
    ["Stalled", type === "stalled" ? active : undefined],
  ]);
}

/** Keeps the order, others' conditions, and each time of transition unless the status changes. */
export function withChanges(
  stored: readonly Condition[],
  changes: ConditionChanges,
  generationOver: (stored: number | undefined, type: string) => number | undefined,
  now: Date,
  fit: (condition: Condition, old: Condition | undefined) => Condition = (condition) => condition,
): Condition[] {
  const conditions = new Map(stored.map((condition) => [condition.type, condition]));
  for (const [type, state] of changes) {
    const old = conditions.get(type);
    if (!state) {
      conditions.delete(type);
      continue;
    }
    const generation = generationOver(old?.observedGeneration, type);
    const changed = {
      type,
      ...state,
      message: state.message.slice(0, LONGEST_MESSAGE).toWellFormed(),
      lastTransitionTime: old?.status === state.status ? old.lastTransitionTime : timestamp(now),
      ...(generation === undefined ? {} : { observedGeneration: generation }),
    };
    conditions.set(type, fit(extended(old ?? {}, changed), old));
  }
  return [...conditions.values()];
}
