import { extended } from "../base/json.ts";
import { type FieldSelector, formatFieldSelector } from "../object/field-selector.ts";
import type { InputOf, Kind, ObjectOf } from "../object/kind.ts";
import type { KubeObject, MetadataInput, ObjectKey } from "../object/metadata.ts";
import { formatSelector, type LabelSelector, requirementsOf } from "../object/selector.ts";
import type { ApiRequest, Backend, WatchEvent } from "./backend.ts";
import { hasCode } from "./errors.ts";

/** One object: its name in the client's namespace, its key, or the object itself. */
export type Target = string | ObjectKey | { readonly metadata: ObjectKey };

/** A JSON merge patch of `T`: `null` removes a field, and a list is replaced whole. */
export type MergePatch<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { readonly [Key in keyof T]?: MergePatch<T[Key]> | null }
    : T;

/** One step of a JSON patch (RFC 6902). */
export interface JsonPatchOperation {
  readonly op: "add" | "remove" | "replace" | "move" | "copy" | "test";
  readonly path: string;
  readonly from?: string;
  readonly value?: unknown;
}

/** What every call of a `Client` takes. */
export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Which objects to list, watch or delete. */
export interface ListOptions extends CallOptions {
  /** The client's namespace by default. */
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly labels?: LabelSelector;
  readonly fields?: FieldSelector;
}

/** What `create`, `update`, `apply` and `patch` take. */
export interface WriteOptions extends CallOptions {
  /** Such as `status` or `scale`. */
  readonly subresource?: string;
  readonly fieldManager?: string;
  /** Validates and answers, and stores nothing. */
  readonly dryRun?: boolean;
}

/** What `delete` takes. */
export interface DeleteOptions extends CallOptions {
  /** Delete only the object with this uid; another of the same name counts as absent. Taken from an object given. */
  readonly uid?: string;
  /** Delete only this version, and fail with a conflict otherwise. */
  readonly resourceVersion?: string;
  /** `Background` by default, for every kind. */
  readonly propagationPolicy?: "Background" | "Foreground" | "Orphan";
  readonly gracePeriodSeconds?: number;
}

export interface ClientDefaults {
  readonly namespace?: string;
  readonly fieldManager?: string;
}

/** The start of a list, and all of it unless `metadata.continue` is set. */
export interface Page {
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string };
  readonly items: KubeObject[];
}

const PAGE_SIZE = 500;

/** For the framework's own requests that a client has no method for. */
export let backendOf: (client: Client) => Backend;

/** Typed requests to an API server. Nothing is cached. */
export class Client {
  readonly #backend: Backend;
  readonly #defaults: ClientDefaults;

  static {
    backendOf = (client: Client): Backend => client.#backend;
  }

  /** @internal */
  constructor(backend: Backend, defaults: ClientDefaults = {}) {
    this.#backend = backend;
    this.#defaults = defaults;
  }

  /** The same connection, with another default namespace or field manager. */
  with(defaults: ClientDefaults): Client {
    return new Client(this.#backend, { ...this.#defaults, ...defaults });
  }

  /** The object, or `undefined` if there is none. */
  async get<K extends Kind>(kind: K, target: Target, options: CallOptions = {}): Promise<ObjectOf<K> | undefined> {
    try {
      return await this.#send({ verb: "get", ...this.#locate(kind, target), signal: options.signal });
    } catch (error) {
      if (hasCode(error, 404) && !error.kindMissing) return undefined;
      throw error;
    }
  }

  /** Every matching object, from all pages. */
  async list<K extends Kind>(kind: K, options: ListOptions = {}): Promise<ObjectOf<K>[]> {
    const objects: KubeObject[] = [];
    for await (const page of listPages(this.#backend, this.#collection("list", kind, options))) {
      objects.push(...page.items);
    }
    return objects;
  }

  /** One watch request, which ends within 35 s. Without `resourceVersion` it starts with what exists. */
  watch<K extends Kind>(
    kind: K,
    options: ListOptions & { readonly resourceVersion?: string } = {},
  ): Promise<AsyncIterable<WatchEvent<ObjectOf<K>>>> {
    const request = this.#collection("watch", kind, options);
    // With no version at all, a server on etcd 3.4 can stall for seconds.
    const { resourceVersion = "0" } = options;
    return this.#backend.watch({ ...request, query: { ...request.query, resourceVersion } });
  }

  /** Returns the stored object. It fails with the reason `AlreadyExists` if the name is taken. */
  async create<K extends Kind>(kind: K, object: InputOf<K>, options: WriteOptions = {}): Promise<ObjectOf<K>> {
    const namespace = this.#namespace(kind, object.metadata?.namespace);
    return this.#write({ verb: "create", kind, namespace, body: typed(kind, object) }, options);
  }

  /** Replaces the object. It fails with a conflict unless `metadata.resourceVersion` is current. */
  async update<K extends Kind>(kind: K, object: ObjectOf<K>, options: WriteOptions = {}): Promise<ObjectOf<K>> {
    // A cached object holds only part of its managedFields. Left out, they stay as they are stored.
    const body = typed(kind, { ...object, metadata: { ...object.metadata, managedFields: undefined } });
    return this.#write({ verb: "update", ...this.#locate(kind, object), body }, options);
  }

  /** Server-side apply. It takes fields from other managers unless `force` is false. */
  async apply<K extends Kind>(
    kind: K,
    object: InputOf<K>,
    options: WriteOptions & { readonly force?: boolean } = {},
  ): Promise<ObjectOf<K>> {
    const place = this.#locate(kind, { name: object.metadata?.name ?? "", namespace: object.metadata?.namespace });
    // An apply refuses unknown fields regardless. Validation would only parse it again, to look for repeated keys.
    const query = { force: options.force ?? true, fieldValidation: "Ignore" };
    return this.#write({ verb: "patch", patchType: "apply", ...place, query, body: typed(kind, object) }, options);
  }

  /** A JSON merge patch, or a JSON patch when given a list of operations. */
  async patch<K extends Kind>(
    kind: K,
    target: Target,
    patch: MergePatch<ObjectOf<K>> | readonly JsonPatchOperation[],
    options: WriteOptions & { readonly strategic?: boolean } = {},
  ): Promise<ObjectOf<K>> {
    const patchType = Array.isArray(patch) ? "json" : options.strategic ? "strategic" : "merge";
    return this.#write({ verb: "patch", patchType, ...this.#locate(kind, target), body: patch }, options);
  }

  /** Starts the deletion, and returns whether there was such an object. */
  async delete(kind: Kind, target: Target, options: DeleteOptions = {}): Promise<boolean> {
    const { signal, resourceVersion, propagationPolicy = "Background", gracePeriodSeconds } = options;
    const uid = options.uid ?? uidOf(target);
    const body = { propagationPolicy, gracePeriodSeconds, preconditions: { uid, resourceVersion } };
    try {
      await this.#send({ verb: "delete", ...this.#locate(kind, target), body, signal });
      return true;
    } catch (error) {
      if (hasCode(error, 404) && !error.kindMissing) return false;
      if (hasCode(error, 409) && uid && error.message.includes("UID")) return false;
      throw error;
    }
  }

  /** Starts the deletion of every matching object: with no selector, all of the kind in the namespace. */
  async deleteCollection(kind: Kind, options: ListOptions = {}): Promise<void> {
    const request = this.#collection("deletecollection", kind, options);
    await this.#send({ ...request, body: { propagationPolicy: "Background" } });
  }

  /** Reads a subresource, such as `scale` or a Pod's `log`, or with `body` creates one, such as `eviction`. */
  async subresource<Reply = unknown>(
    kind: Kind,
    target: Target,
    subresource: string,
    options: CallOptions & {
      readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
      readonly body?: unknown;
    } = {},
  ): Promise<Reply> {
    return this.#send({
      verb: options.body ? "create" : "get",
      ...this.#locate(kind, target),
      subresource,
      ...options,
    });
  }

