import type { Backend } from "../../client/backend.ts";
import { discover, storedKinds } from "../../client/discovery.ts";
import { ApiError } from "../../client/errors.ts";
import { resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { listMetadata } from "./objects.ts";

const IN_EVERY_NAMESPACE = ["ServiceAccount default", "ConfigMap kube-root-ca.crt"];

/** What would be lost with a namespace, leaving out `removed` and all that goes with those. */
export async function contentsOf(
  backend: Backend,
  namespace: string,
  removed: readonly KubeObject[],
): Promise<string[]> {
  const discovery = await discover(backend);
  const unread = [...discovery.silent];
  const lists = await Promise.all(
    storedKinds(discovery)
      .filter(({ scope }) => scope === "Namespaced")
      .map((kind) =>
        listMetadata(backend, kind, { namespace }).catch((error) => {
          if (!(error instanceof ApiError)) throw error;
          if (!error.kindMissing) unread.push(resourceName(kind));
          return [];
        }),
      ),
  );
  const label = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;
  // A Service's Endpoints have its name, and no owner reference.
  const endpoints = removed
    .filter(({ kind }) => kind === "Service")
    .map(({ metadata }) => `Endpoints ${metadata.name}`);
  const gone = new Set(removed.map(({ metadata }) => metadata.uid));
  const isGoing = ({ metadata: { uid, ownerReferences = [] } }: KubeObject): boolean =>
    gone.has(uid) || (ownerReferences.length > 0 && ownerReferences.every((owner) => gone.has(owner.uid)));
  let left = lists.flat().filter((object) => ![...IN_EVERY_NAMESPACE, ...endpoints].includes(label(object)));
  for (let going = left.filter(isGoing); going.length > 0; going = left.filter(isGoing)) {
    for (const { metadata } of going) gone.add(metadata.uid);
    left = left.filter(({ metadata }) => !gone.has(metadata.uid));
  }
  return [...left.map(label), ...unread.map((kind) => `perhaps ${kind} (cannot be listed)`)];
}
