import type * as z from "zod";
import type { PrinterColumn, Scale } from "./columns.ts";
import type { Kind } from "./kind.ts";
import type { KubeObject } from "./metadata.ts";
import type { Structural } from "./schema/structural.ts";

/** A kind that this project defines: the result of `defineResource`. */
export interface Resource<T extends KubeObject = KubeObject, Input = unknown> extends Kind<T, Input> {
  readonly "~definition": ResourceDefinition;
}

export interface ResourceDefinition {
  readonly spec: z.ZodType;
  /** The author's status fields, each optional, with `conditions` and `observedGeneration`. */
  readonly status: z.ZodObject;
  readonly nameSchema?: z.ZodType;
  /** This version's schema of the whole object, as the CRD holds it. */
  readonly schema: Structural;
  readonly columns: readonly PrinterColumn[];
  readonly scale?: Scale;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
}

export function isResource(kind: Kind): kind is Resource {
  return "~definition" in kind;
}
