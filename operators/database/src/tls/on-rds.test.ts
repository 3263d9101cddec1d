import { inMemory } from "trimtab/testing";
import { expect, test, vi } from "vitest";
import { databases } from "../controller.ts";
import { Database } from "../database.ts";
import { rdsProvider } from "../rds/provider.ts";

// An account with no instance, in which any other call would throw.
vi.mock("../rds/api.ts", async (original) => ({
  ...(await original()),
  apiFor: () => () => ({ instance: async () => undefined }),
}));

test("a Database that the operator's flag sends to RDS is refused for spec.tls, before an instance is made", async () => {
  const providers = { "aws-rds": rdsProvider({ namespaces: ["default"], installation: "prod" }) };
  const { client, reconcile } = inMemory(databases, { defaultProvider: "aws-rds", providers });
  const spec = { engine: "postgres", version: "16.4", databaseName: "app", tls: { secretName: "own" } };
  await client.create(Database, { metadata: { name: "db" }, spec });
  expect(await reconcile("db")).toMatchObject({ reason: "TlsRefused", resource: { status: { phase: "Failed" } } });
});
