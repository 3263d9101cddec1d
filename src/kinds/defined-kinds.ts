import type { Kind, Scope } from "../object/kind.ts";
import type { CustomResourceDefinition } from "./apiextensions.ts";

/** The kind that a CRD defines, in each version that it serves. The version that is stored comes first. */
export function kindsDefinedBy({ spec }: Pick<CustomResourceDefinition, "spec">): Kind[] {
  const { group, names, scope, versions } = spec;
  return versions
    .filter(({ served }) => served)
    .sort((a, b) => Number(Boolean(b.storage)) - Number(Boolean(a.storage)))
    .map(({ name: version }) => {
      const { kind, plural } = names;
      return { apiVersion: `${group}/${version}`, group, version, kind, plural, scope: scope as Scope };
    });
}

export function isCrd({ group, kind }: Pick<Kind, "group" | "kind">): boolean {
  return group === "apiextensions.k8s.io" && kind === "CustomResourceDefinition";
}
