// A provisioner of volumes that hold nothing. The controller manager, or its stand-in, does the binding.
import type { Client } from "../../client/client.ts";
import { PersistentVolume, type PersistentVolumeClaim } from "../../kinds/core.ts";
import { StorageClass } from "../../kinds/storage.ts";
import type { ObjectOf } from "../../object/kind.ts";

const CLASS = "simulated";
const PROVISIONER = "simulated.trimtab.dev";

export async function registerStorageClass(client: Client): Promise<void> {
  await client.apply(StorageClass, {
    metadata: { name: CLASS, annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
    provisioner: PROVISIONER,
    allowVolumeExpansion: true,
  });
}

export async function provision(client: Client, claim: ObjectOf<typeof PersistentVolumeClaim>): Promise<void> {
  const { metadata, spec } = claim;
  if (spec?.storageClassName !== CLASS || spec.volumeName || metadata.deletionTimestamp) return;
  const name = `pvc-${metadata.uid}`;
  await client.apply(PersistentVolume, {
    metadata: { name, annotations: { "pv.kubernetes.io/provisioned-by": PROVISIONER } },
    spec: {
      storageClassName: CLASS,
      capacity: spec.resources?.requests,
      accessModes: spec.accessModes,
      volumeMode: spec.volumeMode,
      persistentVolumeReclaimPolicy: "Delete",
      claimRef: { namespace: metadata.namespace, name: metadata.name, uid: metadata.uid },
      csi: { driver: PROVISIONER, volumeHandle: name },
    },
  });
}

export async function reclaim(client: Client, volume: ObjectOf<typeof PersistentVolume>): Promise<void> {
  const { spec, status } = volume;
  if (spec?.csi?.driver !== PROVISIONER || spec.persistentVolumeReclaimPolicy !== "Delete") return;
  if (status?.phase === "Released") await client.delete(PersistentVolume, volume);
}
