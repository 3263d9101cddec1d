// The operations on values that server-side apply is made of. None changes its input.
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../base/json.ts";
import { describePath, type FieldPath, type FieldSet, pathTo, stepsOf } from "./field-set.ts";
import { assemble, isNamedField, type Part, partsOf, type Shape, shapeAt } from "./shape.ts";

/** The fields that applying `value` claims. A struct's field is claimed through its parts, unless it has none. */
export function appliedFields(value: unknown, shape: Shape, path: FieldPath = ""): FieldPath[] {
  const parts = partsOf(value, shape);
  if (!parts || (parts.length === 0 && isObject(value))) return [path];
  return parts.flatMap((part) => {
    const partPath = pathTo(path, part.step);
    return [...(isNamedField(shape, part.step) ? [] : [partPath]), ...appliedFields(part.value, part.shape, partPath)];
  });
}

/** Why `value` cannot be applied, in the server's words. */
export function applyProblems(value: unknown, shape: Shape, path: FieldPath = ""): string[] {
  const seen = new Set<string>();
  return (partsOf(value, shape) ?? []).flatMap(({ step, ...part }) => {
    const partPath = pathTo(path, step);
    if (shape.closed && !isNamedField(shape, step)) return [`${describePath(partPath)}: field not declared in schema`];
    if (step === "k:{}")
      return [`${describePath(path)}: associative list with keys has an element that omits all key fields`];
    if (seen.has(step)) return [`${describePath(path)}: duplicate entries for key ${describePath(pathTo("", step))}`];
    seen.add(step);
    return applyProblems(part.value, part.shape, partPath);
  });
}

/** The fields, and the structs' fields that lead to them. */
export function withEnclosingFields(fields: Iterable<FieldPath>, root: Shape): Set<FieldPath> {
  const result = new Set(fields);
  for (const field of [...result]) {
    let path = "";
    let shape = root;
    for (const step of stepsOf(field)) {
      path = pathTo(path, step);
      if (isNamedField(shape, step)) result.add(path);
      shape = shapeAt(shape, step);
    }
  }
  return result;
}

/** Applied parts come in their own order. The others keep their place before the next applied part that they preceded. */
export function merge(live: unknown, applied: unknown, shape: Shape): unknown {
  const liveParts = partsOf(live, shape);
  if (applied === null && liveParts?.length) return live;
  const appliedParts = partsOf(applied, shape);
  if (!liveParts || !appliedParts || Array.isArray(live) !== Array.isArray(applied)) return applied;
  const positions = new Map(liveParts.map(({ step }, index) => [step, index]));
  const appliedSteps = new Set(appliedParts.map(({ step }) => step));
  const shared = appliedParts.flatMap(({ step }) => positions.get(step) ?? []).reverse();
  const merged: Part[] = [];
  let cursor = 0;
  const keepOthersUpTo = (end: number | undefined): void => {
    for (; cursor < liveParts.length && cursor !== end; cursor++) {
      const part = liveParts[cursor] as Part;
      if (!appliedSteps.has(part.step)) merged.push(part);
    }
  };
  for (const part of appliedParts) {
    keepOthersUpTo(shared.at(-1));
    const livePart = positions.has(part.step) ? liveParts[shared.pop() as number] : undefined;
    merged.push({ ...part, value: merge(livePart?.value, part.value, part.shape) });
  }
  keepOthersUpTo(undefined);
  return assemble(merged, applied);
}

/** As on the server, an object or list that loses its last part becomes `null`. */
export function removeFields(value: unknown, shape: Shape, fields: FieldSet, path: FieldPath = ""): unknown {
  const parts = partsOf(value, shape);
  if (!parts) return value;
  const kept = parts
    .filter(({ step }) => !fields.has(pathTo(path, step)))
    .map((part) => ({ ...part, value: removeFields(part.value, part.shape, fields, pathTo(path, part.step)) }));
  return kept.length === 0 && parts.length > 0 ? null : assemble(kept, value);
}

/** The fields that were added or given another value, and those that went. */
export function compare(before: unknown, after: unknown, shape: Shape): { changed: FieldSet; removed: FieldSet } {
  const old = new Map(everyField(before, shape, ""));
  const now = new Map(everyField(after, shape, ""));
  // To the server, null is an object or list with no parts.
  const isSame = (a: unknown, b: unknown): boolean =>
    isDeepStrictEqual(a === null ? DIVIDED : a, b === null ? DIVIDED : b);
  return {
    changed: new Set([...now.keys()].filter((path) => !isSame(old.get(path), now.get(path)))),
    removed: new Set([...old.keys()].filter((path) => !now.has(path))),
  };
}

const DIVIDED = Symbol("divided");

function* everyField(value: unknown, shape: Shape, path: FieldPath): Generator<[FieldPath, unknown]> {
  const parts = partsOf(value, shape);
  yield [path, parts ? DIVIDED : value];
  for (const part of parts ?? []) yield* everyField(part.value, part.shape, pathTo(path, part.step));
}
