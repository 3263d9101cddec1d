// How any object is doing, in a few words.
import { isObject } from "../../base/json.ts";
import { asksForPause, pauseConditionOf } from "../../controller/pause/marks.ts";
import type { Deployment } from "../../kinds/apps.ts";
import type { Pod } from "../../kinds/core.ts";
import { rolloutOf } from "../../kinds/rollout.ts";
import type { KubeObject } from "../../object/metadata.ts";

export type Health = "ready" | "waiting" | "failed" | "unknown";

export interface ShownCondition {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  /** It tells of a problem. */
  readonly isBad: boolean;
}

interface Verdict {
  readonly health: Health;
  readonly summary: string;
}

type Fields = Readonly<Record<string, unknown>>;
type AnyObject = KubeObject & { readonly spec?: Fields; readonly status?: Fields };

const BAD_WHEN_TRUE = /^(Stalled|Failed|Degraded|ReplicaFailure)$/;
const BAD_WHEN_FALSE = /^(Ready|Available|Progressing|PodScheduled)$/;
const STARTING = /^(ContainerCreating|PodInitializing)$/;

export function summarise(object: AnyObject): Verdict & { readonly conditions: ShownCondition[] } {
  const conditions = conditionsOf(object);
  const verdict = ofDeletion(object) ?? ofBuiltIn(object) ?? ofAny(object, conditions);
  return { ...withPause(object, verdict), conditions };
}

function ofDeletion({ metadata: { deletionTimestamp, finalizers = [] } }: AnyObject): Verdict | undefined {
  if (!deletionTimestamp) return undefined;
  const summary = finalizers.length > 0 ? `Deleting, held by ${finalizers.join(", ")}` : "Deleting";
  return { health: "waiting", summary };
}

/** The annotation only asks for a pause, and the condition confirms it. */
function withPause(object: AnyObject, { health, summary }: Verdict): Verdict {
  const [isAsked, isConfirmed] = [asksForPause(object), pauseConditionOf(object) !== undefined];
  if (!isAsked) return isConfirmed ? { health: "waiting", summary: "Resuming" } : { health, summary };
  if (!isConfirmed) return { health, summary: summary ? `${summary}, pause requested` : "Pause requested" };
  if (object.metadata.deletionTimestamp) return { health, summary: "Paused, and its deletion waits" };
  const isBehind = object.status?.observedGeneration !== object.metadata.generation;
  if (health === "failed") return { health, summary: `Paused, and ${summary}` };
  return { health: "waiting", summary: isBehind ? "Paused, with a spec that is not applied yet" : "Paused" };
}

/** Another party's kind may keep anything under this name. */
function conditionsOf({ status }: AnyObject): ShownCondition[] {
  const entries = Array.isArray(status?.conditions) ? status.conditions.filter(isObject) : [];
  return entries.map((entry) => {
    const [type = "", status = "", reason = "", message = ""] = [
      entry.type,
      entry.status,
      entry.reason,
      entry.message,
    ].map((value) => String(value ?? ""));
    const isBad = status === "True" ? BAD_WHEN_TRUE.test(type) : BAD_WHEN_FALSE.test(type);
    return { type, status, reason, message, isBad };
  });
}

function ofBuiltIn(object: AnyObject): Verdict | undefined {
  const { spec, status } = object;
  if (!spec) return undefined;
  switch (`${object.apiVersion} ${object.kind}`) {
    case "v1 Pod":
      return ofPod(object as Pod);
    case "apps/v1 Deployment": {
      const { state, available } = rolloutOf(object as Deployment);
      const health = ({ complete: "ready", progressing: "waiting", failed: "failed" } as const)[state];
      return { health, summary: `${available}/${spec.replicas} available` };
    }
    case "apps/v1 ReplicaSet":
      return spec.replicas ? counted(status?.readyReplicas, spec.replicas) : { health: "unknown", summary: "" };
    case "apps/v1 StatefulSet":
      return counted(status?.readyReplicas, spec.replicas);
    case "apps/v1 DaemonSet":
      return counted(status?.numberReady, status?.desiredNumberScheduled);
    case "v1 PersistentVolumeClaim":
      return { health: status?.phase === "Bound" ? "ready" : "waiting", summary: String(status?.phase ?? "") };
    case "apiextensions.k8s.io/v1 CustomResourceDefinition":
      return conditionsOf(object).some(({ type, status }) => type === "Established" && status === "True")
        ? { health: "ready", summary: "Established" }
        : { health: "waiting", summary: "Not established" };
    case "v1 Service":
      return { health: "unknown", summary: [spec.type, spec.clusterIP].filter(Boolean).join(" ") };
    default:
      return undefined;
  }
}

function counted(ready: unknown = 0, wanted: unknown = 0): Verdict {
  return { health: Number(ready) >= Number(wanted) ? "ready" : "waiting", summary: `${ready}/${wanted} ready` };
}

function ofPod({ status = {} }: Pod): Verdict {
  const { phase = "Pending", initContainerStatuses = [], containerStatuses = [], conditions = [] } = status;
  const containers = [...initContainerStatuses, ...containerStatuses];
  const restarts = containers.reduce((sum, { restartCount }) => sum + restartCount, 0);
  const suffix = restarts > 0 ? `, ${restarts} restart${restarts > 1 ? "s" : ""}` : "";
  const stuck = containers.map(({ state }) => state?.waiting).find((why) => why?.reason && !STARTING.test(why.reason));
  if (stuck)
    return { health: "failed", summary: `${stuck.reason}${suffix}${stuck.message ? `: ${stuck.message}` : ""}` };
  if (phase === "Failed") return { health: "failed", summary: status.reason ?? phase };
  const isReady = phase === "Succeeded" || conditions.some(({ type, status }) => type === "Ready" && status === "True");
  return { health: isReady ? "ready" : "waiting", summary: phase + suffix };
}

function ofAny({ metadata: { generation = 0 }, status }: AnyObject, conditions: readonly ShownCondition[]): Verdict {
  const seen = status?.observedGeneration;
  if (typeof seen === "number" && seen < generation)
    return { health: "waiting", summary: `Status is of generation ${seen}, not yet ${generation}` };
  const failure = conditions.find(({ type, isBad }) => isBad && BAD_WHEN_TRUE.test(type));
  if (failure) return { health: "failed", summary: failure.type };
  const ready = conditions.find(({ type }) => type === "Ready" || type === "Complete");
  if (!ready) return { health: "unknown", summary: typeof status?.phase === "string" ? status.phase : "" };
  return ready.status === "True"
    ? { health: "ready", summary: ready.type }
    : { health: "waiting", summary: ready.reason || "Not ready" };
}
