// A stored child and its manifest, laid over each other field by field, with the managers that hold each field.
// How a value is divided is read from `managedFields`, so no schema is needed.
import { isObject, type JsonObject, jsonCopy, valueAt } from "../../../base/json.ts";
import { fromJson, toJson } from "../../../base/json-text.ts";
import { createMergePatch } from "../../../base/merge-patch.ts";
import { MultiMap } from "../../../base/multi-map.ts";
import type { KubeObject, ManagedFields, MetadataInput } from "../../../object/metadata.ts";
import { spareOnesBy } from "./drift.ts";
import { isDeclaredBy } from "./managers.ts";
import { fieldAddress, itemAddresses } from "./record.ts";

export interface Holder {
  readonly entry: ManagedFields;
  /** The entry's FieldsV1 from this field down. */
  readonly fields: JsonObject;
}

export interface Field {
  /** Undefined for an item of a list. */
  readonly name: string | undefined;
  /** As a person would write it: `spec.ports[port=80,protocol=TCP].name`. */
  readonly path: string;
  /** What the record of declared fields calls it. */
  readonly address: string | undefined;
  /** Undefined if the child lacks it. */
  readonly live: unknown;
  /** Undefined if the manifest lacks it. */
  readonly declared: unknown;
  /** The managers that hold this field or something within it. */
  readonly holders: readonly Holder[];
  /** Undefined for a value that is replaced whole. */
  readonly parts?: readonly Field[];
}

export function treeOf(live: KubeObject, manifest: object): Field {
  const holders = (live.metadata.managedFields ?? []).map((entry) => ({ entry, fields: entry.fieldsV1 ?? {} }));
  const declared = writablePartOf(jsonCopy(manifest));
  return divided({ name: "", path: "", address: "", live: writablePartOf(live), declared, holders });
}

/** The merge patch that lays the manifest over the child, and takes the `removed` fields away. */
export function patchWithout(tree: Field, removed: ReadonlySet<Field>, precondition: MetadataInput): object {
  const changes = createMergePatch(tree.live as JsonObject, mergedValue(tree, removed) as JsonObject);
  return { ...changes, metadata: { ...(changes?.metadata as object), ...precondition } };
}

function mergedValue(field: Field, removed: ReadonlySet<Field>): unknown {
  if (!field.parts) return field.declared ?? field.live;
  const parts = field.parts.filter((part) => !removed.has(part));
  if (Array.isArray(field.live)) return parts.map((part) => mergedValue(part, removed));
  return Object.fromEntries(parts.map((part) => [part.name, mergedValue(part, removed)]));
}

export function* everyField(field: Field): Generator<Field> {
  yield field;
  for (const part of field.parts ?? []) yield* everyField(part);
}

/** Whether a manager holds the field itself, and not only something within it. */
export function holdsItself({ fields }: Holder): boolean {
  return "." in fields || Object.keys(fields).length === 0;
}

/** The field's path, and who set it if that is known. */
export function described({ path, holders }: Field, ourManager: string): string {
  const others = holders.flatMap(({ entry }) => (isDeclaredBy(ourManager, entry) ? [] : `"${entry.manager}"`));
  return others.length > 0 ? `${path} (set by ${[...new Set(others)].join(" and ")})` : path;
}

function writablePartOf(object: object): JsonObject {
  const { apiVersion: _, kind: __, status: ___, metadata, ...body } = object as KubeObject & JsonObject;
  const { labels, annotations, ownerReferences, finalizers } = metadata;
  const present = Object.entries({ labels, annotations, ownerReferences, finalizers }).filter(([, value]) => value);
  return { metadata: Object.fromEntries(present), ...body };
}

function divided(field: Field): Field {
  const { live, declared = live, holders } = field;
  const steps = holders.flatMap(({ fields }) => Object.keys(fields)).filter((step) => step !== ".");
  if (Array.isArray(live) && Array.isArray(declared) && steps.length > 0)
    return { ...field, parts: itemsOf(field, steps) };
  if (!isObject(live) || !isObject(declared)) return field;
  const isAtomic = holders.length > 0 && steps.length === 0 && Object.keys(live).length > 0;
  return isAtomic ? field : { ...field, parts: membersOf(field, Object.keys({ ...live, ...declared })) };
}

