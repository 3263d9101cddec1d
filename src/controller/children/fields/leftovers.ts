// Which fields of a child must go although the manifest does not mention them. A field is a leftover if it was declared
// for this child before, whoever holds it now. Whatever else others have set is their addition, and stays.
import { isObject, valueAt } from "../../../base/json.ts";
import { controllerOf, type KubeObject, type ManagedFields } from "../../../object/metadata.ts";
import { APPLIED_ANNOTATION, markerOf, OWNER_LABEL } from "../ownership.ts";
import { contains, overriderIn } from "./drift.ts";
import { isAppliedBy, isCreatedBy } from "./managers.ts";
import { type DeclaredFields, isTelling, namingFieldOf } from "./record.ts";
import { everyField, type Field, holdsItself } from "./tree.ts";

/** What is known of the fields that were declared before. */
export interface Past {
  /** Our field manager. */
  readonly manager: string;
  readonly record: DeclaredFields | undefined;
  /** The entries in which every field counts as declared. */
  readonly predecessors: readonly ManagedFields[];
}

/**
 * The entries of those who kept the child before we had a record of it. Such a manager wrote the controlling owner
 * reference or our hash. One that wrote a copy of the whole child did too, but its entry holds everybody's fields.
 */
export function predecessorsOf(child: KubeObject, ourManager: string): ManagedFields[] {
  const entries = (child.metadata.managedFields ?? []).filter(
    (entry) => !entry.subresource && !isAppliedBy(ourManager, entry),
  );
  const reference = `k:${JSON.stringify({ uid: controllerOf(child.metadata)?.uid })}`;
  const keptIt = (entry: ManagedFields): boolean =>
    holdsMetadata(entry, "f:ownerReferences", reference) ||
    holdsMetadata(entry, "f:annotations", `f:${APPLIED_ANNOTATION}`) ||
    (isUndo(entry) && !child.metadata.annotations?.[APPLIED_ANNOTATION]);
  const isCopy = (entry: ManagedFields): boolean =>
    entry.operation === "Update" && (holdsOurLabel(entry) || entry.manager === "before-first-apply");
  const names = new Set(entries.filter((entry) => keptIt(entry) && !isCopy(entry)).map(({ manager }) => manager));
  if (markerOf(child)) names.delete(ourManager);
  return entries.filter(({ manager }) => names.has(manager));
}

/** Every other kubectl command that updates a pod template has a manager name of its own, such as `kubectl-edit`. */
export function isUndo({ manager, operation, fieldsV1 }: ManagedFields): boolean {
  return manager === "kubectl" && operation === "Update" && valueAt(fieldsV1, ["f:spec", "f:template"]) !== undefined;
}

/** `initial` holds the fields that were left to others on purpose. */
export function leftoversIn(tree: Field, past: Past, initial: unknown): Set<Field> {
  return new Set(leftoversWithin(tree, past, initial));
}

/** A plain apply removes only what no other manager holds, and turns what it empties into null. */
export function applyCanRemove(tree: Field, leftovers: ReadonlySet<Field>, manager: string): boolean {
  if (leftovers.size === 0) return true;
  const isOursAlone = ({ holders }: Field): boolean => holders.every(({ entry }) => isAppliedBy(manager, entry));
  const isEmptied = ({ parts = [] }: Field): boolean => parts.length > 0 && parts.every((part) => leftovers.has(part));
  return [...leftovers].every(isOursAlone) && ![...everyField(tree)].some((at) => at.declared && isEmptied(at));
}

