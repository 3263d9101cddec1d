import { conditionOf } from "trimtab";
import {
  ConfigMap,
  CustomResourceDefinition,
  Deployment,
  Namespace,
  Pod,
  PodDisruptionBudget,
  Secret,
} from "trimtab/kinds";
import { eventually, memoryClient } from "trimtab/testing";
import { describe, expect, test } from "vitest";
import { Client, type Page } from "../../src/client/client.ts";
import { servedKinds, servedVersions } from "../../src/client/discovery.ts";
import { MemoryBackend } from "../../src/testing/memory/memory-backend.ts";
import { gadgetCrd, gadgetKind } from "../support/add-ons.ts";
import { contract, outcome } from "../support/contract.ts";
import { Widget } from "../support/widgets.ts";

const named = (name: string, metadata: object = {}) => ({ metadata: { name, ...metadata } });
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).join(" ");
const HOLD = { finalizers: ["example.com/hold"] };
const RELEASE = { metadata: { finalizers: null } };
const OTHER_UID = "00000000-0000-0000-0000-000000000000";

contract("reads", (start) => {
  test("lists by label and field, in order of name", async () => {
    const { client } = await start();
    await client.create(Widget, named("c"));
    await client.create(Widget, named("b", { labels: { tier: "db" } }));
    const created = await client.create(Widget, named("a", { labels: { tier: "web" } }));
    expect([await client.get(Widget, "a"), await client.get(Widget, "absent")]).toEqual([created, undefined]);
    const list = async (options) => namesOf(await client.list(Widget, options));
    expect(await list({})).toBe("a b c");
    expect(await list({ labels: "tier" })).toBe("a b");
    expect(await list({ labels: "tier notin (db,x)" })).toBe("a c");
    expect(await list({ fields: { "metadata.name": "b" } })).toBe("b");
    expect(await list({ fields: { "metadata.name": "a,b=c" } })).toBe("");
    expect(await list({ namespace: "elsewhere" })).toBe("");
  });

  test("lists by a resource's selectable fields, where one that is not set is empty", async () => {
    const { client } = await start();
    await client.create(Widget, { ...named("a"), spec: { color: "red", size: 2 } });
    await client.create(Widget, { ...named("b"), spec: { color: "red" } });
    await client.create(Widget, named("c"));
    await client.patch(Widget, "c", { status: { phase: "Up" } }, { subresource: "status" });
    const list = async (fields) => namesOf(await client.list(Widget, { fields }));
    expect(await list({ "spec.color": "red" })).toBe("a b");
    expect(await list({ "spec.color": "red", "spec.size": "1" })).toBe("b");
    expect(await list({ "spec.color": "" })).toBe("c");
    expect(await list({ "status.phase": "Up" })).toBe("c");
    await expect(list({ "spec.code": "a" })).rejects.toThrow("spec.code");
  });

  test("pages through one snapshot, and can leave out all but metadata", async () => {
    const { client, backend, namespace } = await start();
    for (const name of ["a", "b", "c"]) await client.create(Secret, { ...named(name), stringData: { k: "v" } });
    const page = (query) => backend.send({ verb: "list", kind: Secret, namespace, query, metadataOnly: true });
    const first = (await page({ limit: 2 })) as Page;
    await client.delete(Secret, "c");
    const second = (await page({ limit: 2, continue: first.metadata.continue })) as Page;
    expect([namesOf(first.items), namesOf(second.items)]).toEqual(["a b", "c"]);
    expect(second.metadata).toEqual({ resourceVersion: first.metadata.resourceVersion });
    expect(Object.keys(second.items[0]).sort()).toEqual(["apiVersion", "kind", "metadata"]);
  });

  test("watches from a version, as objects enter and leave a selector, until aborted", async () => {
    const { client } = await start();
    const { resourceVersion } = (await client.create(ConfigMap, named("a"))).metadata;
    const label = (on: string | null, data?) => client.patch(ConfigMap, "a", { metadata: { labels: { on } }, data });
    const written = [await label("yes"), await label("yes", { k: "v" })];
    const abort = new AbortController();
    const watch = await client.watch(ConfigMap, { labels: "on", resourceVersion, signal: abort.signal });
    const events = watch[Symbol.asyncIterator]();
    written.push(await label(null), await label("again"));
    await client.delete(ConfigMap, "a");

    const seen = [];
    while (seen.length < 5) seen.push((await events.next()).value);
    expect(seen.map(({ type, object }) => `${type} ${object.metadata.labels.on}`)).toEqual([
      "ADDED yes",
      "MODIFIED yes",
      "DELETED yes",
      "ADDED again",
      "DELETED again",
    ]);
    const versionOf = ({ metadata }) => metadata.resourceVersion;
    expect(seen.slice(0, 4).map(({ object }) => versionOf(object))).toEqual(written.map(versionOf));
    const waiting = events.next();
    abort.abort(new Error("enough"));
    await expect(waiting).rejects.toThrow("enough");
  });

  test("a watch from version 0 starts with what exists", async () => {
    const { client } = await start();
    const object = await client.create(Widget, named("a"));
    const events = (await client.watch(Widget, { resourceVersion: "0" }))[Symbol.asyncIterator]();
    expect((await events.next()).value).toEqual({ type: "ADDED", object });
    await events.return();
  });
});

