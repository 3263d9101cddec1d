// A run's figures as Markdown.
import { CONTENDERS, type ContenderName, isTrimtab } from "./contenders.ts";
import { goalsOf, type Verdict } from "./goals.ts";
import { contendersOf, figure, type Measures, type Results, type Size, type Spread, spreadOf } from "./results.ts";

const ROWS: Record<keyof Measures, string> = {
  convergeSeconds: "Time, s",
  cpuSeconds: "Operator's CPU, s",
  serverCpuSeconds: "API server's CPU, s",
  writes: "Writes",
  conflicts: "Conflicts among them",
  reconciles: "Reconciles",
  peakMiB: "Peak RSS, MiB",
  editP50Ms: "Edit to child, p50, ms",
  editP99Ms: "Edit to child, p99, ms",
  restartReadySeconds: "Restart: caches ready, s",
  restartIdleSeconds: "Restart: idle, s",
  restartEditMs: "Restart: edit written, ms after ready",
  restartWrites: "Restart: needless writes",
  restartCpuSeconds: "Restart: CPU, s",
  restartPeakMiB: "Restart: peak RSS, MiB",
};

/** What `make bench` prints: the figures, and how they compare with the goals. */
export function reportOf(results: Results): string {
  return `${figuresOf(results)}\n### Goals\n\n${goalsTable(results)}\n`;
}

/** What the manual shows. */
export function figuresOf(results: Results): string {
  const sections = [settingOf(results)];
  for (const size of [0, ...results.sizes, "life" as const]) sections.push(...figuresAt(results, size));
  if (results.sharded) {
    const { shards, reconciledByExactlyOne } = results.sharded;
    const peaks = shards.map(({ peakMiB }) => figure(peakMiB)).join(" and ");
    const shares = shards.map(({ cacheShare }) => figure(cacheShare)).join(" and ");
    sections.push(
      `With two shards, the processes peaked at ${peaks} MiB, and cached ${shares} of the objects. ` +
        `${figure(reconciledByExactlyOne)} Applications were reconciled by exactly one shard.`,
    );
  }
  return `${sections.join("\n\n")}\n`;
}

export function missesAGoal(results: Results): boolean {
  const ours = judgedIn(results);
  return goalsOf(results).some(({ isAim, judge }) => !isAim && ours.some((name) => judge(name)?.met === false));
}

function judgedIn(results: Results): ContenderName[] {
  return contendersOf(results).filter((name) => isTrimtab(name) && CONTENDERS[name].isJudged);
}

function settingOf(results: Results): string {
  const { date, machine, loadAtStart, server, versions } = results;
  return [
    `Measured on ${date}, on ${machine} with a load of ${loadAtStart.toFixed(1)} at the start, against ${server}.`,
    "",
    ...contendersOf(results).map((name) => `- ${titleOf(name)}: ${versions[name]}`),
  ].join("\n");
}

function goalsTable(results: Results): string {
  const ours = judgedIn(results);
  const cell = (verdict?: Verdict): string =>
    verdict ? `${verdict.shown}: ${verdict.met ? "met" : "**missed**"}` : "not measured";
  return table([
    ["Measure", "Goal", ...ours.map(titleOf)],
    ...goalsOf(results).map(({ measure, limit, judge }) => [measure, limit, ...ours.map((name) => cell(judge(name)))]),
  ]);
}

function figuresAt(results: Results, size: Size): string[] {
  const trialsOf = (name: ContenderName): number =>
    results.trials.filter((trial) => trial.contender === name && trial.size === size).length;
  const names = contendersOf(results).filter(trialsOf);
  if (names.length === 0) return [];
  const rows = Object.entries(ROWS).flatMap(([measure, title]) => {
    const cells = names.map((name) => spreadCell(spreadOf(results, name, size, measure as keyof Measures)));
    return cells.some(Boolean) ? [[title, ...cells]] : [];
  });
  const heading = ["Median (least–most)", ...names.map(titleOf)];
  const trials = ["Trials", ...names.map((name) => String(trialsOf(name)))];
  const title =
    size === "life" ? `The whole life of ${figure(results.lives)}` : size ? `Converging ${figure(size)}` : "No";
  return [`### ${title} Applications`, table([heading, ...rows, trials])];
}

function spreadCell(spread: Spread | undefined): string {
  if (!spread) return "";
  const [median, least, most] = [figure(spread.median), figure(spread.least), figure(spread.most)];
  return least === most ? median : `${median} (${least}–${most})`;
}

function titleOf(name: ContenderName): string {
  return CONTENDERS[name].title;
}

/** Padded, so that it reads on a terminal too. */
function table([heading = [], ...rows]: readonly string[][]): string {
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column]?.length ?? 0)));
  return [heading, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}
