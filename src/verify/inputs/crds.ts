import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../base/errors.ts";
import { jsonCopy, valueAt } from "../../base/json.ts";
import type { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import type { InputOf } from "../../object/kind.ts";
import { type CrdSource, manifestOf } from "../../testing/control-plane/crds.ts";
import { objectsAt } from "./files.ts";

export type Crd = InputOf<typeof CustomResourceDefinition>;

/** The whole CRDs among the files. Kubebuilder keeps patches and Kustomize's settings in the same folder. */
export async function readCrds(paths: readonly string[]): Promise<Crd[]> {
  const crds = new Map<string, Crd>();
  for (const path of paths) {
    const whole = (await objectsAt(path)).filter(
      (object) => object.kind === "CustomResourceDefinition" && valueAt(object, ["spec", "names"]),
    );
    if (whole.length === 0) throw new UsageError(`There is no CustomResourceDefinition in ${path}.`);
    for (const object of whole) {
      const { metadata: { name = "", labels, annotations } = {}, spec } = object as Crd;
      if (object.apiVersion !== "apiextensions.k8s.io/v1" || !Array.isArray(spec.versions))
        throw new UsageError(`The CRD ${name} in ${path} must be of apiextensions.k8s.io/v1, and list its versions.`);
      // Nothing would answer at the address of a conversion webhook.
      const crd = jsonCopy({ metadata: { name, labels, annotations }, spec: { ...spec, conversion: undefined } });
      if (!isDeepStrictEqual(crd.spec, crds.get(name)?.spec ?? crd.spec))
        throw new UsageError(`There are two different CRDs named ${name}, one of them in ${path}. Give only one.`);
      crds.set(name, crd);
    }
  }
  return [...crds.values()];
}

export function apartFrom(known: readonly CrdSource[], crds: readonly Crd[]): Crd[] {
  const names = crds.length > 0 ? known.map((source) => manifestOf(source).metadata?.name) : [];
  return crds.filter(({ metadata }) => !names.includes(metadata?.name));
}