function leftoversWithin(field: Field, past: Past, initial: unknown): Field[] {
  const renamed = Array.isArray(field.live) ? renamedItemsOf(field, past) : [];
  return (field.parts ?? []).flatMap((part) => {
    const spared = part.name === undefined ? undefined : valueAt(initial, [part.name]);
    if (part.declared !== undefined) return leftoversWithin(part, past, spared);
    if (part.name && part.name === overriderIn(field.declared, field.live)) return [part];
    if (isDefault(part, field, past)) return [];
    if (spared !== undefined) return isObject(spared) ? leftoversWithin(part, past, spared) : [];
    if (part.name === undefined || !part.parts) return wasDeclared(part, past) || renamed.includes(part) ? [part] : [];
    // An object or a list goes whole, with its defaults, unless others have added to it.
    const within = leftoversWithin(part, past, undefined);
    const going = new Set(within);
    const isAddition = ({ holders }: Field): boolean => holders.some(({ entry }) => !isCreatedBy(past.manager, entry));
    const hasAdditions = part.parts.some((inner) => !going.has(inner) && isAddition(inner));
    return !hasAdditions && (within.length > 0 || wasDeclared(part, past)) ? [part] : within;
  });
}

/** Our creator also holds what the server filled in. That is never an item of a list, or metadata. */
function isDefault({ name, address, path, holders }: Field, parent: Field, { manager, record }: Past): boolean {
  if (name === undefined || !holders.some(({ entry }) => isCreatedBy(manager, entry))) return false;
  return record?.has(parent.address) === true && !record.has(address) && !/(^|\.)metadata\./.test(path);
}

function wasDeclared(field: Field, { manager, record, predecessors }: Past): boolean {
  const entries = field.holders.filter(holdsItself).map(({ entry }) => entry);
  if (entries.length === 0) return false;
  const isRecorded = entries.some((entry) => isAppliedBy(manager, entry)) || record?.has(field.address);
  return entries.every((entry) => {
    if (isAppliedBy(manager, entry) || predecessors.includes(entry)) return true;
    if (isUndo(entry) && record?.hadEarlier(field.address)) return true;
    if (!isRecorded || entry.subresource) return false;
    // A manager that applies the field still declares it, and one that changed the count is taken for an autoscaler.
    return holdsOurLabel(entry) || (entry.operation === "Update" && field.path !== "spec.replicas");
  });
}

/**
 * To the server, an item whose key was edited is a new item. It is ours if it has the recorded trait of one that has
 * gone, such as a container's image, or stands in its place with all its other fields. When in doubt, an item stays.
 */
function renamedItemsOf(list: Field, { record }: Past): Field[] {
  const { address, parts = [] } = list;
  if (!record?.has(address)) return [];
  const recorded = parts.filter((item) => record.has(item.address));
  const present = recorded.filter(({ live }) => live !== undefined);
  if (record.hasCount(address, present.length)) return [];
  const hasLostTrait = ({ live }: Field): boolean =>
    Object.entries(isObject(live) ? live : {}).some(
      ([name, value]) =>
        record.hasTrait(address, name, value) && !present.some((item) => valueAt(item.live, [name]) === value),
    );
  const standsInFor = ({ live }: Field, { declared }: Field): boolean => {
    if (
      !isObject(declared) ||
      (list.live as unknown[]).indexOf(live) !== (list.declared as unknown[]).indexOf(declared)
    )
      return false;
    const others = Object.entries(declared).filter(([name]) => name !== namingFieldOf(declared));
    return others.some((entry) => isTelling(...entry)) && contains(live, Object.fromEntries(others));
  };
  const missing = recorded.filter(({ live }) => live === undefined);
  return parts
    .filter(({ declared, holders }) => declared === undefined && holders.length > 0)
    .filter(({ holders }) => holders.every(({ entry }) => entry.operation === "Update"))
    .filter((item) => hasLostTrait(item) || missing.some((ours) => standsInFor(item, ours)));
}

function holdsOurLabel(entry: ManagedFields): boolean {
  return holdsMetadata(entry, "f:labels", `f:${OWNER_LABEL}`);
}

function holdsMetadata({ fieldsV1 }: ManagedFields, ...steps: string[]): boolean {
  return valueAt(fieldsV1, ["f:metadata", ...steps]) !== undefined;
}
