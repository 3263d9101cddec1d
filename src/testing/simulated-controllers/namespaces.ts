// Gives each namespace its default ServiceAccount and root certificate, and empties one that is being deleted.
import { hasCode } from "../../client/errors.ts";
import { ConfigMap, CoreEvent, Namespace, Pod, ServiceAccount } from "../../kinds/core.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import type { Item } from "../garbage.ts";
import { lookAgainSoon, type Run, type StandIn, secondsAfter, withCondition, writeStatus } from "./stand-in.ts";
import type { World } from "./world.ts";

/** The API server takes a moment to stop admitting objects to the namespace. Kubernetes waits 5 s. */
const ADMISSION_LAG_SECONDS = 2;

export function namespaces(authority: string): StandIn<typeof Namespace> {
  return {
    kind: Namespace,
    reads: [ServiceAccount, ConfigMap],
    async reconcile(namespace, run): Promise<void> {
      const { deletionTimestamp, name } = namespace.metadata;
      if (!deletionTimestamp) await furnish(name, authority, run.world);
      else if (run.hasCome(secondsAfter(deletionTimestamp, ADMISSION_LAG_SECONDS))) await empty(namespace, run);
    },
  };
}

async function furnish(namespace: string, authority: string, world: World): Promise<void> {
  const account = { namespace, name: "default" };
  const root = { namespace, name: "kube-root-ca.crt" };
  if (!world.get(ServiceAccount, account)) await world.client.create(ServiceAccount, { metadata: account });
  if (world.get(ConfigMap, root)?.data?.["ca.crt"] !== authority)
    await world.client.apply(ConfigMap, { metadata: root, data: { "ca.crt": authority } });
}

async function empty(namespace: Namespace, run: Run): Promise<void> {
  const { world } = run;
  const { name } = namespace.metadata;
  const { finalizers = [] } = namespace.spec ?? {};
  if (!finalizers.includes("kubernetes")) return;
  const contents = await contentsOf(name, world);
  // Pods go first, so that none outlives what protects it, such as a NetworkPolicy.
  const pods = contents.filter(({ kind }) => resourceName(kind) === resourceName(Pod));
  const doomed = (pods.length > 0 ? pods : contents).filter(({ object }) => !object.metadata.deletionTimestamp);
  for (const { kind, object } of doomed) await world.client.delete(kind, object);
  if (contents.length > 0) {
    lookAgainSoon(run);
    if (doomed.length === 0) await reportRemaining(namespace, contents, world);
    return;
  }
  await world.client.deleteCollection(CoreEvent, { namespace: name });
  const spec = { finalizers: finalizers.filter((finalizer) => finalizer !== "kubernetes") };
  await world.client.update(Namespace, { ...namespace, spec }, { subresource: "finalize" });
}

/** What the cache knows of. If that is nothing, the server is asked. */
async function contentsOf(namespace: string, world: World): Promise<Item[]> {
  const kinds = world.kinds.filter(({ scope }) => scope === "Namespaced");
  const cached = kinds.flatMap((kind) => world.list(kind, namespace).map((object) => ({ kind, object })));
  if (cached.length > 0) return cached;
  const list = async (kind: Kind): Promise<Item[]> => {
    const objects = await world.client.list(kind, { namespace }).catch((error) => {
      if (hasCode(error, 404)) return [];
      throw error;
    });
    return objects.map((object) => ({ kind, object }));
  };
  return (await Promise.all(kinds.map(list))).flat();
}

async function reportRemaining(namespace: Namespace, contents: readonly Item[], world: World): Promise<void> {
  const kinds = contents.map(({ kind }) => resourceName(kind));
  const finalizers = contents.flatMap(({ object }) => object.metadata.finalizers ?? []);
  let conditions = namespace.status?.conditions;
  for (const [type, reason, names] of [
    ["NamespaceContentRemaining", "SomeResourcesRemain", kinds],
    ["NamespaceFinalizersRemaining", "SomeFinalizersRemain", finalizers],
  ] as const) {
    const message = `These remain: ${[...new Set(names)].sort().join(", ")}`;
    const verdict = names.length > 0 ? { status: "True", reason, message } : { status: "False" };
    conditions = withCondition(conditions, { type, ...verdict });
  }
  await writeStatus(world, Namespace, namespace, { ...namespace.status, conditions });
}
