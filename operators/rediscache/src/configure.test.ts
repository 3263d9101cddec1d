import { expect, test } from "vitest";
import { configure } from "./configure.ts";

test.for([
  ["gets the default if it has none", "0", "768"],
  ["keeps the one that it has", "500", "500"],
])("when its maxmemory is rejected, a pod %s", async ([, before, after]) => {
  let maxmemory = before;
  const redis = {
    setting: async () => maxmemory,
    async set(_key, value) {
      if (!/^\d+$/.test(value)) return "not a number";
      maxmemory = value;
    },
  };
  const pod = {
    metadata: { name: "a-0" },
    spec: { containers: [{ name: "redis", resources: { limits: { memory: "1Ki" } } }] },
  };
  const objections = await configure({ pod, redis }, new Map([["maxmemory", "lots"]]), undefined, { patch() {} });
  expect([objections, maxmemory]).toEqual([["maxmemory: not a number"], after]);
});
