// Part of `events`: the operator restarts onto an API server whose cache is behind, and relives the past.

import type { KubeObject } from "../../object/metadata.ts";
import { eventually } from "../../testing/eventually.ts";
import { Violation } from "../report/verdict.ts";
import { isGone, labelOf, type Snapshot } from "../state/snapshot.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Stage, Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";

export function lagging(subject: Subject): Scenario[] {
  const changes = subject.stages.filter((stage) => stage !== "create" && stage !== "delete");
  return [
    ...changes.map((stage) =>
      scenario("events", subject, `${stage}/lagging-server`, (trial) => beforeChange(subject, trial, stage)),
    ),
    scenario("events", subject, "replaced/lagging-server", (trial) => whileDeleted(subject, trial)),
  ];
}

async function beforeChange(subject: Subject, trial: Trial, stage: Stage): Promise<void> {
  const past = versionOf(await subject.leadUpTo(trial, stage));
  await subject.act(trial, stage);
  await relive(subject, trial, subject.endOf(stage), past, "before that change");
}

async function whileDeleted(subject: Subject, trial: Trial): Promise<void> {
  const settled = await subject.leadUpTo(trial, "delete");
  // So that a finalizer still holds it when we look.
  const held = trial.during(trial.lane.proxy.holdEvents());
  await trial.delete();
  const { resource = settled.resource } = await trial.look();
  held.remove();
  await trial.rest(isGone);
  await trial.create();
  await relive(
    subject,
    trial,
    subject.endOf("create"),
    versionOf({ ...settled, resource }),
    "while the first one was deleted",
  );
}

async function relive(
  { comparer }: Subject,
  trial: Trial,
  expected: Snapshot,
  version: string,
  when: string,
): Promise<void> {
  const { lane } = trial;
  const present = await trial.rest((snapshot) => trial.matches(expected, snapshot));
  trial.note(`Restart the operator onto an API server whose cache still shows the cluster ${when}.`);
  await lane.kill();
  const lag = trial.during(lane.proxy.lag(version));
  await lane.start();
  await eventually(() => lane.hasRunSince(0), { timeout: trial.pace.doubtMs }).catch(() => {});
  await trial.linger();
  trial.note("Let the cache catch up.");
  lag.remove();
  const after = await trial.expect(present, "After the cache caught up");
  const now = objectsOf(after).map(({ metadata }) => metadata.uid);
  const replaced = objectsOf(present).find(
    (object) => !now.includes(object.metadata.uid) && !comparer.isExempt("events", labelOf(object)),
  );
  if (replaced)
    throw new Violation(`Acting on the past, the operator deleted ${labelOf(replaced)}.`, { signature: replaced.kind });
}

function objectsOf({ children, claims }: Snapshot): KubeObject[] {
  return [...children, ...claims];
}

function versionOf(snapshot: Snapshot): string {
  const objects = [snapshot.resource ?? [], objectsOf(snapshot)].flat();
  return String(Math.max(...objects.map(({ metadata }) => Number(metadata.resourceVersion))));
}
