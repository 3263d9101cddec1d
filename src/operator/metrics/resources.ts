// The gauge of resources. It is counted from the caches at each scrape, so a reconcile pays nothing for it, a deleted
// resource leaves nothing behind, and a standby reports what the leader does.
import { Gauge, type Registry } from "prom-client";
import type { ControllerDefinition } from "../../controller/define-controller.ts";
import { AdmissionError } from "../../controller/outcome.ts";
import { isPausedFor } from "../../controller/pause/marks.ts";
import type { WithStatus } from "../../controller/status/draft.ts";
import { conditionOf } from "../../object/conditions.ts";
import { resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";

const STATES = ["ready", "waiting", "failing", "stalled", "paused", "deleting", "unreported"] as const;
type State = (typeof STATES)[number];

/** Those that the runtime gives the `Reconciling` condition after an error. Any other is that of a wait. */
const FAILURE_REASONS = ["ReconcileError", "Timeout", "StatusRefused", AdmissionError.reason];

interface Source {
  readonly controller: Pick<ControllerDefinition, "kind" | "status" | "pausing">;
  resources(): readonly KubeObject[];
}

/** Call it once the caches have synced: until then a count would be too low. */
export function resourcesMetric(registry: Registry, shard: string, sources: readonly Source[]): void {
  const kinds = new Map<string, Source[]>();
  for (const source of sources) {
    const name = resourceName(source.controller.kind);
    const others = kinds.get(name) ?? [];
    kinds.set(name, source.controller.status === "ready" ? [source, ...others] : [...others, source]);
  }
  new Gauge({
    name: "trimtab_resources",
    help: "Resources by kind and state. Every replica of a shard reports the same.",
    labelNames: ["group", "kind", "shard", "state"],
    registers: [registry],
    collect(): void {
      for (const ofKind of kinds.values()) {
        const { group, kind } = (ofKind[0] as Source).controller.kind;
        for (const [state, count] of countsOf(ofKind)) this.set({ group, kind, shard, state }, count);
      }
    },
  });
}

/** A resource that several controllers reconcile is counted once, by the first. */
function countsOf(sources: readonly Source[]): Map<State, number> {
  const counts = new Map(STATES.map((state) => [state, 0]));
  const counted = sources.length > 1 ? new Set<string>() : undefined;
  for (const { controller, resources } of sources) {
    for (const resource of resources()) {
      if (counted?.has(resource.metadata.uid)) continue;
      counted?.add(resource.metadata.uid);
      const state = stateOf(controller, resource);
      counts.set(state, (counts.get(state) ?? 0) + 1);
    }
  }
  return counts;
}

function stateOf(controller: Source["controller"], resource: WithStatus): State {
  if (isPausedFor(controller, resource)) return "paused";
  const { generation, deletionTimestamp } = resource.metadata;
  // Otherwise the conditions are another party's.
  const areOurs = controller.status === "ready" && Array.isArray(resource.status?.conditions);
  const holding = (type: string): { readonly reason: string } | undefined => {
    const condition = areOurs ? conditionOf(resource, type) : undefined;
    // A kind may have room for the generation in only one of the two places, or in neither.
    const observed = condition?.observedGeneration ?? resource.status?.observedGeneration;
    const isCurrent = typeof observed !== "number" || observed === generation;
    return condition?.status === "True" && isCurrent ? condition : undefined;
  };
  if (holding("Stalled")) return "stalled";
  if (FAILURE_REASONS.includes(holding("Reconciling")?.reason ?? "")) return "failing";
  if (deletionTimestamp) return "deleting";
  if (controller.status !== "ready") return "unreported";
  return holding("Ready") ? "ready" : "waiting";
}
