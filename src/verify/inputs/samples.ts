import { UsageError } from "../../base/errors.ts";
import { isObject, type JsonObject, jsonCopy, valueAt } from "../../base/json.ts";
import { groupOf } from "../../object/kind.ts";
import type { MetadataInput } from "../../object/metadata.ts";
import { readManifests } from "../../testing/read-manifests.ts";
import type { OperatorFacts, Reconciled } from "../operator/facts.ts";
import { filesAt } from "./files.ts";

export interface Manifest extends JsonObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: MetadataInput & { readonly name: string };
}

export interface Sample extends Reconciled {
  /** Its name, made unique. */
  readonly id: string;
  readonly manifest: Manifest;
  /** Created before it. */
  readonly supports: readonly Manifest[];
  /** The supports that verify has made outside the namespaces of the scenarios, which all share. */
  readonly shared: readonly Manifest[];
  /** The Namespace that it names, if the samples hold that. Each scenario's own stands in for it. */
  readonly home?: Manifest;
}

/** A sample is supported by what shares its file, and by every file or object that is no sample itself. */
export async function loadSamples(
  operator: Pick<OperatorFacts, "name" | "reconciled">,
  sources: readonly (string | object)[],
): Promise<Sample[]> {
  const groups = (await Promise.all(sources.map(groupsIn))).flat();
  const kindOf = ({ apiVersion, kind: name }: Manifest): Reconciled | undefined => {
    const versions = operator.reconciled.filter(({ kind }) => kind.kind === name && kind.group === groupOf(apiVersion));
    return versions.find(({ kind }) => kind.apiVersion === apiVersion) ?? versions[0];
  };
  const common = groups.filter((group) => !group.some(kindOf)).flat();
  const samples: Sample[] = [];
  for (const group of groups) {
    group.forEach((manifest, position) => {
      const reconciled = kindOf(manifest);
      if (!reconciled) return;
      const { name } = manifest.metadata;
      const namesakes = samples.filter((sample) => sample.manifest.metadata.name === name).length;
      const beside = group.filter(
        (other, index) => !kindOf(other) || (index < position && kindOf(other) !== reconciled),
      );
      const id = namesakes > 0 ? `${name}+${namesakes}` : name;
      samples.push(relocated({ ...reconciled, id, manifest, supports: [...common, ...beside], shared: [] }));
    });
  }
  if (samples.length > 0) return samples;
  const kinds = [...new Set(operator.reconciled.map(({ kind }) => kind.kind))];
  if (kinds.length === 0) throw new UsageError(`${operator.name} has no controller, so there is nothing to verify.`);
  const paths = sources.filter((source) => typeof source === "string").join(", ");
  throw new UsageError(`There is no ${kinds.join(" or ")} in ${paths || "the samples"}.`);
}

/** Each scenario has a namespace of its own. A cluster-scoped sample has none, and finds its supports where they say. */
function relocated(sample: Sample): Sample {
  const strip = ({ metadata: { namespace: _, ...metadata }, ...rest }: Manifest): Manifest =>
    ({ ...rest, metadata }) as Manifest;
  const { manifest, supports } = sample;
  if (sample.kind.scope === "Cluster") return { ...sample, manifest: strip(manifest) };
  const home = supports.find(
    ({ kind, metadata }) => kind === "Namespace" && metadata.name === manifest.metadata.namespace,
  );
  return { ...sample, home, manifest: strip(manifest), supports: supports.filter((each) => each !== home).map(strip) };
}

async function groupsIn(source: string | object): Promise<Manifest[][]> {
  if (typeof source !== "string") return [[checked(jsonCopy(source), "A sample")]];
  return Promise.all(
    filesAt(source).map(async (file) =>
      (await readManifests(file)).map((object) => checked(object, `An object in ${file}`)),
    ),
  );
}

/** A sample may be the output of `kubectl get`. */
function checked(object: unknown, what: string): Manifest {
  for (const field of ["apiVersion", "kind", "metadata.name"]) {
    if (!isObject(object) || typeof valueAt(object, field.split(".")) !== "string")
      throw new UsageError(`${what} has no ${field}.`);
  }
  const { status: _, metadata, ...rest } = object as Manifest;
  const { name, namespace, labels, annotations } = metadata;
  return jsonCopy({ ...rest, metadata: { name, namespace, labels, annotations } }) as Manifest;
}
