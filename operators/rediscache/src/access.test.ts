import { expect, test, vi } from "vitest";
import { enforceAccess } from "./access.ts";

async function enforced(masterauth: string, started: boolean, password?: string) {
  const redis = {
    replaceUsers: vi.fn(),
    replaceClientUser: vi.fn(),
  };
  const access = { users: new Map([["default", ["on", "#present", "+@all"]]]), masterauth };
  const pod = { status: { containerStatuses: [{ name: "redis", started }] } };
  const patch = vi.fn();
  await enforceAccess({ pod, redis, access }, { operator: "new", former: "old", password }, { patch });
  return { ...redis, patch };
}

test.for([
  ["old", false, 1],
  ["old", true, 0],
  ["new", false, 0],
] as const)(
  "a pod with the %s password, started: %s, is marked for a restart %i times",
  async ([held, started, times]) => {
    expect((await enforced(held, started, "mine")).patch).toHaveBeenCalledTimes(times);
  },
);

test("while their Secret is missing, clients lose their rights but keep their password", async () => {
  const [rules] = (await enforced("old", true)).replaceUsers.mock.calls[0] ?? [];
  expect(rules).toEqual(expect.arrayContaining(["#present", "-@admin"]));
  expect((await enforced("new", true)).replaceClientUser).not.toHaveBeenCalled();
});
