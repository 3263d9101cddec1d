import { posix } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import { backupsAmong, DUMP, expiredBy, MANIFEST, type Manifest, parsePath } from "../layout.ts";
import type { Dump } from "../task.ts";
import { type Sum, summed, verifyDump } from "./checksum.ts";
import { describeFailure, type Store } from "./store.ts";

/** Resolves once the backup is complete, with what went wrong in tidying up after it. */
export async function upload(task: Dump, dump: AsyncIterable<Buffer>, store: Store): Promise<string> {
  const { prefix } = parsePath(task.path);
  const folder = `${posix.dirname(prefix)}/`;
  // Wrong keys show now, and not after the first part has been dumped.
  const earlier = await store.keys(folder);

  const sum: Sum = { bytes: 0, sha256: "" };
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 2 ** 18 });
  // A failure reaches the upload through `gzip`, and the upload then removes its parts.
  pipeline(dump, gzip).catch(() => {});
  await store.write(prefix + DUMP, Readable.from(summed(gzip, (total) => Object.assign(sum, total))));
  if (task.do === "final") await verifyDump(store, prefix, sum);
  const { engine, version, databaseName, time } = task;
  const manifest: Manifest = { format: 2, engine, version, databaseName, time, ...sum };
  await store.write(prefix + MANIFEST, `${JSON.stringify(manifest, undefined, 2)}\n`);

  const retentionDays = task.do === "final" ? Number.POSITIVE_INFINITY : task.retentionDays;
  try {
    for (const old of expiredBy(prefix, backupsAmong([...earlier, prefix + MANIFEST]), retentionDays)) {
      await store.remove(old.prefix + MANIFEST);
      await store.remove(old.prefix + DUMP);
    }
    await store.abortUploads(folder, DUMP);
    return "";
  } catch (error) {
    return describeFailure(error);
  }
}
