import { conditionOf } from "trimtab";
import { Secret } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { beforeEach, expect, test, vi } from "vitest";
import { databases } from "./controller.ts";
import { Database } from "./database.ts";
import { PROVIDER_ANNOTATION } from "./names.ts";
import { isNamespaceTerminating } from "./namespace.ts";
import { rdsProvider } from "./rds/provider.ts";

// The in-memory server cannot delete a namespace.
vi.mock("./namespace.ts", async (original) => ({ ...(await original()), isNamespaceTerminating: vi.fn() }));
beforeEach(() => void vi.mocked(isNamespaceTerminating).mockResolvedValue(false));

async function scene(spec: object = {}) {
  const provider = () => ({
    ensure: vi.fn(async () => ({
      pending: { reason: "Starting", message: "It is starting." },
      highlyAvailable: { holds: false, reason: "Unsupported", message: "One pod." },
    })),
    backUp: vi.fn(async () => ({ holds: false, reason: "NoBackup", message: "" })),
    delete: vi.fn(async () => "gone"),
  });
  const deps = { defaultProvider: "aws-rds", providers: { "in-cluster": provider(), "aws-rds": provider() } };
  const { client, reconcile } = inMemory(databases, deps);
  await client.create(Database, {
    metadata: { name: "db" },
    spec: { engine: "mysql", version: "8.4", databaseName: "app", ...spec },
  });
  return { client, deps, rds: deps.providers["aws-rds"], run: () => reconcile("db") };
}

test("the provider and the password are stored before the provider is called", async () => {
  const { client, rds, run } = await scene();
  let stored: unknown[] = [];
  rds.ensure.mockImplementationOnce(async (_run, password) => {
    const [database, secret] = [await client.get(Database, "db"), await client.get(Secret, "db-admin")];
    stored = [database.metadata.annotations[PROVIDER_ANNOTATION], atob(secret.data.password) === password];
    throw new Error("crash");
  });
  await run();
  expect(stored).toEqual(["aws-rds", true]);
});

test("neither a new flag, a lost status nor an edited annotation moves a Database", async () => {
  const { client, deps, rds, run } = await scene();
  await run();
  deps.defaultProvider = "in-cluster";
  await client.patch(Database, "db", { status: null }, { subresource: "status" });
  await run();
  await client.patch(Database, "db", { metadata: { annotations: { [PROVIDER_ANNOTATION]: "in-cluster" } } });
  const { resource } = await run();
  expect(rds.ensure).toHaveBeenCalledTimes(3);
  expect(resource.metadata.annotations[PROVIDER_ANNOTATION]).toBe("aws-rds");
});

test("a server that is not up is not backed up, and a second run writes nothing", async () => {
  const { rds, run } = await scene();
  const { resource } = await run();
  expect(resource.status.phase).toBe("Provisioning");
  expect(conditionOf(resource, "HighlyAvailable")).toMatchObject({ status: "False", reason: "Unsupported" });
  expect(rds.backUp).toHaveBeenCalledWith(expect.anything(), false);
  expect((await run()).writes).toEqual([]);
});

test.for([
  ["kept", true],
  ["gone", false],
])("when the data is %s, so is its password", async ([outcome, stays]) => {
  const { client, rds, run } = await scene({ deletionProtection: true });
  await run();
  rds.delete.mockResolvedValue(outcome);
  await client.delete(Database, "db");
  expect(await run()).toMatchObject({ reason: "DeletionProtected", resource: { status: { phase: "Deleting" } } });
  expect(rds.delete).not.toHaveBeenCalled();
  await client.patch(Database, "db", { spec: { deletionProtection: false } });
  await run();
  expect(await client.get(Database, "db")).toBeUndefined();
  expect(Boolean(await client.get(Secret, "db-admin"))).toBe(stays);
});

test("protection lets a terminating namespace end, and nothing is removed", async () => {
  const { client, rds, run } = await scene({ deletionProtection: true, deletionPolicy: "Delete" });
  await run();
  await client.delete(Database, "db");
  // Nothing tells a Database that is already being deleted that its namespace follows.
  expect((await run()).nextRunInMs).toBeLessThanOrEqual(30_000);
  vi.mocked(isNamespaceTerminating).mockResolvedValue(true);
  expect((await run()).resource).toBeUndefined();
  expect(rds.delete).not.toHaveBeenCalled();
  expect(await client.get(Secret, "db-admin")).toBeDefined();
});

test.for([
  ["Orphan", undefined],
  ["Background", "ProviderNotAllowed"],
] as const)("only --cascade=orphan keeps the policy from RDS: %s", async ([propagationPolicy, reason]) => {
  const { client, rds, run } = await scene({ deletionPolicy: "Delete" });
  // Without settings, it stalls where it would call RDS.
  rds.delete.mockImplementation(rdsProvider(undefined).delete);
  await client.patch(Database, "db", { metadata: { annotations: { "instance-id": "prod-default-db" } } });
  await run();
  await client.delete(Database, "db", { propagationPolicy });
  const report = await run();
  expect([report.reason, Boolean(report.resource)]).toEqual([reason, Boolean(reason)]);
  expect(await client.get(Secret, "db-admin")).toBeDefined();
});

test("a user's Secret with the admin Secret's name neither goes nor holds the deletion", async () => {
  const { client, run } = await scene({ deletionPolicy: "Delete" });
  await client.create(Secret, { metadata: { name: "db-admin" }, stringData: { password: "mine" } });
  expect((await run()).reason).toBe("NameClash");
  await client.delete(Database, "db");
  expect((await run()).resource).toBeUndefined();
  expect(await client.get(Secret, "db-admin")).toBeDefined();
});

test("a pause does not vouch for an archive that nobody watches", async () => {
  const { client, run } = await scene();
  await run();
  const lastTransitionTime = "2031-05-01T03:00:00Z";
  const conditions = [{ type: "WalArchived", status: "True", reason: "Archiving", message: "", lastTransitionTime }];
  await client.patch(Database, "db", { status: { conditions } }, { subresource: "status" });
  await client.patch(Database, "db", { metadata: { annotations: { "trimtab.dev/paused": "true" } } });
  expect(conditionOf((await run()).resource, "WalArchived")).toMatchObject({ status: "Unknown", reason: "Paused" });
});

test("a pause says that failover has stopped, and its phase does not outlast it", async () => {
  const { client, rds, run } = await scene();
  const annotate = (value) =>
    client.patch(Database, "db", { metadata: { annotations: { "trimtab.dev/paused": value } } });
  await run();
  await annotate("true");
  const { resource } = await run();
  expect(resource.status.phase).toBe("Paused");
  expect(conditionOf(resource, "Paused").message).toContain("Failover has stopped too");
  expect(rds.ensure).toHaveBeenCalledTimes(1);
  await annotate(null);
  rds.ensure.mockRejectedValueOnce(new Error("down"));
  expect((await run()).resource.status.phase).toBe("Pending");
});
