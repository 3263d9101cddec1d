import { isDeepStrictEqual } from "node:util";
import { valueAt } from "../../base/json.ts";
import type { Manifest } from "../inputs/samples.ts";
import { type Field, withValue } from "../inputs/specs.ts";
import { Skip, Violation } from "../report/verdict.ts";
import type { Difference } from "../state/compare.ts";
import { type Snapshot, stallOf } from "../state/snapshot.ts";
import { lackOf } from "../trial/needs.ts";
import { idOf, type Scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import { assertAdmitted } from "./admission.ts";
import { created, type Transitions } from "./transitions.ts";

type Pair = readonly [from: Manifest, to: Manifest];

const MIXED_PAIRS = 3;

export function history(subject: Subject, transitions: Transitions): Scenario[] {
  const { specs } = subject;
  const { manifest } = subject.sample;
  const lack = lackOf(subject, "schema");
  if (lack) return [skipped("history", subject, "all", lack)];
  const of = (name: string, pair: () => Promise<Pair>): Scenario => pairScenario(subject, transitions, name, pair);
  const perField = specs.fields.flatMap((field) => {
    const isSet = specs.valueIn(manifest, field) !== undefined;
    const other = async (): Promise<Manifest> => {
      const base = await specs.holding(manifest, field);
      return (base && (await specs.variants(base, field, 1))[0]) ?? noValue(field);
    };
    const removed = async (): Promise<Manifest> => (await specs.without(manifest, field)) ?? other();
    if (field.isParent && !isSet) return [];
    const back = of(`${field.name}:back`, async () => [await (field.isParent ? removed() : other()), manifest]);
    if (!isSet) return [back];
    const away = of(`${field.name}:away`, async () => [manifest, await removed()]);
    if (typeof specs.valueIn(manifest, field) !== "number") return [back, away];
    // Where removing a number takes it the same way as `back`, this takes it the other.
    const forth = of(`${field.name}:forth`, async () => [manifest, await other()]);
    return valueAt(manifest, field.path) === undefined ? [back, forth] : [back, away, forth];
  });
  const mixed = Array.from({ length: MIXED_PAIRS }, (_, index) =>
    of(`mixed:${index + 1}`, async () => [await specs.mixed(`from ${index}`), await specs.mixed(`to ${index}`)]),
  );
  return [...perField, ...mixed];
}

export function noValue({ name }: Field): never {
  throw new Skip(`No other valid value was found. Give some under values["${name}"].`);
}

function pairScenario(subject: Subject, transitions: Transitions, name: string, pair: () => Promise<Pair>): Scenario {
  return {
    check: "history",
    id: idOf("history", subject, name),
    run: async (isPatient) => compare(subject, transitions, await pair(), isPatient),
    simpler: async () =>
      (await simplerPairs(subject, await pair())).map((each) =>
        pairScenario(subject, transitions, name, async () => each),
      ),
  };
}

async function compare(
  subject: Subject,
  transitions: Transitions,
  [from, to]: Pair,
  isPatient: boolean,
): Promise<void> {
  if (isDeepStrictEqual(from, to)) throw new Skip("No two valid specs were found.");
  const expected = (!isPatient && transitions.startedAs(to)) || (await alone(subject, to, isPatient));
  // Then the operator may rightly leave in place what the first spec made.
  const why = subject.readiness.whyNot(expected.resource);
  if (why) throw new Skip(`The second spec does not become Ready even alone. ${why.slice(0, 160)}`);
  const { after, failure, steps } = await transitions.run("history", from, to, isPatient, expected);
  if (!after) throw new Skip("The API server refuses this change.");
  const differences = subject.comparer.compare("history", expected, after).filter((each) => !isOldDefault(each));
  if (differences.length === 0) return;
  if (isPatient) await assertAdmitted(subject, from, to);
  const stall = stallOf(after.resource);
  const { message, diff, signature } = Violation.of(
    "Compared with creating the second spec directly",
    differences,
    failure,
  );
  // The runtime's own reason says that the author did not foresee it.
  const isMeant = stall !== undefined && stall.reason !== "ImmutableField";
  const summary = stall ? `The change stalls, though the same spec works when created. ${stall.message}` : message;
  throw Object.assign(new Violation(summary, { diff, signature: stall?.reason ?? signature, isWarning: isMeant }), {
    steps,
  });
}

/** How the spec ends when it is created as it is. */
async function alone(subject: Subject, manifest: Manifest, isPatient: boolean): Promise<Snapshot> {
  if (isPatient) await subject.relearn();
  if (isDeepStrictEqual(manifest, subject.sample.manifest)) return subject.endOf("create");
  const run = (): Promise<Snapshot> => subject.trial("history", isPatient, (trial) => created(trial, manifest));
  if (!isPatient) return run();
  const [one, other] = await Promise.all([run(), run()]);
  subject.comparer.learn(one, other);
  return other;
}

/** Kubernetes picks it from the first image's tag, and never looks again. */
function isOldDefault({ path }: Difference): boolean {
  return path?.endsWith(".imagePullPolicy") ?? false;
}

/** Each has one field of one spec set back to the sample's. */
async function simplerPairs({ specs, sample }: Subject, [from, to]: Pair): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const { path } of specs.fields) {
    const reset = (manifest: Manifest): Manifest => withValue(manifest, path, valueAt(sample.manifest, path));
    for (const pair of [
      [reset(from), to],
      [from, reset(to)],
    ] as const) {
      const isNew = ![[from, to], ...pairs].some((known) => isDeepStrictEqual(known, pair));
      if (isNew && !isDeepStrictEqual(...pair) && (await specs.isValid(pair[0])) && (await specs.isValid(pair[1])))
        pairs.push(pair);
    }
  }
  return pairs;
}
