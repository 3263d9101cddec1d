// The raw figures of a run, as they are saved, and their summaries.
import type { ContenderName } from "./contenders.ts";

export interface Measures {
  readonly peakMiB: number;
  readonly convergeSeconds?: number;
  readonly cpuSeconds?: number;
  readonly serverCpuSeconds?: number;
  readonly writes?: number;
  readonly conflicts?: number;
  readonly reconciles?: number;
  readonly editP50Ms?: number;
  readonly editP99Ms?: number;
  readonly restartReadySeconds?: number;
  readonly restartIdleSeconds?: number;
  readonly restartCpuSeconds?: number;
  readonly restartPeakMiB?: number;
  /** Besides those that the edits call for. */
  readonly restartWrites?: number;
  /** From the caches being ready, for the slower of two edits. */
  readonly restartEditMs?: number;
}

/** How many Applications there are to converge, or else the workload of whole lives. */
export type Size = number | "life";

export interface Trial extends Measures {
  readonly contender: ContenderName;
  readonly size: Size;
  readonly round: number;
}

export interface ShardsTrial {
  readonly contender: ContenderName;
  readonly size: number;
  readonly shards: readonly { readonly cacheShare: number; readonly peakMiB: number }[];
  readonly reconciledByExactlyOne: number;
}

export interface Results {
  readonly date: string;
  readonly machine: string;
  readonly loadAtStart: number;
  readonly server: string;
  readonly versions: Partial<Record<ContenderName, string>>;
  /** Ascending, without 0. */
  readonly sizes: readonly number[];
  readonly lives: number;
  readonly trials: Trial[];
  sharded?: ShardsTrial;
}

export interface Spread {
  readonly median: number;
  readonly least: number;
  readonly most: number;
}

/** By nearest rank. */
export function percentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? Number.NaN;
}

export type Measure = keyof Measures | ((trial: Measures) => number | undefined);

/** Over the rounds. Undefined if it was not measured. */
export function spreadOf(results: Results, name: ContenderName, size: Size, measure: Measure): Spread | undefined {
  const values = results.trials
    .filter((trial) => trial.contender === name && trial.size === size)
    .flatMap((trial) => (typeof measure === "string" ? trial[measure] : measure(trial)) ?? [])
    .sort((a, b) => a - b);
  if (values.length === 0) return undefined;
  const middle = values.slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  const median = middle.reduce((sum, value) => sum + value) / middle.length;
  return { median, least: Math.min(...values), most: Math.max(...values) };
}

/** A memory limit has to fit both the first start and a restart. */
export function highestPeak({ peakMiB, restartPeakMiB = 0 }: Measures): number {
  return Math.max(peakMiB, restartPeakMiB);
}

export function contendersOf({ versions }: Results): ContenderName[] {
  return Object.keys(versions) as ContenderName[];
}

/** Three digits, or all those before the point. */
export function figure(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}
