// `ctx.share`: owning some fields of an object that belongs to another party.
import { deepFreeze } from "../../base/json.ts";
import type { Index } from "../../cache/query.ts";
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { WaitError } from "../outcome.ts";
import type { View } from "../routing/views.ts";
import { get, keyFor } from "../run/reads.ts";
import type { Run, Visit } from "../run/run.ts";
import { rememberCluster } from "./cluster-list.ts";
import { isUpToDate, sealed } from "./manifest.ts";
import { paced } from "./rivals.ts";

/** The owner's id completes the name. The annotation holds a hash of the shared fields, and lets us find the object. */
export const SHARED_ANNOTATION_PREFIX = "shared.trimtab.dev/";

const bySharer: Index = {
  name: "sharer",
  valuesOf: ({ metadata }) =>
    Object.keys(metadata.annotations ?? {}).filter((key) => key.startsWith(SHARED_ANNOTATION_PREFIX)),
};

export async function share(visit: Visit, kind: Kind, fields: { readonly metadata: ObjectKey }): Promise<KubeObject> {
  const { run, cluster, client } = visit;
  cluster.view(kind, "shares");
  const key = keyFor(visit, kind, fields);
  run.ledger.want({ connection: cluster.connection, kind, key });
  const existing = await get(visit, kind, key);
  if (!existing) throw new WaitError("ObjectMissing", `Waiting for ${kind.kind} ${keyOf(key)} to be created.`);
  const annotation = SHARED_ANNOTATION_PREFIX + run.owner.id;
  const manifest = sealed(kind, { ...fields, metadata: { ...fields.metadata, ...key } }, annotation);
  if (isUpToDate(kind, manifest, existing, annotation, managerOf(run))) return existing;
  if (cluster.connection.name) await rememberCluster(run, cluster.connection.name);
  const metadata = { ...manifest.metadata, uid: existing.metadata.uid };
  const manager = managerOf(run);
  const send = (): Promise<KubeObject> => client.apply(kind, { ...manifest, metadata }, { fieldManager: manager });
  return deepFreeze(await paced({ visit, kind, manifest, hashAnnotation: annotation, manager }, existing, send));
}

export function sharedObjects({ run }: Visit, view: View): KubeObject[] {
  const manager = managerOf(run);
  return view
    .list({ index: bySharer, value: SHARED_ANNOTATION_PREFIX + run.owner.id })
    .filter(({ metadata }) => metadata.managedFields?.some((entry) => entry.manager === manager));
}

/** Applying nothing removes the fields that only this resource held. */
export async function release({ run, client }: Visit, kind: Kind, object: KubeObject): Promise<void> {
  const { name, namespace, uid } = object.metadata;
  await client.apply(kind, { metadata: { name, namespace, uid } }, { fieldManager: managerOf(run) });
}

/** Each resource is a field manager of its own, since several resources may share one object. */
function managerOf(run: Run): string {
  return `${run.controller.identity.fieldManager.slice(0, 100)}/${run.owner.id}`;
}
