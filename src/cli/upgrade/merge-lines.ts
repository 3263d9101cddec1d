import { diffArrays } from "diff";

/** A file as the scaffold once wrote it, as the project has it now, and as the scaffold would write it today. */
export interface Versions<T = string> {
  readonly base: T;
  readonly own: T;
  readonly next: T;
}

/** `text` has the scaffold's changes, except in the places that `clashes` names, where it has the author's. */
export interface Merged {
  readonly text: string;
  readonly clashes: readonly string[];
}

/** The lines between two that nobody changed. `line` is where they start in the author's file. */
type Part = Versions<readonly string[]> & { readonly line: number };

/** The names that a text defines. */
type NamesIn = (text: string) => string[];

/** As in git, two changes clash unless a line that nobody changed is between them, or a definition starts there. */
export function mergeLines(versions: Versions, namesIn: NamesIn = () => []): Merged {
  // Of two definitions of a name only one counts, however far apart they are.
  const inherited = new Set(namesIn(versions.base));
  const authors = new Set(namesIn(versions.own).filter((name) => !inherited.has(name)));
  const clashes: string[] = [];
  const settle = ({ base, own, next, line }: Part): readonly string[] => {
    if (!isSame(base, own)) {
      clashes.push(`line ${line}`);
      return own;
    }
    return definitionsIn(next).flatMap((lines) => {
      const taken = namesIn(lines.join("\n")).filter((name) => authors.has(name));
      clashes.push(...taken);
      return taken.length > 0 ? [] : lines;
    });
  };
  return { text: merge(versions, settle, namesIn), clashes };
}

/** Each line that starts at the margin, with the indented and empty ones after it. */
function definitionsIn(lines: readonly string[]): string[][] {
  const starts = [...lines.keys()].filter((at) => at === 0 || /^\S/.test(lines[at] as string));
  return starts.map((start, index) => lines.slice(start, starts[index + 1]));
}

/** The targets and variables that a Makefile defines. */
export function namesInMakefile(text: string): string[] {
  return text.match(/(?<=^|^export )\w[\w.-]*(?= *(?:[?+!]?=|:))/gm) ?? [];
}

/** Patterns never clash. New ones go before the author's, because the last pattern that matches decides. */
export function mergeList(versions: Versions): Merged {
  const known = new Set([versions.base, versions.own].flatMap(linesOf).map((line) => line.trimEnd()));
  const [inherited, wanted] = [linesOf(versions.base), linesOf(versions.next)];
  const isDropped = (line: string): boolean => inherited.includes(line) && !wanted.includes(line);
  const text = merge(versions, ({ own, next }) => [
    ...next.filter((line) => !known.has(line)),
    ...own.filter((line) => !isDropped(line.trimEnd())),
  ]);
  return { text, clashes: [] };
}

/** `settle` is asked about each part that the scaffold changed, unless the author made the same change. */
function merge(versions: Versions, settle: (part: Part) => readonly string[], namesIn: NamesIn = () => []): string {
  const [base, own, next] = [linesOf(versions.base), linesOf(versions.own), linesOf(versions.next)];
  const [inOwn, inNext] = [placesOf(base, own, namesIn), placesOf(base, next, namesIn)];
  const pieces: (readonly string[])[] = [];
  let from = { base: 0, own: 0, next: 0 };
  for (let at = 0; at <= base.length; at++) {
    const [ownAt, nextAt] = [inOwn.get(at), inNext.get(at)];
    if (ownAt === undefined || nextAt === undefined) continue;
    const part = {
      base: base.slice(from.base, at),
      own: own.slice(from.own, ownAt),
      next: next.slice(from.next, nextAt),
      line: from.own + 1,
    };
    pieces.push(isSame(part.base, part.next) || isSame(part.own, part.next) ? part.own : settle(part));
    // A definition whose first line has changed opens the next part.
    const shared = [own[ownAt], next[nextAt]].every((line = "") => isSameLine(line, base[at] ?? "")) ? 1 : 0;
    pieces.push(own.slice(ownAt, ownAt + shared));
    from = { base: at + shared, own: ownAt + shared, next: nextAt + shared };
  }
  const lines = pieces.flat();
  return isSame(lines, own) ? versions.own : `${lines.join("\n")}\n`;
}

/**
 * Where each line of `base` is in `other`, if it is still there. The end of the file counts as a line. One that defines
 * a name is found by that name, or a changed target would pass for a new one, and end up beside the author's.
 */
function placesOf(base: string[], other: string[], namesIn: NamesIn): Map<number, number> {
  const keyOf = (line: string): string => namesIn(line).map((name) => `${name}:`)[0] ?? line.trimEnd();
  const places = new Map([[base.length, other.length]]);
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(base.map(keyOf), other.map(keyOf))) {
    if (!added && !removed) for (let step = 0; step < count; step++) places.set(from + step, to + step);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return places;
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, index) => isSameLine(line, b[index] as string));
}

function isSameLine(a: string, b: string): boolean {
  return a.trimEnd() === b.trimEnd();
}
