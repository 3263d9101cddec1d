import { isObject } from "../../base/json.ts";

export type Path = readonly (string | number)[];

/** Where each text, number and boolean is. */
export function* scalarsIn(value: unknown, path: Path = []): Generator<Path> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* scalarsIn(item, [...path, index]);
  } else if (isObject(value)) {
    for (const [key, child] of Object.entries(value)) yield* scalarsIn(child, [...path, key]);
  } else if (value !== undefined && value !== null) {
    yield path;
  }
}
