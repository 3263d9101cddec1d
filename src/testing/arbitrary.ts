import fc from "fast-check";
import * as z from "zod";
import { canonicalJson } from "../base/json.ts";
import { isRequired, type Layers, layersOf } from "../resource/schema/layers.ts";
import { lengthBounds, numberSchema } from "../resource/schema/scalars.ts";
import { templateEdit } from "./plain-templates.ts";

type Schema = z.core.$ZodType;

const MAX_MISSES = 2000;
const EXTRA_ITEMS = 3;
const EXTRA_CHARACTERS = 8;
/** Below this, a plain object gets only one of its optional fields, so that a value does not double with each level. */
const BRANCHING_DEPTH = 4;

/**
 * `plain` values are such as people write: small numbers, words, and names that lead nowhere. `sparse` ones are `wild`
 * ones with few of their optional fields, for a pod template, which has over a thousand.
 */
type Style = "wild" | "sparse" | "plain";

const WORDS = ["alpha", "bravo", "delta", "gamma", "kappa", "sigma"];
/** A plain string is from the first of these that its schema takes. */
const PLAIN_STRINGS = [
  WORDS,
  ["1", "2", "3"],
  ...["/%", "%.example", "https://%.example/", "%.example:80", "%@mail.example", "%=%"].map((form) =>
    WORDS.map((word) => form.replaceAll("%", word)),
  ),
  WORDS.map((word) => word.toUpperCase()),
  ["64Mi", "128Mi", "1Gi"],
  ["30s", "5m", "1h"],
  ["0 3 1 1 *", "30 4 2 2 *"],
  ["UTC", "Europe/Paris", "Asia/Tokyo"],
  ["192.0.2.1", "192.0.2.2"],
  ["192.0.2.0/24", "198.51.100.0/24"],
];

/** Values that `schema` accepts, as a user would write them: defaults are sometimes left out. CEL is not consulted. */
export function arbitraryOf<S extends Schema>(
  schema: S,
  path = "value",
  style: Style = "wild",
): fc.Arbitrary<z.input<S>> {
  const layers = layersOf(schema);
  const inner = style === "wild" && templateEdit(layers) ? "sparse" : style;
  const values = (style === "plain" && plainValues(schema, layers, path)) || candidates(layers, path, inner);
  let misses = 0;
  return (layers.nullable ? fc.option(values) : values).filter((value) => {
    misses = z.safeParse(schema, value).success ? 0 : misses + 1;
    if (misses > MAX_MISSES)
      throw new Error(`Cannot generate ${path}: its checks refused ${MAX_MISSES} values in a row.`);
    return misses === 0;
  }) as fc.Arbitrary<z.input<S>>;
}

function plainValues(schema: Schema, layers: Layers, path: string): fc.Arbitrary<unknown> | undefined {
  const { core, def, checks } = layers;
  const edit = templateEdit(layers);
  if (edit) return fc.constantFrom(...WORDS).map((word) => edit(undefined, word));
  if (core._zod.values) return undefined;
  const least = def.type === "number" ? Math.max(1, numberSchema(checks, path).minimum ?? 1) : 1;
  const families: unknown[][] =
    def.type === "number"
      ? [[least, least + 1, least + 2]]
      : def.type === "string" || def.type === "union"
        ? PLAIN_STRINGS
        : [];
  const taken = families.map((family) => family.filter((value) => z.safeParse(schema, value).success));
  const values = taken.find((family) => family.length > 1);
  return values && fc.constantFrom(...values);
}

