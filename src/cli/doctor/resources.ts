// What the reconciled objects themselves show.
import { setTimeout as sleep } from "node:timers/promises";
import { discover, storedKinds } from "../../client/discovery.ts";
import type { ControllerDefinition } from "../../controller/define-controller.ts";
import { identityOf } from "../../controller/identity.ts";
import { isPausedFor, pauseConditionOf } from "../../controller/pause/marks.ts";
import { type CommonStatus, conditionOf } from "../../object/conditions.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf } from "../../object/metadata.ts";
import { isResource } from "../../resource/resource.ts";
import { logsCommand } from "../install/rollout.ts";
import { eventsAbout, nodesOf, troublesIn } from "../status/events.ts";
import { childKindsOf, gatherTrees } from "../status/tree.ts";
import { age } from "../text.ts";
import { type Finding, isFinding, type Patient, type Result, soon } from "./finding.ts";
import { quotaFinding } from "./quota.ts";

type Reconciled = KubeObject & { readonly status?: CommonStatus };

/** For each controller and sort of fault. The rest are counted. */
const MOST_SHOWN = 5;
const MOST_TRACED = 50;

export async function checkResources(patient: Patient, controller: ControllerDefinition): Promise<Result[]> {
  const { kind, status } = controller;
  if (isResource(kind) && !patient.crds.has(resourceName(kind))) return [];
  const { finalizer } = identityOf(patient.operator.name, controller);
  const isHeld = ({ metadata }: Reconciled): boolean =>
    Boolean(metadata.deletionTimestamp) && (status === "ready" || Boolean(metadata.finalizers?.includes(finalizer)));
  const isBehind = (object: Reconciled): boolean =>
    status === "ready" && (object.status?.observedGeneration ?? 0) < (object.metadata.generation ?? 0);
  const isFailing = (object: Reconciled): boolean => status === "ready" && failureOf(object) !== undefined;
  const isPaused = (object: Reconciled): boolean => isPausedFor(controller, object);
  const isUnanswered = (object: Reconciled): boolean =>
    status === "ready" && isPaused(object) !== (pauseConditionOf(object) !== undefined);
  const settled = await settle(
    patient,
    controller,
    (each) => isUnanswered(each) || (!isPaused(each) && (isHeld(each) || isBehind(each) || isFailing(each))),
  );
  const isActive = (object: Reconciled): boolean => !isPaused(object) && !isUnanswered(object);
  const [lasting, others] = [settled.lasting.filter(isActive), settled.others.filter(isActive)];
  // Of several controllers of one kind, the one that keeps Ready speaks for all.
  const speaks = status === "ready" || !patient.operator.controllers.some((each) => keepsReadyOf(each, kind));
  const present = lasting.filter(({ metadata }) => !metadata.deletionTimestamp);
  const judged = [...present.filter((each) => !isBehind(each)), ...(status === "ready" ? others : [])];
  const unready = judged.filter((each) => !isBehind(each) && conditionOf(each, "Ready")?.status !== "True");
  const [stalled, rest] = [unready.filter(isStalled), unready.filter((each) => !isStalled(each))];
  rest.sort((a, b) => Number(isFailing(b)) - Number(isFailing(a)));
  return [
    settled.lasting.filter(isUnanswered).map((object) => unanswered(patient, object)),
    (speaks ? settled.others.filter(isPaused) : []).map((object) => paused(object, isHeld(object), isBehind(object))),
    lasting.filter(isHeld).map((object) => held(patient, controller, object, finalizer)),
    present.filter(isBehind).map((object) => behind(patient, object)),
    stalled.map((object) => ({
      title: `${nameOf(object)} is stalled`,
      cause: said(conditionOf(object, "Stalled")),
      next: "Mend that. The operator does not try again until the resource, or something that it read, changes.",
    })),
    ...(await trace(patient, rest, new Set(lasting))),
  ].flatMap(abridged);
}

