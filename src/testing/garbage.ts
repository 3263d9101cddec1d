// What a garbage collector does about one object. Pure: the in-memory server and the simulated controllers carry it out.
import type { Kind } from "../object/kind.ts";
import type { KubeObject, Metadata, OwnerReference } from "../object/metadata.ts";

export const FOREGROUND = "foregroundDeletion";
export const ORPHAN = "orphan";

export interface Item<T extends KubeObject = KubeObject> {
  readonly kind: Kind;
  readonly object: T;
}

export type Step<T extends KubeObject> =
  | { readonly do: "edit"; readonly item: Item<T>; readonly metadata: Partial<Metadata> }
  | { readonly do: "delete"; readonly item: Item<T>; readonly policy: "Background" | "Foreground" | "Orphan" };

/** `waiting`: it is being deleted in the foreground. An owner of which nothing can be known is `present`. */
export type OwnerState = "present" | "waiting" | "gone";

export function stateOf({ metadata }: KubeObject): OwnerState {
  return metadata.deletionTimestamp && metadata.finalizers?.includes(FOREGROUND) ? "waiting" : "present";
}

/** For an object that is not being deleted. */
export function collectionSteps<T extends KubeObject>(
  item: Item<T>,
  stateOfOwner: (owner: OwnerReference) => OwnerState,
  hasDependents: () => boolean,
): Step<T>[] {
  const { ownerReferences: owners = [], finalizers = [] } = item.object.metadata;
  const present = owners.filter((owner) => stateOfOwner(owner) === "present");
  if (present.length === owners.length) return [];
  if (present.length > 0) return [{ do: "edit", item, metadata: { ownerReferences: present } }];
  const cascades = owners.some((owner) => stateOfOwner(owner) === "waiting") && hasDependents();
  const own = finalizers.includes(ORPHAN) ? "Orphan" : finalizers.includes(FOREGROUND) ? "Foreground" : "Background";
  return [{ do: "delete", item, policy: cascades ? "Foreground" : own }];
}

/** For an object that is being deleted. A step must not be taken unless those before it have succeeded. */
export function finalizationSteps<T extends KubeObject>(item: Item<T>, dependents: readonly Item<T>[]): Step<T>[] {
  const { uid, finalizers = [] } = item.object.metadata;
  const finalizer = [ORPHAN, FOREGROUND].find((name) => finalizers.includes(name));
  if (!finalizer) return [];
  const ownersOf = ({ object }: Item<T>): readonly OwnerReference[] => object.metadata.ownerReferences ?? [];
  const release: Step<T> = { do: "edit", item, metadata: { finalizers: finalizers.filter((f) => f !== finalizer) } };
  if (finalizer === FOREGROUND)
    return dependents.flatMap(ownersOf).some((owner) => owner.uid === uid && owner.blockOwnerDeletion) ? [] : [release];
  const orphanings = dependents.map((dependent): Step<T> => {
    const ownerReferences = ownersOf(dependent).filter((owner) => owner.uid !== uid);
    return { do: "edit", item: dependent, metadata: { ownerReferences } };
  });
  return [...orphanings, release];
}