  #send<Reply>(request: ApiRequest): Promise<Reply> {
    return this.#backend.send(request) as Promise<Reply>;
  }

  #write<Reply>(request: ApiRequest, { signal, subresource, dryRun, fieldManager }: WriteOptions): Promise<Reply> {
    const query = {
      fieldManager: fieldManager ?? this.#defaults.fieldManager ?? "trimtab",
      dryRun: dryRun ? "All" : undefined,
      ...request.query,
    };
    return this.#send(extended(request, { query, signal, subresource }));
  }

  #namespace(kind: Kind, namespace: string | undefined): string | undefined {
    return kind.scope === "Cluster" ? undefined : namespace || this.#defaults.namespace;
  }

  #locate(kind: Kind, target: Target): Pick<ApiRequest, "kind" | "namespace" | "name"> {
    return { kind, ...locate(kind, target, this.#defaults.namespace) };
  }

  #collection(verb: ApiRequest["verb"], kind: Kind, options: ListOptions): ApiRequest {
    const query = {
      labelSelector: formatSelector(requirementsOf(options.labels)),
      fieldSelector: formatFieldSelector(options.fields),
    };
    const namespace = options.allNamespaces ? undefined : this.#namespace(kind, options.namespace);
    return { verb, kind, namespace, query, signal: options.signal };
  }
}

function targetKey(target: Target): ObjectKey {
  if (typeof target === "string") return { name: target };
  return "metadata" in target ? target.metadata : target;
}

export function uidOf(target: Target): string | undefined {
  return (targetKey(target) as MetadataInput).uid;
}

export function locate(kind: Kind, target: Target, defaultNamespace: string | undefined): ObjectKey {
  const { name, namespace } = targetKey(target);
  // A name is one segment of a URL's path: these would reach another object, or the whole collection.
  if (!name || name === "." || name === ".." || /[/%]/.test(name)) {
    throw new TypeError(`${JSON.stringify(name)} cannot be the name of a ${kind.kind}.`);
  }
  if (kind.scope === "Cluster") return { name };
  if (!namespace && !defaultNamespace) throw new TypeError(`Say which namespace ${kind.kind} "${name}" is in.`);
  return { name, namespace: namespace || defaultNamespace };
}

/** Follows a list to its end. A 410 on a later page is thrown: the caller starts again. */
export async function* listPages(backend: Backend, request: ApiRequest): AsyncGenerator<Page> {
  const keep = keepTyped(request);
  let next: string | undefined;
  do {
    const query = { ...request.query, limit: PAGE_SIZE, continue: next };
    const page = (await backend.send({ ...request, query, keep })) as Page;
    yield page;
    next = page.metadata.continue;
  } while (next);
}

/** The request's `keep`, for items that say what they are. Those of a built-in kind's list do not. */
export function keepTyped({ kind, keep = (item): KubeObject => item }: ApiRequest): ApiRequest["keep"] {
  return (item) => keep(typed(kind, item));
}

function typed<T extends object>({ apiVersion, kind }: Kind, object: T): T {
  return extended(object, { apiVersion, kind }) as T;
}
