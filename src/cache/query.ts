import { type FieldSelector, fieldText, matchesFields } from "../object/field-selector.ts";
import type { KubeObject } from "../object/metadata.ts";
import { exactRequirement, matchesLabels, type Requirement } from "../object/selector.ts";

export interface Index {
  /** Indexes of one name are one index. */
  readonly name: string;
  valuesOf(object: KubeObject): readonly string[];
}

/** A set of objects of one kind. Every member has `value` in `index`, so neither a list nor a change needs a scan. */
export interface Query {
  readonly index: Index;
  readonly value: string;
  readonly namespace?: string;
  readonly labels?: readonly Requirement[];
  readonly fields?: FieldSelector;
}

const everything: Index = { name: "all", valuesOf: () => [""] };
const byNamespace: Index = { name: "namespace", valuesOf: ({ metadata }) => [metadata.namespace ?? ""] };

/** Picks the narrowest index that can answer. */
export function queryFor(namespace: string | undefined, labels: readonly Requirement[], fields?: FieldSelector): Query {
  const [field] = Object.entries(fields ?? {});
  if (field) {
    const [path, value] = field;
    const index: Index = {
      name: `${namespace ? "namespaced-field" : "field"}:${path}`,
      valuesOf: (object) => [`${namespace ? object.metadata.namespace : ""}/${fieldText(object, path)}`],
    };
    return { index, value: `${namespace ?? ""}/${value}`, namespace, labels, fields };
  }
  const exact = exactRequirement(labels);
  if (!exact) return { index: namespace ? byNamespace : everything, value: namespace ?? "", namespace, labels };
  // With the namespace in it, as each namespace may well have an `app=web` of its own.
  const index: Index = {
    name: `${namespace ? "namespaced-label" : "label"}:${exact.key}`,
    valuesOf({ metadata }): string[] {
      const value = metadata.labels?.[exact.key];
      return value === undefined ? [] : [namespace ? `${metadata.namespace}/${value}` : value];
    },
  };
  return { index, value: `${namespace ? `${namespace}/` : ""}${exact.values[0]}`, namespace, labels };
}

/** For an object that the query's index has found. */
export function passesFilters({ namespace, labels = [], fields }: Query, object: KubeObject): boolean {
  const { metadata } = object;
  return (
    (!namespace || metadata.namespace === namespace) &&
    matchesLabels(labels, metadata.labels) &&
    matchesFields(fields, object)
  );
}
