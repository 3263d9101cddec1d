import { CHECKS, type CheckName } from "../options.ts";
import { counted, listed } from "./words.ts";

/** A way in which the operator broke a check, twice in a row. */
export interface Finding {
  readonly check: CheckName;
  /** Names the scenario, for the option `replay`. */
  readonly scenario: string;
  readonly summary: string;
  /** The shortest sequence that was seen to lead to it. */
  readonly steps: readonly string[];
  /** `-` is what was expected and `+` what was found. Empty where no states were compared. */
  readonly diff: string;
  /** The command that runs this scenario again. */
  readonly replay: string;
}

/** A scenario, and for one that was skipped, why. */
export interface ScenarioNote {
  readonly check: CheckName;
  readonly scenario: string;
  readonly reason?: string;
}

/** How much of the operator a run of `verify` has seen. */
export interface VerifyCoverage {
  /**
   * `full`: enough for "No findings" to mean something. `partial`: `gaps` says what is missing. `none`: no sample was
   * verified, or the operator wrote nothing for any, and the run does not pass.
   */
  readonly extent: "full" | "partial" | "none";
  readonly gaps: readonly string[];
  /** The samples that were verified. */
  readonly samples: readonly string[];
  /** The kinds of their children. */
  readonly children: readonly string[];
  /** What was left out, whether or not that makes a gap. */
  readonly notCovered: readonly string[];
  /** What else to know about how the run went. */
  readonly remarks: readonly string[];
}

export interface Results {
  readonly findings: Finding[];
  readonly warnings: Finding[];
  readonly passed: ScenarioNote[];
  readonly repeats: ScenarioNote[];
  readonly skipped: ScenarioNote[];
  readonly unexplored: ScenarioNote[];
}

const COVERAGE = "coverage";

/** What `verify` found. `JSON.stringify` and `String` both give all of it. */
export class VerifyReport {
  readonly operator: string;
  readonly seed: number;
  readonly seconds: number;
  readonly findings: readonly Finding[];
  /** What may be meant, such as a field without effect. */
  readonly warnings: readonly Finding[];
  readonly passed: readonly ScenarioNote[];
  /** Scenarios that went wrong in the same way as a finding or a warning. */
  readonly repeats: readonly ScenarioNote[];
  /** What could not be checked, each with its reason. */
  readonly skipped: readonly ScenarioNote[];
  /** What the budget left no time for. */
  readonly unexplored: readonly ScenarioNote[];
  readonly coverage: VerifyCoverage;

  /** @internal */
  constructor(operator: string, seed: number, seconds: number, results: Results, coverage: VerifyCoverage) {
    this.coverage = coverage;
    this.operator = operator;
    this.seed = seed;
    this.seconds = seconds;
    this.findings = results.findings;
    this.warnings = results.warnings;
    this.passed = results.passed;
    this.repeats = results.repeats;
    this.skipped = results.skipped;
    this.unexplored = results.unexplored;
  }

  /** Throws the whole report if it has a finding, or if nothing was verified. */
  assertPassed(): void {
    if (this.findings.length === 0 && this.coverage.extent !== "none") return;
    const error = new Error(`${this.operator} did not pass verify.\n\n${this}`);
    Error.captureStackTrace(error, this.assertPassed);
    throw error;
  }

