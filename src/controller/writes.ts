import { isDeepStrictEqual } from "node:util";
import { deepFreeze } from "../base/json.ts";
import { applyMergePatch } from "../base/merge-patch.ts";
import type { DeleteOptions, Target } from "../client/client.ts";
import type { Kind } from "../resource/kind.ts";
import { type KubeObject, keyOf } from "../resource/metadata.ts";
import { claimOn } from "./children/marker.ts";
import { dependOn, get, keyFor } from "./reads.ts";
import type { Visit } from "./run.ts";

export async function patch(visit: Visit, kind: Kind, target: Target, changes: object): Promise<KubeObject> {
  const view = visit.cluster.view(kind, "writes");
  const key = keyFor(visit, kind, target);
  const cached = view.metadataOnly || Array.isArray(changes) ? undefined : view.get(key);
  // What is sent depends on the cached object, so this counts as a read of it.
  dependOn(visit, kind, key);
  if (cached && isDeepStrictEqual(applyMergePatch(cached, changes), cached)) return deepFreeze(cached);
  return deepFreeze(await visit.client.patch(kind, key, changes));
}

export async function remove(visit: Visit, kind: Kind, target: Target, options: DeleteOptions = {}): Promise<boolean> {
  const { cluster, client, run } = visit;
  const writes = cluster.find(kind, "writes");
  if ((writes && writes.options.only !== "patch") || !cluster.find(kind, "owns")) {
    cluster.view(kind, "writes");
    return client.delete(kind, target, options);
  }
  const object = await get(visit, kind, target);
  if (!object) return false;
  if (claimOn(object, run).is !== "ours") {
    const name = `${kind.kind} ${keyOf(object.metadata)}`;
    throw new Error(
      `${name} is not a child of this resource. To delete others' objects, declare writes: [${kind.kind}].`,
    );
  }
  return client.delete(kind, typeof target === "string" || !("metadata" in target) ? object : target, options);
}
