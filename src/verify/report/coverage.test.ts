import { expect, test } from "vitest";
import { CHECKS } from "../options.ts";
import { Readiness } from "../state/readiness.ts";
import { coverageOf } from "./coverage.ts";
import { VerifyReport } from "./report.ts";

const notes = (checks: readonly string[]) => checks.map((check) => ({ check, scenario: `${check}/memo/a` }));
const WRITE = { verb: "update", resource: "notes", query: {}, code: 200 };

function reportOf({ children = [{ kind: "Secret" }], requests = [WRITE], ready = "True", ...more }) {
  const sample = { id: "memo", manifest: { spec: 1 } };
  const resource = {
    metadata: {},
    status: { conditions: [{ type: "Ready", status: ready, reason: "Why", message: "so" }] },
  };
  const life = { blank: {}, create: { snapshot: { resource, children }, requests } };
  const readiness = new Readiness(undefined, true);
  const subject = { sample, life, readiness, changed: { spec: 2 }, specs: { omitted: 0 }, ...more.subject };
  const empty = { findings: [], warnings: [], repeats: [], skipped: [], unexplored: [] };
  const results = { ...empty, passed: notes(CHECKS), ...more.results };
  const run = { samples: [sample], subjects: more.subjects ?? [subject], results, options: {}, remarks: [] };
  return new VerifyReport("notes", 1, 2, results, coverageOf(run));
}

const lastLineOf = (report: VerifyReport) => String(report).split("\n").at(-1);

test("a full run says what it covered, and what not", () => {
  const [first, ...others] = CHECKS;
  expect(lastLineOf(reportOf({ results: { passed: notes(others), skipped: notes([first]) } }))).toBe(
    `No findings in notes, with seed 1, after 2 s. Covered: ${others.length} of ${CHECKS.length} scenarios, on 1 sample with children of Secret. Not covered: the check ${first}; 1 skipped scenario.`,
  );
});

test.for([
  ["no child was seen for memo", { children: [] }],
  ["no edit that changes a child was found for memo", { subject: { changed: undefined } }],
  ["readiness was never reached by memo (Why: so)", { ready: "False" }],
  [
    "the operator tried to create what the cluster does not serve: pages.example.com",
    { requests: [WRITE, { ...WRITE, verb: "create", resource: "pages", group: "example.com", code: 404 }] },
  ],
  ["most scenarios were left unexplored", { results: { unexplored: notes([...CHECKS, "crash"]) } }],
  ["most scenarios were skipped", { results: { skipped: notes([...CHECKS, "crash"]) } }],
] as const)("a run in which %s passes, and does not look clean", ([gap, run]) => {
  const report = reportOf(run);
  report.assertPassed();
  expect(lastLineOf(report)).toContain(`Incomplete run of notes, with seed 1, after 2 s: ${gap}. Covered:`);
  expect(report.toJUnit()).toContain(`<skipped message="${gap}"/>`);
});

test.for([
  ["the operator wrote nothing for memo", { children: [], requests: [] }],
  ["no scenario came to a result", { results: { passed: [], skipped: notes(CHECKS) } }],
  ["nothing was verified for memo", { subjects: [] }],
] as const)("a run in which %s fails", ([gap, run]) => {
  const report = reportOf(run);
  expect(() => report.assertPassed()).toThrow(`Nothing was verified in notes, with seed 1, after 2 s: ${gap}.`);
  expect(report.toJUnit()).toContain(`<failure message="${gap}"/>`);
});
