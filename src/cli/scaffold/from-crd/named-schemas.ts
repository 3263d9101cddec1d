// Finds the schema of `trimtab/kinds` that a part of a CRD equals, in all but descriptions.
import type * as z from "zod";
import { probe, resourceRequirements } from "../../../kinds/schemas/container.ts";
import { envFromSource, envVar } from "../../../kinds/schemas/env.ts";
import { localObjectReference } from "../../../kinds/schemas/names.ts";
import { affinity, labelSelector, toleration, topologySpreadConstraint } from "../../../kinds/schemas/placement.ts";
import { podSecurityContext, securityContext } from "../../../kinds/schemas/security.ts";
import { deploymentStatus, serviceStatus } from "../../../kinds/schemas/statuses.ts";
import * as templates from "../../../kinds/schemas/templates.ts";
import { volume, volumeMount } from "../../../kinds/schemas/volumes.ts";
import { areAlike } from "../../../manifests/compare/schemas.ts";
import { toStructural } from "../../../resource/schema/convert.ts";
import { fieldPath, PUBLISHED_TITLE, propertyOf, type Structural } from "../../../resource/schema/structural.ts";

/** The schemas of objects that `trimtab/kinds` exports. */
// biome-ignore format: a list
export const MAKERS: Readonly<Record<string, () => z.ZodType>> = {
  ...templates, affinity, deploymentStatus, envFromSource, envVar, labelSelector, localObjectReference,
  podSecurityContext, probe, resourceRequirements, securityContext, serviceStatus, toleration,
  topologySpreadConstraint, volume, volumeMount,
};

/** How much of a part must be Kubernetes' own type, for the rest to be written as changes to that. */
const LEAST_SHARE = 0.8;
const LEAST_KEPT = 10;

export interface NamedSchema {
  /** The function that makes it. */
  readonly maker: string;
  /** Where the part differs, as one that was made with another version of Kubernetes does. */
  readonly changes: readonly FieldChange[];
}

export interface FieldChange {
  readonly path: string;
  /** Absent if the part lacks the field. */
  readonly field?: Structural;
  readonly isRequired: boolean;
  /** How many values the field holds, here or there. */
  readonly size: number;
}

let candidates: { maker: string; schema: Structural; size: number }[] | undefined;

export function namedSchemaFor(part: Structural): NamedSchema | undefined {
  candidates ??= Object.entries(MAKERS).map(([maker, make]) => {
    const schema = toStructural(make(), maker);
    return { maker, schema, size: sizeOf(schema) };
  });
  const matches = candidates.flatMap(({ maker, schema, size }) => {
    const changes = changesIn(part, schema, "");
    if (!changes) return [];
    const kept = size - changes.reduce((sum, change) => sum + change.size, 0);
    const isClose = schema.title?.startsWith(PUBLISHED_TITLE) && kept >= Math.max(LEAST_KEPT, size * LEAST_SHARE);
    return changes.length === 0 || isClose ? { maker, changes } : [];
  });
  return matches.sort((a, b) => a.changes.length - b.changes.length)[0];
}

/** The fields to replace in `ours`, or `undefined` if it must be replaced whole. */
function changesIn(theirs: Structural, ours: Structural, path: string): FieldChange[] | undefined {
  const shell = (schema: Structural): Structural => ({
    ...schema,
    items: undefined,
    properties: undefined,
    required: undefined,
  });
  if (theirs.items && ours.items)
    return areAlike(shell(theirs), shell(ours)) ? changesIn(theirs.items, ours.items, `${path}[*]`) : undefined;
  if (!theirs.properties || !ours.properties) return path && areAlike(theirs, ours) ? [] : undefined;
  const names = Object.keys({ ...ours.properties, ...theirs.properties });
  const shared = names.filter((name) => propertyOf(theirs, name) && propertyOf(ours, name));
  const isPlain = [...names, ...(theirs.required ?? [])].every(
    (name) => /^[a-zA-Z]\w*$/.test(name) && names.includes(name),
  );
  if (shared.length * 2 <= names.length || !isPlain || !areAlike(shell(theirs), shell(ours))) return undefined;
  return names.flatMap((name) => {
    const [field, own] = [propertyOf(theirs, name), propertyOf(ours, name)];
    const [isRequired, at] = [needs(theirs, name), fieldPath(path, name)];
    const inside = field && own && isRequired === needs(ours, name) && changesIn(field, own, at);
    return inside || { path: at, field, isRequired, size: Math.max(sizeOf(field), sizeOf(own)) };
  });
}

function needs(schema: Structural, name: string): boolean {
  return Boolean(schema.required?.includes(name)) && propertyOf(schema, name)?.default === undefined;
}

function sizeOf(schema: Structural | undefined): number {
  const children = schema?.items ? [schema.items] : Object.values(schema?.properties ?? {});
  return children.reduce((sum, child) => sum + sizeOf(child), 0) || 1;
}
