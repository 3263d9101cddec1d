// The moments that RDS's automated backups can restore. They outlive an instance that was deleted under Snapshot.
import type { DBInstance, DBInstanceAutomatedBackup, DBSnapshot } from "@aws-sdk/client-rds";
import type { Database } from "../database.ts";
import type { Note } from "../provider.ts";
import { holdsDataOf, identityOf, tagOf } from "./identity.ts";
import { groupOf } from "./parameter-group.ts";
import type { Session } from "./session.ts";
import { versionRefusal } from "./versions.ts";

type Window = NonNullable<NonNullable<Database["status"]>["recoveryWindow"]>;

/** The automated backups of one instance. A name has had several if its Database was deleted and made again. */
export interface History {
  readonly backup: DBInstanceAutomatedBackup;
  /** The instance or one of its snapshots, whose tags tell whose data it is. */
  readonly witness: DBInstance | DBSnapshot;
  readonly parameterGroup?: string;
}

export type Choice = { readonly history: History } | { readonly wait: Note } | { readonly refuse: Note };

export async function reportWindow({ ctx, identity, api }: Session, instance: DBInstance | undefined): Promise<void> {
  ctx.status.recoveryWindow = undefined;
  if (!instance) return;
  try {
    const backups = await api.automatedBackupsOf(identity.id);
    const own = backups.find(({ DbiResourceId }) => DbiResourceId === instance.DbiResourceId);
    ctx.status.recoveryWindow = own && windowOf(own);
  } catch (error) {
    ctx.event("RecoveryWindowUnknown", (error as Error).message, "Warning");
  }
}

/** Leaves out a stranger's instance that has, or had, the identifier. */
export async function historiesOf({ database, settings, api }: Session, name: string): Promise<History[]> {
  const { id, owner } = identityOf(settings.installation, { namespace: database.metadata.namespace, name });
  const [backups, instance, snapshots] = await Promise.all([
    api.automatedBackupsOf(id),
    api.instance(id),
    api.snapshotsOf(id),
  ]);
  const newestFirst = snapshots.toSorted((a, b) => Number(b.SnapshotCreateTime) - Number(a.SnapshotCreateTime));
  const ours = [...(instance ? [instance] : []), ...newestFirst].filter((each) => tagOf(each, "owner") === owner);
  return backups.flatMap((backup) => {
    const witness = ours.find(({ DbiResourceId }) => DbiResourceId === backup.DbiResourceId);
    if (!witness) return [];
    return {
      backup,
      witness,
      parameterGroup: witness === instance ? groupOf(instance) : tagOf(witness, "parameterGroup"),
    };
  });
}

export function chooseHistory(histories: readonly History[], database: Database, now: number): Choice {
  const { database: name, time } = database.spec.restoreFrom ?? {};
  const refuse = (message: string): Choice => ({ refuse: { reason: "RestoreRefused", message } });
  const wait = (message: string): Choice => ({ wait: { reason: "MomentNotStored", message } });
  if (histories.length === 0) return refuse(`RDS has no automated backups of a Database ${name} in this namespace.`);

  const moment = time === undefined ? undefined : Date.parse(time);
  const windows = histories
    .flatMap((history) => {
      const window = windowOf(history.backup);
      return window ? { history, ...window } : [];
    })
    .sort((a, b) => Date.parse(b.to) - Date.parse(a.to));
  const live = histories.find(({ backup }) => backup.Status !== "retained");
  const liveWindow = live && windowOf(live.backup);
  const chosen =
    moment === undefined
      ? windows.find(({ history }) => !live || history === live)
      : windows.find(({ from, to }) => Date.parse(from) <= moment && moment <= Date.parse(to));
  if (chosen) {
    const { history } = chosen;
    if (!holdsDataOf(history.witness, database)) return refuse(`${name} has another engine or databaseName.`);
    const mismatch = versionRefusal(database.spec, history.backup.EngineVersion);
    return mismatch ? { refuse: mismatch } : { history };
  }
  if (live && !liveWindow) return wait(`RDS has not finished the first automated backup of ${name}.`);
  if (liveWindow && moment !== undefined && moment > Date.parse(liveWindow.to) && moment <= now)
    return wait(`RDS can restore ${name} up to ${liveWindow.to} so far. It stores the logs about every five minutes.`);
  const offered = windows.map(({ from, to }) => `from ${from} to ${to}`).join(", and ") || "no more";
  return refuse(`RDS cannot restore ${name} as of ${time ?? "its latest moment"}. It can restore it ${offered}.`);
}

function windowOf({ RestoreWindow }: DBInstanceAutomatedBackup): Window | undefined {
  const { EarliestTime: from, LatestTime: to } = RestoreWindow ?? {};
  return from && to && { from: from.toISOString(), to: to.toISOString() };
}
