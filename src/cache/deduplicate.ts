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
  const tree: JsonObject = value;
  let shared = 0;
  let size = 0;
  for (const key of Array.isArray(tree) ? tree.keys() : Object.keys(tree)) {
    size += 1;
    if (!Object.hasOwn(model, key)) continue;
    const alike = model[key];
    if (deduplicated(tree[key], alike, depth + 1) !== alike) continue;
    tree[key] = alike;
    shared += 1;
  }
  return shared === size && size === (Array.isArray(model) ? model : Object.keys(model)).length ? (model as T) : value;
}

function isTree(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null;
}
