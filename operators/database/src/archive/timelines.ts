// Which timeline each part of the WAL belongs to. What an old primary wrote past a fork belongs to none.

/** A timeline, and the position at which the next one left it. */
export interface Fork {
  readonly timeline: number;
  readonly end: number;
}

/** A timeline's ancestors, oldest first, and then itself, which has no end. */
export type Lineage = readonly Fork[];

export function lineageOf(timeline: number, ancestors: readonly Fork[] = []): Lineage {
  return [...ancestors, { timeline, end: Number.POSITIVE_INFINITY }];
}

export function segmentStartOf(position: number, segmentBytes: number): number {
  return Math.floor(position / segmentBytes) * segmentBytes;
}

/**
 * The timeline from whose file a recovery reads this position, and up to where it does. A new timeline's first segment
 * repeats what came before the fork, so each segment has one owner.
 */
export function ownerOf(lineage: Lineage, position: number, segmentBytes: number): Fork {
  for (const fork of lineage) {
    const end = segmentStartOf(fork.end, segmentBytes);
    if (position < end) return { timeline: fork.timeline, end };
  }
  throw new Error("A lineage ends in a timeline without an end.");
}

export function isOn(lineage: Lineage, { timeline, end }: Fork): boolean {
  return lineage.some((fork) => fork.timeline === timeline && end <= fork.end);
}

export function ancestorsIn(lineage: Lineage, timeline: number): Fork[] {
  return lineage.filter((fork) => fork.timeline < timeline);
}

export function parsePosition(text: string): number {
  const [high = "", low = ""] = text.split("/");
  return Number.parseInt(high, 16) * 2 ** 32 + Number.parseInt(low, 16);
}

export function formatPosition(position: number): string {
  return `${Math.floor(position / 2 ** 32).toString(16)}/${(position % 2 ** 32).toString(16)}`.toUpperCase();
}

export function parseHistory(text: string): Fork[] {
  const lines = [...text.matchAll(/^(\d+)\t(\S+)/gm)];
  return lines.map(([, timeline, end = ""]) => ({ timeline: Number(timeline), end: parsePosition(end) }));
}

export function formatHistory(ancestors: readonly Fork[]): string {
  return ancestors.map(({ timeline, end }) => `${timeline}\t${formatPosition(end)}\tpromoted\n`).join("");
}
