import * as z from "zod";
import { messageOf } from "../base/errors.ts";
import { deepFreeze, isObject, valueAt, withoutLargeIntegers } from "../base/json.ts";
import { isLargeInteger } from "../base/large-integer.ts";
import type { KubeObject } from "../object/metadata.ts";
import type { Resource } from "./resource.ts";
import { settle } from "./schema/settle.ts";

/** One way in which an object breaks its schema. */
export interface Problem {
  /** Such as `spec.env[0].name`. */
  readonly path: string;
  readonly message: string;
  /** The value is missing or not of its declared type. False if it only breaks a bound, pattern or refinement. */
  readonly malformed: boolean;
}

export interface Parsed<T> {
  /** Frozen. With problems, its spec is what was stored, with defaults filled in wherever they can be. */
  readonly object: T;
  readonly problems: readonly Problem[];
}

/** Runs the schemas of the spec, the name and any other fields, refinements included. It never throws. */
export function parseObject<T extends KubeObject>(resource: Resource<T>, stored: KubeObject): Parsed<T> {
  const { spec, nameSchema, fields } = resource["~definition"];
  const given = valueAt(stored, ["spec"]);
  let result = run(spec, given, "spec");
  // Unknown fields and nulls, which an older or newer CRD may have let in, are no problem.
  if (result.problems.length > 0) result = run(spec, settle(spec, given) ?? settle(spec, {}), "spec");
  const nameProblems = nameSchema ? run(nameSchema, stored.metadata.name, "metadata.name").problems : [];
  const fieldProblems = fields ? run(fields, settle(fields, stored), "").problems : [];
  const object: KubeObject & { spec: unknown } = { ...stored, spec: result.value };
  return {
    object: deepFreeze(object as KubeObject as T),
    problems: [...nameProblems, ...result.problems, ...fieldProblems],
  };
}

/** `schema.safeParse`, in which a large integer is checked as the nearest number, and comes out with all its digits. */
export function safeParse(schema: z.ZodType, value: unknown): z.ZodSafeParseResult<unknown> {
  if (!holdsLargeInteger(value)) return schema.safeParse(value);
  const result = schema.safeParse(withoutLargeIntegers(value, Number));
  return result.success ? { success: true, data: withDigitsOf(value, result.data) } : result;
}

function holdsLargeInteger(value: unknown): boolean {
  const pending = [value];
  for (const each of pending) {
    if (isLargeInteger(each)) return true;
    if (typeof each === "object" && each !== null) for (const child of Object.values(each)) pending.push(child);
  }
  return false;
}

function withDigitsOf(given: unknown, parsed: unknown): unknown {
  if (isLargeInteger(given)) return parsed === Number(given) ? given : parsed;
  if (Array.isArray(parsed)) return parsed.map((item, index) => withDigitsOf(valueAt(given, [index]), item));
  if (!isObject(parsed)) return parsed;
  return Object.fromEntries(
    Object.entries(parsed).map(([name, child]) => [name, withDigitsOf(valueAt(given, [name]), child)]),
  );
}

function run(schema: z.ZodType, value: unknown, root: string): { value: unknown; problems: Problem[] } {
  try {
    const result = safeParse(schema, value);
    if (result.success) return { value: result.data, problems: [] };
    const problems = result.error.issues.map((issue) => ({
      path: z.core.toDotPath([...root.split(".").filter(Boolean), ...issue.path]),
      message: isMalformed(issue) && valueAt(value, issue.path as string[]) === undefined ? "Required" : issue.message,
      malformed: isMalformed(issue),
    }));
    return { value, problems };
  } catch (error) {
    const message =
      error instanceof z.core.$ZodAsyncError
        ? "A refinement is async, and must not be. Check such things in reconcile."
        : `A refinement threw: ${messageOf(error)}`;
    // Zod gave up part of the way through, so the rest may be of any type.
    return { value, problems: [{ path: root, message, malformed: true }] };
  }
}

function isMalformed(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union") return issue.errors.every((option) => option.some(isMalformed));
  return issue.code === "invalid_type" || issue.code === "invalid_value";
}
