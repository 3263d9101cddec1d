// The writes that stand in for a server-side apply where they come to the same, because they cost the API server less.
//
// A child is created by a POST, and patched for as long as only its values change. Its fields are then in the
// `managedFields` entry of our *creator*, together with the server's defaults. The first change of another sort is an
// apply, after which `converge.ts` takes that entry away.
import { extended, isObject } from "../../base/json.ts";
import type { ApiRequest } from "../../client/backend.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { Visit } from "../run/run.ts";
import { stillOwned } from "./fields/drift.ts";
import { creatorOf, isAppliedBy } from "./fields/managers.ts";
import { hasNamesakes, storedRecord } from "./fields/record.ts";
import { type Field, patchWithout } from "./fields/tree.ts";
import type { Manifest } from "./manifest.ts";

interface Goal {
  readonly visit: Visit;
  readonly kind: Kind;
}

/** Only the record tells our fields from the defaults. */
export function canPost(body: Manifest): boolean {
  return storedRecord(body) !== undefined && body.status === undefined && !needsApply(body);
}

export function post(goal: Goal, body: Manifest): Promise<KubeObject> {
  const { apiVersion, kind } = goal.kind;
  return send(goal, body, { verb: "create", body: extended(body, { apiVersion, kind }) });
}

/** Whether the child has only ever had plain writes, and they have set every field of `body`. */
export function canPatch(body: Manifest, child: KubeObject, manager: string): boolean {
  const wasApplied = child.metadata.managedFields?.some((entry) => isAppliedBy(manager, entry));
  return !wasApplied && canPost(body) && stillOwned(body, child, manager);
}

/** Fails with a conflict if the child has changed. */
export function patchValues(goal: Goal, child: KubeObject, tree: Field): Promise<KubeObject> {
  const { uid, resourceVersion } = child.metadata;
  const body = patchWithout(tree, new Set(), { uid, resourceVersion });
  return send(goal, child, { verb: "patch", patchType: "merge", body });
}

function send(
  { visit, kind }: Goal,
  { metadata: { name, namespace } }: Pick<Manifest, "metadata">,
  write: Pick<ApiRequest, "verb" | "patchType" | "body">,
): Promise<KubeObject> {
  // An apply refuses unknown fields, and so must these.
  const query = { fieldManager: creatorOf(visit.run.controller.identity.fieldManager), fieldValidation: "Strict" };
  return visit.backend.send({ kind, name, namespace, query, inPlaceOfApply: true, ...write }) as Promise<KubeObject>;
}

/** Only an apply makes an empty value ours, and refuses two items with one key. */
function needsApply(value: unknown): boolean {
  if (!isObject(value) && !Array.isArray(value)) return !value;
  if (Array.isArray(value) && hasNamesakes(value)) return true;
  const parts = Object.values(value).filter((part) => part !== undefined);
  return parts.length === 0 || parts.some(needsApply);
}
