// A read is a subscription: whatever a resource's last run read wakes that resource when it changes.
import { MultiMap } from "../../base/multi-map.ts";
import { type Place, placeId } from "../../cache/caches.ts";
import { type Index, passesFilters, type Query } from "../../cache/query.ts";
import type { KubeObject } from "../../object/metadata.ts";

interface Read {
  readonly resource: string;
  readonly query: Query;
}

/** The subscriptions to one kind, indexed so that a change finds its readers without a scan. */
export class Readers {
  readonly #byIndex = new Map<string, { readonly index: Index; readonly reads: MultiMap<string, Read> }>();

  /** Returns a function that cancels the subscription. */
  add(resource: string, query: Query): () => void {
    const { index, value } = query;
    const entry = this.#byIndex.get(index.name) ?? { index, reads: new MultiMap<string, Read>() };
    this.#byIndex.set(index.name, entry);
    const read = { resource, query };
    entry.reads.add(value, read);
    return () => entry.reads.delete(value, read);
  }

  has(object: KubeObject): boolean {
    return !this.of(object).next().done;
  }

  /** The resources whose last runs asked for this object. */
  *of(object: KubeObject): Generator<string> {
    for (const { index, reads } of this.#byIndex.values()) {
      for (const value of index.valuesOf(object)) {
        for (const { resource, query } of reads.get(value)) if (passesFilters(query, object)) yield resource;
      }
    }
  }
}

/** An object that a run read from the server because no cache covers it. `version` is undefined if it was absent. */
interface Sighting extends Place {
  readonly version: string | undefined;
}

/** The subscriptions of one resource. Each run replaces those of the run before. */
export class Subscriptions {
  /** Lets go of the watches of `ctx.applyManifests`, which outlast a run. */
  onCancelAll: (() => void) | undefined;
  #cancels: (() => void)[] = [];
  // Most resources read nothing outside the caches, so these two maps are made on first use.
  #sighted: Map<string, Sighting> | undefined;
  #watched: Map<string, Sighting & { stop(): void }> | undefined;

  beginRun(): void {
    for (const cancel of this.#cancels) cancel();
    this.#cancels = [];
    this.#sighted = undefined;
  }

  /** Keeps a subscription until the next run begins. */
  add(cancel: () => void): void {
    this.#cancels.push(cancel);
  }

  /** Notes an object that no cache would see change. It gets a watch of its own when the run ends. */
  addUncached(place: Place, version: string | undefined): void {
    this.#sighted ??= new Map();
    this.#sighted.set(placeId(place), { ...place, version });
  }

  removeUncached(place: Place): void {
    this.#sighted?.delete(placeId(place));
  }

  /** Such a watch wakes the resource on any version but the last one seen, so the run's own write must count as seen. */
  wrote(place: Place, version: string | undefined): void {
    if (this.#sighted?.has(placeId(place))) this.addUncached(place, version);
  }

  /** Whether an earlier run found this object outside the caches. */
  knownToExist(place: Place): boolean {
    return this.#watched?.get(placeId(place))?.version !== undefined;
  }

  /** Watches exactly the uncached objects that this run read. Returns false if there was no room for some of them. */
  watchUncached(wake: (cause: string) => void): boolean {
    for (const [id, { version, connection, stop }] of this.#watched ?? []) {
      const sighting = this.#sighted?.get(id);
      if (sighting && sighting.version === version && sighting.connection === connection) continue;
      stop();
      this.#watched?.delete(id);
    }
    for (const [id, sighting] of this.#sighted ?? []) {
      this.#watched ??= new Map();
      if (this.#watched.has(id)) continue;
      const onChange = (): void => wake(`${sighting.kind.kind} ${sighting.key.name} changed`);
      const stop = sighting.connection.caches.follow(sighting.kind, sighting.key, sighting.version, onChange);
      if (!stop) return false;
      this.#watched.set(id, { ...sighting, stop });
    }
    return true;
  }

  cancelAll(): void {
    this.beginRun();
    this.watchUncached(() => {});
    this.onCancelAll?.();
  }
}
