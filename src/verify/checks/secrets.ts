// Every scenario looks for secret values, but can tell only those that are unlike any other text. These scenarios
// make each value so, and take the operator through its errors too, whose messages quote the most.
import { isDistinctive, valuesOf } from "../invariants/leaks.ts";
import { isGone } from "../state/snapshot.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import { childrenOf } from "./drift.ts";
import { refuse } from "./honesty.ts";
import { withValues } from "./inputs.ts";

const MARK = "7Qz4xKp9";

export function secrets(subject: Subject): Scenario[] {
  const { sample, changed } = subject;
  const given = [...sample.supports, ...sample.shared].filter(({ kind }) => kind === "Secret");
  const children = childrenOf(subject, "secrets");
  const of = (name: string, script: (trial: Trial) => Promise<void>): Scenario =>
    scenario("secrets", subject, name, async (trial) => {
      for (const secret of given) {
        const plain = valuesOf(secret, true).filter(({ text }) => !isDistinctive(text));
        const marked = (text: string, key: string): string =>
          plain.some((each) => each.key === key) ? text + MARK : text;
        if (plain.length > 0 && !secret.immutable) await trial.putSupport(withValues(secret, marked));
      }
      if (given.length > 0) await trial.linger();
      await script(trial);
    });
  const life = of("life", async (trial) => {
    await trial.create();
    await trial.rest();
    if (changed) await trial.change(changed).then(() => trial.rest());
    await trial.delete();
    await trial.rest(isGone);
  });
  if (given.length === 0 && !children.some(({ example }) => example.kind === "Secret")) return [life];
  const refusals = children.map(({ name, example }) =>
    of(`refused:${name}`, async (trial) => {
      await refuse(trial, example);
      await trial.create();
      await trial.untilNotReady();
    }),
  );
  return [life, ...refusals];
}
