// Reads an archive.
import { buffer, text } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { NoSuchKey } from "@aws-sdk/client-s3";
import type { z } from "trimtab";
import type { Store } from "../../backup/program/store.ts";
import * as layout from "../layout.ts";
import { type Fork, parseHistory } from "../timelines.ts";

export type Files = Pick<Store, "keys" | "read" | "write" | "remove" | "abortUploads">;

/** Oldest first. `known` holds the small files that have been read, as these never change. */
export async function readChains(
  store: Files,
  keys: readonly string[],
  known = new Map<string, string>(),
): Promise<layout.Chain[]> {
  const read = async (key: string): Promise<string> => {
    const content = known.get(key) ?? (await text(await store.read(key)));
    known.set(key, content);
    return content;
  };
  const readJson = async <T>(key: string, schema: z.ZodType<T>): Promise<T> => {
    const content = await read(key);
    try {
      return schema.parse(JSON.parse(content));
    } catch (cause) {
      throw new Error(`${key} is damaged, or was written by a later release.`, { cause });
    }
  };
  const filesOf = new Map<string, string[]>();
  for (const [prefix, file] of keys.map(layout.splitKey).filter((parts) => parts !== undefined)) {
    if (!filesOf.get(prefix)?.push(file)) filesOf.set(prefix, [file]);
  }

  const chains: layout.Chain[] = [];
  for (const [prefix, files] of filesOf) {
    if (!files.includes(layout.CHAIN)) continue;
    const facts = await readJson(prefix + layout.CHAIN, layout.chainSchema);
    const histories = new Map<number, Fork[]>();
    const bases: layout.Base[] = [];
    for (const file of files) {
      const timeline = layout.timelineOfHistory(file);
      if (timeline) histories.set(timeline, parseHistory(await read(prefix + file)));
      const folder = file.endsWith(`/${layout.BASE}`) && file.slice(0, -layout.BASE.length);
      if (folder && files.includes(folder + layout.BASE_DATA))
        bases.push({ ...(await readJson(prefix + file, layout.baseSchema)), prefix: prefix + folder });
    }
    const pieces = files.flatMap((file) => layout.parsePiece(prefix, file, facts.segmentBytes) ?? []);
    chains.push({ ...facts, prefix, histories, pieces, bases: bases.sort((a, b) => a.time.localeCompare(b.time)) });
  }
  return chains.sort((a, b) => layout.originOf(a).began - layout.originOf(b).began);
}

/** As much of the segment at `start` as is stored without a hole. It lists again, since the archiver merges pieces. */
export async function readSegment(store: Files, chain: layout.Chain, timeline: number, start: number): Promise<Buffer> {
  const { prefix, segmentBytes } = chain;
  for (let attempt = 1; ; attempt++) {
    const keys = await store.keys(`${prefix}wal/${layout.segmentNameOf(timeline, start, segmentBytes)}.`);
    const pieces = keys.flatMap((key) => layout.parsePiece(prefix, key.slice(prefix.length), segmentBytes) ?? []);
    const parts: Buffer[] = [];
    let end = start;
    try {
      for (const piece of pieces.sort((a, b) => a.start - b.start || b.end - a.end)) {
        if (piece.start > end || piece.end <= end) continue;
        parts.push((await readPiece(store, piece)).subarray(end - piece.start));
        end = piece.end;
      }
      return Buffer.concat(parts);
    } catch (error) {
      if (!(error instanceof NoSuchKey) || attempt === 3) throw error;
    }
  }
}

export class Damaged extends Error {}

async function readPiece(store: Files, { key, start, end }: layout.Piece): Promise<Buffer> {
  const packed = await buffer(await store.read(key));
  const bytes = await promisify(gunzip)(packed, { maxOutputLength: end - start }).catch(() => undefined);
  if (bytes?.length !== end - start) throw new Damaged(`${key} is damaged.`);
  return bytes;
}
