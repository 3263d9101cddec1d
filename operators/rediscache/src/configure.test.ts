import { expect, test } from "vitest";
import { configure } from "./configure.ts";
import { safeMaxMemory } from "./memory.ts";

const pod = {
  metadata: { name: "a-0", annotations: { "cache.example.com/config-defaults": '{"maxmemory":"0"}' } },
  spec: { containers: [{ name: "redis", resources: { limits: { memory: "1Gi" } } }] },
};

async function configured(held: Record<string, string>, given: Record<string, string>) {
  const redis = {
    setting: async (key) => held[key],
    async set(settings) {
      const objections = new Map();
      for (const [key, value] of settings) {
        if (value === "lots") objections.set(key, "not a number");
        else held[key] = value;
      }
      return objections;
    },
  };
  const objections = await configure({ pod, redis }, new Map(Object.entries(given)), false, { patch() {} });
  return { objections, held };
}

test.for([
  ["gets the default if it has none", "0", String(safeMaxMemory("1Gi"))],
  ["keeps the one that it has", "500", "500"],
])("when its maxmemory is rejected, a pod %s", async ([, maxmemory = "", after]) => {
  const { objections, held } = await configured({ maxmemory }, { maxmemory: "lots" });
  expect([objections, held.maxmemory]).toEqual([["maxmemory: not a number"], after]);
});

test("an output limit for one class of clients leaves the others sized", async () => {
  const { held } = await configured({}, { "client-output-buffer-limit": "pubsub 1mb 0 0" });
  expect(held["client-output-buffer-limit"]).toMatch(/replica [1-9].* pubsub 1mb 0 0$/);
});
