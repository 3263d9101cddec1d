// A resource may declare `conditions` and `observedGeneration` itself. What the runtime writes there is made to fit.
import type { JsonObject } from "../base/json.ts";
import { type Condition, timestamp } from "../object/conditions.ts";
import type { ResourceDefinition } from "./resource.ts";
import { fromRe2 } from "./schema/re2.ts";
import type { Structural } from "./schema/structural.ts";

/** The most that a controller's option `status` can be, and what stands in the way of more. */
export interface StatusLimit {
  readonly most: "fields" | "none";
  readonly because: string;
}

const WRITTEN = ["type", "status", "reason", "message", "lastTransitionTime", "observedGeneration"];
const OTHER_REASON = "Other";
/** Values that the runtime must be able to write, to keep `Ready`. */
const NEEDED = { type: ["Ready", "Reconciling", "Stalled"], status: ["True", "False"], reason: [OTHER_REASON] };

export function statusLimit({ schema, statusSubresource }: ResourceDefinition): StatusLimit | undefined {
  if (!statusSubresource) return { most: "none", because: "it has no status subresource" };
  const { conditions, observedGeneration } = statusFields(schema);
  const item = conditions?.items;
  if (conditions?.type && !item?.properties?.type && !item?.["x-kubernetes-preserve-unknown-fields"])
    return { most: "none", because: "status.conditions is not a list of objects that have a type" };
  const because = (item?.properties && faultOf(item)) || generationFault(observedGeneration);
  return because ? { most: "fields", because } : undefined;
}

function faultOf(item: Structural): string | undefined {
  for (const [name, values] of Object.entries(NEEDED)) {
    const field = item.properties?.[name];
    if (!field && !item["x-kubernetes-preserve-unknown-fields"]) return `its conditions have no ${name}`;
    const refused = values.find((value) => !takes(field, value));
    if (refused || (name === "reason" && field?.enum))
      return `the ${name} of its conditions cannot be ${name === "reason" ? "any word" : refused}`;
  }
  const unknown = item.required?.find((name) => {
    const field = item.properties?.[name];
    return !WRITTEN.includes(name) && field?.default === undefined && field?.format !== "date-time";
  });
  return unknown && `its conditions require ${unknown}`;
}

function generationFault({ type }: Structural = {}): string | undefined {
  const holdsOne = type !== "boolean" && type !== "object" && type !== "array";
  return holdsOne ? undefined : "status.observedGeneration is neither a number nor text";
}

/** What `status.observedGeneration` holds for this generation. */
export function fitGeneration({ schema }: ResourceDefinition, generation: number): number | string {
  return statusFields(schema).observedGeneration?.type === "string" ? String(generation) : generation;
}

/** The condition as the server will store it. If it were any other, each run would find a difference to write. */
export function fitCondition(
  { schema, hasOwnConditions }: ResourceDefinition,
  condition: Condition,
  old: Condition | undefined,
  now: Date,
): Condition {
  const item = statusFields(schema).conditions?.items;
  if (!hasOwnConditions || !item?.properties) return condition;
  const { properties, required = [] } = item;
  const fitted: JsonObject = { ...condition, ...wordsFor(condition, properties) };
  if (properties.observedGeneration?.type === "string" && condition.observedGeneration !== undefined)
    fitted.observedGeneration = String(condition.observedGeneration);
  for (const name of item["x-kubernetes-preserve-unknown-fields"] ? [] : WRITTEN) {
    if (!properties[name]) delete fitted[name];
  }
  const hasChanged = (["status", "reason", "message"] as const).some((name) => fitted[name] !== old?.[name]);
  for (const [name, field] of Object.entries(properties)) {
    const isTimeOfWrite = name === "lastUpdateTime" || (required.includes(name) && !WRITTEN.includes(name));
    if (isTimeOfWrite && field.format === "date-time" && hasChanged) fitted[name] = timestamp(now);
    else if (field.default !== undefined) fitted[name] ??= field.default;
  }
  return fitted as unknown as Condition;
}

/** A reason that the schema refuses moves into the message, so that the condition can still be written. */
function wordsFor({ reason, message }: Condition, fields: Record<string, Structural>): JsonObject {
  const moves = !takes(fields.reason, reason) && takes(fields.reason, OTHER_REASON);
  const text = moves ? `${reason}: ${message}` : message || (fields.message?.minLength ? reason : "");
  return { reason: moves ? OTHER_REASON : reason, message: [...text].slice(0, fields.message?.maxLength).join("") };
}

function takes({ enum: values, pattern, minLength = 0, maxLength = Infinity }: Structural = {}, text: string): boolean {
  const matches = pattern === undefined || fromRe2(pattern)?.test(text) !== false;
  return matches && values?.includes(text) !== false && text.length >= minLength && text.length <= maxLength;
}

function statusFields(root: Structural): Record<string, Structural> {
  return root.properties?.status?.properties ?? {};
}
