import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTuning, verdictOn, withRestarts } from "./progress.ts";
import { untuned } from "./report.ts";

/** Each as its pod writes it. The first is the primary, and one that starts with ! is outdated. */
const podsOf = (reports: string[]) =>
  reports.map((text, n) => ({
    name: `db-${n}`,
    outdated: text[0] === "!",
    tuning: parseTuning(`${text.replace("!", "")} \n`),
  }));

test.for<[string, string[], string]>([
  ["a live change", ["b b done", "b b done", "b b done"], ""],
  ["a refused change", ["a b done no", "a b done no", "a b done no"], ""],
  ["a change for all", ["b b restart", "b b restart", "b b done"], "db-0 db-1"],
  ["a standby has not seen it", ["b b restart", "b b restart", "a a done"], "db-1"],
  ["a standby is looking at it", ["b b restart", "b b applying", "b b done"], ""],
  ["a limit falls", ["b b restart", "b b held", "b b held"], "db-0"],
  ["an only pod", ["b b restart"], "db-0"],
])("who restarts: %s", ([, reports, names]) => {
  const outdated = withRestarts(podsOf(reports), "db-0").filter((pod) => pod.outdated);
  expect(outdated.map(({ name }) => name).join(" ")).toBe(names);
});

test("in whatever order the pods hear of a change, the primary changes once", () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("hear", "confirm", "supervise"), fc.nat(2)), { maxLength: 40 });
  fc.assert(
    fc.property(steps, (shuffled) => {
      const reports = ["a a done", "a a done", "a a done"];
      let [primary, changes] = [0, 0];
      const toTheEnd = [0, 1, 2, 0, 1, 2].flatMap((n) =>
        ["hear", "confirm", "supervise"].map((step) => [step, n] as const),
      );
      for (const [step, n] of [...shuffled, ...toTheEnd]) {
        if (step === "hear" && reports[n] === "a a done") reports[n] = "b b applying";
        if (step === "confirm" && reports[n] === "b b applying") reports[n] = "b b restart";
        if (step !== "supervise") continue;
        // As maintain.ts does: standbys first.
        const due = withRestarts(podsOf(reports), `db-${primary}`).flatMap((pod, at) => (pod.outdated ? at : []));
        const next = due.find((at) => at !== primary) ?? due[0];
        if (next !== undefined) reports[next] = "b b done";
        if (next === primary) [primary, changes] = [(primary + 1 + (n % 2)) % 3, changes + 1];
      }
      expect([verdictOn({ id: "b", file: "" }, podsOf(reports))?.holds, changes]).toEqual([true, 1]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.for<[string, string[], RegExp]>([
  ["b", ["b b done", "b b done"], /^Applied/],
  ["b", [], /^ApplyingParameters/],
  ["b", ["b b done", ""], /^ApplyingParameters: Waiting for db-1 /],
  ["b", ["b b done", "a a done"], /^ApplyingParameters: Waiting for db-1 /],
  ["b", ["b b restart", "b b held"], /^RestartPending.* db-0, db-1/],
  ["b", ["a b done No."], /^ParametersRefused.*No. The servers run with the last parameters that worked/],
  ["b", ["defaults b done No."], /^ParametersRefused.*The servers run with the defaults/],
  ["b", ["b b done", "a b done No."], /^ParametersRefused.*Those that refuse them run/],
  ["b", ["!a b done Too little memory."], /^ApplyingParameters/],
  ["c", ["a b done No."], /^ApplyingParameters/],
  ["defaults", ["defaults defaults restart"], /^RestartPending/],
  ["defaults", ["defaults defaults done", "defaults defaults applying", ""], /^none/],
])("the condition for the set %s with %j", ([id, reports, expected]) => {
  const verdict = verdictOn({ id, file: "" }, podsOf(reports));
  expect(verdict ? `${verdict.reason}: ${verdict.message}` : "none").toMatch(expected);
  expect(verdict?.holds ?? false).toBe(verdict?.reason === "Applied");
});

test.for([
  [{ parameters: { work_mem: 1 } }, "spec.rds.parameterGroup"],
  [{ resources: {} }, "spec.instanceSize"],
] as const)("on RDS by the operator's flag, %j is answered with %s", ([spec, way]) => {
  const run = { database: { spec }, ctx: { status: { provider: "aws-rds" } } };
  expect(untuned(run as never)?.message).toContain(way);
});
