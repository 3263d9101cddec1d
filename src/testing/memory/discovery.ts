// The kinds that the in-memory server lists when asked: Kubernetes' own, and those of the CRDs that it stores.
import type { ApiRequest } from "../../client/backend.ts";
import { ApiError } from "../../client/errors.ts";
import { BUILT_IN_KINDS } from "../../kinds/all.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { isCrd, kindsDefinedBy } from "../../kinds/defined-kinds.ts";
import { conditionOf } from "../../object/conditions.ts";
import type { Store } from "./store.ts";

export function discovery(store: Store, request: ApiRequest): object {
  const kinds = [...Object.values(BUILT_IN_KINDS), ...crdsIn(store).flatMap(kindsDefinedBy)];
  if (request.path === "/apis") {
    const named = kinds.filter(({ group }) => group);
    const versionsOf = (name: string): object[] =>
      [...new Set(named.flatMap(({ group, apiVersion }) => (group === name ? apiVersion : [])))].map(
        (groupVersion) => ({ groupVersion }),
      );
    return {
      groups: [...new Set(named.map(({ group }) => group))].map((name) => ({ name, versions: versionsOf(name) })),
    };
  }
  const resources = kinds
    .filter(({ group, apiVersion }) => request.path === `${group ? "/apis" : "/api"}/${apiVersion}`)
    .map(({ plural, kind, scope }) => ({ name: plural, kind, namespaced: scope === "Namespaced" }));
  if (resources.length === 0) throw new ApiError(request, { code: 404, reason: "NotFound" });
  return { resources };
}

/** As on a real server, the reply to the write that made a CRD does not show this yet. */
export function establishCrds(store: Store): void {
  for (const crd of crdsIn(store).filter((each) => !conditionOf(each, "Established"))) {
    const conditions = [{ type: "Established", status: "True", lastTransitionTime: store.timestamp }];
    store.put(CustomResourceDefinition, { ...crd, status: { ...crd.status, conditions } });
  }
}

/** Deleting such a CRD deletes nothing else. */
export function isUnusedCrd(store: Store, { kind, name }: ApiRequest): boolean {
  const crd = isCrd(kind) && crdsIn(store).find(({ metadata }) => metadata.name === name);
  return Boolean(crd && kindsDefinedBy(crd).every((defined) => store.list(defined).length === 0));
}

/** Nothing here validates a CRD, so one may lack what would define a kind. */
function crdsIn(store: Store): CustomResourceDefinition[] {
  const crds = store.list(CustomResourceDefinition) as unknown as CustomResourceDefinition[];
  return crds.filter(({ spec }) => spec?.names && spec.versions);
}
