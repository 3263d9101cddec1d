// The in-cluster provider's backups and restores.
import { runningVersionOf } from "../in-cluster/pod.ts";
import { backupIntervalOf } from "../interval.ts";
import { BACKUP_REQUEST_ANNOTATION } from "../names.ts";
import type { BackupState, Note, Run } from "../provider.ts";
import { storeSecretOf } from "./access.ts";
import { advance, attemptsOf, complete, discard, type Order } from "./attempts.ts";
import type { FindImage } from "./image.ts";
import { folderOf, locationIn } from "./layout.ts";
import { dueTime, troubleOf } from "./plan.ts";
import { type Dump, type Task, VIEWS_LEFT_OUT } from "./task.ts";

export const NO_IMAGE = {
  reason: "NoBackupImage",
  message: "The operator needs --backup-image, set to its own image.",
};
const NO_PATH = { reason: "NoStoragePath", message: "Set spec.backup.storagePath to where the dumps should go." };
const DISABLED = { reason: "Disabled", message: "spec.backup.enabled is false." };

export async function backUp(run: Run, ready: boolean, findImage: FindImage): Promise<BackupState> {
  const { metadata, spec } = run.database;
  // Left in place, it would vouch for a later restore into new volumes.
  if (ready) await discard(run, await attemptsOf(run, "restore"));

  const attempts = await attemptsOf(run, "backup");
  const [latest] = attempts;
  const good = attempts.find(({ progress }) => progress.is === "done");
  const needless = attempts.filter((attempt) => attempt !== latest && attempt !== good);
  await discard(run, needless);

  const { lastBackup: time, lastBackupLocation: location } = run.ctx.status;
  const remembered = time && location ? { time, location } : undefined;
  const newest = good ? { time: good.ticket.time, location: good.ticket.path } : remembered;
  const failing = (note: Note): BackupState => ({ ...note, holds: false, newest });
  const request = metadata.annotations?.[BACKUP_REQUEST_ANNOTATION];
  const interval = spec.backup.enabled ? backupIntervalOf(run.database) : undefined;
  const due = dueTime({
    interval,
    request,
    folder: folderOf(spec.backup.storagePath ?? "", metadata),
    newest: newest && { ...newest, request: good?.ticket.request },
  });
  if (due === Number.POSITIVE_INFINITY) return failing(DISABLED);

  const order = await dumpOrder(run, findImage, "backup");
  if ("reason" in order) return failing(order);
  if (ready) await advance(run, { ...order, request }, latest, due);

  const trouble = troubleOf(latest);
  if (trouble) return failing(trouble);
  if (!newest) return failing({ reason: "NoBackupYet", message: "The first backup is not complete yet." });
  if (interval && Date.now() > Date.parse(newest.time) + 2 * interval) {
    return failing({ reason: "Overdue", message: `There has been no backup since ${newest.time}.` });
  }
  const remark = good?.progress.is === "done" ? good.progress.remark : "";
  if (remark.startsWith(VIEWS_LEFT_OUT)) return { holds: true, newest, reason: "BrokenViews", message: remark };
  if (remark) return { holds: true, newest, reason: "RetentionFailed", message: `Old files remain. ${remark}` };
  return { holds: true, newest, reason: "BackedUp", message: `The newest backup is ${newest.location}` };
}

export async function restore(run: Run, findImage: FindImage): Promise<Note | undefined> {
  const outcome = await complete(run, "restore", () => restoreOrder(run, findImage, "restore"));
  if ("reason" in outcome) return outcome;
  const { progress, ticket } = outcome;
  run.ctx.event("Restored", `Restored ${(progress.is === "done" && progress.remark) || ticket.path}`);
  return undefined;
}

export async function restoreOrder(run: Run, findImage: FindImage, step: "restore" | "recover"): Promise<Order | Note> {
  const { engine, version, databaseName, restoreFrom, backup } = run.database.spec;
  const path = restoreFrom?.path;
  if (!path) return { reason: "NoRestorePath", message: "In the cluster, spec.restoreFrom needs a path." };
  const name = restoreFrom.credentialsSecret ?? backup.credentialsSecret;
  const secret = await storeSecretOf(run, name, "spec.restoreFrom.credentialsSecret");
  if ("reason" in secret) return secret;
  const task = { do: step, engine, version, databaseName, path, time: restoreFrom.time };
  const image = await findImage();
  return image ? { series: "restore", image, secret, taskAt: () => task } : NO_IMAGE;
}

export async function dumpOrder(run: Run, findImage: FindImage, step: Dump["do"]): Promise<Order | Note> {
  const { engine, databaseName, backup } = run.database.spec;
  const version = runningVersionOf(run.database);
  if (!backup.storagePath) return NO_PATH;
  const secret = await storeSecretOf(run, backup.credentialsSecret, "spec.backup.credentialsSecret");
  if ("reason" in secret) return secret;
  const image = await findImage();
  if (!image) return NO_IMAGE;
  const folder = folderOf(backup.storagePath, run.database.metadata);
  const { retentionDays } = backup;
  const taskAt = (time: string): Task => {
    return { do: step, engine, version, databaseName, time, retentionDays, path: locationIn(folder, time) };
  };
  return { series: run.database.metadata.deletionTimestamp ? "final" : "backup", image, secret, taskAt };
}
