import { Header, Pax } from "tar";

const BLOCK = 512;

export const END_OF_ARCHIVE = Buffer.alloc(2 * BLOCK);

/** What stands before a file or, without a size, a folder. It has no owner or time that could differ between builds. */
export function tarHeader(path: string, size?: number): Buffer {
  const kind =
    size === undefined ? ({ type: "Directory", mode: 0o755 } as const) : ({ type: "File", mode: 0o644 } as const);
  const block = Buffer.alloc(BLOCK);
  const needsPax = new Header({ ...kind, path, size: size ?? 0, uid: 0, gid: 0, mtime: new Date(0) }).encode(block);
  return needsPax ? Buffer.concat([new Pax({ path, size }).encode(), block]) : block;
}

export function tarPadding(size: number): Buffer {
  return Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);
}

export function tarFile(path: string, bytes: Uint8Array): Buffer {
  return Buffer.concat([tarHeader(path, bytes.length), bytes, tarPadding(bytes.length)]);
}
