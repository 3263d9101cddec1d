import type { DBInstance } from "@aws-sdk/client-rds";
import { Database } from "../database.ts";
import type { Run } from "../provider.ts";
import type { Api, Refusal } from "./api.ts";
import type { Change } from "./changes.ts";
import { type Identity, INSTANCE_ANNOTATION, type TagValues, tagList } from "./identity.ts";
import type { Settings } from "./settings.ts";

/** One run of a Database whose namespace may use RDS. */
export interface Session extends Run {
  readonly settings: Settings;
  readonly identity: Identity;
  readonly api: Api;
}

export async function recordInstance({ database, ctx, identity }: Session): Promise<void> {
  if (database.metadata.annotations?.[INSTANCE_ANNOTATION] === identity.id) return;
  await ctx.patch(Database, database, { metadata: { annotations: { [INSTANCE_ANNOTATION]: identity.id } } });
}

/** Stops at the first call that RDS refuses. */
export async function carryOut(session: Session, instance: DBInstance, change: Change): Promise<Refusal | undefined> {
  const { api, ctx, identity } = session;
  const tag = async (values?: TagValues): Promise<Refusal | undefined> =>
    values && api.tag({ ResourceName: instance.DBInstanceArn, Tags: tagList(values) });
  const refusal =
    (await tag(change.tagBefore)) ??
    (change.modify && (await api.modify({ DBInstanceIdentifier: identity.id, ...change.modify }))) ??
    (await tag(change.tagAfter));
  if (!refusal && change.modify) ctx.event("Modifying", `Asked RDS to change the ${change.name} of ${identity.id}.`);
  return refusal;
}
