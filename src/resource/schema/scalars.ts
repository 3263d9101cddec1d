// Strings, numbers and enums, with their checks.
import type * as z from "zod";
import { toRe2 } from "./pattern.ts";
import { refuse, type Structural } from "./structural.ts";

type Check = z.core.$ZodChecks["_zod"]["def"];
type Checks = readonly z.core.$ZodCheckDef[];
type FormatCheck = z.core.$ZodCheckStringFormatDef &
  Partial<Record<"prefix" | "suffix" | "includes", string>> &
  Partial<Pick<z.core.$ZodISODateTimeDef, "offset" | "local" | "precision">> & { position?: number; protocol?: RegExp };

const HOST_LABEL = "[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?";
const BASE64 = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";
// The API server does not hold a number to the range of its format.
const RANGES: Record<string, readonly [number, number]> = {
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
  float32: [-3.4028234663852886e38, 3.4028234663852886e38],
};

/** The API server takes a list for a string that has a format. No list meets these bounds. */
export const NO_LIST: Structural = { minItems: 1, maxItems: 0 };

export function stringSchema(checks: Checks, path: string): Structural {
  const schema: Structural = { type: "string" };
  const { min, max } = lengthBounds(checks);
  const formats = checks.filter(({ check }) => check === "string_format") as FormatCheck[];
  const parts = formats.map((format) => formatSchema(format, path));
  const [pattern, ...morePatterns] = parts.flatMap((part) => part.pattern ?? []);
  const maxLength = Math.min(max ?? Infinity, ...parts.map((part) => part.maxLength ?? Infinity));
  schema.format = parts.find((part) => part.format)?.format;
  schema.minLength = min;
  schema.maxLength = Number.isFinite(maxLength) ? maxLength : undefined;
  schema.pattern = pattern;
  const more: Structural[] = morePatterns.map((pattern) => ({ pattern }));
  if (schema.format) more.push({ ...NO_LIST });
  if (more.length > 0) schema.allOf = more;
  return schema;
}

/** Zod and the API server both count a string's code points. */
export function lengthBounds(checks: Checks): { min?: number; max?: number } {
  const mins: number[] = [];
  const maxes: number[] = [];
  for (const check of checks as Check[]) {
    if (check.check === "min_length") mins.push(check.minimum);
    if (check.check === "max_length") maxes.push(check.maximum);
    if (check.check === "length_equals") {
      mins.push(check.length);
      maxes.push(check.length);
    }
  }
  return { min: mins.length ? Math.max(...mins) : undefined, max: maxes.length ? Math.min(...maxes) : undefined };
}

function formatSchema(check: FormatCheck, path: string): Structural {
  const literally = (text = ""): string => toRe2(new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "u"), path);
  // Any time of RFC 3339 is what the format means, and what a CRD from Go has. A pattern is for narrower ones.
  if (check.format === "datetime" && check.offset && !check.local && typeof check.precision !== "number")
    return { format: "date-time" };
  switch (check.format) {
    case "starts_with":
      return { pattern: `^${literally(check.prefix)}` };
    case "ends_with":
      return { pattern: `${literally(check.suffix)}$` };
    case "includes":
      if (check.position) refuse(path, "a CRD cannot say .includes() with a position. Use .regex() or .refine().");
      return { pattern: literally(check.includes) };
    case "url":
      return {
        format: "uri",
        pattern: check.protocol?.source === "^https?$" ? "^https?://" : "^[a-zA-Z][a-zA-Z0-9+.-]*:",
      };
    case "hostname":
      return { pattern: `^${HOST_LABEL}(\\.${HOST_LABEL})*\\.?$`, maxLength: 253 };
    case "base64":
      return { pattern: BASE64 };
    case "ipv6":
      return { format: "ipv6" };
    case "cidrv6":
      return { format: "cidr", pattern: ":" };
    case "duration":
    case "emoji":
      break;
    default:
      if (check.pattern)
        return { format: serverFormat(check.format, check.pattern), pattern: toRe2(check.pattern, path) };
  }
  return refuse(
    path,
    `the API server cannot check the format "${check.format}". Use z.string() with .regex() or .refine().`,
  );
}

/** The API server's name for a format, where its check passes all that the pattern does. */
function serverFormat(format: string, pattern: RegExp): string | undefined {
  if (format === "datetime") {
    const allowsLess = ["2020-01-01T00:00Z", "2020-01-01T00:00", "2020-01-01T00:00:00", "2020-01-01T00:00:00.000"];
    return allowsLess.some((time) => pattern.test(time)) ? undefined : "date-time";
  }
  return ["date", "uuid", "ipv4", "email"].includes(format) ? format : undefined;
}

export function numberSchema(checks: Checks, path: string): Structural {
  const all = checks as Check[];
  const formats = all.flatMap((check) => (check.check === "number_format" ? [check.format] : []));
  const integer = formats.some((format) => format.includes("int"));
  const schema: Structural = integer
    ? { type: "integer", format: formats.includes("int32") ? "int32" : "int64" }
    : { type: "number" };
  const limit = integer ? Number.MAX_SAFE_INTEGER : Infinity;

  // `sign` is 1 for a lower bound and -1 for an upper one. An integer's bounds must be integers themselves.
  function tighten(sign: 1 | -1, given: number, inclusive: boolean): void {
    const [key, exclusiveKey] =
      sign > 0 ? (["minimum", "exclusiveMinimum"] as const) : (["maximum", "exclusiveMaximum"] as const);
    const bound = integer ? (inclusive ? Math.ceil(sign * given) : Math.floor(sign * given) + 1) : sign * given;
    const current = sign * (schema[key] ?? -sign * limit);
    if (bound < current || (bound === current && (inclusive || integer))) return;
    schema[key] = sign * bound + 0;
    schema[exclusiveKey] = inclusive || integer ? undefined : true;
  }

  for (const check of all) {
    if (check.check === "greater_than") tighten(1, Number(check.value), check.inclusive);
    if (check.check === "less_than") tighten(-1, Number(check.value), check.inclusive);
    const range = check.check === "number_format" ? RANGES[check.format] : undefined;
    if (range) {
      tighten(1, range[0], true);
      tighten(-1, range[1], true);
    }
    if (check.check === "multiple_of") {
      if (!integer || !Number.isInteger(check.value) || check.value <= 0 || schema.multipleOf) {
        refuse(
          path,
          "the API server agrees with Zod only on one positive, whole .multipleOf() of an integer. Use .refine().",
        );
      }
      schema.multipleOf = Number(check.value);
    }
  }
  return schema;
}

export function enumSchema(values: readonly unknown[], path: string): Structural {
  const present = [...new Set(values)].filter((value) => value !== null);
  const [type, ...otherTypes] = new Set(present.map((value) => typeof value));
  if (otherTypes.length > 0 || (type !== "string" && type !== "number" && type !== "boolean")) {
    refuse(path, "the values of an enum must be all strings, all numbers or all booleans.");
  }
  const nullable = values.includes(null) || undefined;
  return { type: present.every(Number.isInteger) ? "integer" : type, enum: present, nullable };
}
