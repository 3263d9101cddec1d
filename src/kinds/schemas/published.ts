// Builds Zod schemas from the table of Kubernetes' types.
//
// They ask no more of a value than controller-gen's schemas do, so they can replace those in a CRD that is in use.
// Their only defaults are those that Kubernetes would give the child anyway.
import * as z from "zod";
import { UsageError } from "../../base/errors.ts";
import { atomic, intOrString, listMap, listSet, quantity } from "../../resource/schema/helpers.ts";
import { mark } from "../../resource/schema/layers.ts";
import { fieldPath, PUBLISHED_TITLE } from "../../resource/schema/structural.ts";
import type { Embedded } from "./fields.ts";
import { ifStrict, LONGEST_ARGUMENT } from "./pod-checks.ts";
import { PUBLISHED_TYPES } from "./published.generated.ts";
import type { PublishedField, PublishedType } from "./published-type.ts";

/** Fields to add or replace, by their path from the schema: `spec.containers[*].name`. They do not change its type. */
export type FieldChanges = Readonly<Record<string, z.ZodType>>;

const GO_QUANTITY =
  "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$";
/** Fields that hold scripts and whole files, for which the usual bound of `strictOnWrite` is too low. */
const LONG_TEXTS = ["annotations", "args", "command", "value"];
const MOST_VALUES_DESCRIBED = 8;

/** A type such as Probe occurs many times in a pod, and in each version of a resource. */
const unchanged = new Map<string, z.ZodType>();

export function published<T>(name: string, changes: FieldChanges): Embedded<T> {
  const pending = new Map(Object.entries(changes));
  const schema = typeSchema(name, "", pending);
  const [stray] = pending.keys();
  if (stray !== undefined)
    throw new UsageError(
      `${name} has no object that could hold "${stray}". After a list, write [*], as in ports[*].name.`,
    );
  const paths = Object.keys(changes).join(", ");
  const title = `${PUBLISHED_TITLE}${name}${paths && `, with its own ${paths}`}`;
  return mark(schema.describe(typeNamed(name).description), { override: { title } }) as Embedded<T>;
}

function typeNamed(name: string): PublishedType {
  return PUBLISHED_TYPES[name] as PublishedType;
}

/** Takes the changes that it makes out of `pending`. */
function typeSchema(name: string, path: string, pending: Map<string, z.ZodType>): z.ZodType {
  const prefix = path && `${path}.`;
  const inside = [...pending].filter(([at]) => at.startsWith(prefix));
  const known = inside.length === 0 && unchanged.get(name);
  if (known) return known;
  const type = typeNamed(name);
  const shape = new Map<string, z.ZodType>();
  for (const [key, field] of Object.entries(type.fields))
    shape.set(key, fieldSchema(key, field, fieldPath(path, key), pending));
  for (const [at, schema] of inside) {
    const key = at.slice(prefix.length);
    if (!/^\w+$/.test(key)) continue;
    shape.set(key, schema);
    pending.delete(at);
  }
  const object = z.object(Object.fromEntries(shape));
  const schema = type.atomic ? atomic(object) : object;
  if (inside.length === 0) unchanged.set(name, schema);
  return schema;
}

function fieldSchema(key: string, field: PublishedField, path: string, pending: Map<string, z.ZodType>): z.ZodType {
  const { type, list, map, values } = field;
  const value = scalarSchema(key, field) ?? typeSchema(type, list || map ? `${path}[*]` : path, pending);
  const whole = collectionOf(value, field);
  const present =
    field.default !== undefined ? whole.default(field.default) : field.required ? whole : whole.optional();
  const choices = values && values.length <= MOST_VALUES_DESCRIBED ? ` (${values.filter(Boolean).join(", ")})` : "";
  return present.describe(field.description + choices);
}

function collectionOf(entry: z.ZodType, { list, map }: PublishedField): z.ZodType {
  if (map) return map === "atomic" ? atomic(z.record(z.string(), entry)) : z.record(z.string(), entry);
  if (!list) return entry;
  // A list is atomic unless its schema says otherwise.
  if (list === "atomic") return z.array(entry);
  return list === "set" ? listSet(z.array(entry)) : listMap(z.array(entry as z.ZodType<Record<string, unknown>>), list);
}

function scalarSchema(key: string, { type, values }: PublishedField): z.ZodType | undefined {
  const unbounded = { override: { minimum: undefined, maximum: undefined } };
  switch (type) {
    case "string":
      if (values) return ifStrict(z.string(), { values });
      return LONG_TEXTS.includes(key) ? ifStrict(z.string(), { max: LONGEST_ARGUMENT }) : z.string();
    case "boolean":
      return z.boolean();
    case "int32":
      return mark(z.int32(), unbounded);
    case "int64":
      return z.int();
    case "IntOrString":
      return mark(intOrString(), unbounded);
    case "Quantity":
      return mark(quantity(), { override: { pattern: GO_QUANTITY, maxLength: undefined } });
    default:
      return undefined;
  }
}
