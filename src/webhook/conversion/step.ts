// One run of an author's converter, between the hub and another version, with nothing remembered.
import { messageOf } from "../../base/errors.ts";
import { isObject, type JsonObject, jsonCopy } from "../../base/json.ts";
import { rounded } from "../../base/large-integer.ts";
import { safeParse } from "../../resource/parse.ts";
import type { VersionDefinition } from "../../resource/resource.ts";
import { ANY, fieldOf } from "../../resource/schema/compare.ts";
import { propertyOf, type Structural } from "../../resource/schema/structural.ts";

/** An object's `spec` and `status`, either of which may be absent. */
export type Body = JsonObject;

/** Throws only if the converter does, on an object that is whole and valid. Any other has its fields carried over by name. */
export function convertBody(body: Body, from: VersionDefinition, to: VersionDefinition): Body {
  const gaps = { found: false };
  try {
    // Server-side apply converts objects with required fields missing. Converters get stand-ins for those, twice with
    // different values, and whatever comes out differently depended on them.
    const first = run(withStandIns(body, from.schema, false, gaps) as Body, from, to);
    if (!gaps.found) return first;
    const second = run(withStandIns(body, from.schema, true, gaps) as Body, from, to);
    return (agreed(first, second) ?? {}) as Body;
  } catch (error) {
    if (gaps.found || !isValid(body, from)) return carryOver(body, from, to);
    throw new Error(`${from.toHub ? `toHub of ${from.name}` : `fromHub of ${to.name}`} threw: ${messageOf(error)}`);
  }
}

/**
 * Server-side apply leaves `null` where it has removed all that this version sees of an object or a list, which may
 * still have hidden members. The API server drops any other such `null` before it converts.
 */
export function withEmptiedKept(value: unknown, schema: Structural): unknown {
  if (value === null && !schema.nullable) return schema.type === "object" ? {} : schema.items ? [] : null;
  if (Array.isArray(value)) return value.map((item) => withEmptiedKept(item, schema.items ?? ANY));
  if (!isObject(value) || schema === ANY) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, child]) => [name, withEmptiedKept(child, fieldOf(schema, name) ?? ANY)]),
  );
}

export function carryOver(body: Body, from: VersionDefinition, to: VersionDefinition): Body {
  return conform(body, to.schema, { source: from.schema }) as Body;
}

function run(body: Body, from: VersionDefinition, to: VersionDefinition): Body {
  const converter = from.toHub ?? to.fromHub;
  const result = converter ? converter(jsonCopy({ spec: body.spec, status: body.status ?? {} })) : body;
  const mayLackSpec = !isAlwaysSet(to.schema, "spec") && isObject(result) && "spec" in result;
  if (converter && !isObject(result?.spec) && !mayLackSpec)
    throw new Error("it must return { spec }, and must not be async.");
  const { conditions, observedGeneration } = isObject(body.status) ? body.status : ({} as JsonObject);
  const status = body.status && { conditions, observedGeneration, ...((result.status ?? body.status) as object) };
  return conform(jsonCopy({ spec: result.spec, status }), to.schema, { source: from.schema, defaults: true }) as Body;
}

function isValid(body: Body, { spec, status }: VersionDefinition): boolean {
  try {
    return safeParse(spec, body.spec).success && safeParse(status, body.status ?? {}).success;
  } catch {
    return false;
  }
}

/** A copy without what `schema` has no place for. A value that was of the wrong type in `source` too is left alone. */
export function conform(
  value: unknown,
  schema: Structural,
  { source, defaults }: { source?: Structural; defaults?: boolean } = {},
): unknown {
  if (!hasType(rounded(value), schema))
    return source && source.type === schema.type && value !== null ? value : undefined;
  if (Array.isArray(value)) {
    return value
      .map((item) => conform(item, schema.items ?? ANY, { source: source?.items, defaults }))
      .filter((item) => item !== undefined);
  }
  if (!isObject(value)) return value;
  const fields = Object.entries(value).flatMap(([name, child]) => {
    const field = fieldOf(schema, name);
    const kept = field && conform(child, field, { source: source && fieldOf(source, name), defaults });
    return kept === undefined ? [] : [[name, kept]];
  });
  const result: JsonObject = Object.fromEntries(fields);
  for (const [name, field] of Object.entries((defaults && schema.properties) || {})) {
    if (field.default !== undefined && !Object.hasOwn(result, name)) result[name] = jsonCopy(field.default);
  }
  return result;
}

function hasType(value: unknown, schema: Structural): boolean {
  if (value === null) return schema.nullable === true;
  if (schema["x-kubernetes-int-or-string"]) return typeof value === "string" || Number.isInteger(value);
  if (schema.type === "integer") return Number.isInteger(value);
  return schema.type === undefined || schema.type === (Array.isArray(value) ? "array" : typeof value);
}

function withStandIns(value: unknown, schema: Structural, other: boolean, gaps: { found: boolean }): unknown {
  if (Array.isArray(value)) return value.map((item) => withStandIns(item, schema.items ?? ANY, other, gaps));
  if (!isObject(value)) return value;
  const result = Object.fromEntries(
    Object.entries(value).map(([name, child]) => [
      name,
      withStandIns(child, fieldOf(schema, name) ?? ANY, other, gaps),
    ]),
  );
  for (const name of Object.keys(schema.properties ?? {})) {
    if (Object.hasOwn(result, name) || !isAlwaysSet(schema, name)) continue;
    gaps.found = true;
    result[name] = standIn(propertyOf(schema, name) as Structural, other);
  }
  return result;
}

function isAlwaysSet(schema: Structural, name: string): boolean {
  return schema.required?.includes(name) || propertyOf(schema, name)?.default !== undefined;
}

function standIn(schema: Structural, other: boolean): unknown {
  if (schema.enum && schema.enum.length > 1) return schema.enum.at(other ? -1 : 0);
  if (schema.type === "array") return other ? [standIn(schema.items ?? ANY, other)] : [];
  if (schema.type === "boolean") return other;
  if (schema.type === "string") return other ? "2" : "1";
  if (schema.type !== "object") return other ? 2 : 1;
  const fields = Object.entries(schema.properties ?? {}).filter(([name]) => other || isAlwaysSet(schema, name));
  if (other && schema.additionalProperties) fields.push(["key", schema.additionalProperties]);
  return Object.fromEntries(fields.map(([name, field]) => [name, standIn(field, other)]));
}

function agreed(a: unknown, b: unknown): unknown {
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length) return undefined;
    return a.map((item, index) => agreed(item, b[index])).filter((item) => item !== undefined);
  }
  if (!isObject(a) || !isObject(b)) return a === b ? a : undefined;
  const fields = Object.keys(a)
    .map((name) => [name, agreed(a[name], b[name])])
    .filter(([, value]) => value !== undefined);
  return fields.length > 0 || Object.keys({ ...a, ...b }).length === 0 ? Object.fromEntries(fields) : undefined;
}
