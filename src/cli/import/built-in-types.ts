// A CRD that embeds one of Kubernetes' types does not say so, and gives its enums as plain strings. Known for what it
// is, such a part can be given the types that the built-in kinds ask for.
import { IMPORT_ONLY_TYPES, PUBLISHED_TYPES } from "../../kinds/schemas/published.generated.ts";
import type { PublishedField } from "../../kinds/schemas/published-type.ts";
import type { CrdSchema } from "../../manifests/compare/change.ts";

const TYPES = new Map(Object.entries({ ...PUBLISHED_TYPES, ...IMPORT_ONLY_TYPES }));
const SCALARS: Readonly<Record<string, CrdSchema>> = {
  string: { type: "string" },
  boolean: { type: "boolean" },
  int32: { type: "integer" },
  int64: { type: "integer" },
  IntOrString: { "x-kubernetes-int-or-string": true },
  Quantity: { "x-kubernetes-int-or-string": true },
  Time: { type: "string" },
};
const FEWEST_SHARED_FIELDS = 3;
/** Leaves room for the fields that other versions of Kubernetes have or lack. */
const LEAST_LIKENESS = 0.68;

/** The name of the type that an object is. `expected` is the type that its parent, if known, has in that place. */
export function builtInTypeOf(schema: CrdSchema, expected: string | undefined): string | undefined {
  if (expected && TYPES.has(expected)) return expected;
  const own = Object.keys(schema.properties ?? {});
  const [best, second] = [...TYPES]
    .flatMap(([name, { fields }]) => {
      const shared = own.filter((field) => Object.hasOwn(fields, field)).length;
      const likeness = shared / (own.length + Object.keys(fields).length - shared);
      return shared >= FEWEST_SHARED_FIELDS && likeness >= LEAST_LIKENESS ? [{ name, likeness }] : [];
    })
    .sort((a, b) => b.likeness - a.likeness);
  return best?.likeness === second?.likeness ? undefined : best?.name;
}

export function builtInField(type: string | undefined, field: string): PublishedField | undefined {
  const fields = TYPES.get(type ?? "")?.fields;
  return fields && Object.hasOwn(fields, field) ? fields[field] : undefined;
}

/** Kubernetes defaults this field, but the types of the built-in kinds date from when it was required. */
export function isRequiredByKinds(type: string | undefined, field: string): boolean {
  return type === "PodFailurePolicyOnPodConditionsPattern" && field === "status";
}

/** For a field that a CRD leaves untyped, as some do to save space. */
export function builtInSchema({ type, list, map, description }: PublishedField): CrdSchema {
  const fields = Object.entries(TYPES.get(type)?.fields ?? {});
  const entry: CrdSchema = SCALARS[type] ?? {
    type: "object",
    properties: Object.fromEntries(fields.map(([name, field]) => [name, builtInSchema(field)])),
    required: fields.flatMap(([name, { required }]) => (required ? name : [])),
  };
  if (list) return { type: "array", items: entry, description };
  return map ? { type: "object", additionalProperties: entry, description } : { ...entry, description };
}
