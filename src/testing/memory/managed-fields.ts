// Who owns which field, through applies and updates.

import { isDeepStrictEqual } from "node:util";
import type { ApiRequest } from "../../client/backend.ts";
import { ApiError } from "../../client/errors.ts";
import { isBuiltIn } from "../../object/kind.ts";
import type { ManagedFields } from "../../object/metadata.ts";
import { hasStatus } from "./built-in.ts";
import { describePath, type FieldSet, fieldPath, fromFieldsV1, isWithin, only, toFieldsV1 } from "./field-set.ts";
import { shapeOf } from "./schema.ts";
import { type StoredObject, withMetadata } from "./store.ts";
import { appliedFields, applyProblems, compare, merge, removeFields, withEnclosingFields } from "./structured-merge.ts";

type Manager = Omit<ManagedFields, "fieldsV1"> & { readonly fields: FieldSet };

const NEVER_OWNED = new Set([
  "",
  ...["apiVersion", "kind", "metadata"].map((name) => fieldPath(name)),
  ...["name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"].map((name) =>
    fieldPath("metadata", name),
  ),
]);

/** `next`, with the request's manager owning what it changed. `live` is absent from a creation. */
export function trackUpdate(
  request: ApiRequest,
  live: StoredObject | undefined,
  next: StoredObject,
  now: string,
): StoredObject {
  // A write may rewrite the entries, as when fields are moved from one manager to another; `[{}]` clears them.
  const rewrites = !request.subresource && next.metadata.managedFields?.length;
  const managers = managersOf(rewrites ? next : live).filter(({ fields }) => fields.size > 0);
  if (live && managers.length === 0) return withMetadata(next, { managedFields: undefined });
  const { changed, removed } = compare(live ?? blank(request), next, shapeOf(request.kind));
  const taken = ownable(request, changed);
  const self = identity(request, "Update", now);
  const remaining = release(managers, new Set([...taken, ...ownable(request, removed)]));
  if (taken.size === 0) return withManagers(next, remaining);
  const fields = new Set([...(remaining.find((other) => isSame(other, self))?.fields ?? []), ...taken]);
  return withManagers(next, [...remaining.filter((other) => !isSame(other, self)), { ...self, fields }]);
}

/** The object that results from applying `applied` to `live`, with its managers. */
export function serverSideApply(
  request: ApiRequest,
  live: StoredObject | undefined,
  applied: StoredObject,
  now: string,
): StoredObject {
  const shape = shapeOf(request.kind);
  const problems = applyProblems(applied, shape);
  if (problems.length > 0) {
    throw new ApiError(request, { code: 500, message: `failed to create typed patch object: ${problems.join("; ")}` });
  }
  const self = identity(request, "Apply", now);
  const managers = live && !live.metadata.managedFields ? [firstManager(request, live, now)] : managersOf(live);
  const previous = managers.find((other) => isSame(other, self));
  const others = managers.filter((other) => other !== previous);

  const claimed = appliedFields(applied, shape);
  const wanted = withEnclosingFields(
    [...NEVER_OWNED, ...claimed, ...others.flatMap(({ fields }) => [...fields])],
    shape,
  );
  const dropped = only(withEnclosingFields(previous?.fields ?? [], shape), (path) => !wanted.has(path));
  const next = removeFields(merge(live, applied, shape), shape, dropped) as StoredObject;

  const { changed, removed } = compare(live ?? {}, next, shape);
  const taken = ownable(request, changed);
  if (String(request.query?.force) !== "true") refuseConflicts(request, others, taken);
  const time = isDeepStrictEqual(live, next) ? previous?.time : self.time;
  const remaining = release(others, new Set([...taken, ...ownable(request, removed)]));
  return withManagers(next, [...remaining, { ...self, time, fields: ownable(request, claimed) }]);
}

/** Takes fields that the server itself removed away from their managers. */
export function releaseRemoved(kind: ApiRequest["kind"], live: StoredObject, next: StoredObject): StoredObject {
  return withManagers(next, release(managersOf(live), compare(live, next, shapeOf(kind)).removed));
}

function refuseConflicts(request: ApiRequest, others: readonly Manager[], taken: FieldSet): void {
  const causes = others.flatMap(({ manager, operation, apiVersion, subresource, fields }) => {
    const through = subresource ? ` with subresource "${subresource}"` : "";
    const message = `conflict with "${manager}"${through}${operation === "Update" ? ` using ${apiVersion}` : ""}`;
    const contested = [...fields].filter((path) => taken.has(path));
    return contested.map((path) => ({ reason: "FieldManagerConflict", message, field: describePath(path) }));
  });
  if (causes.length === 0) return;
  const count = `${causes.length} conflict${causes.length > 1 ? "s" : ""}`;
  const message = `Apply failed with ${count}: ${causes.map(({ message, field }) => `${message}: ${field}`).join("\n")}`;
  throw new ApiError(request, { code: 409, reason: "Conflict", message, details: { causes } });
}

/** What a new object is compared with: a built-in kind's `spec` is there from the start. */
function blank({ kind }: ApiRequest): object {
  return isBuiltIn(kind) ? { metadata: {}, spec: {} } : { metadata: {} };
}

/** An object that has no managers is not tracked until its first apply, which gives what is there to this one. */
function firstManager(request: ApiRequest, live: StoredObject, now: string): Manager {
  const fields = ownable(request, compare(blank(request), live, shapeOf(request.kind)).changed);
  return { ...identity(request, "Update", now), manager: "before-first-apply", fields };
}

function ownable({ kind, subresource }: ApiRequest, fields: Iterable<string>): FieldSet {
  // A write to the status is recorded as owning the metadata that it sends, though the server then discards it.
  const ignored = fieldPath(subresource ? "spec" : "status");
  return only(fields, (path) => !NEVER_OWNED.has(path) && !(hasStatus(kind) && isWithin(path, ignored)));
}

function identity({ query, kind, subresource }: ApiRequest, operation: string, time: string): Omit<Manager, "fields"> {
  const manager = String(query?.fieldManager ?? "trimtab");
  return { manager, operation, apiVersion: kind.apiVersion, subresource, time };
}

function isSame(a: Omit<Manager, "fields">, b: Omit<Manager, "fields">): boolean {
  return a.manager === b.manager && a.operation === b.operation && a.subresource === b.subresource;
}

function release(managers: readonly Manager[], lost: FieldSet): Manager[] {
  return managers.map((manager) => ({ ...manager, fields: only(manager.fields, (path) => !lost.has(path)) }));
}

function managersOf(object: StoredObject | undefined): Manager[] {
  const entries = object?.metadata.managedFields ?? [];
  return entries.map(({ fieldsV1, ...entry }) => ({ ...entry, fields: new Set(fromFieldsV1(fieldsV1)) }));
}

function withManagers(object: StoredObject, managers: readonly Manager[]): StoredObject {
  const rank = ({ operation, time = "", manager, subresource = "" }: Manager): string =>
    [operation, time, manager, subresource].join(" ");
  const entries = managers
    .filter(({ fields }) => fields.size > 0)
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .map(({ fields, ...entry }) => ({ ...entry, fieldsType: "FieldsV1", fieldsV1: toFieldsV1(fields) }));
  return withMetadata(object, { managedFields: entries.length > 0 ? entries : undefined });
}
