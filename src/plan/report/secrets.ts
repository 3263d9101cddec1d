// Keeps the values of Secrets out of a plan, wherever the code has copied them to.
import { isUtf8 } from "node:buffer";
import { isObject, valueAt } from "../../base/json.ts";
import { MultiMap } from "../../base/multi-map.ts";
import type { FieldChange } from "./fields.ts";

export const HIDDEN = "(hidden)";

/** Values are found by their first letters. A shorter one is hidden only where it is a field's whole value. */
const PREFIX = 4;
/** A shorter value is hidden only as a word of its own. */
const SHORTEST_WITHIN_A_WORD = 6;
/** In a name or a path, a shorter value is far more likely to be the name of what the Secret is for. */
const SHORTEST_IN_A_NAME = 12;
/** Such a variable or key may hold a value that was derived from a Secret, or whose Secret has changed since. */
const SENSITIVE =
  /(?:passw(?:or)?d|pass|token|secret|credentials?|(?:private|api|access|secret)[-_.]?key)(?:"\]|\]\.value)?$/i;
const HOLDS_TEXT = /^(?:data|binaryData)\b|\benv\[.*\]\.value$/;
const LOGIN_IN_URL = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/@]+(?=@)/g;
/** V8 quotes a piece of the text, too short to recognise. */
const QUOTED_BY_PARSER = /(?<=Unexpected token )'.', .{0,60}(?= is not valid JSON)/gs;
/** Quoting, escaping and indenting change everything in a value but its letters and digits: its skeleton. */
const NOT_IN_SKELETON = /%[\da-f]{2}|\\(?:u[\da-f]{4}|x[\da-f]{2}|[nrt])|&#?\w{2,6};|[^a-z\d]/gi;
const SHORTEST_SKELETON = 8;

export class Secrets {
  readonly #known = new Set<string>();
  readonly #byPrefix = new MultiMap<string, string>();
  readonly #skeletonsByPrefix = new MultiMap<string, string>();

  /** Takes a Secret, or a patch of one. */
  learn(secret: unknown): void {
    const textsIn = (field: string): string[] => Object.values(valueAt(secret, [field]) ?? {}).filter(isText);
    for (const text of textsIn("stringData")) this.#add(text);
    for (const encoded of textsIn("data")) {
      const bytes = Buffer.from(encoded, "base64");
      this.#add(isUtf8(bytes) ? bytes.toString() : encoded);
    }
  }

  #add(value: string): void {
    const letters = skeletonOf(value);
    if (letters.length >= SHORTEST_SKELETON) this.#skeletonsByPrefix.add(letters.slice(0, PREFIX), letters);
    // The code may take one line of a file, or the password of a URL.
    const parts = value.split(/[\s"'=:@,;{}&?]+/).filter(looksRandom);
    for (const text of new Set([value, value.trim(), ...parts])) {
      const bytes = Buffer.from(text);
      const encodings = [bytes.toString("base64"), bytes.toString("hex"), encodeURIComponent(text.toWellFormed())];
      for (const form of [text, JSON.stringify(text).slice(1, -1), ...(text.length < PREFIX ? [] : encodings)]) {
        if (!form || this.#known.has(form)) continue;
        this.#known.add(form);
        if (form.length >= PREFIX) this.#byPrefix.add(form.slice(0, PREFIX), form);
      }
    }
  }

  /** A resource's name is shown in any case, and a Secret often holds it, as the name of a database or a host. */
  reveal(name: string): void {
    this.#known.delete(name);
    this.#byPrefix.delete(name.slice(0, PREFIX), name);
    const letters = skeletonOf(name);
    this.#skeletonsByPrefix.delete(letters.slice(0, PREFIX), letters);
  }

  inMessage(text: string): string {
    return this.#masked(text.replace(QUOTED_BY_PARSER, HIDDEN), PREFIX, new Set());
  }

  inName(text: string): string {
    return this.#masked(text, SHORTEST_IN_A_NAME, new Set());
  }

  inField({ path, before, after }: FieldChange, isOfSecret: boolean): FieldChange {
    const hide = (value: unknown): unknown => (value === undefined ? undefined : HIDDEN);
    const isSecret = isOfSecret
      ? /^(data|stringData)\b|last-applied/.test(path)
      : HOLDS_TEXT.test(path) && SENSITIVE.test(path);
    if (isSecret) return { path: this.inName(path), before: hide(before), after: hide(after) };
    const [inOld, inNew] = [new Set<string>(), new Set<string>()];
    const [old, current] = [this.#inValue(before, inOld), this.#inValue(after, inNew)];
    // Where a Secret's value arrives, its previous value may be leaving, and no Secret holds that any more.
    const isReplaced = [...inNew].some((value) => !inOld.has(value));
    return { path: this.inName(path), before: isReplaced ? hide(before) : old, after: current };
  }

  #inValue(value: unknown, found: Set<string>): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#inValue(item, found));
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#inValue(item, found)]));
    const text = String(value);
    if (this.#known.has(text) && (isText(value) || (typeof value === "number" && text.length >= PREFIX))) {
      found.add(text);
      return HIDDEN;
    }
    return isText(value) ? this.#masked(value, PREFIX, found) : value;
  }

  #masked(text: string, shortest: number, found: Set<string>): string {
    const ends = new Map<number, number>();
    const hide = (value: string, start: number, end: number): void => {
      if (value.length < shortest) return;
      ends.set(start, Math.max(end, ends.get(start) ?? 0));
      found.add(value);
    };
    for (const [value, at] of occurrences(text, this.#byPrefix)) {
      const neighbours = (text[at - 1] ?? "") + (text[at + value.length] ?? "");
      if (value.length >= SHORTEST_WITHIN_A_WORD || !/[a-z\d]/i.test(neighbours)) hide(value, at, at + value.length);
    }
    let places: number[] | undefined;
    for (const [value, at] of occurrences(skeletonOf(text), this.#skeletonsByPrefix)) {
      places ??= placesOfSkeleton(text);
      hide(value, places[at] as number, (places[at + value.length - 1] as number) + 1);
    }

    let result = "";
    let hiddenUntil = 0;
    for (let at = 0; at < text.length; at++) {
      if (at >= hiddenUntil) result += ends.has(at) ? HIDDEN : text[at];
      hiddenUntil = Math.max(hiddenUntil, ends.get(at) ?? 0);
    }
    return result.replace(LOGIN_IN_URL, HIDDEN);
  }
}

/** Values may overlap, so each position is tried, also inside one that has been found. */
function* occurrences(text: string, byPrefix: MultiMap<string, string>): Generator<[value: string, at: number]> {
  for (let at = 0; at < text.length; at++)
    for (const value of byPrefix.get(text.slice(at, at + PREFIX))) if (text.startsWith(value, at)) yield [value, at];
}

function skeletonOf(text: string): string {
  return text.replace(NOT_IN_SKELETON, "");
}

/** Where in the text each letter of its skeleton is. */
function placesOfSkeleton(text: string): number[] {
  const blanked = text.replace(NOT_IN_SKELETON, (dropped) => " ".repeat(dropped.length));
  return Array.from(blanked.matchAll(/\S/g), ({ index }) => index);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function looksRandom(word: string): boolean {
  return word.length >= 20 || (word.length >= 8 && /\d/.test(word) && /[a-z]/i.test(word));
}
