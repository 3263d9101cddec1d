// The checks of `strictOnWrite`. They go into the CRD and not into Zod, so the operator never applies them.
//
// Guarantees:
// 1. Inside a strict schema, every list, record and string has a bound.
// 2. A stored value that breaks one of these checks stands in the way of no write that leaves it unchanged.
//
// The API server spares unchanged values by itself, which Kubernetes calls ratcheting. But before 1.33 it does not spare
// them from CEL rules in a write to the status, and it never spares them from a rule that ends in an error, as one that
// is over its budget does. So each rule first compares the value with the old one.
import { celStep } from "./cel.ts";
import { toStructural } from "./convert.ts";
import { applyMarker } from "./markers.ts";
import { toRe2 } from "./pattern.ts";
import {
  addRules,
  fieldPath,
  type MarkedChecks,
  type Rule,
  refuse,
  type Structural,
  WRITE_CHECKS,
} from "./structural.ts";

const DEFAULT_LENGTH = 4096;
const DEFAULT_ENTRIES = 256;
/** As much as `kubectl apply` can keep in its annotation. */
const DEFAULT_SPEC_SIZE = 262_144;
/** How much a value that is already too large may grow in one write, so that it can still be edited. */
const ROOM_FOR_AN_EDIT = 4096;

const UNCHANGED = "oldSelf.hasValue() && self == oldSelf.value()";
const STRING_OR_SELF = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])self\b/g;

/** Where a value's rules go. The items of a list without keys have no old value, so theirs go on that list. */
interface Anchor {
  readonly schema: Structural;
  /** The way from the anchor to the value, for messages. */
  readonly path: string;
  /** The value, in CEL. It throws for a field that CEL cannot name, so only a rule may ask for it. */
  readonly value: () => string;
  /** Makes a test of the value into a test of the anchor. */
  readonly around: (test: string) => string;
}

export function addWriteChecks(schema: Structural, path: string, withinStrict = false, outer?: Anchor): void {
  const marked = schema[WRITE_CHECKS] ?? [];
  const isStrict = withinStrict || marked.some(({ strict }) => strict);
  const anchor: Anchor = outer ?? { schema, path: "", value: () => "self", around: (test) => test };
  if (isStrict) {
    for (const checks of marked) apply(checks, schema, path, anchor);
    bound(schema, path);
    const maxSize = marked.findLast((checks) => checks.maxSize)?.maxSize ?? (path === "spec" && DEFAULT_SPEC_SIZE);
    if (maxSize) addRules(anchor.schema, [guarded(sizeRule(maxSize, !outer), anchor)]);
  }
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    const at = fieldPath(path, name);
    addWriteChecks(field, at, isStrict, outer && atField(outer, name, field, at));
  }
  const entry = schema.items ?? schema.additionalProperties;
  const hasKeys = !schema.items || schema["x-kubernetes-list-type"] === "map";
  if (entry) addWriteChecks(entry, `${path}[*]`, isStrict, outer || !hasKeys ? atEntry(anchor, schema) : undefined);
}

function apply(checks: MarkedChecks, schema: Structural, path: string, anchor: Anchor): void {
  const { typed, min, max, pattern, required, mapKeys, values, rules = [] } = checks;
  if (typed) {
    const { description: _, [WRITE_CHECKS]: own = [], ...fields } = toStructural(typed(), path);
    Object.assign(schema, { "x-kubernetes-preserve-unknown-fields": undefined }, fields);
    for (const each of own) apply(each, schema, path, anchor);
  }
  const [least, most] = boundNames(schema);
  if (min !== undefined) {
    if (!least) refuse(path, "a record cannot have a min. Use a rule.");
    schema[least] = Math.max(min, schema[least] ?? min);
  }
  if (max !== undefined) schema[most] = Math.min(max, schema[most] ?? max);
  if (mapKeys) applyMarker(schema, { mapKeys }, path);
  if (values) schema.enum = [...values];
  if (required) schema.required = [...(schema.required ?? []), ...required];
  if (pattern && schema.pattern) schema.allOf = [...(schema.allOf ?? []), { pattern: toRe2(pattern, path) }];
  else if (pattern) schema.pattern = toRe2(pattern, path);
  if (rules.some(({ rule }) => /\boldSelf\b/.test(rule)))
    refuse(path, "a rule of strictOnWrite() cannot read oldSelf. Use rule().");
  addRules(
    anchor.schema,
    rules.map((rule) => guarded(rule, anchor)),
  );
}

type BoundName = "minLength" | "maxLength" | "minItems" | "maxItems" | "maxProperties" | "minimum" | "maximum";

function boundNames({ type }: Structural): [least: BoundName | undefined, most: BoundName] {
  if (type === "string") return ["minLength", "maxLength"];
  if (type === "array") return ["minItems", "maxItems"];
  return type === "object" ? [undefined, "maxProperties"] : ["minimum", "maximum"];
}

function bound(schema: Structural, path: string): void {
  if (schema["x-kubernetes-preserve-unknown-fields"])
    refuse(path, "strictOnWrite() cannot bound values of unknown type. Give them types, or wrap only other fields.");
  const isText = schema.type === "string" || schema["x-kubernetes-int-or-string"];
  if (isText && !schema.enum) schema.maxLength ??= DEFAULT_LENGTH;
  if (schema.items) schema.maxItems ??= DEFAULT_ENTRIES;
  if (schema.additionalProperties) schema.maxProperties ??= DEFAULT_ENTRIES;
}

/** Bounds multiply, so they alone leave a value as large as etcd takes. One that is already too large may be edited. */
function sizeRule(maxSize: number, hasOld: boolean): Rule {
  const sizeOf = (value: string): string => `size('%s'.format([dyn(${value})]))`;
  const wasLarger = `[${sizeOf("oldSelf.value()")}].all(was, was > ${maxSize} && now <= was + ${ROOM_FOR_AN_EDIT})`;
  return {
    rule: `[${sizeOf("self")}].all(now, now <= ${maxSize}${hasOld ? ` || oldSelf.hasValue() && ${wasLarger}` : ""})`,
    message: `must be at most ${maxSize} characters long in all`,
  };
}

function guarded(rule: Rule, { path, value, around }: Anchor): Rule {
  const test = around(rule.rule.replace(STRING_OR_SELF, (found) => (found === "self" ? value() : found)));
  const message = rule.message ?? `must satisfy ${rule.rule}`;
  const blame = path ? { message: `${path}${rule.fieldPath ?? ""}: ${message}`, reason: rule.reason } : rule;
  return { message, ...blame, rule: `${UNCHANGED} || (${test})`, optionalOldSelf: true };
}

function atField(outer: Anchor, name: string, field: Structural, path: string): Anchor {
  const value = (): string => outer.value() + celStep(name, field, path, "a check in a list without keys");
  const around = (test: string): string => outer.around(`!has(${value()}) || (${test})`);
  return { schema: outer.schema, path: `${outer.path}.${name}`, value, around };
}

function atEntry(outer: Anchor, { items }: Structural): Anchor {
  const variable = `each${outer.path.split("[*]").length}`;
  const value = (): string => (items ? variable : `${outer.value()}[${variable}]`);
  const around = (test: string): string => outer.around(`${outer.value()}.all(${variable}, ${test})`);
  return { schema: outer.schema, path: `${outer.path}[*]`, value, around };
}
