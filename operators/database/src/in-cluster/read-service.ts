import { ApiError } from "trimtab";
import { Service } from "trimtab/kinds";
import { labelsOf, PORTS } from "../names.ts";
import type { Run } from "../provider.ts";
import { READ_LABEL, selectorOf } from "./names.ts";

const CONDITION = "ReadServiceCreated";

/** Returns the Service's host. Another Database may have the name, which must not stop this one or get its readers. */
export async function applyReadService({ database, ctx }: Run, replicas: number): Promise<string | undefined> {
  const { metadata, spec } = database;
  if (spec.engine !== "postgres") return undefined;
  const name = `${metadata.name}-read`;
  const service = {
    metadata: { name, labels: labelsOf(database) },
    spec: {
      selector: selectorOf(database, replicas, { [READ_LABEL]: "true" }),
      ports: [{ name: spec.engine, port: PORTS.postgres }],
    },
  };
  try {
    await ctx.apply(Service, service, { lifetime: "cleanup" });
  } catch (error) {
    // The name is taken, or a quota has no room for one more Service than an earlier release made.
    const isTaken = (error as { reason?: string }).reason === "NameClash";
    if (!isTaken && !(error instanceof ApiError && error.code === 403 && !(await ctx.get(Service, name)))) throw error;
    ctx.retain(Service, name);
    ctx.condition(CONDITION, false, isTaken ? "NameClash" : "Forbidden", (error as Error).message);
    return undefined;
  }
  ctx.removeCondition(CONDITION);
  return `${name}.${metadata.namespace}.svc`;
}
