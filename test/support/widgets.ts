import { atomic, defineResource, listMap, listSet, quantity, z } from "trimtab";

/** The resource of the contract tests, with one field of each sort. */
export const Widget = defineResource({
  group: "contract.trimtab.test",
  version: "v1",
  kind: "Widget",
  spec: z.object({
    size: z.int().min(0).max(100).default(1),
    color: z.enum(["red", "blue"]).optional(),
    code: z
      .string()
      .max(8)
      .regex(/^[a-z]+\S$/u)
      .optional(),
    even: z
      .int()
      .refine((value) => value % 2 === 0)
      .optional(),
    memory: quantity().optional(),
    args: z.array(z.string().min(1)).max(3).optional(),
    tags: listSet(z.array(z.string())).optional(),
    ports: listMap(z.array(z.object({ name: z.string(), port: z.int().optional(), tls: z.boolean().default(false) })), [
      "name",
    ]).optional(),
    limits: z.object({ low: z.int().optional(), high: z.int().optional() }).optional(),
    pools: z.record(z.string(), z.object({ count: z.int() })).optional(),
    selector: atomic(z.record(z.string(), z.string())).optional(),
    extra: z.looseObject({}).optional(),
  }),
  status: z.object({ phase: z.string(), count: z.int().min(0) }),
  selectableFields: [".spec.color", ".spec.size", ".status.phase"],
});
