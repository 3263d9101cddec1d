import { chmodSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Writes a file whole or not at all. It keeps its mode, and a link stays a link. */
export function replaceFile(path: string, text: string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync(path) : path;
  // Always the same name, so that the next run clears away what an interrupted one left.
  const draft = `${target}.trimtab-draft`;
  mkdirSync(dirname(target), { recursive: true });
  rmSync(draft, { force: true });
  writeFileSync(draft, text, { flag: "wx" });
  if (old) chmodSync(draft, old.mode);
  renameSync(draft, target);
}
