import { canonicalJson, isObject, type JsonObject, valueAt } from "../../base/json.ts";

/** How a value is divided into fields that managers can own. By default objects are divided, and lists are not. */
export interface Shape {
  /** An object that is owned and replaced whole. */
  readonly atomic?: boolean;
  /** A list whose items are told apart by these fields, each with its default if it has one. */
  readonly keys?: Readonly<JsonObject>;
  /** A list of distinct values. */
  readonly set?: boolean;
  readonly items?: Shape;
  readonly fields?: Readonly<Record<string, Shape>>;
  /** The shape of the entries that are not among `fields`, in a map. */
  readonly entries?: Shape;
  /** No field but those in `fields` may be applied. */
  readonly closed?: boolean;
}

/** One direct part of a value. */
export interface Part {
  readonly step: string;
  readonly value: unknown;
  readonly shape: Shape;
}

/** Data under `x-kubernetes-preserve-unknown-fields`: maps all the way down. */
export const UNTYPED: Shape = {
  get entries(): Shape {
    return UNTYPED;
  },
};

function declared(shape: Shape, name: string): Shape | undefined {
  return valueAt(shape.fields, [name]) as Shape | undefined;
}

export function shapeAt(shape: Shape, step: string): Shape {
  if (!step.startsWith("f:")) return shape.set ? { atomic: true } : (shape.items ?? {});
  return declared(shape, step.slice(2)) ?? shape.entries ?? {};
}

/** Whether the step leads to a struct's field, rather than to a map's entry or a list's item. */
export function isNamedField(shape: Shape, step: string): boolean {
  return step.startsWith("f:") && (declared(shape, step.slice(2)) !== undefined || !(shape.entries || shape.closed));
}

/** `undefined` for a value that is owned whole. */
export function partsOf(value: unknown, shape: Shape): Part[] | undefined {
  const part = (step: string, child: unknown): Part => ({ step, value: child, shape: shapeAt(shape, step) });
  if (isObject(value) && !shape.atomic) return Object.entries(value).map(([name, child]) => part(`f:${name}`, child));
  if (!Array.isArray(value)) return undefined;
  if (shape.set) return value.map((item) => part(`v:${canonicalJson(item)}`, item));
  const { keys } = shape;
  if (!keys) return undefined;
  return value.map((item) => {
    const key = Object.entries(keys).map(([name, fallback]) => [name, valueAt(item, [name]) ?? fallback]);
    return part(`k:${canonicalJson(Object.fromEntries(key))}`, item);
  });
}

/** The inverse of `partsOf`: a list if `like` is one, else an object. */
export function assemble(parts: readonly Part[], like: unknown): unknown {
  if (Array.isArray(like)) return parts.map(({ value }) => value);
  return Object.fromEntries(parts.map(({ step, value }) => [step.slice(2), value]));
}
