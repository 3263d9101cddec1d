// What a round trip loses, as changes that can be made again on an object that was edited meanwhile.
import { createHash } from "node:crypto";
import { canonicalJson, isObject, type JsonObject, jsonCopy, valueAt } from "../../base/json.ts";
import { ANY, fieldOf } from "../../resource/schema/compare.ts";
import type { Structural } from "../../resource/schema/structural.ts";
import { type Body, conform } from "./step.ts";

/** A field's name, or a list item's identity. */
export type Step = string | { readonly item: string };

/** This is stored in objects: it can gain nothing without a new format number. */
export interface Change {
  readonly path: readonly Step[];
  /** The digest of what the converter gave here, if it gave anything. Any other value is an edit, and wins. */
  readonly was?: string;
  /** Absent to remove the field. */
  readonly value?: unknown;
  /** In place of a value: the order of a list's items. */
  readonly order?: readonly string[];
}

/** The changes that turn `base` into `wanted`. */
export function changesBetween(
  base: unknown,
  wanted: unknown,
  schema: Structural,
  path: readonly Step[] = [],
): Change[] {
  if (isObject(base) && isObject(wanted)) {
    return Object.keys({ ...base, ...wanted })
      .sort()
      .flatMap((name) =>
        changesBetween(valueAt(base, [name]), valueAt(wanted, [name]), fieldOf(schema, name) ?? ANY, [...path, name]),
      );
  }
  if (base === wanted || canonicalJson(base) === canonicalJson(wanted)) return [];
  const inItems = Array.isArray(base) && Array.isArray(wanted) && listChanges(base, wanted, schema, path);
  return inItems || [{ path, was: digest(base), value: wanted }];
}

function listChanges(base: unknown[], wanted: unknown[], schema: Structural, path: readonly Step[]): Change[] | false {
  const [items, had] = [schema.items ?? ANY, itemsById(base, schema)];
  const keyed = schema["x-kubernetes-list-type"] === "map";
  if (!keyed && base.length === wanted.length && base.every((item, index) => isPartOf(item, wanted[index], items))) {
    return [...had].flatMap(([item, value], index) => changesBetween(value, wanted[index], items, [...path, { item }]));
  }
  const wants = itemsById(wanted, schema);
  if (!keyed && [...had.keys()].some((id) => !wants.has(id))) return false;
  const ids = [...new Set([...had.keys(), ...wants.keys()])];
  const changes = ids.flatMap((item) => changesBetween(had.get(item), wants.get(item), items, [...path, { item }]));
  const order = [...wants.keys()];
  return String(ids.filter((id) => wants.has(id))) === String(order) ? changes : [...changes, { path, order }];
}

/** Whether `whole` is the same item as `part`, with more fields or with others than the defaults. */
function isPartOf(part: unknown, whole: unknown, schema: Structural): boolean {
  if (schema.default !== undefined && canonicalJson(part) === canonicalJson(schema.default)) return true;
  if (Array.isArray(part) && Array.isArray(whole)) {
    return part.every((item, index) => isPartOf(item, whole[index], schema.items ?? ANY));
  }
  if (!isObject(part) || !isObject(whole)) return part === whole;
  return Object.entries(part).every(([name, value]) => isPartOf(value, whole[name], fieldOf(schema, name) ?? ANY));
}

/** An item is known by its list-map keys, or else by all of it. Twins are told apart while their number stays. */
export function itemsById(list: readonly unknown[], schema: Structural): Map<string, unknown> {
  const keys = schema["x-kubernetes-list-map-keys"];
  const ids = list.map((item) => digest(keys ? keys.map((key) => valueAt(item, [key])) : item) as string);
  const totals = new Map<string, number>();
  const ranks = ids.map((id) => totals.set(id, (totals.get(id) ?? 0) + 1).get(id));
  return new Map(
    ids.map((id, index) => [totals.get(id) === 1 ? id : `${id}.${ranks[index]}.${totals.get(id)}`, list[index]]),
  );
}

function digest(value: unknown): string | undefined {
  return value === undefined
    ? undefined
    : createHash("sha256").update(canonicalJson(value)).digest("base64url").slice(0, 12);
}

/** A copy of `base` with each change whose place still exists and was not edited. */
export function withChanges(base: Body, changes: readonly Change[], schema: Structural): Body {
  return patched(jsonCopy(base), changes, schema, 0) as Body;
}

/** Whether `withChanges` would leave out some of the value, because the schema has no place for its type. */
export function isMistyped({ path, value }: Change, root: Structural): boolean {
  const schema = path.reduce((at, step) => (typeof step === "string" ? fieldOf(at, step) : at.items) ?? ANY, root);
  return value !== undefined && differences(conform(value, schema), value).length > 0;
}

function patched(current: unknown, changes: readonly Change[], schema: Structural, depth: number): unknown {
  const here = changes.filter(({ path }) => path.length === depth);
  const replacement = here.find(({ order }) => !order);
  if (replacement) {
    const value = replacement.value === undefined ? undefined : conform(replacement.value, schema);
    if (value === undefined && replacement.value !== undefined) return current;
    if (replacement.was === digest(current)) return value;
    return replacement.was === undefined ? filledIn(current, value, schema) : current;
  }
  const isList = Array.isArray(current);
  if (!isList && !isObject(current)) return current;
  const children = isList ? itemsById(current, schema) : new Map(Object.entries(current as JsonObject));
  for (const [key, below] of byStep(changes, depth, isList)) {
    const childSchema = isList ? (schema.items ?? ANY) : fieldOf(schema, key);
    const child = childSchema && patched(children.get(key), below, childSchema, depth + 1);
    if (child === undefined) children.delete(key);
    else children.set(key, child);
  }
  if (!isList) return Object.fromEntries(children);
  const order = new Set([...(here[0]?.order ?? []), ...children.keys()]);
  return [...order].filter((id) => children.has(id)).map((id) => children.get(id));
}

function byStep(changes: readonly Change[], depth: number, isList: boolean): Map<string, Change[]> {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const step = change.path[depth];
    if (step === undefined || (typeof step === "string") === isList) continue;
    const key = typeof step === "string" ? step : step.item;
    if (!groups.get(key)?.push(change)) groups.set(key, [change]);
  }
  return groups;
}

/** An edit made an object or list where there was none, since all that it held was out of the editor's sight. */
function filledIn(edited: unknown, kept: unknown, schema: Structural): unknown {
  if (Array.isArray(edited) && Array.isArray(kept)) {
    const present = itemsById(edited, schema);
    return [...edited, ...[...itemsById(kept, schema)].filter(([id]) => !present.has(id)).map(([, item]) => item)];
  }
  if (!isObject(edited) || !isObject(kept)) return edited;
  const fields = Object.entries(edited).map(([name, value]) => [
    name,
    filledIn(value, valueAt(kept, [name]), fieldOf(schema, name) ?? ANY),
  ]);
  return { ...kept, ...Object.fromEntries(fields) };
}

/** The paths at which two values differ, with list items by position. */
export function differences(a: unknown, b: unknown, path: readonly string[] = []): string[][] {
  if (!(isObject(a) && isObject(b)) && !(Array.isArray(a) && Array.isArray(b))) return a === b ? [] : [[...path]];
  return Object.keys({ ...a, ...b }).flatMap((key) =>
    differences(valueAt(a, [key]), valueAt(b, [key]), [...path, key]),
  );
}
