// Saves memory by holding the equal parts of cached objects once. Objects of one kind are mostly alike: they have the
// same defaults, managed fields, images and messages. Each object borrows such parts from the one that came before it,
// which did the same. That needs no table of parts, which would have to be hashed into and emptied again.
import type { JsonObject } from "../base/json.ts";

/** Below this nothing is shared, so that no object can overflow the stack. */
const DEEPEST = 32;

/**
 * `value`, with each string and subtree that equals the one at the same place in `model` replaced by the model's.
 * It is changed in place, so nobody else may hold it yet. Neither may be changed afterwards.
 */
export function deduplicated<T>(value: T, model: unknown, depth = 0): T {
  if (value === model) return model as T;
  if (!isTree(value) || !isTree(model) || Array.isArray(value) !== Array.isArray(model) || depth > DEEPEST)
    return value;
  const isEqual = Array.isArray(value)
    ? shareItems(value, model as unknown as unknown[], depth + 1)
    : shareFields(value, model, depth + 1);
  return isEqual ? (model as T) : value;
}

/** Returns whether all are equal. */
function shareItems(items: unknown[], model: readonly unknown[], depth: number): boolean {
  let isEqual = items.length === model.length;
  for (let at = 0; at < items.length && at < model.length; at++) {
    items[at] = deduplicated(items[at], model[at], depth);
    isEqual &&= items[at] === model[at];
  }
  return isEqual;
}

/** Returns whether all are equal. */
function shareFields(fields: JsonObject, model: JsonObject, depth: number): boolean {
  let size = 0;
  let shared = 0;
  for (const key in fields) {
    size += 1;
    const alike = model[key];
    if (alike === undefined || !Object.hasOwn(model, key) || deduplicated(fields[key], alike, depth) !== alike)
      continue;
    fields[key] = alike;
    shared += 1;
  }
  return shared === size && size === Object.keys(model).length;
}

function isTree(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null;
}
