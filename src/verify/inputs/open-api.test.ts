import { expect, test } from "vitest";
import { zodOf } from "./open-api.ts";
import { Specs } from "./specs.ts";

function specsOf(schema, spec) {
  const sample = { manifest: { spec }, specSchema: (example) => zodOf(schema, example) };
  const specs = new Specs(sample, 1, {}, async () => true);
  const valuesOf = async (name: string) => {
    const field = specs.fields.find((each) => each.name === `spec.${name}`);
    return (await specs.variants(sample.manifest, field, 2)).map((variant) => specs.valueIn(variant, field));
  };
  return { specs, valuesOf };
}

const object = (properties, more = {}) => ({ type: "object", properties, ...more });

test.for([
  ["an enum", { type: "string", enum: ["A", "B"] }, "A", /^"B"$/],
  ["a default", { type: "boolean", default: true }, undefined, /^false$/],
  ["bounds", { type: "integer", minimum: 4, maximum: 6, exclusiveMaximum: true }, 4, /^5$/],
  ["a pattern", { type: "string", pattern: "^v\\d$" }, "v1", /^"v[02-9]"$/],
  ["a pattern that only Go reads", { type: "string", pattern: "^(?i)[[:alpha:]]+$" }, "a", /^"[a-z]+"$/],
  ["a quantity", { "x-kubernetes-int-or-string": true, pattern: "^\\d+[MG]i$" }, "2Gi", /^"\d+[MG]i"$/],
  ["a map", { type: "object", additionalProperties: { type: "integer" } }, undefined, /^\{"\w+":\d/],
  ["a list", { type: "array", maxItems: 1, items: { type: "string" } }, undefined, /^\["\w+"\]$/],
] as const)("other values keep to %s", async ([, field, value, expected]) => {
  const values = await specsOf(object({ field }), { field: value }).valuesOf("field");
  expect(values.length).toBeGreaterThan(0);
  for (const each of values) expect(JSON.stringify(each)).toMatch(expected);
});

test("where the CRD allows anything, the sample's own fields are varied, within their types", async () => {
  const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const { specs, valuesOf } = specsOf(open, { size: 2, mixed: [1, "a"], nested: { on: true } });
  expect(specs.fields.map(({ name }) => name)).toEqual(["spec.size", "spec.mixed", "spec.nested", "spec.nested.on"]);
  expect([(await valuesOf("size")).sort(), await valuesOf("nested.on")]).toEqual([[1, 3], [false]]);
});

test("a pod's spec counts as one field, and keeps its image", async () => {
  const containers = { type: "array", items: object({ name: { type: "string" }, image: { type: "string" } }) };
  const pod = object({ containers, restartPolicy: { type: "string" }, nodeName: { type: "string" } });
  const { specs, valuesOf } = specsOf(object({ pod }), { pod: { containers: [{ name: "a", image: "b" }] } });
  expect(specs.fields).toHaveLength(1);
  expect((await valuesOf("pod"))[0]).toMatchObject({ containers: [{ image: "b", env: [{}] }] });
});

test("a huge schema gives few fields, and is read only where a value is needed", async () => {
  // Twelve fields at each of six levels.
  const tree = (depth: number) => {
    const inner = depth === 0 ? { type: "string" } : tree(depth - 1);
    return object(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`f${index}`, inner])));
  };
  const { specs, valuesOf } = specsOf(object({ a: object({ b: tree(5) }) }), { a: { b: { f0: { f0: {} } } } });
  expect([specs.fields.length, specs.omitted]).toEqual([14, 24]);
  expect(await valuesOf("a.b.f0")).toHaveLength(2);
});
