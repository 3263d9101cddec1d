import type { CoreEvent } from "trimtab/kinds";
import { expect, test } from "vitest";
import { healthOf, judge, type Run, type Runs } from "./judge.ts";
import type { OpsCheck } from "./opscheck.ts";
import { encodeReport } from "./report.ts";

const at = (minute: number) => `2030-01-01T00:0${minute}:00Z`;
const container = (state: object) => ({ status: { containerStatuses: [{ name: "ops-checker", state }] } });
const exited = (exitCode: number, message?: string) => container({ terminated: { exitCode, message } });
const reported = (ok: boolean, ...names: string[]) =>
  exited(ok ? 0 : 1, encodeReport(names.map((name) => ({ name, ok, message: "status\n503", duration_ms: 1 }))));
const [passed, failed, running] = [reported(true, "api"), reported(false, "api"), container({ running: {} })];
const noImage = container({ waiting: { reason: "ErrImagePull", message: "not found" } });
const creating = container({ waiting: { reason: "ContainerCreating" } });
const killed = { ...exited(137), metadata: { deletionTimestamp: at(9) } };
const refusal = (minute: number) => ({ message: "exceeded quota", lastTimestamp: at(minute) }) as CoreEvent;

function run(minute: number, pod?: object, end?: "Complete" | "DeadlineExceeded") {
  const conditions = end && [{ type: end === "Complete" ? end : "FailureTarget", status: "True", reason: end }];
  const metadata = { name: `job${minute}`, creationTimestamp: at(minute) };
  const job = { metadata, spec: { activeDeadlineSeconds: 60 }, status: { conditions } };
  return { job, pod: pod && { metadata: {}, ...pod } } as Run;
}

/** Judges each sight in turn, from the status that the one before left. */
function after(sights: Run[][], jobRefusal?: CoreEvent) {
  const check = { metadata: { creationTimestamp: at(0) }, spec: { targets: [{ name: "api" }] } };
  return sights.reduce<Runs>(
    (status, runs) => judge({ ...check, status } as unknown as OpsCheck, runs, jobRefusal),
    {},
  );
}

test.for<[string, Run[][], string | RegExp]>([
  ["nothing before the first run ends", [[run(1, running)]], "Unknown NoRunYet"],
  ["a pass", [[run(1, passed)]], "true ChecksPassed: 1 of 1"],
  ["a failure, by name", [[run(1, failed)]], "false ChecksFailed: 1 of 1 checks failed. api: status 503."],
  ["the later of two runs", [[run(2, passed), run(1, failed)]], "true"],
  ["the last result while the next run goes", [[run(1, failed), run(2, running)]], "false"],
  ["a result whose Job is gone", [[run(1, failed)], []], "false"],
  ["a result whose pod is gone", [[run(1, passed)], [run(1, undefined, "Complete")]], "true"],
  ["no older result when the newest Job is gone", [[run(2, passed)], [run(1, failed)]], "true"],
  ["a pod that is seen after its Job ended", [[run(1, undefined, "Complete")], [run(1, passed, "Complete")]], "true"],
  ["no pass for a Job whose pod was never seen", [[run(1, undefined, "Complete")]], "Unknown PodGone"],
  ["no pass for an exit without a report", [[run(1, exited(0))]], "Unknown NoResults"],
  ["a crash", [[run(1, exited(1, "Cannot find\u001b module"))]], /NoResults.*exit code 1.*Cannot find module/],
  ["an eviction", [[run(1, { status: { phase: "Failed", message: "low on memory" } })]], /NoResults.*low on memory/],
  ["a missing image, over an older pass", [[run(1, passed), run(2, noImage)]], /Unknown ImagePullFailed.*not found/],
  ["a pass, over an older stuck run", [[run(1, noImage)], [run(1, noImage), run(2, passed)]], "true"],
  ["a stuck run that starts after all", [[run(1, noImage)], [run(1, running)]], "Unknown NoRunYet"],
  ["a pod that is being set up", [[run(1, creating)]], "Unknown NoRunYet"],
  [
    "a pod that cannot be set up",
    [[{ ...run(1, creating), warning: { message: "no such volume" } as CoreEvent }]],
    /Unknown PodNotStarting.*no such volume/,
  ],
  ["a refused pod", [[{ ...run(1), refusal: refusal(1) }]], /PodRefused.*exceeded quota/],
  ["no old refusal once there is a pod", [[{ ...run(1, running), refusal: refusal(1) }]], "NoRunYet"],
  [
    "a pod with no node",
    [[run(1, { status: { conditions: [{ type: "PodScheduled", status: "False", message: "0/1 nodes" }] } })]],
    /Unschedulable.*0\/1 nodes/,
  ],
  [
    "a deadline, with what had held the run up",
    [[run(1, noImage)], [run(1, killed)], [run(1)], [run(1, undefined, "DeadlineExceeded")]],
    /DeadlineExceeded.*within 60 s.*not found/,
  ],
])("reports %s", ([, sights, wanted]) => {
  const { status, reason, message } = healthOf(after(sights));
  expect(`${status} ${reason}: ${message}`).toMatch(wanted);
});

test("reports a refused Job until a later one is made", () => {
  expect(after([[run(1, passed)]], refusal(2)).stuckRun?.reason).toBe("JobRefused");
  expect(after([[run(3, passed)], []], refusal(2)).stuckRun).toBeUndefined();
});

test("keeps no result that the spec does not name, and none twice", () => {
  const { lastRun } = after([[run(1, reported(false, "made-up", "api", "api"))]]);
  expect(lastRun?.results).toEqual([{ name: "api", ok: false, message: "status 503", durationMs: 1 }]);
});
