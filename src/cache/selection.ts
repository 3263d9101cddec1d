import type { ApiRequest } from "../client/backend.ts";
import { type FieldSelector, formatFieldSelector, matchesFields } from "../object/field-selector.ts";
import { isSecret, type Kind } from "../object/kind.ts";
import type { KubeObject, Metadata } from "../object/metadata.ts";
import { formatSelector, matchesLabels, type Requirement } from "../object/selector.ts";

/** Which objects an informer holds, and how much of each. */
export interface Selection {
  readonly kind: Kind;
  readonly namespace?: string;
  readonly labels?: readonly Requirement[];
  readonly fields?: FieldSelector;
  /** Leaves out objects that no selector can. Selections that are otherwise equal must agree on it. */
  readonly ignores?: (object: KubeObject) => boolean;
  readonly metadataOnly?: boolean;
  /** Holds whole only the objects that are in use (see `bodies.ts`). */
  readonly onDemand?: boolean;
  /** Only objects that we apply need them, and they are half of an object's size. */
  readonly managedFields?: boolean;
  /** The kind may not be installed; until it is, there are no such objects. */
  readonly optional?: boolean;
}

export function requestFor(verb: "list" | "watch", selection: Selection): ApiRequest {
  const { kind, namespace, labels = [], fields, onDemand } = selection;
  const metadataOnly = selection.metadataOnly || (onDemand && verb === "list");
  const query = { labelSelector: formatSelector(labels), fieldSelector: formatFieldSelector(fields) };
  return { verb, kind, namespace, query, metadataOnly };
}

export function selects({ labels = [], fields, ignores }: Selection, object: KubeObject): boolean {
  return matchesLabels(labels, object.metadata.labels) && matchesFields(fields, object) && !ignores?.(object);
}

/** The object without the parts that nobody will read. */
export function trimmed(selection: Selection, object: KubeObject): KubeObject {
  const { managedFields, ...rest } = object.metadata;
  // `filter` leaves room for a dozen more entries, which `slice` gives back.
  const kept = selection.managedFields && managedFields?.filter(({ subresource }) => subresource !== "status").slice();
  const metadata: Metadata = kept ? { managedFields: kept, ...rest } : rest;
  if (!selection.metadataOnly) return { ...object, metadata };
  const { apiVersion, kind } = selection.kind;
  return { apiVersion, kind, metadata: isSecret(selection.kind) ? withoutForeignMetadata(metadata) : metadata };
}

/** `kubectl apply` leaves a copy of the body in an annotation. `managedFields` matters only where we have written. */
export function withoutForeignMetadata({ annotations = {}, managedFields, ...metadata }: Metadata): Metadata {
  const ours = Object.entries(annotations).filter(([key]) => /(^|\.)trimtab\.dev\//.test(key));
  if (ours.length === 0) return metadata;
  return { ...metadata, annotations: Object.fromEntries(ours), ...(managedFields && { managedFields }) };
}
