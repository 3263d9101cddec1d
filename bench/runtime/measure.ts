// The order of a run's trials.
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { type Binaries, findBinaries } from "../../src/testing/control-plane/binaries.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { eventually } from "../../src/testing/eventually.ts";
import { CONTENDERS, type ContenderName, isTrimtab, type Program } from "./contenders.ts";
import { type Plane, Seed } from "./control-plane.ts";
import { EndStateCheck, readStored } from "./end-state.ts";
import { lifeTrial } from "./life.ts";
import { figure, type Results, type Trial } from "./results.ts";
import { shardsTrial } from "./shards.ts";
import { currentEtcd } from "./tools.ts";
import { idleTrial, loadTrial } from "./trials.ts";

export interface Plan {
  readonly contenders: readonly ContenderName[];
  /** With 0 for an operator that has nothing to do. */
  readonly sizes: readonly number[];
  /** How many Applications go through their whole life. */
  readonly lives: number;
  readonly rounds: number;
  /** Made at the largest size, and followed by a restart. With none, there is no restart. */
  readonly edits: number;
  readonly shards: boolean;
  readonly nodeFlags: readonly string[];
}

type Entry = readonly [ContenderName, Program];

/** Calls `save` after each trial. Every goal has a figure after the first round, so a run that is cut short still tells. */
export async function measure(plan: Plan, save: (results: Results) => Promise<void>): Promise<Results> {
  if (process.platform !== "linux") throw new Error("The benchmark reads /proc, so it needs Linux.");
  const loadAtStart = loadavg()[0] ?? 0;
  const entries: Entry[] = [];
  for (const name of plan.contenders) entries.push([name, await CONTENDERS[name].install(plan.nodeFlags)]);
  const binaries = { ...(await findBinaries()), etcd: await currentEtcd() };
  const sizes = plan.sizes.filter(Boolean).sort((a, b) => a - b);
  const versions = Object.fromEntries(entries.map(([name, { version }]) => [name, version]));
  const results: Results = {
    ...(await setting(binaries)),
    loadAtStart,
    versions,
    sizes,
    lives: plan.lives,
    trials: [],
  };
  const record = async (trial: Trial): Promise<void> => {
    results.trials.push(trial);
    const { contender, ...figures } = trial;
    const measured = Object.entries(figures).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${typeof value === "number" ? figure(value) : value}`,
    );
    progress(`${contender} ${measured.join(" ")}`);
    await save(results);
  };
  const endStates = new EndStateCheck();
  // The lists come from the API server's cache, which may be a moment behind.
  const checkEndState = (name: string, size: number, plane: Plane): Promise<void> =>
    eventually(async () => endStates.check(name, size, await readStored(plane)), { timeout: 10_000 + size * 10 });

  if (plan.sizes.includes(0)) {
    await Seed.once(0, async (plane) => {
      for (let round = 1; round <= plan.rounds; round++) {
        for (const [contender, program] of inOrderOf(round, plan.rounds, entries)) {
          if (program.readyLine) await record({ contender, size: 0, round, ...(await idleTrial(program, plane)) });
        }
      }
    });
  }

  const ableFor = (size: number): Entry[] => entries.filter(([name]) => size <= (CONTENDERS[name].largestSize ?? size));
  const afterRollouts = [new EndStateCheck(), new EndStateCheck()];
  const liveOnce = async (seed: Seed, round: number): Promise<void> => {
    for (const [contender, program] of inOrderOf(round, plan.rounds, ableFor(plan.lives))) {
      if (!program.readyLine) continue;
      await seed.withCopy(async (plane) => {
        const measures = await lifeTrial(program, plane, plan.lives, (app, deployment) =>
          afterRollouts[(app.metadata.generation ?? 1) - 1]?.checkOne(contender, app, deployment),
        );
        await record({ contender, size: "life", round, ...measures });
      });
    }
  };

  const seeds: Seed[] = [];
  const empty = plan.lives > 0 ? await Seed.create(0, binaries) : undefined;
  try {
    for (const size of sizes) {
      progress(`Creating ${figure(size)} Applications`);
      seeds.push(await Seed.create(size, binaries));
    }
    const largest = seeds.at(-1);
    for (let round = 1; round <= plan.rounds; round++) {
      for (const seed of seeds) {
        const { size } = seed;
        for (const [contender, program] of inOrderOf(round, plan.rounds, ableFor(size))) {
          await seed.withCopy(async (plane) => {
            const measures = await loadTrial(program, plane, size, seed === largest ? plan.edits : 0);
            await checkEndState(contender, size, plane);
            await record({ contender, size, round, ...measures });
          });
        }
      }
      if (empty) await liveOnce(empty, round);
      const sharded = entries.find(([name]) => isTrimtab(name));
      if (round < plan.rounds || !plan.shards || !sharded || !largest) continue;
      const [contender, program] = sharded;
      const { size } = largest;
      const inShards = async (plane: Plane): Promise<void> => {
        const outcome = await shardsTrial(program, plane, size);
        await checkEndState(`${contender} in shards`, size, plane);
        results.sharded = { contender, size, ...outcome };
        progress(`${contender} in shards ${JSON.stringify(outcome)}`);
        await save(results);
      };
      await largest.withCopy(inShards, { audit: true });
    }
  } finally {
    await Promise.all([...seeds, empty].map((seed) => seed?.remove()));
  }
  return results;
}

/** Each round starts further along the list, so that a machine that drifts favours nobody. */
function inOrderOf(round: number, rounds: number, all: readonly Entry[]): Entry[] {
  const entries = all.filter(([name]) => CONTENDERS[name].isJudged);
  const others = round === rounds ? all.filter((entry) => !entries.includes(entry)) : [];
  const first = ((round - 1) * Math.ceil(entries.length / rounds)) % entries.length;
  return [...entries.slice(first), ...entries.slice(0, first), ...others];
}

async function setting({ apiServer, etcd }: Binaries): Promise<Pick<Results, "date" | "machine" | "server">> {
  const versionOf = async (program: string): Promise<string | undefined> =>
    (await run(program, ["--version"])).match(/\d+\.\d+\.\d+/)?.[0];
  return {
    date: new Date().toISOString().slice(0, 10),
    machine: `${availableParallelism()} cores (${cpus()[0]?.model}) and ${Math.round(totalmem() / 2 ** 30)} GiB`,
    server: `kube-apiserver ${await versionOf(apiServer)} and etcd ${await versionOf(etcd)}`,
  };
}

function progress(text: string): void {
  console.log(`[${process.uptime().toFixed(0).padStart(4)}s] ${text}`);
}
