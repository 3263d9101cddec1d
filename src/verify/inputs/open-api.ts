// A CRD's schema as Zod, from which specs are generated. It may take more than the CRD does: the API server is asked too.
import * as z from "zod";
import { isObject, valueAt } from "../../base/json.ts";
import { mark } from "../../resource/schema/layers.ts";
import { PUBLISHED_TITLE, type Structural } from "../../resource/schema/structural.ts";

/** What Go's patterns can say and JavaScript would read as something else. */
const GO_ONLY = /\[\[:|\\[AzQ]/;

const POD_SPEC = `${PUBLISHED_TITLE}PodSpec`;

const FORMATS: Readonly<Record<string, RegExp>> = {
  byte: /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
  uri: /^[a-z][a-z0-9+.-]*:/i,
  duration: /^\d.*[a-z]$/,
};

/** Where the schema allows anything, values are of the same type as in `example`. */
export function zodOf(schema: Structural, example?: unknown): z.ZodType {
  // A CRD that embeds a pod's template has thousands of fields, of which few are ever looked at.
  const type = z.lazy(() => typeOf(schema, example));
  return schema.nullable ? type.nullable() : type;
}

function typeOf(schema: Structural, example: unknown): z.ZodType {
  if (schema.enum?.length) return z.literal(schema.enum as string[]);
  if (schema["x-kubernetes-int-or-string"]) return z.union([stringOf(schema), z.int()]);
  switch (schema.type ?? (Array.isArray(example) ? "array" : example === null ? "null" : typeof example)) {
    case "string":
      return stringOf(schema);
    case "integer":
    case "number":
      return numberOf(schema);
    case "boolean":
      return z.boolean();
    case "array": {
      const items = z.array(zodOf(schema.items ?? {}, schema.items?.type ? undefined : onlyShapeOf(example)));
      return items.min(schema.minItems ?? 0).max(schema.maxItems ?? Number.MAX_SAFE_INTEGER);
    }
    case "object":
      return objectOf(schema, example);
    default:
      return z.unknown();
  }
}

/** The first item, unless the items are so unlike that it would not do for all. */
function onlyShapeOf(list: unknown): unknown {
  if (!Array.isArray(list)) return undefined;
  return list.every((item) => zodOf({}, list[0]).safeParse(item).success) ? list[0] : undefined;
}

function objectOf(schema: Structural, example: unknown): z.ZodType {
  const { properties, required = [], additionalProperties } = schema;
  if (isObject(additionalProperties)) return z.record(z.string(), zodOf(additionalProperties));
  const isOpen = !properties || schema["x-kubernetes-preserve-unknown-fields"];
  const shown = Object.keys(isOpen && isObject(example) ? example : {});
  const fields: Record<string, Structural> = { ...Object.fromEntries(shown.map((name) => [name, {}])), ...properties };
  const shape = Object.entries(fields).map(([name, field]) => {
    const type = zodOf(field, valueAt(example, [name]));
    if (field.default !== undefined) return [name, type.prefault(field.default)];
    // Nothing says that the operator can do without a field that only the sample shows.
    return [name, required.includes(name) || !(properties && Object.hasOwn(properties, name)) ? type : type.optional()];
  });
  const type = z.looseObject(Object.fromEntries(shape));
  // Drawn field by field, a pod would hardly ever run.
  return properties?.containers && properties.restartPolicy ? mark(type, { override: { title: POD_SPEC } }) : type;
}

function stringOf({ minLength, maxLength, pattern, format = "" }: Structural): z.ZodType {
  let type = z.string();
  if (minLength !== undefined) type = type.min(minLength);
  if (maxLength !== undefined) type = type.max(maxLength);
  const expression = expressionOf(pattern) ?? FORMATS[format];
  return expression ? type.regex(expression) : type;
}

function expressionOf(pattern: string | undefined): RegExp | undefined {
  try {
    return pattern && !GO_ONLY.test(pattern) ? new RegExp(pattern, /\\p/i.test(pattern) ? "u" : "") : undefined;
  } catch {
    return undefined;
  }
}

function numberOf({ type: name, minimum, maximum, multipleOf, ...bounds }: Structural): z.ZodType {
  let type = name === "integer" ? z.int() : z.number();
  if (minimum !== undefined) type = bounds.exclusiveMinimum ? type.gt(minimum) : type.gte(minimum);
  if (maximum !== undefined) type = bounds.exclusiveMaximum ? type.lt(maximum) : type.lte(maximum);
  return multipleOf === undefined ? type : type.multipleOf(multipleOf);
}
