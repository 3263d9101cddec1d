import { jsonCopy } from "../base/json.ts";
import type { CustomResourceDefinition } from "../kinds/apiextensions.ts";
import { shedDescriptions } from "../kinds/schemas/shed-descriptions.ts";
import { resourceName } from "../object/kind.ts";
import { type CrdMetadata, type Resource, type VersionDefinition, versionsOf } from "../resource/resource.ts";
import type { Structural } from "../resource/schema/structural.ts";

type Spec = CustomResourceDefinition["spec"];

export interface Crd {
  readonly apiVersion: "apiextensions.k8s.io/v1";
  readonly kind: "CustomResourceDefinition";
  readonly metadata: { readonly name: string } & CrdMetadata;
  readonly spec: Spec;
}

/** Without `--server-side`, `kubectl apply` copies an object into an annotation, which can be no larger. */
export const MAX_APPLIED_BYTES = 256 * 1024;
/** For what an install or an overlay adds: labels, annotations and the conversion webhook with its CA. */
const ROOM_FOR_INSTALL = 8 * 1024;

/** The CustomResourceDefinition of a resource, as plain JSON. */
export function crdFor(resource: Resource): Crd {
  const crd = wholeCrd(resource);
  const schemas = crd.spec.versions.map(({ schema }) => schema?.openAPIV3Schema as Structural);
  shedDescriptions(schemas, appliedBytes(crd) + ROOM_FOR_INSTALL - MAX_APPLIED_BYTES);
  return crd;
}

/** Go's JSON has six characters for each of `<`, `>` and `&`. */
export function appliedBytes(crd: Crd): number {
  return Buffer.byteLength(JSON.stringify(crd).replace(/[<>&]/g, "\\u0000"));
}

function wholeCrd(resource: Resource): Crd {
  const { group, kind, plural, scope } = resource;
  const { singular, listKind, shortNames, categories, crdMetadata, storageVersion } = resource["~definition"];
  return jsonCopy({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: resourceName(resource), labels: crdMetadata?.labels, annotations: crdMetadata?.annotations },
    spec: {
      group,
      names: {
        kind,
        listKind,
        plural,
        singular,
        shortNames: shortNames.length > 0 ? shortNames : undefined,
        categories: categories.length > 0 ? categories : undefined,
      },
      scope,
      conversion: { strategy: "None" },
      versions: versionsOf(resource).map((version) => crdVersion(version, storageVersion)),
    },
  });
}

function crdVersion(version: VersionDefinition, storageVersion: string): Spec["versions"][number] {
  const { name, served, deprecated, schema, columns, selectableFields, statusSubresource, scale } = version;
  return {
    name,
    served,
    storage: name === storageVersion,
    deprecated: deprecated ? true : undefined,
    deprecationWarning: typeof deprecated === "string" ? deprecated : undefined,
    additionalPrinterColumns: columns,
    selectableFields: selectableFields.length > 0 ? selectableFields.map((jsonPath) => ({ jsonPath })) : undefined,
    subresources: {
      status: statusSubresource ? {} : undefined,
      scale: scale && {
        specReplicasPath: scale.specReplicas,
        statusReplicasPath: scale.statusReplicas,
        labelSelectorPath: scale.selector,
      },
    },
    // The published type cannot take the unknown values of an enum.
    schema: { openAPIV3Schema: schema as object },
  };
}
