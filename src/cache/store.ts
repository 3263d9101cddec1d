// The objects of one informer, with their indexes.
//
// Invariants:
// 1. Reads see the later of what the watch has delivered and what this process has written (see `own-writes.ts`).
// 2. Changes are reported in the watch's order alone, so a write of ours never hides an edit that preceded it.
// 3. Every index agrees with what reads see.
// 4. A write's receipt is kept until the watch has passed that write, and no longer.
import { isDeepStrictEqual } from "node:util";
import { MultiMap } from "../base/multi-map.ts";
import type { WatchEvent } from "../client/backend.ts";
import { isNewer, type KubeObject, keyOf } from "../object/metadata.ts";
import { type Index, passesFilters, type Query } from "./query.ts";

export interface Change {
  readonly previous?: KubeObject;
  readonly current?: KubeObject;
  /** A list can fold several edits into one change; a watch event is exactly one. */
  readonly source: "first-list" | "list" | "watch";
  /** The writes of ours to this object that were pending when the event came. It may be the echo of one of them. */
  readonly receipts?: readonly Receipt[];
}

/** What `own-writes.ts` needs to recognise the watch event that a write causes. */
export interface Receipt {
  readonly writer: object;
  readonly uid: string | undefined;
  /** Undefined if the write removed the object. */
  readonly version: string | undefined;
  readonly mask: unknown;
}

/** Our writes to one object that the watch has not delivered yet. */
interface Pending {
  /** What the watch last said of the key. */
  observed: KubeObject | undefined;
  receipts: Receipt[];
  /** The version of the latest of them. */
  readonly version: string;
  /** A deletion's reply has no version of its own, so it is pending until this uid has gone. */
  readonly deletedUid?: string;
}

export class Store {
  readonly #objects = new Map<string, KubeObject>();
  readonly #pending = new Map<string, Pending>();
  readonly #indexes = new Map<string, { index: Index; keys: MultiMap<string, string> }>();
  #version = "";

  /** How far the watch has come. Empty before the first list. */
  get version(): string {
    return this.#version;
  }

  get(key: string): KubeObject | undefined {
    return this.#objects.get(key);
  }

  list(query: Query): KubeObject[] {
    const objects: KubeObject[] = [];
    for (const key of this.#index(query.index).get(query.value)) {
      const object = this.#objects.get(key) as KubeObject;
      if (passesFilters(query, object)) objects.push(object);
    }
    return objects;
  }

  isPending(key: string): boolean {
    return this.#pending.has(key);
  }

  observe({ type, object }: WatchEvent): Change | undefined {
    this.#version = object.metadata.resourceVersion;
    if (type === "BOOKMARK") return void this.#settleAll();
    const key = keyOf(object.metadata);
    const current = type === "DELETED" ? undefined : object;
    const pending = this.#pending.get(key);
    const receipts = pending?.receipts;
    if (pending)
      pending.receipts = pending.receipts.filter(({ version }) => !version || isNewer(version, this.#version));
    const previous = this.#setObserved(key, current);
    return { previous: current ? previous : (previous ?? object), current, source: "watch", receipts };
  }

  /** Takes a whole list, and reports how it differs from what was known, missed deletions included. */
  replace(objects: ReadonlyMap<string, KubeObject>, version: string): Change[] {
    const source = this.#version ? "list" : "first-list";
    // Versions go back only when etcd was restored, and our pending writes are lost with the rest.
    const restored = isNewer(this.#version, version);
    this.#version = version;
    const changes: Change[] = [];
    for (const key of new Set([...this.#objects.keys(), ...this.#pending.keys(), ...objects.keys()])) {
      const current = objects.get(key);
      const shown = this.#objects.get(key);
      if (restored) this.#dropPending(key);
      const previous = this.#setObserved(key, current);
      if (differ(previous, current)) changes.push({ previous, current, source });
      // A write of ours was undone before any event showed it, and its writer has to be told.
      else if (differ(shown, this.#objects.get(key))) changes.push({ previous: shown, current, source });
    }
    return changes;
  }

  /** Records the reply to a write. `object` is undefined when the write took it out of this store's selectors. */
  wrote(key: string, version: string, object: KubeObject | undefined, receipt?: Receipt): void {
    if (!isNewer(version, this.#version)) return;
    const pending = this.#pending.get(key);
    const isLatest = !pending || isNewer(version, pending.version);
    if (isLatest && (object || this.#objects.has(key))) this.#showPending(key, object, version);
    if (receipt) this.#pending.get(key)?.receipts.push(receipt);
  }

  /** Holds more or less of the version that the watch last delivered. That is no change, and is not reported. */
  restate(object: KubeObject): void {
    const key = keyOf(object.metadata);
    if (this.#observed(key)?.metadata.resourceVersion === object.metadata.resourceVersion)
      this.#setObserved(key, object);
  }

  /** Records the reply to a deletion. */
  deleted(key: string, uid: string | undefined, receipt?: Receipt): void {
    const metadata = this.#objects.get(key)?.metadata;
    if (!metadata || (uid && metadata.uid !== uid)) return;
    this.#showPending(key, undefined, metadata.resourceVersion, metadata.uid);
    if (receipt) this.#pending.get(key)?.receipts.push(receipt);
  }

  #showPending(key: string, object: KubeObject | undefined, version: string, deletedUid?: string): void {
    const receipts = this.#pending.get(key)?.receipts ?? [];
    this.#pending.set(key, { observed: this.#observed(key), receipts, version, deletedUid });
    this.#show(key, object);
  }

  #observed(key: string): KubeObject | undefined {
    const pending = this.#pending.get(key);
    return pending ? pending.observed : this.#objects.get(key);
  }

  #setObserved(key: string, object: KubeObject | undefined): KubeObject | undefined {
    const previous = this.#observed(key);
    const pending = this.#pending.get(key);
    if (pending) {
      pending.observed = object;
      this.#settle(key, pending);
    } else {
      this.#show(key, object);
    }
    return previous;
  }

  #settleAll(): void {
    for (const [key, pending] of this.#pending) this.#settle(key, pending);
  }

  #settle(key: string, { version, deletedUid, observed }: Pending): void {
    if (isNewer(version, this.#version) || (deletedUid && observed?.metadata.uid === deletedUid)) return;
    this.#dropPending(key);
  }

  #dropPending(key: string): void {
    this.#show(key, this.#observed(key));
    this.#pending.delete(key);
  }

  #show(key: string, object: KubeObject | undefined): void {
    const old = this.#objects.get(key);
    for (const { index, keys } of this.#indexes.values()) {
      if (old) for (const value of index.valuesOf(old)) keys.delete(value, key);
      if (object) for (const value of index.valuesOf(object)) keys.add(value, key);
    }
    if (object) this.#objects.set(key, object);
    else this.#objects.delete(key);
  }

  /** Built on first use, so an index that nobody asks costs nothing. */
  #index(index: Index): MultiMap<string, string> {
    const known = this.#indexes.get(index.name);
    if (known) return known.keys;
    const keys = new MultiMap<string, string>();
    for (const [key, object] of this.#objects) for (const value of index.valuesOf(object)) keys.add(value, key);
    this.#indexes.set(index.name, { index, keys });
    return keys;
  }
}

/** After a restore of etcd, one version can stand for two different objects. */
function differ(a: KubeObject | undefined, b: KubeObject | undefined): boolean {
  return a?.metadata.resourceVersion !== b?.metadata.resourceVersion || !isDeepStrictEqual(a, b);
}
