// A small object that a CRD's schema accepts, found by trying values, the likeliest first.
import { Environment } from "@marcbachmann/cel-js";
import fc from "fast-check";
import { messageOf } from "../../../base/errors.ts";
import { isObject, type JsonObject } from "../../../base/json.ts";
import { withDefaults } from "../../../manifests/compare/change.ts";
import { DNS_SUBDOMAIN } from "../../../object/names.ts";
import { celName } from "../../../resource/schema/cel.ts";
import { fromRe2 } from "../../../resource/schema/re2.ts";
import { propertyOf, type Structural } from "../../../resource/schema/structural.ts";
import { isValid } from "../../../testing/memory/validation.ts";

const MAX_TRIES = 3000;
const MAX_CHOICES = 12;
/** No object that the API server takes has a longer string or list. */
const MAX_LENGTH = 1_000_000;
const WORDS = [
  "sample",
  "Sample",
  "1",
  "30s",
  "sample.example",
  "sample.example/sample",
  "https://sample.example",
  "/",
  "",
];
const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const UUIDS = Object.fromEntries([3, 4, 5].map((n) => [`uuid${n}`, `00000000-0000-${n}000-8000-000000000000`]));
const BY_FORMAT: Record<string, string | undefined> = {
  ...UUIDS,
  uuid: UUIDS.uuid4,
  "date-time": "2025-01-01T00:00:00Z",
  datetime: "2025-01-01T00:00:00Z",
  date: "2025-01-01",
  duration: "30s",
  byte: "c2FtcGxl",
  uri: "https://sample.example",
  email: "sample@mail.example",
  hostname: "sample.example",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  cidr: "192.0.2.0/24",
  mac: "00:00:5e:00:53:01",
};

const cel = new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true });

export interface Sample {
  readonly object: JsonObject & { readonly metadata: { readonly name: string } };
  /** False if no object was found that passes every check that can be made without an API server. */
  readonly isValid: boolean;
}

export function sampleObject(root: Structural, apiVersion: string, kind: string): Sample {
  const { status, ...fields } = root.properties ?? {};
  const name = {
    type: "string",
    ...fields.metadata?.properties?.name,
    allOf: [{ pattern: DNS_SUBDOMAIN.source }],
  } as const;
  const schema: Structural = {
    ...root,
    required: [
      ...new Set([...["apiVersion", "kind", "metadata"], ...(fields.spec ? ["spec"] : []), ...(root.required ?? [])]),
    ],
    properties: {
      ...fields,
      ...(status && root.required?.includes("status") && { status }),
      ...(fields.spec && { spec: { ...fields.spec, default: undefined } }),
      apiVersion: { type: "string", enum: [apiVersion] },
      kind: { type: "string", enum: [kind] },
      metadata: { type: "object", required: ["name"], properties: { name: { ...name, allOf: [...name.allOf] } } },
    },
  };
  const object = new Sampler().choices(schema, [])[0] as Sample["object"];
  return { object, isValid: passes(withDefaults(object, schema), schema) };
}

/** The value with the least in it. */
export function emptiest(schema: Structural): unknown {
  return [[], "", 0, false].find((value) => passes(value, schema)) ?? new Sampler().choices(schema, [])[0];
}

class Sampler {
  readonly #choices = new Map<Structural, unknown[]>();

  /** Some valid values, or else one that is not. `hints` are the strings in the rules around the schema. */
  choices(schema: Structural, hints: readonly string[]): unknown[] {
    const isScalar = schema.type !== "object" && schema.type !== "array";
    const choices =
      this.#choices.get(schema) ?? this.#some(schema, hints, isScalar ? MAX_CHOICES : schema.items ? 2 : 1);
    this.#choices.set(schema, choices);
    return choices;
  }

  #some(schema: Structural, outerHints: readonly string[], wanted: number): unknown[] {
    const quoted = (schema["x-kubernetes-validations"] ?? []).flatMap(({ rule }) => [
      ...rule.matchAll(/["']([\w./:-]+)["']/g),
    ]);
    const hints = [...quoted.map(([, text = ""]) => text), ...outerHints].slice(0, MAX_CHOICES);
    const [valid, tried] = [[] as unknown[], [] as unknown[]];
    for (const value of this.#candidates(schema, hints)) {
      if (passes(withDefaults(value, schema), schema)) valid.push(value);
      if (tried.push(value) === MAX_TRIES || valid.length >= wanted) break;
    }
    return valid.length > 0 ? valid : tried.slice(0, 1);
  }

  *#candidates(schema: Structural, hints: readonly string[]): Generator<unknown> {
    const { type, items } = schema;
    const intOrString = schema["x-kubernetes-int-or-string"];
    if (schema.enum?.length) return yield* schema.enum;
    if (type === "boolean") return yield* [false, true];
    if (type === "integer" || type === "number" || intOrString) yield* numbers(schema);
    if (type === "string" || intOrString) yield* strings(schema, hints);
    if (items) {
      const length = Math.min(Math.max(1, schema.minItems ?? 0), MAX_LENGTH);
      const some = length > 1 ? this.#some(items, hints, length) : this.choices(items, hints);
      yield Array.from({ length }, (_, index) => some[index % some.length]);
      yield [];
    }
    if (type === "object" || (!type && !intOrString)) yield* this.#objects(schema, hints);
  }

