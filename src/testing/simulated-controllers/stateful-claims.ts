// The claims of a StatefulSet's pods.
import { canonicalJson } from "../../base/json.ts";
import type { StatefulSet } from "../../kinds/apps.ts";
import { PersistentVolumeClaim, type Pod } from "../../kinds/core.ts";
import type { OwnerReference } from "../../object/metadata.ts";
import { editMetadata } from "./stand-in.ts";
import { createFor, Refusal, referenceTo, type WithSpec } from "./workloads.ts";
import type { World } from "./world.ts";

type Subject = WithSpec<StatefulSet>;
type Volume = NonNullable<NonNullable<Pod["spec"]>["volumes"]>[number];
type ClaimTemplate = NonNullable<Subject["spec"]["volumeClaimTemplates"]>[number];

function nameOf(template: ClaimTemplate, pod: string): string {
  return `${template.metadata?.name}-${pod}`;
}

export function claimVolumes({ spec }: Subject, pod: string): Volume[] {
  return (spec.volumeClaimTemplates ?? []).map((template) => ({
    name: template.metadata?.name ?? "",
    persistentVolumeClaim: { claimName: nameOf(template, pod) },
  }));
}

/** It throws while a claim is on its way out, because a new pod would hold that up for ever. */
export async function createClaims(set: Subject, pod: string, existing: Pod | undefined, world: World): Promise<void> {
  const { namespace } = set.metadata;
  for (const template of set.spec.volumeClaimTemplates ?? []) {
    const name = nameOf(template, pod);
    const stored = world.get(PersistentVolumeClaim, { namespace, name });
    const isOfEarlierPod = stored?.metadata.ownerReferences?.some(
      (owner) => owner.kind === "Pod" && owner.name === pod && owner.uid !== existing?.metadata.uid,
    );
    if (stored?.metadata.deletionTimestamp || isOfEarlierPod) throw new Refusal(`Claim ${name} is being deleted.`);
    if (stored) continue;
    const { labels, annotations, finalizers } = template.metadata ?? {};
    const metadata = {
      name,
      namespace,
      annotations,
      finalizers,
      labels: { ...labels, ...set.spec.selector.matchLabels },
    };
    await createFor(world, set, PersistentVolumeClaim, { metadata, spec: template.spec });
  }
}

/** Gives a pod's claims the owner that the retention policy asks for. The garbage collector does the rest. */
export async function applyRetention(set: Subject, pod: Pod, isScaledAway: boolean, world: World): Promise<void> {
  const { whenDeleted, whenScaled } = set.spec.persistentVolumeClaimRetentionPolicy ?? {};
  const wanted = isScaledAway && whenScaled === "Delete" ? [pod] : whenDeleted === "Delete" ? [set] : [];
  const namesake = (owner: OwnerReference): Pod | Subject | undefined =>
    [set, pod].find(({ kind, metadata }) => owner.kind === kind && owner.name === metadata.name);
  for (const template of set.spec.volumeClaimTemplates ?? []) {
    const key = { namespace: set.metadata.namespace, name: nameOf(template, pod.metadata.name) };
    const claim = world.get(PersistentVolumeClaim, key);
    const owners = claim?.metadata.ownerReferences ?? [];
    // A claim that still names an earlier set or pod is the garbage collector's.
    if (!claim || owners.some((owner) => (namesake(owner)?.metadata.uid ?? owner.uid) !== owner.uid)) continue;
    const others = owners.filter((owner) => !namesake(owner));
    const ownerReferences = others.some(({ controller }) => controller)
      ? others
      : [...others, ...wanted.map(referenceTo)];
    if (canonicalJson(ownerReferences) !== canonicalJson(owners))
      await editMetadata(world, PersistentVolumeClaim, claim, { ownerReferences });
  }
}
