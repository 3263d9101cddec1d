// A plan's writes: each is forecast, put into the overlay, and noted on the trail of the resource that made it.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../base/errors.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import type { ApiRequest } from "../../client/backend.ts";
import { ApiError, hasCode } from "../../client/errors.ts";
import { CREATE_ONLY } from "../../controller/children/apply.ts";
import { timestamp } from "../../object/conditions.ts";
import type { KubeObject, MetadataInput } from "../../object/metadata.ts";
import { conflict, notFound } from "../../testing/memory/refusals.ts";
import type { StoredObject } from "../../testing/memory/store.ts";
import { checkUid, generatedName } from "../../testing/memory/writes.ts";
import { differences, telling } from "../report/fields.ts";
import { isRegenerated } from "../report/generated.ts";
import type { Step, Touch } from "../trail.ts";
import { type Cluster, type Forecast, forecast, intentOf, writerOf } from "./forecast.ts";
import { asAsked, type Overlay, type Slot, specOf } from "./overlay.ts";

/** Another party may change an object between our read of it and the dry run. */
const ATTEMPTS = 3;

interface DeleteBody {
  readonly preconditions?: Pick<MetadataInput, "uid" | "resourceVersion">;
  readonly propagationPolicy?: string;
}

export function write(cluster: Cluster, step: Step, asked: ApiRequest): Promise<unknown> {
  const request = named(asked);
  const slot = cluster.overlay.slot(request.kind, { name: request.name as string, namespace: request.namespace });
  const isDeletion = request.verb === "delete" || request.subresource === "eviction";
  const written = slot.turn.then(async () => {
    // The code's own dry runs are questions, and neither changes nor refusals.
    const counts = !request.query?.dryRun;
    try {
      const reply = await (isDeletion ? remove : change)(cluster, counts ? step : undefined, slot, request);
      if (counts && request.subresource !== "status") step.trail.refusals.delete(slot);
      return reply;
    } catch (error) {
      const isRefusal = !isInconclusive(error, request, cluster.overlay) && !hasCode(error, 404, 409);
      if (counts && isRefusal) step.trail.refusals.set(slot, messageOf(error));
      throw error;
    }
  });
  slot.turn = written.catch(() => {});
  return written;
}

/** Whether the plan got no answer that holds for the real operator. */
export function isInconclusive(
  error: unknown,
  { impersonate }: Pick<ApiRequest, "impersonate">,
  overlay: Overlay,
): boolean {
  if (!(error instanceof ApiError)) return true;
  const { code, message, causes } = error;
  if (code >= 500) return !/failed to create typed patch object|too large/.test(message);
  if (code === 429) return !causes.some(({ reason }) => reason === "DisruptionBudget");
  const verb = /User ".*" cannot (\w+) resource/.exec(message)?.[1];
  // The operator would impersonate the same account, whose rights are as they are unless the upgrade changes some.
  if (verb) return !impersonate || verb === "impersonate" || overlay.hasChangedRights;
  return code === 401 || message.includes("does not support dry run");
}

function named(request: ApiRequest): ApiRequest {
  if (request.name) return request;
  const body = request.body as { metadata?: MetadataInput };
  const name = body.metadata?.name || generatedName(body.metadata?.generateName);
  return { ...request, name, body: { ...body, metadata: { ...body.metadata, name } } };
}

/** Until the plan has changed an object, its diff starts from what is stored at this moment. */
async function refresh({ stored }: Cluster, slot: Slot, { kind, signal, impersonate }: ApiRequest): Promise<void> {
  if (slot.isChanged) return;
  slot.stored = await stored.get({ verb: "get", kind, signal, impersonate }, slot.key);
  slot.now = slot.stored;
}

/** The plan's caches do not follow the cluster, so only the plan's own writes can make a version out of date. */
function checkVersion(request: ApiRequest, { now, isChanged }: Slot, version: string | undefined): void {
  if (!now || !version || version === now.metadata.resourceVersion) return;
  if (isChanged || version === CREATE_ONLY) throw conflict(request, "the object has been modified");
}

async function change(cluster: Cluster, step: Step | undefined, slot: Slot, request: ApiRequest): Promise<unknown> {
  const { resourceVersion, ...metadata } = (request.body as { metadata?: MetadataInput }).metadata ?? {};
  const unconditional = resourceVersion ? { ...request, body: { ...(request.body as object), metadata } } : request;
  const attempt = async (): Promise<Forecast> => {
    checkVersion(request, slot, resourceVersion);
    return forecast(cluster, slot, unconditional);
  };
  const result =
    (await overListed(cluster, slot, request, attempt)) ?? (await overCurrent(cluster, slot, request, attempt));
  const { now } = slot;
  const next = now && slot.isChanged && !request.subresource ? following(now, result.object) : result.object;
  if (!step) return asAsked(request, next);
  if (now && isSame(now, next)) return asAsked(request, now);
  if (!request.subresource) slot.writers.add(writerOf(request));
  const { deletionTimestamp, finalizers = [] } = next.metadata;
  const isReleased = deletionTimestamp && finalizers.length === 0 && now?.metadata.finalizers?.length;
  const touch = record(cluster, step, slot, isReleased ? undefined : next);
  if (!request.subresource) touch.asked = request.body;
  if (result.unchecked && (!now || differences(telling(now), telling(next)).length > 0))
    touch.unchecked ??= result.unchecked;
  return asAsked(request, slot.now ?? next);
}

