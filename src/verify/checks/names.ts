// Children are named and labelled after their resource, and most kinds take fewer names than a CRD does.
import type { Manifest } from "../inputs/samples.ts";
import { Skip, Violation } from "../report/verdict.ts";
import { stallOf } from "../state/snapshot.ts";
import { isRolledOut, isWorkload } from "../state/workloads.ts";
import { idOf, type Scenario } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import { assertNothingLeft } from "./deletion.ts";

const LONGEST_NAME = 253;

export function names(subject: Subject): Scenario[] {
  const { name } = subject.sample.manifest.metadata;
  const of = (id: string, words: string, choose: () => Promise<string>): Scenario => ({
    check: "names",
    id: idOf("names", subject, id),
    run: async (isPatient) => live(subject, await choose(), words, isPatient),
  });
  return [
    of("longest", "the longest name", () => longestName(subject)),
    of("dots", "a name with a dot", async () => `${name}.v2`),
    of("digit", "a name that starts with a digit", async () => `1st-${name}`),
  ];
}

export function named({ sample: { manifest } }: Subject, name: string): Manifest {
  return { ...manifest, metadata: { ...manifest.metadata, name } };
}

export async function longestName(subject: Subject): Promise<string> {
  const { name } = subject.sample.manifest.metadata;
  let [fits, tooLong] = [name.length, LONGEST_NAME + 1];
  while (tooLong - fits > 1) {
    const length = (fits + tooLong) >> 1;
    if (await subject.specs.isValid(named(subject, name.padEnd(length, "x")))) fits = length;
    else tooLong = length;
  }
  return name.padEnd(fits, "x");
}

async function live(subject: Subject, name: string, words: string, isPatient: boolean): Promise<void> {
  const manifest = named(subject, name);
  // To refuse the name is one way of getting it right.
  if (!(await subject.specs.isValid(manifest))) return;
  const usual = subject.endOf("create");
  await subject.trial("names", isPatient, async (host) => {
    const trial = host.about(manifest);
    await trial.create();
    const { resource, children } = await trial.restOrFail();
    if (stallOf(resource)) return;
    const stuck = children.find((child) => isWorkload(child) && !isRolledOut(child));
    const usuallyRolls = usual.children.filter(isWorkload).every(isRolledOut);
    const trouble = trial.lane.failure ?? (stuck && usuallyRolls ? await trial.whyStuck(stuck) : undefined);
    if (trouble !== undefined) {
      const summary = `The API server accepts ${words} (${name.length} characters), and the operator cannot work with it.`;
      throw new Violation(summary, { diff: trouble });
    }
    const why = subject.readiness.whyNot(resource);
    // It may look for an object that is named after the sample.
    if (why && !subject.readiness.whyNot(usual.resource))
      throw new Skip(`Under another name it is not Ready. ${why.slice(0, 160)}`);
    await trial.delete();
    await assertNothingLeft(subject, trial);
  });
}
