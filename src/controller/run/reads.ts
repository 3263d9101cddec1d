// `ctx.get` and `ctx.list`, and the reads that the runtime makes in a run.
import { deepFreeze } from "../../base/json.ts";
import { isStub } from "../../cache/bodies.ts";
import { type Index, passesFilters, type Query } from "../../cache/query.ts";
import { requestFor, trimmed } from "../../cache/selection.ts";
import { listPages, locate, type Target } from "../../client/client.ts";
import { ApiError, hasCode } from "../../client/errors.ts";
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import type { OwnedObject } from "../children/ownership.ts";
import type { ReadOptions } from "../context.ts";
import type { View } from "../routing/views.ts";
import { isMetadataOnly, type ListFilter } from "../watch.ts";
import { type Run, UNWATCHED_POLL_MS, type Visit } from "./run.ts";

/** A list that finds more stubs than this fetches all its objects in one request. */
const MOST_SINGLE_FETCHES = 8;

const byKey: Index = { name: "key", valuesOf: ({ metadata }) => [keyOf(metadata)] };

export function keyFor({ run }: Visit, kind: Kind, target: Target): ObjectKey {
  return locate(kind, target, run.resource.metadata.namespace);
}

export async function get(
  visit: Visit,
  kind: Kind,
  target: Target,
  { live }: ReadOptions = {},
): Promise<KubeObject | undefined> {
  const key = keyFor(visit, kind, target);
  const { views } = visit.cluster.declared(kind);
  dependOn(visit, kind, key);
  let outline: KubeObject | undefined;
  if (!live) {
    for (const view of views) {
      const object = view.get(key);
      if (object && (isMetadataOnly(kind) || !view.metadataOnly)) return deepFreeze(await whole(visit, view, object));
      if (!object && !view.filtered && view.covers(key.namespace)) return undefined;
      outline ??= object;
    }
  }
  const object = await (outline ? filledIn(visit, kind, outline) : fetch(visit, kind, key));
  sighted(visit, kind, key, object);
  return deepFreeze(object);
}

/**
 * An object of which only the metadata is cached, such as a Secret. A poll gets the copy that the last run fetched, if
 * its version is still the cached one. A run that was woken asks again, as whoever woke it may have changed this too.
 */
async function filledIn(visit: Visit, kind: Kind, { metadata }: KubeObject): Promise<KubeObject | undefined> {
  const { carried, wakes } = visit.run.memory;
  const id = ["object", visit.cluster.connection.name, metadata.uid, wakes].join();
  const held = carried.use<{ copy?: KubeObject }>(id, () => ({}));
  if (held.copy?.metadata.resourceVersion !== metadata.resourceVersion)
    held.copy = await fetch(visit, kind, { name: metadata.name, namespace: metadata.namespace });
  return held.copy;
}

export async function list(
  visit: Visit,
  kind: Kind,
  options: ListFilter & ReadOptions & { readonly allNamespaces?: boolean } = {},
): Promise<readonly KubeObject[]> {
  const { run, cluster } = visit;
  const { views, readers } = cluster.declared(kind);
  const namespace = options.allNamespaces ? undefined : (options.namespace ?? run.resource.metadata.namespace);
  const view = widest(views, namespace, options.index?.[0]);
  const query = view.queryFor({ ...options, namespace });
  run.memory.subscriptions.add(readers.add(run.key, query));
  const elsewhere = namespace !== undefined && !view.covers(namespace);
  if (elsewhere) run.requeueAfter(UNWATCHED_POLL_MS);
  const uncached = elsewhere || (view.metadataOnly && !isMetadataOnly(kind));
  const objects =
    options.live || uncached ? await listLive(visit, kind, view, query) : await listCached(visit, view, query);
  return deepFreeze(objects.sort((a, b) => (keyOf(a.metadata) < keyOf(b.metadata) ? -1 : 1)));
}

/** A cached object, or what the server has in the place of a stub. */
export async function whole(visit: Visit, view: View, cached: KubeObject): Promise<KubeObject | undefined> {
  if (!isStub(cached)) return cached;
  const object = await fetch(visit, view.kind, { name: cached.metadata.name, namespace: cached.metadata.namespace });
  if (object) view.fill(object);
  return object && trimmed({ kind: view.kind, managedFields: view.role === "shares" }, object);
}

