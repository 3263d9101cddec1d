import type * as z from "zod";
import { jsonCopy } from "../base/json.ts";
import { toStructural } from "./schema/convert.ts";
import { addImmutabilityRules } from "./schema/immutability.ts";
import { layersOf } from "./schema/layers.ts";
import { checkRules } from "./schema/rule-checks.ts";
import { addRules, HEAD_FIELDS, type Rule, refuse, type Structural } from "./schema/structural.ts";
import { addWriteChecks } from "./schema/write-checks.ts";
import type { StatusOptions } from "./status-schema.ts";

const MAY_REFUSE_EMPTY = [
  "required",
  "x-kubernetes-validations",
  "minProperties",
  "oneOf",
  "anyOf",
  "allOf",
  "not",
] as const;

export interface RootOptions extends StatusOptions {
  readonly spec: z.ZodType;
  readonly fields?: z.ZodObject;
  readonly nameSchema?: z.ZodType;
  readonly description?: string;
  readonly rules?: readonly Rule[];
}

/** The schema of a whole object in one version. */
export function rootSchema(options: RootOptions, status: z.ZodObject): Structural {
  const spec = specSchema(options.spec);
  const name = options.nameSchema && toStructural(options.nameSchema, "metadata.name");
  const others = options.fields ? otherFields(options.fields) : {};
  const needsSpec = spec && !("default" in spec) && !layersOf(options.spec).optional;
  const required = [...(needsSpec ? ["spec"] : []), ...(others.required ?? [])];
  const hasStatus = options.status !== undefined || options.statusSubresource !== false;
  const root: Structural = {
    type: "object",
    ...others,
    description: options.description,
    required: required.length > 0 ? required : undefined,
    properties: {
      apiVersion: { type: "string", description: "The group and version of this object's schema." },
      kind: { type: "string", description: "The kind of this object." },
      metadata: { type: "object", properties: name && { name } },
      ...(spec && { spec }),
      ...(hasStatus && { status: toStructural(status, "status") }),
      ...others.properties,
    },
  };
  addRules(root, options.rules ?? []);
  for (const [field, schema] of Object.entries(root.properties ?? {})) addWriteChecks(schema, field);
  addImmutabilityRules(root);
  checkRules(root);
  return jsonCopy(root);
}

function otherFields(fields: z.ZodObject): Structural {
  const taken = [...HEAD_FIELDS, "spec", "status"].find((name) => name in fields.shape);
  if (taken) refuse("fields", `${taken} is not one of the other top-level fields. Leave it out.`);
  return toStructural(fields, "");
}

function specSchema(spec: z.ZodType): Structural | undefined {
  const { def, optional, demanded, nullable } = layersOf(spec);
  if (def.type === "undefined") return undefined;
  const schema = toStructural(spec, "spec");
  const isObject = def.type === "object" ? !nullable : schema.type === "object" && !schema.nullable;
  if (!isObject) refuse("spec", "it must be a z.object() or a z.discriminatedUnion().");
  schema.description ??= "What is asked for.";
  // A spec that needs nothing may be left out, and still gets its defaults. Not so under a check that Zod cannot run:
  // the API server refuses a CRD whose default breaks one.
  const mayRefuseEmpty = MAY_REFUSE_EMPTY.some((keyword) => schema[keyword]);
  if (!("default" in schema) && !optional && !demanded && !mayRefuseEmpty) {
    const empty = spec.safeParse({});
    if (empty.success) schema.default = empty.data as object;
  }
  return schema;
}
