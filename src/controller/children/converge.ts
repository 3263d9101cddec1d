// Brings a child that exists in line with its manifest, whatever others have done to it.
//
// Nearly always, one write does that: a server-side apply, or the patch of `plain-writes.ts`. An apply falls short in
// three ways: it keeps a dropped field that another manager holds too, it keeps fields that cannot stand beside ours,
// and it turns what it empties into null. Then we work out the whole object ourselves, and repair the child in three
// writes:
// 1. One conditional patch makes every change, so a workload rolls out once, and a refusal changes nothing.
// 2. The apply changes no value now, and makes the declared fields ours.
// 3. The patch's entry leaves `managedFields`, so that later applies are enough again. While it is there, the repair
//    counts as unfinished, so the next run resumes after a crash.
import { isDeepStrictEqual } from "node:util";
import { extended, type JsonObject } from "../../base/json.ts";
import { type ApiError, hasCode } from "../../client/errors.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject, ManagedFields, MetadataInput } from "../../object/metadata.ts";
import type { Visit } from "../run/run.ts";
import { contains, stillOwned } from "./fields/drift.ts";
import { applyCanRemove, isUndo, leftoversIn, type Past, predecessorsOf } from "./fields/leftovers.ts";
import { isAppliedBy, isCreatedBy, isDeclaredBy } from "./fields/managers.ts";
import { obstaclesIn } from "./fields/obstacles.ts";
import { DeclaredFields, recordOf, storedRecord } from "./fields/record.ts";
import { described, everyField, type Field, patchWithout, treeOf } from "./fields/tree.ts";
import { type Manifest, nameOf, toSend } from "./manifest.ts";
import { APPLIED_ANNOTATION } from "./ownership.ts";
import { canPatch, patchValues } from "./plain-writes.ts";
import { complaintsIn, isInvalid } from "./refusals.ts";

const ATTEMPTS = 4;

export interface Goal {
  readonly visit: Visit;
  readonly kind: Kind;
  readonly manifest: Manifest;
  readonly options: { readonly initial?: unknown };
}

/** The field manager of the patches that prepare a child for an apply. */
export function repairerOf({ run }: Visit): string {
  return `${run.controller.identity.fieldManager.slice(0, 100)}/repair`;
}

/** Whether a child that holds all of its manifest needs `converge` nevertheless. */
export function needsRepair(goal: Goal, child: KubeObject): boolean {
  const entries = child.metadata.managedFields ?? [];
  if (entries.some(({ manager }) => manager === repairerOf(goal.visit))) return true;
  if (!entries.some(isUndo)) return false;
  const leftovers = leftoversIn(treeOf(child, goal.manifest), pastOf(goal, child), goal.options.initial);
  return [...leftovers].some(({ holders }) => holders.some(({ entry }) => isUndo(entry)));
}

/**
 * `carried` holds the `initial` fields to send again. The first write is conditional on the version that we saw, unless
 * `insist` is set and nothing that is sent depends on it.
 */
export async function converge(
  goal: Goal,
  existing: KubeObject,
  carried: JsonObject | undefined,
  insist: boolean,
): Promise<KubeObject> {
  const { visit, kind, manifest } = goal;
  const { uid, resourceVersion } = existing.metadata;
  const body = toSend(kind, manifest, carried, existing);
  const apply = (precondition: MetadataInput): Promise<KubeObject> =>
    visit.client.apply(kind, extended(body, { metadata: extended(body.metadata, precondition) }));
  const child = await withManagers(goal, existing);
  const past = pastOf(goal, child);
  const tree = treeOf(child, body);
  const leftovers = leftoversIn(tree, past, goal.options.initial);
  let refusal: ApiError | undefined;
  if (applyCanRemove(tree, leftovers, past.manager)) {
    try {
      if (leftovers.size === 0 && !insist && canPatch(body, child, past.manager) && !needsRepair(goal, child)) {
        const patched = await patchValues(goal, child, tree);
        if (stillOwned(body, patched, past.manager)) return patched;
        return await converge(goal, patched, carried, insist);
      }
      const applied = await apply(insist && !carried ? { uid } : { uid, resourceVersion });
      return await retire(goal, applied, past.predecessors);
    } catch (error) {
      if (!isInvalid(error) || complaintsIn(error).every(({ isImmutable }) => isImmutable)) throw error;
      refusal = error;
    }
  }
  const patched = await repair(goal, child, tree, leftovers, refusal);
  const applied = await apply(carried ? { uid, resourceVersion: patched.metadata.resourceVersion } : { uid });
  return retire(goal, applied, [...past.predecessors, ...(child.metadata.managedFields ?? []).filter(isUndo)]);
}

