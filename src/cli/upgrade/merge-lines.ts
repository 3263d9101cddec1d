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

/** As in git, two changes clash unless a line that nobody changed is between them. */
export function mergeLines(versions: Versions, namesIn: (text: string) => string[] = () => []): Merged {
  // Of two definitions of a name only one counts, however far apart they are.
  const inherited = new Set(namesIn(versions.base));
  const authors = new Set(namesIn(versions.own).filter((name) => !inherited.has(name)));
  const clashes: string[] = [];
  const text = merge(versions, ({ base, own, next, line }) => {
    const found = isSame(base, own) ? namesIn(next.join("\n")).filter((name) => authors.has(name)) : [`line ${line}`];
    clashes.push(...found);
    return found.length > 0 ? own : next;
  });
  return { text, clashes };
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
function merge(versions: Versions, settle: (part: Part) => readonly string[]): string {
  const [base, own, next] = [linesOf(versions.base), linesOf(versions.own), linesOf(versions.next)];
  const [inOwn, inNext] = [placesOf(base, own), placesOf(base, next)];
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
    pieces.push(own.slice(ownAt, ownAt + 1));
    from = { base: at + 1, own: ownAt + 1, next: nextAt + 1 };
  }
  const lines = pieces.flat();
  return isSame(lines, own) ? versions.own : `${lines.join("\n")}\n`;
}

/** Where each line of `base` is in `other`, if it is still there. The end of the file counts as a line. */
function placesOf(base: string[], other: string[]): Map<number, number> {
  const places = new Map([[base.length, other.length]]);
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(base, other, { comparator: isSameLine })) {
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
