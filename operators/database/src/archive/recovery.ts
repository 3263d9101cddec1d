// A recovery comes before the servers. A Job fills the first pod's volume, which the StatefulSet then finds like any
// volume that was retained: the pod is elected, and the others copy it.
import { PersistentVolumeClaim, StatefulSet } from "trimtab/kinds";
import { attemptsOf, complete, discard, stop } from "../backup/attempts.ts";
import { restoreOrder } from "../backup/dumps.ts";
import type { FindImage } from "../backup/image.ts";
import { firstClaimOf, HAD_DATA_ANNOTATION, serverLabelsOf } from "../in-cluster/names.ts";
import { reservedClaimsOf } from "../in-cluster/retained-volumes.ts";
import { claimsOf, growClaims } from "../in-cluster/volumes.ts";
import { DATABASE_LABEL } from "../names.ts";
import type { Instance, Note, Run } from "../provider.ts";
import { REFUSALS } from "./choose.ts";
import { wantsRecovery } from "./wanted.ts";

/** On a claim that was made for a recovery, until that has ended. No other claim is ever written to. */
const RECOVERING_ANNOTATION = "db.example.com/recovering";

/** Returns what the servers must wait for. */
export async function recoverFirst(run: Run, findImage: FindImage): Promise<Instance | undefined> {
  const { database, ctx } = run;
  const { metadata, spec, status } = database;
  const hasBegun = status?.replication || metadata.annotations?.[HAD_DATA_ANNOTATION] === metadata.name;
  if (hasBegun || (await ctx.get(StatefulSet, metadata.name))) return undefined;
  const isWanted = wantsRecovery(spec);
  if (spec.engine === "mysql") {
    const message =
      "MySQL in the cluster has no point-in-time recovery. Name a dump in spec.restoreFrom.path, without spec.restoreFrom.time.";
    return isWanted || spec.restoreFrom?.time
      ? waiting(run, { reason: "NoPointInTimeRecovery", message }, true)
      : undefined;
  }

  // Live, as the cache may not have a new claim yet, and never has a stranger's.
  const name = firstClaimOf(database);
  const claim = isWanted
    ? await ctx.get(PersistentVolumeClaim, name, { live: true })
    : (await claimsOf(run)).find((each) => each.metadata.name === name);
  if (
    isWanted &&
    claim &&
    (claim.metadata.deletionTimestamp || claim.metadata.labels?.[DATABASE_LABEL] !== metadata.name)
  ) {
    ctx.requeueAfter("10s");
    const message = `Claim ${name} is in the way of spec.restoreFrom. Give this Database another name, or delete that claim.`;
    return waiting(run, { reason: "ClaimExists", message });
  }
  if (isWanted && !claim && (await claimsOf(run)).length + (await reservedClaimsOf(run)).length === 0) {
    // It would vouch for the new volume.
    await discard(run, await attemptsOf(run, "restore"));
    await createClaim(run);
    ctx.requeueAfter("1s");
    return waiting(run, { reason: "Restoring", message: "A Job is loading the backup." });
  }
  if (!claim?.metadata.annotations?.[RECOVERING_ANNOTATION]) return undefined;

  const obstacle = isWanted ? await fill(run, findImage) : await abandon(run);
  if (obstacle) return obstacle;
  await ctx.patch(PersistentVolumeClaim, claim, { metadata: { annotations: { [RECOVERING_ANNOTATION]: null } } });
  return undefined;
}

/** As the StatefulSet would. */
async function createClaim({ database, ctx }: Run): Promise<void> {
  const { metadata, spec } = database;
  await ctx.client.create(PersistentVolumeClaim, {
    metadata: {
      namespace: metadata.namespace,
      name: firstClaimOf(database),
      labels: serverLabelsOf(database),
      annotations: { [RECOVERING_ANNOTATION]: "true" },
    },
    spec: {
      accessModes: ["ReadWriteOnce"],
      storageClassName: spec.storageClassName,
      resources: { requests: { storage: `${spec.storageGB}Gi` } },
    },
  });
}

async function fill(run: Run, findImage: FindImage): Promise<Instance | undefined> {
  // The first size may have been too small, so a new one is also a reason to try again at once.
  const tooSmall = await growClaims(run);
  if (tooSmall) return waiting(run, tooSmall, true);
  const outcome = await complete(run, "restore", async () => ({
    ...(await restoreOrder(run, findImage, "recover")),
    request: `${run.database.spec.storageGB}Gi`,
  }));
  if ("reason" in outcome) {
    const reason = REFUSALS.find((each) => outcome.message.startsWith(`${each}: `));
    return reason
      ? waiting(run, { reason, message: outcome.message.slice(reason.length + 2) }, true)
      : waiting(run, outcome);
  }
  if (outcome.progress.is === "done") run.ctx.event("Restored", `Restored ${outcome.progress.remark}`);
  return undefined;
}

/** The spec no longer asks for it. What the Job leaves is a draft, which a server takes for an empty volume. */
async function abandon(run: Run): Promise<Instance | undefined> {
  const attempts = await attemptsOf(run, "restore");
  for (const attempt of attempts)
    if (!(await stop(run, attempt))) return waiting(run, { reason: "Restoring", message: "The Job is being stopped." });
  await discard(run, attempts);
  return undefined;
}

function waiting({ ctx }: Run, note: Note, isRefused = false): Instance {
  ctx.condition("Restored", false, note.reason, note.message);
  return { pending: note, refused: isRefused ? note : undefined, highlyAvailable: { holds: false, ...note } };
}
