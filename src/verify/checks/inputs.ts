// The Secrets and ConfigMaps that a sample comes with are changed and deleted under it.
import { canonicalJson, jsonCopy, valueAt } from "../../base/json.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Skip, Violation } from "../report/verdict.ts";
import { inputsOfPod } from "../state/pod-inputs.ts";
import { labelOf, type Snapshot, stallOf } from "../state/snapshot.ts";
import { idOf, type Scenario, scenario } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";

export function inputs(subject: Subject): Scenario[] {
  const { sample, comparer, changed } = subject;
  const each = [...sample.supports, ...sample.shared]
    .filter((support) => isInput(support) && !comparer.isExempt("inputs", labelOf(support)))
    .flatMap((input) =>
      Object.entries({ change, delete: remove }).map(
        ([verb, run]): Scenario => ({
          check: "inputs",
          id: idOf("inputs", subject, `${verb}:${input.kind}:${input.metadata.name}`),
          async run(isPatient): Promise<void> {
            if (isPatient) await subject.relearn();
            await run(subject, input, isPatient);
          },
        }),
      ),
    );
  // Every scenario looks for pods that have missed a change. This one makes no other.
  const life = scenario("inputs", subject, "life", async (trial) => {
    await subject.leadUpTo(trial, "change");
    if (!changed) return;
    await trial.change(changed);
    await trial.rest((snapshot) => trial.matches(subject.endOf("change"), snapshot));
  });
  return [life, ...each];
}

function isInput({ kind }: Manifest): boolean {
  return kind === "ConfigMap" || kind === "Secret";
}

/** The input with each value as `alter` gives it. */
export function withValues(input: Manifest, alter: (text: string, key: string) => string): Manifest {
  const mapped = (field: string, encoding: "base64" | "utf8"): object | undefined => {
    const entries = Object.entries(valueAt(input, [field]) ?? {}).map(([key, value]) => {
      const text = Buffer.from(value, encoding).toString();
      const isText = !text.includes("\ufffd");
      return [key, isText ? Buffer.from(alter(text, key)).toString(encoding) : value];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const data = mapped("data", input.kind === "Secret" ? "base64" : "utf8");
  return jsonCopy({ ...input, data, stringData: mapped("stringData", "utf8") });
}

/** A word or a number stays one, and a document stays valid. */
function altered(text: string): string {
  if (/\s/.test(text)) return `${text}\n`;
  return /^(true|false|[[{].*)$/.test(text) ? text : `${text}1`;
}

async function change(subject: Subject, input: Manifest, isPatient: boolean): Promise<void> {
  if (input.immutable) throw new Skip(`${labelOf(input)} is immutable.`);
  const next = withValues(input, altered);
  if (canonicalJson(next) === canonicalJson(input))
    throw new Skip(`${labelOf(input)} has no value that verify can alter.`);
  const expected = await subject.trial("inputs", isPatient, async (trial) => {
    await trial.putSupport(next);
    await trial.linger();
    await trial.create();
    return trial.rest();
  });
  const why = subject.readiness.whyNot(expected.resource);
  if (why) throw new Skip(`With other values in ${labelOf(input)}, the sample is not Ready. ${why.slice(0, 160)}`);
  await subject.trial("inputs", isPatient, async (trial) => {
    await subject.leadUpTo(trial, "change");
    trial.note(`Change the values in ${labelOf(input)}.`);
    await trial.putSupport(next);
    const snapshot = await trial.rest((each) => trial.matches(expected, each));
    const stall = stallOf(snapshot.resource);
    if (stall) throw new Violation(`A change to ${labelOf(input)} stalls. ${stall.message}`, { isWarning: true });
    trial.assertLike(expected, snapshot, `Compared with starting from the new ${labelOf(input)}`);
  });
}

async function remove(subject: Subject, input: Manifest, isPatient: boolean): Promise<void> {
  const unnoticed = await subject.trial("inputs", isPatient, async (trial) => {
    const { resource } = await subject.leadUpTo(trial, "change");
    trial.note(`Delete ${labelOf(input)}.`);
    await trial.deleteSupport(input);
    const steps = [...trial.steps];
    const isStillReady = trial.readiness.isReady((await trial.untilNotReady()).resource);
    if (isStillReady && podsNeed(trial, resource, input)) {
      const summary = `${labelOf(trial.manifest)} stays Ready without ${labelOf(input)}, which every new pod needs.`;
      throw new Violation(summary);
    }
    trial.note("Create it again.");
    await trial.putSupport(input);
    await trial.expect(subject.endOf("create"), `After ${labelOf(input)} came back`);
    return isStillReady && steps;
  });
  if (!unnoticed) return;
  const without = await subject.trial("inputs", isPatient, async (trial) => {
    await trial.deleteSupport(input);
    await trial.linger();
    await trial.create();
    return trial.untilNotReady();
  });
  const why = subject.readiness.whyNot(without.resource);
  if (!why) return;
  // It may be needed only once.
  const summary = `The deletion of ${labelOf(input)} goes unnoticed, though the sample cannot start without it.`;
  const violation = new Violation(summary, { diff: why, isWarning: true });
  throw Object.assign(violation, { steps: unnoticed });
}

function podsNeed({ lane }: Trial, resource: Snapshot["resource"], { kind, metadata }: Manifest): boolean {
  return lane
    .pods()
    .flatMap((pod) => inputsOfPod(pod, resource))
    .some((input) => input.kind === kind && input.name === metadata.name && !input.isOptional);
}
