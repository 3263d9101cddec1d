// Turns what goes wrong in a scenario into a finding: only if it happens again, only once, and in its simplest form.

import type { Scenario } from "../trial/scenario.ts";
import type { Results } from "./report.ts";
import { Skip, Violation } from "./verdict.ts";

type Verdict = Violation | Skip | undefined;

/** So that a finding near the end of the budget, or on none, is still made simpler. */
const LEAST_SHRINKING_MS = 120_000;

export class Judge {
  readonly results: Results = { findings: [], warnings: [], passed: [], repeats: [], skipped: [], unexplored: [] };
  readonly #seed: number;
  readonly #deadline: number;
  /** By check and signature: the scenario that it was confirmed in, if it was. */
  readonly #hearings = new Map<string, Promise<string | undefined>>();

  constructor(seed: number, deadline: number) {
    this.#seed = seed;
    this.#deadline = deadline;
  }

  async run(scenario: Scenario): Promise<void> {
    const first = await verdictOf(scenario, false);
    if (!(first instanceof Violation)) return this.#note(scenario, first);
    const { id } = scenario;
    const check = first.check ?? scenario.check;
    const key = `${check}\n${first.signature}`;
    for (let hearing = this.#hearings.get(key); hearing; hearing = this.#hearings.get(key)) {
      const earlier = await hearing;
      if (earlier)
        return void this.results.repeats.push({ check, scenario: id, reason: `Went the same way as ${earlier}.` });
      if (this.#hearings.get(key) === hearing) break;
    }
    const hearing = this.#confirm(scenario, first);
    this.#hearings.set(key, hearing);
    await hearing;
  }

  report({ check: own, id }: Pick<Scenario, "check" | "id">, violation: Violation): void {
    const { check = own, message, steps, diff, isWarning } = violation;
    const replay = `trimtab verify --seed ${this.#seed} --replay ${id}`;
    const finding = { check, scenario: id, summary: message, steps, diff, replay };
    this.results[isWarning ? "warnings" : "findings"].push(finding);
  }

  async #confirm(scenario: Scenario, first: Violation): Promise<string | undefined> {
    const simplest = await shrunk(scenario, Math.max(this.#deadline, performance.now() + LEAST_SHRINKING_MS));
    let verdict = await verdictOf(simplest, true);
    if (simplest !== scenario && !(verdict instanceof Violation)) verdict = await verdictOf(scenario, true);
    // Two different mishaps confirm nothing.
    if (verdict instanceof Violation && simplest === scenario && verdict.signature !== first.signature)
      verdict = await verdictOf(scenario, true);
    if (!(verdict instanceof Violation)) return void this.#note(scenario, verdict);
    this.report(scenario, verdict);
    return scenario.id;
  }

  #note({ check, id }: Scenario, skip: Skip | undefined): void {
    if (skip) this.results.skipped.push({ check, scenario: id, reason: skip.message });
    else this.results.passed.push({ check, scenario: id });
  }
}

async function shrunk(scenario: Scenario, deadline: number): Promise<Scenario> {
  for (const simpler of (await scenario.simpler?.()) ?? []) {
    if (performance.now() >= deadline) break;
    if ((await verdictOf(simpler, false)) instanceof Violation) return shrunk(simpler, deadline);
  }
  return scenario;
}

async function verdictOf(scenario: Scenario, isPatient: boolean): Promise<Verdict> {
  try {
    await scenario.run(isPatient);
    return undefined;
  } catch (error) {
    if (error instanceof Violation || error instanceof Skip) return error;
    throw error;
  }
}
