// The store container of a recovery. It unpacks a base backup into the volume, and then hands PostgreSQL each WAL file
// that it asks for, so the volume needs no room for all of them. `../recovery-script.ts` is the other side.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { parsePath } from "../../backup/layout.ts";
import { checked } from "../../backup/program/checksum.ts";
import { EngineFailed } from "../../backup/program/pipe.ts";
import type { Recovery } from "../../backup/task.ts";
import { chooseFor, targetTimeOf } from "../choose.ts";
import { BASE_DATA, historyNameOf, isoOf, segmentNameOf } from "../layout.ts";
import { SIGNS } from "../recovery-script.ts";
import { ancestorsIn, formatHistory, ownerOf } from "../timelines.ts";
import type { Window } from "../windows.ts";
import { type Files, readChains, readSegment } from "./files.ts";
import { untar } from "./untar.ts";

/** Resolves with what it has restored. */
export async function recover(task: Recovery, store: Files, volume: string): Promise<string> {
  try {
    if (await holdsData(volume)) {
      await leave(SIGNS.plan, "\n");
      return "what an earlier attempt had finished";
    }
    const { bucket, prefix } = parsePath(task.path);
    const { window, base } = chooseFor(task, await readChains(store, await store.keys(prefix)));
    await rm(join(volume, "draft"), { recursive: true, force: true });
    await mkdir(join(volume, "draft"));
    // A pod of an earlier attempt that is still ending knows another name.
    const draft = await mkdtemp(join(volume, "draft/"));
    await untar(
      pipeline(checked(store, base.prefix + BASE_DATA, base), createGunzip({ chunkSize: 2 ** 18 }), () => {}),
      draft,
    );

    const target = task.time ? targetTimeOf(task.time) : "";
    const moment = task.time ?? isoOf(window.to);
    await leave(SIGNS.plan, `${[draft, window.lineage.at(-1)?.timeline, target, moment].join("\n")}\n`);
    await serveWal(store, window);
    return `s3://${bucket}/${window.chain.prefix} as of ${moment}`;
  } catch (error) {
    await leave(SIGNS.storeFailed, "");
    throw error;
  }
}

async function holdsData(volume: string): Promise<boolean> {
  const names = (await readdir(volume)).filter((name) => !/^(\..*|lost\+found|draft|version.*)$/.test(name));
  if (names.length > 0 && !names.includes("data")) throw new Error("The volume holds other files, and is left alone.");
  return names.length > 0;
}

async function leave(name: string, content: Buffer | string): Promise<void> {
  await writeFile(`${name}.new`, content);
  await rename(`${name}.new`, name);
}

async function serveWal(store: Files, window: Window): Promise<void> {
  const fetch = walOf(store, window);
  while (!existsSync(SIGNS.ended)) {
    const name = await readFile(SIGNS.wanted, "utf8").catch(() => undefined);
    if (name) {
      await rm(SIGNS.wanted);
      await leave(SIGNS.answer, await fetch(name.trim()));
    } else await sleep(10);
  }
  if ((await readFile(SIGNS.ended, "utf8")).trim() !== "0") throw new EngineFailed();
}

/** Gives a file of the window's own lineage, and nothing for any other. It reads one segment ahead. */
function walOf(store: Files, { chain, lineage, start, end }: Window): (name: string) => Promise<Buffer | string> {
  const { segmentBytes } = chain;
  const files = new Map<string, number>();
  const timelineAt = (position: number): number => ownerOf(lineage, position, segmentBytes).timeline;
  for (let at = start; at < end; at += segmentBytes) files.set(segmentNameOf(timelineAt(at), at, segmentBytes), at);
  const read = async (position: number): Promise<Buffer> => {
    const bytes = await readSegment(store, chain, timelineAt(position), position);
    if (position + bytes.length >= Math.min(end, position + segmentBytes)) return Buffer.concat([bytes], segmentBytes);
    throw new Error(`${segmentNameOf(timelineAt(position), position, segmentBytes)} has left the store meanwhile.`);
  };
  let ahead: { position: number; bytes: Promise<Buffer> } | undefined;

  return async (name) => {
    const fork = lineage.find(({ timeline }) => historyNameOf(timeline) === name);
    if (fork) return formatHistory(ancestorsIn(lineage, fork.timeline));
    const position = files.get(name);
    if (position === undefined) return "";
    const bytes = ahead?.position === position ? ahead.bytes : read(position);
    const next = position + segmentBytes;
    ahead = next < end ? { position: next, bytes: read(next) } : undefined;
    ahead?.bytes.catch(() => {});
    return bytes;
  };
}