/**
 * Saves a request by supposing that the object is as it was listed, or absent if it was not. A dry run's reply has the
 * version of what is really stored, and none if nothing is. Returns undefined unless that bears the guess out.
 */
async function overListed(
  { stored }: Cluster,
  slot: Slot,
  request: ApiRequest,
  attempt: () => Promise<Forecast>,
): Promise<Forecast | undefined> {
  if (slot.isChanged) return undefined;
  slot.stored = slot.now = stored.listed(request, slot.key);
  if (!slot.stored && request.subresource) return undefined;
  const result = await attempt().catch(() => undefined);
  return result && isOverStored(result, slot) && (slot.stored || !result.unchecked) ? result : undefined;
}

async function overCurrent(
  cluster: Cluster,
  slot: Slot,
  request: ApiRequest,
  attempt: () => Promise<Forecast>,
): Promise<Forecast> {
  for (let count = 1; ; count++) {
    await refresh(cluster, slot, request);
    const result = await attempt();
    if (isOverStored(result, slot) || slot.isChanged || !slot.stored || count === ATTEMPTS) return result;
  }
}

function isOverStored({ object }: Forecast, { stored }: Slot): boolean {
  return object.metadata.resourceVersion === stored?.metadata.resourceVersion;
}

/** The server's reply has the stored status, and counts generations from the stored object. */
function following(now: KubeObject, reply: KubeObject): KubeObject {
  const { generation: last } = now.metadata;
  const generation = last && last + Number(!isDeepStrictEqual(specOf(now), specOf(reply)));
  const { status } = now as StoredObject;
  return { ...reply, ...(isObject(status) && { status }), metadata: { ...reply.metadata, generation } };
}

function isSame(a: KubeObject, b: KubeObject): boolean {
  const whole = (object: KubeObject): unknown => [
    intentOf(object),
    (object as StoredObject).status,
    object.metadata.managedFields?.map(({ manager, fieldsV1 }) => [manager, fieldsV1]),
  ];
  return isDeepStrictEqual(whole(a), whole(b));
}

async function remove(cluster: Cluster, step: Step | undefined, slot: Slot, request: ApiRequest): Promise<unknown> {
  const body = request.body as JsonObject;
  const options = ((request.subresource ? body.deleteOptions : body) ?? {}) as DeleteBody;
  await refresh(cluster, slot, request);
  const { now, stored } = slot;
  if (!now) throw notFound(request);
  checkUid(request, options.preconditions?.uid, now as StoredObject);
  checkVersion(request, slot, options.preconditions?.resourceVersion);
  const { uid, finalizers = [], deletionTimestamp } = now.metadata;
  if (uid === stored?.metadata.uid && !cluster.stored.isUpgraded(slot.kind))
    await cluster.stored.send(
      request.subresource ? request : { ...request, body: { ...body, preconditions: { uid } } },
    );
  const held = { ...now, metadata: { ...now.metadata, deletionTimestamp: deletionTimestamp ?? timestamp() } };
  const next = finalizers.length > 0 ? held : undefined;
  if (step && !deletionTimestamp) record(cluster, step, slot, next).orphans = options.propagationPolicy === "Orphan";
  if (next && !request.subresource) return asAsked(request, slot.now ?? next);
  return { apiVersion: "v1", kind: "Status", status: "Success", details: { uid } };
}

function record({ overlay }: Cluster, step: Step, slot: Slot, next: KubeObject | undefined): Touch {
  const { trail } = step;
  const previous = slot.now;
  overlay.put(slot, next);
  if (!overlay.unsettled.has(slot)) overlay.unsettled.set(slot, { previous, trail });
  const withStatus = (object: KubeObject | undefined): unknown =>
    object && { ...telling(object), status: (object as StoredObject).status };
  for (const field of differences(withStatus(previous), withStatus(next))) {
    if (isRegenerated(field)) continue;
    step.stirred.set(`${slot.id} ${field.path}`, field.after);
    step.hasChangedObjects ||= !/^status\b/.test(field.path);
  }
  const touch = trail.touches.get(slot) ?? { before: previous, after: undefined, afterRollout: trail.hasRolledOut };
  touch.after = slot.now;
  trail.touches.set(slot, touch);
  return touch;
}
