import type * as z from "zod";
import type { Kind } from "./kind.ts";
import type { KubeObject } from "./metadata.ts";

/** A kind that this project defines: the result of `defineResource`. */
export interface Resource<T extends KubeObject = KubeObject, Input = unknown> extends Kind<T, Input> {
  readonly "~definition": ResourceDefinition;
}

export interface ResourceDefinition {
  readonly spec: z.ZodType;
  /** The author's status fields, each optional, with `conditions` and `observedGeneration`. */
  readonly status: z.ZodObject;
}

export function isResource(kind: Kind): kind is Resource {
  return "~definition" in kind;
}
