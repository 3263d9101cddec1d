// Deleting a namespace deletes its claims, and no Job can make a final backup there. So while the data is meant to
// outlast the Database, its PersistentVolumes have the reclaim policy Retain. That is set as soon as a claim is bound,
// so it also holds if the operator is down when the namespace goes. A volume gets its own policy back only when its data
// is meant to go, or is known to be a spare copy.
import { conditionOf } from "trimtab";
import { PersistentVolume, Secret } from "trimtab/kinds";
import type { Database } from "../database.ts";
import { adminSecretOf, labelsOf } from "../names.ts";
import type { Note, Run } from "../provider.ts";
import { TLS_BY_DEFAULT_ANNOTATION } from "../tls/names.ts";
import { SETTLED } from "./names.ts";
import { claimsOf } from "./volumes.ts";

const NAMESPACE_LABEL = "db.example.com/namespace";
/** On a volume: the reclaim policy that it had before. */
const POLICY_ANNOTATION = "db.example.com/reclaim-policy";
/** On a volume: the uid of the Database that last used it, and PostgreSQL's identifier of that Database's data. */
const DATA_ANNOTATION = "db.example.com/data";
/** On a Database: the name of a volume that was left behind. The Database then starts without any of them. */
const START_EMPTY_ANNOTATION = "db.example.com/start-empty";

/** Of this Database, and of earlier ones with its namespace and name. */
export function retainedVolumesOf({ database, ctx }: Run): Promise<readonly PersistentVolume[]> {
  return ctx.list(PersistentVolume, { labels: volumeLabelsOf(database) });
}

/** The claims for which an administrator has set a retained volume aside, and which have not taken it yet. */
export async function reservedClaimsOf(run: Run): Promise<string[]> {
  return (await retainedVolumesOf(run)).flatMap(({ spec }) =>
    spec?.claimRef?.name && !spec.claimRef.uid && spec.claimRef.namespace === run.database.metadata.namespace
      ? spec.claimRef.name
      : [],
  );
}

/** Makes the volumes' reclaim policy follow the spec. */
export async function retainVolumes(run: Run, { always = false } = {}): Promise<void> {
  const { database, ctx } = run;
  const { spec, status } = database;
  const outlastsDatabase = always || spec.deletionProtection || spec.deletionPolicy !== "Delete";
  if (!outlastsDatabase && status?.storageUsed !== undefined) {
    await releaseVolumes(run);
  } else {
    for (const volume of await boundVolumesOf(run)) {
      const earlierPolicy = volume.metadata.annotations?.[POLICY_ANNOTATION];
      // An earlier Database's volume stays retained until this one has opened it, whatever this one's policy is.
      if (!outlastsDatabase && !earlierPolicy) continue;
      const policy = earlierPolicy ?? volume.spec?.persistentVolumeReclaimPolicy;
      const annotations = {
        [POLICY_ANNOTATION]: policy,
        [DATA_ANNOTATION]: dataOf(database),
        [TLS_BY_DEFAULT_ANNOTATION]: database.metadata.annotations?.[TLS_BY_DEFAULT_ANNOTATION],
      };
      await ctx.patch(PersistentVolume, volume, {
        metadata: { labels: volumeLabelsOf(database), annotations },
        spec: { persistentVolumeReclaimPolicy: "Retain" },
      });
    }
  }
  if (await servesFromItsClaims(run)) await releaseSpareCopies(run);
}

/** The volumes of standbys that were removed or replaced. Call it only if the claims hold that data, or it is to go. */
export async function releaseSpareCopies(run: Run): Promise<void> {
  if (!run.database.status?.replication?.systemId) return;
  for (const volume of await retainedVolumesOf(run)) {
    const holdsSameData = volume.metadata.annotations?.[DATA_ANNOTATION] === dataOf(run.database);
    if (isReleased(volume) && holdsSameData) await release(run, volume);
  }
}

/** Lets the volumes go with their claims again. */
export async function releaseVolumes(run: Run): Promise<void> {
  for (const volume of await boundVolumesOf(run)) await release(run, volume);
}

/**
 * A Database that is made again after its namespace was deleted, as GitOps does, must not start empty as if nothing had
 * happened. Nor does it take the volumes by itself, since the namespace may now be someone else's.
 */
export async function volumesLeftBehind(run: Run): Promise<Note | undefined> {
  const { database, ctx } = run;
  const released = (await retainedVolumesOf(run)).filter(isReleased);
  if (released.length === 0 || database.status?.replication || (await claimsOf(run)).length > 0) return undefined;
  // A Secret that is as old as a volume shows that the namespace has stayed, so someone deleted that claim on purpose.
  const since = (await ctx.get(Secret, adminSecretOf(database)))?.metadata.creationTimestamp ?? "";
  const left = released.filter(({ metadata }) => metadata.creationTimestamp < since);
  const dismissed = database.metadata.annotations?.[START_EMPTY_ANNOTATION];
  if (left.length === 0 || left.some(({ metadata }) => metadata.name === dismissed)) return undefined;
  const names = left.map(({ metadata }) => metadata.name).join(" ");
  return {
    reason: "VolumesLeftBehind",
    message:
      "An earlier Database of this name left its data in PersistentVolumes. To go on with that data, an administrator runs: " +
      `kubectl patch pv ${names} -p '{"spec":{"claimRef":{"uid":null}}}' ` +
      `To start without it, annotate this Database with ${START_EMPTY_ANNOTATION}=${left[0]?.metadata.name}`,
  };
}

async function release({ database, ctx }: Run, volume: PersistentVolume): Promise<void> {
  const policy = volume.metadata.annotations?.[POLICY_ANNOTATION];
  if (!policy) return;
  const labels = Object.fromEntries(Object.keys(volumeLabelsOf(database)).map((key) => [key, null]));
  await ctx.patch(PersistentVolume, volume, {
    metadata: {
      labels,
      annotations: { [POLICY_ANNOTATION]: null, [DATA_ANNOTATION]: null, [TLS_BY_DEFAULT_ANNOTATION]: null },
    },
    spec: { persistentVolumeReclaimPolicy: policy as "Delete" },
  });
}

/** A claim can name any volume, so the volume must name the claim too. */
async function boundVolumesOf(run: Run): Promise<PersistentVolume[]> {
  const volumes: PersistentVolume[] = [];
  for (const { metadata, spec } of await claimsOf(run)) {
    const volume = spec?.volumeName ? await run.ctx.get(PersistentVolume, spec.volumeName) : undefined;
    if (volume?.spec?.claimRef?.uid === metadata.uid) volumes.push(volume);
  }
  return volumes;
}

/** Whether the pods are settled on the recorded data. The status alone could be behind a deletion of the claims. */
async function servesFromItsClaims(run: Run): Promise<boolean> {
  const { metadata, status } = run.database;
  const record = status?.replication;
  const settled = conditionOf(run.database, SETTLED);
  if (metadata.deletionTimestamp || !record?.systemId || settled?.status !== "True") return false;
  const claims = (await claimsOf(run)).filter(
    ({ metadata }) => !metadata.deletionTimestamp && metadata.creationTimestamp < settled.lastTransitionTime,
  );
  return claims.length >= record.members;
}

function isReleased({ spec, status }: PersistentVolume): boolean {
  return status?.phase === "Released" && spec?.claimRef?.uid !== undefined;
}

function dataOf({ metadata, status }: Database): string {
  return `${metadata.uid}/${status?.replication?.systemId ?? ""}`;
}

function volumeLabelsOf(database: Database): Record<string, string> {
  return { ...labelsOf(database), [NAMESPACE_LABEL]: database.metadata.namespace };
}
