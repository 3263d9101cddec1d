import { stripVTControlCharacters } from "node:util";

/** Text from the cluster as one harmless line: no escapes, control characters or changes of direction. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim();
}

/** As `plain`, but with every space kept, for a value in a diff. */
export function verbatim(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function clip(text: string, width: number): string {
  const characters = [...text];
  return characters.length > width ? `${characters.slice(0, Math.max(0, width - 1)).join("")}…` : text;
}

/** Breaks at spaces, and inside a word only if it is longer than a line. Lines after the first start with `indent`. */
export function wrap(text: string, width: number, indent = ""): string[] {
  if (text.length <= width) return text ? [text] : [];
  const room = Math.max(1, width - indent.length);
  const lines = text.match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{1,${room}}`, "gu")) ?? [];
  return lines.map((line, index) => (index > 0 ? indent + line : line));
}

/** As kubectl shows ages: `45s`, `3m`, `7h`, `12d`. */
export function age(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** `a, b, c and 4 more`. */
export function some(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** Without a terminal nothing is wrapped, so that `grep` finds whole messages. */
export function columns(): number {
  return process.stdout.columns || Number.POSITIVE_INFINITY;
}
