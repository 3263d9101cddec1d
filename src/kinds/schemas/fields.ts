// Short forms for described fields. Every schema in this folder is a function, so an unused one costs nothing.
import * as z from "zod";
import { asLabelValue, labelKeySyntax, withKeys } from "./pod-checks.ts";

// Deeply read-only. Keys and quantities are spelt out so that users' declaration files name nothing from kubernetes-models.
type Plain<T> = T extends readonly (infer Item)[]
  ? readonly Plain<Item>[]
  : T extends object
    ? {
        readonly [Key in keyof T as `${Key & string}`]: [string, number] extends [T[Key], T[Key]]
          ? boolean extends T[Key]
            ? NonNullable<unknown>
            : string | number
          : Plain<T[Key]>;
      }
    : T;

/** The schema of a type of the Kubernetes API, to embed in a resource. */
export type Embedded<T> = z.ZodType<Plain<T>, Plain<T>>;

export function optional<S extends z.ZodType>(schema: S, description: string): z.ZodOptional<S> {
  return schema.optional().describe(description);
}

export function requiredText(description: string): z.ZodString {
  return z.string().min(1).describe(description);
}

export function text(description: string): z.ZodOptional<z.ZodString> {
  return optional(z.string(), description);
}

export function texts(description: string, item = z.string()): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return optional(z.array(item), description);
}

export function textMap(description: string): z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>> {
  return optional(z.record(z.string(), z.string()), description);
}

export function labelMap(description: string): z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>> {
  const labels = z.record(z.string(), asLabelValue(z.string()));
  return optional(
    withKeys(labels, labelKeySyntax(), "each key must be a label's, such as example.com/team"),
    description,
  );
}

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return optional(z.boolean(), description);
}

export function count(description: string): z.ZodOptional<z.ZodNumber> {
  return optional(z.int32().min(0), description);
}
