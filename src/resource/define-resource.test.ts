import { defineResource, immutable, listMap, listSet, rule, z } from "trimtab";
import { expect, test } from "vitest";
import { parseObject } from "./parse.ts";

const names = { group: "web.example.com", version: "v1", kind: "Site" };
const define = (field: z.ZodType, options = {}) => defineResource({ ...names, spec: z.object({ field }), ...options });
const tree: z.ZodType = z.object({ next: z.lazy(() => tree).optional() });
const variant = (type: string, value: z.ZodType) => z.object({ type: z.literal(type), value });
const each = { rule: "self.all(x, x.contains('a'))" };

test.each<[string, z.ZodType, string]>([
  ["a transform", z.string().transform(Number), "cannot transform"],
  ["trimming", z.string().trim(), "cannot trim"],
  ["a date", z.date(), "z.iso.datetime()"],
  ["recursion", tree, "cannot be recursive"],
  ["a union of types", z.union([z.string(), z.boolean()]), "cannot hold this union"],
  [
    "variants that clash",
    z.discriminatedUnion("type", [variant("a", z.int()), variant("b", z.string())]),
    "different schemas",
  ],
  ["an invalid default", z.int().min(1).default(0), "default 0 is not valid"],
  ["a changing default", z.number().default(Math.random), "one fixed value"],
  ["a default without its inner defaults", z.object({ a: z.int().default(1) }).default({} as never), ".prefault()"],
  ["an optional list key", listMap(z.array(z.object({ a: z.int().optional() })), ["a"]), "required or with a default"],
  ["a set of objects", listSet(z.array(z.object({}))), "use listMap()"],
  ["immutability in a plain list", z.array(immutable(z.int())).max(2), "Make spec.field a listMap()"],
  ["CEL over an unbounded list", rule(z.array(z.string().max(99)), each), "Bound spec.field with"],
  ["CEL over unbounded strings", rule(z.array(z.string()).max(99), each), "Bound spec.field[*] with"],
  ["a blank message", rule(z.int(), { rule: "self > 0", message: " " }), "message of one line"],
  ["a message with a carriage return", rule(z.int(), { rule: "self > 0", message: "a\rb" }), "message of one line"],
  ["a misspelt field in CEL", rule(z.object({ a: z.int() }), { rule: "self.b > 0" }), 'reads "b"'],
])("refuses %s, naming the field", (_name, field, message) => {
  expect(() => define(field)).toThrow("Cannot define Site. spec.field");
  expect(() => define(field)).toThrow(message);
});

test.each([
  ["a comment", "self.a > 0 // not self.b"],
  ["a string in triple quotes", "string(self.a) != '''it's self.b'''"],
  ["a loop variable that hides self", "[{'b': 1}].all(self, self.b > 0)"],
  ["a conversion of long text, which costs little", "self.times.all(t, duration(t) > duration('1s'))"],
  ["syntax that only the API server knows", "[?self.?a].size() > 0"],
])("takes a CEL rule with %s", (_name, text) => {
  const times = z.array(z.string()).max(99);
  expect(() => define(rule(z.object({ a: z.int(), times }), { rule: text }))).not.toThrow();
});

test.each([
  ["(?=a)", "", "lookahead"],
  ["(a)\\1", "", "back-reference"],
  ["^a$", "m", "the m flag"],
  ["\\p{L}", "u", "version of Unicode"],
  ["a\\z", "", "the letter z"],
  ["[[:alpha:]]", "", "POSIX"],
  ["(a{40}){40}", "", "over 1000"],
  ["^.{3}$", "", "Add the u flag"],
  ["^.+\\S+$", "", "Add the u flag"],
  ["é", "i", "outside ASCII"],
])("refuses the pattern /%s/%s", (source, flags, message) => {
  expect(() => define(z.string().regex(new RegExp(source, flags)))).toThrow(message);
});

test.each([
  [{ group: "apps.k8s.io" }, "reserved"],
  [{ group: "web" }, "at least one dot"],
  [{ versions: { v0: { spec: z.object({ field: z.string() }), deprecated: "Use\u00a0v1." } } }, "plain spaces"],
  [{ kind: "site" }, "CamelCase"],
  [{ shortNames: ["St"] }, "shortNames"],
  [{ columns: { A: ".spec.feild" } }, "columns.A: .spec.feild is not in the schema: .spec has field"],
  [{ scale: { specReplicas: ".spec.field", statusReplicas: ".status.observedGeneration" } }, "of type integer"],
  [{ group: "apps.k8s.io", crdMetadata: { annotations: { "api-approved.kubernetes.io": "yes" } } }, "reserved"],
  [{ fields: z.object({ status: z.string() }) }, "fields: status is not one"],
  [{ selectableFields: [".spec"] }, "must be a string, an integer or a boolean"],
  [{ selectableFields: [".metadata.name"] }, "always selectable"],
  [{ selectableFields: [".spec.field", ".spec.field"] }, "each named once"],
  [{ conversion: "None", versions: { v0: { spec: z.object({}), toHub: () => ({}) } } }, "no converter runs"],
])("refuses the option %j", (options, message) => {
  expect(() => define(z.string(), options)).toThrow(message);
});

test("line breaks around a rule need no message, as the API server trims it", () => {
  expect(() => define(rule(z.int(), { rule: "\n  self > 0\n" }))).not.toThrow();
});

test("markers survive the methods that follow them", () => {
  const field = rule(z.object({ a: z.array(z.int()) }), { rule: "true" }).extend({
    b: listSet(z.array(z.int()).optional()),
  });
  expect(
    define(field.describe("Text.").optional())["~definition"].schema.properties?.spec?.properties?.field,
  ).toMatchObject({
    description: "Text.",
    "x-kubernetes-validations": [{ rule: "true" }],
    properties: { b: { "x-kubernetes-list-type": "set" } },
  });
});

test("parsing reports every problem, fills in defaults, and ignores unknown fields", () => {
  const item = z.strictObject({ name: z.string().min(2), port: z.int().default(80) });
  const stored = { metadata: { name: "a" }, spec: { field: [{ name: "x", newer: 1 }, { port: 1 }] } };
  const { object, problems } = parseObject(define(z.array(item)), stored as never);
  expect(object.spec).toEqual({ field: [{ name: "x", port: 80 }, { port: 1 }] });
  expect(problems).toMatchObject([
    { path: "spec.field[0].name", malformed: false },
    { path: "spec.field[1].name", message: "Required", malformed: true },
  ]);
});