contract("writes", (start) => {
  test("creates", async () => {
    const { client } = await start();
    const { metadata } = await client.create(Widget, { metadata: { generateName: "w-", uid: OTHER_UID } });
    expect(metadata).toMatchObject({ name: expect.stringMatching(/^w-\w{5}$/), generation: 1 });
    expect(metadata.uid).not.toBe(OTHER_UID);
    expect(await outcome(client.create(Widget, named(metadata.name)))).toBe("409 AlreadyExists");
    expect(await outcome(client.create(Widget, {}))).toBe("422 Invalid metadata.name");
    expect(await outcome(client.create(Widget, named("A")))).toBe("422 Invalid metadata.name");
    expect(await outcome(client.create(Widget, named("a", { resourceVersion: "5" })))).toBe("500");
    const labels = { long: "x".repeat(64) };
    expect(await outcome(client.create(Widget, named("a", { labels })))).toBe("422 Invalid metadata.labels");
    const secret = await client.create(Secret, { ...named("s"), data: { a: "YQ==" }, stringData: { b: "é" } });
    expect([secret.data, secret.stringData]).toEqual([{ a: "YQ==", b: "w6k=" }, undefined]);
  });

  test("enforces the version and the uid", async () => {
    const { client } = await start();
    const stale = await client.create(Widget, named("a"));
    const current = await client.update(Widget, { ...stale, spec: { size: 2 } });
    const { resourceVersion } = stale.metadata;
    const edited = (metadata) => ({ ...current, metadata: { ...current.metadata, ...metadata } });
    expect(await outcome(client.update(Widget, stale))).toBe("409 Conflict");
    expect(await outcome(client.update(Widget, edited({ uid: OTHER_UID })))).toBe("409 Conflict");
    expect(await outcome(client.update(Widget, edited({ resourceVersion: "" })))).toBe(
      "422 Invalid metadata.resourceVersion",
    );
    expect(await outcome(client.patch(Widget, "a", { metadata: { resourceVersion } }))).toBe("409 Conflict");
    expect(await outcome(client.patch(Widget, "a", { metadata: { uid: OTHER_UID } }))).toBe("422 Invalid metadata.uid");
    expect(await outcome(client.patch(Widget, "absent", {}))).toBe("404 NotFound");
    expect(await outcome(client.delete(Widget, "a", { resourceVersion }))).toBe("409 Conflict");
    expect([await client.delete(Widget, "a", { uid: OTHER_UID }), await client.delete(Widget, current)]).toEqual([
      false,
      true,
    ]);
  });

  test("patches, and keeps the version when nothing changes", async () => {
    const { client } = await start();
    await client.create(Widget, { ...named("a"), spec: { color: "red", args: ["x"] } });
    await client.patch(Widget, "a", { spec: { color: null, size: 3 } });
    const patched = await client.patch(Widget, "a", [{ op: "add", path: "/spec/args/-", value: "y" }]);
    expect(patched.spec).toEqual({ size: 3, args: ["x", "y"] });
    expect(await outcome(client.patch(Widget, "a", [{ op: "remove", path: "/spec/color" }]))).toBe("422 Invalid");
    expect(await client.patch(Widget, "a", { spec: { size: 3 }, metadata: { labels: {} } })).toEqual(patched);
    expect(await client.update(Widget, patched, { fieldManager: "other" })).toEqual(patched);
  });

  test("keeps the status apart, and counts generations by the spec", async () => {
    const { client } = await start();
    expect((await client.create(Widget, { ...named("a"), status: { phase: "ignored" } })).status).toBeUndefined();
    const both = (size: number, phase: string) => ({ spec: { size }, status: { phase } });
    const results = [
      await client.patch(Widget, "a", both(2, "one"), { subresource: "status" }),
      await client.patch(Widget, "a", both(3, "two")),
      await client.patch(Widget, "a", { metadata: { annotations: { a: "b" } } }),
    ];
    expect(results.map(({ metadata, spec, status }) => [metadata.generation, spec.size, status.phase])).toEqual([
      [1, 1, "one"],
      [2, 3, "one"],
      [2, 3, "one"],
    ]);
    expect((await client.create(ConfigMap, named("a"))).metadata.generation).toBeUndefined();
  });

  test("a custom resource's status ignores a uid, but not a version or a JSON patch's test", async () => {
    const { client } = await start();
    const { resourceVersion } = (await client.create(Widget, named("a"))).metadata;
    const options = { subresource: "status" };
    const body = (metadata: object, phase: string) => ({ ...named("a", metadata), status: { phase } });
    expect((await client.patch(Widget, "a", body({ uid: OTHER_UID }, "one"), options)).status.phase).toBe("one");
    expect((await client.apply(Widget, body({ uid: OTHER_UID }, "two"), options)).status.phase).toBe("two");
    expect(await outcome(client.patch(Widget, "a", body({ resourceVersion }, "x"), options))).toBe("409 Conflict");
    expect(await outcome(client.apply(Widget, body({ resourceVersion }, "x"), options))).toBe("409 Conflict");
    const guard = [{ op: "test", path: "/metadata/uid", value: OTHER_UID }] as const;
    expect(await outcome(client.patch(Widget, "a", guard, options))).toBe("422 Invalid");
    expect(await outcome(client.apply(Widget, named("absent"), options))).toBe("404 NotFound");
  });

  test("a dry run answers and stores nothing", async () => {
    const { client } = await start();
    expect((await client.create(Widget, named("a"), { dryRun: true })).spec).toEqual({ size: 1 });
    const stored = await client.create(Widget, named("a"));
    expect((await client.apply(Widget, { ...named("a"), spec: { size: 2 } }, { dryRun: true })).spec.size).toBe(2);
    expect(await client.list(Widget)).toEqual([stored]);
  });

  test("prunes and defaults, runs no refinement, and names each invalid field", async () => {
    const { client } = await start();
    const create = (spec: object) => client.create(Widget, { metadata: { generateName: "w-" }, spec });
    const extra = { any: { thing: [1] } };
    const { spec } = await create({
      unknown: 1,
      color: null,
      even: 3,
      code: "abé",
      ports: [{ name: "a", x: 1 }],
      extra,
    });
    expect(spec).toEqual({ size: 1, even: 3, code: "abé", ports: [{ name: "a", tls: false }], extra });
    const cases: [object, string][] = [
      [{ size: -1, color: "green" }, "spec.color spec.size"],
      [{ size: 101, memory: "lots" }, "spec.memory spec.size"],
      [{ size: "1" }, "spec.size"],
      [{ code: "ab\u00a0" }, "spec.code"],
      [{ code: "abcdefghi" }, "spec.code"],
      [{ args: ["a", ""] }, "spec.args[1]"],
      [{ args: ["a", "b", "c", "d"] }, "spec.args"],
      [{ tags: ["a", "a"] }, "spec.tags[1]"],
      [{ ports: [{ name: "a" }, { name: "a" }] }, "spec.ports[1]"],
      [{ pools: { main: {} } }, "spec.pools.main.count"],
    ];
    for (const [invalid, fields] of cases) expect(await outcome(create(invalid))).toBe(`422 Invalid ${fields}`);
  });
});

