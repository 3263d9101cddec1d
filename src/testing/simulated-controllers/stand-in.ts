// What a simulated controller is, and what they all do alike.
import { hash } from "node:crypto";
import { canonicalJson, isObject } from "../../base/json.ts";
import { hasCode } from "../../client/errors.ts";
import { CoreEvent } from "../../kinds/core.ts";
import { timestamp } from "../../object/conditions.ts";
import type { Kind, ObjectOf } from "../../object/kind.ts";
import type { KubeObject, Metadata } from "../../object/metadata.ts";
import { USERS } from "../control-plane/credentials.ts";
import type { World } from "./world.ts";

export interface Run {
  readonly world: World;
  /** Runs again at this time, in milliseconds since 1970, unless it has come. Returns whether it has. */
  hasCome(time: number): boolean;
}

export interface StandIn<K extends Kind = Kind> {
  readonly kind: K;
  /** A change to one of these wakes its controller. If it has none, it wakes all that might adopt it. */
  readonly owns?: readonly Kind[];
  /** A change to one of these wakes its Namespace, or every object in that, or all objects if either has none. */
  readonly reads?: readonly Kind[];
  /** The objects that it has work with: all by default. */
  concerns?(object: ObjectOf<K>): boolean;
  reconcile(object: ObjectOf<K>, run: Run): Promise<void>;
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly lastTransitionTime?: string;
  readonly lastUpdateTime?: string;
}

/** For what no event announces. */
export function lookAgainSoon(run: Run): void {
  run.hasCome(Date.now() + 100);
}

export function secondsAfter(time: string | undefined, seconds: number): number {
  return (time ? Date.parse(time) : Date.now()) + seconds * 1000;
}

export function withCondition<C extends Condition>(stored: readonly C[] = [], next: Condition): C[] {
  const old = stored.find(({ type }) => type === next.type);
  const lastTransitionTime = old?.status === next.status ? old.lastTransitionTime : timestamp();
  const condition = { ...next, lastTransitionTime } as C;
  return old ? stored.map((each) => (each === old ? condition : each)) : [...stored, condition];
}

/** Writes the status if it differs, and fails with a conflict if the object has changed meanwhile. */
export async function writeStatus<K extends Kind>(
  world: World,
  kind: K,
  object: ObjectOf<K> & { readonly status?: object },
  status: object,
): Promise<void> {
  if (canonicalJson(withoutEmpty(status)) === canonicalJson(withoutEmpty(object.status ?? {}))) return;
  await world.client.update(kind, { ...object, status }, { subresource: "status" });
}

/** The server leaves out most fields that hold 0 or nothing. */
function withoutEmpty(status: object): object {
  const isEmpty = (value: unknown): boolean =>
    !value || ((Array.isArray(value) || isObject(value)) && Object.values(value).every(isEmpty));
  return Object.fromEntries(Object.entries(status).filter(([, value]) => !isEmpty(value)));
}

/** It fails with a conflict if the object has changed meanwhile. */
export function editMetadata<K extends Kind>(
  world: World,
  kind: K,
  object: KubeObject,
  changes: Partial<Metadata>,
): Promise<ObjectOf<K>> {
  const { resourceVersion } = object.metadata;
  return world.client.patch<Kind>(kind, object, { metadata: { ...changes, resourceVersion } });
}

export async function removeFinalizer(world: World, kind: Kind, object: KubeObject, name: string): Promise<void> {
  const { finalizers = [] } = object.metadata;
  if (finalizers.includes(name))
    await editMetadata(world, kind, object, { finalizers: finalizers.filter((each) => each !== name) });
}

/** Records a Warning about a namespaced object, once for each reason and message. */
export async function warn(world: World, object: KubeObject, reason: string, message: string): Promise<void> {
  const { apiVersion, kind } = object;
  const { name, namespace, uid } = object.metadata;
  const now = timestamp();
  // A generated name is new at each attempt.
  const id = hash("sha256", reason + message.replace(/"[^"]*"/g, "")).slice(0, 16);
  const event = {
    metadata: { name: `${uid}.${id}`, namespace },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    source: { component: USERS.simulated },
    ...{ type: "Warning", reason, message, count: 1, firstTimestamp: now, lastTimestamp: now },
  };
  await world.client.create(CoreEvent, event).catch((error) => {
    if (!hasCode(error, 403, 404, 409)) throw error;
  });
}
