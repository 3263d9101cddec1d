import { expect, test } from "vitest";
import { chooseFor } from "./choose.ts";
import { resumeOf, WENT_BACK } from "./decide.ts";
import { verdictOf } from "./health.ts";
import { type Chain, isoOf, stampOf } from "./layout.ts";
import { windowToStore } from "./report.ts";
import { lineageOf } from "./timelines.ts";

/** Segments have 100 bytes. Pieces are [timeline, start, end, time], and base backups [timeline, start, end, time]. */
function chainOf(pieces: number[][], bases: number[][] = [], more: Partial<Chain> = {}): Chain {
  return {
    ...{
      format: 1,
      systemId: "7",
      major: 16,
      segmentBytes: 100,
      prefix: `db/archive/${stampOf(0)}/`,
      histories: new Map(),
    },
    pieces: pieces.map(([timeline, start, end, time]) => ({ key: "", timeline, start, end, time })),
    bases: bases.map(([timeline, start, end, time]) => ({ timeline, start, end, time: isoOf(time) })),
    ...more,
  };
}
const forkedAt = (end: number, timeline = 3) => lineageOf(timeline, [{ timeline: 1, end }]);
const WAL = [
  [1, 100, 200, 10],
  [1, 200, 300, 20],
  [1, 300, 350, 30],
];
const PROMOTED = { histories: new Map([[3, forkedAt(250).slice(0, 1)]]) };

// biome-ignore format: a table
test.for([
  ["goes on where it stopped", chainOf(WAL), {}, 350],
  ["begins in the server's current segment", chainOf([]), {}, 900],
  ["goes back to the segment of a fork", chainOf(WAL), { lineage: forkedAt(250) }, 200],
  ["finishes the old timeline first", chainOf(WAL), { lineage: forkedAt(750) }, 350],
  ["loses nothing of a chain that began in that segment", chainOf([[1, 100, 150]]), { lineage: forkedAt(120) }, 100],
  ["leaves a timeline that the next primary never followed", chainOf([...WAL, [3, 200, 280]], [], PROMOTED), { lineage: forkedAt(330, 4) }, 300],
  ["never mixes two databases", chainOf(WAL), { systemId: "8" }, "The server started again with other data."],
  ["nor a server that is behind the archive", chainOf(WAL), { position: 340 }, WENT_BACK],
  ["nor an earlier timeline", chainOf([...WAL, [3, 200, 280]], [], PROMOTED), {}, WENT_BACK],
  ["nor two timelines of one number", chainOf([...WAL, [3, 200, 280]], [], PROMOTED), { lineage: forkedAt(260) }, WENT_BACK],
])("the archiver %s", ([, chain, primary, expected]) => {
  expect(resumeOf(chain, { systemId: "7", lineage: lineageOf(1), position: 950, ...primary })).toBe(expected);
});

const BASES = [
  [1, 110, 120, 5],
  [1, 260, 270, 19],
];
const whole = chainOf(WAL, BASES);
const later = (more: object, bases = [[1, 910, 920, 50]]) =>
  chainOf([[1, 900, 950, 60]], bases, { prefix: `db/archive/${stampOf(40)}/`, ...more });

// biome-ignore format: a table
test.for([
  ["takes the newest base backup that had ended", [whole], 19, 260],
  ["and no later one", [whole], 18, 110],
  ["takes the first moment", [whole], 5, 110],
  ["and the last", [whole], 30, 260],
  ["refuses the one before", [whole], 4, /OutsideWindow.*from .*00.005Z to .*00.030Z/],
  ["and the one after", [whole], 31, /OutsideWindow/],
  ["refuses what a hole cuts off", [chainOf([WAL[0], WAL[2]], BASES)], 25, /OutsideWindow.* to .*00.010Z/],
  ["skips a base backup from past a fork", [chainOf([...WAL, [3, 200, 290, 40]], BASES, PROMOTED)], 35, 110],
  ["reaches back before a gap", [whole, later({})], 25, 260],
  ["but not into it", [whole, later({})], 45, /OutsideWindow/],
  ["takes the very end", [whole, later({})], undefined, 910],
  ["and no earlier end in its place", [whole, later({}, [])], undefined, /OutsideWindow: The end of the archive/],
  ["never takes an empty successor for the end", [whole, later({ systemId: "8" })], undefined, /AmbiguousPath/],
  ["never chooses between Databases", [whole, later({ prefix: `other/archive/${stampOf(40)}/` })], 25, /AmbiguousPath.*other\/archive\//],
  ["refuses another major version", [chainOf(WAL, BASES, { major: 15 })], 25, /OtherMajorVersion.*15.*16.4/],
  ["needs a base backup", [chainOf(WAL)], 25, /NoArchive/],
])("a restore %s", ([, chains, time, expected]) => {
  const choose = () => chooseFor({ path: "s3://bucket", time: time && isoOf(time), version: "16.4" }, chains).base.start;
  if (expected instanceof RegExp) expect(choose).toThrow(expected);
  else expect(choose()).toBe(expected);
});

const serverDown = { of: "server", message: "Refused" };
test.for([
  [{}, true, "Archiving"],
  [{ trouble: { of: "store", message: "Denied" } }, false, "StoreFailed"],
  [{ trouble: serverDown }, true, "Archiving"],
  [{ trouble: serverDown, lagMs: 46_000 }, false, "ServerUnreachable"],
  [{ lagMs: 46_000 }, false, "Lagging"],
  [{ hasStored: false }, false, "Starting"],
  [{ hasBase: false }, false, "NoBaseBackupYet"],
  [{ hasBase: false, gap: "Dropped." }, false, "Gap"],
  [{ baseFailure: "Checksum" }, false, "BaseBackupFailed"],
  [{ retentionFailure: "Denied" }, true, "RetentionFailed"],
])("%j makes WalArchived %s, %s", ([health, holds, reason]) => {
  expect(verdictOf({ lagMs: 9000, hasStored: true, hasBase: true, ...health })).toMatchObject({ holds, reason });
});

const span = (from: number, to: number) => ({ from: isoOf(from * 1000), to: isoOf(to * 1000), path: "s3://bucket" });
test.for([
  ["waits with a few seconds more", { window: span(0, 130) }, span(0, 100)],
  ["takes a minute more", { window: span(0, 160) }, span(0, 160)],
  ["takes the last moment before a failure", { window: span(0, 110), holds: false }, span(0, 110)],
  ["takes a later start at once", { window: span(50, 110) }, span(50, 110)],
  ["and an earlier end", { window: span(0, 90) }, span(0, 90)],
  ["keeps what it knows while the store is unread", { window: undefined }, span(0, 100)],
  ["drops a window that is gone", { window: null }, undefined],
])("the status %s", ([, report, expected]) => {
  expect(windowToStore(span(0, 100), { path: "s3://bucket", holds: true, ...report }, false)).toEqual(expected);
});
