// What happens in place of a run while a resource is paused, and before the first run afterwards.
//
// Guarantees:
// 1. Once `Paused` is True, no `reconcile` or `cleanup` of this process is at work on the resource, unless its
//    controller has `pausing: false`. A run that was under way has ended by itself.
// 2. `Paused` goes before the next run of the controller that keeps `Ready` begins.
// 3. Nothing here says that a generation was observed or accepted. `run/admission.ts` judges that by
//    `observedGeneration`, `Stalled` and a `Reconciling` that tells of a failed admission, so those stay as they are.
import { type JsonObject, jsonCopy } from "../../base/json.ts";
import { isOutage } from "../../client/errors.ts";
import { conditionOf } from "../../object/conditions.ts";
import { isResource } from "../../resource/resource.ts";
import type { ControllerDefinition } from "../define-controller.ts";
import { AdmissionError, type Outcome, outcomeOfThrow, Waiting } from "../outcome.ts";
import { hasFinalizer } from "../run/finalizer.ts";
import type { Run } from "../run/run.ts";
import { type Ending, giveUp, takeSteps } from "../run/steps.ts";
import { isRefusal } from "../status/conclusion.ts";
import type { ConditionState } from "../status/conditions.ts";
import { StatusDraft, type WithStatus } from "../status/draft.ts";
import { writeStatusAtEnd, writeStatusNow } from "../status/writes.ts";
import {
  hasPauseFinalizer,
  PAUSE_ANNOTATION,
  PAUSE_FINALIZER,
  PAUSE_REASONS,
  PAUSED,
  pauseConditionOf,
} from "./marks.ts";

/** Another party's objects get no finalizer for a pause alone, since that would take the right to edit them all. */
export function holdsPausedDeletions({ kind, status, pausing }: ControllerDefinition): boolean {
  return pausing !== false && status === "ready" && isResource(kind);
}

/** Calls none of the author's functions but `summarize`. `wake` is called if it has to wait for another controller. */
export async function stayPaused(run: Run, wake: (cause: string) => void): Promise<Ending> {
  const { definition, env } = run.controller;
  try {
    const unheld = await holdDeletion(run).then(() => undefined, outcomeOfThrow);
    if (unheld?.type === "conflict") return giveUp(run, unheld);
    const state = pausedState(run, unheld);
    const others = definition.status === "ready" ? env.runsUnderWay?.endOf(run.resource.metadata.uid) : undefined;
    if (others) void others.then(wake.bind(undefined, "another controller's run ended"));
    else await announce(run, state);
    if (unheld) return giveUp(run, unheld);
    return { outcome: new Waiting(PAUSED, state.message), settled: Promise.resolve() };
  } catch (error) {
    return giveUp(run, outcomeOfThrow(error));
  } finally {
    run.calls.end();
  }
}

/** Whether a pause has left something that this controller must take away. */
export function isResuming({ controller, resource }: Run): boolean {
  return controller.definition.status === "ready" && Boolean(hasPauseFinalizer(resource) || pauseConditionOf(resource));
}

/** The run itself may be long, so the marks of the pause go first, in writes of their own. */
export async function resume(run: Run): Promise<Ending> {
  try {
    if (hasPauseFinalizer(run.resource)) {
      const finalizers = run.resource.metadata.finalizers?.filter((name) => name !== PAUSE_FINALIZER) ?? [];
      await run.patchMetadata({ finalizers });
      if (run.resource.metadata.deletionTimestamp && finalizers.length === 0) return giveUp(run, { type: "done" });
    }
    if (pauseConditionOf(run.resource)) await withdraw(run);
  } catch (error) {
    return giveUp(run, outcomeOfThrow(error));
  }
  return takeSteps(run);
}

async function holdDeletion(run: Run): Promise<void> {
  const { deletionTimestamp, finalizers = [] } = run.resource.metadata;
  if (deletionTimestamp || isHeld(run) || !holdsPausedDeletions(run.controller.definition)) return;
  await run.patchMetadata({ finalizers: [...finalizers, PAUSE_FINALIZER] });
}

