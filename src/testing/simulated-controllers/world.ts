// Every object of the cluster, as the simulated controllers see it. A read shows their own writes at once.
import type { Clock } from "../../base/clock.ts";
import { silentLogger } from "../../base/logger.ts";
import { abortScope } from "../../base/signals.ts";
import { Caches } from "../../cache/caches.ts";
import type { Informer } from "../../cache/informer.ts";
import { OwnWrites } from "../../cache/own-writes.ts";
import { type Index, queryFor } from "../../cache/query.ts";
import type { Change } from "../../cache/store.ts";
import { type ApiRequest, type Backend, isWrite } from "../../client/backend.ts";
import { Client } from "../../client/client.ts";
import { groupOf, type Kind, type ObjectOf, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey, type OwnerReference } from "../../object/metadata.ts";
import { type LabelSelector, requirementsOf } from "../../object/selector.ts";
import type { Item } from "../garbage.ts";

interface Followed {
  readonly kind: Kind;
  readonly caches: Caches;
  readonly informer: Informer;
  stop(): void;
}

/** By the prefix, `verify` and others tell what Kubernetes wrote from what an operator did. */
const FIELD_MANAGER = "kube-simulated-controllers";

const BY_OWNER: Index = {
  name: "owner",
  valuesOf: ({ metadata }) => metadata.ownerReferences?.map(({ uid }) => uid) ?? [],
};

export class World {
  /** Its reads go to the server. */
  readonly client: Client;
  readonly #backend: Backend;
  readonly #clock: Clock;
  readonly #signal: AbortSignal;
  readonly #onChange: (kind: Kind, change: Change) => void;
  readonly #followed = new Map<string, Followed>();

  constructor(backend: Backend, clock: Clock, signal: AbortSignal, onChange: (kind: Kind, change: Change) => void) {
    this.#backend = backend;
    this.#clock = clock;
    this.#signal = signal;
    this.#onChange = onChange;
    const send = (request: ApiRequest): Promise<unknown> => this.#send({ ...request, signal });
    this.client = new Client({ send, watch: (request) => backend.watch(request) }, { fieldManager: FIELD_MANAGER });
  }

  get kinds(): Kind[] {
    return [...this.#followed.values()].map(({ kind }) => kind);
  }

  /** Whether every kind has been listed. One that cannot be, as when its conversion is down, holds nobody up. */
  get isComplete(): boolean {
    return [...this.#followed.values()].every(({ informer }) => informer.synced || informer.problem);
  }

  /** Resolves once the kind has been listed, or the signal has aborted. */
  async follow(kind: Kind, metadataOnly: boolean): Promise<void> {
    if (this.#followed.get(resourceName(kind))?.kind.apiVersion === kind.apiVersion) return;
    this.forget(kind);
    const { signal, abort } = abortScope(this.#signal);
    const caches = new Caches(this.#backend, silentLogger, this.#clock, signal);
    const informer = caches.informer({ kind, metadataOnly });
    informer.onChange((change) => this.#onChange(kind, change));
    this.#followed.set(resourceName(kind), { kind, caches, informer, stop: abort });
    await caches.start().catch(() => {});
  }

  /** Its objects are reported as deleted, since the watch may not have come that far. */
  forget(kind: Kind): void {
    const objects = this.list(kind);
    this.#followed.get(resourceName(kind))?.stop();
    this.#followed.delete(resourceName(kind));
    for (const previous of objects) this.#onChange(kind, { previous, source: "list" });
  }

  kindNamed(resource: string): Kind | undefined {
    return this.#followed.get(resource)?.kind;
  }

  kindOf({ apiVersion, kind }: OwnerReference): Kind | undefined {
    return this.kinds.find((each) => each.kind === kind && each.group === groupOf(apiVersion));
  }

  get<K extends Kind>(kind: K, { name, namespace }: ObjectKey): ObjectOf<K> | undefined {
    const key = kind.scope === "Cluster" ? name : keyOf({ name, namespace });
    return this.#followed.get(resourceName(kind))?.informer.store.get(key);
  }

  list<K extends Kind>(kind: K, namespace?: string, labels?: LabelSelector): ObjectOf<K>[] {
    const query = queryFor(kind.scope === "Cluster" ? undefined : namespace, requirementsOf(labels));
    return this.#followed.get(resourceName(kind))?.informer.store.list(query) ?? [];
  }

  ownedBy<K extends Kind>(kind: K, { metadata }: KubeObject): ObjectOf<K>[] {
    return this.#followed.get(resourceName(kind))?.informer.store.list({ index: BY_OWNER, value: metadata.uid }) ?? [];
  }

  dependentsOf(owner: KubeObject): Item[] {
    return this.kinds.flatMap((kind) => this.ownedBy(kind, owner).map((object) => ({ kind, object })));
  }

  /** The object with this uid. The cache may be behind, so only the server can say that there is none. */
  async find<K extends Kind>(kind: K, key: ObjectKey, uid: string): Promise<ObjectOf<K> | undefined> {
    const cached = this.get(kind, key);
    const object = cached?.metadata.uid === uid ? cached : await this.client.get(kind, key);
    return object?.metadata.uid === uid ? object : undefined;
  }

  #send(request: ApiRequest): Promise<unknown> {
    const caches = this.#followed.get(resourceName(request.kind))?.caches;
    if (!caches || !isWrite(request)) return this.#backend.send(request);
    return new OwnWrites().send({ name: "", backend: this.#backend, caches }, request, () => {});
  }
}
