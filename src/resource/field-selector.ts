import { valueAt } from "../base/json.ts";

/** Fields that must have these values, by path: `{ "spec.nodeName": "a" }`. */
export type FieldSelector = Readonly<Record<string, string>>;

export function formatFieldSelector(selector: FieldSelector = {}): string {
  return Object.entries(selector)
    .map(([path, value]) => `${path}=${value.replace(/[\\,=]/g, "\\$&")}`)
    .join(",");
}

export function matchesFields(selector: FieldSelector | undefined, object: object): boolean {
  if (!selector) return true;
  return Object.entries(selector).every(([path, value]) => String(valueAt(object, path.split(".")) ?? "") === value);
}
