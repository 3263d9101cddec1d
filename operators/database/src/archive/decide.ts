// The archiver's decisions, from the store's files and what the primary says of itself.
import { BASE, BASE_DATA, CHAIN, type Chain, historyNameOf, originOf } from "./layout.ts";
import { ancestorsIn, formatHistory, type Lineage, segmentStartOf } from "./timelines.ts";
import { baseFor, firstSegmentOf, lastLineageOf, stretchesOf, windowsOf } from "./windows.ts";

export interface Primary {
  readonly systemId: string;
  readonly lineage: Lineage;
  /** The end of its WAL. */
  readonly position: number;
}

export const WENT_BACK = "The server's data went back to an earlier state.";

/** The position from which the chain goes on with this primary's WAL, or why it cannot. */
export function resumeOf(chain: Chain, { systemId, lineage, position }: Primary): number | string {
  if (chain.systemId !== systemId) return "The server started again with other data.";
  const [ours, theirs] = [lastLineageOf(chain), lineage].map((each) => each.at(-1)?.timeline ?? 1) as [number, number];
  const isReused = lineage.some(({ timeline }) => {
    const stored = chain.histories.get(timeline);
    return stored && formatHistory(stored) !== formatHistory(ancestorsIn(lineage, timeline));
  });
  if (theirs < ours || isReused) return WENT_BACK;
  // A chain may have begun in the segment in which its timeline ended, or past it.
  const first = Math.min(stretchesOf(chain)[0]?.start ?? position, segmentStartOf(position, chain.segmentBytes));
  const end = stretchesOf(chain, lineage).at(-1)?.end ?? first;
  return end <= position ? end : WENT_BACK;
}

/** The window to announce. It leaves out what retention no longer needs, so that this can go afterwards. */
export function announcedWindowOf(
  chains: readonly Chain[],
  keepFrom: number,
): { from: number; to: number } | undefined {
  const window = windowsOf(chains).at(-1);
  return window && { from: Date.parse(baseFor(window, keepFrom).time), to: window.to };
}

/** The keys that no moment from `keepFrom` on needs, in an order that may be cut short anywhere. The last chain stays. */
export function expiredOf(chains: readonly Chain[], keepFrom: number): string[] {
  return chains.flatMap((chain) => {
    const window = windowsOf([chain]).find(({ to }) => to >= keepFrom);
    const oldest = window && baseFor(window, keepFrom);
    if (!oldest && (chain === chains.at(-1) || originOf(chain).began >= keepFrom)) return [];
    const bases = chain.bases.filter(({ time }) => !oldest || time < oldest.time);
    const needed = chain.bases.filter((base) => !bases.includes(base)).map((base) => firstSegmentOf(chain, base));
    const firstNeeded = Math.min(...needed);
    const histories = [...chain.histories.keys()].map((timeline) => `wal/${historyNameOf(timeline)}`);
    return [
      ...bases.flatMap(({ prefix }) => [prefix + BASE, prefix + BASE_DATA]),
      ...chain.pieces.filter(({ end }) => end <= firstNeeded).map(({ key }) => key),
      ...(oldest ? [] : [...histories, CHAIN].map((file) => chain.prefix + file)),
    ];
  });
}
