// Finalizers, and the garbage collector.

import { jsonCopy } from "../../base/json.ts";
import type { Kind } from "../../object/kind.ts";
import type { Metadata, OwnerReference } from "../../object/metadata.ts";
import {
  collectionSteps,
  FOREGROUND,
  finalizationSteps,
  type Item,
  ORPHAN,
  type OwnerState,
  type Step,
  stateOf,
} from "../garbage.ts";
import { releaseRemoved } from "./managed-fields.ts";
import { normalize } from "./normalize.ts";
import { type Change, type Store, type StoredObject, withMetadata } from "./store.ts";

const FINALIZER_OF: Readonly<Record<string, string>> = { Foreground: FOREGROUND, Orphan: ORPHAN };

/** Stores the object, or removes it if it is being deleted and its last finalizer has gone. */
export function save(store: Store, kind: Kind, object: StoredObject): StoredObject {
  const { deletionTimestamp, finalizers } = object.metadata;
  if (!deletionTimestamp || finalizers?.length) return store.put(kind, object);
  store.remove(kind, object.metadata);
  return object;
}

/** Without a policy, the object's finalizers say what becomes of its dependents. */
export function startDeletion(store: Store, kind: Kind, object: StoredObject, policy?: string): StoredObject {
  const { deletionTimestamp, generation, finalizers: present = [] } = object.metadata;
  const wanted = policy && FINALIZER_OF[policy];
  const kept = present.filter((name) => !policy || name === wanted || (name !== FOREGROUND && name !== ORPHAN));
  const finalizers = [...new Set(wanted ? [...kept, wanted] : kept)];
  if (deletionTimestamp && String(finalizers) === String(present)) return object;
  const mark = deletionTimestamp
    ? {}
    : { deletionTimestamp: store.timestamp, deletionGracePeriodSeconds: 0, generation: generation && generation + 1 };
  return save(store, kind, jsonCopy(withMetadata(object, { ...mark, finalizers })));
}

type Node = Item<StoredObject>;

/** Acts only on owners that it has seen: it cannot tell a made-up owner from one of a kind that is not installed. */
export class GarbageCollector {
  readonly #store: Store;
  // All by uid.
  readonly #nodes = new Map<string, Node>();
  readonly #dependents = new Map<string, Set<string>>();
  readonly #gone = new Set<string>();
  readonly #pending = new Set<string>();

  constructor(store: Store) {
    this.#store = store;
    store.listeners.add((kind, change) => this.#observe(kind, change));
  }

  /** Works until nothing is left to do. */
  run(): void {
    for (const uid of this.#pending) {
      this.#pending.delete(uid);
      const node = this.#nodes.get(uid);
      for (const step of node ? this.#stepsFor(node) : []) {
        if (step.do === "edit") this.#edit(step.item, step.metadata);
        else startDeletion(this.#store, step.item.kind, step.item.object, step.policy);
      }
    }
  }

  #observe(kind: Kind, { before, after }: Change): void {
    const { uid } = ((after ?? before) as StoredObject).metadata;
    // Dependents come first: they must be dealt with before their owner stops waiting for them.
    if (!after || after.metadata.deletionTimestamp) {
      for (const dependent of this.#dependentsOf(uid)) this.#pending.add(dependent);
    }
    for (const owner of before?.metadata.ownerReferences ?? []) {
      this.#dependentsOf(owner.uid).delete(uid);
      this.#pending.add(owner.uid);
    }
    for (const owner of after?.metadata.ownerReferences ?? []) this.#dependentsOf(owner.uid).add(uid);
    if (after) {
      this.#nodes.set(uid, { kind, object: after });
      this.#pending.add(uid);
    } else {
      this.#nodes.delete(uid);
      this.#gone.add(uid);
    }
  }

  #stepsFor(node: Node): Step<StoredObject>[] {
    const { uid, deletionTimestamp } = node.object.metadata;
    const dependents = this.#dependentsOf(uid);
    if (deletionTimestamp)
      return finalizationSteps(
        node,
        [...dependents].map((each) => this.#nodes.get(each) as Node),
      );
    return collectionSteps(
      node,
      (owner) => this.#stateOf(owner),
      () => dependents.size > 0,
    );
  }

  #stateOf({ uid }: OwnerReference): OwnerState {
    if (this.#gone.has(uid)) return "gone";
    const owner = this.#nodes.get(uid);
    return owner ? stateOf(owner.object) : "present";
  }

  #edit({ kind, object }: Node, metadata: Partial<Metadata>): void {
    save(this.#store, kind, jsonCopy(releaseRemoved(kind, object, normalize(kind, withMetadata(object, metadata)))));
  }

  #dependentsOf(uid: string): Set<string> {
    const dependents = this.#dependents.get(uid) ?? new Set();
    this.#dependents.set(uid, dependents);
    return dependents;
  }
}
