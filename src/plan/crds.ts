// How the operator's CRDs differ from those that are installed, and how its resources must then be read.
import { UsageError } from "../base/errors.ts";
import type { Client } from "../client/client.ts";
import { CustomResourceDefinition } from "../kinds/apiextensions.ts";
import type { Change } from "../manifests/compare/change.ts";
import { compareCrds } from "../manifests/compare/crds.ts";
import { crdFor } from "../manifests/crd.ts";
import { resourceName } from "../object/kind.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { isConverted, type Resource, versionsOf } from "../resource/resource.ts";
import type { Upgrade, UpgradedKind } from "./cluster/stored.ts";

export interface InstalledCrds {
  readonly changes: readonly Change[];
  /** Throws if the new version could not read what is stored. */
  upgrade(): Upgrade;
}

export async function readCrds(client: Client, { resources }: OperatorDefinition): Promise<InstalledCrds> {
  const compared = await Promise.all(
    resources.map(async (resource) => {
      const installed = await client.get(CustomResourceDefinition, resourceName(resource));
      return { resource, installed, changes: compareCrds(installed ? [installed] : [], [crdFor(resource)]) };
    }),
  );
  const upgradedKinds = (): [string, UpgradedKind][] =>
    compared
      .filter(({ resource, changes }) => changes.length > 0 || isConverted(resource))
      .map(({ resource, installed }) => [
        resourceName(resource),
        { resource, readAs: installed && versionToRead(resource, installed) },
      ]);
  return {
    changes: compared.flatMap(({ changes }) => changes),
    upgrade: () => new Map(upgradedKinds()),
  };
}

/** The storage version if possible, since reading that leaves the conversion to the new code. */
function versionToRead(resource: Resource, { spec }: CustomResourceDefinition): string {
  const known = versionsOf(resource).map(({ name }) => name);
  const usable = spec.versions.filter(({ name, served }) => served && known.includes(name));
  const version = usable.find(({ storage }) => storage) ?? usable[0];
  if (version) return version.name;
  throw new UsageError(
    `The cluster serves ${resource.kind} in none of the versions that this code has: ${known.join(", ")}.`,
  );
}
