/** A type of Kubernetes' OpenAPI, as `published.generated.ts` holds it. */
export interface PublishedType {
  readonly description: string;
  readonly atomic?: boolean;
  readonly fields: Readonly<Record<string, PublishedField>>;
}

export interface PublishedField {
  /** A scalar, or the name of another type. Of a list or map, it is the type of each entry. */
  readonly type: string;
  /** How the list is merged, or the keys by which it is. */
  readonly list?: "atomic" | "set" | readonly string[];
  readonly map?: "atomic" | "granular";
  readonly required?: boolean;
  readonly default?: string | number | boolean;
  readonly values?: readonly string[];
  readonly description: string;
}
