// Unpacks a base backup. PostgreSQL writes only plain headers, of files and folders.
import { type FileHandle, mkdir, open } from "node:fs/promises";
import { join } from "node:path";

const BLOCK = 512;

/** Reads `tar` to its end, so that a checksum behind it is checked. */
export async function untar(tar: AsyncIterable<Buffer>, folder: string): Promise<void> {
  let header = Buffer.alloc(0);
  let file: FileHandle | undefined;
  let [content, padding] = [0, 0];
  for await (let rest of tar) {
    while (rest.length > 0) {
      const part = rest.subarray(0, content || padding || BLOCK - header.length);
      rest = rest.subarray(part.length);
      if (content > 0) {
        await file?.writeFile(part);
        content -= part.length;
      } else if (padding > 0) padding -= part.length;
      else header = Buffer.concat([header, part]);
      if (header.length < BLOCK) continue;

      await file?.close();
      ({ file, size: content } = await create(header, folder));
      [header, padding] = [Buffer.alloc(0), -content & (BLOCK - 1)];
    }
  }
  await file?.close();
  if (content > 0 || header.length > 0) throw new Error("The base backup is cut short.");
}

async function create(header: Buffer, folder: string): Promise<{ file?: FileHandle; size: number }> {
  const field = (start: number, length: number): string =>
    header.toString("utf8", start, start + length).split("\0")[0] ?? "";
  const [name, type, size] = [field(0, 100), field(156, 1), Number.parseInt(field(124, 12), 8)];
  if (!name) return { size: 0 };
  if (name.split("/").includes("..") || !["0", "5"].includes(type) || !(size >= 0))
    throw new Error(`The base backup holds ${JSON.stringify(name)}, which is no plain file or folder of the data.`);
  if (type === "0") return { file: await open(join(folder, name), "w", 0o600), size };
  await mkdir(join(folder, name), { recursive: true, mode: 0o700 });
  return { size: 0 };
}
