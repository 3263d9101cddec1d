import type { ApiRequest } from "../client/backend.ts";
import { type KubeObject, keyOf } from "../resource/metadata.ts";

/** What a write left on the server. */
export type Written =
  | { readonly key: string; readonly object: KubeObject }
  | { readonly key: string; readonly object?: undefined; readonly deletedUid: string | undefined };

/** Reads a write's reply. Undefined when that does not show the object, as for `scale` or a dry run. */
export function writtenBy(request: ApiRequest, reply: unknown): Written | undefined {
  if (request.query?.dryRun || request.verb === "deletecollection") return undefined;
  const { namespace, name = "" } = request;
  const object = reply as KubeObject & { details?: { uid?: string } };
  if (request.verb === "delete" && object.kind === "Status") {
    return { key: keyOf({ namespace, name }), deletedUid: object.details?.uid };
  }
  if (object?.kind !== request.kind.kind || !object.metadata.resourceVersion) return undefined;
  const { finalizers = [], deletionTimestamp, deletionGracePeriodSeconds, uid } = object.metadata;
  // Some kinds answer a deletion with the object, and so does the write that takes the last finalizer off.
  const gone = deletionTimestamp ? deletionGracePeriodSeconds === 0 : request.verb === "delete";
  const key = keyOf(object.metadata);
  return gone && finalizers.length === 0 ? { key, deletedUid: uid } : { key, object };
}