  /** The required fields alone, then with one field set otherwise, then with two, and then with three. */
  *#objects(schema: Structural, hints: readonly string[]): Generator<JsonObject> {
    const { required = [], properties = {}, additionalProperties: others, minProperties = 0 } = schema;
    const fieldOf = (name: string): Structural => propertyOf(schema, name) ?? (isObject(others) ? others : {});
    const keys = others
      ? Array.from({ length: Math.min(minProperties, MAX_TRIES) }, (_, index) => `key${index + 1}`)
      : [];
    const needed = [...required, ...keys].filter((name) => fieldOf(name).default === undefined);
    const base: JsonObject = {
      ...Object.fromEntries(needed.map((name) => [name, this.choices(fieldOf(name), hints)[0]])),
      ...(schema["x-kubernetes-embedded-resource"] && {
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: "sample" },
      }),
    };
    yield base;
    const edits = [...Object.keys(properties), ...(others ? ["key"] : [])].map((name) =>
      this.#variations(fieldOf(name), hints).map((value) => ({ [name]: value })),
    );
    for (const count of [1, 2, 3]) yield* edited(base, edits, count);
  }

  /** A rule may ask something of a field's own fields, which its first choice does not have. */
  #variations(schema: Structural, hints: readonly string[]): unknown[] {
    return schema.properties && hints.length > 0 ? this.#few(schema, hints) : this.choices(schema, hints);
  }

  #few(schema: Structural, hints: readonly string[]): unknown[] {
    const [first] = this.choices(schema, hints);
    const scalars = Object.entries(schema.properties ?? {}).filter(([, field]) => field.type === "string");
    const others = scalars.flatMap(([name, field]) =>
      this.choices(field, hints).map((value) => ({ ...(first as object), [name]: value })),
    );
    return [first, ...others.slice(0, MAX_CHOICES)];
  }
}

function* edited(base: JsonObject, edits: readonly JsonObject[][], count: number): Generator<JsonObject> {
  if (count === 0) return yield base;
  for (const [index, ofField] of edits.entries()) {
    for (const edit of ofField) yield* edited({ ...base, ...edit }, edits.slice(index + 1), count - 1);
  }
}

function numbers({ minimum = 1, maximum = 1, multipleOf = 1 }: Structural): number[] {
  const least = Math.ceil(minimum / multipleOf) * multipleOf;
  return [...new Set([1, least, least + multipleOf, maximum, maximum - 1, (minimum + maximum) / 2, 0, 10, 100])];
}

function* strings(
  { format = "", pattern, minLength = 0, maxLength }: Structural,
  hints: readonly string[],
): Generator<string> {
  const formatted = Object.hasOwn(BY_FORMAT, format) ? BY_FORMAT[format] : undefined;
  if (formatted) return yield formatted;
  const fitted = "sample".padEnd(Math.min(minLength, MAX_LENGTH), "x").slice(0, maxLength);
  // What matches in one case of letters also matches under the flag for any case.
  const regex = pattern ? fromRe2(pattern.replaceAll("(?i)", "").replaceAll("\\b", "")) : undefined;
  const usual = new Set([fitted, ...hints, ...hints.map((hint) => `${hint}sample`), ...WORDS, "192.0.2.1"]);
  yield* [...usual].filter((text) => regex?.test(text) !== false);
  // fast-check fills a negated class from printable ASCII, and would try for ever if none of that is in it.
  const classes = regex?.source.match(/\\.|\[(?:\\.|[^\]\\])*\]/g)?.filter((part) => part.startsWith("[^")) ?? [];
  if (!regex || !classes.every((part) => new RegExp(part, "u").test(PRINTABLE))) return yield fitted;
  for (const size of ["xsmall", "small", "medium"] as const)
    yield* fc.sample(fc.stringMatching(regex, { size }), { seed: 1, numRuns: 50 }).sort((a, b) => a.length - b.length);
}

function passes(value: unknown, schema: Structural): boolean {
  return isValid(value, schema) && meetsRules(value, schema);
}

function meetsRules(value: unknown, schema: Structural): boolean {
  if (value === null) return true;
  const rules = (schema["x-kubernetes-validations"] ?? []).filter(({ rule }) => !/\boldSelf\b/.test(rule));
  const self = rules.length > 0 && forCel(value, schema);
  if (!rules.every(({ rule }) => mayHold(rule, self))) return false;
  if (Array.isArray(value)) return value.every((item) => meetsRules(item, schema.items ?? {}));
  return !isObject(value) || Object.entries(value).every(([name, child]) => meetsRules(child, childOf(schema, name)));
}

/** Kubernetes has functions that this CEL lacks. A rule that calls one is left to the API server. */
function mayHold(rule: string, self: unknown): boolean {
  try {
    return cel.evaluate(rule, { self }) !== false;
  } catch (error) {
    return !/No such key/i.test(messageOf(error));
  }
}

function forCel(value: unknown, schema: Structural): unknown {
  if (Array.isArray(value)) return value.map((item) => forCel(item, schema.items ?? {}));
  if (!isObject(value)) return Number.isInteger(value) && schema.type !== "number" ? BigInt(value as number) : value;
  const fields = Object.entries(value).map(([name, child]) => [
    propertyOf(schema, name) ? celName(name) : name,
    forCel(child, childOf(schema, name)),
  ]);
  return Object.fromEntries(fields);
}

function childOf(schema: Structural, name: string): Structural {
  return propertyOf(schema, name) ?? (schema.additionalProperties || {});
}
