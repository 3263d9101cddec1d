// Binds claims to volumes, and protects both while they are in use. The simulated node provisions the volumes.
import { PersistentVolume, PersistentVolumeClaim, Pod } from "../../kinds/core.ts";
import { StorageClass } from "../../kinds/storage.ts";
import { compareQuantities } from "../../object/quantity.ts";
import { removeFinalizer, type StandIn, warn, writeStatus } from "./stand-in.ts";
import { createFor, referenceTo } from "./workloads.ts";
import type { World } from "./world.ts";

export function claimNamesOf({ metadata, spec }: Pod): string[] {
  return (spec?.volumes ?? []).flatMap(({ name, ephemeral, persistentVolumeClaim }) =>
    ephemeral ? `${metadata.name}-${name}` : (persistentVolumeClaim?.claimName ?? []),
  );
}

export const claims: StandIn<typeof PersistentVolumeClaim> = {
  kind: PersistentVolumeClaim,
  reads: [PersistentVolume, StorageClass, Pod],
  concerns: ({ metadata, status }) => metadata.deletionTimestamp !== undefined || status?.phase !== "Bound",
  async reconcile(claim, { world }): Promise<void> {
    const { name, namespace, deletionTimestamp } = claim.metadata;
    const uses = (pod: Pod): boolean => claimNamesOf(pod).includes(name);
    if (!deletionTimestamp) return bind(claim, world.list(Pod, namespace).some(uses), world);
    const holds = (pod: Pod): boolean => uses(pod) && Boolean(pod.spec?.nodeName);
    if (world.list(Pod, namespace).some(holds) || (await world.client.list(Pod, { namespace })).some(holds)) return;
    await removeFinalizer(world, PersistentVolumeClaim, claim, "kubernetes.io/pvc-protection");
  },
};

async function bind(claim: PersistentVolumeClaim, isWanted: boolean, world: World): Promise<void> {
  const { name, namespace, uid, resourceVersion } = claim.metadata;
  const { storageClassName = "", volumeName } = claim.spec ?? {};
  const storageClass = world.get(StorageClass, { name: storageClassName });
  const mayChoose = volumeName || isWanted || storageClass?.volumeBindingMode !== "WaitForFirstConsumer";
  const volume = reservedFor(claim, world) ?? (mayChoose ? smallestFreeFor(claim, world) : undefined);
  if (!volume) {
    if (storageClassName && !storageClass && !volumeName)
      await warn(world, claim, "ProvisioningFailed", `storageclass.storage.k8s.io "${storageClassName}" not found`);
    return;
  }
  if (volume.spec?.claimRef?.uid !== uid) {
    const claimRef = { apiVersion: "v1", kind: claim.kind, namespace, name, uid };
    await world.client.update(PersistentVolume, { ...volume, spec: { ...volume.spec, claimRef } });
  }
  const bound = await world.client.patch(PersistentVolumeClaim, claim, {
    metadata: { resourceVersion, annotations: { "pv.kubernetes.io/bind-completed": "yes" } },
    spec: { volumeName: volume.metadata.name },
  });
  const { accessModes, capacity } = volume.spec ?? {};
  await writeStatus(world, PersistentVolumeClaim, bound, { phase: "Bound", accessModes, capacity });
}

/** A volume that names an earlier claim of this name, by its uid, is not this one's. */
function reservedFor({ metadata, spec }: PersistentVolumeClaim, world: World): PersistentVolume | undefined {
  return world.list(PersistentVolume).find((volume) => {
    const { name, namespace, uid = metadata.uid } = volume.spec?.claimRef ?? {};
    const isAllowed = (spec?.volumeName ?? volume.metadata.name) === volume.metadata.name;
    return isAllowed && name === metadata.name && namespace === metadata.namespace && uid === metadata.uid;
  });
}

function smallestFreeFor({ spec: wanted = {} }: PersistentVolumeClaim, world: World): PersistentVolume | undefined {
  const sizeOf = ({ spec }: PersistentVolume): string | number => spec?.capacity?.storage ?? 0;
  return world
    .list(PersistentVolume, undefined, wanted.selector)
    .filter(({ metadata, spec }) => !spec?.claimRef && !metadata.deletionTimestamp)
    .filter(({ metadata }) => (wanted.volumeName ?? metadata.name) === metadata.name)
    .filter(({ spec }) => (spec?.storageClassName ?? "") === (wanted.storageClassName ?? ""))
    .filter(({ spec }) => spec?.volumeMode === wanted.volumeMode)
    .filter(({ spec }) => wanted.accessModes?.every((mode) => spec?.accessModes?.includes(mode)))
    .filter((volume) => compareQuantities(sizeOf(volume), wanted.resources?.requests?.storage ?? 0) >= 0)
    .sort((a, b) => compareQuantities(sizeOf(a), sizeOf(b)))[0];
}

export const volumes: StandIn<typeof PersistentVolume> = {
  kind: PersistentVolume,
  reads: [PersistentVolumeClaim],
  async reconcile(volume, { world }): Promise<void> {
    const phase = await phaseOf(volume, world);
    if (phase !== volume.status?.phase) await writeStatus(world, PersistentVolume, volume, { phase });
    else if (volume.metadata.deletionTimestamp && phase !== "Bound")
      await removeFinalizer(world, PersistentVolume, volume, "kubernetes.io/pv-protection");
  },
};

async function phaseOf({ metadata, spec, status }: PersistentVolume, world: World): Promise<string | undefined> {
  const { name = "", namespace, uid } = spec?.claimRef ?? {};
  if (!uid) return "Available";
  // A volume that is kept would otherwise cost a request at each change of any claim.
  if (status?.phase === "Released" && world.get(PersistentVolumeClaim, { name, namespace })?.metadata.uid !== uid)
    return "Released";
  const claim = await world.find(PersistentVolumeClaim, { name, namespace }, uid);
  if (claim && !claim.spec?.volumeName) return status?.phase;
  return claim?.spec?.volumeName === metadata.name ? "Bound" : "Released";
}

export const ephemeralClaims: StandIn<typeof Pod> = {
  kind: Pod,
  concerns: ({ metadata, spec }) =>
    !metadata.deletionTimestamp && Boolean(spec?.volumes?.some((each) => each.ephemeral)),
  async reconcile(pod, { world }): Promise<void> {
    for (const volume of pod.spec?.volumes ?? []) {
      const template = volume.ephemeral?.volumeClaimTemplate;
      const key = { namespace: pod.metadata.namespace, name: `${pod.metadata.name}-${volume.name}` };
      if (!template || world.ownedBy(PersistentVolumeClaim, pod).some(({ metadata }) => metadata.name === key.name))
        continue;
      const { labels, annotations } = template.metadata ?? {};
      const metadata = { ...key, labels, annotations, ownerReferences: [referenceTo(pod)] };
      await createFor(world, pod, PersistentVolumeClaim, { metadata, spec: template.spec });
    }
  },
};
