// What one schema asks of its own value, apart from its fields, items and CEL rules.

import { UsageError } from "../../base/errors.ts";
import { canonicalJson } from "../../base/json.ts";
import { toRe2 } from "../../resource/schema/pattern.ts";
import { fromRe2 } from "../../resource/schema/re2.ts";
import { NO_LIST } from "../../resource/schema/scalars.ts";
import { INT_OR_STRING } from "../../resource/schema/structural.ts";
import { type CrdSchema, type Report, withDefaults } from "./change.ts";

const LOWER_BOUNDS = ["minimum", "minLength", "minItems", "minProperties"] as const;
const UPPER_BOUNDS = ["maximum", "maxLength", "maxItems", "maxProperties"] as const;
type Bound = (typeof LOWER_BOUNDS)[number] | (typeof UPPER_BOUNDS)[number];

const INT32 = { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };

export function compareValues(was: CrdSchema, is: CrdSchema, report: Report): void {
  const [before, after] = was.format === is.format ? [withoutRestated(was), withoutRestated(is)] : [was, is];
  for (const bound of LOWER_BOUNDS) compareBound(bound, 1, before, after, report);
  for (const bound of UPPER_BOUNDS) compareBound(bound, -1, before, after, report);
  compareEnums(before, after, report);
  compareJunctors(before, after, report);
  const changed = (name: string, old: unknown, current: unknown, verdict: Parameters<Report>[0]): void => {
    if (show(old) !== show(current)) report(verdict, describe(name, show(old), show(current)));
  };
  const onlyIf = (harmless: unknown): "compatible" | "breaking" => (harmless ? "compatible" : "breaking");
  if (show(withDefaults(undefined, before)) !== show(withDefaults(undefined, after)))
    changed("default", before.default, after.default, "breaking");
  if (before.pattern !== after.pattern && spelling(before.pattern) !== spelling(after.pattern))
    changed(
      "pattern",
      before.pattern,
      after.pattern,
      before.pattern && after.pattern ? "unknown" : onlyIf(!after.pattern),
    );
  const widened = before.format === "int32" && after.format === "int64";
  // Every integer that the API server stores is an int64.
  const formatOf = ({ type, format }: CrdSchema): string | undefined =>
    format || (type === "integer" ? "int64" : undefined);
  if (formatOf(before) !== formatOf(after))
    changed("format", before.format, after.format, onlyIf(!after.format || widened));
  const divides = !after.multipleOf || (before.multipleOf && before.multipleOf % after.multipleOf === 0);
  changed("multipleOf", before.multipleOf, after.multipleOf, onlyIf(divides));
  changed("nullable", Boolean(before.nullable), Boolean(after.nullable), onlyIf(after.nullable));
  // These decide what an apply keeps and who owns it, so a change in either direction alters objects.
  const merging = (schema: CrdSchema): Record<string, unknown> => ({
    "list type": schema["x-kubernetes-list-type"] ?? "atomic",
    "list keys": schema["x-kubernetes-list-map-keys"]?.toSorted(),
    "map type": schema["x-kubernetes-map-type"] ?? "granular",
    "embedded resource": Boolean(schema["x-kubernetes-embedded-resource"]),
  });
  const old = merging(before);
  for (const [name, current] of Object.entries(merging(after))) changed(name, old[name], current, "breaking");
}

/** Trimtab adds checks that make the API server hold a value to its declared type and format. They say nothing new. */
function withoutRestated(schema: CrdSchema): CrdSchema {
  const result = { ...schema };
  if (schema.type === "string") result.allOf = schema.allOf?.filter((part) => show(part) !== show(NO_LIST));
  if (schema["x-kubernetes-int-or-string"] && show(schema.anyOf) === show(INT_OR_STRING)) result.anyOf = undefined;
  if (schema.format !== "int32") return result;
  if (schema.minimum === INT32.minimum && !schema.exclusiveMinimum) result.minimum = undefined;
  if (schema.maximum === INT32.maximum && !schema.exclusiveMaximum) result.maximum = undefined;
  return result;
}

