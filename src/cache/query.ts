import { type FieldSelector, fieldText, matchesFields } from "../object/field-selector.ts";
import type { KubeObject } from "../object/metadata.ts";
import { isExact, matchesLabels, type Requirement } from "../object/selector.ts";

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
  const exact = labels.filter(isExact);
  if (exact.length === 0)
    return { index: namespace ? byNamespace : everything, value: namespace ?? "", namespace, labels };
  // With the namespace and every label in it, as any one of them may be common to thousands, like `app=web`.
  const keys = exact.map(({ key }) => key);
  const index: Index = {
    name: `${namespace ? "namespaced-label" : "label"}:${keys}`,
    valuesOf({ metadata }): string[] {
      const values = keys.map((key) => metadata.labels?.[key]);
      return values.includes(undefined) ? [] : [`${namespace ? metadata.namespace : ""}/${values}`];
    },
  };
  return { index, value: `${namespace ?? ""}/${exact.map(({ values }) => values[0])}`, namespace, labels };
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