function candidates({ core, def, checks }: Layers, path: string, style: Style): fc.Arbitrary<unknown> {
  if (core._zod.values) return fc.constantFrom(...core._zod.values);
  switch (def.type) {
    case "string":
      return strings(checks);
    case "template_literal":
      return fc.stringMatching(core._zod.pattern as RegExp);
    case "number":
      return numbers(checks, path);
    case "boolean":
      return fc.boolean();
    case "array": {
      const { min = 0, max = Infinity } = lengthBounds(checks);
      const least = style === "plain" ? Math.min(max, Math.max(min, 1)) : min;
      return fc.array(arbitraryOf(def.element, `${path}[*]`, style), {
        minLength: least,
        maxLength: Math.min(max, least + (style === "plain" ? 1 : EXTRA_ITEMS)),
      });
    }
    case "object":
      return objects(Object.entries(def.shape), path, style);
    case "record": {
      const names = def.keyType._zod.values;
      const value = "partial" in def && def.partial ? z.optional(def.valueType) : def.valueType;
      if (names)
        return objects(
          [...names].map((name) => [String(name), value]),
          path,
          style,
        );
      const keys = style === "plain" ? fc.constantFrom(...WORDS) : fc.stringMatching(/^[a-z]{1,8}$/);
      return fc.dictionary(keys, arbitraryOf(def.valueType, `${path}[*]`, style), {
        maxKeys: EXTRA_ITEMS,
        noNullPrototype: true,
      });
    }
    case "union":
      return fc.oneof(...def.options.map((option) => arbitraryOf(option, path, style)));
    default:
      return fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(canonicalJson(value)));
  }
}

function objects(fields: [string, Schema][], path: string, style: Style): fc.Arbitrary<object> {
  const made = new Map<string, fc.Arbitrary<unknown>>();
  // Only for the fields that are drawn, since a pod's template has thousands.
  const modelOf = (some: [string, Schema][]): Record<string, fc.Arbitrary<unknown>> =>
    Object.fromEntries(
      some.map(([name, field]) => {
        const values = made.get(name) ?? arbitraryOf(field, `${path}.${name}`, style);
        made.set(name, values);
        return [name, values];
      }),
    );
  const requiredKeys = fields.filter(([, field]) => isRequired(layersOf(field))).map(([name]) => name);
  const optionalKeys = fields.map(([name]) => name).filter((name) => !requiredKeys.includes(name));
  if (style === "wild" || optionalKeys.length === 0)
    return fc.record(modelOf(fields), { requiredKeys, noNullPrototype: true });
  // Many optional fields exclude each other, in ways that only Kubernetes knows.
  const [minLength, most] = style === "plain" ? [1, path.split(".").length > BRANCHING_DEPTH ? 1 : 2] : [0, 4];
  return fc.subarray(optionalKeys, { minLength, maxLength: Math.min(most, optionalKeys.length) }).chain((chosen) => {
    const kept = fields.filter(([name]) => requiredKeys.includes(name) || chosen.includes(name));
    return fc.record(modelOf(kept), { noNullPrototype: true });
  });
}

function numbers(checks: Layers["checks"], path: string): fc.Arbitrary<number> {
  const { type, minimum, maximum, multipleOf = 1 } = numberSchema(checks, path);
  const min = minimum ?? Math.min(-(2 ** 31), (maximum ?? 0) - 1000);
  const max = maximum ?? Math.max(2 ** 31 - 1, min + 1000);
  // Adding 0 turns -0, which JSON lacks, into 0.
  if (type === "number") return fc.double({ min, max, noNaN: true }).map((value) => value + 0);
  return fc
    .integer({ min: Math.ceil(min / multipleOf) + 0, max: Math.floor(max / multipleOf) + 0 })
    .map((value) => value * multipleOf);
}

function strings(checks: Layers["checks"]): fc.Arbitrary<string> {
  const { min = 0, max = Infinity } = lengthBounds(checks);
  const unit = fc.constantFrom(..."abzAZ019-_./ é😀");
  const plain = fc.string({ unit, minLength: min, maxLength: Math.min(max, min + EXTRA_CHARACTERS) });
  const formats = checks.filter(({ check }) => check === "string_format") as z.core.$ZodCheckStringFormatDef[];
  const formatted = formats.map(({ format, pattern }) => {
    if (format === "url") return fc.stringMatching(/^https:\/\/[a-z]{1,8}\.example\/[a-z]{0,8}$/);
    if (format === "hostname") return fc.stringMatching(/^[a-z]{1,8}\.example$/);
    if (format === "base64") return fc.base64String();
    return pattern
      ? fc.stringMatching(new RegExp(pattern.source, pattern.unicode ? "u" : ""), { size: "xsmall" })
      : plain;
  });
  return formatted.length > 0 ? fc.oneof(...formatted) : plain;
}
