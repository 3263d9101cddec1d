import { APPLIED_ANNOTATION } from "../../controller/children/ownership.ts";
import type { Manifest } from "../inputs/samples.ts";
import type { Field } from "../inputs/specs.ts";
import { Refused, type Skip, Violation } from "../report/verdict.ts";
import { differences } from "../state/compare.ts";
import { labelOf, type Snapshot, stallOf } from "../state/snapshot.ts";
import { lackOf } from "../trial/needs.ts";
import { idOf, type Scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import { noValue } from "./history.ts";
import type { Transitions } from "./transitions.ts";

export function effect(subject: Subject, transitions: Transitions): Scenario[] {
  const { specs, comparer, sample } = subject;
  const lack = lackOf(subject, "schema");
  if (lack) return [skipped("effect", subject, "all", lack)];
  return specs.fields
    .filter(({ isParent, name }) => !isParent && !comparer.isExempt("effect", labelOf(sample.manifest), name))
    .map((field) => ({
      check: "effect",
      id: idOf("effect", subject, field.name),
      run: (isPatient) => assertEffect(subject, transitions, field, isPatient),
    }));
}

async function assertEffect(
  subject: Subject,
  transitions: Transitions,
  field: Field,
  isPatient: boolean,
): Promise<void> {
  let idle: readonly string[] | undefined;
  let refusal: Skip | undefined;
  for await (const [from, to] of pairsFor(subject, field)) {
    try {
      const { before, after, failure, steps } = await transitions.run("effect", from, to, isPatient);
      if (!after) throw new Refused("The field cannot be changed.");
      // That a value breaks the operator is not the effect that is asked for.
      const stall = stallOf(before.resource) ?? stallOf(after.resource);
      const trouble = failure ?? stall?.message;
      if (trouble !== undefined) throw new Refused(`No value was found that works. ${trouble.slice(0, 160)}`);
      if (hasChanged(subject, before, after) || appliedIn(before) !== appliedIn(after)) return;
      // What the first value made may be left in place, which is for `history` to judge.
      if (to === subject.sample.manifest && addsChild(subject, before)) return;
      idle ??= steps;
      // The other pairs have just been tried.
      if (isPatient) break;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusal = error;
    }
  }
  if (!idle) throw refusal ?? noValue(field);
  throw Object.assign(new Violation(`Changing ${field.name} changes nothing.`, { isWarning: true }), { steps: idle });
}

/** Another field of the sample may overrule this one, so it is tried without the others too. */
async function* pairsFor({ specs, sample }: Subject, field: Field): AsyncGenerator<[Manifest, Manifest]> {
  const full = await specs.holding(sample.manifest, field);
  if (full) for (const variant of await specs.variants(full, field, 2)) yield [variant, full];
  const bare = await specs.holding(await specs.bare(field), field);
  if (bare) for (const variant of await specs.variants(bare, field, 1)) yield [variant, bare];
}

function addsChild({ comparer, life }: Subject, snapshot: Snapshot): boolean {
  return comparer.compare("effect", life.create.snapshot, snapshot).some(({ path }) => path === undefined);
}

/** The API server drops a field whose feature is turned off, though the operator has passed the value on. */
function appliedIn({ children }: Snapshot): string {
  return children
    .flatMap(({ metadata }) => metadata.annotations?.[APPLIED_ANNOTATION] ?? [])
    .sort()
    .join();
}

function hasChanged({ comparer, sample }: Subject, before: Snapshot, after: Snapshot): boolean {
  return differences(comparer.stateOf(before), comparer.stateOf(after)).some(
    ({ object, path }) => object !== labelOf(sample.manifest) || !path?.startsWith("spec."),
  );
}
