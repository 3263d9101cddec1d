import { defineResource, z } from "trimtab";
import { jobTemplateSpec } from "trimtab/kinds";

const spec = z.object({ schedule: z.string().describe("When to run."), jobTemplate: jobTemplateSpec() });

/** Two versions, each with a job template. */
export function scheduledIn(group: string) {
  return defineResource({
    group,
    version: "v1",
    kind: "Scheduled",
    spec,
    versions: { v2: { spec: spec.extend({ note: z.string().optional() }) } },
  });
}
