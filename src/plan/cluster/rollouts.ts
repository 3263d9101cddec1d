// Stands in for Kubernetes' own controllers between a plan's passes, by taking every rollout to succeed. Without that,
// a plan would end at the first wait, and hide whatever the operator does once its new pods are ready.
import { hash, randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { canonicalJson, type JsonObject } from "../../base/json.ts";
import { StatefulSet } from "../../kinds/apps.ts";
import type { Pod } from "../../kinds/core.ts";
import { timestamp } from "../../object/conditions.ts";
import { resourceName } from "../../object/kind.ts";
import { controllerOf, type KubeObject } from "../../object/metadata.ts";
import { heldBack, type Workload } from "../report/pods.ts";
import type { Cluster } from "./forecast.ts";
import { specOf } from "./overlay.ts";

const ROLLED_OUT = { type: "Progressing", status: "True", reason: "NewReplicaSetAvailable" };

export async function finishRollouts(cluster: Cluster): Promise<void> {
  const { overlay } = cluster;
  const unsettled = [...overlay.unsettled];
  overlay.unsettled.clear();
  for (const [slot, { previous, trail }] of unsettled) {
    const { now, kind } = slot;
    const status = now && !now.metadata.deletionTimestamp && statusAfter(resourceName(kind), previous, now);
    if (!status) continue;
    overlay.put(slot, { ...now, status } as KubeObject);
    trail.hasRolledOut ||= !isDeepStrictEqual(specOf(previous), specOf(now));
  }
  for (const [slot, { previous }] of unsettled) {
    if (resourceName(slot.kind) !== "pods" || slot.now || !previous) continue;
    const successor = await successorOf(cluster, previous as Pod);
    if (successor) overlay.put(slot, successor);
  }
}

function statusAfter(resource: string, previous: Workload | undefined, now: Workload): JsonObject | undefined {
  const isNew = previous?.metadata.uid !== now.metadata.uid;
  const holds = (...types: string[]): JsonObject[] => types.map((type) => ({ type, status: "True" }));
  if (isNew && resource === "customresourcedefinitions.apiextensions.k8s.io")
    return { conditions: holds("NamesAccepted", "Established") };
  if (isNew && resource === "persistentvolumeclaims") return { phase: "Bound" };
  if (resource === "jobs.batch") {
    if (!isNew || specOf(now, "suspend")) return undefined;
    const [succeeded, time] = [specOf(now, "completions") ?? 1, timestamp()];
    return { succeeded, startTime: time, completionTime: time, conditions: holds("SuccessCriteriaMet", "Complete") };
  }
  if (!["deployments.apps", "statefulsets.apps", "daemonsets.apps"].includes(resource)) return undefined;
  if (!isNew && previous?.metadata.generation === now.metadata.generation) return undefined;
  const seen: JsonObject = { ...now.status, observedGeneration: now.metadata.generation };
  if (!isNew && isDeepStrictEqual(previous?.spec, now.spec)) return seen;

  const template = now.spec?.template;
  if (resource === "statefulsets.apps" && (isNew || !isDeepStrictEqual(previous?.spec?.template, template)))
    seen.updateRevision = `${now.metadata.name}-${hash("sha256", canonicalJson(template)).slice(0, 10)}`;
  if (!isNew && heldBack(now) > 0) return seen;
  if (resource === "daemonsets.apps") {
    const pods = now.status?.currentNumberScheduled ?? 0;
    return {
      ...seen,
      desiredNumberScheduled: pods,
      updatedNumberScheduled: pods,
      numberReady: pods,
      numberAvailable: pods,
      numberUnavailable: 0,
    };
  }
  const replicas = now.spec?.replicas ?? 1;
  const ready = { ...seen, replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
  return resource === "deployments.apps"
    ? { ...ready, unavailableReplicas: 0, conditions: [...holds("Available"), ROLLED_OUT] }
    : { ...ready, currentReplicas: replicas, currentRevision: seen.updateRevision };
}

/** A StatefulSet makes a deleted pod again, under its name and from the current template. */
async function successorOf({ overlay, stored }: Cluster, pod: Pod): Promise<Pod | undefined> {
  const owner = controllerOf(pod.metadata);
  if (owner?.kind !== StatefulSet.kind || owner.apiVersion !== StatefulSet.apiVersion) return undefined;
  const key = { name: owner.name, namespace: pod.metadata.namespace };
  const planned = overlay.changed(StatefulSet, key);
  // Without its successor the pod stays away, and the operator is reported as waiting for it.
  const found = planned ? planned.now : await stored.get({ verb: "get", kind: StatefulSet }, key).catch(() => {});
  const { spec, status } = (found ?? {}) as Partial<StatefulSet>;
  if (!spec?.template.spec) return undefined;
  const revision = { "controller-revision-hash": status?.updateRevision };
  const labels = { ...pod.metadata.labels, ...spec.template.metadata?.labels, ...revision };
  const annotations = { ...pod.metadata.annotations, ...spec.template.metadata?.annotations };
  const metadata = { ...pod.metadata, uid: randomUUID(), labels, annotations } as Pod["metadata"];
  return { ...pod, metadata, spec: { ...pod.spec, ...spec.template.spec } };
}
