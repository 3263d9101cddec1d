// Small additions to an author's TypeScript. Each gives `undefined` unless the code has a shape that it is sure of.
import { transformSync } from "esbuild";

/** From an opening bracket to the one that closes it. */
export interface Span {
  readonly open: number;
  readonly close: number;
}

export interface Property {
  /** The value's source. For `spec,` that is `spec`, and for a method all of it. */
  readonly value: string;
  /** Set if the value is a list or an object, written out. */
  readonly literal?: Span;
}

const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`|(?<=[(,=:[!&|?]\s{0,20})\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//g;

/** The text with every place kept, comments blanked, and strings and patterns filled with quotes. */
function codeOf(text: string): string {
  return text.replace(NOT_CODE, (part) => part.replace(/[^\n]/g, /^\/[/*]/.test(part) ? " " : '"'));
}

/** The places of a bracket's own commas, and last of the bracket that closes it. */
function stopsOf(code: string, open: number): number[] | undefined {
  const stops: number[] = [];
  for (let at = open + 1, depth = 0; at < code.length; at++) {
    const char = code.charAt(at);
    if ("([{".includes(char)) depth++;
    else if (")]}".includes(char) && depth-- === 0) return [...stops, at];
    else if (char === "," && depth === 0) stops.push(at);
  }
  return undefined;
}

function spanAt(code: string, open: number): Span | undefined {
  const close = stopsOf(code, open)?.at(-1);
  return close === undefined ? undefined : { open, close };
}

/** The object that is written out in the file's only call of `callee`. */
export function optionsOf(text: string, callee: string): Span | undefined {
  const code = codeOf(text);
  const [call, another] = code.matchAll(new RegExp(`\\b${callee}\\(\\s*(?:\\w+,\\s*)?(\\{)?`, "g"));
  return call?.[1] && !another ? spanAt(code, call.index + call[0].length - 1) : undefined;
}

/** An object's properties, unless a spread or a computed name hides some. */
export function propertiesOf(text: string, object: Span | undefined): Map<string, Property> | undefined {
  if (!object || text[object.open] !== "{") return undefined;
  const code = codeOf(text);
  const properties = new Map<string, Property>();
  let from = object.open + 1;
  for (const stop of stopsOf(code, object.open) ?? []) {
    const part = code.slice(from, stop);
    const [start, end] = [stop - part.trimStart().length, from + part.trimEnd().length];
    from = stop + 1;
    if (start >= end) continue;
    const head = /^(?:async\s+)?["']?([\w-]+)["']?\s*(?:(:)\s*|(?=\(|$))/.exec(text.slice(start, end));
    if (!head?.[1]) return undefined;
    const at = head[2] ? start + head[0].length : start;
    const span = "[{".includes(code.charAt(at)) ? spanAt(code, at) : undefined;
    properties.set(head[1], { value: text.slice(at, end), literal: span?.close === end - 1 ? span : undefined });
  }
  return properties;
}

/** The text of a plain string. */
export function stringOf(property: Property | undefined): string | undefined {
  return /^["']([\w.-]*)["']$/.exec(property?.value ?? "")?.[1];
}

/** Adds a last entry to a list or an object. */
export function append(text: string, { open, close }: Span, entry: string): string | undefined {
  const code = codeOf(text);
  const end = code.slice(0, close).trimEnd().length;
  const isEmpty = end === open + 1;
  const comma = isEmpty || code[end - 1] === "," ? "" : ",";
  const margin = /\n([ \t]*)$/.exec(text.slice(open, close))?.[1];
  if (margin === undefined)
    return ifValid(`${text.slice(0, end)}${comma}${isEmpty ? "" : " "}${entry}${text.slice(end)}`);
  const indent = /\n([ \t]+)\S/.exec(code.slice(open, end))?.[1] ?? `${margin}  `;
  const lastLine = close - margin.length;
  const lines = `${entry.replace(/^/gm, indent)},\n`;
  return ifValid(text.slice(0, end) + comma + text.slice(end, lastLine) + lines + text.slice(lastLine));
}

/** Imports `name` from a file of the project, in sorted order. */
export function addImport(text: string, name: string, module: string): string | undefined {
  const code = codeOf(text);
  if (new RegExp(`\\b${name}\\b`).test(code)) return undefined;
  const imports = [...code.matchAll(/^import\b[^"]*("+);? *\n/dgm)].map((match) => {
    const [start = 0, end = 0] = match.indices?.[1] ?? [];
    return { source: text.slice(start + 1, end - 1), end: match.index + match[0].length };
  });
  // As Biome sorts them: `site.ts` comes before `site-controller.ts`.
  const stem = (path: string): string => path.replace(/\.ts$/, "");
  const before = imports.findLast(({ source }) => !source.startsWith("./") || stem(source) < stem(module));
  const at = before?.end ?? 0;
  return ifValid(`${text.slice(0, at)}import { ${name} } from "${module}";\n${text.slice(at)}`);
}

function ifValid(text: string): string | undefined {
  try {
    transformSync(text, { loader: "ts" });
    return text;
  } catch {
    return undefined;
  }
}
