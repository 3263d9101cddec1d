// Create, update and patch: from a request to the object that is stored.

import { randomInt, randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import jsonPatch, { type Operation } from "fast-json-patch";
import { messageOf } from "../../base/errors.ts";
import { jsonCopy } from "../../base/json.ts";
import { applyMergePatch } from "../../base/merge-patch.ts";
import type { ApiRequest } from "../../client/backend.ts";
import { ApiError } from "../../client/errors.ts";
import { isBuiltIn, type Kind } from "../../object/kind.ts";
import { hasGeneration, hasStatus } from "./built-in.ts";
import { save } from "./deletion.ts";
import { serverSideApply, trackUpdate } from "./managed-fields.ts";
import { metadataCauses } from "./metadata-rules.ts";
import { normalize } from "./normalize.ts";
import { alreadyExists, badRequest, conflict, invalid, notFound, notModelled } from "./refusals.ts";
import { type Store, type StoredObject, withMetadata } from "./store.ts";
import { schemaCauses } from "./validation.ts";

const MODIFIED = "the object has been modified; please apply your changes to the latest version and try again";
const NAME_ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

export function create(store: Store, request: ApiRequest): StoredObject {
  const object = normalize(request.kind, request.body as StoredObject);
  if (object.metadata.resourceVersion) {
    throw new ApiError(request, { code: 500, message: "resourceVersion should not be set on objects to be created" });
  }
  return insert(store, request, trackUpdate(request, undefined, object, store.timestamp));
}

export function update(store: Store, request: ApiRequest, live: StoredObject): StoredObject {
  const object = normalize(request.kind, request.body as StoredObject);
  checkUid(request, object.metadata.uid, live);
  if (!object.metadata.resourceVersion && !isBuiltIn(request.kind)) {
    const message = "Invalid value: 0: must be specified for an update";
    const cause = { field: "metadata.resourceVersion", reason: "FieldValueInvalid", message };
    throw invalid(request, live.metadata.name, [cause]);
  }
  return replace(store, request, live, trackUpdate(request, live, object, store.timestamp));
}

export function patch(store: Store, request: ApiRequest, live: StoredObject): StoredObject {
  const object = normalize(request.kind, patched(request, live) as StoredObject);
  return replace(store, request, live, trackUpdate(request, live, object, store.timestamp));
}

export function apply(store: Store, request: ApiRequest, live: StoredObject | undefined): StoredObject {
  const applied = request.body as StoredObject;
  const { uid, managedFields } = applied.metadata ?? {};
  if (managedFields) throw badRequest(request, "metadata.managedFields must be nil");
  if (!live && request.subresource) throw notFound(request);
  if (!live && uid) {
    throw conflict(request, `uid mismatch: the provided object specified UID ${uid}, and no existing object was found`);
  }
  // Unlike other writes, an apply does not drop a custom resource's nulls, so they fail validation.
  const object = normalize(request.kind, serverSideApply(request, live, applied, store.timestamp), { keepNulls: true });
  return live ? replace(store, request, live, object) : insert(store, request, object);
}

export function checkUid(request: ApiRequest, uid: string | undefined, { metadata }: StoredObject): void {
  if (!uid || uid === metadata.uid) return;
  throw conflict(request, `Precondition failed: UID in precondition: ${uid}, UID in object meta: ${metadata.uid}`);
}

export function checkVersion(request: ApiRequest, version: string | undefined, { metadata }: StoredObject): void {
  if (version && version !== metadata.resourceVersion) throw conflict(request, MODIFIED);
}

function patched(request: ApiRequest, live: StoredObject): unknown {
  if (request.patchType === "strategic") throw notModelled(request, "strategic merge patches");
  if (request.patchType !== "json") return applyMergePatch(live, request.body);
  try {
    return jsonPatch.applyPatch(jsonCopy(live), request.body as Operation[], true).newDocument;
  } catch (error) {
    // The lines after the first quote the whole object, which may be a Secret.
    throw new ApiError(request, { code: 422, reason: "Invalid", message: messageOf(error).split("\n")[0] });
  }
}

function insert(store: Store, request: ApiRequest, object: StoredObject): StoredObject {
  const { kind, namespace } = request;
  const next = withMetadata(hasStatus(kind) ? { ...object, status: undefined } : object, {
    name: object.metadata.name || generatedName(object.metadata.generateName),
    namespace,
    uid: randomUUID(),
    resourceVersion: undefined,
    generation: hasGeneration(kind) ? 1 : undefined,
    creationTimestamp: store.timestamp,
    deletionTimestamp: undefined,
    deletionGracePeriodSeconds: undefined,
  });
  const valid = validated(request, next, undefined);
  if (store.get(kind, valid.metadata)) throw alreadyExists(request, valid.metadata.name);
  return request.query?.dryRun ? valid : store.put(kind, valid);
}

function replace(store: Store, request: ApiRequest, live: StoredObject, object: StoredObject): StoredObject {
  const { kind } = request;
  const { name, namespace, uid, resourceVersion, generation, creationTimestamp } = live.metadata;
  const { deletionTimestamp, deletionGracePeriodSeconds } = live.metadata;
  if (object.metadata.name !== name) {
    throw badRequest(request, `the name of the object (${object.metadata.name}) does not match the name on the URL`);
  }
  checkVersion(request, object.metadata.resourceVersion, live);
  const written = withinReach(request, live, object);
  const isNewGeneration = !isDeepStrictEqual(intentOf(kind, live), intentOf(kind, written));
  const next = withMetadata(written, {
    namespace,
    uid: written.metadata.uid || uid,
    resourceVersion,
    generation: generation && generation + Number(isNewGeneration),
    creationTimestamp,
    deletionTimestamp,
    deletionGracePeriodSeconds,
  });
  const valid = validated(request, next, live);
  if (isDeepStrictEqual(withoutTimes(valid), withoutTimes(live))) return live;
  return request.query?.dryRun ? valid : save(store, kind, valid);
}

/** A write to the status changes nothing else, and any other write leaves the status alone. */
function withinReach({ kind, subresource }: ApiRequest, live: StoredObject, object: StoredObject): StoredObject {
  if (!subresource) return hasStatus(kind) ? { ...object, status: live.status } : object;
  const { managedFields, uid } = object.metadata;
  return withMetadata({ ...live, status: object.status }, isBuiltIn(kind) ? { managedFields, uid } : { managedFields });
}

/** The part of an object whose change makes a new generation. */
function intentOf(kind: Kind, { metadata, status, ...rest }: StoredObject): unknown {
  if (!hasStatus(kind)) return [rest, status];
  return kind.group === "apps" && kind.kind === "Deployment" ? [rest, metadata.annotations] : rest;
}

function withoutTimes(object: StoredObject): unknown {
  const entries = object.metadata.managedFields?.map(({ time: _time, ...entry }) => JSON.stringify(entry));
  return [withMetadata(object, { managedFields: undefined }), new Set(entries)];
}

function validated(request: ApiRequest, object: StoredObject, live: StoredObject | undefined): StoredObject {
  const next = jsonCopy(object);
  const { kind } = request;
  const causes = [...metadataCauses(kind, next.metadata, live?.metadata), ...schemaCauses(kind, next, live)];
  if (causes.length > 0) throw invalid(request, next.metadata.name, causes);
  return next;
}

export function generatedName(prefix: string | undefined): string {
  if (!prefix) return "";
  return prefix.slice(0, 58) + Array.from({ length: 5 }, () => NAME_ALPHABET[randomInt(NAME_ALPHABET.length)]).join("");
}
