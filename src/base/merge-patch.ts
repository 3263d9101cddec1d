// RFC 7386, without changing its inputs: ours are frozen.
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "./json.ts";

export function applyMergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const fields = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) fields.delete(key);
    else if (value !== undefined) fields.set(key, applyMergePatch(fields.get(key), value));
  }
  return Object.fromEntries(fields);
}

/** The patch that turns `from` into `to`; `undefined` when they are equal. */
export function createMergePatch(from: JsonObject, to: JsonObject): JsonObject | undefined {
  const changes: [string, unknown][] = Object.keys(from)
    .filter((key) => !Object.hasOwn(to, key))
    .map((key) => [key, null]);
  for (const [key, value] of Object.entries(to)) {
    const old = Object.hasOwn(from, key) ? from[key] : undefined;
    if (isObject(old) && isObject(value)) {
      const nested = createMergePatch(old, value);
      if (nested) changes.push([key, nested]);
    } else if (!isDeepStrictEqual(old ?? null, value)) {
      changes.push([key, value]);
    }
  }
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
