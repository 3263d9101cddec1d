// The seam between the typed client and whatever answers it: HTTP, the in-memory server, or a wrapper of either.
import type { Kind } from "../object/kind.ts";
import type { KubeObject } from "../object/metadata.ts";

export type Verb = "get" | "list" | "watch" | "create" | "update" | "patch" | "delete" | "deletecollection";
export type PatchType = "apply" | "merge" | "json" | "strategic";

export interface ApiRequest {
  readonly verb: Verb;
  readonly kind: Kind;
  readonly namespace?: string;
  readonly name?: string;
  readonly subresource?: string;
  /** Sent in place of the kind's own path: for discovery, which is about no kind. */
  readonly path?: string;
  /** Entries that are `undefined` or empty are not sent. A list repeats the parameter for each of its items. */
  readonly query?: Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;
  readonly body?: unknown;
  readonly patchType?: PatchType;
  /** A create or patch that `ctx.apply` sends. Messages call it an apply, as the author does. */
  readonly inPlaceOfApply?: boolean;
  /** Asks for `PartialObjectMetadata`. */
  readonly metadataOnly?: boolean;
  /** For a list: turns each item, as soon as it has arrived, into what the reply holds of it. An attempt may repeat. */
  readonly keep?: (item: KubeObject) => KubeObject | undefined;
  /** The user whose rights the request has, in place of the caller's. A wrapper's own requests for it must keep this. */
  readonly impersonate?: string;
  /** Never queues behind other requests, and is sent once: for Leases, whose caller keeps its own time. */
  readonly urgent?: boolean;
  /** Runs just before each attempt goes on the wire, and throws to stop it. */
  readonly beforeSend?: () => void;
  readonly signal?: AbortSignal;
}

/** One change that `client.watch` reports. A `BOOKMARK` carries only a `resourceVersion`. */
export interface WatchEvent<T = KubeObject> {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: T;
}

export interface Backend {
  /** The decoded reply: JSON, or text for `pods/log`. Throws `ApiError` on a refusal, `ConnectionError` on no answer. */
  send(request: ApiRequest): Promise<unknown>;
  /**
   * Resolves once the server has accepted the watch. The events end when the server ends the stream; an `ERROR`
   * event is thrown as an `ApiError`, and a cut or dead connection as a `ConnectionError`.
   */
  watch(request: ApiRequest): Promise<AsyncIterable<WatchEvent>>;
}

export function isWrite({ verb }: ApiRequest): boolean {
  return verb !== "get" && verb !== "list" && verb !== "watch";
}