/**
 * The fields that an immutable part of a child would change in. For a StatefulSet the server blames the whole `spec`,
 * and quotes only the fields that may change.
 */
export function immutableFieldsIn(goal: Goal, child: KubeObject, refusal: ApiError): string[] {
  const tree = treeOf(child, goal.manifest);
  const leftovers = leftoversIn(tree, pastOf(goal, child), goal.options.initial);
  const blamed = complaintsIn(refusal).flatMap(({ path, isImmutable }) => (isImmutable ? path : []));
  const changes = (field: Field): boolean =>
    leftovers.has(field) || (field.parts?.some(changes) ?? !contains(field.live, field.declared ?? field.live));
  return [...everyField(tree)]
    .flatMap(({ path, parts = [] }) => (blamed.includes(path) ? parts : []))
    .filter((field) => changes(field) && !refusal.message.includes(`'${field.name}'`))
    .map(({ path }) => path);
}

/** Whether the manifest itself is at fault. No child is deleted only to be rid of a field that another manager holds. */
export async function changesImmutable(
  goal: Goal,
  child: KubeObject,
  carried: JsonObject | undefined,
): Promise<boolean> {
  const { visit, kind, manifest } = goal;
  const { uid } = child.metadata;
  const body = toSend(kind, manifest, carried, child);
  const pinned = extended(body, { metadata: extended(body.metadata, { uid }) });
  if (await isRefusedAsImmutable(visit.client.apply(kind, pinned, { dryRun: true }))) return true;
  // An apply does not remove what our creator holds.
  const [tree, past] = [treeOf(child, body), pastOf(goal, child)];
  const dropped = [...leftoversIn(tree, past, goal.options.initial)].filter(({ holders }) =>
    holders.every(({ entry }) => isDeclaredBy(past.manager, entry)),
  );
  const patch = patchWithout(tree, new Set(dropped), { uid });
  return dropped.length > 0 && isRefusedAsImmutable(visit.client.patch(kind, child, patch, { dryRun: true }));
}

function isRefusedAsImmutable(write: Promise<unknown>): Promise<boolean> {
  return write.then(
    () => false,
    (error) => {
      if (!isInvalid(error)) throw error;
      return complaintsIn(error).some(({ isImmutable }) => isImmutable);
    },
  );
}

function pastOf({ visit, kind, manifest }: Goal, child: KubeObject): Past {
  const manager = visit.run.controller.identity.fieldManager;
  const isUnchanged =
    child.metadata.annotations?.[APPLIED_ANNOTATION] === manifest.metadata.annotations?.[APPLIED_ANNOTATION];
  const record = storedRecord(child) ?? (isUnchanged ? recordOf(kind, manifest) : undefined);
  const creator = (child.metadata.managedFields ?? []).filter((entry) => isCreatedBy(manager, entry));
  if (record === undefined) return { manager, record, predecessors: [...creator, ...predecessorsOf(child, manager)] };
  return { manager, record: new DeclaredFields(record), predecessors: creator };
}

/** Once `managedFields` has been cleared, the server fills it again only at an apply, which need not be a real one. */
async function withManagers({ visit, kind }: Goal, child: KubeObject): Promise<KubeObject> {
  if (child.metadata.managedFields?.length) return child;
  const { name, namespace, uid, resourceVersion } = child.metadata;
  return visit.client.apply(kind, { metadata: { name, namespace, uid, resourceVersion } }, { dryRun: true });
}

