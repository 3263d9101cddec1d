import { fromJson, toJson } from "./json-text.ts";
import { isLargeInteger, type LargeInteger } from "./large-integer.ts";

export type JsonObject = Record<string, unknown>;

/** `T` with every property and array, at any depth, read-only. */
export type DeepReadonly<T> = T extends readonly (infer Item)[]
  ? readonly DeepReadonly<Item>[]
  : T extends object
    ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> }
    : T;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLargeInteger(value);
}

/** Whether two values would be written as the same JSON, but for the order of keys. In doubt, as for a `Date`, it says no. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSameJson(item, b[at]));
  if (!isPlain(a) || !isPlain(b)) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  for (const key in a) if (!isSameJson(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) return false;
  return true;
}

function isPlain(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Freezes in place. A frozen value is taken to be frozen throughout, so a second call costs nothing. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  if (Array.isArray(value)) for (const item of value) deepFreeze(item);
  else if (isLargeInteger(value)) return value;
  else for (const key in value) deepFreeze(value[key]);
  return Object.freeze(value);
}

/**
 * `{ ...base, ...more }`, for hot paths. On Node 20, a literal that starts with a spread and then adds a key makes
 * a new hidden class each time: garbage for the old generation, and a cache miss for all code that reads the result.
 */
export function extended<Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return { __proto__: Object.prototype, ...base, ...more };
}

/** Plain assignment would take a key named `__proto__`, which a ConfigMap may have, for the prototype. */
export function setOwn(object: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A copy as the wire would carry it: unfrozen, and without `undefined`. */
export function jsonCopy<T>(value: T): T {
  return typeof value === "string" ? value : (fromJson(toJson(value)) as T);
}

/** A copy in which large integers have stand-ins, for a library that would take them for objects. */
export function withoutLargeIntegers(value: unknown, standIn: (integer: LargeInteger) => unknown): unknown {
  if (isLargeInteger(value)) return standIn(value);
  if (Array.isArray(value)) return value.map((item) => withoutLargeIntegers(item, standIn));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withoutLargeIntegers(child, standIn)]));
}

/** JSON in which the order of keys does not matter. */
export function canonicalJson(value: unknown): string {
  return toJson(withSortedKeys(value));
}

function withSortedKeys(given: unknown): unknown {
  const value = isObject(given) && typeof given.toJSON === "function" ? given.toJSON() : given;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const sorted: JsonObject = {};
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) setOwn(sorted, key, withSortedKeys(value[key]));
  }
  return sorted;
}

export function valueAt(value: unknown, path: readonly (string | number)[]): unknown {
  let current = value;
  for (const step of path) {
    if (typeof current !== "object" || current === null || !Object.hasOwn(current, step)) return undefined;
    current = (current as JsonObject)[step];
  }
  return current;
}
