import type * as z from "zod";
import { UsageError } from "../../base/errors.ts";

/** A CEL rule, which the API server checks on every write. */
export interface Rule {
  /** True when the value is valid. `self` is the value, and `oldSelf` what it was before an update. */
  readonly rule: string;
  readonly message?: string;
  /** A CEL expression that computes the message. */
  readonly messageExpression?: string;
  /** The field to blame, from `self`: `.maxReplicas`. */
  readonly fieldPath?: string;
  readonly reason?: "FieldValueInvalid" | "FieldValueForbidden" | "FieldValueRequired" | "FieldValueDuplicate";
  /** Also run the rule when there is no old value. `oldSelf` is then a CEL optional. */
  readonly optionalOldSelf?: boolean;
}

/** What `strictOnWrite` asks of a value that is new or has changed. */
export interface WriteChecks {
  /** The least length of a string or list, or the least number. */
  readonly min?: number;
  /** The greatest length of a string, list or record, or the greatest number. */
  readonly max?: number;
  readonly pattern?: RegExp;
  /** The most characters that the whole value may have, keys and punctuation included. */
  readonly maxSize?: number;
  /** They cannot read `oldSelf`. */
  readonly rules?: readonly Rule[];
}

/** Those of the schemas in `trimtab/kinds` are not `strict` themselves, and apply only inside a schema that is. */
export interface MarkedChecks extends WriteChecks {
  readonly strict?: boolean;
  readonly required?: readonly string[];
  readonly mapKeys?: readonly string[];
  readonly values?: readonly string[];
  /** The fields of an object that Zod takes as it was written. */
  readonly typed?: () => z.ZodType;
}

/** The part of OpenAPI that a CRD may hold. */
export interface Structural {
  type?: "object" | "array" | "string" | "integer" | "number" | "boolean";
  title?: string;
  description?: string;
  format?: string;
  nullable?: boolean;
  default?: NonNullable<unknown>;
  enum?: unknown[];
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: boolean;
  exclusiveMaximum?: boolean;
  multipleOf?: number;
  items?: Structural;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Structural>;
  required?: string[];
  additionalProperties?: Structural;
  minProperties?: number;
  maxProperties?: number;
  allOf?: Structural[];
  anyOf?: Structural[];
  oneOf?: Structural[];
  not?: Structural;
  example?: unknown;
  externalDocs?: { description?: string; url?: string };
  "x-kubernetes-embedded-resource"?: boolean;
  "x-kubernetes-int-or-string"?: boolean;
  "x-kubernetes-preserve-unknown-fields"?: boolean;
  "x-kubernetes-list-type"?: "atomic" | "set" | "map";
  "x-kubernetes-list-map-keys"?: string[];
  "x-kubernetes-map-type"?: "atomic" | "granular";
  "x-kubernetes-validations"?: Rule[];
  /** Symbol keys never reach JSON. */
  [IMMUTABLE]?: Immutability;
  [WRITE_CHECKS]?: readonly MarkedChecks[];
}

/** Keywords of a CRD's schema, as the CRD spells them. */
export type Keywords = Omit<Structural, "additionalProperties" | typeof IMMUTABLE | typeof WRITE_CHECKS> & {
  additionalProperties?: Structural | boolean;
};

export const IMMUTABLE: unique symbol = Symbol("immutable");
export const WRITE_CHECKS: unique symbol = Symbol("write checks");

/** Starts the title of a schema that is one of Kubernetes' own types, such as `podSpec()`. */
export const PUBLISHED_TITLE = "Kubernetes' ";

export function publishedName(title: string | undefined): string | undefined {
  return title?.startsWith(PUBLISHED_TITLE) ? title.slice(PUBLISHED_TITLE.length).split(",")[0] : undefined;
}

/** The `anyOf` that goes with `x-kubernetes-int-or-string`. */
export const INT_OR_STRING: readonly Structural[] = [{ type: "integer" }, { type: "string" }];

/** The fields that every object has. */
export const HEAD_FIELDS: readonly string[] = ["apiVersion", "kind", "metadata"];

export type Immutability = "once set" | "from creation";

/** `path` is like `spec.env[*].name`. */
export function refuse(path: string, problem: string): never {
  throw new UsageError(`${path || "the root"}: ${problem}`);
}

export function fieldPath(parent: string, name: string): string {
  return parent ? `${parent}.${name}` : name;
}

export function propertyOf({ properties }: Structural, name: string): Structural | undefined {
  return properties && Object.hasOwn(properties, name) ? properties[name] : undefined;
}

/** The API server keeps these fields of an embedded resource whole, whatever its schema says of them. */
export function isImplicitField(schema: Structural, name: string): boolean {
  return Boolean(schema["x-kubernetes-embedded-resource"]) && HEAD_FIELDS.includes(name);
}

export function isScalar(schema: Structural): boolean {
  if (schema.type === undefined) return schema["x-kubernetes-int-or-string"] === true;
  return schema.type !== "object" && schema.type !== "array";
}

export function addRules(schema: Structural, rules: readonly Rule[]): void {
  if (rules.length > 0) schema["x-kubernetes-validations"] = [...(schema["x-kubernetes-validations"] ?? []), ...rules];
}
