// The one object that `KIND/NAME` means.
import { UsageError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf } from "../../object/metadata.ts";
import { plain, some } from "../text.ts";

export function parseTarget(target: string): { word: string; name: string } {
  const [, word, name] = /^([^/]+)\/([^/]+)$/.exec(target) ?? [];
  if (!word || !name) throw new UsageError(`Write KIND/NAME, such as site/shop, and not "${target}".`);
  return { word, name };
}

/** Throws if there is none, and says what there is instead. */
export async function getNamed(client: Client, kind: Kind, name: string, within?: string): Promise<KubeObject> {
  const namespace = kind.scope === "Namespaced" ? within : undefined;
  const object = await client.get(kind, { name, namespace });
  if (object) return object;
  throw new UsageError(
    `There is no ${kind.kind} ${keyOf({ name, namespace })}. ${await hint(client, kind, name, namespace)}`,
  );
}

async function hint(client: Client, kind: Kind, name: string, namespace: string | undefined): Promise<string> {
  const [near, elsewhere] = await Promise.all([
    client.list(kind, { namespace }).catch(() => []),
    client.list(kind, { allNamespaces: true, fields: { "metadata.name": name } }).catch(() => []),
  ]);
  if (elsewhere[0]) return `Try -n ${elsewhere[0].metadata.namespace}.`;
  return near.length > 0
    ? `There is: ${plain(some(near.map(({ metadata }) => metadata.name)))}.`
    : "Check the context, and -n.";
}
