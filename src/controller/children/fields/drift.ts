// Whether an object still holds what we applied, judged by field ownership rather than by values: the server takes a
// field from our managedFields entry when anyone else changes or removes it, but not when it normalises or defaults it.
import { isObject, type JsonObject, valueAt } from "../../../base/json.ts";
import { toJson } from "../../../base/json-text.ts";
import { digitsOf, isLargeInteger, rounded } from "../../../base/large-integer.ts";
import { MultiMap } from "../../../base/multi-map.ts";
import type { KubeObject, ManagedFields } from "../../../object/metadata.ts";
import { isAppliedBy, isCreatedBy } from "./managers.ts";

/**
 * A node of FieldsV1. Its keys are `f:NAME`, `k:KEY_FIELDS`, `v:VALUE` and `.`. The server writes a large integer in
 * one exactly at first, and rounds it at the next write to the object.
 */
type Fields = Readonly<JsonObject>;

const MOST_STEPS = 1000;
const steps = new Map<string, string>();

export function fieldsOf(live: KubeObject, manager: string): Fields | undefined {
  return entryOf(live, manager)?.fieldsV1;
}

function entryOf({ metadata: { managedFields = [] } }: KubeObject, manager: string): ManagedFields | undefined {
  return (
    managedFields.find((entry) => isAppliedBy(manager, entry)) ??
    managedFields.find((entry) => isCreatedBy(manager, entry))
  );
}

export function stillOwned(desired: JsonObject, live: KubeObject, manager: string): boolean {
  const entry = entryOf(live, manager);
  if (!entry?.fieldsV1) return false;
  const others = (live.metadata.managedFields ?? []).flatMap(({ fieldsV1 }) =>
    fieldsV1 && fieldsV1 !== entry.fieldsV1 ? [fieldsV1] : [],
  );
  // The server tracks neither an object's identity nor, on this endpoint, its status.
  const { apiVersion: _, kind: __, status: ___, metadata, ...body } = desired;
  const { labels, annotations, ownerReferences, finalizers } = metadata as JsonObject;
  const tracked = { metadata: { labels, annotations, ownerReferences, finalizers }, ...body };
  return covers(tracked, live, entry.fieldsV1, others, entry.operation === "Apply");
}

function covers(
  desired: unknown,
  live: unknown,
  ours: Fields | undefined,
  others: readonly Fields[],
  wasApplied: boolean,
): boolean {
  if (desired === undefined || desired === null) return true;
  // An empty keyed list is in nobody's entry. An empty atomic one was in ours, until another manager took it whole.
  if (Array.isArray(desired) && desired.length === 0)
    return ours !== undefined || !others.some(isLeaf) || valueAt(live, [0]) === undefined;
  if (isObject(desired) && !(ours && isLeaf(ours))) {
    // An empty object, such as `emptyDir` or a selector of everything, has no field that would show its loss.
    if (!ours && (!isObject(live) || (others.some(isLeaf) && !isLeaf(live)))) return false;
    if (overriderIn(desired, live)) return false;
    for (const name of Object.keys(desired)) {
      if (desired[name] === undefined) continue;
      const field = stepTo(name);
      if (!covers(desired[name], fieldOf(live, name), step(ours, field), stepAll(others, field), wasApplied))
        return false;
    }
    return true;
  }
  if (!ours) return false;
  // A map that has lost its last field looks like an atomic one, so there the values must tell.
  if (isObject(desired)) return contains(live, desired);
  if (!Array.isArray(desired)) return true;
  // So does a list that has lost its last item, in the entry of a write that was no apply.
  return isLeaf(ours) ? wasApplied || contains(live, desired) : coversItems(desired, live, ours, others, wasApplied);
}

/** The server does not store a variable's empty `value`, so it sees no clash when someone gives it a `valueFrom`. */
export function overriderIn(desired: unknown, live: unknown): string | undefined {
  const isOverridden = isObject(desired) && desired.value === "" && !desired.valueFrom && valueAt(live, ["valueFrom"]);
  return isOverridden ? "valueFrom" : undefined;
}

