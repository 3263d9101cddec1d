import type { Change } from "../../cache/store.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject, OwnerReference } from "../../object/metadata.ts";
import { collectionSteps, finalizationSteps, type Item, type OwnerState, type Step, stateOf } from "../garbage.ts";
import { editMetadata, lookAgainSoon, type Run } from "./stand-in.ts";
import type { World } from "./world.ts";

const UNKNOWN_KIND_RETRY_MS = 2000;

/** The objects that the collector must look at after a change. */
export function concernedBy(world: World, kind: Kind, { previous, current }: Change): Item[] {
  const items: Item[] = [];
  if (current?.metadata.ownerReferences || current?.metadata.deletionTimestamp) items.push({ kind, object: current });
  // A list can show that another object has taken the name.
  if (previous && previous.metadata.uid !== current?.metadata.uid) items.push(...world.dependentsOf(previous));
  if (current?.metadata.deletionTimestamp) items.push(...world.dependentsOf(current));
  for (const owner of previous?.metadata.ownerReferences ?? []) {
    const kind = world.kindOf(owner);
    const object = kind && world.get(kind, { name: owner.name, namespace: previous?.metadata.namespace });
    if (kind && object?.metadata.deletionTimestamp) items.push({ kind, object });
  }
  return items;
}

export async function collectGarbage(item: Item, run: Run): Promise<void> {
  const { world } = run;
  for (const step of await stepsFor(item, run)) {
    const { kind, object } = step.item;
    // Only the version that was judged: the object may have been given a new owner since.
    const { resourceVersion } = object.metadata;
    if (step.do === "edit") await editMetadata(world, kind, object, step.metadata);
    else await world.client.delete(kind, object, { resourceVersion, propagationPolicy: step.policy });
  }
}

async function stepsFor(item: Item, run: Run): Promise<Step<KubeObject>[]> {
  const { world } = run;
  const { deletionTimestamp, ownerReferences = [] } = item.object.metadata;
  if (deletionTimestamp) {
    if (world.isComplete) return finalizationSteps(item, world.dependentsOf(item.object));
    // Some dependents may be of a kind that has only just been installed.
    lookAgainSoon(run);
    return [];
  }
  const states = new Map<OwnerReference, OwnerState>();
  for (const owner of ownerReferences) states.set(owner, await lookUp(owner, item, run));
  const hasDependents = (): boolean => world.dependentsOf(item.object).length > 0;
  return collectionSteps(item, (owner) => states.get(owner) as OwnerState, hasDependents);
}

async function lookUp(owner: OwnerReference, dependent: Item, run: Run): Promise<OwnerState> {
  const kind = run.world.kindOf(owner);
  if (!kind) run.hasCome(Date.now() + UNKNOWN_KIND_RETRY_MS);
  const { namespace } = dependent.object.metadata;
  // A reference does not name a namespace, so a cluster-scoped object cannot find a namespaced owner.
  if (!kind || (kind.scope === "Namespaced" && !namespace)) return "present";
  const found = await run.world.find(kind, { name: owner.name, namespace }, owner.uid);
  return found ? stateOf(found) : "gone";
}
