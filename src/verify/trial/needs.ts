// What a check can need, and what the report says when the operator, the sample or the cluster lacks it.
import type { Subject } from "./subject.ts";

const NEEDS = {
  schema: ({ specs }) => specs.fields.length > 0 || "There is no schema to generate specs from.",
  readiness: ({ readiness, life }) =>
    readiness.isReady(life.create.snapshot.resource) ||
    "The sample has no Ready condition that becomes True. If it shows readiness in another way, give --ready.",
  children: ({ life }) => life.create.snapshot.children.length > 0 || "The operator made no child for the sample.",
  change: ({ changed }) => changed !== undefined || "No change to the sample was found. Give one under `changes`.",
  simulatedNode: ({ testbed }) => testbed.cluster.handle.node || "Only the simulated node fails pods on request.",
} satisfies Record<string, (subject: Subject) => true | string>;

export type Need = keyof typeof NEEDS;

/** The reason to skip, for the first need that is not met. */
export function lackOf(subject: Subject, ...needs: Need[]): string | undefined {
  return needs.map((need) => NEEDS[need](subject)).find((result) => result !== true);
}
