// The fields in which two versions of an object differ.
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject, valueAt } from "../../base/json.ts";
import { DECLARED_ANNOTATION } from "../../controller/children/fields/record.ts";
import { APPLIED_ANNOTATION } from "../../controller/children/ownership.ts";
import { SHARED_ANNOTATION_PREFIX } from "../../controller/children/share.ts";
import { INVENTORY_PREFIX } from "../../controller/manifests/inventory.ts";
import type { KubeObject } from "../../object/metadata.ts";

export interface FieldChange {
  /** Such as `spec.template.spec.containers[web].image`. */
  readonly path: string;
  /** Absent if the field is added. */
  readonly before?: unknown;
  /** Absent if the field is removed. */
  readonly after?: unknown;
}

const BOOKKEEPING = [APPLIED_ANNOTATION, DECLARED_ANNOTATION, "deployment.kubernetes.io/revision"];
const BOOKKEEPING_PREFIXES = [SHARED_ANNOTATION_PREFIX, INVENTORY_PREFIX];

/** The object without its status, and without the bookkeeping that changes along with any other field. */
export function telling(object: KubeObject): JsonObject {
  const { apiVersion: _version, kind: _kind, status: _status, ...rest } = object as KubeObject & JsonObject;
  const { labels, finalizers, ownerReferences, deletionTimestamp } = object.metadata;
  const annotations = Object.entries(object.metadata.annotations ?? {}).filter(
    ([key]) => !BOOKKEEPING.includes(key) && !BOOKKEEPING_PREFIXES.some((prefix) => key.startsWith(prefix)),
  );
  const metadata = {
    labels,
    annotations: Object.fromEntries(annotations),
    finalizers,
    ownerReferences,
    deletionTimestamp,
  };
  const given = Object.entries(metadata).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return { ...rest, metadata: Object.fromEntries(given) };
}

export function differences(before: unknown, after: unknown, path = ""): FieldChange[] {
  if (isDeepStrictEqual(before, after)) return [];
  const sides = [before, after].filter((side) => side !== undefined);
  // An empty object can mean something, as `emptyDir: {}` does.
  if (sides.every(isObject) && sides.some((side) => Object.keys(side).length > 0)) {
    return [...new Set(sides.flatMap(Object.keys))].flatMap((key) =>
      differences(valueAt(before, [key]), valueAt(after, [key]), fieldPath(path, key)),
    );
  }
  if (sides.every(Array.isArray) && sides.flat().length > 0 && sides.flat().every(isObject))
    return listDifferences((before ?? []) as JsonObject[], (after ?? []) as JsonObject[], path);
  return [{ path, before, after }];
}

export function fieldPath(parent: string, key: string): string {
  return /^[\w-]+$/.test(key) ? `${parent}${parent && "."}${key}` : `${parent}[${JSON.stringify(key)}]`;
}

function listDifferences(before: JsonObject[], after: JsonObject[], path: string): FieldChange[] {
  const isNamed = (items: JsonObject[]): boolean =>
    items.every(({ name }) => typeof name === "string") && new Set(items.map(({ name }) => name)).size === items.length;
  const byName = isNamed(before) && isNamed(after);
  const [old, current] = [before, after].map(
    (items) => new Map(items.map((item, index) => [byName ? item.name : index, item])),
  ) as [Map<unknown, JsonObject>, Map<unknown, JsonObject>];
  const items = [...new Set([...old.keys(), ...current.keys()])].flatMap((key) => {
    const at = `${path}[${key}]`;
    const fields = differences(old.get(key), current.get(key), at);
    // The path already says the name.
    return byName && fields.length > 1 ? fields.filter((field) => field.path !== `${at}.name`) : fields;
  });
  const order = [[...old.keys()].filter((key) => current.has(key)), [...current.keys()].filter((key) => old.has(key))];
  return [...items, ...differences(order[0], order[1], `${path} (order)`)];
}
