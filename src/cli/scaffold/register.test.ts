import { expect, test } from "vitest";
import { withEntry } from "./register.ts";

const file = (options: string) => `export default defineOperator(${options});\n`;
const add = (text: string) => withEntry(text, "controllers", "b", "./b.ts");

test.for([
  ["{ controllers: [] }", "{ controllers: [b] }"],
  ["{ controllers: [a /* ] */] }", "{ controllers: [a, b /* ] */] }"],
  ["{ 'controllers': [\n\ta // first, ]\n] }", "{ 'controllers': [\n\ta, // first, ]\n\tb,\n] }"],
  ['{ name: "controllers: [" }', '{ name: "controllers: [", controllers: [b] }'],
  ["{\n  // controllers: [old],\n  name,\n}", "{\n  // controllers: [old],\n  name,\n  controllers: [b],\n}"],
  [
    '{ setup() { return { controllers: [/["}]/] }; } }',
    '{ setup() { return { controllers: [/["}]/] }; }, controllers: [b] }',
  ],
])("adds to %j", ([before, after]) => {
  expect(add(file(before))).toBe(`import { b } from "./b.ts";\n${file(after)}`);
});

test.for([
  file("options"),
  file("{ controllers }"),
  file("{ controllers: [a].filter(enabled) }"),
  file("{ controllers: [a], ...overrides }"),
  file("{ [key]: [a] }"),
  file("{ controllers: [a }"),
  `const b = 1;\n${file("{ controllers: [] }")}`,
  `const other = defineOperator({});\n${file("{ controllers: [] }")}`,
])("leaves %j alone", (text) => {
  expect(add(text)).toBeUndefined();
});