function membersOf(parent: Field, names: readonly string[]): Field[] {
  return names
    .map((name) =>
      divided({
        name,
        path: parent.path ? `${parent.path}.${name}` : name,
        address: parent.address === undefined ? undefined : fieldAddress(parent.address, name),
        live: valueAt(parent.live, [name]) ?? undefined,
        declared: valueAt(parent.declared, [name]) ?? undefined,
        holders: holdersAt(parent, [`f:${name}`]),
      }),
    )
    .filter(({ live, declared }) => live !== undefined || declared !== undefined);
}

/** The declared items come in their own order. Each other item stays behind the declared one that it followed. */
function itemsOf(list: Field, steps: readonly string[]): Field[] {
  const [live, declared] = [list.live as unknown[], (list.declared ?? []) as unknown[]];
  const parsed = [...new Set(steps)].map((step) => ({ step, value: fromJson(step.slice(2)) as object }));
  const keys = [...new Set(parsed.flatMap(({ step, value }) => (step.startsWith("k:") ? Object.keys(value) : [])))];
  const stepsById = new Map<string, string[]>();
  for (const { step, value } of parsed)
    stepsById.set(idOf(value, keys), [...(stepsById.get(idOf(value, keys)) ?? []), step]);
  const [liveAddresses, declaredAddresses] = [live, declared].map((items) => itemAddresses(list.address, items));
  const itemAt = (position: number | undefined, index: number | undefined): Field => {
    const [stored, wanted] = [live[position ?? -1], declared[index ?? -1]];
    const id = idOf(stored ?? wanted, keys);
    return divided({
      name: undefined,
      path: `${list.path}[${id}]`,
      address: position === undefined ? declaredAddresses?.[index ?? -1] : liveAddresses?.[position],
      live: stored,
      declared: wanted,
      holders: holdersAt(list, stepsById.get(id) ?? []),
    });
  };

  const positions = positionsOf(declared, live, keys);
  const matched = new Set(positions);
  const followers = new MultiMap<number, Field>();
  let leader = positions.some((position) => position !== undefined) ? -1 : Number.POSITIVE_INFINITY;
  for (const position of live.keys()) {
    if (matched.has(position)) leader = position;
    else followers.add(leader, itemAt(position, undefined));
  }
  const behind = (position: number | undefined): Iterable<Field> => followers.get(position ?? Number.NaN);
  return [
    ...behind(-1),
    ...positions.flatMap((position, index) => [itemAt(position, index), ...behind(position)]),
    ...behind(Number.POSITIVE_INFINITY),
  ];
}

/** Where each declared item is in the stored list. An item may leave some of its key fields to their defaults. */
function positionsOf(declared: readonly unknown[], live: readonly unknown[], keys: string[]): (number | undefined)[] {
  const byId = new Map(live.map((item, position) => [idOf(item, keys), position]));
  const exact = declared.map((item) => byId.get(idOf(item, keys)));
  const taken = new Set(exact);
  const sparePositions = spareOnesBy([...live.keys()], (position, given) => idOf(live[position], given));
  return declared.map((item, index) => {
    const given = keys.filter((key) => keyValueOf(item, key) !== undefined);
    if (exact[index] !== undefined || given.length === keys.length) return exact[index];
    const position = [...sparePositions(given, idOf(item, given))].find((at) => !taken.has(at));
    taken.add(position);
    return position;
  });
}

/** An item of a set has no keys, and is known by its value. */
function idOf(item: unknown, keys: readonly string[]): string {
  return keys.length > 0 ? keys.map((key) => `${key}=${keyValueOf(item, key)}`).join(",") : toJson(item);
}

/** Ports are keyed by their protocol too, and 53/UDP must not pass for a port 53 that names none. */
function keyValueOf(item: unknown, key: string): unknown {
  return valueAt(item, [key]) ?? (key === "protocol" ? "TCP" : undefined);
}

function holdersAt({ holders }: Field, steps: readonly string[]): Holder[] {
  return holders.flatMap(({ entry, fields }) =>
    steps.flatMap((step) => (fields[step] ? { entry, fields: fields[step] as JsonObject } : [])),
  );
}
