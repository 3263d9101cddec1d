import * as z from "zod";
import { listMap } from "./schema/helpers.ts";
import { mark } from "./schema/layers.ts";
import { refuse } from "./schema/structural.ts";

/** A time as Kubernetes writes it. */
export function timeSchema(): z.ZodType<string, string> {
  return mark(z.iso.datetime({ offset: true }), { override: { allOf: undefined } });
}

export interface StatusOptions {
  readonly status?: z.ZodObject;
  readonly statusSubresource?: boolean;
}

/** The author's status with every top-level field optional, and those fields of the runtime's that it lacks. */
export function statusSchema({ status = z.object({}), statusSubresource = true }: StatusOptions): z.ZodObject {
  if (status.def.checks?.length) refuse("status", "a status is written a part at a time. Use rule(), not .refine().");
  const added = Object.entries(statusSubresource ? commonFields() : {}).filter(([name]) => !(name in status.shape));
  const description = status.description ?? "What the operator last observed.";
  return status.partial().extend(Object.fromEntries(added)).describe(description);
}

function commonFields(): z.ZodRawShape {
  const condition = z.object({
    type: z.string().max(316).describe("What the condition is about, such as Ready."),
    status: z.enum(["True", "False", "Unknown"]).describe("Whether it holds."),
    reason: z.string().min(1).max(1024).describe("Why, as one CamelCase word for programs."),
    message: z.string().max(32768).describe("Why, for people."),
    lastTransitionTime: timeSchema().describe("When the status last changed."),
    observedGeneration: z.int().min(0).optional().describe("The metadata.generation that it was judged for."),
  });
  return {
    conditions: listMap(z.array(condition), ["type"])
      .optional()
      .describe("The state of the resource, one entry for each aspect."),
    observedGeneration: z.int().optional().describe("The metadata.generation that this status describes."),
  };
}
