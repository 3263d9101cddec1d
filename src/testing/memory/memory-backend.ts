import { type Clock, systemClock } from "../../base/clock.ts";
import { jsonCopy } from "../../base/json.ts";
import { type ApiRequest, type Backend, isWrite, type WatchEvent } from "../../client/backend.ts";
import { Client, type ClientDefaults } from "../../client/client.ts";
import type { Pod } from "../../kinds/core.ts";
import { isCrd } from "../../kinds/defined-kinds.ts";
import { resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { hasStatus } from "./built-in.ts";
import { GarbageCollector, startDeletion } from "./deletion.ts";
import { discovery, establishCrds, isUnusedCrd } from "./discovery.ts";
import { spendDisruption } from "./pods.ts";
import { checkApiVersion, openWatch, present, selectionOf } from "./reads.ts";
import { badRequest, notFound, notModelled } from "./refusals.ts";
import { Store, type StoredObject } from "./store.ts";
import { apply, checkUid, checkVersion, create, patch, update } from "./writes.ts";

interface DeleteBody {
  readonly propagationPolicy?: string;
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string };
}

interface Listing {
  readonly resourceVersion: string;
  readonly objects: readonly StoredObject[];
}

const MODELLED_PARAMETERS = new Set([
  ...["labelSelector", "fieldSelector", "limit", "continue", "resourceVersion", "allowWatchBookmarks"],
  ...["fieldManager", "fieldValidation", "force", "dryRun"],
]);
// Deleting one of these deletes other objects, through controllers that are not here.
const CONTAINERS = ["namespaces", "customresourcedefinitions.apiextensions.k8s.io"];

/** An API server without I/O or timers. A request has had its whole effect, garbage collection too, on its reply. */
export class MemoryBackend implements Backend {
  /** Every request so far, refused ones included, oldest first. */
  readonly requests: ApiRequest[] = [];
  readonly #store: Store;
  readonly #collector: GarbageCollector;
  /** What is left of each paged list. A `continue` token is an index here. */
  readonly #listings: Listing[] = [];

  constructor(clock: Clock = systemClock) {
    this.#store = new Store(clock);
    this.#collector = new GarbageCollector(this.#store);
  }

  /** The version of the latest change to any object. */
  get resourceVersion(): string {
    return this.#store.version;
  }

  async send(sent: ApiRequest): Promise<unknown> {
    const request = this.#receive(sent);
    if (request.path) return discovery(this.#store, request);
    const reply = this.#answer(request);
    if (isWrite(request) && isCrd(request.kind)) establishCrds(this.#store);
    this.#collector.run();
    return reply;
  }

  async watch(request: ApiRequest): Promise<AsyncIterable<WatchEvent>> {
    return openWatch(this.#store, this.#receive(request));
  }

  #receive(sent: ApiRequest): ApiRequest {
    sent.signal?.throwIfAborted();
    sent.beforeSend?.();
    const { kind, verb, subresource, query = {} } = sent;
    const namespace = kind.scope === "Cluster" ? undefined : sent.namespace;
    const request = { ...sent, namespace, body: sent.body === undefined ? undefined : jsonCopy(sent.body) };
    this.requests.push(request);
    const isStatus = subresource === "status" && hasStatus(kind) && ["get", "update", "patch"].includes(verb);
    const isEviction = subresource === "eviction" && resourceName(kind) === "pods" && verb === "create";
    if (subresource && !isStatus && !isEviction) {
      throw notModelled(request, `the subresource "${subresource}" of a ${kind.kind}`);
    }
    const isDeletion = verb === "delete" || verb === "deletecollection";
    for (const [name, value] of Object.entries(query)) {
      const isModelled = MODELLED_PARAMETERS.has(name) && !(isDeletion && name === "dryRun");
      if (!isModelled && value !== undefined && value !== "") throw notModelled(request, `the parameter "${name}"`);
    }
    if (isDeletion && CONTAINERS.includes(resourceName(kind)) && !isUnusedCrd(this.#store, request))
      throw notModelled(request, `deleting a ${kind.kind}`);
    if (kind.scope === "Namespaced" && !namespace && verb !== "list" && verb !== "watch") {
      throw badRequest(request, `a ${kind.kind} needs a namespace`);
    }
    return request;
  }

  #answer(request: ApiRequest): unknown {
    switch (request.verb) {
      case "get":
        return present(request, this.#existing(request));
      case "list":
        return this.#list(request);
      case "watch":
        throw new TypeError("A watch goes through watch(), not send().");
      case "create":
        if (request.subresource) return this.#evict(request, this.#existing(request));
        return present(request, create(this.#store, request));
      case "update":
        return present(request, update(this.#store, request, this.#existing(request)));
      case "patch":
        if (request.patchType === "apply") return present(request, apply(this.#store, request, this.#find(request)));
        return present(request, patch(this.#store, request, this.#existing(request)));
      case "delete":
        return this.#delete(request, this.#existing(request));
      case "deletecollection":
        return { items: this.#select(request).map((object) => this.#delete(request, object)) };
    }
  }

  #find(request: ApiRequest): StoredObject | undefined {
    const object = this.#store.get(request.kind, { name: request.name ?? "", namespace: request.namespace });
    if (object) checkApiVersion(request, object);
    return object;
  }

  #existing(request: ApiRequest): StoredObject {
    const object = this.#find(request);
    if (!object) throw notFound(request);
    return object;
  }

  #select(request: ApiRequest): StoredObject[] {
    return this.#store.list(request.kind).filter(selectionOf(request));
  }

  #list(request: ApiRequest): object {
    const { limit, continue: token } = request.query ?? {};
    const listing = token
      ? this.#listings[Number(token) - 1]
      : { resourceVersion: this.resourceVersion, objects: this.#select(request) };
    if (!listing) throw badRequest(request, "invalid continue token");
    const { resourceVersion, objects } = listing;
    const { keep = (item): KubeObject => item } = request;
    const size = Number(limit) || objects.length;
    const next = size < objects.length && this.#listings.push({ resourceVersion, objects: objects.slice(size) });
    return {
      apiVersion: request.kind.apiVersion,
      kind: `${request.kind.kind}List`,
      metadata: next ? { resourceVersion, continue: String(next) } : { resourceVersion },
      items: objects.slice(0, size).flatMap((object) => keep(present(request, object)) ?? []),
    };
  }

  #evict(request: ApiRequest, pod: StoredObject): object {
    const { deleteOptions } = request.body as { readonly deleteOptions?: DeleteBody };
    checkUid(request, deleteOptions?.preconditions?.uid, pod);
    spendDisruption(this.#store, request, pod as Pod);
    this.#delete({ ...request, body: deleteOptions }, pod);
    return { apiVersion: "v1", kind: "Status", metadata: {}, status: "Success", code: 201 };
  }

  #delete(request: ApiRequest, object: StoredObject): StoredObject {
    const { propagationPolicy, preconditions } = (request.body ?? {}) as DeleteBody;
    checkUid(request, preconditions?.uid, object);
    checkVersion(request, preconditions?.resourceVersion, object);
    return present(request, startDeletion(this.#store, request.kind, object, propagationPolicy));
  }
}

/** A client of a new, empty API server that lives in memory. Its namespace is `default` unless you give another. */
export function memoryClient(defaults: ClientDefaults = {}): Client {
  return new Client(new MemoryBackend(), { namespace: "default", ...defaults });
}
