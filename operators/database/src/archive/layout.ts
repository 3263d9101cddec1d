// Where base backups and WAL lie in a store. Every later release must read what this one writes.
import { z } from "trimtab";
import type { Fork } from "./timelines.ts";

/** In a Database's folder. It holds a folder for each chain: WAL that was streamed without a break, and its base backups. */
export const ARCHIVE = "archive/";
/** Written first, and removed last. */
export const CHAIN = "chain.json";
export const BASE_DATA = "base.tar.gz";
/** Written last, and removed first: a folder without it is no base backup. */
export const BASE = "base.json";

export const chainSchema = z.object({
  format: z.literal(1),
  systemId: z.string(),
  major: z.int(),
  segmentBytes: z.int(),
  /** Why the chain before it could not go on. */
  cause: z.string().optional(),
});
export type ChainFacts = z.infer<typeof chainSchema>;

/** Positions in the WAL are counts of bytes. A number is exact up to 8 PiB. */
export const baseSchema = z.object({
  /** When it had ended, by the server's clock: the first moment that it can restore. */
  time: z.iso.datetime(),
  timeline: z.int(),
  start: z.int(),
  end: z.int(),
  bytes: z.int(),
  sha256: z.string(),
});
export type BaseFacts = z.infer<typeof baseSchema>;

export interface Base extends BaseFacts {
  readonly prefix: string;
}

/** Some bytes of one WAL segment. Where two pieces of a timeline overlap, they agree. */
export interface Piece {
  readonly key: string;
  readonly timeline: number;
  readonly start: number;
  readonly end: number;
  /** Every commit before this moment lies before `end`, and so does a later one at which a recovery can stop. */
  readonly time?: number;
}

export interface Chain extends ChainFacts {
  readonly prefix: string;
  /** The ancestors of each timeline after the first. */
  readonly histories: ReadonlyMap<number, readonly Fork[]>;
  readonly pieces: readonly Piece[];
  /** Oldest first. */
  readonly bases: readonly Base[];
}

const STAMP = String.raw`\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z`;
const IN_CHAIN = new RegExp(`^(.*/${ARCHIVE}${STAMP}/)(${CHAIN}|wal/[^/]+|base/${STAMP}/[^/]+)$`, "s");
const PIECE = new RegExp(String.raw`^wal/([0-9A-F]{8})([0-9A-F]{8})([0-9A-F]{8})\.(\d+)\.(\d+)(?:\.(${STAMP}))?\.gz$`);

export const isoOf = (time: number): string => new Date(time).toISOString();
export const stampOf = (time: number): string => isoOf(time).replaceAll(":", "-");
export const timeOfStamp = (stamp: string): number => Date.parse(stamp.replace(/T(\d\d)-(\d\d)-/, "T$1:$2:"));
const hex = (value: number): string => value.toString(16).toUpperCase().padStart(8, "0");

/** The chain's prefix, and the path inside it. Files of any other name are not ours. */
export function splitKey(key: string): [prefix: string, file: string] | undefined {
  const [, prefix, file] = IN_CHAIN.exec(key) ?? [];
  return prefix && file ? [prefix, file] : undefined;
}

/** The archive's prefix, and when the chain began. */
export function originOf({ prefix }: Pick<Chain, "prefix">): { archive: string; began: number } {
  const cut = prefix.lastIndexOf("/", prefix.length - 2) + 1;
  return { archive: prefix.slice(0, cut), began: timeOfStamp(prefix.slice(cut, -1)) };
}

export function historyNameOf(timeline: number): string {
  return `${hex(timeline)}.history`;
}

export function timelineOfHistory(file: string): number | undefined {
  const [, digits] = /^wal\/([0-9A-F]{8})\.history$/.exec(file) ?? [];
  return digits ? Number.parseInt(digits, 16) : undefined;
}

/** PostgreSQL's name for the segment that holds this position. */
export function segmentNameOf(timeline: number, position: number, segmentBytes: number): string {
  return hex(timeline) + hex(Math.floor(position / 2 ** 32)) + hex(Math.floor((position % 2 ** 32) / segmentBytes));
}

export function pieceIn({ prefix, segmentBytes }: Chain, piece: Omit<Piece, "key">): Piece {
  const { timeline, start, end, time } = piece;
  const offsets = [start, end].map((position) => String(position - start + (start % segmentBytes)).padStart(8, "0"));
  const parts = [segmentNameOf(timeline, start, segmentBytes), ...offsets, ...(time ? [stampOf(time)] : [])];
  return { ...piece, key: `${prefix}wal/${parts.join(".")}.gz` };
}

export function parsePiece(prefix: string, file: string, segmentBytes: number): Piece | undefined {
  const [, timeline, high = "", low = "", from, to, stamp] = PIECE.exec(file) ?? [];
  if (!timeline) return undefined;
  const segment = Number.parseInt(high, 16) * 2 ** 32 + Number.parseInt(low, 16) * segmentBytes;
  return {
    key: prefix + file,
    timeline: Number.parseInt(timeline, 16),
    start: segment + Number(from),
    end: segment + Number(to),
    time: stamp ? timeOfStamp(stamp) : undefined,
  };
}
