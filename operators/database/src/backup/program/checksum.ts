import { createHash } from "node:crypto";
import { DUMP, type Manifest } from "../layout.ts";
import type { Store } from "./store.ts";

export type Sum = Pick<Manifest, "bytes" | "sha256">;

/** Passes the bytes on, and calls `atEnd` before it ends. */
export async function* summed(source: AsyncIterable<Buffer>, atEnd: (sum: Sum) => void): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of source) {
    hash.update(chunk);
    bytes += chunk.length;
    yield chunk;
  }
  atEnd({ bytes, sha256: hash.digest("hex") });
}

/** Throws, in place of ending, unless the file is the one expected. */
export async function* checked(store: Pick<Store, "read">, key: string, expected: Sum): AsyncGenerator<Buffer> {
  yield* summed(await store.read(key), ({ bytes, sha256 }) => {
    if (sha256 === expected.sha256) return;
    const how = bytes === expected.bytes ? "its checksum differs" : `it has ${bytes} bytes of ${expected.bytes}`;
    throw new Error(`${key} is damaged: ${how}.`);
  });
}

export async function verifyDump(store: Store, prefix: string, expected: Sum): Promise<void> {
  for await (const _ of checked(store, prefix + DUMP, expected));
}
