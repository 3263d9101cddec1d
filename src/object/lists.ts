import { isObject, type JsonObject, valueAt } from "../base/json.ts";

/** The objects in a document, with each List replaced by its items. An object with a name is no List, whatever its kind. */
export function objectsIn(value: unknown): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  if (!isObject(value)) throw new Error("it holds something other than Kubernetes objects in YAML or JSON.");
  const isList = String(value.kind).endsWith("List") && Array.isArray(value.items);
  return isList && !valueAt(value, ["metadata", "name"]) ? objectsIn(value.items) : [value];
}