async function listCached(visit: Visit, view: View, query: Query): Promise<KubeObject[]> {
  const cached = view.list(query);
  const stubs = cached.filter(isStub).length;
  if (stubs === 0) return cached;
  if (stubs <= MOST_SINGLE_FETCHES) {
    const objects = await Promise.all(cached.map((object) => whole(visit, view, object)));
    return objects.filter((object): object is KubeObject => object !== undefined && passesFilters(query, object));
  }
  const objects = await listLive(visit, view.kind, view, query);
  for (const object of objects) view.fill(object);
  return objects;
}

/** The resource's children of one kind. This needs no subscription, because a child always wakes its owner. */
export function cachedChildren({ owner }: Run, view: View): OwnedObject[] {
  return owner.childrenAmong(view.list(owner.childrenQuery()));
}

export async function liveChildren(visit: Visit, view: View): Promise<OwnedObject[]> {
  return visit.run.owner.childrenAmong(await liveLabelled(visit, view));
}

/** Asks the server, without the view's selector, so it also finds the labelled objects that another shard caches. */
export function liveLabelled(visit: Visit, view: View): Promise<KubeObject[]> {
  return listLive(visit, view.kind, view, visit.run.owner.childrenQuery(), []);
}

/** Wakes the resource when a cache sees this object change. */
export function dependOn({ run, cluster }: Visit, kind: Kind, key: ObjectKey): void {
  run.memory.subscriptions.add(cluster.declared(kind).readers.add(run.key, { index: byKey, value: keyOf(key) }));
}

/** Notes an object that came from the server. If no cache would see it change, it gets a watch of its own. */
export function sighted({ run, cluster }: Visit, kind: Kind, key: ObjectKey, object: KubeObject | undefined): void {
  const place = { connection: cluster.connection, kind, key };
  const cached = cluster
    .declared(kind)
    .views.some((view) => view.get(key) || (!view.filtered && view.covers(key.namespace)));
  if (cached) run.memory.subscriptions.removeUncached(place);
  else run.memory.subscriptions.addUncached(place, object?.metadata.resourceVersion);
}

export async function fetch({ backend, cluster }: Visit, kind: Kind, key: ObjectKey): Promise<KubeObject | undefined> {
  const metadataOnly = isMetadataOnly(kind);
  try {
    const object = (await backend.send({ verb: "get", kind, ...key, metadataOnly })) as KubeObject;
    return trimmed({ kind, metadataOnly, managedFields: true }, object);
  } catch (error) {
    const optional = cluster.declared(kind).views.some(({ options }) => options.optional);
    if (hasCode(error, 404) && (!error.kindMissing || optional)) return undefined;
    throw error;
  }
}

/** The objects of a view that match the query, from the server. `labels` replaces the view's own selector. */
async function listLive(
  visit: Visit,
  kind: Kind,
  view: View,
  query: Query,
  labels = view.labels,
): Promise<KubeObject[]> {
  const namespaces = query.namespace ? [query.namespace] : view.informers.map(({ selection }) => selection.namespace);
  const objects: KubeObject[] = [];
  for (const namespace of namespaces) {
    const selection = {
      kind,
      namespace,
      labels: [...labels, ...(query.labels ?? [])],
      fields: query.fields ? { ...query.fields, ...view.options.fields } : view.options.fields,
      metadataOnly: isMetadataOnly(kind),
      managedFields: view.role === "shares",
    };
    const keep = (item: KubeObject): KubeObject | undefined =>
      view.ignores?.(item) ? undefined : trimmed(selection, item);
    try {
      for await (const { items } of listPages(visit.backend, { ...requestFor("list", selection), keep }))
        objects.push(...items);
    } catch (error) {
      if (!(error instanceof ApiError && error.kindMissing && view.options.optional)) throw error;
    }
  }
  return objects.filter((object) => query.index.valuesOf(object).includes(query.value) && passesFilters(query, object));
}

/** A kind that is owned and also read is listed through the declaration that reads it. */
function widest(views: readonly View[], namespace: string | undefined, index: string | undefined): View {
  const score = (view: View): number =>
    (index && view.hasIndex(index) ? 8 : 0) +
    (view.covers(namespace) ? 4 : 0) +
    (view.filtered ? 0 : 2) +
    (view.role === "owns" ? 0 : 1);
  return views.reduce((best, view) => (score(view) > score(best) ? view : best));
}
