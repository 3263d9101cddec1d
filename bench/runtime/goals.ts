// What Trimtab must reach, judged on medians.
import type { ContenderName } from "./contenders.ts";
import { figure, highestPeak, type Measure, type Results, type Size, spreadOf } from "./results.ts";

const SHARE_TOLERANCE = 0.05;

export interface Verdict {
  readonly shown: string;
  readonly met: boolean;
}

export interface Goal {
  readonly measure: string;
  readonly limit: string;
  /** A miss is shown, and does not fail the run. */
  readonly isAim?: boolean;
  /** Undefined if the run lacks the figures. */
  judge(name: ContenderName): Verdict | undefined;
}

const PEERS = { "go-book": "by the book", "go-tuned": "tuned" } as const;
type Peer = keyof typeof PEERS;

export function goalsOf(results: Results): Goal[] {
  const { sizes, sharded } = results;
  const [small = 0, large = small] = [sizes[0], sizes.at(-1)];
  const median = (name: ContenderName, size: Size, what: Measure): number =>
    spreadOf(results, name, size, what)?.median ?? Number.NaN;
  const atMost = (measure: string, most: number, unit: string, value: (name: ContenderName) => number): Goal => ({
    measure,
    limit: `≤ ${figure(most)}${unit}`,
    judge: (name) => (Number.isNaN(value(name)) ? undefined : { shown: figure(value(name)), met: value(name) <= most }),
  });
  const against = (title: string, size: Size, what: Measure, most: number, peer: Peer = "go-book"): Goal => {
    const ratio = (name: ContenderName): number => median(name, size, what) / median(peer, size, what);
    const where = size === "life" ? `whole life of ${figure(results.lives)}` : figure(size);
    return { ...atMost(`${title}, ${where}`, most, ` × ${PEERS[peer]}`, ratio), isAim: peer !== "go-book" };
  };
  const own = (title: string, size: number, what: Measure, most: number, unit: string): Goal =>
    atMost(`${title}, ${figure(size)}`, most, unit, (name) => median(name, size, what));
  const scaling = atMost(
    `CPU for ${figure(large / small)} times the resources`,
    (11 * large) / (10 * small),
    " ×",
    (name) => median(name, large, "cpuSeconds") / median(name, small, "cpuSeconds"),
  );
  const ofShards = (measure: string, limit: string, verdict: Verdict | undefined): Goal => ({
    measure: `Two shards, ${figure(large)}: ${measure}`,
    limit,
    judge: (name) => (name === sharded?.contender ? verdict : undefined),
  });

  return [
    against("Time to converge", large, "convergeSeconds", 0.92),
    against("Time to converge", small, "convergeSeconds", 1),
    against("Time to converge (an aim)", large, "convergeSeconds", 1.05, "go-tuned"),
    against("CPU to converge", large, "cpuSeconds", 1),
    against("CPU to converge", small, "cpuSeconds", 1.4),
    against("Time", "life", "convergeSeconds", 0.9),
    against("Operator's CPU", "life", "cpuSeconds", 1),
    against("API server's CPU", "life", "serverCpuSeconds", 0.9),
    against("Peak RSS", large, highestPeak, 0.55),
    against("Peak RSS (an aim)", large, highestPeak, 1, "go-tuned"),
    own("Peak RSS", small, highestPeak, 100, " MiB"),
    own("Peak RSS", 0, highestPeak, 70, " MiB"),
    against("Edit to child, p50", large, "editP50Ms", 1),
    against("Edit to child, p99", large, "editP99Ms", 1),
    own("Edit during a restart", large, "restartEditMs", 1000, " ms"),
    against("Restart until idle", large, "restartIdleSeconds", 1.5),
    atMost(
      `Writes in any restart, ${figure(large)}`,
      0,
      "",
      (name) => spreadOf(results, name, large, "restartWrites")?.most ?? Number.NaN,
    ),
    ...(large > small ? [scaling] : []),
    ofShards(
      "share of the cache",
      `0.5 ± ${SHARE_TOLERANCE}`,
      sharded && {
        shown: sharded.shards.map(({ cacheShare }) => figure(cacheShare)).join(" and "),
        met: sharded.shards.every(({ cacheShare }) => Math.abs(cacheShare - 0.5) <= SHARE_TOLERANCE),
      },
    ),
    ofShards(
      "reconciled by exactly one",
      "all",
      sharded && { shown: figure(sharded.reconciledByExactlyOne), met: sharded.reconciledByExactlyOne === large },
    ),
  ];
}