/** Gives the operator its grace. A suspect is `lasting` if it is one, in the same generation, all that time. */
async function settle(
  { client, graceMs }: Patient,
  { kind, watches }: ControllerDefinition,
  isSuspect: (object: Reconciled) => boolean,
): Promise<{ lasting: Reconciled[]; others: Reconciled[] }> {
  const { namespace, labels, fields } = watches.find(({ role }) => role === "primary")?.options ?? {};
  const list = (): Promise<Reconciled[]> =>
    client.list(kind, { namespace, allNamespaces: !namespace, labels, fields, signal: soon() });
  const idOf = ({ metadata }: Reconciled): string => `${metadata.uid} ${metadata.generation}`;
  const end = performance.now() + graceMs;
  let objects = await list();
  let lasting = objects.filter(isSuspect);
  while (performance.now() < end && lasting.some((object) => Date.now() - lastChange(object) < graceMs)) {
    await sleep(500);
    const earlier = new Set(lasting.map(idOf));
    objects = await list();
    lasting = objects.filter((object) => isSuspect(object) && earlier.has(idOf(object)));
  }
  return { lasting, others: objects.filter((object) => !isSuspect(object)) };
}

function lastChange({ metadata }: Reconciled): number {
  const edits = (metadata.managedFields ?? []).filter(({ subresource }) => subresource !== "status");
  const times = [metadata.creationTimestamp, metadata.deletionTimestamp, ...edits.map(({ time }) => time)];
  return Math.max(...times.map((time) => Date.parse(time ?? "") || 0));
}

function keepsReadyOf({ status, kind }: ControllerDefinition, other: Kind): boolean {
  return status === "ready" && resourceName(kind) === resourceName(other);
}

function paused(object: Reconciled, holdsDeletion: boolean, isBehind: boolean): Result {
  const condition = pauseConditionOf(object);
  const since = condition
    ? `has been paused for ${age(Date.now() - Date.parse(condition.lastTransitionTime))}`
    : "is paused";
  const next = `Run \`trimtab resume ${targetOf(object)}\`.`;
  if (holdsDeletion) return { title: `The deletion of ${nameOf(object)} waits`, cause: `It ${since}.`, next };
  const state = `${nameOf(object)} ${since}${isBehind ? ", and its spec is not applied yet" : ""}.`;
  return { note: [state, condition?.message, next].filter(Boolean).join(" ") };
}

function unanswered(patient: Patient, object: Reconciled): Finding {
  const { cause, next } = whyUnseen(patient, object);
  if (pauseConditionOf(object)) return { title: `${nameOf(object)} has not resumed`, cause, next };
  const title = `The pause of ${nameOf(object)} is not confirmed`;
  return { title, cause: `${cause} A reconcile may also still be running, or the operator be too old to pause.`, next };
}

function behind(patient: Patient, object: Reconciled): Finding {
  const seen = object.status?.observedGeneration;
  const gap = seen
    ? `Its status is of generation ${seen}, and its spec of ${object.metadata.generation}.`
    : "It has never been reconciled.";
  const { cause, next } = whyUnseen(patient, object);
  return { title: `The status of ${nameOf(object)} is behind its generation`, cause: `${gap} ${cause}`, next };
}

function whyUnseen({ presence }: Patient, { metadata }: Reconciled): Pick<Finding, "cause" | "next"> {
  const { deployment, watched, leader } = presence;
  if (metadata.namespace && watched.length > 0 && !watched.includes(metadata.namespace)) {
    const cause = `The operator watches only ${watched.join(", ")}.`;
    return { cause, next: "Add the namespace to `install.namespaces` and deploy again, or move the resource." };
  }
  if (!leader && !deployment?.spec?.replicas) {
    const next =
      "Start one with `trimtab run` or `trimtab deploy`. If one runs, check its context and its --namespace.";
    return { cause: "No operator seems to be running.", next };
  }
  const next = `Mend any finding above, or read ${deployment ? logsCommand(deployment) : "the operator's log"}.`;
  return { cause: "The operator is down or busy, or its --watch-label-selector leaves this out.", next };
}

