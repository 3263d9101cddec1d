// What a kind's schema says about the form of its objects: their shape, unknown fields and defaults.
import { isObject, type JsonObject } from "../../base/json.ts";
import { isBuiltIn, type Kind } from "../../object/kind.ts";
import { isResource } from "../../resource/resource.ts";
import { isImplicitField, propertyOf, type Structural } from "../../resource/schema/structural.ts";
import { builtInShape, METADATA } from "./built-in.ts";
import { type Shape, UNTYPED } from "./shape.ts";

const customShapes = new WeakMap<Kind, Shape>();

export function shapeOf(kind: Kind): Shape {
  if (isBuiltIn(kind)) return builtInShape(kind);
  const shape = customShapes.get(kind) ?? customShape(kind);
  customShapes.set(kind, shape);
  return shape;
}

function customShape(kind: Kind): Shape {
  const root = isResource(kind) ? toShape(kind["~definition"].schema) : UNTYPED;
  return { ...root, fields: { ...root.fields, metadata: METADATA } };
}

function toShape(schema: Structural): Shape {
  const { properties = {}, additionalProperties, items } = schema;
  if (items) {
    const names = schema["x-kubernetes-list-map-keys"];
    const keys = names && Object.fromEntries(names.map((name) => [name, propertyOf(items, name)?.default]));
    return { keys, set: schema["x-kubernetes-list-type"] === "set", items: toShape(items) };
  }
  const unknown =
    schema["x-kubernetes-preserve-unknown-fields"] || schema["x-kubernetes-embedded-resource"] ? UNTYPED : undefined;
  const entries = additionalProperties ? toShape(additionalProperties) : unknown;
  const fields = Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, toShape(field)]));
  return { fields, entries, closed: !entries, atomic: schema["x-kubernetes-map-type"] === "atomic" };
}

/** The result's `metadata` is not to be used: a schema does not describe it. */
export function pruneAndDefault(kind: Kind, object: JsonObject, keepNulls: boolean): JsonObject {
  return isResource(kind) ? (conform(object, kind["~definition"].schema, keepNulls) as JsonObject) : object;
}

function conform(given: unknown, schema: Structural, keepNulls: boolean): unknown {
  const value = given === undefined || (given === null && !schema.nullable) ? (schema.default ?? given) : given;
  const { items, properties = {} } = schema;
  if (Array.isArray(value) && items) return value.map((item) => conform(item, items, keepNulls));
  if (!isObject(value)) return value;
  const fields = new Map<string, unknown>(Object.keys(properties).map((name) => [name, undefined]));
  for (const [name, child] of Object.entries(value)) fields.set(name, child);
  return Object.fromEntries(
    [...fields].flatMap(([name, child]) => {
      if (isImplicitField(schema, name)) return child === undefined ? [] : [[name, child]];
      const field = propertyOf(schema, name) ?? schema.additionalProperties;
      if (!field) return schema["x-kubernetes-preserve-unknown-fields"] ? [[name, child]] : [];
      const conformed = conform(child, field, keepNulls);
      return conformed === undefined || (conformed === null && !field.nullable && !keepNulls)
        ? []
        : [[name, conformed]];
    }),
  );
}
