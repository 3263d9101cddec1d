// Whether an object of any kind is ready, by the rules of kstatus (kubernetes-sigs/cli-utils), which Flux also uses.
// There is one difference: a Pod that has failed counts as failed here, where kstatus calls it current.
import { isObject, type JsonObject, valueAt } from "../base/json.ts";
import { groupOf } from "./kind.ts";
import type { KubeObject } from "./metadata.ts";

export interface Readiness {
  readonly state: "ready" | "waiting" | "failed";
  /** Why it is not ready. */
  readonly detail: string;
}

const READY: Readiness = { state: "ready", detail: "" };
const TIME_TO_SCHEDULE_MS = 15_000;
const NO_DEADLINE = 2 ** 31 - 1;

/** Another party's kind may keep anything under the usual names. */
class Fields {
  readonly object: KubeObject;

  constructor(object: KubeObject) {
    this.object = object;
  }

  at(path: string): unknown {
    return valueAt(this.object, path.split("."));
  }

  number(path: string, fallback = 0): number {
    const value = this.at(path);
    return typeof value === "number" ? value : fallback;
  }

  list(path: string): JsonObject[] {
    const value = this.at(path);
    return Array.isArray(value) ? value.filter(isObject) : [];
  }

  condition(type: string, status?: string): JsonObject | undefined {
    return this.list("status.conditions").find((each) => each.type === type && (!status || each.status === status));
  }

  /** The first of these counts in the status that is below `wanted`. */
  short(wanted: number, ...counts: string[]): Readiness | undefined {
    const count = counts.find((name) => this.number(`status.${name}`) < wanted);
    return count ? waiting(`${count} is ${this.number(`status.${count}`)} of ${wanted}`) : undefined;
  }

  /** Like `short` for `spec.replicas`, and old pods must have gone too. */
  replicas(...counts: string[]): Readiness | undefined {
    const wanted = this.number("spec.replicas", 1);
    const surplus = this.number("status.replicas") > wanted ? waiting("old pods are still running") : undefined;
    return this.short(wanted, ...counts) ?? surplus;
  }
}

export function readinessOf(object: KubeObject, now: Date): Readiness {
  const fields = new Fields(object);
  const { deletionTimestamp, generation } = object.metadata;
  if (deletionTimestamp) return waiting("it is being deleted");
  if (generation !== undefined && fields.number("status.observedGeneration", generation) !== generation)
    return waiting("its status is of an earlier generation");
  const active = fields
    .list("status.conditions")
    .find(({ type, status }) => status === "True" && (type === "Reconciling" || type === "Stalled"));
  if (active) return (active.type === "Stalled" ? failed : waiting)(said(active));
  return ofKind(fields, now) ?? READY;
}

function ofKind(fields: Fields, now: Date): Readiness | undefined {
  switch (`${groupOf(fields.object.apiVersion)}/${fields.object.kind}`) {
    case "apps/Deployment":
      return ofDeployment(fields);
    case "apps/StatefulSet":
      return ofStatefulSet(fields);
    case "apps/DaemonSet": {
      const wanted = fields.number("status.desiredNumberScheduled", -1);
      if (wanted < 0 || fields.at("status.observedGeneration") === undefined) return waiting("it has no status yet");
      return fields.short(wanted, "currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady");
    }
    case "apps/ReplicaSet": {
      const failure = fields.condition("ReplicaFailure", "True");
      if (failure) return waiting(said(failure));
      return fields.replicas("fullyLabeledReplicas", "availableReplicas", "readyReplicas");
    }
    case "batch/Job":
      return ofJob(fields);
    case "/Pod":
      return ofPod(fields, now);
    case "/PersistentVolumeClaim":
      return fields.at("status.phase") === "Bound" ? READY : waiting("it is not bound");
    case "/Service":
      return fields.at("spec.type") === "LoadBalancer" && !fields.at("spec.clusterIP")
        ? waiting("it has no IP")
        : READY;
    case "apiextensions.k8s.io/CustomResourceDefinition":
      return ofCrd(fields);
    default: {
      const ready = fields.condition("Ready", "False") ?? fields.condition("Ready", "Unknown");
      return ready && waiting(said(ready));
    }
  }
}

function ofDeployment(fields: Fields): Readiness | undefined {
  const progress = fields.condition("Progressing");
  if (progress?.reason === "ProgressDeadlineExceeded") return failed(said(progress));
  const short = fields.replicas("replicas", "updatedReplicas", "availableReplicas", "readyReplicas");
  const failure = fields.condition("ReplicaFailure", "True");
  if (short) return failure ? waiting(said(failure)) : short;
  const hasRolledOut =
    fields.number("spec.progressDeadlineSeconds", NO_DEADLINE) === NO_DEADLINE ||
    (progress?.status === "True" && progress.reason === "NewReplicaSetAvailable");
  return hasRolledOut && fields.condition("Available", "True") ? READY : waiting("its rollout has not finished");
}

function ofStatefulSet(fields: Fields): Readiness | undefined {
  if (fields.at("spec.updateStrategy.type") === "OnDelete") return READY;
  const wanted = fields.number("spec.replicas", 1);
  const partition = fields.number("spec.updateStrategy.rollingUpdate.partition", -1);
  const short = fields.replicas("replicas", "readyReplicas");
  if (short || partition >= 0) return short ?? fields.short(wanted - partition, "updatedReplicas");
  const isCurrent = fields.at("status.currentRevision") === fields.at("status.updateRevision");
  return fields.short(wanted, "currentReplicas") ?? (isCurrent ? READY : waiting("its rollout has not finished"));
}

/** A Job that is running counts as ready. */
function ofJob(fields: Fields): Readiness {
  const failure = fields.condition("Failed", "True");
  if (failure) return failed(said(failure));
  const isSuspended = fields.at("spec.suspend") === true && fields.condition("Suspended", "True");
  const hasStarted = fields.condition("Complete", "True") || fields.at("status.startTime");
  return isSuspended || hasStarted ? READY : waiting("it has not started");
}

function ofPod(fields: Fields, now: Date): Readiness {
  const phase = fields.at("status.phase");
  if (phase === "Succeeded" || (phase === "Running" && fields.condition("Ready", "True"))) return READY;
  if (phase === "Failed") return failed("it has ended with an error");
  const crashing = fields
    .list("status.containerStatuses")
    .find((container) => valueAt(container, ["state", "waiting", "reason"]) === "CrashLoopBackOff");
  if (phase === "Running")
    return crashing ? failed(`container ${crashing.name} keeps crashing`) : waiting("it is not ready");
  const unscheduled = fields.condition("PodScheduled", "False");
  const ageMs = now.getTime() - Date.parse(fields.object.metadata.creationTimestamp);
  const isStuck = unscheduled?.reason === "Unschedulable" && ageMs >= TIME_TO_SCHEDULE_MS;
  return isStuck ? failed(said(unscheduled)) : waiting("it is not running");
}

function ofCrd(fields: Fields): Readiness {
  const unserved = fields.condition("Established", "False");
  const refusal = fields.condition("NamesAccepted", "False") ?? (unserved?.reason !== "Installing" && unserved);
  if (refusal) return failed(said(refusal));
  return fields.condition("Established", "True") ? READY : waiting("it is not established");
}

function said({ type, status, reason, message }: JsonObject): string {
  return String(message || reason || `${type} is ${status}`);
}

function waiting(detail: string): Readiness {
  return { state: "waiting", detail };
}

function failed(detail: string): Readiness {
  return { state: "failed", detail };
}
