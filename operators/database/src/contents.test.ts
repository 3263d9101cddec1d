import { expect, test, vi } from "vitest";
import { syncContents } from "./contents.ts";
import { database } from "./rds/examples.ts";
import { postgres } from "./sql/postgres.ts";
import { openServer } from "./sql/server.ts";

vi.mock("./sql/server.ts");

/** An empty server whose restore never gets anywhere. Each call is one run. */
function scene(restored: boolean | undefined, condition = vi.fn()) {
  const record = new Map();
  const prepare = vi.fn();
  const query = async (sql, [name, value] = []) => {
    if (sql === postgres.sql.putRecord) record.set(name, value);
    if (sql === postgres.sql.size) return prepare.mock.calls.map(() => ({ bytes: 1 }));
    return sql.startsWith("SELECT name, value") ? [...record].map(([name, value]) => ({ name, value })) : [];
  };
  const dialect = { ...postgres, prepare, setAccount: async () => {}, closeDefinerRoutines: async () => [] };
  vi.mocked(openServer).mockResolvedValue({ dialect, admin: { query }, [Symbol.asyncDispose]() {} });
  const ctx = { status: {}, condition, removeCondition() {} };
  const setting = {
    provider: { restore: async () => ({ reason: "RestoreRefused", message: "" }) },
    instance: { route: async () => ({}), restored },
    password: "secret",
    users: { accounts: [] },
  };
  return (spec) => syncContents({ database: database(spec), ctx }, setting);
}

test.for([
  ["stalls where a part may have been loaded", undefined, { refused: { reason: "RestoreAbandoned" } }],
  ["goes on where nothing can have been", false, { working: [] }],
])("giving a restore up %s", async ([, restored, outcome]) => {
  const run = scene(restored);
  expect(await run({ restoreFrom: { snapshot: "late" } })).toMatchObject({ pending: { reason: "RestoreRefused" } });
  expect(await run({})).toMatchObject(outcome);
});

test("a time that is added to the restore of a dump is refused, in the condition Restored too", async () => {
  const condition = vi.fn();
  const run = scene(undefined, condition);
  const path = "s3://bucket/old";
  await run({ restoreFrom: { path } });
  const { refused } = await run({ restoreFrom: { path, time: "2031-05-01T03:00:00Z" } });
  expect(condition).toHaveBeenLastCalledWith("Restored", false, "NotRecovered", refused.message);
});
