import { expect, test } from "vitest";
import { chartOf } from "../../bench/runtime/chart.ts";
import { CONTENDERS } from "../../bench/runtime/contenders.ts";
import { Seed } from "../../bench/runtime/control-plane.ts";
import { EndStateCheck, readStored } from "../../bench/runtime/end-state.ts";
import { lifeTrial } from "../../bench/runtime/life.ts";
import { missesAGoal, reportOf } from "../../bench/runtime/report.ts";
import type { Results, Trial } from "../../bench/runtime/results.ts";
import { loadTrial } from "../../bench/runtime/trials.ts";
import { KINDS, nameAt } from "../../bench/runtime/workload.ts";
import { Service } from "../../src/kinds.ts";
import { eventually } from "../../src/testing.ts";

// A control plane of its own: the benchmark counts every write that the API server gets.
test.runIf(process.platform === "linux")("a trial is measured, and a different end state fails it", async () => {
  const program = await CONTENDERS.trimtab.install([]);
  await Seed.once(4, async (plane) => {
    const measures = await loadTrial(program, plane, 4, 2);
    expect(measures).toMatchObject({ writes: 12, conflicts: 0, restartWrites: 0 });
    for (const name of ["convergeSeconds", "cpuSeconds", "peakMiB", "editP99Ms", "restartIdleSeconds"] as const) {
      expect(measures[name], name).toBeGreaterThan(0);
    }

    const endStates = new EndStateCheck();
    await eventually(async () => endStates.check("first", 4, await readStored(plane)));
    const fails = (message: RegExp) =>
      eventually(async () => {
        const stored = await readStored(plane);
        expect(() => endStates.check("second", 4, stored)).toThrow(message);
      });
    await plane.client.patch(Service, nameAt(3), { spec: { selector: { more: "yes" } } });
    await fails(/second left app-000003 in another state than first did:\n.*\/service\/spec\/selector\/more/);
    await plane.client.delete(Service, nameAt(3));
    await fails(/second left 3 services, not 4/);

    for (const index of [0, 1, 2, 3]) {
      for (const kind of KINDS) await plane.client.delete(kind, nameAt(index));
    }
    const phases = [];
    const life = await lifeTrial(program, plane, 2, (app, { spec }) => {
      expect(spec.template.spec.containers[0].image).toBe(app.spec.image);
      phases.push(app.status.phase);
    });
    expect(phases).toEqual(Array(4).fill("Running"));
    // For each: two children, a new image, and at least two statuses.
    expect(life.writes).toBeGreaterThanOrEqual(10);
  });
});

function resultsWith(ourSeconds: number[]): Results {
  const trial = (contender: Trial["contender"], convergeSeconds: number, round: number): Trial => ({
    contender,
    size: 1000,
    round,
    convergeSeconds,
    peakMiB: contender === "trimtab" ? 50 : 100,
  });
  return {
    date: "2026-01-01",
    machine: "2 cores",
    loadAtStart: 0,
    server: "a server",
    versions: { trimtab: "Node", "go-book": "Go" },
    sizes: [1000],
    lives: 0,
    trials: [...ourSeconds.map((seconds, round) => trial("trimtab", seconds, round)), trial("go-book", 10, 0)],
  };
}

test.for([
  { seconds: [30, 7, 8], verdict: "0.8: met", spread: "8 (7–30)", misses: false },
  { seconds: [9.5, 1, 20], verdict: "0.95: **missed**", spread: "9.5 (1–20)", misses: true },
  { seconds: [9, 10], verdict: "0.95: **missed**", spread: "9.5 (9–10)", misses: true },
])("a goal is judged on the median of $seconds", ({ seconds, verdict, spread, misses }) => {
  const results = resultsWith(seconds);
  const report = reportOf(results).replace(/ +/g, " ");
  expect(report).toContain(`| Time to converge, 1,000 | ≤ 0.92 × by the book | ${verdict} |`);
  expect(report).toContain("| Time to converge (an aim), 1,000 | ≤ 1.05 × tuned | not measured |");
  expect(report).toContain(`| Time, s | ${spread} | 10 |`);
  expect(missesAGoal(results)).toBe(misses);
  expect(chartOf(results)).not.toContain("NaN");
});
