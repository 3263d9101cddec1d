// The archive's real code, over a store that fails at random and a made-up primary. Each byte of its WAL is the
// timeline that wrote it, so a restore that mixes histories reads wrong bytes.
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { chooseFor } from "./choose.ts";
import { announcedWindowOf, resumeOf } from "./decide.ts";
import { isoOf, stampOf } from "./layout.ts";
import { Archive } from "./program/archive.ts";
import { readChains, readSegment } from "./program/files.ts";
import { lineageOf, ownerOf, segmentStartOf } from "./timelines.ts";
import { firstSegmentOf } from "./windows.ts";

const [SEEDS, STEPS, SEGMENT, RETENTION] = [12, 60, 64, 15_000];
const PREFIX = "db/archive/";

function worldOf(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  const random = (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
  const files = new Map<string, Buffer>();
  const sound = {
    keys: async (prefix) => [...files.keys()].filter((key) => key.startsWith(prefix)).sort(),
    read: async (key) => Readable.from([files.get(key)]),
    write: async (key, body) => void files.set(key, Buffer.from(body)),
    remove: async (key) => void files.delete(key),
    abortUploads: async () => {},
  };
  // Before the request takes effect, or after.
  const flaky = (call) => async (key, body) => {
    if (random(25) === 0) throw new Outage();
    await call(key, body);
    if (random(25) === 0) throw new Outage();
  };
  return { random, files, sound, store: { ...sound, write: flaky(sound.write), remove: flaky(sound.remove) } };
}

class Outage extends Error {}

async function simulate(seed: number): Promise<number> {
  const { random, files, sound, store } = worldOf(seed);
  const server = { wal: [] as number[], timeline: 1, ancestors: [], kept: 0, acknowledged: 0 };
  const marks: { time: number; position: number }[] = [];
  // Later than the real clock, which names the chains, so that those count as old.
  let now = Date.now() + 3_600_000;
  let announced: { from: number; to: number } | undefined;
  let checks = 0;
  const write = (bytes: number) => server.wal.push(...Array(bytes).fill(server.timeline));

  /** What `follow` does, from a fresh start as after a crash. */
  async function archiveUpTo(mark?: (typeof marks)[number]): Promise<Archive> {
    const archive = new Archive(store, PREFIX);
    const lineage = lineageOf(server.timeline, server.ancestors);
    const primary = { systemId: "7", lineage, position: server.wal.length };
    await archive.refresh();
    const resume = archive.chain && resumeOf(archive.chain, primary);
    expect(resume).not.toBeTypeOf("string");
    if (resume === undefined || resume < server.kept)
      await archive.begin({ format: 1, systemId: "7", major: 16, segmentBytes: SEGMENT });
    for (let from = resumeOf(archive.chain, primary); from < server.wal.length; ) {
      const [start, { timeline }] = [segmentStartOf(from, SEGMENT), ownerOf(lineage, from, SEGMENT)];
      const bytes = Buffer.from(server.wal.slice(start, start + SEGMENT));
      const end = start + bytes.length;
      const time = mark && mark.position <= end ? mark.time : undefined;
      await archive.addWal(lineage, { chain: archive.chain.prefix, timeline, start, bytes }, from, time);
      from = end;
    }
    return archive;
  }

  async function markAndStore(): Promise<Archive> {
    write(1);
    marks.push({ time: now, position: server.wal.length });
    server.acknowledged = server.wal.length;
    const archive = await archiveUpTo(marks.at(-1));
    if (random(2)) announced = announcedWindowOf(archive.chains, now - RETENTION);
    return archive;
  }

  const events = [
    markAndStore,
    markAndStore,
    async () => write(random(100)),
    async function baseBackup() {
      const archive = await markAndStore();
      const [prefix, start] = [`${archive.chain.prefix}base/${stampOf(now)}/`, server.wal.length];
      write(1 + random(80));
      await store.write(`${prefix}base.tar.gz`, "");
      await archive.addBase(prefix, {
        time: isoOf(now + 1),
        timeline: server.timeline,
        start,
        end: server.wal.length,
        bytes: 0,
        sha256: "",
      });
    },
    async function retention() {
      const before = announced;
      if (before) await new Archive(store, PREFIX).expire(Math.min(before.from, now - RETENTION));
    },
    async function failover() {
      write(random(150));
      await archiveUpTo().catch(() => {});
      server.wal.length = server.acknowledged + random(server.wal.length - server.acknowledged + 1);
      server.ancestors = [...server.ancestors, { timeline: server.timeline, end: server.wal.length }];
      server.timeline += 1 + random(3);
      server.acknowledged = server.wal.length;
      server.kept = Math.min(server.kept, segmentStartOf(server.wal.length, SEGMENT));
    },
    async function longOutage() {
      if (random(4) > 0) return;
      write(300);
      server.acknowledged = server.wal.length;
      server.kept = segmentStartOf(server.wal.length, SEGMENT);
    },
  ];

  async function restores(time: number): Promise<void> {
    const chains = await readChains(sound, [...files.keys()].sort());
    const { window, base } = chooseFor({ path: "s3://bucket", time: isoOf(time), version: "16.4" }, chains);
    const [first, stop] = [firstSegmentOf(window.chain, base), marks.find((mark) => mark.time >= time).position];
    const read: number[] = [];
    for (let at = first; at < stop; at += SEGMENT)
      read.push(...(await readSegment(sound, window.chain, ownerOf(window.lineage, at, SEGMENT).timeline, at)));
    expect(read.slice(0, stop - first).join()).toBe(server.wal.slice(first, stop).join());
    expect(server.wal[base.end - 1]).toBe(base.timeline);
    checks++;
  }

  for (let step = 0; step < STEPS; step++, now += 1000) {
    await events[random(events.length)]().catch((error) => expect(error).toBeInstanceOf(Outage));
    if (announced) for (const time of [announced.from, announced.to]) await restores(time);
  }
  return checks;
}

test("whatever has been announced can be restored, and is the surviving history", { timeout: 120_000 }, async () => {
  let checks = 0;
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? SEEDS); seed++)
    checks += await simulate(seed).catch((cause) =>
      Promise.reject(new Error(`Seed ${seed}: ${cause.message}`, { cause })),
    );
  expect(checks).toBeGreaterThan(SEEDS * STEPS);
});
