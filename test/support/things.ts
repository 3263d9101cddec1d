import { defineResource, type ObjectOf, z } from "trimtab";

/** The resource of the runtime's own tests. */
export const Thing = defineResource({
  group: "runtime.trimtab.test",
  version: "v1",
  kind: "Thing",
  spec: z.object({
    text: z.string().default("one"),
    names: z.array(z.string()).default([]),
    even: z
      .int()
      .refine((value) => value % 2 === 0, "must be even")
      .optional(),
  }),
  status: z.object({ note: z.string(), count: z.int().min(0), other: z.string() }),
});
export type Thing = ObjectOf<typeof Thing>;
