// What the API server would store for a write, given what the plan has written before.
//
// A dry run knows only what is really stored. So it is sent as it is only while earlier writes cannot matter to it.
// Otherwise the in-memory server works the write out, and the real one is asked about the result where it can be.
import { randomBytes } from "node:crypto";
import { systemClock } from "../../base/clock.ts";
import type { JsonObject } from "../../base/json.ts";
import { fromJson, toJson } from "../../base/json-text.ts";
import { createMergePatch } from "../../base/merge-patch.ts";
import type { ApiRequest } from "../../client/backend.ts";
import { ApiError, hasCode } from "../../client/errors.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { alreadyExists, notFound } from "../../testing/memory/refusals.ts";
import { Store, type StoredObject } from "../../testing/memory/store.ts";
import * as inMemory from "../../testing/memory/writes.ts";
import { refuse } from "../trail.ts";
import type { Overlay, Slot } from "./overlay.ts";
import type { Stored } from "./stored.ts";

export interface Forecast {
  readonly object: KubeObject;
  /** Why the API server could not judge it. */
  readonly unchecked?: string;
}

export interface Cluster {
  readonly stored: Stored;
  readonly overlay: Overlay;
}

/** The old object still holds these while the server judges its replacement. */
const HELD_BY_OLD_OBJECT = /already allocated|exceeded quota/;
const STAND_IN_LETTERS = 6;

const nothingStored = new Store(systemClock);

/** The request has no `resourceVersion` to check. */
export async function forecast(cluster: Cluster, slot: Slot, request: ApiRequest): Promise<Forecast> {
  const { now, stored, writers } = slot;
  if (now && request.verb === "create") throw alreadyExists(request, slot.key.name);
  if (!now && request.verb !== "create" && request.patchType !== "apply") throw notFound(request);
  if (request.subresource) return { object: withNewStatus(request, now) };
  if (cluster.stored.isUpgraded(slot.kind))
    return { object: workedOut(request, now), unchecked: "the upgrade changes its CRD, or how it is converted" };
  const isRedefined = cluster.overlay.changed(CustomResourceDefinition, { name: resourceName(slot.kind) })?.stored;
  const unchecked = isRedefined && "the upgrade changes its CRD";
  try {
    if (!now)
      return { object: await (stored ? replacement(cluster, slot, request) : dryRun(cluster, request)), unchecked };
    if (now.metadata.uid !== stored?.metadata.uid)
      return { object: workedOut(request, now), unchecked: "it is changed again after the plan has created it" };
    // A manager's apply takes the place of its earlier ones.
    if ([...writers].every((writer) => writer !== "" && writer === writerOf(request)))
      return { object: await dryRun(cluster, request, stored), unchecked };
    return { object: await onTopOfEarlierWrites(cluster, slot, request), unchecked };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const excuse = (hasCode(error, 400, 404, 422, 500) && unchecked) || excuseFor(error, cluster, slot);
    if (!excuse) throw error;
    return { object: workedOut(request, now), unchecked: excuse };
  }
}

export function writerOf({ patchType, query }: ApiRequest): string {
  return patchType === "apply" ? String(query?.fieldManager) : "";
}

async function dryRun({ stored }: Cluster, request: ApiRequest, over?: KubeObject): Promise<KubeObject> {
  const sent = request.verb === "update" && over ? atVersionOf(over, request) : request;
  return stored.seen(request.kind, (await stored.send(sent)) as KubeObject);
}

/** The name is still taken, so the new object is tried under another of the same length. */
async function replacement(cluster: Cluster, { key: { name } }: Slot, request: ApiRequest): Promise<KubeObject> {
  const kept = name.slice(0, -STAND_IN_LETTERS).replace(/\.$/, "");
  const standIn = `${kept}x${randomBytes(STAND_IN_LETTERS).toString("hex").slice(1, STAND_IN_LETTERS)}`;
  const body = request.body as KubeObject;
  const renamed = { ...request, name: standIn, body: { ...body, metadata: { ...body.metadata, name: standIn } } };
  try {
    return fromJson(toJson(await dryRun(cluster, renamed)).replaceAll(standIn, name)) as KubeObject;
  } catch (error) {
    if (error instanceof ApiError) error.message = error.message.replaceAll(standIn, name);
    throw error;
  }
}

/** Asks for all the changes so far in one patch, which gets the server's defaults, admission and validation. */
async function onTopOfEarlierWrites(cluster: Cluster, { stored, now }: Slot, request: ApiRequest): Promise<KubeObject> {
  const wanted = workedOut(request, now);
  const body = createMergePatch(intentOf(stored as KubeObject), intentOf(wanted)) ?? {};
  const query = { fieldManager: request.query?.fieldManager };
  const reply = await dryRun(cluster, { ...request, verb: "patch", patchType: "merge", query, body });
  return { ...reply, metadata: { ...reply.metadata, managedFields: wanted.metadata.managedFields } };
}

/** The object without what only the server and its status say. */
export function intentOf(object: KubeObject): JsonObject {
  const { status: _status, ...rest } = object as StoredObject;
  const { resourceVersion: _version, generation: _generation, managedFields: _managed, ...metadata } = object.metadata;
  return { ...rest, metadata };
}

/**
 * Only an apply needs to know who owns a status's fields, and keeping track of that is most of the work. The other
 * parts stay the very same values, so that comparing them costs nothing.
 */
function withNewStatus(request: ApiRequest, now: KubeObject | undefined): KubeObject {
  if (!now || request.patchType === "apply") return workedOut(request, now);
  const { managedFields: _managed, ...metadata } = now.metadata;
  const { status } = workedOut(request, { ...now, metadata }) as StoredObject;
  return { ...now, status } as KubeObject;
}

function workedOut(asked: ApiRequest, now: KubeObject | undefined): KubeObject {
  if (asked.patchType === "strategic") throw refuse("send a strategic merge patch that no dry run can judge");
  const request = { ...asked, query: { ...asked.query, dryRun: "All" } };
  const live = now as StoredObject;
  if (request.patchType === "apply") return inMemory.apply(nothingStored, request, live);
  if (request.verb === "create") return inMemory.create(nothingStored, request);
  if (request.verb === "update") return inMemory.update(nothingStored, atVersionOf(live, request), live);
  return inMemory.patch(nothingStored, request, live);
}

function atVersionOf({ metadata: { resourceVersion } }: KubeObject, request: ApiRequest): ApiRequest {
  const body = request.body as KubeObject;
  return { ...request, body: { ...body, metadata: { ...body.metadata, resourceVersion } } };
}

/** Why a refusal says nothing of the real upgrade, if that is so. */
function excuseFor({ kindMissing, message }: ApiError, { overlay }: Cluster, slot: Slot): string | undefined {
  if (kindMissing && overlay.hasCreated(resourceName(slot.kind))) return "only the plan has created its CRD";
  const [, what, name = ""] = /([\w.]+) "([^"]+)" not found/.exec(message) ?? [];
  if (overlay.hasCreated(name)) return `it needs ${what} "${name}", which only the plan has created`;
  if (slot.stored && !slot.now && HELD_BY_OLD_OBJECT.test(message)) return "the object that it replaces is in its way";
  return undefined;
}
