// Reading your own writes, and not being woken by them. The watch event that a write causes is called its echo.
//
// Guarantees:
// 1. Once `send` has resolved, every cache of that kind shows the write, even if its watch lags behind.
// 2. A write that got no answer may still have happened, so its object is read again before the resource's next run.
// 3. An echo does not wake the resource whose run made the write. It does wake every other resource that it concerns.
// 4. Another party's edit is taken for an echo only if the run has already seen it, in the reply to a write that changed
//    nothing. When in doubt, a change counts as news, which costs one needless run.
//
// Assumptions:
// - The resource versions of one kind can be compared as numbers, and a watch delivers them in order.
// - At most one run of a resource is under way, which the work queue ensures.
// - An echo can arrive before the reply to its write, as well as after it.
// - An object is cached under the cluster name and API version that it is written with. A cache of it under another
//   learns of the write only from its watch, and that event may wake the writer.
//
// Nothing is promised for writes that do not go through a run, such as those of the client that `setup` gets.
import { isDeepStrictEqual } from "node:util";
import { applyMergePatch } from "../base/merge-patch.ts";
import type { ApiRequest } from "../client/backend.ts";
import { Client, type JsonPatchOperation } from "../client/client.ts";
import { ApiError, hasCode } from "../client/errors.ts";
import type { Kind } from "../object/kind.ts";
import { type KubeObject, keyOf } from "../object/metadata.ts";
import type { CachedCluster, Caches, Place } from "./caches.ts";
import { selects, trimmed } from "./selection.ts";
import type { Change, Receipt } from "./store.ts";

/** These change their object, but answer with something else, so the object has to be read afterwards. */
const OPAQUE_SUBRESOURCES = ["scale", "eviction", "binding"];

/** What a write left of one object on the server. `object` is undefined if the write removed it. */
export interface Written {
  readonly key: string;
  readonly uid: string | undefined;
  readonly object?: KubeObject;
}

/** The writes of one resource's runs. */
export class OwnWrites {
  /** The changes that have come during the current run. A reply may yet show that one of them is an echo. */
  #held: Change[] | undefined;
  #unanswered: Place[] | undefined;

  beginRun(): void {
    this.#held = [];
  }

  /** Returns the changes that came during the run and were no echoes. */
  endRun(): readonly Change[] {
    const news = this.#held ?? [];
    this.#held = undefined;
    return news;
  }

  /** Whether a change should wake the resource now. One that comes during a run is held back for `endRun`. */
  isNews(change: Change): boolean {
    if (change.receipts?.some((receipt) => receipt.writer === this && isEcho(change, receipt))) return false;
    this.#held?.push(change);
    return !this.#held;
  }

  /** Sends a write, puts its effect into the caches, and tells `onReply` what that effect was. */
  async send(
    connection: CachedCluster,
    request: ApiRequest,
    onReply: (effects: readonly Written[]) => void,
  ): Promise<unknown> {
    const { kind, name, namespace, signal } = request;
    const isCached = (): boolean => connection.caches.informersOf(kind).size > 0;
    try {
      const reply = await connection.backend.send(request);
      const effects = effectsOf(request, reply);
      if (isCached()) for (const written of effects) this.#record(connection.caches, request, written);
      onReply(effects);
      if (name && hidesItsEffect(request) && isCached())
        await readIntoCaches({ connection, kind, key: { name, namespace } }, signal);
      return reply;
    } catch (error) {
      const wasRefused = error instanceof ApiError && !hasCode(error, 500, 502, 503, 504);
      if (!wasRefused && name && isCached()) {
        this.#unanswered ??= [];
        this.#unanswered.push({ connection, kind, key: { name, namespace } });
      }
      throw error;
    }
  }

  /** Reads the objects that unanswered writes may have changed in one cluster. Throws while the server cannot say. */
  async checkUnanswered(connection: CachedCluster, signal: AbortSignal): Promise<void> {
    // Clusters are matched by name, since a cluster gets a new connection when its kubeconfig changes.
    const isHere = ({ connection: { name, purpose } }: Place): boolean =>
      name === connection.name && purpose === connection.purpose;
    for (const place of this.#unanswered?.filter(isHere) ?? []) {
      await readIntoCaches({ ...place, connection }, signal).catch((error) => {
        // An object that we may not read, or whose kind is no longer served, is in no cache. Retrying would block the
        // resource for good.
        if (!hasCode(error, 403, 404)) throw error;
      });
      this.#unanswered = this.#unanswered?.filter((other) => other !== place);
    }
  }

