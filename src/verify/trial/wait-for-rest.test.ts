import { expect, test } from "vitest";
import { untilAtRest } from "./wait-for-rest.ts";

/** Whether the wait outlasts five polls that write nothing, after which the state is right. */
async function outlastsPolls(outcome: string, timersMs: number) {
  const runs = new Map();
  let polls = 0;
  const snapshot = { namespace: "a", resource: undefined, children: [], others: [], claims: [] };
  await untilAtRest({
    lane: { runs, proxy: { requests: [] }, stirredAt: 0, pods: () => [], isIdle: () => true } as never,
    pace: { calmMs: 0, doubtMs: 0, kubernetesMs: 0, timersMs, limitMs: 60_000 },
    look: async () => snapshot,
    async glance() {
      polls += 1;
      runs.set("a", { at: performance.now(), outcome, wrote: false, byTimer: true, nextRunInMs: 3000, restless: 0 });
      return snapshot;
    },
    isRight: () => polls > 5,
  });
  return polls > 5;
}

test("an operator that says it is waiting, and polls quickly, is given time, but not for ever", async () => {
  expect(await outlastsPolls("waiting", 60_000)).toBe(true);
  expect(await outlastsPolls("waiting", 0)).toBe(false);
  expect(await outlastsPolls("done", 60_000)).toBe(false);
});
