// Finds what a new release of some CRDs would do to the objects and clients of the old one.

import type { Crd } from "../crd.ts";
import { type Change, type CrdSchema, fieldOf, otherFieldsOf, type Report } from "./change.ts";
import { compareSchemas } from "./schemas.ts";

/** A CRD from a file, or from a cluster, which also knows the versions that objects are stored in. */
export type ComparedCrd = Pick<Crd, "metadata" | "spec"> & {
  readonly status?: { readonly storedVersions?: readonly string[] };
};

type Version = Crd["spec"]["versions"][number];

/** Descriptions, printer columns and conversion settings are not compared. */
export function compareCrds(before: readonly ComparedCrd[], after: readonly ComparedCrd[]): Change[] {
  const changes: Change[] = [];
  for (const [old, current] of pairs(before, after, (crd) => crd.metadata.name)) {
    const { metadata, spec } = (old ?? current) as ComparedCrd;
    const at =
      (version?: string, path = ""): Report =>
      (verdict, message) => {
        changes.push({ verdict, kind: spec.names.kind, version, path, message });
      };
    if (old && current) compareCrd(old, current, at);
    else if (old) at()("breaking", `CRD ${metadata.name} removed`);
    else at()("compatible", `new CRD ${metadata.name}`);
  }
  return changes;
}

export function mayBreak({ verdict }: Change): boolean {
  return verdict !== "compatible";
}

function pairs<T>(before: readonly T[], after: readonly T[], nameOf: (item: T) => string): [T?, T?][] {
  const byName = (items: readonly T[]): Map<string, T> => new Map(items.map((item) => [nameOf(item), item]));
  const [old, current] = [byName(before), byName(after)];
  return [...new Set([...old.keys(), ...current.keys()])].map((name) => [old.get(name), current.get(name)]);
}

function compareCrd(before: ComparedCrd, after: ComparedCrd, at: (version?: string, path?: string) => Report): void {
  compareNames(before.spec, after.spec, at());
  const stored = before.status?.storedVersions ?? before.spec.versions.filter((v) => v.storage).map((v) => v.name);
  for (const [old, current] of pairs(before.spec.versions, after.spec.versions, ({ name }) => name)) {
    const { name } = (old ?? current) as Version;
    const report = at(name);
    if (!old) report("compatible", "new version");
    else if (current) {
      compareVersions(old, current, report);
      compareSchemas(schemaOf(old), schemaOf(current), (path) => at(name, path));
    } else if (stored.includes(name)) {
      report("breaking", "version removed while objects may be stored in it (storedVersions). Migrate them first");
    } else if (old.served) report("breaking", "version removed");
    else report("compatible", "version removed, which was not served");
  }
}

export function schemaOf(version: Version): CrdSchema {
  return (version.schema?.openAPIV3Schema ?? {}) as CrdSchema;
}

function compareNames(before: Crd["spec"], after: Crd["spec"], report: Report): void {
  // With the defaults that the API server fills in.
  const namesOf = ({ scope, names: { kind, singular, listKind } }: Crd["spec"]): Record<string, string> => ({
    scope,
    kind,
    singular: singular || kind.toLowerCase(),
    listKind: listKind || `${kind}List`,
  });
  const old = namesOf(before);
  for (const [name, value] of Object.entries(namesOf(after))) {
    if (old[name] !== value) report("breaking", `${name} changed from ${old[name]} to ${value}`);
  }
  compareSets("short name", before.names.shortNames, after.names.shortNames, report);
  compareSets("category", before.names.categories, after.names.categories, report);
}

function compareVersions(before: Version, after: Version, report: Report): void {
  if (before.served && !after.served) report("breaking", "version is no longer served");
  if (!before.served && after.served) report("compatible", "version is now served");
  if (!before.storage && after.storage) report("compatible", "version is now the storage version");
  if (!before.deprecated && after.deprecated) report("compatible", "version is now deprecated");
  const [old, current] = [before.subresources ?? {}, after.subresources ?? {}];
  if (!old.status && current.status) {
    const hadStatus = fieldOf(schemaOf(before), "status") ?? otherFieldsOf(schemaOf(before));
    if (hadStatus) report("breaking", "subresource status added, so other writes now ignore status");
    else report("compatible", "new subresource status");
  }
  if (old.status && !current.status) report("breaking", "subresource status removed");
  if (old.scale && current.scale) {
    for (const name of ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"] as const) {
      const [from, to] = [old.scale[name], current.scale[name]];
      if (from === to) continue;
      report(from ? "breaking" : "compatible", `scale's ${name} changed from ${from ?? "none"} to ${to ?? "none"}`);
    }
  } else compareSets("subresource", old.scale && ["scale"], current.scale && ["scale"], report);
  const selectable = ({ selectableFields }: Version): string[] | undefined => selectableFields?.map((f) => f.jsonPath);
  compareSets("selectable field", selectable(before), selectable(after), report);
}

type Names = readonly string[] | undefined;

function compareSets(what: string, before: Names, after: Names, report: Report): void {
  for (const name of before ?? []) if (!after?.includes(name)) report("breaking", `${what} ${name} removed`);
  for (const name of after ?? []) if (!before?.includes(name)) report("compatible", `new ${what} ${name}`);
}
