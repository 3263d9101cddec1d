// Whether clients may connect without TLS. Data that has had TLS from its start is marked, on the Database and on its
// volumes, so that any one of them can be lost. Data with no mark may have clients that know nothing of TLS.
import type { KubeObject } from "trimtab";
import { PersistentVolumeClaim } from "trimtab/kinds";
import { Database } from "../database.ts";
import { HAD_DATA_ANNOTATION } from "../in-cluster/names.ts";
import { retainedVolumesOf } from "../in-cluster/retained-volumes.ts";
import { claimsOf } from "../in-cluster/volumes.ts";
import type { Run } from "../provider.ts";
import { TLS_BY_DEFAULT_ANNOTATION } from "./names.ts";

export interface Policy {
  readonly allowsPlaintext: boolean;
  readonly predatesTls: boolean;
}

/** Stores the mark before there is a server. */
export async function settlePolicy(run: Run): Promise<Policy> {
  const { database, ctx } = run;
  const claims = await claimsOf(run);
  const reserved = (await retainedVolumesOf(run)).filter(({ spec }) => spec?.claimRef && !spec.claimRef.uid);
  const predatesTls = isFromBeforeTls(database, [...claims, ...reserved]);
  if (!predatesTls) {
    const mark = { metadata: { annotations: { [TLS_BY_DEFAULT_ANNOTATION]: "true" } } };
    await ctx.patch(Database, database, mark);
    for (const claim of claims)
      if (!claim.metadata.deletionTimestamp) await ctx.patch(PersistentVolumeClaim, claim, mark);
  }
  return { predatesTls, allowsPlaintext: database.spec.tls?.allowPlaintext ?? predatesTls };
}

function isFromBeforeTls(database: Database, volumes: readonly KubeObject[]): boolean {
  if ([database, ...volumes].some(({ metadata }) => metadata.annotations?.[TLS_BY_DEFAULT_ANNOTATION] === "true"))
    return false;
  const { metadata, status } = database;
  const hadData = metadata.annotations?.[HAD_DATA_ANNOTATION] === metadata.name;
  return volumes.length > 0 || hadData || status?.replication !== undefined;
}