function coversItems(
  desired: readonly unknown[],
  live: unknown,
  ours: Fields,
  others: readonly Fields[],
  wasApplied: boolean,
): boolean {
  if (!desired.every(isObject))
    return desired.every((value) => `v:${toJson(value)}` in ours || `v:${toJson(rounded(value))}` in ours);
  const liveItems: readonly unknown[] = Array.isArray(live) ? live : [];
  const keysOf = keysIn(ours);
  const positions = new Map(keysOf(liveItems).map((key, position) => [key, position]));
  let lastPosition = -1;
  return keysOf(desired).every((key, index) => {
    const position = positions.get(key) ?? -1;
    // Order is in no entry, yet it matters: to init containers, and to `$(VAR)` in env.
    if (!key || position <= lastPosition) return false;
    lastPosition = position;
    return covers(desired[index], liveItems[position], step(ours, key), stepAll(others, key), wasApplied);
  });
}

/** Returns a function that gives each item's `k:` key among the fields of its list, if it has one there. */
function keysIn(fields: Fields): (items: readonly unknown[]) => (string | undefined)[] {
  const keys = Object.keys(fields)
    .filter((key) => key.startsWith("k:"))
    .map((key) => ({ key, values: JSON.parse(key.slice(2)) as JsonObject }));
  const names = Object.keys(keys[0]?.values ?? {});
  const byId = new Map(keys.map(({ key, values }) => [idOf(values, names), key]));
  return (items) => {
    const exact = items.map((item) => byId.get(idOf(item, names)));
    if (!exact.includes(undefined)) return exact;
    const taken = new Set(exact);
    // An item may leave a key field to its default, as ports do with `protocol`. It has the key that no other item names.
    const spareKeys = spareOnesBy(
      keys.filter(({ key }) => !taken.has(key)),
      ({ values }, given) => idOf(values, given),
    );
    return items.map((item, index) => {
      const given = names.filter((name) => valueAt(item, [name]) !== undefined);
      if (given.length === names.length) return exact[index];
      const [spare] = spareKeys(given, idOf(item, given));
      return spare?.key;
    });
  };
}

/** Key fields are scalars. Each is preceded by its length, so that no two items run together into one id. */
function idOf(item: unknown, names: readonly string[]): string {
  let id = "";
  for (const name of names) {
    const value = rounded(fieldOf(item, name));
    id += typeof value === "string" ? `${value.length}:${value}` : `${value},`;
  }
  return id;
}

/** Finds those of `spare` that have an id by some of their key fields. Each choice of fields is indexed once. */
export function spareOnesBy<T extends {}>(
  spare: readonly T[],
  idOf: (one: T, fields: readonly string[]) => string,
): (fields: readonly string[], id: string) => Iterable<T> {
  const indexes = new Map<string, MultiMap<string, T>>();
  return (fields, id) => {
    const index = indexes.get(fields.join()) ?? new MultiMap();
    if (!indexes.has(fields.join())) for (const one of spare) index.add(idOf(one, fields), one);
    indexes.set(fields.join(), index);
    return index.get(id);
  };
}

export function contains(live: unknown, desired: unknown): boolean {
  if (desired === undefined) return true;
  if (isObject(desired)) return Object.keys(desired).every((name) => contains(fieldOf(live, name), desired[name]));
  if (Array.isArray(desired)) return desired.every((item, position) => contains(valueAt(live, [position]), item));
  if (isLargeInteger(desired)) return digitsOf(desired) === digitsOf(live);
  // The server leaves out zero values.
  return desired === live || (!desired && live === undefined);
}

function isLeaf(fields: Fields): boolean {
  for (const _step in fields) return false;
  return true;
}

function fieldOf(value: unknown, name: string): unknown {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** A text that is made anew must be hashed before it can be looked up, so the common ones are kept. */
function stepTo(name: string): string {
  if (steps.size < MOST_STEPS && !steps.has(name)) steps.set(name, `f:${name}`);
  return steps.get(name) ?? `f:${name}`;
}

function step(fields: Fields | undefined, key: string): Fields | undefined {
  return fields?.[key] as Fields | undefined;
}

function stepAll(entries: readonly Fields[], key: string): readonly Fields[] {
  return entries.length === 0
    ? entries
    : entries.map((fields) => step(fields, key)).filter((fields) => fields !== undefined);
}
