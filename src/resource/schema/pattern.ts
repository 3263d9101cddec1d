// JavaScript's regular expressions in the API server's dialect, RE2. A translation accepts exactly the same strings.
import { type AST, parseRegExpLiteral, visitRegExpAST } from "@eslint-community/regexpp";
import { refuse } from "./structural.ts";
import { assertSameOnAstral } from "./surrogates.ts";

type Range = readonly [min: number, max: number];

const MAX_REPEAT = 1000;
const KELVIN_SIGN = 0x212a;
const LONG_S = 0x17f;
const USE_REFINE = "Rewrite the pattern, or check it with .refine().";

// RE2's \s is ASCII only, and lacks the vertical tab.
// biome-ignore format: a table
const SPACES: readonly Range[] = [
  [0x9, 0xd], [0x20, 0x20], [0xa0, 0xa0], [0x1680, 0x1680], [0x2000, 0x200a],
  [0x2028, 0x2029], [0x202f, 0x202f], [0x205f, 0x205f], [0x3000, 0x3000], [0xfeff, 0xfeff],
];

const translated = new Map<string, string>();

export function toRe2(regex: RegExp, path: string): string {
  const literal = String(regex);
  const re2 = translated.get(literal) ?? translate(literal, (why) => refuse(path, `the pattern ${literal} ${why}`));
  translated.set(literal, re2);
  return re2;
}

function translate(literal: string, fail: (why: string) => never): string {
  const { pattern, flags } = parseRegExpLiteral(literal);
  const flag = /[myv]/.exec(flags.raw)?.[0];
  if (flag) fail(`has the ${flag} flag, which means something else or nothing to the API server. ${USE_REFINE}`);
  const lacks = (what: string): never => fail(`has ${what}, which the API server's RE2 lacks. ${USE_REFINE}`);
  const differs = (what: string): never => fail(`has ${what}, which means something else in RE2. ${USE_REFINE}`);

  visitRegExpAST(pattern, {
    onCharacterEnter({ raw, value }) {
      if (/^\\[a-zA-Z]$/.test(raw) && raw.charCodeAt(1) === value) {
        fail(`has ${raw}, which JavaScript reads as the letter ${raw[1]}. ${USE_REFINE}`);
      }
    },
    onCharacterClassEnter({ raw }) {
      if (/\[:\^?[a-z]+:\]$/.test(raw)) fail("has a POSIX class, which JavaScript lacks. Write ranges such as a-z.");
    },
  });
  if (!flags.unicode) assertSameOnAstral(pattern, fail);

  function alternatives(node: { alternatives: AST.Alternative[] }, repeats: number): string {
    return node.alternatives.map(({ elements }) => elements.map((each) => element(each, repeats)).join("")).join("|");
  }

  function element(node: AST.Element, repeats: number): string {
    switch (node.type) {
      case "Assertion":
        if (node.kind === "start" || node.kind === "end") return node.raw;
        if (node.kind !== "word") return lacks(`a ${node.kind}`);
        return node.negate || (flags.ignoreCase && flags.unicode) ? differs(node.raw) : node.raw;
      case "Backreference":
        return lacks("a back-reference");
      case "Group":
        return node.modifiers ? differs("a group with flags") : `(?:${alternatives(node, repeats)})`;
      case "CapturingGroup":
        return `(${alternatives(node, repeats)})`;
      case "Quantifier": {
        const total = repeats * Math.max(1, Number.isFinite(node.max) ? node.max : node.min);
        if (total > MAX_REPEAT) fail(`repeats over ${MAX_REPEAT} times, RE2's limit. Use + or *, and .max().`);
        return element(node.element, total) + node.raw.slice(node.element.raw.length);
      }
      case "Character": {
        const cases = otherCases([node.value, node.value]);
        return cases.length > 0 ? `[${member(node)}]` : character(node.value, /[\\^$.*+?()[\]{}|]/);
      }
      case "CharacterSet":
        if (node.kind === "any") return flags.dotAll ? "[\\s\\S]" : "[^\\n\\r\\x{2028}\\x{2029}]";
        return node.kind === "space" ? `[${node.negate ? "^" : ""}${SPACES.map(range).join("")}]` : member(node);
      case "CharacterClass":
        if (node.elements.length === 0) return node.negate ? "[\\s\\S]" : "[^\\s\\S]";
        return `[${node.negate ? "^" : ""}${node.elements.map(member).join("")}]`;
      default:
        return lacks(node.raw);
    }
  }

  function member(node: AST.CharacterClassElement): string {
    if (node.type === "Character" || node.type === "CharacterClassRange") {
      const span: Range = node.type === "Character" ? [node.value, node.value] : [node.min.value, node.max.value];
      return [span, ...otherCases(span)].map(range).join("");
    }
    if (node.type !== "CharacterSet") return lacks(node.raw);
    if (node.kind === "property") return differs(`${node.raw} (its characters depend on the version of Unicode)`);
    if (node.kind === "space") return (node.negate ? complement(SPACES) : SPACES).map(range).join("");
    return node.kind === "word" && flags.ignoreCase && flags.unicode ? differs(`${node.raw} under /iu`) : node.raw;
  }

  // RE2's (?i) folds by other rules, so the cases are written out.
  function otherCases([min, max]: Range): Range[] {
    if (!flags.ignoreCase) return [];
    if (max > 0x7f) differs("the i flag with characters outside ASCII");
    const others: Range[] = [];
    if (min <= 0x5a && max >= 0x41) others.push([Math.max(min, 0x41) + 0x20, Math.min(max, 0x5a) + 0x20]);
    if (min <= 0x7a && max >= 0x61) others.push([Math.max(min, 0x61) - 0x20, Math.min(max, 0x7a) - 0x20]);
    const covers = (letters: string): boolean =>
      [...letters].some((letter) => letter.charCodeAt(0) >= min && letter.charCodeAt(0) <= max);
    if (flags.unicode && covers("kK")) others.push([KELVIN_SIGN, KELVIN_SIGN]);
    if (flags.unicode && covers("sS")) others.push([LONG_S, LONG_S]);
    return others;
  }

  return alternatives(pattern, 1);
}

function complement(ranges: readonly Range[]): Range[] {
  const starts = [0, ...ranges.map(([, max]) => max + 1)];
  return starts.map((start, index) => [start, (ranges[index]?.[0] ?? 0x110000) - 1]);
}

function range([min, max]: Range): string {
  const special = /[\\^[\]-]/;
  return min === max ? character(min, special) : `${character(min, special)}-${character(max, special)}`;
}

function character(codePoint: number, special: RegExp): string {
  if (codePoint < 0x20 || codePoint > 0x7e) return `\\x{${codePoint.toString(16)}}`;
  return String.fromCodePoint(codePoint).replace(special, "\\$&");
}
