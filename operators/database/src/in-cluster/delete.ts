// Carries out deletionPolicy. Volumes go only on positive evidence: whatever is unknown keeps them.
import type { KubeObject } from "trimtab";
import { PersistentVolumeClaim, StatefulSet } from "trimtab/kinds";
import { attemptsOf, complete, discard } from "../backup/attempts.ts";
import { dumpOrder } from "../backup/dumps.ts";
import type { FindImage } from "../backup/image.ts";
import { adminPasswordOf } from "../credentials.ts";
import { adminSecretOf, labelsOf } from "../names.ts";
import { isNamespaceTerminating } from "../namespace.ts";
import type { Note, Provider, Run } from "../provider.ts";
import { releaseSpareCopies, releaseVolumes, retainedVolumesOf, retainVolumes } from "./retained-volumes.ts";
import { claimsOf } from "./volumes.ts";

const WAY_OUT =
  "To go on without a final backup, set spec.deletionPolicy to Retain, which keeps the volumes, or Delete.";

export async function deleteServer(
  run: Run,
  ensure: Provider["ensure"],
  findImage: FindImage,
): ReturnType<Provider["delete"]> {
  const { metadata, spec, status } = run.database;
  // It is measured once the database holds its data, and never cleared.
  const hasRun = status?.storageUsed !== undefined;
  for (const series of ["backup", "restore"] as const) await discard(run, await attemptsOf(run, series));

  if (spec.deletionPolicy === "Snapshot") {
    const [latest] = await attemptsOf(run, "final");
    if (latest?.progress.is !== "done") {
      const obstacle = await obstacleToBackup(run, hasRun || latest !== undefined);
      if (obstacle) return keep(run, `No final backup was made, as ${obstacle}.`);
      return backUpFinally(run, ensure, findImage);
    }
    run.ctx.event("FinalBackup", `The final backup is ${latest.ticket.path}`);
  } else {
    await discard(run, await attemptsOf(run, "final"));
    if (spec.deletionPolicy !== "Delete") return keep(run, "spec.deletionPolicy is Retain.", "Normal");
  }
  if (run.ctx.orphaning) {
    // Nothing else would remove it.
    await discard(run, await attemptsOf(run, "final"));
    return keep(run, "With --cascade=orphan the server goes on running.", "Normal");
  }

  const claims = await claimsOf(run);
  const inherited = [...claims, ...(await retainedVolumesOf(run))].some(
    (each) => each.metadata.creationTimestamp < metadata.creationTimestamp,
  );
  if (inherited && !hasRun) return keep(run, "The volumes are an earlier Database's, and this one never opened them.");

  await releaseVolumes(run);
  if (claims.length > 0) await releaseSpareCopies(run);
  // First, or it would claim new volumes.
  for (const server of await serversOf(run)) await run.ctx.delete(StatefulSet, server);
  for (const claim of claims) if (!claim.metadata.deletionTimestamp) await run.ctx.delete(PersistentVolumeClaim, claim);
  if (claims.length === 0) return "gone";
  run.ctx.requeueAfter("5s");
  return { reason: "RemovingVolumes", message: `These go once no pod uses them: ${namesOf(claims)}.` };
}

/** What no waiting would mend. */
async function obstacleToBackup(run: Run, hasRun: boolean): Promise<string | undefined> {
  const { storagePath, credentialsSecret } = run.database.spec.backup;
  if (!storagePath || !credentialsSecret) return "spec.backup lacks a storagePath or a credentialsSecret";
  if (!hasRun) return "the server is not known to have held the data";
  if (await isNamespaceTerminating(run)) return "the namespace is being deleted";
  // A new server might get new volumes, and its backup would be an empty one.
  if ((await serversOf(run)).length === 0) return "the server is gone";
  return undefined;
}

async function backUpFinally(run: Run, ensure: Provider["ensure"], findImage: FindImage): Promise<Note> {
  // A pod that restarts needs the operator in order to serve again.
  const { route, pending } = await ensure(run, await adminPasswordOf(run));
  const down = { reason: "ServerDown", message: `The final backup needs the server. ${pending?.message}` };
  // An orphaned server is meant to go on serving, so nobody is shut out.
  const outcome = await complete(run, "final", async () =>
    route ? dumpOrder(run, findImage, run.ctx.orphaning ? "backup" : "final") : down,
  );
  run.ctx.requeueAfter("job" in outcome ? 0 : "10s");
  if ("job" in outcome) return { reason: "BackingUp", message: "The final backup is complete." };
  return outcome.reason === "BackingUp" ? outcome : { ...outcome, message: `${outcome.message} ${WAY_OUT}` };
}

async function keep(run: Run, why: string, type: "Normal" | "Warning" = "Warning"): Promise<"kept"> {
  await retainVolumes(run, { always: true });
  const [claims, volumes] = [namesOf(await claimsOf(run)), namesOf(await retainedVolumesOf(run))];
  const secret = adminSecretOf(run.database);
  const kept = `${why} Kept: the Secret ${secret}, the certificates${claims && `, and the claims ${claims}`}.`;
  const message = volumes ? `${kept} These PersistentVolumes stay even if their claims are deleted: ${volumes}.` : kept;
  run.ctx.event("VolumesKept", message, type);
  // A namespace that is being deleted takes no event.
  run.ctx.log.info(message);
  return "kept";
}

function serversOf({ database, ctx }: Run): Promise<readonly StatefulSet[]> {
  return ctx.list(StatefulSet, { labels: labelsOf(database) });
}

function namesOf(objects: readonly KubeObject[]): string {
  return objects.map(({ metadata }) => metadata.name).join(", ");
}
