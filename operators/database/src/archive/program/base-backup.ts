// Streams a copy of the primary's files into the archive. The chain has the WAL that makes it whole.
import { PassThrough, Readable } from "node:stream";
import { constants, createGzip } from "node:zlib";
import { type Sum, summed } from "../../backup/program/checksum.ts";
import { BASE_DATA, isoOf, stampOf } from "../layout.ts";
import { parsePosition } from "../timelines.ts";
import type { Archive } from "./archive.ts";
import { ask, connect, copyOut, NOW, ServerFailure } from "./server.ts";

const [DATA] = Buffer.from("d");

export async function takeBaseBackup(archive: Archive): Promise<void> {
  const { prefix: chain, systemId, major } = archive.chain;
  using client = await connect("base");
  if ((await ask(client, "IDENTIFY_SYSTEM")).systemid !== systemId)
    throw new ServerFailure(new Error("Another server has become the primary."));

  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 2 ** 18 }).on("error", () => {});
  const tar = new PassThrough({ highWaterMark: 2 ** 20 }).on("drain", () => client.connection.stream.resume());
  tar.pipe(gzip);
  // Where it starts, a row for each tablespace, and where it ends.
  const rows: (readonly string[])[] = [];
  // Since version 15 the options have parentheses, each message has a type, and the archive has its end.
  const isNew = major >= 15;
  const command = isNew
    ? "BASE_BACKUP (LABEL 'trimtab', CHECKPOINT 'fast', WAIT false)"
    : "BASE_BACKUP LABEL 'trimtab' FAST NOWAIT";
  copyOut(client, command, {
    row: (values) => rows.push(values),
    data(message): void {
      if (rows.length > 2) gzip.destroy(new Error("The server has tablespaces, which a base backup cannot hold."));
      if (isNew && message[0] !== DATA) return;
      if (!tar.write(Buffer.from(message.subarray(isNew ? 1 : 0)))) client.connection.stream.pause();
    },
    end(failure): void {
      if (failure) gzip.destroy(failure);
      else tar.end(Buffer.alloc(isNew ? 0 : 1024));
      client.connection.stream.resume();
    },
  });

  const prefix = `${chain}base/${stampOf(Date.now())}/`;
  const sum: Sum = { bytes: 0, sha256: "" };
  await archive.store.write(prefix + BASE_DATA, Readable.from(summed(gzip, (total) => Object.assign(sum, total))));
  const [[start = "", timeline] = [], , [end = ""] = []] = rows;
  const { now } = await ask(client, `SELECT ${NOW} AS now`);
  const span = { timeline: Number(timeline), start: parsePosition(start), end: parsePosition(end) };
  await archive.addBase(prefix, { time: isoOf(Number(now) + 1), ...span, ...sum });
}
