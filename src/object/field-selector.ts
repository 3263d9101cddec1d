import { UsageError } from "../base/errors.ts";
import { valueAt } from "../base/json.ts";

/** Fields that must have these values, by path: `{ "spec.nodeName": "a" }`. */
export type FieldSelector = Readonly<Record<string, string>>;

/** Where the API server selects by something other than the value at the path: a zero left out, or another field. */
const DERIVED: Record<string, (at: (...path: string[]) => unknown) => unknown> = {
  "v1 Pod spec.hostNetwork": (at) => at("spec", "hostNetwork") ?? false,
  "v1 Node spec.unschedulable": (at) => at("spec", "unschedulable") ?? false,
  "v1 Event source": (at) => at("source", "component") || at("reportingComponent"),
  "batch/v1 Job status.successful": (at) => at("status", "succeeded") ?? 0,
};

export function formatFieldSelector(selector: FieldSelector = {}): string {
  return Object.entries(selector)
    .map(([path, value]) => {
      if (!/^[^\s\\,=!]+$/.test(path)) throw new UsageError(`The field selector's key "${path}" is not a path.`);
      if (typeof value !== "string") throw new UsageError(`The field selector's value for "${path}" must be text.`);
      return `${path}=${value.replace(/[\\,=]/g, "\\$&")}`;
    })
    .join(",");
}

export function matchesFields(selector: FieldSelector | undefined, object: object): boolean {
  return !selector || Object.entries(selector).every(([path, value]) => fieldText(object, path) === value);
}

/** The text that a selector's value is compared with. It is empty for a field that is not set. */
export function fieldText(object: object, path: string): string {
  const at = (...steps: string[]): unknown => valueAt(object, steps);
  const derive = DERIVED[`${at("apiVersion")} ${at("kind")} ${path}`];
  return String((derive ? derive(at) : at(...path.split("."))) ?? "");
}
