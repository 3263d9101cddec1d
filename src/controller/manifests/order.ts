// The stages in which objects are applied. They are removed in the reverse order.
import { isBuiltIn } from "../../object/kind.ts";
import type { Entry } from "./inventory.ts";

const STAGES = ["containers", "rights", "settings", "workloads", "others' kinds", "admission", "own kinds"] as const;
type Stage = (typeof STAGES)[number];

function stageOf({ group, kind }: Entry): Stage {
  if (kind === "Namespace" || kind === "CustomResourceDefinition") return "containers";
  if (group === "rbac.authorization.k8s.io" || kind === "ServiceAccount") return "rights";
  if (group === "admissionregistration.k8s.io" || kind === "APIService") return "admission";
  return group === "apps" || group === "batch" || /^(Pod|ReplicationController)$/.test(kind) ? "workloads" : "settings";
}

/**
 * A custom object comes after the webhooks only if its CRD is in the set. Any other may be something that the webhooks'
 * server needs, such as its certificate.
 */
export function applyStage(entry: Entry, isDefinedHere: boolean): number {
  return STAGES.indexOf(isBuiltIn(entry) ? stageOf(entry) : isDefinedHere ? "own kinds" : "others' kinds");
}

/** Any custom object may have a finalizer that one of the workloads serves, since those can install CRDs themselves. */
export function removalStage(entry: Entry): number {
  return applyStage(entry, true);
}
