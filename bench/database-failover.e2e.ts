// How long a client of a PostgreSQL Database goes without a commit when the primary is lost or moved. It runs on the real node.
import { expect } from "vitest";
import { failoverTest } from "../e2e/support/database/servers.ts";

const ROUNDS = 3;
const GOAL_SECONDS = 30;

failoverTest()(
  "writes resume after the primary is killed, cut off or switched over",
  { timeout: 900_000 },
  async ({ startServers, kubectl }) => {
    const db = await startServers();
    const writer = await db.startWriter();
    const gaps = { killed: [] as number[], "cut off": [] as number[], "switched over": [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      for (const [fault, seconds] of Object.entries(gaps)) {
        const [primary, timeline] = [await db.primary(), await db.timeline()];
        await writer.lap();
        if (fault === "killed") await db.kill(primary);
        else if (fault === "cut off") await db.rewire(primary, "ip link set eth0 down");
        else await kubectl("annotate", "--overwrite", "database", "db", `db.example.com/switchover=any@${round}`);
        await db.passes(timeline);
        expect(await writer.lost()).toEqual([]);
        if (fault === "cut off") await db.rewire(primary, "ip link set eth0 up");
        await db.settles();
        seconds.push((await writer.lap()) / 1000);
      }
    }
    for (const [fault, seconds] of Object.entries(gaps))
      console.log(`Seconds without a commit, primary ${fault}: ${seconds.map((gap) => gap.toFixed(1)).join(", ")}`);
    const longest = Math.max(...Object.values(gaps).flat());
    console.log(`Longest: ${longest.toFixed(1)} s. Goal: ${GOAL_SECONDS} s.`);
    expect(longest).toBeLessThanOrEqual(GOAL_SECONDS);
  },
);
