import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import { isStoring } from "../cluster/traffic.ts";
import { Violation } from "../report/verdict.ts";
import { type Difference, differences, formatDiff } from "../state/compare.ts";
import { isKept, labelOf, type Snapshot } from "../state/snapshot.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";

export function deletion(subject: Subject): Scenario[] {
  const { changed, sample } = subject;
  const settled = (trial: Trial): Promise<Snapshot> => subject.leadUpTo(trial, "delete");
  const ways: Record<string, ((trial: Trial) => Promise<void>) | undefined> = {
    async plain(trial): Promise<void> {
      await settled(trial);
      await trial.delete();
    },
    async foreground(trial): Promise<void> {
      await settled(trial);
      await trial.delete("Foreground");
    },
    async "while-down"(trial): Promise<void> {
      await settled(trial);
      trial.note("Stop the operator.");
      await trial.lane.kill();
      await trial.delete();
      trial.note("Start the operator.");
      await trial.lane.start();
    },
    async "half-made"(trial): Promise<void> {
      let deleting: Promise<void> | undefined;
      const interrupt = (): Promise<void> => {
        trial.note("Wait only for the operator's first write.");
        deleting = trial.delete();
        return deleting;
      };
      trial.during(trial.lane.proxy.intercept(isStoring, interrupt, { when: "after", times: 1 }));
      await trial.create();
      await trial.pause(() => deleting !== undefined);
      await (deleting ?? trial.delete());
    },
    "after-change":
      changed &&
      (async (trial): Promise<void> => {
        await settled(trial);
        await trial.change(changed);
        await trial.rest();
        await trial.delete();
      }),
  };
  if (subject.endOf("create").resource?.metadata.finalizers?.length) {
    ways["cleanup-twice"] = async (trial): Promise<void> => {
      await settled(trial);
      const releases = (request: ProxiedRequest): boolean =>
        isStoring(request) && request.resource === sample.kind.plural && !request.subresource;
      trial.during(trial.lane.proxy.reply(releases, { code: 500 }, { times: 1 }));
      await trial.delete();
      trial.note("Fail the removal of the finalizer once, so that the clean-up runs again.");
    };
  }
  return Object.entries(ways).flatMap(([name, way]) =>
    way ? scenario("deletion", subject, name, (trial) => way(trial).then(() => assertNothingLeft(subject, trial))) : [],
  );
}

export async function assertNothingLeft(subject: Subject, trial: Trial): Promise<void> {
  const { comparer } = subject;
  const keepsClaims = subject.endOf("delete").claims.length > 0;
  const leftIn = (snapshot: Snapshot): Difference[] => {
    const children = snapshot.children.filter((child) => !isKept(child));
    const rest = { ...snapshot, resource: undefined, children, claims: keepsClaims ? [] : snapshot.claims };
    return differences(comparer.stateOf(trial.blank), comparer.stateOf(rest)).filter(
      ({ object, path }) =>
        !comparer.isExempt("deletion", object, path) &&
        !(object === "outside" && path === undefined && !comparer.stateOf(rest).get(object)?.size),
    );
  };
  const snapshot = await trial.rest((each) => !each.resource && leftIn(each).length === 0);
  const left = leftIn(snapshot);
  if (snapshot.resource) {
    const why = subject.readiness.whyNot(snapshot.resource) ?? trial.lane.lastError;
    const summary = `${labelOf(snapshot.resource)} is never deleted: ${snapshot.resource.metadata.finalizers?.join(", ")} sticks.`;
    throw new Violation(summary, {
      diff: [formatDiff([{ object: labelOf(snapshot.resource), found: "exists" }]), why ?? []].flat().join("\n"),
    });
  }
  if (left.length > 0) throw Violation.of("After the deletion", left);
}
