// Measures the Application operator against its peers. docs/reference/performance.md has the method.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { ROOT } from "../../e2e/harness/paths.ts";
import { messageOf } from "../../src/base/errors.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { chartOf } from "./chart.ts";
import { CONTENDERS, type ContenderName } from "./contenders.ts";
import { measure, type Plan } from "./measure.ts";
import { figuresOf, missesAGoal, reportOf } from "./report.ts";
import type { Results } from "./results.ts";

const NAMES = Object.keys(CONTENDERS) as ContenderName[];
const FIGURES = /(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)/s;

interface Options extends Plan {
  readonly out: string;
  readonly from?: string;
  readonly publish?: boolean;
  readonly ignoreMisses?: boolean;
}

function wholeNumber(text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`"${text}" is not a whole number from ${least} up.`);
}

function contenderNamed(text: string): ContenderName {
  if (Object.hasOwn(CONTENDERS, text)) return text as ContenderName;
  throw new InvalidArgumentError(`There is no "${text}". There are: ${NAMES.join(", ")}.`);
}

function listOf<T>(parse: (text: string) => T): (text: string) => T[] {
  return (text) => [...new Set(text.split(",").map((item) => parse(item.trim())))];
}

const options = new Command("make bench ARGS=")
  .addOption(
    new Option("--contenders <names>", '"trimtab" runs on the Node at hand')
      .argParser(listOf(contenderNamed))
      .default(NAMES.filter((name) => name !== "trimtab")),
  )
  .addOption(
    new Option("--sizes <counts>", "how many Applications")
      .argParser(listOf((text) => (text === "0" ? 0 : wholeNumber(text, 2))))
      .default([0, 1000, 10_000]),
  )
  .option("--lives <count>", "Applications that go through their whole life", (text) => wholeNumber(text, 0), 3000)
  .option(
    "--rounds <count>",
    "trials of Trimtab and the by-the-book peer in each workload",
    (text) => wholeNumber(text, 1),
    3,
  )
  .option("--edits <count>", "at the largest size; 0 skips the restart too", (text) => wholeNumber(text, 0), 200)
  .option("--no-shards", "skip the trial of two shards")
  .option("--node-flags <flags>", "more flags for Trimtab's Node, separated by commas", listOf(String), [])
  .option("--out <folder>", "for results.json, report.md and chart.svg", join(ROOT, "bench/dist"))
  .option("--from <results.json>", "measure nothing, and report these results")
  .option("--publish", "also write the figures into docs/reference/performance.md")
  .option("--ignore-misses", "do not fail for a missed goal")
  .parse()
  .opts<Options>();

async function save(results: Results): Promise<void> {
  await mkdir(options.out, { recursive: true });
  await writeFile(join(options.out, "results.json"), `${JSON.stringify(results, null, 2)}\n`);
  await writeFile(join(options.out, "report.md"), reportOf(results));
  await writeFile(join(options.out, "chart.svg"), chartOf(results));
}

async function publish(results: Results): Promise<void> {
  const page = join(ROOT, "docs/reference/performance.md");
  const figures = `![Time, CPU and memory of each contender](performance.svg)\n\n${figuresOf(results)}`;
  await writeFile(
    page,
    (await readFile(page, "utf8")).replace(FIGURES, () => figures),
  );
  await writeFile(join(ROOT, "docs/reference/performance.svg"), chartOf(results));
  const raw = join(ROOT, "docs/reference/performance.json");
  await writeFile(raw, JSON.stringify(results, null, 2));
  await run(join(ROOT, "node_modules/.bin/biome"), ["format", "--write", raw]);
}

// The control plane's processes do not keep this one alive.
const keepAlive = setInterval(() => {}, 60_000);
try {
  const results: Results = options.from
    ? JSON.parse(await readFile(options.from, "utf8"))
    : await measure(options, save);
  await save(results);
  if (options.publish) await publish(results);
  console.log(`\n${reportOf(results)}\nThe raw figures, this report and a chart are in ${options.out}.`);
  if (missesAGoal(results) && !options.ignoreMisses) throw new Error("A goal was missed.");
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  clearInterval(keepAlive);
}
