import { type Context, conditionOf } from "trimtab";
import type { Database } from "../database.ts";
import type { Member } from "../in-cluster/state.ts";
import type { Note, Run } from "../provider.ts";
import { NOT_ON_RDS } from "./fields.ts";
import { DEFAULTS, parameterSetOf } from "./parameters.ts";
import { PARAMETERS_APPLIED, PARAMETERS_REFUSED, verdictOn } from "./progress.ts";

/** For the supervisor, which sees the pods. */
export function reportParameters(database: Database, ctx: Context<typeof Database>, pods: readonly Member[]): void {
  const known = conditionOf(database, PARAMETERS_APPLIED);
  // Servers that do not answer for a moment have the parameters that they had.
  if (known?.observedGeneration === database.metadata.generation && !pods.some(({ tuning }) => tuning)) return;
  const verdict = verdictOn(parameterSetOf(database.spec), pods);
  if (!verdict) {
    ctx.removeCondition(PARAMETERS_APPLIED);
    return;
  }
  const { holds, reason, message } = verdict;
  ctx.condition(PARAMETERS_APPLIED, holds, reason, message);
  if (reason !== PARAMETERS_REFUSED) {
    if (!holds) ctx.requeueAfter("2s");
  } else if (known?.message !== message) ctx.event(reason, message, "Warning");
}

/** Why the servers are not tuned as the spec says. They serve all the same, and backups go on. */
export function untuned({ database, ctx }: Run): Note | undefined {
  const { spec, metadata } = database;
  // The API server cannot know of a provider that the operator's flag chose.
  if (ctx.status.provider === "aws-rds") {
    const field = (["parameters", "resources"] as const).find((name) => spec[name]);
    return field && { reason: "NotOnRds", message: `${NOT_ON_RDS[field]}.` };
  }
  const condition = conditionOf(database, PARAMETERS_APPLIED);
  if (!condition && parameterSetOf(spec).id === DEFAULTS) return undefined;
  if (!condition || condition.observedGeneration !== metadata.generation)
    return { reason: "ApplyingParameters", message: "Waiting for the servers to take up the parameters." };
  return condition.status === "True" ? undefined : { reason: condition.reason, message: condition.message };
}
