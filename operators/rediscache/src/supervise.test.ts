import { expect, test, vi } from "vitest";
import { World } from "../test/world.ts";
import { supervise } from "./supervise.ts";

// The model stands in for the pods, and notes each one's eviction policy.
let world: World;
const policies = new Map<string, string | undefined>();
const mastersPolicies = new Set<string | undefined>();

function noteMasters() {
  for (const { name, process } of world.pods) if (process?.role === "master") mastersPolicies.add(policies.get(name));
}

vi.mock("./observe.ts", () => ({
  fitsSafely: () => true,
  observerOf: () => ({ observe: async () => world.observe().instances }),
}));
vi.mock("./access.ts", () => ({ enforceAccess() {} }));
vi.mock("./act.ts", () => ({ act: async (action) => world.act(action) }));
vi.mock("./configure.ts", () => ({
  async configure({ name }, settings) {
    policies.set(name, settings.get("maxmemory-policy"));
    noteMasters();
    return [];
  },
}));
vi.spyOn(Date, "now").mockImplementation(() => world.now);

const spec = {
  replicas: 3,
  failoverAfterSeconds: 5,
  masterConfig: { config: { "maxmemory-policy": "noeviction" } },
  slaveConfig: { config: { "maxmemory-policy": "allkeys-lru" } },
};

async function settle() {
  for (let runs = 0; runs < 200; runs++) {
    world.tick();
    noteMasters();
    const brief = { record: world.record, credentials: { operator: "" }, revision: "", onFailover() {} };
    const { rest } = await supervise({ metadata: {}, spec }, { log: { info() {} } }, brief);
    if (rest.do === "nothing") return;
  }
  throw new Error("It never settled");
}

// Redis ignores maxmemory on a replica, and starts to evict the moment that it is a master.
test.for<[string, () => void]>([
  ["an upgrade", () => world.revision++],
  ["the adoption of running pods", () => Object.assign(world, { record: new World(3, false, () => 0).record })],
])("no master has the replicas' settings during %s", async ([, change]) => {
  let turn = 0;
  world = new World(3, false, (below) => (turn++ % 7) % below);
  mastersPolicies.clear();
  await settle();
  change();
  await settle();
  expect(world.record.epoch).toBe(2);
  expect([...mastersPolicies]).toEqual(["noeviction"]);
  expect([...policies.values()].sort()).toEqual(["allkeys-lru", "allkeys-lru", "noeviction"]);
});
