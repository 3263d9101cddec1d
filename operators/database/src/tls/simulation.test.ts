import { expect, test } from "vitest";
import { World } from "../../test/postgres-world.ts";
import { decide, isWritable } from "../in-cluster/decide.ts";

test("however long the certificates are bad, and in whatever order they heal, the primary stays", () => {
  for (let seed = 1; seed <= 30; seed++) {
    let state = Math.imul(seed, 0x9e3779b1);
    const world = new World(3, (below) => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return Math.floor((state / 2 ** 32) * below);
    });
    /** Runs until all is well. Until its time in `healsAt`, nobody can verify a pod. */
    const settle = (healsAt: number[]) => {
      for (let time = 0; time < 1000; time++) {
        const isBad = ({ ordinal }) => time < (healsAt[ordinal] ?? 0);
        for (const pod of world.pods) pod.cutFromPeers = isBad(pod);
        world.tick();
        const seen = world.observe();
        const pods = seen.pods.map((pod) => (isBad(pod) ? { ...pod, server: undefined, untrusted: true } : pod));
        const step = decide({ ...seen, pods });
        if (step.do === "nothing" && isWritable(seen) && !pods.some(isBad)) return world.record.timeline;
        if (step.do !== "wait" && step.do !== "nothing") world.act(step);
      }
      throw new Error(`Seed ${seed} never settled.`);
    };
    const before = settle([]);
    expect(settle([0, 1, 2].map(() => world.random(200))), `seed ${seed}`).toBe(before);
  }
});
