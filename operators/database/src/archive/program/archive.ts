// One Database's archive, as its archiver writes it and remembers it.
import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import { expiredOf } from "../decide.ts";
import * as layout from "../layout.ts";
import { ancestorsIn, formatHistory, type Lineage } from "../timelines.ts";
import { type Files, readChains } from "./files.ts";

/** A segment that has this many pieces is written again as one. */
const MOST_PIECES = 30;

/** The start of a segment, as far as it has been received. */
export interface Segment {
  /** The prefix of its chain. */
  readonly chain: string;
  readonly timeline: number;
  readonly start: number;
  readonly bytes: Buffer;
}

export class Archive {
  /** Oldest first. Undefined until the store has been read. */
  chains: readonly layout.Chain[] | undefined;
  readonly store: Files;
  readonly prefix: string;
  readonly #known = new Map<string, string>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(store: Files, prefix: string) {
    this.store = store;
    this.prefix = prefix;
  }

  /** The only one that is written to. */
  get chain(): layout.Chain {
    return this.chains?.at(-1) as layout.Chain;
  }

  /** Resolves with the keys that are there. */
  refresh(): Promise<string[]> {
    return this.#inTurn(async () => {
      // Another Database's storagePath may lie inside this folder.
      const keys = (await this.store.keys(this.prefix)).filter((key) => {
        const [prefix] = layout.splitKey(key) ?? [];
        return prefix && layout.originOf({ prefix }).archive === this.prefix;
      });
      this.chains = await readChains(this.store, keys, this.#known);
      return keys;
    });
  }

  async begin(facts: layout.ChainFacts): Promise<void> {
    // It must sort last, whatever this node's clock says.
    const time = Math.max(Date.now(), ...(this.chains ?? []).map((chain) => layout.originOf(chain).began + 1));
    await this.store.write(`${this.prefix}${layout.stampOf(time)}/${layout.CHAIN}`, jsonOf(facts));
    await this.refresh();
  }

  /** Stores what `segment` holds from the position `from` on. */
  addWal(lineage: Lineage, segment: Segment, from: number, time?: number): Promise<void> {
    return this.#inTurn(async () => {
      const { chain, store } = this;
      const { timeline, start, bytes } = segment;
      if (chain?.prefix !== segment.chain) throw new Error("Something else has changed the archive.");
      const histories = new Map(chain.histories);
      if (timeline > 1 && !histories.has(timeline)) {
        const ancestors = ancestorsIn(lineage, timeline);
        await store.write(`${chain.prefix}wal/${layout.historyNameOf(timeline)}`, formatHistory(ancestors));
        histories.set(timeline, ancestors);
      }
      const end = start + bytes.length;
      const earlier = chain.pieces.filter(
        (each) => each.timeline === timeline && each.start >= start && each.end <= end,
      );
      const hasHole = earlier.reduce((sum, each) => sum + each.end - each.start, start) !== from;
      const isWhole = hasHole || bytes.length === chain.segmentBytes || earlier.length >= MOST_PIECES;
      const merged = isWhole ? earlier : [];
      const piece = layout.pieceIn(chain, {
        timeline,
        start: isWhole ? start : from,
        end,
        time: Math.max(time ?? 0, ...merged.map((each) => each.time ?? 0)) || undefined,
      });
      const options = { level: constants.Z_BEST_SPEED, chunkSize: 2 ** 18 };
      await store.write(piece.key, await promisify(gzip)(bytes.subarray(piece.start - start), options));
      const pieces = [...chain.pieces.filter((each) => !merged.includes(each)), piece];
      this.chains = this.chains?.with(-1, { ...chain, histories, pieces });
      // What remains does no harm, and retention says why it cannot be removed.
      await Promise.allSettled(merged.filter(({ key }) => key !== piece.key).map(({ key }) => store.remove(key)));
    });
  }

  async addBase(prefix: string, facts: layout.BaseFacts): Promise<void> {
    await this.store.write(prefix + layout.BASE, jsonOf(facts));
    await this.refresh();
  }

  /** Not while a base backup is under way. */
  async expire(keepFrom: number): Promise<void> {
    const keys = await this.refresh();
    const expired = expiredOf(this.chains ?? [], keepFrom);
    const unfinished = keys.filter(
      (key) =>
        key.endsWith(`/${layout.BASE_DATA}`) && !keys.includes(key.slice(0, -layout.BASE_DATA.length) + layout.BASE),
    );
    // An archiver on a node that has been cut off may be about to finish one.
    const abandoned = unfinished.filter((key) => layout.timeOfStamp(key.split("/").at(-2) ?? "") < keepFrom);
    for (const key of [...abandoned, ...expired]) await this.store.remove(key);
    if (expired.length > 0) await this.refresh();
    await this.store.abortUploads(this.prefix, layout.BASE_DATA);
  }

  /** A listing that a write overtook would make the archiver forget that write. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }
}

function jsonOf(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}