  #record(caches: Caches, request: ApiRequest, written: Written): void {
    const { uid, object } = written;
    const receipt = { writer: this, uid, version: object?.metadata.resourceVersion, mask: maskOf(request) };
    // An echo that came first is among the held changes. One that is still to come will carry the receipt.
    this.#held &&= this.#held.filter((change) => !isEcho(change, receipt));
    putIntoCaches(caches, request.kind, written, receipt);
  }
}

// What a write did.

function hidesItsEffect({ subresource = "", query }: ApiRequest): boolean {
  return OPAQUE_SUBRESOURCES.includes(subresource) && !query?.dryRun;
}

function effectsOf({ verb, namespace, name = "", kind, query }: ApiRequest, reply: unknown): Written[] {
  const body = reply as KubeObject & { details?: { uid?: string }; items?: KubeObject[] };
  if (query?.dryRun) return [];
  // That reply lists the objects as they were before, so only those that nothing holds back are known to be gone.
  if (verb === "deletecollection") {
    const items = kind.kind === "Pod" ? [] : (body.items ?? []);
    return items.map((item) => effectOn(item, true)).filter(({ object }) => !object);
  }
  if (verb === "delete" && body.kind === "Status") return [{ key: keyOf({ namespace, name }), uid: body.details?.uid }];
  return body?.kind === kind.kind && body.metadata.resourceVersion ? [effectOn(body, verb === "delete")] : [];
}

/** A reply can show an object that is gone: some kinds answer a deletion so, as does removing the last finalizer. */
function effectOn(object: KubeObject, wasDeletion: boolean): Written {
  const { finalizers = [], deletionTimestamp, deletionGracePeriodSeconds, uid } = object.metadata;
  const isDue = deletionTimestamp ? deletionGracePeriodSeconds === 0 : wasDeletion;
  return { key: keyOf(object.metadata), uid, object: isDue && finalizers.length === 0 ? undefined : object };
}

// Showing it in the caches.

function putIntoCaches(caches: Caches, kind: Kind, { key, uid, object }: Written, receipt?: Receipt): void {
  for (const { selection, store } of caches.informersOf(kind)) {
    if (!object) {
      store.deleted(key, uid, receipt);
    } else if (!selection.namespace || selection.namespace === object.metadata.namespace) {
      const shown = selects(selection, object) ? trimmed(selection, object) : undefined;
      store.wrote(key, object.metadata.resourceVersion, shown, receipt);
    }
  }
}

/** If the object is gone, the caches are left alone, because only the watch can say which uid was deleted. */
async function readIntoCaches({ connection, kind, key }: Place, signal: AbortSignal | undefined): Promise<void> {
  const object = await new Client(connection.backend).get(kind, key, { signal });
  if (object) putIntoCaches(connection.caches, kind, { key: keyOf(key), uid: object.metadata.uid, object });
}

// Recognising its echo.

function isEcho({ previous, current, source }: Change, { uid, version, mask }: Receipt): boolean {
  // A list can fold another party's edit and our write into one change.
  if (source !== "watch") return false;
  if ((current ?? previous)?.metadata.uid !== uid || current?.metadata.resourceVersion !== version) return false;
  if (!mask || !current) return true;
  return previous !== undefined && isDeepStrictEqual(masked(previous, mask), masked(current, mask));
}

/**
 * An unconditional patch that changes nothing is answered with the version of somebody else's edit. So its echo is
 * recognised by content too: the mask is a merge patch that overwrites whatever the request could have changed, and
 * the object must be the same before and after once the mask is laid over both.
 */
function maskOf({ patchType, body }: ApiRequest): unknown {
  if (!patchType || patchType === "apply" || (body as Partial<KubeObject>).metadata?.resourceVersion) return undefined;
  if (patchType !== "json") return body;
  const mask: Record<string, unknown> = Object.create(null);
  for (const { path } of (body as JsonPatchOperation[]).filter(({ op }) => op !== "test")) {
    // A merge patch cannot address an item, so the whole list is masked.
    const steps = path
      .replace(/\/(\d+|-)(\/.*)?$/, "")
      .split("/")
      .slice(1);
    let node: Record<string, unknown> | null = mask;
    for (const [depth, step] of steps.entries()) {
      const field = step.replaceAll("~1", "/").replaceAll("~0", "~");
      if (!node) break;
      if (depth === steps.length - 1) node[field] = null;
      else if (node[field] === undefined) node[field] = Object.create(null);
      node = node[field] as Record<string, unknown> | null;
    }
  }
  return mask;
}

function masked(object: KubeObject, mask: unknown): unknown {
  const bookkeeping = { metadata: { resourceVersion: null, generation: null, managedFields: null } };
  return applyMergePatch(applyMergePatch(object, mask), bookkeeping);
}
