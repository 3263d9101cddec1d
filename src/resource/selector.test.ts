import { expect, test } from "vitest";
import { formatSelector, matchesLabels, requirementsOf } from "./selector.ts";

test.for([
  ["app=web", true],
  [" app == web , example.com/tier in ( a, b ) ", true],
  ["app!=web", false],
  ["absent!=web,absent notin (a),!absent,app", true],
  ["app=", false],
  ["constructor", false],
  [{ app: "web" }, true],
  [
    { matchLabels: { app: "web" }, matchExpressions: [{ key: "app", operator: "NotIn", values: ["web", "db"] }] },
    false,
  ],
] as const)("%j matches: %s, also when written out and read again", ([selector, matches]) => {
  const requirements = requirementsOf(selector);
  expect(matchesLabels(requirements, { app: "web", "example.com/tier": "b" })).toBe(matches);
  expect(requirementsOf(formatSelector(requirements))).toEqual(requirements);
});

test.for([
  ["app=web,", 'key ""'],
  ["app web", "not a label selector"],
  ["!app=web", "not a label selector"],
  [{ app: "web,admin=true" }, "not a valid label value"],
  [{ app: undefined as never }, "not a valid label value"],
  [{ matchExpressions: [{ key: "app", operator: "In" }] }, "takes some values"],
] as const)("%j is refused", ([selector, cause]) => {
  expect(() => requirementsOf(selector)).toThrow(cause);
});
