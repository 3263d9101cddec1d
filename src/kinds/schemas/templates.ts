// Whole parts of Kubernetes' objects, for a resource to hand on to its children.

import type { IJobSpec } from "kubernetes-models/batch/v1/JobSpec";
import type { IJobTemplateSpec } from "kubernetes-models/batch/v1/JobTemplateSpec";
import type { IContainer } from "kubernetes-models/v1/Container";
import type { IPersistentVolumeClaimSpec } from "kubernetes-models/v1/PersistentVolumeClaimSpec";
import type { IPersistentVolumeClaimTemplate } from "kubernetes-models/v1/PersistentVolumeClaimTemplate";
import type { IPodSpec } from "kubernetes-models/v1/PodSpec";
import type { IPodTemplateSpec } from "kubernetes-models/v1/PodTemplateSpec";
import type { IServiceSpec } from "kubernetes-models/v1/ServiceSpec";
import type { Embedded } from "./fields.ts";
import { type FieldChanges, published } from "./published.ts";

interface EmbeddedMetadata {
  name?: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
}

/** One container of a pod. */
export function container(changes: FieldChanges = {}): Embedded<IContainer> {
  return published("Container", changes);
}

/** The spec of a pod. */
export function podSpec(changes: FieldChanges = {}): Embedded<IPodSpec> {
  return published("PodSpec", changes);
}

/** The metadata and spec of a pod, as the `template` of a Deployment, StatefulSet or Job. */
export function podTemplateSpec(changes: FieldChanges = {}): Embedded<IPodTemplateSpec> {
  return published("PodTemplateSpec", changes);
}

/** The spec of a Job. */
export function jobSpec(changes: FieldChanges = {}): Embedded<IJobSpec> {
  return published("JobSpec", changes);
}

/** The metadata and spec of a Job. */
export function jobTemplateSpec(changes: FieldChanges = {}): Embedded<IJobTemplateSpec> {
  return published("JobTemplateSpec", changes);
}

/** The spec of a PersistentVolumeClaim. */
export function persistentVolumeClaimSpec(changes: FieldChanges = {}): Embedded<IPersistentVolumeClaimSpec> {
  return published("PersistentVolumeClaimSpec", changes);
}

/** The metadata and spec of a PersistentVolumeClaim. */
export function persistentVolumeClaimTemplate(changes: FieldChanges = {}): Embedded<IPersistentVolumeClaimTemplate> {
  return published("PersistentVolumeClaimTemplate", changes);
}

/** The spec of a Service. */
export function serviceSpec(changes: FieldChanges = {}): Embedded<IServiceSpec> {
  return published("ServiceSpec", changes);
}

/** The name, namespace, labels, annotations and finalizers of an object that is yet to be made. */
export function embeddedMetadata(changes: FieldChanges = {}): Embedded<EmbeddedMetadata> {
  return published("ObjectMeta", changes);
}
