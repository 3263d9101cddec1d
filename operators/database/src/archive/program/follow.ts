// Copies one primary's WAL into the archive, for as long as that primary serves.
import { resumeOf, WENT_BACK } from "../decide.ts";
import { ancestorsIn, ownerOf, segmentStartOf } from "../timelines.ts";
import type { Archive } from "./archive.ts";
import { Bell } from "./bell.ts";
import { Damaged, readSegment } from "./files.ts";
import {
  ask,
  type Connection,
  connect,
  type Mark,
  mark,
  release,
  ServerFailure,
  type Source,
  takeOver,
} from "./server.ts";
import { WalStream } from "./wal-stream.ts";

const WAL_REMOVED = "58P01";

export interface Following {
  readonly archive: Archive;
  readonly markEveryMs: number;
  /** Asks for a mark now. */
  readonly hurry: Bell;
  /** Called when every commit before `asOf`, by this process's clock, is in the store. */
  stored(asOf: number): void;
}

/** The chain cannot go on, for the reason in the message. */
class Break extends Error {}

/** Ends only by throwing. */
export async function follow(following: Following): Promise<never> {
  const { archive } = following;
  using sql = await connect("sql");
  // Before the store is asked, so that the slot keeps WAL while that fails.
  const { systemId, major, segmentBytes } = await takeOver(sql);
  const begin = (cause?: string): Promise<void> => archive.begin({ format: 1, systemId, major, segmentBytes, cause });
  await archive.refresh();
  if (archive.chains?.length === 0) await begin();
  for (;;) {
    // After the listing, or what another archiver has just stored would seem to be ahead of the server.
    const source = await takeOver(sql);
    try {
      const resume = resumeOf(archive.chain, source);
      if (typeof resume === "string") throw new Break(resume);
      await using marks = new Marks(sql, following);
      for (let position = resume; ; ) position = await copyTimeline(following, source, marks, position);
    } catch (error) {
      if (!(error instanceof Break)) throw error;
      await begin(error.message);
    }
  }
}

/** Commits a mark at intervals, and keeps those whose WAL is not stored yet. */
class Marks implements AsyncDisposable {
  pending: (Mark & { readonly asOf: number })[] = [];
  failure: Error | undefined;
  /** The position up to which the WAL is stored. */
  stored = 0;
  /** Rings for a new mark, and for new WAL. */
  readonly news = new Bell();
  #isOver = false;
  readonly #hurry: Bell;
  readonly #loop: Promise<void>;

  constructor(sql: Connection, { markEveryMs, hurry }: Following) {
    this.#hurry = hurry;
    const loop = async (): Promise<void> => {
      while (!this.#isOver) {
        const made = { asOf: performance.now(), ...(await mark(sql)) };
        this.pending.push(made);
        this.news.ring();
        await release(sql, this.stored);
        await hurry.wait(markEveryMs);
      }
    };
    this.#loop = loop().catch((error) => {
      this.failure = error;
      this.news.ring();
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isOver = true;
    this.#hurry.ring();
    await this.#loop;
  }
}

/** Resolves with the position at which the next timeline takes over. */
async function copyTimeline(
  { archive, stored, hurry }: Following,
  source: Source,
  marks: Marks,
  from: number,
): Promise<number> {
  const { lineage, segmentBytes } = source;
  const { chain } = archive;
  const { timeline, end: last } = ownerOf(lineage, from, segmentBytes);
  const fork = ancestorsIn(lineage, timeline).at(-1)?.end ?? 0;
  let start = segmentStartOf(from, segmentBytes);
  // What is stored of this segment comes again, and shows whether the server still has the same past.
  let known =
    from === start ? undefined : await readSegment(archive.store, chain, timeline, start).catch(breakIfDamaged);

  using client = await connect("wal");
  const found = await ask(client, "IDENTIFY_SYSTEM");
  if (found.systemid !== source.systemId || Number(found.timeline) !== lineage.at(-1)?.timeline)
    throw new ServerFailure(new Error("Another server has become the primary."));
  const stream = new WalStream(client, timeline, start, () => marks.news.ring());
  const segment = Buffer.allocUnsafe(segmentBytes);
  let [filled, position] = [0, from];

  while (position < last) {
    filled += stream.take(segment.subarray(filled));
    const end = start + filled;
    const failure = stream.failure ?? marks.failure;
    const isFull = filled === segmentBytes;
    const reached = marks.pending.findLast((each) => each.position <= end);
    // A timeline's first piece replaces its parent's last segment, so it must hold all that counts of that.
    if (end > position && (isFull || ((reached || failure) && end >= fork))) {
      const bytes = segment.subarray(0, filled);
      if (known && !known.subarray(0, from - start).equals(bytes.subarray(0, from - start))) throw new Break(WENT_BACK);
      await archive.addWal(lineage, { chain: chain.prefix, timeline, start, bytes }, position, reached?.time);
      [known, position, marks.stored] = [undefined, end, end];
      marks.pending = marks.pending.filter((each) => !reached || each.asOf > reached.asOf);
      if (reached) stored(reached.asOf);
      if (!isFull) continue;
      [start, filled] = [end, 0];
      // The slot moves with each mark, and under load it would reach its limit between two.
      hurry.ring();
    } else if (stream.failure?.code === WAL_REMOVED) {
      throw new Break("The server had to drop WAL before it was stored.");
    } else if (failure) throw failure;
    else await marks.news.wait();
  }
  return position;
}

function breakIfDamaged(error: Error): never {
  throw error instanceof Damaged ? new Break("The last stored WAL is damaged.") : error;
}
