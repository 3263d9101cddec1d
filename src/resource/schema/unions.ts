// A structural schema has one type for each field, so only some unions fit.
import { canonicalJson } from "../../base/json.ts";
import { celStep, fieldPathStep } from "./cel.ts";
import { enumSchema } from "./scalars.ts";
import {
  addRules,
  fieldPath,
  IMMUTABLE,
  INT_OR_STRING,
  propertyOf,
  type Rule,
  refuse,
  type Structural,
  WRITE_CHECKS,
} from "./structural.ts";

export function plainUnion(options: Structural[], path: string): Structural {
  if (options.some((option) => option["x-kubernetes-validations"] || option[IMMUTABLE] || "default" in option)) {
    refuse(path, "put rule(), immutable() and .default() on the union, not on one of its options.");
  }
  refuseStrict(options, path);
  const nullable = options.some((option) => option.nullable) || undefined;
  if (options.length === 1) return options[0] as Structural;
  if (options.every((option) => option.enum)) {
    return {
      ...enumSchema(
        options.flatMap((option) => option.enum),
        path,
      ),
      nullable,
    };
  }
  const integer = options.find(({ type }) => type === "integer");
  const text = options.find(({ type }) => type === "string");
  const isEnum = (option: Structural): boolean => Boolean(option.enum ?? option.allOf?.[0]?.enum);
  if (options.length !== 2 || !integer || !text || options.some(isEnum)) {
    refuse(
      path,
      "a CRD cannot hold this union. It can hold literals of one type, z.int() with z.string(), and " +
        "z.discriminatedUnion(). Otherwise use one optional field for each option.",
    );
  }
  // Each keyword applies only to values of its own type, but for `format`.
  return {
    ...text,
    type: undefined,
    format: undefined,
    nullable,
    minimum: integer.minimum,
    maximum: integer.maximum,
    multipleOf: integer.multipleOf,
    anyOf: [...INT_OR_STRING],
    "x-kubernetes-int-or-string": true,
  };
}

/** One object with every variant's fields, and CEL rules for which of them each variant needs and allows. */
export function discriminatedUnion(tag: string, variants: Structural[], path: string): Structural {
  const tags = variants.map((variant) => propertyOf(variant, tag));
  if (
    variants.some((variant, index) => !tags[index]?.enum || tags[index].nullable || !variant.required?.includes(tag))
  ) {
    refuse(fieldPath(path, tag), "every variant must have it as a required z.literal() or z.enum().");
  }
  if (
    variants.some(
      (variant) =>
        variant[IMMUTABLE] || variant["x-kubernetes-map-type"] || variant["x-kubernetes-preserve-unknown-fields"],
    )
  ) {
    refuse(path, "a variant cannot be immutable(), atomic() or a z.looseObject(). Mark the union, or a field.");
  }
  refuseStrict(variants, path);
  const valuesOf = (some: Structural[]): unknown[] => some.flatMap((variant) => propertyOf(variant, tag)?.enum);
  const tagSchema: Structural = {
    ...sharedField(
      tags.map((each) => ({ ...each, enum: undefined })),
      fieldPath(path, tag),
    ),
    enum: valuesOf(variants),
  };
  const self = `self${celStep(tag, tagSchema, fieldPath(path, tag), "a discriminated union")}`;
  const isOneOf = (some: Structural[]): string =>
    valuesOf(some)
      .map((value) => `${self} == ${JSON.stringify(value)}`)
      .join(" || ");
  const when = (some: Structural[]): string => `when ${tag} is ${valuesOf(some).join(" or ")}`;

  const properties: Record<string, Structural> = { [tag]: tagSchema };
  const required = [tag];
  const rules: Rule[] = [];
  for (const name of new Set(variants.flatMap((variant) => Object.keys(variant.properties ?? {})))) {
    if (name === tag) continue;
    const at = fieldPath(path, name);
    const having = variants.filter((variant) => propertyOf(variant, name));
    const needing = having.filter((variant) => variant.required?.includes(name));
    const fields = having.map((variant) => propertyOf(variant, name) as Structural);
    const field = sharedField(fields, at);
    properties[name] = field;
    // The API server would give a default to every variant. Those that differ are filled in before reconcile.
    const sameDefault = new Set(fields.map((each) => canonicalJson(each.default))).size === 1;
    if (having.length < variants.length || !sameDefault) delete field.default;

    const has = (): string => `has(self${celStep(name, field, at, "a field of only some variants")})`;
    const blame = fieldPathStep(name);
    if (needing.length === variants.length) required.push(name);
    else if (needing.length > 0) {
      if (field.nullable) refuse(at, "CEL takes null for absent, so it cannot require this. Make it .nullish().");
      const message = `${name} is required ${when(needing)}`;
      rules.push({
        rule: `${has()} || !(${isOneOf(needing)})`,
        message,
        fieldPath: blame,
        reason: "FieldValueRequired",
      });
    }
    if (having.length < variants.length) {
      const message = `${name} is only allowed ${when(having)}`;
      rules.push({ rule: `!${has()} || ${isOneOf(having)}`, message, fieldPath: blame, reason: "FieldValueForbidden" });
    }
  }
  for (const variant of variants) {
    for (const own of variant["x-kubernetes-validations"] ?? []) {
      rules.push({ ...own, rule: `!(${isOneOf([variant])}) || (${own.rule})` });
    }
  }
  const merged: Structural = { type: "object", properties, required };
  addRules(merged, rules);
  return merged;
}

function refuseStrict(options: Structural[], path: string): void {
  if (options.some((option) => option[WRITE_CHECKS]?.some(({ strict }) => strict)))
    refuse(path, "put strictOnWrite() on the union, not on one of its options.");
}

function sharedField(fields: Structural[], path: string): Structural {
  const shapes = fields.map((field) => {
    const shape = canonicalJson({ ...field, description: undefined, default: undefined });
    return `${shape} ${immutableParts(field)}`;
  });
  if (new Set(shapes).size > 1) {
    refuse(
      path,
      "the variants give this field different schemas, and a CRD has room for one. Share one, or rename it.",
    );
  }
  const descriptions = new Set(fields.flatMap((field) => field.description ?? []));
  return { ...fields[0], description: [...descriptions].join(" ") || undefined };
}

function immutableParts(schema: Structural): string {
  const children = [schema.items ?? schema.additionalProperties ?? [], Object.values(schema.properties ?? {})].flat();
  return `${schema[IMMUTABLE]}(${children.map(immutableParts)})`;
}
