// CRDs as the cluster has them, and how they are replaced.

import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import type { Crd } from "../../manifests/crd.ts";
import { conditionOf } from "../../object/conditions.ts";
import { type Kind, resourceName, type Scope } from "../../object/kind.ts";
import type { MetadataInput } from "../../object/metadata.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import type { Conversion } from "../../webhook/configurations.ts";
import { waitFor } from "./wait.ts";

const ATTEMPTS = 5;
const ESTABLISH_MS = 60_000;
const CA_INJECTION = /^(cert-manager\.io|service\.(alpha|beta)\.openshift\.io)\/inject-/;

export async function installedCrds(
  client: Client,
  { resources }: OperatorDefinition,
): Promise<CustomResourceDefinition[]> {
  const crds = await Promise.all(resources.map((each) => client.get(CustomResourceDefinition, resourceName(each))));
  return crds.filter((crd) => crd !== undefined);
}

/** The version that is most likely to be read without the conversion webhook. */
export function storedKindOf({ spec: { group, names, scope, versions } }: CustomResourceDefinition): Kind {
  const served = versions.filter((version) => version.served);
  const version = (served.find(({ storage }) => storage) ?? served[0] ?? versions[0])?.name ?? "";
  return {
    apiVersion: `${group}/${version}`,
    group,
    version,
    kind: names.kind,
    plural: names.plural,
    scope: scope as Scope,
  };
}

/**
 * Creates or replaces a CRD, and waits until it is served. This is an update and no apply, because the operator writes
 * parts of `conversion` too, and a merge of the two can be invalid.
 */
export async function putCrd(
  client: Client,
  crd: Crd,
  conversionOver: (stored: Conversion | undefined) => Conversion | undefined,
): Promise<"created" | "configured" | "unchanged"> {
  for (let attempt = 1; ; attempt++) {
    const stored = await client.get(CustomResourceDefinition, crd);
    if (stored?.metadata.deletionTimestamp)
      throw new UsageError(`${crd.metadata.name} is being deleted. \`trimtab doctor\` says what holds it up.`);
    const spec = { ...crd.spec, conversion: conversionOver(stored?.spec.conversion) };
    try {
      const written = stored
        ? await client.update(CustomResourceDefinition, {
            ...stored,
            metadata: merged(metadataToKeep(stored, spec.conversion), crd.metadata),
            spec,
          })
        : await client.create(CustomResourceDefinition, { ...crd, spec });
      await untilEstablished(client, crd.metadata.name);
      if (!stored) return "created";
      return isDeepStrictEqual(stored.spec, written.spec) ? "unchanged" : "configured";
    } catch (error) {
      if (!hasCode(error, 409) || attempt === ATTEMPTS) throw error;
    }
  }
}

/** A CA injector that served an earlier conversion webhook would go on overwriting the new one's bundle. */
function metadataToKeep({ metadata, spec }: CustomResourceDefinition, next: Conversion | undefined): typeof metadata {
  const serviceOf = (conversion: Conversion | undefined): string => {
    const { namespace, name } = conversion?.webhook?.clientConfig?.service ?? {};
    return `${namespace}/${name}`;
  };
  if (serviceOf(spec.conversion) === serviceOf(next)) return metadata;
  const kept = Object.entries(metadata.annotations ?? {}).filter(([key]) => !CA_INJECTION.test(key));
  return { ...metadata, annotations: Object.fromEntries(kept) };
}

function merged<Stored extends MetadataInput>(stored: Stored, { labels, annotations }: MetadataInput): Stored {
  return { ...stored, labels: { ...stored.labels, ...labels }, annotations: { ...stored.annotations, ...annotations } };
}

function untilEstablished(client: Client, name: string): Promise<void> {
  return waitFor({ limitMs: ESTABLISH_MS, next: `See \`kubectl describe crd ${name}\`.` }, async () => {
    const crd = await client.get(CustomResourceDefinition, name);
    const names = conditionOf(crd, "NamesAccepted");
    if (names?.status === "False") throw new UsageError(`${name} clashes with another CRD: ${names.message}`);
    return conditionOf(crd, "Established")?.status === "True" ? undefined : `${name} to be served`;
  });
}
