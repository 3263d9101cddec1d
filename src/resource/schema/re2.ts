// The API server's patterns, which are in RE2, as JavaScript's. `pattern.ts` translates the other way.

const CHARACTER = String.raw`\\x\{[\da-fA-F]+\}|\\x[\da-fA-F]{2}|\\[^]|[^\\]`;
const COUNT = String.raw`(?:0|[1-9]\d*)`;
/** In a class, a `]` that comes first is a member. */
const CLASS = String.raw`\[(?<negated>\^|(?!\^))(?<members>(?:\\[^]|[^\\])(?:\\[^]|[^\\\]])*)\]`;
const SYNTAX = String.raw`\(\?:|\((?!\?)|[)|^$*+?]|\{${COUNT}(?:,${COUNT}?)?\}`;
const TOKEN = new RegExp(String.raw`${CLASS}|(?<named>\(\?P?<\w+>)|(?<syntax>${SYNTAX})|${CHARACTER}`, "gu");
const MEMBER = new RegExp(String.raw`\\[dswDSW]|(?<from>${CHARACTER})(?:-(?<to>${CHARACTER}))?`, "gu");

const SPACES = String.raw`\t\n\f\r `;
const SETS: Record<string, string> = { "\\d": "\\d", "\\D": "\\D", "\\w": "\\w", "\\W": "\\W" };
const IN_CLASS: Record<string, string> = { ...SETS, "\\s": SPACES, "\\S": String.raw`\0-\x08\v\x0e-\x1f!-\u{10ffff}` };
const OUTSIDE: Record<string, string> = {
  ...SETS,
  "\\s": `[${SPACES}]`,
  "\\S": `[^${SPACES}]`,
  "\\b": "\\b",
  "\\A": "^",
  "\\z": "$",
  ".": "[^\\n]",
};
const CONTROLS: Record<string, string> = { "\\t": "\t", "\\n": "\n", "\\v": "\v", "\\f": "\f", "\\r": "\r" };

/** Accepts exactly the same strings. `undefined` for a pattern with flags, or with a POSIX or Unicode class. */
export function fromRe2(pattern: string): RegExp | undefined {
  try {
    return new RegExp([...pattern.matchAll(TOKEN)].map(token).join(""), "u");
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function token({ 0: text, groups = {} }: RegExpExecArray): string {
  const { negated, members, named, syntax } = groups;
  if (text === "(" && !syntax) throw new SyntaxError("flags");
  if (text === "[" || members?.includes("[:")) throw new SyntaxError("a POSIX class, or one that is not closed");
  if (members) return `[${negated}${[...members.matchAll(MEMBER)].map(member).join("")}]`;
  return named ? "(" : (syntax ?? OUTSIDE[text] ?? literal(text, /[\\^$.*+?()[\]{}|]/));
}

function member({ 0: text, groups = {} }: RegExpExecArray, index: number, all: readonly unknown[]): string {
  if (/^\\?-$/.test(text) && (index === 0 || index === all.length - 1)) return "-";
  const ends = [groups.from ?? [], groups.to ?? []].flat();
  return IN_CLASS[text] ?? ends.map((end) => literal(end, index === 0 ? /[\\^\]-]/ : /[\\\]-]/)).join("-");
}

function literal(text: string, special: RegExp): string {
  const character = characterOf(text);
  if (/[ -~]/.test(character)) return character.replace(special, "\\$&");
  const short = Object.keys(CONTROLS).find((name) => CONTROLS[name] === character);
  return short ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

function characterOf(text: string): string {
  if (!text.startsWith("\\")) return text;
  const code = Number.parseInt(text.replace(/^\\x\{?/, ""), 16);
  if (code <= 0x10ffff) return String.fromCodePoint(code);
  const character = CONTROLS[text] ?? /^\\([^a-zA-Z\d])$/.exec(text)?.[1];
  if (character === undefined) throw new SyntaxError(`the escape ${text}`);
  return character;
}
