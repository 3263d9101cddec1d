// What shows on an object that it is paused. The operator and the `trimtab` command both judge by this file.
import { type CommonStatus, type Condition, conditionOf } from "../../object/conditions.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { ControllerDefinition } from "../define-controller.ts";

export const PAUSE_ANNOTATION = "trimtab.dev/paused";
/** Holds up the deletion of a paused resource that has no finalizer of its controller's. */
export const PAUSE_FINALIZER = "trimtab.dev/paused";
export const PAUSED = "Paused";
export const PAUSE_REASONS = { present: "PausedByAnnotation", deleting: "DeletionPaused" } as const;

const MEANS_NO = /^\s*(false|no|off|0|)\s*$/i;

/** Whatever is not a clear no counts as yes. A needless pause shows in the status, and a missed one shows nowhere. */
export function asksForPause({ metadata }: KubeObject): boolean {
  const value = metadata.annotations?.[PAUSE_ANNOTATION];
  return value !== undefined && !MEANS_NO.test(value);
}

export function isPausedFor({ pausing }: Pick<ControllerDefinition, "pausing">, object: KubeObject): boolean {
  return pausing !== false && asksForPause(object);
}

/** The operator's word that it has stopped. An author, or another party's kind, may have a `Paused` of its own. */
export function pauseConditionOf(object: KubeObject & { readonly status?: CommonStatus }): Condition | undefined {
  const condition = Array.isArray(object.status?.conditions) ? conditionOf(object, PAUSED) : undefined;
  return Object.values<unknown>(PAUSE_REASONS).includes(condition?.reason) ? condition : undefined;
}

export function hasPauseFinalizer({ metadata }: KubeObject): boolean {
  return metadata.finalizers?.includes(PAUSE_FINALIZER) ?? false;
}

/** The object without the annotation, which an author's code might otherwise copy to a child. */
export function withoutPause(object: KubeObject): KubeObject {
  if (!asksForPause(object)) return object;
  const { [PAUSE_ANNOTATION]: _, ...annotations } = object.metadata.annotations ?? {};
  return { ...object, metadata: { ...object.metadata, annotations } };
}
