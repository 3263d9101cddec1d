// RFC 7386, without changing its inputs: ours are frozen.
import { isObject, isSameJson, type JsonObject, setOwn } from "./json.ts";

export function applyMergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const fields = isObject(target) ? target : {};
  const merged: JsonObject = {};
  for (const key of Object.keys(fields)) {
    const change = Object.hasOwn(patch, key) ? patch[key] : undefined;
    if (change !== null) setOwn(merged, key, change === undefined ? fields[key] : applyMergePatch(fields[key], change));
  }
  for (const key of Object.keys(patch)) {
    if (!Object.hasOwn(fields, key) && patch[key] != null) setOwn(merged, key, applyMergePatch(undefined, patch[key]));
  }
  return merged;
}

/** The patch that turns `from` into `to`; `undefined` when they are equal. */
export function createMergePatch(from: JsonObject, to: JsonObject): JsonObject | undefined {
  if (from === to) return undefined;
  const changes: [string, unknown][] = Object.keys(from)
    .filter((key) => !Object.hasOwn(to, key))
    .map((key) => [key, null]);
  for (const [key, value] of Object.entries(to)) {
    const old = Object.hasOwn(from, key) ? from[key] : undefined;
    if (old === value) continue;
    if (isObject(old) && isObject(value)) {
      const nested = createMergePatch(old, value);
      if (nested) changes.push([key, nested]);
    } else if (!isSameJson(old ?? null, value)) {
      changes.push([key, value]);
    }
  }
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
