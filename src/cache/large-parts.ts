// Holds a large list or map once, in however many cached objects it occurs. A resource's `args` are also in its
// Deployment, where `deduplicate.ts` does not look: it compares only objects of one kind, place by place.
import { hash } from "node:crypto";
import type { JsonObject } from "../base/json.ts";
import { toJson } from "../base/json-text.ts";

/** In bytes, roughly. Few objects have such a part, so few are hashed. */
const LARGE = 16_384;
const BYTES_PER_VALUE = 24;
/** Below this nothing is shared, so that no object can overflow the stack. */
const DEEPEST = 32;

const parts = new Map<string, WeakRef<object>>();
const released = new FinalizationRegistry<string>((digest) => {
  if (!parts.get(digest)?.deref()) parts.delete(digest);
});

/** Replaces each large part of `object` by an equal one that is already held, and freezes what it has walked. */
export function shareLargeParts(object: object): void {
  shareInside(object as JsonObject, 0);
}

/** Returns the size of what is left unshared, or NaN if that is too deep to be written as JSON. */
function shareInside(tree: JsonObject, depth: number): number {
  if (depth > DEEPEST) return Number.NaN;
  // What is frozen has come from another cached object.
  if (Object.isFrozen(tree)) return 0;
  let size = 0;
  for (const key of Array.isArray(tree) ? tree.keys() : Object.keys(tree)) {
    const value = tree[key];
    size += BYTES_PER_VALUE;
    if (typeof value === "string") size += value.length;
    else if (typeof value === "object" && value !== null) {
      const inner = shareInside(value as JsonObject, depth + 1);
      if (inner >= LARGE) tree[key] = held(value);
      else size += inner;
    }
  }
  if (!Number.isNaN(size)) Object.freeze(tree);
  return size;
}

function held(part: object): object {
  const digest = hash("sha256", toJson(part), "base64");
  const known = parts.get(digest)?.deref();
  if (known) return known;
  parts.set(digest, new WeakRef(part));
  released.register(part, digest);
  return part;
}
