import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { targetTimeOf } from "./choose.ts";
import { type Chain, isoOf, pieceIn } from "./layout.ts";
import { readChains } from "./program/files.ts";
import { wantsRecovery } from "./wanted.ts";
import { windowsOf } from "./windows.ts";

const ARCHIVE = "p/shop/db/0b1e6c0e-5f0a-4a43-9a53-2f6d1c7e8a90/archive/";
const CHAIN = `${ARCHIVE}2031-05-01T03-00-00.000Z/`;
const SEGMENT_256 = 2 ** 32;

// As format 1 was first written. Every later release must read this.
const FORMAT_1 = {
  "chain.json": '{"format": 1, "systemId": "7", "major": 16, "segmentBytes": 16777216}',
  "base/2031-05-01T03-00-01.000Z/base.tar.gz": "",
  "base/2031-05-01T03-00-01.000Z/base.json":
    '{"time": "2031-05-01T03:00:02.000Z", "timeline": 1, "start": 4278190120, "end": 4278190400, "bytes": 0, "sha256": ""}',
  "wal/0000000100000000000000FF.00000000.16777216.gz": "",
  "wal/00000004.history": "1\t1/100\tpromoted\n",
  "wal/000000040000000100000000.00000000.00000512.gz": "",
  "wal/000000040000000100000000.00000512.00001024.2031-05-01T03-10-00.000Z.gz": "",
};

test("an archive of format 1 is read, and is what gets written", async () => {
  const files = new Map(Object.entries(FORMAT_1).map(([file, content]) => [CHAIN + file, content]));
  const chains = await readChains({ read: async (key) => Readable.from(files.get(key)) }, [...files.keys()]);
  expect(windowsOf(chains).map(({ from, to, end }) => [isoOf(from), isoOf(to), end])).toEqual([
    ["2031-05-01T03:00:02.000Z", "2031-05-01T03:10:00.000Z", SEGMENT_256 + 1024],
  ]);
  const chain = chains[0] as Chain;
  expect(chain.pieces.map((piece) => pieceIn(chain, piece).key)).toEqual(
    [...files.keys()].filter((key) => /wal.*gz$/.test(key)),
  );
});

test.for([
  [{ path: "s3://bucket/p", time: "2031-05-01T03:00:00Z" }, true],
  [{ path: `s3://bucket/${ARCHIVE}` }, true],
  [{ path: `s3://bucket/${ARCHIVE.slice(0, -1)}` }, true],
  [{ path: `s3://bucket/${CHAIN}` }, true],
  [{ path: "s3://bucket/p/shop/db" }, false],
  [{ path: "s3://bucket/old/archive" }, false],
  [{ database: "db", time: "2031-05-01T03:00:00Z" }, false],
])("restoreFrom %j means an archive: %s", ([restoreFrom, expected]) => {
  expect(wantsRecovery({ restoreFrom })).toBe(expected);
});

test.for([
  ["2031-05-01T03:00:00Z", "2031-05-01 03:00:00+00"],
  ["2031-05-01T03:00:00.999999+05:30", "2031-04-30 21:30:00.999999+00"],
])("%s is the target %s", ([time, target]) => {
  expect(targetTimeOf(time)).toBe(target);
});
