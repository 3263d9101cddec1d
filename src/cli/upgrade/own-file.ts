// A file of the author's, without the byte order mark and line ends of Windows, which it gets back when it is saved.
import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const MAX_BYTES = 1024 * 1024;

export interface OwnFile {
  readonly text: string;
  asSaved(text: string): string;
}

/** Undefined if the file is not there. Throws a SyntaxError if it cannot be read as text. */
export function readOwnFile(path: string): OwnFile | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new SyntaxError("it is not a file");
  if (stats.size > MAX_BYTES) throw new SyntaxError("it is larger than 1 MiB");
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new SyntaxError("it is not saved as UTF-8");
  const saved = bytes.toString();
  const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lineEnd = saved.includes("\r\n") && !/(?<!\r)\n/.test(saved) ? "\r\n" : "\n";
  return {
    text: saved.slice(mark.length).replaceAll(lineEnd, "\n"),
    asSaved: (text) => mark + text.replaceAll("\n", lineEnd),
  };
}

/** Why nothing should be written to this path, if that is so. What a link leads to may serve other projects too. */
export function obstacleTo(path: string, folder: string): string | undefined {
  const parent = dirname(path);
  if (parent !== ".") {
    const above = obstacleTo(parent, folder);
    if (above) return above;
    if (statSync(join(folder, parent), { throwIfNoEntry: false })?.isFile()) return `${parent} is not a folder`;
  }
  const isLink = lstatSync(join(folder, path), { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? `${path} is a symbolic link` : undefined;
}
