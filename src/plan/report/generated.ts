// Tells a value that the code makes anew in each run from one that the upgrade changes. One field can hold both.
import { toJson } from "../../base/json-text.ts";
import type { FieldChange } from "./fields.ts";

/** RFC 3339, or the seconds or milliseconds since 1970. */
const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)|\b\d{10}(?:\d{3})?\b/g;
const BETWEEN_WORDS = /([\s"',;&]+)/;
/** Random numbers differ in length by a few digits. */
const LENGTH_TOLERANCE = 4;

/**
 * Whether the field changes only in times that have moved on, and in words that are random. `again` is its value in a
 * second plan, and shows which words those are.
 */
export function isRegenerated({ before, after }: FieldChange, again: unknown = after): boolean {
  if (before === undefined || after === undefined) return false;
  const texts = [before, after, again].map((value) => (typeof value === "string" ? value : toJson(value)));
  const [old = [], first = [], second = []] = withoutMovingTimes(texts).map((text) => text.split(BETWEEN_WORDS));
  if (old.length !== first.length || first.length !== second.length) return false;
  return first.every((word, at) => word === old[at] || isAnotherDraw(old[at] as string, word, second[at] as string));
}

function withoutMovingTimes(texts: readonly string[]): string[] {
  const [old = [], first = [], second = []] = texts.map((text): string[] => text.match(TIME) ?? []);
  const moves = first.map(
    (time, at) => (isWithinPlan(time) || time !== second[at]) && msOf(old[at] ?? "") <= msOf(time),
  );
  return texts.map((text) => {
    let at = 0;
    return text.replace(TIME, (time) => (moves[at++] ? "\0" : time));
  });
}

/** Whether `old` has what the two new words have in common, up to the punctuation around their random part. */
function isAnotherDraw(old: string, first: string, second: string): boolean {
  if (first === second || first.search(TIME) >= 0 || Math.abs(old.length - first.length) > LENGTH_TOLERANCE)
    return false;
  const [theirs, a, b] = [old, first, second].map((word) => word.split(/([^a-z\d])/i)) as [
    string[],
    string[],
    string[],
  ];
  const startsAlike = (): boolean => {
    const common = a.findIndex((part, at) => part !== b[at]);
    return a.slice(0, common).every((part, at) => part === theirs[at]);
  };
  if (!startsAlike()) return false;
  for (const parts of [theirs, a, b]) parts.reverse();
  return startsAlike();
}

function msOf(time: string): number {
  return /^\d+$/.test(time) ? Number(time.padEnd(13, "0")) : Date.parse(time);
}

function isWithinPlan(time: string): boolean {
  return msOf(time) >= performance.timeOrigin - 1000 && msOf(time) <= Date.now() + 1000;
}