/** The same text for patterns that differ only in how they write a character, as `[-a]` and `[\-a]` do. */
function spelling(pattern: string | undefined): string | undefined {
  const regex = pattern && fromRe2(pattern);
  try {
    return regex ? toRe2(regex, "") : pattern;
  } catch (error) {
    if (error instanceof UsageError) return pattern;
    throw error;
  }
}

function show(value: unknown): string {
  return value === undefined || value === null ? "" : canonicalJson(value);
}

function describe(name: string, old: string, current: string): string {
  if (!old) return `${name} ${current} added`;
  return current ? `${name} changed from ${old} to ${current}` : `${name} ${old} removed`;
}

/** `sign` makes the tighter limit the greater number. */
function compareBound(bound: Bound, sign: 1 | -1, before: CrdSchema, after: CrdSchema, report: Report): void {
  const limitOf = (schema: CrdSchema): { limit: number; open: boolean; text: string } => {
    const value = schema[bound] ?? undefined;
    const loosest = sign === 1 && bound !== "minimum" ? 0 : -Infinity;
    if (value === undefined) return { limit: loosest, open: false, text: "" };
    const open = Boolean(
      bound === "minimum" ? schema.exclusiveMinimum : bound === "maximum" && schema.exclusiveMaximum,
    );
    const text = open ? `${value} (exclusive)` : `${value}`;
    const limit = sign * value;
    if (before.type !== "integer") return { limit, open, text };
    return { limit: open ? Math.floor(limit) + 1 : Math.ceil(limit), open: false, text };
  };
  const [old, current] = [limitOf(before), limitOf(after)];
  if (old.limit === current.limit && old.open === current.open) return;
  const tighter = current.limit > old.limit || (current.limit === old.limit && current.open && !old.open);
  report(tighter ? "breaking" : "compatible", describe(bound, old.text, current.text));
}

function isEnumOnly(schema: object): boolean {
  return Object.keys(schema).join() === "enum";
}

/** A nullable enum is written under `allOf`. */
function valuesOf(schema: CrdSchema): Set<string> | undefined {
  const lists = [schema, ...(schema.allOf ?? []).filter(isEnumOnly)].flatMap((part) =>
    part.enum ? [new Set(part.enum.map(canonicalJson))] : [],
  );
  return lists[0] && new Set([...lists[0]].filter((value) => lists.every((list) => list.has(value))));
}

function compareEnums(before: CrdSchema, after: CrdSchema, report: Report): void {
  const [old, current] = [valuesOf(before), valuesOf(after)];
  if (old && current) {
    const removed = [...old].filter((value) => !current.has(value));
    const added = [...current].filter((value) => !old.has(value));
    if (removed.length > 0) report("breaking", `enum no longer allows ${removed.join(", ")}`);
    if (added.length > 0) report("compatible", `enum now allows ${added.join(", ")}`);
  } else if (current) report("breaking", `enum added: only ${[...current].join(", ")}`);
  else if (old) report("compatible", "enum removed");
}

function compareJunctors(before: CrdSchema, after: CrdSchema, report: Report): void {
  for (const name of ["allOf", "anyOf", "oneOf", "not"] as const) {
    const partsOf = (schema: CrdSchema): string[] =>
      [schema[name] ?? []]
        .flat()
        .filter((part) => !(name === "allOf" && isEnumOnly(part)))
        .map(canonicalJson)
        .sort();
    const [old, current] = [partsOf(before), partsOf(after)];
    if (old.join() === current.join()) continue;
    const isLooser =
      current.length === 0 ||
      (name === "allOf" && current.every((part) => old.includes(part))) ||
      (name === "anyOf" && old.length > 0 && old.every((part) => current.includes(part)));
    const verdict = isLooser ? "compatible" : old.length === 0 ? "breaking" : "unknown";
    report(verdict, describe(name, old.join(", "), current.join(", ")));
  }
}
