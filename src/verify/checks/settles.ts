import { setTimeout as sleep } from "node:timers/promises";
import { isChange, nameOfRequest } from "../cluster/traffic.ts";
import { Violation } from "../report/verdict.ts";
import { differences, formatDiff } from "../state/compare.ts";
import { labelOf } from "../state/snapshot.ts";
import { idOf, type Scenario, scenario } from "../trial/scenario.ts";
import type { Stage, Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";

/** That writes stop is checked at every rest of every scenario. These add the restarts. */
export function settles(subject: Subject): Scenario[] {
  const restarts = subject.stages
    .filter((stage) => stage !== "delete")
    .map((stage) => scenario("settles", subject, `restart-after-${stage}`, (trial) => restart(subject, trial, stage)));
  return subject.readiness.whyNot(subject.endOf("create").resource) ? [...restarts, neverReady(subject)] : restarts;
}

async function restart(subject: Subject, trial: Trial, stage: Stage): Promise<void> {
  const { lane } = trial;
  await subject.leadUpTo(trial, stage);
  await subject.act(trial, stage);
  const before = await trial.rest((snapshot) => trial.matches(subject.endOf(stage), snapshot));
  trial.note("Restart the operator.");
  await lane.kill();
  // A time that is written to the second differs only in the next one.
  await sleep(1000 - (Date.now() % 1000));
  const first = lane.proxy.requests.length;
  await lane.start();
  const after = await trial.rest(() => lane.hasRunSince(0));
  const writes = [...new Set(lane.proxy.requests.slice(first).filter(isChange).map(nameOfRequest))];
  const { comparer } = subject;
  const all = differences(comparer.stateOf(before), comparer.stateOf(after));
  const altered = all.filter(({ object, path }) => !comparer.isExempt("settles", object, path));
  const isExcused = altered.length === 0 && all.length > 0;
  if (writes.length === 0 || isExcused) {
    const outside = comparer.compare("settles", before, after);
    if (outside.length > 0) throw Violation.of("After a restart", outside);
    return;
  }
  const diff = formatDiff(altered) || writes.map((write) => `+ ${write}`).join("\n");
  throw new Violation(`A restart makes the operator write again: ${writes.join(", ")}.`, {
    diff,
    signature: "restart",
  });
}

function neverReady(subject: Subject): Scenario {
  return {
    check: "settles",
    id: idOf("settles", subject, "becomes-ready"),
    run: (isPatient) =>
      subject.trial("settles", isPatient, async (trial) => {
        await trial.create();
        const why = subject.readiness.whyNot((await trial.rest()).resource);
        const summary = `${labelOf(subject.sample.manifest)} never becomes Ready, so the checks see only part of the operator.`;
        if (why) throw new Violation(summary, { diff: why, isWarning: true });
      }),
  };
}
