import { expect, test } from "vitest";
import { compareRules } from "./rules.ts";

const schemaWith = (properties: object) => ({ type: "object", properties: { source: { type: "object", properties } } });

test.for([
  ["compatible", "!has(self.source) || !has(self.source.time)"],
  ["unknown", "!has(self.source.time)"],
  ["unknown", "has(self.source) || !has(self.source.time)"],
  ["unknown", "!has(oldSelf.source) || !has(self.source.time)"],
])("a rule on a new field of an optional object is %s: %s", ([verdict, rule]) => {
  const verdicts: string[] = [];
  const after = { ...schemaWith({ time: { type: "string" } }), "x-kubernetes-validations": [{ rule }] };
  compareRules(schemaWith({}), after, (found) => verdicts.push(found));
  expect(verdicts).toEqual([verdict]);
});
