import type { Database } from "../database.ts";
import { labelsOf } from "../names.ts";

/** On the pod that takes writes, with the value `primary`. */
export const ROLE_LABEL = "db.example.com/role";
/** On the pods that NAME-read leads to, with the value `true`. */
export const READ_LABEL = "db.example.com/reads";
/** On a pod: what the operator last told it to do. */
export const ORDER_ANNOTATION = "db.example.com/order";
/** On a pod: the engine's version in its image. */
export const VERSION_ANNOTATION = "db.example.com/version";
/** On a pod: any change makes the kubelet refresh its mounted password and order. */
export const REMOUNT_ANNOTATION = "db.example.com/remount";
/** On a Database: `POD@ELECTION` ends that election in favour of that pod. */
export const PROMOTE_ANNOTATION = "db.example.com/promote";
/** On a Database: `POD` or `any`, with an optional `@ID`. Each new value asks for one switchover. */
export const SWITCHOVER_ANNOTATION = "db.example.com/switchover";
/** On a Database: its own name, once it has held data. It outlasts the status, as in a restore of the cluster. */
export const HAD_DATA_ANNOTATION = "db.example.com/had-data";

/** Conditions that the supervisor keeps, and the provider reads. */
export const WRITABLE = "Writable";
export const SETTLED = "PodsSettled";
export const SWITCHED_OVER = "SwitchedOver";
export const DISK_SPACE = "DiskSpaceAvailable";

/** Of the servers' pods and claims. A Job's pod has only `labelsOf`. */
export function serverLabelsOf(database: Database): Record<string, string> {
  return { ...labelsOf(database), "app.kubernetes.io/component": "server" };
}

/** The Service that leads to the primary. */
export function hostOf({ metadata }: Database): string {
  return `${metadata.name}.${metadata.namespace}.svc`;
}

export function firstClaimOf({ metadata }: Database): string {
  return `data-${metadata.name}-0`;
}

export function serverConfigOf(database: Database): string {
  return `${database.metadata.name}-server`;
}

/** A Service's selector. An only pod needs no label from the operator, so it serves after a restart even while that is down. */
export function selectorOf(
  database: Database,
  replicas: number,
  label: Record<string, string>,
): Record<string, string> {
  const only = { "statefulset.kubernetes.io/pod-name": `${database.metadata.name}-0` };
  return { ...serverLabelsOf(database), ...(replicas === 1 ? only : label) };
}
