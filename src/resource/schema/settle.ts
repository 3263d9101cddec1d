import type * as z from "zod";
import { isObject, valueAt } from "../../base/json.ts";
import { type Layers, layersOf } from "./layers.ts";

type Schema = z.core.$ZodType;

/**
 * Prunes and fills in defaults as the API server does, and validates nothing: unknown fields go, as does a `null`
 * where none is allowed, and a value of the wrong type stays as it is.
 */
export function settle(schema: Schema, given: unknown): unknown {
  const layers = layersOf(schema);
  const absent = given === undefined || (given === null && !allowsNull(layers));
  const value = absent ? layers.fallback?.defaultValue : given;
  const { def } = layers;
  if (def.type === "array" && Array.isArray(value)) return value.map((item) => settle(def.element, item) ?? null);
  if (!isObject(value)) return value;
  if (def.type === "object") {
    const keepsUnknown = def.catchall && def.catchall._zod.def.type !== "never";
    const unknown = keepsUnknown ? Object.entries(value).filter(([name]) => !Object.hasOwn(def.shape, name)) : [];
    return { ...Object.fromEntries(unknown), ...settleFields(Object.entries(def.shape), value) };
  }
  if (def.type === "record") {
    const names = [...(def.keyType._zod.values ?? Object.keys(value))];
    return settleFields(
      names.map((name) => [String(name), def.valueType]),
      value,
    );
  }
  const variant = def.type === "union" ? variantOf(def, value) : undefined;
  return variant ? settle(variant, value) : value;
}

function settleFields(fields: [string, Schema][], object: object): object {
  const settled = fields.map(([name, field]) => [name, settle(field, valueAt(object, [name]))]);
  return Object.fromEntries(settled.filter(([, value]) => value !== undefined));
}

function variantOf(union: z.core.$ZodUnionDef, value: object): Schema | undefined {
  if (!("discriminator" in union)) return union.options.find((option) => option._zod.def.type !== "null");
  const tag = String(union.discriminator);
  return union.options.find((option) => option._zod.propValues?.[tag]?.has(valueAt(value, [tag]) as string));
}

function allowsNull({ nullable, def, core }: Layers): boolean {
  if (nullable || def.type === "unknown" || def.type === "any" || core._zod.values?.has(null)) return true;
  return def.type === "union" && def.options.some((option) => allowsNull(layersOf(option)));
}