function held(patient: Patient, { timeoutMs }: ControllerDefinition, object: Reconciled, ours: string): Result {
  const { finalizers = [], deletionTimestamp = "" } = object.metadata;
  const waited = Date.now() - Date.parse(deletionTimestamp);
  const title = `A finalizer is stuck on ${nameOf(object)}`;
  const since = `It was deleted ${age(waited)} ago, and ${finalizers.join(", ")} still holds it.`;
  if (!finalizers.includes(ours)) {
    const cause = `${since} That is not this operator's.`;
    return {
      title,
      cause,
      next: "Check the controller that it belongs to. For foregroundDeletion, check the children.",
    };
  }
  const ready = conditionOf(object, "Ready");
  // Deletion raises the generation, so this is what cleanup said and not the last reconcile.
  if (!ready || ready.observedGeneration !== object.metadata.generation) {
    const { cause, next } = whyUnseen(patient, object);
    return { title, cause: `${since} ${cause}`, next };
  }
  const isWaiting = !failureOf(object) && !isStalled(object);
  if (isWaiting && waited < timeoutMs) return { note: `${nameOf(object)} is cleaning up. ${said(ready)}` };
  const next = "Mend that. Taking the finalizer off by hand skips the cleanup, and leaves behind what it would remove.";
  return { title, cause: `${since} Its cleanup says ${said(ready)}`, next };
}

/** Looks below the resources that are not ready: findings, then notes. */
async function trace(
  patient: Patient,
  objects: readonly Reconciled[],
  lasting: ReadonlySet<Reconciled>,
): Promise<Result[][]> {
  const { backend, operator } = patient;
  const hasAnyKinds = objects.length > 0 && operator.controllers.some(({ applies }) => applies);
  const kinds = hasAnyKinds ? storedKinds(await discover(backend)) : childKindsOf(operator);
  const trees = await gatherTrees(backend, objects.slice(0, MOST_TRACED), kinds);
  const events = await eventsAbout(patient.client, trees);
  const results = objects.map((object, index): Result => {
    const tree = trees[index];
    const troubles = tree ? troublesIn(tree, events) : [];
    const next = `See \`trimtab status ${targetOf(object)}\`.`;
    const quota = quotaFinding(nameOf(object), object.metadata.namespace, troubles);
    if (quota) return quota;
    if (lasting.has(object)) return { title: `${nameOf(object)} keeps failing`, cause: said(failureOf(object)), next };
    const broken = tree && nodesOf(tree).findLast(({ kind, health }) => kind === "Pod" && health === "failed");
    const detail = broken ? `Pod ${broken.name}: ${broken.summary}` : said(conditionOf(object, "Ready"));
    return { note: `${nameOf(object)} is waiting (${detail}). ${next}` };
  });
  return [results.filter(isFinding), results.filter((result) => !isFinding(result))];
}

/** Findings first, so that cutting the list short never hides the only one. */
function abridged(results: readonly Result[]): Result[] {
  const shown = results.toSorted((a, b) => Number(isFinding(b)) - Number(isFinding(a))).slice(0, MOST_SHOWN);
  return results.length > MOST_SHOWN
    ? [...shown, { note: `And ${results.length - MOST_SHOWN} more like these.` }]
    : shown;
}

function failureOf(object: Reconciled): { reason: string; message: string } | undefined {
  const ready = conditionOf(object, "Ready");
  return ready?.reason === "ReconcileError" || ready?.reason === "Timeout" ? ready : undefined;
}

function isStalled(object: Reconciled): boolean {
  return conditionOf(object, "Stalled")?.status === "True";
}

function said(condition: { reason: string; message: string } | undefined): string {
  return condition ? `${condition.reason}: ${condition.message}` : "It has no Ready condition";
}

function targetOf({ kind, metadata: { name, namespace } }: KubeObject): string {
  return `${kind}/${name}${namespace ? ` -n ${namespace}` : ""}`;
}

function nameOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${keyOf(metadata)}`;
}
