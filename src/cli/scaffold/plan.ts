import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../base/errors.ts";

/** A link that leads nowhere counts too. */
export function exists(path: string): boolean {
  return existsSync(`${dirname(path)}/`) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** What a command will write to the current folder. Nothing is written until all of it has been checked. */
export class Plan {
  readonly #created = new Map<string, string | Uint8Array>();
  readonly #edited = new Map<string, string>();
  readonly #notes: string[] = [];

  create(path: string, content: string | Uint8Array): void {
    this.#created.set(path, content);
  }

  /** The file as it will be, with plain line ends and no byte order mark. */
  read(path: string): string {
    return this.#edited.get(path) ?? new TextDecoder().decode(readFileSync(path)).replaceAll("\r\n", "\n");
  }

  /** Where `change` finds no safe way and returns nothing, the author is shown `byHand`. */
  edit(path: string, change: (text: string) => string | undefined, byHand = ""): void {
    const before = this.read(path);
    // Bytes that are not UTF-8 would be lost on the way back.
    const after = before.includes("\uFFFD") ? undefined : change(before);
    if (after === undefined)
      this.note(`${path} was left as it is. Add this by hand:\n\n${byHand.replace(/^/gm, "  ")}`);
    else if (after !== before) this.#edited.set(path, after);
  }

  note(text: string): void {
    this.#notes.push(text);
  }

  noteNext(...commands: string[]): void {
    this.note(["Next:", ...(exists("node_modules/.bin/vitest") ? [] : ["npm install"]), ...commands].join("\n  "));
  }

  write(): void {
    this.#check();
    for (const [path, content] of this.#created) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content, { flag: "wx" });
      console.log(`Created ${path}`);
    }
    for (const [path, text] of this.#edited) {
      const old = readFileSync(path, "utf8");
      const mark = old.startsWith("\uFEFF") ? "\uFEFF" : "";
      writeFileSync(path, mark + (old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text));
      console.log(`Updated ${path}`);
    }
    for (const note of this.#notes) console.log(`\n${note}`);
  }

  #check(): void {
    const paths = [...this.#created.keys()];
    const inTheWay = new Set([...paths.flatMap(foldersOf).filter(isNoFolder), ...paths.filter(exists)]);
    if (inTheWay.size === 0) return;
    throw new UsageError(
      `Nothing was written, because these already exist. Move them away, and try again.\n  ${[...inTheWay].join("\n  ")}`,
    );
  }
}

function foldersOf(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [...foldersOf(folder), folder];
}

function isNoFolder(path: string): boolean {
  return exists(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory();
}
