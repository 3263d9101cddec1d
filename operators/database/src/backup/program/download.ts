import { pipeline as chain, type Writable } from "node:stream";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { backupsAmong, DUMP, MANIFEST, type Manifest, manifestSchema, newestUnder, parsePath } from "../layout.ts";
import type { Load } from "../task.ts";
import { checked, verifyDump } from "./checksum.ts";
import { loadMysql, loadMysqlFormat1 } from "./mysql/load.ts";
import { EngineFailed } from "./pipe.ts";
import { loadPostgres, loadPostgresFormat1 } from "./postgres-load.ts";
import type { Store } from "./store.ts";

/** Resolves with the location of the backup that it has sent. */
export async function download(task: Load, pipe: Writable, store: Store): Promise<string> {
  const { bucket, prefix: under } = parsePath(task.path);
  const { prefix } = newestUnder(task.path, backupsAmong(await store.keys(under)));
  const manifest = await json(await store.read(prefix + MANIFEST))
    .then(manifestSchema.parse)
    .catch((cause) => {
      throw new Error(`${prefix}${MANIFEST} is damaged, or was written by a later release.`, { cause });
    });
  if (manifest.engine !== task.engine) {
    throw new Error(`${prefix} is a backup of ${manifest.engine}, and this Database is ${task.engine}.`);
  }
  // Read twice, so that damaged SQL never runs.
  await verifyDump(store, prefix, manifest);
  // The engine container waits for this line before it connects.
  pipe.write("\n");
  // A failure reaches the reader through the last stream.
  const read = (): AsyncIterable<Buffer> => chain(checked(store, prefix + DUMP, manifest), createGunzip(), () => {});
  await pipeline(sqlOf(read, manifest, task), pipe).catch((error) => {
    throw error.code === "EPIPE" ? new EngineFailed() : error;
  });
  return `s3://${bucket}/${prefix.slice(0, -1)}`;
}

function sqlOf(read: () => AsyncIterable<Buffer>, manifest: Manifest, task: Load): AsyncIterable<Buffer | string> {
  const [from, to] = [manifest.databaseName, task.databaseName];
  if (task.engine === "postgres") return (manifest.format === 1 ? loadPostgresFormat1 : loadPostgres)(read(), to);
  return manifest.format === 1 ? loadMysqlFormat1(read, { from, to }) : loadMysql(read(), { from, to });
}
