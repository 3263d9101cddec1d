// Checks an object against its CRD's schema, not its Zod schema: the server knows nothing of refinements.

import { isIPv4, isIPv6 } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { canonicalJson, isObject, type JsonObject, valueAt } from "../../base/json.ts";
import { rounded } from "../../base/large-integer.ts";
import type { StatusCause } from "../../client/status.ts";
import type { Kind } from "../../object/kind.ts";
import { isResource } from "../../resource/resource.ts";
import { fromRe2 } from "../../resource/schema/re2.ts";
import { fieldPath, propertyOf, type Structural } from "../../resource/schema/structural.ts";

/** A cause's reason without `FieldValue`, and its message. */
type Failure = readonly [reason: string, message: string];

// Zod's other formats come with a pattern that is at least as strict.
const FORMATS: Readonly<Record<string, (text: string) => boolean>> = {
  "date-time": (text) =>
    /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i.test(text) && Date.parse(text) > -Infinity,
  ipv4: isIPv4,
  ipv6: isIPv6,
  uri: (text) => URL.canParse(text),
};

export function schemaCauses(kind: Kind, object: object, live: object | undefined): StatusCause[] {
  return isResource(kind) ? causesOf(object, live, kind["~definition"].schema, "") : [];
}

export function isValid(value: unknown, schema: Structural): boolean {
  return causesOf(value, undefined, schema, "").length === 0;
}

function causesOf(value: unknown, old: unknown, schema: Structural, field: string): StatusCause[] {
  // What an earlier schema let in may stay, as long as it is not changed.
  if ((value === null && schema.nullable) || isDeepStrictEqual(value, old)) return [];
  const causes = [...failuresOf(rounded(value), schema), ...junctorFailures(value, schema)].map((failure) =>
    cause(field, failure),
  );
  if (Array.isArray(value)) return [...causes, ...itemCauses(value, schema, field)];
  return isObject(value) ? [...causes, ...fieldCauses(value, old, schema, field)] : causes;
}

function junctorFailures(value: unknown, { allOf = [], anyOf, oneOf, not }: Structural): Failure[] {
  const met = (parts: Structural[]): number => parts.filter((part) => isValid(value, part)).length;
  const broken = [
    met(allOf) < allOf.length && "validate all the schemas (allOf)",
    anyOf?.some(({ type }) => !type) && met(anyOf) === 0 && "validate at least one schema (anyOf)",
    oneOf && met(oneOf) !== 1 && "validate one and only one schema (oneOf)",
    not && isValid(value, not) && "not validate the schema (not)",
  ];
  return broken.flatMap((demand): Failure[] => (demand ? [["Invalid", `Invalid value: must ${demand}`]] : []));
}

function cause(field: string, [reason, message]: Failure): StatusCause {
  return { field, reason: `FieldValue${reason}`, message };
}

function fieldCauses(object: JsonObject, old: unknown, schema: Structural, path: string): StatusCause[] {
  const missing = (schema.required ?? []).filter((name) => !Object.hasOwn(object, name));
  return [
    ...missing.map((name) => cause(fieldPath(path, name), ["Required", "Required value"])),
    ...Object.entries(object).flatMap(([name, value]) => {
      const field = propertyOf(schema, name) ?? schema.additionalProperties;
      return field ? causesOf(value, valueAt(old, [name]), field, fieldPath(path, name)) : [];
    }),
  ];
}

function itemCauses(list: readonly unknown[], schema: Structural, path: string): StatusCause[] {
  const keys = schema["x-kubernetes-list-map-keys"];
  const isUnique = keys || schema["x-kubernetes-list-type"] === "set";
  const seen = new Set<string>();
  return list.flatMap((item, index) => {
    const field = `${path}[${index}]`;
    const causes = causesOf(item, undefined, schema.items ?? {}, field);
    if (!isUnique) return causes;
    const key = canonicalJson(keys ? Object.fromEntries(keys.map((name) => [name, valueAt(item, [name])])) : item);
    if (seen.has(key)) causes.push(cause(field, ["Duplicate", `Duplicate value: ${key}`]));
    seen.add(key);
    return causes;
  });
}

function failuresOf(value: unknown, schema: Structural): Failure[] {
  const types = schema["x-kubernetes-int-or-string"] ? ["integer", "string"] : schema.type && [schema.type];
  const type = typeOf(value);
  if (types && !types.includes(type) && !(type === "integer" && types.includes("number"))) {
    return [["TypeInvalid", `Invalid value: "${type}": must be of type ${types.join(",")}`]];
  }
  const failures: Failure[] = [];
  if (schema.enum && !schema.enum.some((option) => isDeepStrictEqual(option, value))) {
    const supported = schema.enum.map((option) => JSON.stringify(option)).join(", ");
    failures.push(["NotSupported", `Unsupported value: ${JSON.stringify(value)}: supported values: ${supported}`]);
  }
  const size = typeof value === "string" ? [...value].length : Object.keys(value ?? {}).length;
  if (typeof value === "string" && size > (schema.maxLength ?? size)) {
    failures.push(["TooLong", `Too long: may not be more than ${schema.maxLength} bytes`]);
  }
  const most = (Array.isArray(value) ? schema.maxItems : isObject(value) ? schema.maxProperties : size) ?? size;
  if (size > most) failures.push(["TooMany", `Too many: ${size}: must have at most ${most} items`]);
  const broken = brokenBounds(value, size, schema).filter((bound) => bound !== false);
  return [
    ...failures,
    ...broken.map((bound): Failure => ["Invalid", `Invalid value: ${JSON.stringify(value)}: should ${bound}`]),
  ];
}

function brokenBounds(value: unknown, size: number, schema: Structural): (string | false)[] {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  const { minLength = 0, minItems = 0, minProperties = 0, format = "", pattern } = schema;
  if (typeof value === "number") {
    return [
      (exclusiveMinimum ? value <= minimum : value < minimum) &&
        `be greater than ${exclusiveMinimum ? "" : "or equal to "}${minimum}`,
      (exclusiveMaximum ? value >= maximum : value > maximum) &&
        `be less than ${exclusiveMaximum ? "" : "or equal to "}${maximum}`,
      multipleOf !== undefined && !isWhole(value / multipleOf) && `be a multiple of ${multipleOf}`,
      format === "int32" && value !== (value | 0) && "be of type int32",
    ];
  }
  if (Array.isArray(value)) return [size < minItems && `have at least ${minItems} items`];
  if (isObject(value)) return [size < minProperties && `have at least ${minProperties} properties`];
  if (typeof value !== "string") return [];
  return [
    size < minLength && `be at least ${minLength} chars long`,
    FORMATS[format]?.(value) === false && `be of type ${format}`,
    pattern !== undefined && fromRe2(pattern)?.test(value) === false && `match '${pattern}'`,
  ];
}

function isWhole(quotient: number): boolean {
  return Math.abs(quotient - Math.round(quotient)) < 1e-9;
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}
