// Gives each manifest its kind and its place, and puts them in order. Nothing is written here.
import type { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { isCrd, kindsDefinedBy } from "../../kinds/defined-kinds.ts";
import { groupOf, type Kind } from "../../object/kind.ts";
import type { Run } from "../run/run.ts";
import { refuse } from "./documents.ts";
import { type Entry, idOf, titleOf } from "./inventory.ts";
import { checkAllowed, type Discovery } from "./kinds.ts";
import { applyStage } from "./order.ts";
import type { ManifestObject } from "./types.ts";

export interface Member {
  readonly manifest: ManifestObject;
  readonly kind: Kind;
  readonly entry: Entry;
  /** The name of its CRD, if that is among the manifests. */
  readonly crd: string | undefined;
}

export interface Members {
  /** By stage and then by name, so that of two resources that race for the same objects, one gets them all. */
  readonly members: readonly Member[];
  /** Those whose kind the server does not have. */
  readonly unknown: readonly ManifestObject[];
}

export async function membersOf(
  run: Run,
  discovery: Discovery,
  manifests: readonly ManifestObject[],
  defaultNamespace: string | undefined,
): Promise<Members> {
  const crds = new Map<string, CustomResourceDefinition>();
  for (const manifest of manifests) {
    const crd = manifest as unknown as CustomResourceDefinition;
    if (isCrd({ group: groupOf(manifest.apiVersion), kind: manifest.kind }))
      crds.set(`${crd.spec.names.kind}.${crd.spec.group}`, crd);
  }
  const members = new Map<string, Member>();
  const unknown: ManifestObject[] = [];
  for (const manifest of manifests) {
    const { apiVersion, metadata } = manifest;
    const title = `${manifest.kind} ${metadata.name}`;
    const crd = crds.get(`${manifest.kind}.${groupOf(apiVersion)}`);
    const kind = crd
      ? (kindsDefinedBy(crd).find((each) => each.apiVersion === apiVersion) ??
        refuse(`${title} is written in ${apiVersion}, which its CRD does not serve.`))
      : await discovery.find(apiVersion, manifest.kind);
    if (!kind) {
      unknown.push(manifest);
      continue;
    }
    const namespace =
      kind.scope === "Cluster"
        ? undefined
        : metadata.namespace || defaultNamespace || refuse(`${title} needs a namespace.`);
    const entry = { group: kind.group, kind: kind.kind, key: { name: metadata.name, namespace } };
    if (members.has(idOf(entry))) refuse(`they hold ${titleOf(entry)} twice.`);
    checkAllowed(run, kind, entry.key);
    const placed = { ...manifest, metadata: { ...metadata, namespace } };
    members.set(idOf(entry), { manifest: placed, kind, entry, crd: crd?.metadata.name });
  }
  const stageOf = ({ entry, crd }: Member): number => applyStage(entry, crd !== undefined);
  const sorted = [...members].sort(([x, a], [y, b]) => stageOf(a) - stageOf(b) || roleFirst(a, b) || (x < y ? -1 : 1));
  return { members: sorted.map(([, member]) => member), unknown };
}

/** The server checks a binding against its role, which may be of the other scope. */
function roleFirst(a: Member, b: Member): number {
  return Number(a.entry.kind.endsWith("Binding")) - Number(b.entry.kind.endsWith("Binding"));
}
