// TypeScript that is laid out when it is printed. A CRD's text enters it only as an escaped literal.
import { isObject } from "../../../base/json.ts";

const WIDTH = 120;
const TEXT_WIDTH = 100;
const INDENT = "  ";

export type Code = string | List | Chain;

/** On one line if it fits, and else with each item on its own. */
interface List {
  readonly open: string;
  readonly items: readonly Code[];
  readonly close: string;
  /** The items are pieces of one string. */
  readonly isText?: boolean;
}

interface Chain {
  readonly head: Code;
  readonly calls: readonly Code[];
}

export function call(name: string, ...items: Code[]): Code {
  const [only] = items;
  if (items.length === 1 && typeof only === "object" && "open" in only && /^[[{]$/.test(only.open))
    return { ...only, open: `${name}(${only.open}`, close: `${only.close})` };
  return { open: `${name}(`, items, close: ")" };
}

export function chain(head: Code, ...calls: (Code | false | undefined)[]): Code {
  const present = calls.filter((each) => each !== false && each !== undefined);
  if (present.length === 0) return head;
  return typeof head === "object" && "head" in head
    ? { head: head.head, calls: [...head.calls, ...present] }
    : { head, calls: present };
}

export function list(items: readonly Code[]): Code {
  return { open: "[", items, close: "]" };
}

/** Entries without a value are left out. */
export function object(entries: readonly (readonly [string, Code | undefined])[]): Code {
  const items = entries.flatMap(([name, value]) => {
    if (value === undefined) return [];
    return value === name && keyOf(name) === name ? name : after(`${keyOf(name)}: `, value);
  });
  return { open: "{", items, close: "}" };
}

export function after(prefix: string, code: Code): Code {
  if (typeof code === "string") return prefix + code;
  return "head" in code ? { ...code, head: after(prefix, code.head) } : { ...code, open: prefix + code.open };
}

export function literal(value: unknown): Code {
  if (typeof value === "string") return text(value);
  if (Array.isArray(value)) return list(value.map(literal));
  if (isObject(value)) return object(Object.entries(value).map(([name, child]) => [name, literal(child)]));
  return String(value);
}

function keyOf(name: string): string {
  // Written plainly, this key would set the object's prototype.
  if (name === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : quoted(name);
}

/** Long text is cut after line breaks and spaces. */
function text(value: string): Code {
  const pieces = value.match(
    new RegExp(`[^\\n]{0,${TEXT_WIDTH}}(?:\\n+|$)|[^\\n]{0,${TEXT_WIDTH}} |[^\\n]{1,${TEXT_WIDTH}}`, "gu"),
  );
  const items = (pieces ?? []).filter(Boolean).map(quoted);
  return value.length > TEXT_WIDTH && items.length > 1 ? { open: "", items, close: "", isText: true } : quoted(value);
}

function quoted(value: string): string {
  const json = JSON.stringify(value).replace(
    /[\p{C}\p{Zl}\p{Zp}]|(?! )\p{Zs}|\$(?=\{)/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
  if (!value.includes('"') || value.includes("'")) return json;
  return `'${json.slice(1, -1).replace(/\\./g, (escaped) => (escaped === '\\"' ? '"' : escaped))}'`;
}

export function print(code: Code, indent = "", column = indent.length): string {
  const line = oneLine(code, WIDTH - column - 1);
  if (line !== undefined || typeof code === "string") return line ?? (code as string);
  if ("head" in code) return printChain(code, indent, column);
  const inner = indent + INDENT;
  if (code.isText) return code.open + code.items.join(` +\n${code.open ? inner : indent}`);
  if (code.items.length === 0) return code.open + code.close;
  return `${code.open}\n${code.items.map((item) => `${inner}${print(item, inner)},\n`).join("")}${indent}${code.close}`;
}

function printChain({ head, calls }: Chain, indent: string, column: number): string {
  const start = print(head, indent, column);
  const lastLine = start.slice(start.lastIndexOf("\n") + 1);
  const end = start.includes("\n") ? lastLine.length : column + start.length;
  const [last = "", ...earlier] = calls.toReversed();
  // Only the last call's arguments are broken, if that is enough.
  const others = oneLine({ head: "", calls: earlier.toReversed() }, WIDTH - end - ".describe(".length);
  if (others !== undefined) return start + others + print(last, indent, end + others.length);
  return start + calls.map((each) => `\n${indent}${INDENT}${print(each, indent + INDENT)}`).join("");
}

/** `undefined` if it takes more than `room`. */
export function oneLine(code: Code, room: number): string | undefined {
  if (typeof code === "string") return code.length <= room ? code : undefined;
  if ("open" in code && code.isText) return undefined;
  const lines: string[] = [];
  let left = room;
  for (const part of "head" in code ? [code.head, ...code.calls] : code.items) {
    const line = oneLine(part, left);
    if (line === undefined) return undefined;
    lines.push(line);
    left -= line.length;
  }
  if ("head" in code) return lines.join("");
  const pad = code.open.endsWith("{") && lines.length > 0 ? " " : "";
  return oneLine(code.open + pad + lines.join(", ") + pad + code.close, room);
}
