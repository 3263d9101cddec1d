// A change that goes wrong is taken back.
import { valueAt } from "../../base/json.ts";
import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import { isStoring } from "../cluster/traffic.ts";
import { edited, nameOfPath, pathsInSpec } from "../inputs/edges.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Violation } from "../report/verdict.ts";
import { labelOf } from "../state/snapshot.ts";
import { isRolledOut, isWorkload } from "../state/workloads.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import type { Transitions } from "./transitions.ts";
import { failingUpgrade } from "./upgrade.ts";

export function recovery(subject: Subject, transitions: Transitions): Scenario[] {
  const { sample, changed } = subject;
  const names: unknown[] = [...sample.supports, ...sample.shared].map(({ metadata }) => metadata.name);
  const dangling = pathsInSpec(sample.manifest)
    .filter((path) => names.includes(valueAt(sample.manifest, path)) && !subject.specs.isHinted(nameOfPath(path)))
    .map((path) =>
      scenario("recovery", subject, `missing:${path.join(".")}`, async (trial) => {
        await subject.leadUpTo(trial, "change");
        await trial.change(edited(sample.manifest, [{ path, value: "missing" }]));
        await trial.untilNotReady();
        await takeBack(subject, trial);
      }),
    );
  return [
    ...failingUpgrade("recovery", subject, transitions, async (trial, upgrade) => {
      await trial.change(upgrade);
      await trial.untilNotReady();
      await takeBack(subject, trial);
    }),
    ...(changed ? [scenario("recovery", subject, "refused", (trial) => refused(subject, trial, changed))] : []),
    ...dangling,
  ];
}

async function refused(subject: Subject, trial: Trial, changed: Manifest): Promise<void> {
  await subject.leadUpTo(trial, "change");
  const isForChild = (request: ProxiedRequest): boolean =>
    isStoring(request) && ![subject.sample.kind.plural, "events"].includes(request.resource);
  trial.note("Refuse every write to a child, as a policy would that forbids the next change.");
  const refusal = trial.during(trial.lane.proxy.reply(isForChild, { code: 403 }));
  await trial.change(changed);
  await trial.untilNotReady();
  await takeBack(subject, trial, () => refusal.remove());
}

async function takeBack(subject: Subject, trial: Trial, relent?: () => void): Promise<void> {
  const expected = subject.endOf("create");
  await trial.change(subject.sample.manifest);
  relent?.();
  const { children } = await trial.expect(expected, "After the change was taken back");
  const stuck = children.find((child) => isWorkload(child) && !isRolledOut(child));
  if (stuck && expected.children.filter(isWorkload).every(isRolledOut)) {
    const summary = `After the change was taken back, ${labelOf(stuck)} never gets its pods back.`;
    throw new Violation(summary, { diff: await trial.whyStuck(stuck) });
  }
}
