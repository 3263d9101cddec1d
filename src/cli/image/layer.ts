// Node's zlib gives other bytes on other processors and in other versions, and so other digests. fflate is plain
// JavaScript, and package.json pins its version.
import { gzipSync } from "fflate";
import { type Blob, blobOf, digestOf, OCI } from "./oci.ts";
import { END_OF_ARCHIVE, tarFile, tarHeader } from "./tar.ts";

export const APP = "app";

/** The contents of /app, by name. */
export type Files = Readonly<Record<string, Uint8Array>>;

export interface Layer {
  readonly blob: Blob;
  /** The digest before compression, by which a config names it. */
  readonly diffId: string;
}

export function layerOf(files: Files): Layer {
  const entries = Object.entries(files)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, bytes]) => tarFile(`${APP}/${name}`, bytes));
  const tar = Buffer.concat([tarHeader(`${APP}/`), ...entries, END_OF_ARCHIVE]);
  return { blob: blobOf(`${OCI.layer}+gzip`, gzipSync(tar, { mtime: 0 })), diffId: digestOf(tar) };
}
