// Good and bad objects for any CRD's schema, made from that schema alone.
import fc from "fast-check";
import type { Client } from "../../../src/client/client.ts";
import { hasCode } from "../../../src/client/errors.ts";
import type { Kind } from "../../../src/object/kind.ts";
import { fuzzing } from "../../support/fuzz.ts";

// biome-ignore format: a table
const TEXTS = [
  "", "a", "ab", "abc", "A", "a-b", "a.b", "a b", "a\n", "a\r", "a\u00a0b", "😀😀", "x".repeat(70), "1", "5Gi", "50%", "WARN", "YQ==",
  "2024-05-06T07:08:09Z", "2024-05-06t07:08:09z", "2024-13-01T00:00:00Z", "192.0.2.1", "::1", "https://a.example",
];
const ODD = [null, "a", 0, -1, 0.5, 2 ** 20, true, [], [1], {}, { unknown: 1 }];
/** Trimtab holds a value to its declared format, where the API server alone takes a list for a time. */
const oddFor = (schema) => ODD.filter((value) => !(schema.format === "date-time" && Array.isArray(value)));

function around(...bounds: (number | undefined)[]): number[] {
  return bounds.flatMap((bound) =>
    bound === undefined || Math.abs(bound) >= 2 ** 31 - 1 ? [] : [bound - 1, bound, bound + 1],
  );
}

/** Values that are often valid, and otherwise just beyond a limit. */
export function valuesFor(schema, depth = 0): fc.Arbitrary<unknown> {
  const usual = fc.constant(null).chain(() => usualFor(schema, depth));
  return fc.oneof({ arbitrary: usual, weight: 24 }, fc.constantFrom(...oddFor(schema)));
}

function usualFor(schema, depth: number): fc.Arbitrary<unknown> {
  const { type, properties = {}, required = [], additionalProperties: others } = schema;
  const numbers = [1, 2, 3, 6, ...around(schema.minimum, schema.maximum)];
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (type === "boolean") return fc.boolean();
  if (type === "integer" || type === "number") return fc.constantFrom(...numbers);
  if (type === "array") return fc.array(valuesFor(schema.items, depth + 1), { maxLength: depth > 2 ? 1 : 3 });
  if (type === "string" || schema["x-kubernetes-int-or-string"]) {
    const lengths = around(schema.minLength, schema.maxLength).filter((length) => length >= 0 && length < 5000);
    const any = fc.constantFrom(...TEXTS, ...lengths.map((length) => "a".repeat(length)), ...(type ? [] : numbers));
    return fc.oneof(fc.constant(schema.format === "date-time" ? "2024-05-06T07:08:09+02:00" : "ab"), any);
  }
  if (schema["x-kubernetes-embedded-resource"]) {
    const whole = { apiVersion: "v1", kind: "Note", metadata: { name: "a", labels: { a: "b" } }, text: "a" };
    return fc.constantFrom(whole, { ...whole, kind: undefined }, { ...whole, text: 1 });
  }
  if (others)
    return fc.dictionary(fc.constantFrom("a", "b", "c"), valuesFor(others, depth + 1), { noNullPrototype: true });
  const optional = Object.keys(properties).filter((name) => !required.includes(name));
  return fc
    .tuple(fc.subarray(optional, { maxLength: Math.min(optional.length, 2) }), fc.nat(30))
    .chain(([some, omitted]) => {
      const names = [...required.filter((_, index) => index !== omitted), ...some];
      const fields = names.map((name) => [name, valuesFor(properties[name] ?? {}, depth + 1)]);
      return fc.record(Object.fromEntries(fields), { noNullPrototype: true });
    });
}

export function some(values: fc.Arbitrary<unknown>, count: number): unknown[] {
  return fc.sample(fc.noBias(values), fuzzing(count));
}

export function objectsFor(root, count: number): object[] {
  const { apiVersion: _, kind: __, metadata: ___, status: ____, ...properties } = root.properties ?? {};
  return some(
    usualFor({ type: "object", properties, required: properties.spec ? ["spec"] : [] }, 0),
    count,
  ) as object[];
}

/** What the API server would store of an object, or why it refuses it. */
export async function verdictOn(
  client: Client,
  kind: Kind,
  object: object,
): Promise<{ stored?: object; refusal?: string; fields?: unknown[] }> {
  try {
    const sent = { metadata: { name: "sample" }, ...object, apiVersion: kind.apiVersion };
    const { apiVersion: _, metadata: __, ...stored } = await client.create(kind, sent, { dryRun: true });
    return { stored };
  } catch (error) {
    if (hasCode(error, 400, 422)) return { refusal: error.message, fields: error.causes.map(({ field }) => field) };
    throw error;
  }
}
