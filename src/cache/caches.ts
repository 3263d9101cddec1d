import type { Clock } from "../base/clock.ts";
import type { Logger } from "../base/logger.ts";
import { MultiMap } from "../base/multi-map.ts";
import { abortScope, unlessAborted } from "../base/signals.ts";
import type { Backend } from "../client/backend.ts";
import type { Kind } from "../object/kind.ts";
import { keyOf, type ObjectKey } from "../object/metadata.ts";
import { Informer } from "./informer.ts";
import type { Selection } from "./selection.ts";
import { WatchHealth } from "./watch-health.ts";

/** Each followed object costs the API server a watch. */
const MOST_FOLLOWED_OBJECTS = 100;

export function kindId({ apiVersion, kind }: Kind): string {
  return `${apiVersion}/${kind}`;
}

/** A cluster, and our caches of it. */
export interface CachedCluster {
  /** Empty for the operator's own cluster. */
  readonly name: string;
  /** Tells apart further connections to that cluster, which have caches and perhaps a user of their own. */
  readonly purpose?: string;
  readonly backend: Backend;
  readonly caches: Caches;
}

/** One object in one cluster. */
export interface Place {
  readonly connection: CachedCluster;
  readonly kind: Kind;
  readonly key: ObjectKey;
}

export function placeId({ connection, kind, key }: Place): string {
  return `${connection.name}|${kindId(kind)}|${keyOf(key)}`;
}

/** One cluster's informers, shared by all who ask for the same selection. They stop when the signal aborts. */
export class Caches {
  readonly health: WatchHealth;
  readonly #backend: Backend;
  readonly #clock: Clock;
  readonly #signal: AbortSignal;
  readonly #informers = new Map<string, Informer>();
  readonly #byKind = new MultiMap<string, Informer>();
  readonly #started = new Set<Informer>();
  #followed = 0;

  constructor(backend: Backend, log: Logger, clock: Clock, signal: AbortSignal) {
    this.#backend = backend;
    this.#clock = clock;
    this.#signal = signal;
    this.health = new WatchHealth(() => [...this.#started], log, clock);
  }

  informer(selection: Selection): Informer {
    const id = JSON.stringify({ ...selection, kind: kindId(selection.kind) });
    const informer = this.#informers.get(id) ?? new Informer(this.#backend, selection, this.#clock);
    this.#informers.set(id, informer);
    this.#byKind.add(kindId(selection.kind), informer);
    return informer;
  }

  /** Starts the informers that are not running yet, and resolves when all have listed. */
  async start(): Promise<void> {
    for (const informer of this.#informers.values()) {
      if (this.#started.has(informer)) continue;
      this.#started.add(informer);
      void informer.run(this.#signal, {
        onProblem: () => this.health.update(),
        onRestore: () => this.health.restored(informer),
      });
    }
    await this.#forAll((informer) => informer.whenSynced());
  }

  /** Like `start`, but resolves with a problem as soon as there is one. The informers go on trying. */
  startOrFail(): Promise<Error | undefined> {
    if (this.problem) return Promise.resolve(this.problem);
    return new Promise((resolve) => {
      const finish = (problem?: Error): void => {
        stopListening();
        resolve(problem);
      };
      const stopListening = this.health.onChange((healthy) => healthy || finish(this.problem));
      this.start().then(() => finish(), finish);
    });
  }

  /** Why some watch is not running. */
  get problem(): Error | undefined {
    return [...this.#started].find(({ problem }) => problem)?.problem?.error;
  }

  catchUp(): Promise<void> {
    return this.#forAll((informer) => informer.catchUp());
  }

  informersOf(kind: Kind): ReadonlySet<Informer> {
    return this.#byKind.get(kindId(kind));
  }

  /**
   * Watches one object that no informer covers, and calls back whenever it is not at `version` (undefined: absent).
   * Returns a function that stops, or undefined when too many are followed already.
   */
  follow(kind: Kind, key: ObjectKey, version: string | undefined, onChange: () => void): (() => void) | undefined {
    if (this.#followed >= MOST_FOLLOWED_OBJECTS) return undefined;
    this.#followed += 1;
    const selection = { kind, namespace: key.namespace, fields: { "metadata.name": key.name }, metadataOnly: true };
    const informer = new Informer(this.#backend, selection, this.#clock);
    const compare = (): void => {
      if (informer.store.get(keyOf(key))?.metadata.resourceVersion !== version) onChange();
    };
    informer.onChange(compare);
    void informer.whenSynced().then(compare);
    const following = abortScope(this.#signal);
    void informer.run(following.signal);
    return () => {
      this.#followed -= 1;
      following.abort();
    };
  }

  async #forAll(wait: (informer: Informer) => Promise<void>): Promise<void> {
    await unlessAborted(Promise.all([...this.#started].map(wait)), this.#signal);
  }
}