  /** The report as `trimtab verify` prints it. */
  toString(): string {
    const { findings, warnings, skipped, unexplored, passed } = this;
    const width = Math.max(...CHECKS.map(({ length }) => length)) + 1;
    const rows = this.#checks().map((check) => {
      const counts = Object.entries({
        passed,
        failed: findings,
        warned: warnings,
        "went the same way": this.repeats,
        skipped,
        "left unexplored": unexplored,
      }).map(([word, notes]) => [notes.filter((note) => note.check === check).length, word] as const);
      const said = counts.filter(([count]) => count > 0).map((pair) => pair.join(" "));
      return `  ${check.padEnd(width)} ${said.join(", ")}`;
    });
    return [
      ...findings.map((finding) => `FAILED ${describe(finding)}`),
      ...warnings.map((warning) => `WARNING ${describe(warning)}`),
      list(
        "Skipped:",
        [...new Set(skipped.map(({ reason }) => reason))].flatMap((reason) => [
          `${reason}`,
          ...byFolder(skipped.filter((note) => note.reason === reason)).map((line) => `  ${line}`),
        ]),
      ),
      list(`Left unexplored when the budget ran out (${unexplored.length}):`, byFolder(unexplored)),
      rows.join("\n"),
      this.coverage.remarks.join("\n"),
      this.#lastLine(),
    ]
      .filter(Boolean)
      .join("\n\n");
  }

  /** JUnit XML, with a suite for each check and a case for each scenario. */
  toJUnit(): string {
    const skip = (message: string): string => `<skipped message="${xml(message)}"/>`;
    const cases: { check: string; scenario: string; body: string }[] = [
      ...this.findings.map((each) => ({
        ...each,
        body: `<failure message="${xml(each.summary)}">${xml(describe(each))}</failure>`,
      })),
      ...this.warnings.map((each) => ({ ...each, body: `<system-out>${xml(describe(each))}</system-out>` })),
      ...this.passed.map((each) => ({ ...each, body: "" })),
      ...[...this.repeats, ...this.skipped].map((each) => ({ ...each, body: skip(each.reason ?? "") })),
      ...this.unexplored.map((each) => ({ ...each, body: skip("Left unexplored: the budget ran out.") })),
    ];
    const { extent, gaps, remarks } = this.coverage;
    const gap = `${extent === "none" ? "failure" : "skipped"} message="${xml(gaps.join("; "))}"`;
    if (gaps.length > 0) cases.push({ check: COVERAGE, scenario: COVERAGE, body: `<${gap}/>` });
    const totals = (some: typeof cases): string => {
      const count = (tag: string): number => some.filter(({ body }) => body.startsWith(`<${tag}`)).length;
      return `tests="${some.length}" failures="${count("failure")}" skipped="${count("skipped")}"`;
    };
    const suites = [...this.#checks(), ...(gaps.length > 0 ? [COVERAGE] : [])].flatMap((name) => {
      const own = cases.filter(({ check }) => check === name);
      return [
        `  <testsuite name="${name}" ${totals(own)}>`,
        ...own.map(
          ({ scenario, body }) =>
            `    <testcase classname="${this.operator}.${name}" name="${xml(scenario)}">${body}</testcase>`,
        ),
        ...(remarks.length > 0 ? [`    <system-out>${xml(remarks.join("\n"))}</system-out>`] : []),
        "  </testsuite>",
      ];
    });
    const root = `<testsuites name="trimtab verify, seed ${this.seed}" ${totals(cases)} time="${this.seconds}">`;
    return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, "</testsuites>", ""].join("\n");
  }

  #lastLine(): string {
    const { findings, warnings, passed, repeats, skipped, unexplored } = this;
    const { extent, gaps, samples, children, notCovered } = this.coverage;
    const words = { full: "No findings in", partial: "Incomplete run of", none: "Nothing was verified in" };
    const verdict = findings.length > 0 ? `${counted(findings.length, "finding")} in` : words[extent];
    const run = `${verdict} ${this.operator}, with seed ${this.seed}, after ${Math.round(this.seconds)} s`;
    const concluded = [findings, warnings, passed, repeats].flat().length;
    const scenarios = `${concluded} of ${counted(concluded + skipped.length + unexplored.length, "scenario")}`;
    const made = children.length > 0 ? `children of ${listed(children)}` : "no child";
    return [
      gaps.length > 0 ? `${run}${findings.length > 0 ? ", and" : ":"} ${gaps.join("; ")}.` : `${run}.`,
      `Covered: ${scenarios}, on ${counted(samples.length, "sample")} with ${made}.`,
      ...(notCovered.length > 0 ? [`Not covered: ${notCovered.join("; ")}.`] : []),
    ].join(" ");
  }

  #checks(): CheckName[] {
    const notes = [this.findings, this.warnings, this.passed, this.repeats, this.skipped, this.unexplored].flat();
    return CHECKS.filter((name) => notes.some(({ check }) => check === name));
  }
}

function describe({ check, summary, steps, diff, replay }: Finding): string {
  return [
    `${check}: ${summary}`,
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    ...(diff ? ["", ...diff.split("\n").map((line) => `  ${line}`), ""] : []),
    `  Replay: ${replay}`,
  ].join("\n");
}

function list(heading: string, lines: readonly string[]): string {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)].join("\n") : "";
}

/** One line for all scenarios whose names differ only after the last slash. */
function byFolder(notes: readonly ScenarioNote[]): string[] {
  const folders = new Map<string, string[]>();
  for (const name of notes.map(({ scenario }) => scenario).sort()) {
    const folder = name.slice(0, name.lastIndexOf("/") + 1);
    folders.set(folder, [...(folders.get(folder) ?? []), name.slice(folder.length)]);
  }
  return [...folders].map(([folder, names]) => folder + (names.length > 1 ? `{${names.join(", ")}}` : names[0]));
}

/** XML has no way to write most control characters. */
function xml(text: string): string {
  return text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, "\uFFFD");
}
