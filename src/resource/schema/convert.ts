// Zod to a structural schema. What the API server cannot enforce is refused, but for refinements.
import * as z from "zod";
import { messageOf } from "../../base/errors.ts";
import { canonicalJson, jsonCopy } from "../../base/json.ts";
import { isRequired, type Layers, layersOf } from "./layers.ts";
import { applyMarker } from "./markers.ts";
import { toRe2 } from "./pattern.ts";
import { enumSchema, lengthBounds, numberSchema, stringSchema } from "./scalars.ts";
import { fieldPath, refuse, type Structural } from "./structural.ts";
import { discriminatedUnion, plainUnion } from "./unions.ts";

type Schema = z.core.$ZodType;
type Convert = (schema: Schema, path: string) => Structural;

// Recursion through a getter can make new schemas for ever, so that none is met twice.
const MAX_DEPTH = 64;
const NO_CHANGES = "the API server stores a value as it was written. Change it in reconcile instead.";
const WAYS_OUT: Record<string, string> = {
  date: "Use z.iso.datetime().",
  bigint: "Use z.int(), or a string.",
  map: "Use z.record().",
  set: "Use listSet(z.array()).",
  tuple: "Use z.array() or z.object().",
  intersection: "Use .extend().",
  catch: "Use .default(), which leaves invalid values refused.",
  custom: "Use z.unknown() with .refine().",
};

export function toStructural(schema: Schema, path: string, ancestors: readonly Schema[] = []): Structural {
  const layers = layersOf(schema);
  if (ancestors.includes(layers.core) || ancestors.length > MAX_DEPTH) {
    refuse(path, "a CRD cannot be recursive. Write out a fixed depth, or use z.unknown() to keep any value.");
  }
  if (layers.checks.some(({ check }) => check === "overwrite") || ("coerce" in layers.def && layers.def.coerce)) {
    refuse(path, `a CRD cannot trim, coerce or change case: ${NO_CHANGES}`);
  }
  const lineage = [...ancestors, layers.core];
  const result = coreSchema(layers, path, (child, at) => toStructural(child, at, lineage));
  result.description = layers.description ?? result.description;
  if (layers.nullable) result.nullable = true;
  if (result.nullable && result.enum) {
    // The API server refuses null under an enum, even one that lists it, and skips allOf for null.
    result.allOf = [{ enum: result.enum }];
    delete result.enum;
  }
  for (const marker of layers.markers) applyMarker(result, marker, path);
  if (layers.fallback) result.default = defaultOf(layers.fallback, path);
  return result;
}

function coreSchema({ core, def, checks }: Layers, path: string, convert: Convert): Structural {
  switch (def.type) {
    case "string":
      return stringSchema(checks, path);
    case "template_literal":
      return { type: "string", pattern: toRe2(core._zod.pattern as RegExp, path) };
    case "number":
      return numberSchema(checks, path);
    case "boolean":
      return { type: "boolean" };
    case "enum":
    case "literal":
      return enumSchema([...(core._zod.values ?? [])], path);
    case "any":
    case "unknown":
      return { nullable: true, "x-kubernetes-preserve-unknown-fields": true };
    case "array": {
      const { min, max } = lengthBounds(checks);
      return { type: "array", minItems: min, maxItems: max, items: convert(def.element, `${path}[*]`) };
    }
    case "object":
      return objectSchema(def, path, convert);
    case "record":
      return recordSchema(def, path, convert);
    case "union": {
      const present = def.options.filter((option) => option._zod.def.type !== "null");
      const options = present.map((option) => convert(option, path));
      const union =
        "discriminator" in def
          ? discriminatedUnion(String(def.discriminator), options, path)
          : plainUnion(options, path);
      return present.length < def.options.length ? { ...union, nullable: true } : union;
    }
    case "pipe":
    case "transform":
      return refuse(path, `a CRD cannot transform or pipe: ${NO_CHANGES}`);
    default:
      return refuse(
        path,
        `a CRD cannot hold a schema of type "${def.type}". ${WAYS_OUT[def.type] ?? "Use a type that JSON has."}`,
      );
  }
}

function objectSchema(
  { shape, catchall }: Pick<z.core.$ZodObjectDef, "shape" | "catchall">,
  path: string,
  convert: Convert,
): Structural {
  // A field that can only be undefined is one that the CRD does not have.
  const fields = Object.entries(shape).filter(([, field]) => layersOf(field).def.type !== "undefined");
  const rest = catchall?._zod.def.type ?? "never";
  const keepsUnknown = rest === "unknown" || rest === "any";
  if (rest !== "never" && !keepsUnknown) {
    refuse(
      path,
      "a CRD cannot have both fields and a .catchall(). Move the rest to a z.record(), or use z.looseObject().",
    );
  }
  const required = fields.filter(([, field]) => isRequired(layersOf(field))).map(([name]) => name);
  const properties = fields.map(([name, field]) => [name, convert(field, fieldPath(path, name))]);
  return {
    type: "object",
    required: required.length > 0 ? required : undefined,
    properties: fields.length > 0 ? Object.fromEntries(properties) : undefined,
    "x-kubernetes-preserve-unknown-fields": keepsUnknown || undefined,
  };
}

function recordSchema(def: z.core.$ZodRecordDef, path: string, convert: Convert): Structural {
  const key = layersOf(def.keyType);
  const names = key.core._zod.values;
  if (names && def.mode !== "loose") {
    const field = "partial" in def && def.partial ? optionalWithoutDefault(def.valueType, path) : def.valueType;
    return objectSchema({ shape: Object.fromEntries([...names].map((name) => [name, field])) }, path, convert);
  }
  if (key.def.type !== "string" || key.checks.some(({ check }) => check !== "custom")) {
    refuse(path, "a CRD cannot check a record's keys. Use z.string(), with .refine() if need be, or a z.enum().");
  }
  const value = convert(def.valueType, `${path}[*]`);
  if (value.type === undefined && value["x-kubernetes-preserve-unknown-fields"]) {
    return { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  }
  return { type: "object", additionalProperties: value };
}

function optionalWithoutDefault(value: Schema, path: string): Schema {
  if (layersOf(value).fallback) refuse(path, "the API server would add every key that has a default. Use z.object().");
  return z.optional(value);
}

function defaultOf(fallback: NonNullable<Layers["fallback"]>, path: string): Structural["default"] {
  const given = fallback.defaultValue;
  if (given === undefined || given === null) refuse(path, `a CRD's default cannot be ${given}. Use .optional().`);
  if (canonicalJson(given) !== canonicalJson(fallback.defaultValue)) {
    refuse(path, "a CRD's default is one fixed value. Make the field optional, and compute it in reconcile.");
  }
  const parsed = parseDefault(fallback.innerType, given, path);
  // The API server fills in the defaults inside a default. Zod does so only for .prefault().
  if (fallback.type === "default" && canonicalJson(parsed) !== canonicalJson(given)) {
    refuse(
      path,
      `the API server would make this default ${JSON.stringify(parsed)}, and Zod would not. Use .prefault().`,
    );
  }
  return jsonCopy(parsed as Structural["default"]);
}

function parseDefault(schema: Schema, value: unknown, path: string): unknown {
  try {
    return z.parse(schema, value);
  } catch (error) {
    const reason =
      error instanceof z.core.$ZodError ? z.prettifyError(error).replace(/\u2716 |\n /g, "") : messageOf(error);
    return refuse(path, `the default ${JSON.stringify(value)} is not valid. ${reason}`);
  }
}
