// Sets of fields, as managedFields holds them. A step is `f:name`, `k:{"key":…}` or `v:value`.
import { isObject, type JsonObject } from "../../base/json.ts";

/** Steps, each preceded by `SEPARATOR`. The empty path is the object itself. */
export type FieldPath = string;
export type FieldSet = ReadonlySet<FieldPath>;

const SEPARATOR = "\0";

export function pathTo(parent: FieldPath, step: string): FieldPath {
  return parent + SEPARATOR + step;
}

export function fieldPath(...names: string[]): FieldPath {
  return names.map((name) => pathTo("", `f:${name}`)).join("");
}

export function isWithin(path: FieldPath, ancestor: FieldPath): boolean {
  return path === ancestor || path.startsWith(ancestor + SEPARATOR);
}

export function stepsOf(path: FieldPath): string[] {
  return path.split(SEPARATOR).slice(1);
}

export function only(set: Iterable<FieldPath>, keep: (path: FieldPath) => boolean): Set<FieldPath> {
  return new Set([...set].filter(keep));
}

export function toFieldsV1(set: FieldSet): JsonObject {
  const root: JsonObject = {};
  // Sorted, so that a member is placed before the members within it.
  for (const path of [...set].sort()) {
    let node = root;
    let walked = "";
    for (const step of stepsOf(path)) {
      if (set.has(walked)) node["."] = {};
      node[step] ??= {};
      node = node[step] as JsonObject;
      walked = pathTo(walked, step);
    }
  }
  return root;
}

export function fromFieldsV1(fields: unknown, path: FieldPath = ""): FieldPath[] {
  const entries = isObject(fields) ? Object.entries(fields) : [];
  if (entries.length === 0) return path ? [path] : [];
  return entries.flatMap(([step, child]) => (step === "." ? [path] : fromFieldsV1(child, pathTo(path, step))));
}

/** As the server's messages spell it: `.spec.containers[name="web"].image`. */
export function describePath(path: FieldPath): string {
  return stepsOf(path)
    .map((step) => {
      const text = step.slice(2);
      if (step.startsWith("f:")) return `.${text}`;
      if (step.startsWith("v:")) return `[=${text}]`;
      return `[${Object.entries(JSON.parse(text)).map(([key, value]) => `${key}=${JSON.stringify(value)}`)}]`;
    })
    .join("");
}