async function repair(
  goal: Goal,
  child: KubeObject,
  tree: Field,
  leftovers: ReadonlySet<Field>,
  refusalOfApply: ApiError | undefined,
): Promise<KubeObject> {
  const { visit, kind } = goal;
  const { uid, resourceVersion } = child.metadata;
  const patch = (removed: ReadonlySet<Field>, dryRun: boolean): Promise<KubeObject> => {
    const changes = patchWithout(tree, removed, dryRun ? { uid } : { uid, resourceVersion });
    return visit.client.patch(kind, child, changes, { dryRun, fieldManager: repairerOf(visit) });
  };
  let refusal = refusalOfApply;
  const obstacles = await obstaclesIn(tree, leftovers, async (removed) => {
    try {
      await patch(removed, true);
      return [];
    } catch (error) {
      if (!isInvalid(error)) throw error;
      refusal ??= error;
      // No removal helps against an immutable field, which the real patch will report.
      return complaintsIn(error).flatMap(({ path, isImmutable }) => (isImmutable ? [] : path));
    }
  });
  if (!obstacles) throw refusal;
  const patched = await patch(new Set([...leftovers, ...obstacles]), false);
  await report(goal, patched, [...leftovers], obstacles);
  return patched;
}

/** Our own dropped fields are no news, and neither is a default that the server has put back. */
async function report(goal: Goal, patched: KubeObject, leftovers: Field[], obstacles: Field[]): Promise<void> {
  const { visit, kind } = goal;
  const { controller, resource, log } = visit.run;
  const { fieldManager } = controller.identity;
  const isHeldByOthers = ({ holders }: Field): boolean =>
    holders.some(({ entry }) => !isDeclaredBy(fieldManager, entry));
  const after = new Map([...everyField(treeOf(patched, { metadata: {} }))].map(({ path, live }) => [path, live]));
  const list = (fields: Field[], why: string): string[] => {
    const gone = fields.filter(({ path, live }) => !isDeepStrictEqual(after.get(path), live));
    const names = gone.map((field) => described(field, fieldManager)).join(", ");
    return names ? [`Removed from ${nameOf(visit, kind, patched.metadata)}, ${why}: ${names}.`] : [];
  };
  const message = [
    ...list(obstacles, "because the API server refuses them beside the declared fields"),
    ...list(leftovers.filter(isHeldByOthers), "because they are not declared in that form any more"),
  ].join(" ");
  if (!message) return;
  log.info(message);
  const type = obstacles.some(isHeldByOthers) ? "Warning" : "Normal";
  await controller.events.record(resource, { type, reason: "FieldsRemoved", message });
}

/** Takes the repair's entry out of `managedFields`, and those of managers whose fields are now ours. */
async function retire(
  { visit, kind }: Goal,
  applied: KubeObject,
  former: readonly ManagedFields[],
): Promise<KubeObject> {
  const names = new Set([repairerOf(visit), ...former.map(({ manager }) => manager)]);
  const stays = (entry: ManagedFields): boolean =>
    !names.has(entry.manager) ||
    Boolean(entry.subresource) ||
    (entry.operation === "Apply" && !former.some((other) => isAppliedBy(entry.manager ?? "", other)));
  for (let attempt = 1, child = applied; ; attempt++) {
    const { managedFields = [], resourceVersion } = child.metadata;
    if (managedFields.every(stays)) return child;
    try {
      const metadata = { resourceVersion, managedFields: managedFields.filter(stays) };
      return await visit.client.patch(kind, child, { metadata });
    } catch (error) {
      // The child's own controller is likely to be writing its status just now.
      const current = hasCode(error, 409) && attempt < ATTEMPTS ? await visit.client.get(kind, child) : undefined;
      if (current?.metadata.uid !== child.metadata.uid) throw error;
      child = current;
    }
  }
}