contract("deletion", (start) => {
  async function family() {
    const { client } = await start();
    const make = async (name: string, parents = [], metadata = {}) => {
      const ownerReferences = parents.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
        apiVersion,
        kind,
        name,
        uid,
        blockOwnerDeletion: true,
      }));
      return client.create(Secret, named(name, { ownerReferences, ...metadata }));
    };
    const [parent, other] = [await make("parent"), await make("other")];
    await make("grandchild", [await make("child", [parent])], HOLD);
    await make("shared", [parent, other]);
    const describeOne = ({ metadata: { name, deletionTimestamp, ownerReferences = [] } }) =>
      `${name}${deletionTimestamp ? "!" : ""}(${ownerReferences.map((owner) => owner.name)})`;
    const becomes = (state: string) =>
      eventually(async () => expect((await client.list(Secret)).map(describeOne).join(" ")).toBe(state));
    return { client, becomes };
  }

  test("waits for finalizers, and takes no new ones", async () => {
    const { client } = await start();
    await client.create(Widget, named("a", HOLD));
    await client.delete(Widget, "a");
    const deleting = await client.get(Widget, "a");
    expect(deleting.metadata).toMatchObject({ deletionTimestamp: expect.any(String), generation: 2, ...HOLD });
    await client.delete(Widget, "a");
    expect(await client.get(Widget, "a")).toEqual(deleting);
    const late = { metadata: { finalizers: ["example.com/late"] } };
    expect(await outcome(client.patch(Widget, "a", late))).toBe("422 Invalid metadata.finalizers");
    await client.patch(Widget, "a", RELEASE);
    expect(await client.get(Widget, "a")).toBeUndefined();
  });

  test("in the background, the owner goes first", async () => {
    const { client, becomes } = await family();
    await client.delete(Secret, "parent");
    await becomes("grandchild!(child) other() shared(other)");
  });

  test("in the foreground, the owner goes last", async () => {
    const { client, becomes } = await family();
    await client.delete(Secret, "parent", { propagationPolicy: "Foreground" });
    await becomes("child!(parent) grandchild!(child) other() parent!() shared(other)");
    await client.patch(Secret, "grandchild", RELEASE);
    await becomes("other() shared(other)");
  });

  test("orphans stay", async () => {
    const { client, becomes } = await family();
    await client.delete(Secret, "parent", { propagationPolicy: "Orphan" });
    await becomes("child() grandchild(child) other() shared(other)");
  });

  test("deletes a collection by label", async () => {
    const { client } = await start();
    for (const name of ["a", "b", "c"]) await client.create(Secret, named(name, { labels: { name } }));
    await client.deleteCollection(Secret, { labels: "name!=b" });
    expect(namesOf(await client.list(Secret))).toBe("b");
  });
});

