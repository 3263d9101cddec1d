// The status with which a run ends: the author's draft, what `summarize` adds, and the conditions of the outcome.
// Any part of the author's may be unusable. The run then fails, and the rest is written without that part, so that
// `Ready` never stays True for want of a write.
import { isSameJson, type JsonObject, jsonCopy } from "../../base/json.ts";
import { type ApiError, hasCode } from "../../client/errors.ts";
import { type Outcome, outcomeOfThrow, type Verdict, verdictOn } from "../outcome.ts";
import type { Run } from "../run/run.ts";
import { type ConditionChanges, conditionsFor } from "./conditions.ts";
import type { StatusDraft, WithStatus } from "./draft.ts";
import { writeStatusAtEnd } from "./writes.ts";

interface Conclusion {
  readonly outcome: Outcome;
  /** The resource before and after the write, if there was one. */
  readonly written?: [WithStatus, WithStatus];
}

export async function concludeStatus(run: Run, draft: StatusDraft, outcome: Outcome): Promise<Conclusion> {
  const { status, summarize, needsFinalizer } = run.controller.definition;
  if (status === "none") return { outcome };
  const deleting = run.resource.metadata.deletionTimestamp !== undefined;
  // The run's own error stays in the conditions, since its reason records whether this generation was accepted.
  const hasOwnError = outcome.type === "failed" || outcome.type === "stalled";
  let failure: Outcome | undefined;
  const verdict = (): Verdict | undefined => verdictOn((!hasOwnError && failure) || outcome, deleting, needsFinalizer);

  const orElse = (fallback: JsonObject, make: () => JsonObject): JsonObject => {
    try {
      const made = make();
      return isSameJson(made, fallback) ? fallback : draft.checked(made);
    } catch (error) {
      failure ??= outcomeOfThrow(error);
      return fallback;
    }
  };
  const summarized = (fields: JsonObject): JsonObject => {
    const told = verdict();
    if (!summarize || !told) return fields;
    return orElse(fields, () => {
      const copy = jsonCopy(fields);
      summarize(copy, told);
      return copy;
    });
  };
  const write = (fields: JsonObject, authors: ConditionChanges = new Map()): Promise<Conclusion["written"]> => {
    const told = status === "ready" ? verdict() : undefined;
    const automatic = told ? conditionsFor(told) : [];
    // A `Ready` that the author set stands, unless something failed that the author could not know of.
    const conditions = new Map([...automatic, ...authors, ...(failure ? automatic : [])]);
    const { generation } = draft;
    return writeStatusAtEnd(run, { fields: draft.patchTo(fields), conditions, generation, observed: Boolean(told) });
  };
  const ifRefused =
    (writeLess: () => Promise<Conclusion["written"]>) =>
    (error: unknown): Promise<Conclusion["written"]> => {
      if (!isRefusal(error)) throw error;
      failure ??= { type: "failed", reason: "StatusRefused", message: error.message, error };
      return writeLess();
    };

  const { saved, unsaved } = draft;
  const written = await write(summarized(orElse(saved, () => unsaved.fields)), unsaved.conditions)
    .catch(ifRefused(() => write(summarized(saved), unsaved.conditions)))
    .catch(ifRefused(() => write(summarized(saved))))
    .catch(ifRefused(() => write(saved)));
  if (outcome.type !== "failed") return { outcome: failure ?? outcome, written };
  if (failure && "error" in failure) run.log.warn("A part of the status was not written", { error: failure.error });
  return { outcome, written };
}

/** Whether a status with less in it might be accepted. An object that is too large for etcd is answered with a 500. */
export function isRefusal(error: unknown): error is ApiError {
  return hasCode(error, 400, 403, 413, 422) || (hasCode(error, 500) && /too large|larger than max/.test(error.message));
}
