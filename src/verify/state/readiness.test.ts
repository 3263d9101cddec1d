import { expect, test } from "vitest";
import { assertReadyFields, assertReadyRule, Readiness } from "./readiness.ts";

const conditions = (type: string, status: string, observedGeneration?: number) => ({
  conditions: [{ type, status, observedGeneration, reason: "Why", message: "so" }],
});

test.for([
  ["Available, where there is no Ready", undefined, conditions("Available", "True", 2), "ended"],
  ["a condition that does not say which generation it means", undefined, conditions("Ready", "True"), "ready"],
  ["a condition of an earlier generation", undefined, conditions("Ready", "True", 1), "silent"],
  ["a false condition", "Synced", conditions("Synced", "False"), "Why: so"],
  ["another condition than the one named", "Synced", conditions("Ready", "True"), "silent"],
  ["conditions that are no list", undefined, { conditions: { Ready: true } }, "silent"],
  ["a phase", "status.phase=Running", { phase: "Running", observedGeneration: 2 }, "ended"],
  ["another phase", "status.phase=Running", { phase: "New" }, 'status.phase is "New", and not Running.'],
  ["a count that equals the spec's", "status.up=spec.replicas", { up: 3 }, "ready"],
  ["a count that is left out", "status.up=spec.replicas", {}, "status.up is absent, and not 3."],
] as const)("readiness from %s", ([, rule, status, expected]) => {
  const readiness = new Readiness(rule, false);
  const resource = { metadata: { generation: 2 }, spec: { replicas: 3 }, status };
  const state = readiness.hasEnded({ resource }) ? "ended" : readiness.isReady(resource) ? "ready" : "silent";
  expect(readiness.whyNot(resource) ?? state).toBe(expected);
});

test.for(["", "status.phase", "phase=Running", "{.status.phase}=Running"])("the rule %j is refused", (rule) => {
  expect(() => assertReadyRule(rule)).toThrow("status.phase=Running");
});

test("a rule about a field that no CRD has is refused", () => {
  const schemas = [{ properties: { status: { properties: { phase: { type: "string" } } } } }];
  assertReadyFields("status.phase=Up", schemas);
  expect(() => assertReadyFields("status.phse=Up", schemas)).toThrow("No CRD has the field status.phse");
  expect(() => assertReadyFields("status.phase=spec.phase", schemas)).toThrow("No CRD has the field spec.phase");
});
