// Turns a run's changes into a patch of the status, and sends it.
import type { JsonObject } from "../../base/json.ts";
import { applyMergePatch, createMergePatch } from "../../base/merge-patch.ts";
import type { Client } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import type { CommonStatus, Condition } from "../../object/conditions.ts";
import { isNewer, type KubeObject } from "../../object/metadata.ts";
import { fitCondition, fitGeneration } from "../../resource/own-status.ts";
import { isResource } from "../../resource/resource.ts";
import type { ControllerParts, Run } from "../run/run.ts";
import { type ConditionChanges, withChanges } from "./conditions.ts";

const ATTEMPTS = 5;

/** The controllers whose kind has a `status.observedGeneration` that takes no number, as Argo's Rollout does. */
const refusedGeneration = new WeakSet<ControllerParts>();

export interface StatusChange {
  /** A merge patch. */
  readonly fields: JsonObject;
  readonly conditions: ConditionChanges;
  readonly generation: number | undefined;
  /** The conditions that get that generation, if not all. The others keep theirs. */
  readonly generationOnlyFor?: readonly string[];
  /** Whether to set `status.observedGeneration` too. */
  readonly observed?: boolean;
}

/** Fails with a conflict if the resource has changed since the run saw it, even if there is nothing to write. */
export function writeStatusNow(run: Run, change: StatusChange): Promise<KubeObject> {
  return write(run, run.home.client, run.resource, patchFor(run, run.resource, change) ?? {});
}

/** Writes over whatever the status is by now, if that changes it. Returns the resource before and after the write. */
export async function writeStatusAtEnd(run: Run, change: StatusChange): Promise<[KubeObject, KubeObject] | undefined> {
  const { definition, home } = run.controller;
  const seen = run.resource.metadata;
  const cached = home.view(definition.kind, "primary").get(seen);
  let current: KubeObject | undefined =
    cached && isNewer(cached.metadata.resourceVersion, seen.resourceVersion) ? cached : run.resource;
  for (let attempt = 1; current?.metadata.uid === seen.uid; attempt++) {
    const patch = patchFor(run, current, change);
    if (!patch) return undefined;
    const client = run.endingClient();
    try {
      return [current, await write(run, client, current, patch)];
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      if (hasCode(error, 404, 409)) current = await client.get(definition.kind, current);
      else if (refusesGeneration(error) && !isResource(definition.kind)) refusedGeneration.add(run.controller);
      else throw error;
    }
  }
  return undefined;
}

function refusesGeneration(error: unknown): boolean {
  return hasCode(error, 422) && error.causes.some(({ field }) => field === "status.observedGeneration");
}

function patchFor({ controller }: Run, current: KubeObject, change: StatusChange): JsonObject | undefined {
  const stored = (current as { status?: CommonStatus & JsonObject }).status ?? {};
  const { kind } = controller.definition;
  const ours = isResource(kind) ? kind["~definition"] : undefined;
  const now = controller.env.clock.date();
  const patchAt = (generationOver: (stored: unknown) => number | undefined): JsonObject | undefined => {
    const next = applyMergePatch(stored, change.fields) as JsonObject;
    const conditions = withChanges(
      stored.conditions ?? [],
      change.conditions,
      (old, type) => (change.generationOnlyFor?.includes(type) === false ? undefined : generationOver(old)),
      now,
      ours && ((condition, old): Condition => fitCondition(ours, condition, old, now)),
    );
    if (conditions.length > 0 || stored.conditions) next.conditions = conditions;
    const takesNumber = typeof stored.observedGeneration !== "string" && !refusedGeneration.has(controller);
    const generation = change.observed && (ours || takesNumber) ? generationOver(stored.observedGeneration) : undefined;
    if (generation !== undefined) next.observedGeneration = ours ? fitGeneration(ours, generation) : generation;
    return createMergePatch(stored, next);
  };
  // Another party's kind may have no `observedGeneration`, in the status or in a condition, and the server then drops
  // it. So where one is missing, it is sent along with other changes, but is never the only reason for a write.
  const wherePresent = (old: unknown): number | undefined => (old === undefined ? undefined : change.generation);
  if (!ours && !patchAt(wherePresent)) return undefined;
  return patchAt(() => change.generation);
}

/** The write is always conditional, because this endpoint ignores a uid, and the list of conditions is replaced whole. */
function write(run: Run, client: Client, over: KubeObject, status: JsonObject): Promise<KubeObject> {
  const patch = { metadata: { resourceVersion: over.metadata.resourceVersion }, status };
  return client.patch(run.controller.definition.kind, over, patch, { subresource: "status" });
}
