// What can be restored, from the files that are there and nothing else.
import type { Base, Chain } from "./layout.ts";
import { isOn, type Lineage, lineageOf, ownerOf, segmentStartOf } from "./timelines.ts";

/** WAL without a hole, from the start of a segment on. */
export interface Stretch {
  readonly chain: Chain;
  readonly lineage: Lineage;
  readonly start: number;
  readonly end: number;
  /** The last moment whose commits it holds, or 0. */
  readonly to: number;
  /** The base backups that begin in it, oldest first. The WAL of the last may be yet to come. */
  readonly bases: readonly Base[];
}

/** A stretch in which every moment from `from` to `to` can be restored, with one of its `bases`. */
export interface Window extends Stretch {
  readonly from: number;
}

/** That of the last primary whose WAL is stored. */
export function lastLineageOf({ pieces, histories }: Chain): Lineage {
  const last = pieces.reduce((most, { timeline }) => (histories.has(timeline) ? Math.max(most, timeline) : most), 1);
  return lineageOf(last, histories.get(last));
}

/** In the order of the WAL. */
export function stretchesOf(chain: Chain, lineage = lastLineageOf(chain)): Stretch[] {
  const { pieces, bases, segmentBytes } = chain;
  const owned = pieces.filter(({ timeline, start }) => ownerOf(lineage, start, segmentBytes).timeline === timeline);
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of owned.sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start % segmentBytes === 0) spans.push({ start, end });
  }
  return spans.map(({ start, end }) => {
    // A piece may reach past a fork. The commit that gave it its time does not, as that had waited for a standby.
    const within = pieces.filter((piece) => {
      const fork = lineage.find(({ timeline }) => timeline === piece.timeline);
      return fork && piece.start >= start && Math.min(piece.end, fork.end) <= end;
    });
    return {
      chain,
      lineage,
      start,
      end,
      to: within.reduce((latest, { time = 0 }) => Math.max(latest, time), 0),
      bases: bases.filter((base) => base.start >= start && base.start <= end && isOn(lineage, base)),
    };
  });
}

export function windowOf(stretch: Stretch): Window | undefined {
  const bases = stretch.bases.filter(({ end, time }) => end <= stretch.end && Date.parse(time) <= stretch.to);
  return bases[0] && { ...stretch, bases, from: Date.parse(bases[0].time) };
}

/** The one that ends last comes last. */
export function windowsOf(chains: readonly Chain[]): Window[] {
  const stretches = chains.flatMap((chain) => stretchesOf(chain));
  return stretches.flatMap((stretch) => windowOf(stretch) ?? []).sort((a, b) => a.to - b.to);
}

/** The base backup with the least WAL to replay up to this moment, or else the oldest. */
export function baseFor({ bases }: Window, time: number): Base {
  return bases.findLast((base) => Date.parse(base.time) <= time) ?? (bases[0] as Base);
}

export function firstSegmentOf({ segmentBytes }: Chain, { start }: Base): number {
  return segmentStartOf(start, segmentBytes);
}
