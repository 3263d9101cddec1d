import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { Pod } from "../../kinds/core.ts";
import { resourcesMetric } from "./resources.ts";

function resource(conditions: Record<string, string>, metadata: object = {}) {
  const list = Object.entries(conditions).map(([type, reason]) => ({ type, reason, status: "True" }));
  return { metadata: { uid: "1", generation: 2, ...metadata }, status: { observedGeneration: 2, conditions: list } };
}

async function counted(...sources: [object, object[]][]) {
  const registry = new Registry();
  const made = sources.map(([settings, all]) => ({ controller: { kind: Pod, ...settings }, resources: () => all }));
  resourcesMetric(registry, "", made as never);
  const [{ values }] = await registry.getMetricsAsJSON();
  return Object.fromEntries(values.filter(({ value }) => value > 0).map(({ labels, value }) => [labels.state, value]));
}

const paused = { annotations: { "trimtab.dev/paused": "true" } };
const deleted = { deletionTimestamp: "2026-01-01T00:00:00Z" };

test.for<[string, string, object, object?]>([
  ["one with no status", "waiting", { metadata: { generation: 1 } }],
  ["one that was ready before its last edit", "waiting", resource({ Ready: "Reconciled" }, { generation: 3 })],
  ["one that stalled before its last edit", "waiting", resource({ Stalled: "InvalidSpec" }, { generation: 3 })],
  ["one that timed out", "failing", resource({ Reconciling: "Timeout" })],
  ["one whose cleanup fails", "failing", resource({ Reconciling: "ReconcileError" }, deleted)],
  ["one whose cleanup waits", "deleting", resource({ Reconciling: "Draining" }, deleted)],
  ["one that stalled and was then paused", "paused", resource({ Stalled: "InvalidSpec" }, paused)],
  ["one whose pause is ignored", "ready", resource({ Ready: "Reconciled" }, paused), { pausing: false }],
  ["one whose Ready is another party's", "unreported", resource({ Ready: "" }), { status: "none" }],
  ["one whose conditions are no list", "waiting", { metadata: {}, status: { conditions: {} } }],
  [
    "one whose kind has no observedGeneration",
    "ready",
    { metadata: { generation: 2 }, status: { conditions: [{ type: "Ready", status: "True" }] } },
  ],
])("%s is %s", async ([, state, object, settings]) => {
  expect(await counted([{ status: "ready", ...settings }, [object]])).toEqual({ [state]: 1 });
});

test("a resource of two controllers is counted once, by the one that keeps Ready", async () => {
  const [shared, other] = [resource({ Ready: "Reconciled" }), resource({}, { uid: "2" })];
  expect(await counted([{ status: "fields" }, [shared, other]], [{ status: "ready" }, [shared]])).toEqual({
    ready: 1,
    unreported: 1,
  });
});
