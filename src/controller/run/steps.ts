// The steps of one run, in order: the author's `reconcile` or `cleanup`, then the status, then events and the log.
import { deepFreeze } from "../../base/json.ts";
import { unlessAborted } from "../../base/signals.ts";
import { ApiError, ConnectionError, isOutage } from "../../client/errors.ts";
import { conditionOf } from "../../object/conditions.ts";
import { gatherChildren } from "../children/gather.ts";
import { noteOrphaning } from "../children/orphaning.ts";
import { removeUnreferenced } from "../children/prune.ts";
import type { AnyContext } from "../define-controller.ts";
import { type Outcome, outcomeOfThrow, type Result, TimeoutError, Waiting } from "../outcome.ts";
import { concludeStatus } from "../status/conclusion.ts";
import { StatusDraft, type WithStatus } from "../status/draft.ts";
import { admitForCleanup, admitForReconcile } from "./admission.ts";
import { createContext } from "./create-context.ts";
import type { Notice } from "./event-recorder.ts";
import { addFinalizer, hasFinalizer, otherFinalizers, releaseFinalizer } from "./finalizer.ts";
import type { Run } from "./run.ts";

const DONE: Outcome = { type: "done" };

export interface Ending {
  readonly outcome: Outcome;
  /** Resolves when the author's function has ended, which after a time-out may be never. */
  readonly settled: Promise<unknown>;
}

export async function takeSteps(run: Run): Promise<Ending> {
  const { definition, env, events } = run.controller;
  const deleting = run.resource.metadata.deletionTimestamp !== undefined;
  // There is nothing to clean up, but a summary that does not mention the deletion would be out of date.
  const onlySummarizes = deleting && definition.summarize && !definition.needsFinalizer && !hasFinalizer(run);
  if (deleting && !hasFinalizer(run) && !onlySummarizes) {
    run.calls.end();
    return { outcome: DONE, settled: Promise.resolve() };
  }
  const status = new StatusDraft(run);
  const recording: Promise<void>[] = [];
  const notify = (notice: Notice): void => void recording.push(events.record(run.resource, notice));
  const settled = onlySummarizes
    ? Promise.resolve(DONE)
    : (deleting ? cleanUp : reconcile)(run, createContext(run, status, notify)).catch(outcomeOfThrow);
  let outcome = await unlessAborted(settled, run.calls.signal).catch(outcomeOfThrow);
  run.calls.end();
  if (env.abort.aborted) return { outcome, settled };

  try {
    const isGone = deleting && outcome.type === "done" && otherFinalizers(run).length === 0;
    const concluded = isGone ? undefined : await concludeStatus(run, status, outcome);
    outcome = concluded?.outcome ?? outcome;
    const notice = noticeOf(run, outcome, concluded?.written);
    if (notice) notify(notice);
  } catch (error) {
    // The status does not show the function's outcome, so the run must be repeated.
    if (outcome.type !== "failed") outcome = outcomeOfThrow(error);
    else if (!isOutage(error)) run.log.warn("The status was not written", { error });
  }
  logFailure(run, outcome);
  logStall(run, outcome);
  await Promise.all(recording);
  return { outcome, settled };
}

/** Ends a run that cannot start, as when the caches may lack one of the resource's earlier writes. */
export function giveUp(run: Run, failure: Outcome): Ending {
  run.calls.end();
  if (!run.controller.env.abort.aborted) logFailure(run, failure);
  return { outcome: failure, settled: Promise.resolve() };
}

async function reconcile(run: Run, ctx: AnyContext): Promise<Outcome> {
  const { definition, env } = run.controller;
  // This comes first, since any status that is written without `Stalled` says that this generation was accepted.
  const admitted = await admitForReconcile(run);
  if (definition.needsFinalizer) await addFinalizer(run);
  await gatherChildren(run);
  const { finalizers, resourceVersion } = run.resource.metadata;
  const resource = deepFreeze(
    finalizers ? { ...admitted, metadata: { ...admitted.metadata, finalizers, resourceVersion } } : admitted,
  );
  return callAuthor(run, () => definition.reconcile(resource, ctx, env.deps));
}

async function cleanUp(run: Run, ctx: AnyContext): Promise<Outcome> {
  const { definition, env } = run.controller;
  await gatherChildren(run);
  const orphaning = await noteOrphaning(run);
  run.ledger.orphaning = orphaning;
  const resource = await admitForCleanup(run);
  const outcome = await callAuthor(run, () => definition.cleanup?.(resource, { ...ctx, orphaning }, env.deps));
  if (outcome.type !== "done") return outcome;
  await definition.applies?.["~remove"](run);
  if (!orphaning) await removeUnreferenced(run);
  await releaseFinalizer(run);
  return DONE;
}

/** Calls the author's function, and waits for every `ctx` call that it started. */
async function callAuthor(run: Run, handler: () => Promise<Result> | Result): Promise<Outcome> {
  let result: Result;
  try {
    run.calls.begin();
    result = await handler();
  } catch (error) {
    await run.calls.drain().catch(() => {});
    throw error;
  }
  await run.calls.drain();
  if (run.ledger.pruneManifests) await run.ledger.pruneManifests();
  return result instanceof Waiting ? result : (run.ledger.shortfall ?? DONE);
}

function noticeOf(run: Run, outcome: Outcome, written: [WithStatus, WithStatus] | undefined): Notice | undefined {
  const keepsReady = run.controller.definition.status === "ready";
  // A stalled resource runs again at each start of the operator, which is not worth another event.
  if (outcome.type === "failed" || (outcome.type === "stalled" && (written || !keepsReady))) {
    return { type: "Warning", reason: outcome.reason, message: outcome.message };
  }
  const [before, after] = (written ?? []).map((resource) => conditionOf(resource, "Ready"));
  if (!keepsReady || after?.status !== "True" || before?.status === "True") return undefined;
  return { type: "Normal", reason: after.reason, message: after.message };
}

/** Logs each cause once, because `ctx.requeueAfter` may poll a stalled resource for days. */
function logStall({ log, memory }: Run, outcome: Outcome): void {
  const stall = outcome.type === "stalled" ? outcome : undefined;
  if (stall && stall.message !== memory.stalledFor) log.warn(`Stalled: ${stall.message}`, { reason: stall.reason });
  memory.stalledFor = stall?.message;
}

function logFailure({ log, controller }: Run, outcome: Outcome): void {
  if (outcome.type !== "failed") return;
  const { error, message } = outcome;
  // The watches have already logged the outage, once for all resources.
  if (isOutage(error) && isOutage(controller.env.home.caches.problem)) return;
  const explainsItself = error instanceof ApiError || error instanceof ConnectionError || error instanceof TimeoutError;
  log.error(`Reconcile failed: ${message}`, explainsItself ? {} : { error });
}
