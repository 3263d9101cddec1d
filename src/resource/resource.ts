import type * as z from "zod";
import type { Kind } from "../object/kind.ts";
import type { KubeObject } from "../object/metadata.ts";
import type { PrinterColumn, Scale } from "./columns.ts";
import { droppedFields } from "./schema/compare.ts";
import type { Structural } from "./schema/structural.ts";

/** A kind that this project defines: the result of `defineResource`. */
export interface Resource<T extends KubeObject = KubeObject, Input = unknown, Versions = unknown>
  extends Kind<T, Input> {
  /** The versions beside the hub, each a kind for clients and tests. */
  readonly versions: Versions;
  readonly "~definition": ResourceDefinition;
}

/** Labels and annotations of the CRD itself. */
export interface CrdMetadata {
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

/** The hub version, and what all versions share. */
export interface ResourceDefinition extends VersionDefinition {
  readonly fields?: z.ZodObject;
  readonly nameSchema?: z.ZodType;
  readonly hasOwnConditions: boolean;
  readonly singular: string;
  readonly listKind: string;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly crdMetadata?: CrdMetadata;
  readonly storageVersion: string;
  readonly conversion: "Webhook" | "None";
  readonly otherVersions: readonly VersionDefinition[];
}

export type Converter = (body: { spec: unknown; status: unknown }) => { spec?: unknown; status?: unknown };

export interface VersionDefinition {
  readonly name: string;
  readonly served: boolean;
  readonly deprecated?: string | true;
  readonly spec: z.ZodType;
  /** The author's status fields, each optional, with `conditions` and `observedGeneration`. */
  readonly status: z.ZodObject;
  readonly statusSubresource: boolean;
  /** This version's schema of the whole object, as the CRD holds it. */
  readonly schema: Structural;
  readonly columns: readonly PrinterColumn[];
  readonly selectableFields: readonly string[];
  readonly scale?: Scale;
  readonly toHub?: Converter;
  readonly fromHub?: Converter;
}

export function isResource(kind: Kind): kind is Resource {
  return "~definition" in kind;
}

/** Whether the operator's webhook converts between its versions. */
export function isConverted(resource: Resource): boolean {
  return resource["~definition"].conversion === "Webhook";
}

/** What a field selector can name in a custom resource beside its name and namespace, such as `spec.color`. */
export function selectableFieldsOf(kind: Kind): string[] {
  return isResource(kind) ? kind["~definition"].selectableFields.map((path) => path.slice(1)) : [];
}

/** Every version, the hub first. */
export function versionsOf(resource: Resource): [VersionDefinition, ...VersionDefinition[]] {
  const hub = resource["~definition"];
  return [hub, ...hub.otherVersions];
}

/** For each served version, the fields that a write through it loses until the conversion is registered. */
export function fieldsLostWithoutConversion(resource: Resource): { version: string; fields: string[] }[] {
  if (!isConverted(resource)) return [];
  const versions = versionsOf(resource);
  const stored = versions.find(({ name }) => name === resource["~definition"].storageVersion) as VersionDefinition;
  return versions.flatMap(({ name, served, schema }) => {
    const fields = [...new Set([...droppedFields(stored.schema, schema), ...droppedFields(schema, stored.schema)])];
    return served && fields.length > 0 ? [{ version: name, fields }] : [];
  });
}
