// A new CEL rule is harmless if it holds for every object that the old schema let in. That is shown by working out
// its logic from what such an object cannot have: a new field, or a new value of an enum.
import { celName } from "../../resource/schema/cel.ts";
import type { Rule } from "../../resource/schema/structural.ts";
import { type CrdSchema, hasDefault, otherFieldsOf, type Report } from "./change.ts";

/** `undefined` if it depends on the object. */
type Truth = boolean | undefined;

interface Schemas {
  readonly before: CrdSchema;
  readonly after: CrdSchema;
  /** Paths such as `self.a` that can be taken to be there, as the rule holds anyway where they are not. */
  readonly present?: readonly string[];
}

const SELECTION = /\b(?:self|oldSelf)((?:\.\w+)+)/g;
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\|\||&&|[=!]=|\w+|\S/g;

export function compareRules(before: CrdSchema, after: CrdSchema, report: Report): void {
  const [old, current] = [rulesOf(before), rulesOf(after)];
  const schemas = { before, after };
  for (const [key, { rule }] of current) {
    if (old.has(key)) continue;
    if (holds(rule, schemas)) report("compatible", `new rule, which only concerns what is new: ${rule}`);
    else if ([...rule.matchAll(SELECTION)].some(([, path = ""]) => follow(path, schemas).isNew)) {
      report("unknown", `new rule on a new field, which objects without that field may fail: ${rule}`);
    } else report("breaking", `new or changed rule: ${rule}`);
  }
  for (const [key, { rule }] of old) if (!current.has(key)) report("compatible", `rule removed: ${rule}`);
}

function rulesOf(schema: CrdSchema): Map<string, Rule> {
  const keyOf = ({ rule, optionalOldSelf }: Rule): string => JSON.stringify([rule.match(TOKEN), !optionalOldSelf]);
  return new Map((schema["x-kubernetes-validations"] ?? []).map((rule) => [keyOf(rule), rule]));
}

function holds(rule: string, schemas: Schemas): boolean {
  // Comments and raw or triple-quoted strings would be split wrongly.
  const tokens = rule.match(TOKEN) ?? [];
  const outsideStrings = tokens.map((token) => token.replace(/^(["']).*/s, "$1")).join("");
  return !/\/\/|""|''|\b[rR]["']/.test(outsideStrings) && evaluate(tokens, schemas) === true;
}

function evaluate(tokens: readonly string[], schemas: Schemas): Truth {
  const operands = (operator: string, known = schemas): Truth[] | undefined => {
    const parts = split(tokens, operator);
    return parts.length > 1 ? parts.map((part) => evaluate(part, known)) : undefined;
  };
  if (split(tokens, "?").length > 1) return undefined;
  const guards = split(tokens, "||").flatMap((part) => /^!has\((\w+(?:\.\w+)+)\)$/.exec(part.join(""))?.[1] ?? []);
  const any = operands("||", { ...schemas, present: [...(schemas.present ?? []), ...guards] });
  if (any) return any.includes(true) ? true : any.includes(undefined) ? undefined : false;
  const all = operands("&&");
  if (all) return all.includes(false) ? false : all.includes(undefined) ? undefined : true;
  const text = tokens.join("");
  const [, field, operator, value] = /^self((?:\.\w+)+)([=!]=)["']([\w./-]*)["']$/.exec(text) ?? [];
  if (field) return follow(field, schemas).old?.enum?.includes(value) === false ? operator === "!=" : undefined;
  const sides = operands("==");
  if (sides) return sides.length > 2 || sides.includes(undefined) ? undefined : sides[0] === sides[1];
  if (["!=", "<", ">", "in"].some((comparison) => split(tokens, comparison).length > 1)) return undefined;
  if (tokens[0] === "!") {
    const negated = evaluate(tokens.slice(1), schemas);
    return negated === undefined ? undefined : !negated;
  }
  const inner = tokens.slice(1, -1);
  if (tokens[0] === "(" && tokens.at(-1) === ")" && staysOpen(inner)) return evaluate(inner, schemas);
  const [, root, tested] = /^has\((self|oldSelf)((?:\.\w+)+)\)$/.exec(text) ?? [];
  return tested && follow(tested, schemas, root).isAbsent ? false : undefined;
}

/** What is known of `.a.b` in an object that was written under the old schema. */
function follow(
  path: string,
  schemas: Schemas,
  root = "self",
): { isNew?: boolean; isAbsent?: boolean; old?: CrdSchema } {
  let { before, after } = schemas;
  let mayFail = false;
  const steps = path.split(".").slice(1);
  for (const [index, step] of steps.entries()) {
    const find = (schema: CrdSchema): [string, CrdSchema] | undefined =>
      Object.entries(schema.properties ?? {}).find(([name]) => celName(name) === step);
    const [old, current] = [find(before)?.[1], find(after)];
    if (!current) return {};
    const [name, field] = current;
    if (!old) {
      // Selecting through an absent field is an error, which fails the rule.
      const isLast = index === steps.length - 1;
      return { isNew: true, isAbsent: isLast && !mayFail && !hasDefault(field) && !otherFieldsOf(before) };
    }
    const isGuarded = schemas.present?.includes([root, ...steps.slice(0, index + 1)].join("."));
    mayFail ||= Boolean(old.nullable) || !(isGuarded || before.required?.includes(name) || hasDefault(field));
    [before, after] = [old, field];
  }
  return mayFail ? {} : { old: before };
}

function nesting(token: string): number {
  return Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
}

function staysOpen(tokens: readonly string[]): boolean {
  let depth = 0;
  return tokens.every((token) => {
    depth += nesting(token);
    return depth >= 0;
  });
}

/** Splits at each `operator` outside brackets. */
function split(tokens: readonly string[], operator: string): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += nesting(token);
    if (depth === 0 && token === operator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