describe("the in-memory server alone", () => {
  test.each<[string, (client: Client) => Promise<unknown>]>([
    ["strategic merge patches", (client) => client.patch(Pod, "a", {}, { strategic: true })],
    ['the subresource "scale"', (client) => client.subresource(Deployment, "a", "scale")],
    ['the field selector "spec.color=red"', (client) => client.watch(Pod, { fields: { "spec.color": "red" } })],
    ['the parameter "pretty"', (client) => client.subresource(Pod, "a", "status", { query: { pretty: true } })],
    ["deleting a Namespace", (client) => client.delete(Namespace, "default")],
    ["conversion from v1 to v2", (client) => client.get({ ...Pod, apiVersion: "v2" }, "a")],
  ])("refuses %s", async (what, request) => {
    const client = memoryClient();
    await client.create(Pod, named("a"));
    await expect(request(client)).rejects.toThrow(new RegExp(`does not model ${what}.*local control plane`));
  });

  test("records requests, tells its version, and hands out copies", async () => {
    const backend = new MemoryBackend();
    const client = new Client(backend, { namespace: "test" });
    const created = await client.create(ConfigMap, { ...named("a"), data: { k: "v" } });
    created.data.k = "changed";
    expect((await client.get(ConfigMap, "a")).data).toEqual({ k: "v" });
    expect(backend.requests.map(({ verb }) => verb)).toEqual(["create", "get"]);
    expect(backend.resourceVersion).toBe(created.metadata.resourceVersion);
  });
});

contract("evictions", (start) => {
  test("a disruption budget refuses at once, and another pod of the same name is left alone", async () => {
    const { client } = await start();
    const spec = { schedulerName: "none", containers: [{ name: "db", image: "db:1" }] };
    await client.create(Pod, { ...named("db"), spec });
    const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
    await client.patch(Pod, "db", { status }, { subresource: "status" });
    const evict = (deleteOptions = {}) =>
      client.subresource(Pod, "db", "eviction", {
        body: { apiVersion: "policy/v1", kind: "Eviction", ...named("db"), deleteOptions },
      });
    await expect(evict({ preconditions: { uid: OTHER_UID } })).rejects.toMatchObject({
      code: 409,
      message: expect.stringContaining("UID"),
    });
    await client.create(PodDisruptionBudget, { ...named("quorum"), spec: { selector: {}, minAvailable: 1 } });
    await expect(evict()).rejects.toMatchObject({ code: 429, causes: [{ reason: "DisruptionBudget" }] });
    await client.delete(PodDisruptionBudget, "quorum");
    await evict();
    expect(await client.get(Pod, "db")).toBeUndefined();
    await expect(evict()).rejects.toMatchObject({ code: 404 });
  });
});

contract("discovery", (start) => {
  test("lists the built-in kinds, and a CRD's for as long as it exists", async () => {
    const { backend, client, namespace } = await start();
    const group = `${namespace}.trimtab.test`;
    expect(await servedKinds(backend, "v1")).toContainEqual(expect.objectContaining(Namespace));
    const crd = await client.create(CustomResourceDefinition, gadgetCrd(group, ["v1", "v2"]));
    expect(conditionOf(crd, "Established")).toBeUndefined();
    await eventually(async () => {
      expect(conditionOf(await client.get(CustomResourceDefinition, crd), "Established").status).toBe("True");
      expect(await servedKinds(backend, `${group}/v2`)).toMatchObject([gadgetKind(group, "v2")]);
      expect((await servedVersions(backend)).filter((each) => each.startsWith(group))).toEqual([`${group}/v2`]);
    });
    await client.delete(CustomResourceDefinition, crd);
    await eventually(async () => expect(await servedKinds(backend, `${group}/v2`)).toEqual([]));
  });
});
