import { isObject } from "../../base/json.ts";
import type { Structural } from "../../resource/schema/structural.ts";

/** `unknown` may break, and so counts as breaking. */
export type Verdict = "breaking" | "unknown" | "compatible";

/** One difference between two releases of a CRD. */
export interface Change {
  readonly verdict: Verdict;
  readonly kind: string;
  /** Absent if the change is to every version. */
  readonly version?: string;
  /** Such as `spec.env[*].name`. Empty if the change is to no one field. */
  readonly path: string;
  readonly message: string;
}

export type Report = (verdict: Verdict, message: string) => void;

/** Any party's schema, which may hold more than Trimtab writes. */
export interface CrdSchema extends Omit<Structural, "items" | "properties" | "additionalProperties"> {
  items?: CrdSchema;
  properties?: Record<string, CrdSchema>;
  additionalProperties?: CrdSchema | boolean;
}

export const ANY_VALUE: CrdSchema = { nullable: true, "x-kubernetes-preserve-unknown-fields": true };

export function fieldOf(schema: CrdSchema | undefined, name: string): CrdSchema | undefined {
  return schema?.properties && Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
}

/** The schema of the fields that `properties` does not name. Without one, they are dropped. */
export function otherFieldsOf(schema: CrdSchema): CrdSchema | undefined {
  const { additionalProperties: others } = schema;
  if (others && others !== true) return others;
  return others || schema["x-kubernetes-preserve-unknown-fields"] ? ANY_VALUE : undefined;
}

/** The value with the defaults that the API server would fill in. */
export function withDefaults(given: unknown, schema: CrdSchema | undefined): unknown {
  const value = given === undefined ? (schema?.default ?? undefined) : given;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema?.items));
  if (!schema || !isObject(value)) return value;
  const names = new Set([...Object.keys(value), ...Object.keys(schema.properties ?? {})]);
  const fields = [...names].map((name) => {
    const child = Object.hasOwn(value, name) ? value[name] : undefined;
    return [name, withDefaults(child, fieldOf(schema, name) ?? otherFieldsOf(schema))];
  });
  return Object.fromEntries(fields.filter(([, child]) => child !== undefined));
}

export function hasDefault(schema: CrdSchema | undefined): boolean {
  return (schema?.default ?? undefined) !== undefined;
}
