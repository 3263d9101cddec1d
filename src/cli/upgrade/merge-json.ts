// JSON is merged by key, so its layout, its order and its comments do not matter, and are kept.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isObject, type JsonObject } from "../../base/json.ts";
import type { Merged, Versions } from "./merge-lines.ts";

/** Throws a SyntaxError if the author's text is no JSON object. */
export function mergeJson(versions: Versions): Merged {
  if (versions.own === versions.base) return { text: versions.next, clashes: [] };
  let text = versions.own;
  const clashes: string[] = [];
  const visit = (objects: Versions<JsonObject>, parents: readonly string[]): void => {
    for (const key of Object.keys({ ...objects.base, ...objects.next })) {
      const [base, own, next] = [objects.base[key], objects.own[key], objects.next[key]];
      const path = [...parents, key];
      if (isDeepStrictEqual(base, next) || isDeepStrictEqual(own, next)) continue;
      if (isObject(own) && isObject(next)) visit({ base: isObject(base) ? base : {}, own, next }, path);
      else if (isDeepStrictEqual(own, base)) text = withValue(text, path, next);
      else if (own !== undefined && !isLaterVersion(own, next)) clashes.push(path.join("."));
    }
  };
  visit({ base: parseObject(versions.base || "{}"), own: parseObject(text), next: parseObject(versions.next) }, []);
  return { text, clashes };
}

/** `undefined` removes the key. */
export function withValue(text: string, path: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

export function parseObject(text: string): JsonObject {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split("\n").length;
    throw new SyntaxError(`it is not valid JSON (${printParseErrorCode(first.error)} in line ${line})`);
  }
  if (!isObject(value)) throw new SyntaxError("it holds no JSON object");
  return value;
}

/** An author, or a bot of theirs, often updates a tool before the scaffold does. */
function isLaterVersion(own: unknown, next: unknown): boolean {
  const [ours, theirs] = [own, next].map((range) => /^[\^~]?(\d+\.\d+\.\d+)$/.exec(String(range))?.[1]);
  return ours !== undefined && theirs !== undefined && ours.localeCompare(theirs, "en", { numeric: true }) >= 0;
}