function isHeld(run: Run): boolean {
  return hasFinalizer(run) || hasPauseFinalizer(run.resource);
}

function pausedState(run: Run, unheld: Outcome | undefined): ConditionState {
  const holdsDeletion = run.resource.metadata.deletionTimestamp !== undefined && isHeld(run);
  const sentences = [
    `${holdsDeletion ? "The deletion waits" : "Nothing is reconciled"} until the annotation ${PAUSE_ANNOTATION} is removed.`,
    settingsOf(run).message,
    unheld && "A deletion would not wait, because the operator could not add a finalizer. Its log says why.",
  ];
  const reason = holdsDeletion ? PAUSE_REASONS.deleting : PAUSE_REASONS.present;
  return { status: "True", reason, message: sentences.filter(Boolean).join(" ") };
}

async function announce(run: Run, { reason, message }: ConditionState): Promise<void> {
  const { controller, memory, resource, log } = run;
  const { status, kind } = controller.definition;
  // Without a status, only this process's memory tells a new pause from one that it found when it started.
  let isNews = !isResource(kind) && memory.pauseReason !== reason && memory.hasRunBefore;
  if (status === "ready") {
    isNews = pauseConditionOf(resource)?.reason !== reason;
    await writePausedStatus(run, { status: "True", reason, message });
  }
  if (memory.pauseReason !== reason) log.info(`Paused: ${message}`);
  memory.pauseReason = reason;
  const type = reason === PAUSE_REASONS.deleting ? "Warning" : "Normal";
  if (isNews) await controller.events.record(resource, { type, reason, message });
}

/** Nobody is looking after the resource, so whether it is ready is unknown. */
async function writePausedStatus(run: Run, paused: ConditionState): Promise<void> {
  const resource: WithStatus = run.resource;
  const unknown: ConditionState = { status: "Unknown", reason: PAUSED, message: paused.message };
  const conditions = new Map<string, ConditionState | undefined>([["Ready", unknown]]);
  for (const type of settingsOf(run).conditions ?? []) if (conditionOf(resource, type)) conditions.set(type, unknown);
  if (conditionOf(resource, "Reconciling")?.reason !== AdmissionError.reason) conditions.set("Reconciling", undefined);
  conditions.set(PAUSED, paused);
  // `kubectl wait` ignores a condition of an earlier generation.
  const change = { conditions, generation: resource.metadata.generation, generationOnlyFor: [PAUSED] };
  try {
    await writeStatusAtEnd(run, { ...change, fields: summaryOf(run, paused.message) });
  } catch (error) {
    if (isOutage(error) && !isRefusal(error)) throw error;
    // The author's part may be what is wrong, and `Ready` must not stay True because of it.
    if (await writeStatusAtEnd(run, { ...change, fields: {} }))
      run.log.warn("A part of the status was not written", { error });
  }
}

/** A patch of the fields that `summarize` sets, so that a phase does not go on saying that all is well. */
function summaryOf(run: Run, message: string): JsonObject {
  const draft = new StatusDraft(run);
  const fields = jsonCopy(draft.saved);
  const deleting = run.resource.metadata.deletionTimestamp !== undefined;
  const verdict = { type: "waiting", reason: PAUSED, message, interrupted: true, deleting } as const;
  run.controller.definition.summarize?.(fields, verdict);
  return draft.patchTo(draft.checked(fields));
}

async function withdraw(run: Run): Promise<void> {
  const stored = (run.resource as WithStatus).status?.conditions ?? [];
  const { message } = pauseConditionOf(run.resource) ?? {};
  const conditions = new Map<string, ConditionState | undefined>();
  // They are found by what they say, since this version of the controller may list others than the one that paused.
  for (const each of stored) if (each.message === message) conditions.set(each.type, undefined);
  conditions.set("Ready", { status: "Unknown", reason: "Resumed", message: "The pause has ended." });
  run.resource = await writeStatusNow(run, { fields: {}, conditions, generation: undefined });
}

function settingsOf({ controller }: Run): Exclude<ControllerDefinition["pausing"], false | undefined> {
  return controller.definition.pausing || {};
}
