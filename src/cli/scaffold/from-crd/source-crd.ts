// The parts of a CRD that go into code, each checked to be of its type.
import * as z from "zod";
import { UsageError } from "../../../base/errors.ts";
import { isObject, jsonCopy, withoutLargeIntegers } from "../../../base/json.ts";
import type { Crd } from "../../../manifests/crd.ts";
import type { Structural } from "../../../resource/schema/structural.ts";

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const flag = z.boolean().optional();
const number = z.number().optional();
const count = z.number().min(0).optional();
const textMap = z.record(z.string(), z.string()).optional();

const ruleSchema = z.strictObject({
  rule: z.string(),
  message: text,
  messageExpression: text,
  fieldPath: text,
  reason: z.enum(["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"]).optional(),
  optionalOldSelf: flag,
});

const node: z.ZodType<Structural> = z.lazy(() => keywords) as z.ZodType<Structural>;
const nodes = z.array(node).optional();

const keywords = z.strictObject({
  type: z.enum(["object", "array", "string", "integer", "number", "boolean"]).optional(),
  description: text,
  title: text,
  example: z.unknown().optional(),
  externalDocs: z.strictObject({ description: text, url: text }).optional(),
  format: text,
  nullable: flag,
  default: z.unknown().optional(),
  enum: z.array(z.unknown()).optional(),
  pattern: text,
  minLength: count,
  maxLength: count,
  minimum: number,
  maximum: number,
  exclusiveMinimum: flag,
  exclusiveMaximum: flag,
  multipleOf: number,
  items: node.optional(),
  minItems: count,
  maxItems: count,
  properties: z.record(z.string(), node).optional(),
  required: texts,
  // Not a union, which would hide the place of a problem.
  additionalProperties: z.preprocess((value) => (typeof value === "boolean" ? {} : value), node).optional(),
  minProperties: count,
  maxProperties: count,
  allOf: nodes,
  anyOf: nodes,
  oneOf: nodes,
  not: node.optional(),
  "x-kubernetes-int-or-string": flag,
  "x-kubernetes-preserve-unknown-fields": flag,
  "x-kubernetes-embedded-resource": flag,
  "x-kubernetes-list-type": z.enum(["atomic", "set", "map"]).optional(),
  "x-kubernetes-list-map-keys": texts,
  "x-kubernetes-map-type": z.enum(["atomic", "granular"]).optional(),
  "x-kubernetes-validations": z.array(ruleSchema).optional(),
});

const columnSchema = z.strictObject({
  name: z.string(),
  jsonPath: z.string(),
  type: z.enum(["string", "integer", "number", "boolean", "date"]),
  format: text,
  description: text,
  priority: number,
});

const versionSchema = z.strictObject({
  name: z.string(),
  served: z.boolean(),
  storage: flag,
  deprecated: flag,
  deprecationWarning: text,
  schema: z.strictObject({ openAPIV3Schema: node }),
  additionalPrinterColumns: z.array(columnSchema).optional(),
  selectableFields: z.array(z.strictObject({ jsonPath: z.string() })).optional(),
  subresources: z
    .strictObject({
      status: z.object({}).optional(),
      scale: z
        .strictObject({ specReplicasPath: z.string(), statusReplicasPath: z.string(), labelSelectorPath: text })
        .optional(),
    })
    .optional(),
});

const crdSchema = z.object({
  metadata: z.object({ name: z.string(), labels: textMap, annotations: textMap }),
  spec: z.strictObject({
    group: z.string(),
    scope: z.enum(["Namespaced", "Cluster"]),
    names: z.strictObject({
      kind: z.string(),
      plural: z.string(),
      singular: text,
      listKind: text,
      shortNames: texts,
      categories: texts,
    }),
    conversion: z.object({ strategy: z.enum(["None", "Webhook"]).optional() }).optional(),
    preserveUnknownFields: flag,
    versions: z.array(versionSchema),
  }),
});

export type SourceCrd = z.output<typeof crdSchema>;
export type SourceVersion = z.output<typeof versionSchema>;

/** A copy without the keys that hold `null`, which the API server takes for absent, or that it does not know. */
export function sourceCrd(given: Crd, note: (text: string) => void): SourceCrd {
  const crd = withoutLargeIntegers(jsonCopy(given), Number);
  dropNulls(crd);
  for (const issue of crdSchema.safeParse(crd).error?.issues ?? []) {
    const at = z.core.toDotPath(issue.path);
    if (issue.code !== "unrecognized_keys") throw new UsageError(`It is not valid. ${at}: ${issue.message}`);
    const holder = issue.path.reduce((value, step) => Reflect.get(value as object, step), crd) as object;
    for (const key of issue.keys) Reflect.deleteProperty(holder, key);
    note(`${at}: ${issue.keys.join(", ")} left out, as a CRD has no use for it there.`);
  }
  return crd as SourceCrd;
}

function dropNulls(value: unknown, holdsNames = false): void {
  if (Array.isArray(value)) for (const item of value) dropNulls(item);
  if (!isObject(value)) return;
  for (const [key, child] of Object.entries(value)) {
    if (child === null) delete value[key];
    else if (holdsNames) dropNulls(child);
    else if (!["default", "enum", "example"].includes(key)) dropNulls(child, key === "properties");
  }
}
