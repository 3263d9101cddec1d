import { withProgress } from "../output.ts";
import type { Blob } from "./oci.ts";

export function megabytes(blobs: readonly Pick<Blob, "size">[]): string {
  return `${(blobs.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(1)} MB`;
}

/** Runs `move` on the blobs, and shows how far it has read them. `skip` takes one that need not move out of the total. */
export function withTransfer<T>(
  verb: string,
  blobs: readonly Blob[],
  move: (blobs: Blob[], skip: (blob: Blob) => void) => Promise<T>,
): Promise<T> {
  const read = new Map<string, { size: number }>();
  const due = new Map(blobs.map((blob) => [blob.digest, blob]));
  const watched = blobs.map((blob) => ({
    ...blob,
    async *open(): AsyncIterable<Uint8Array> {
      const sofar = { size: 0 };
      read.set(blob.digest, sofar);
      for await (const chunk of blob.open()) {
        sofar.size += chunk.length;
        yield chunk;
      }
    },
  }));
  return withProgress(
    () => `${verb} ${megabytes([...read.values()])} of ${megabytes([...due.values()])}`,
    () => move(watched, ({ digest }) => due.delete(digest)),
  );
}
