import { defineController, defineOperator, manifests, parseManifests } from "trimtab";
import {
  ConfigMap,
  CustomResourceDefinition,
  Deployment,
  Namespace,
  PersistentVolumeClaim,
  Secret,
  ServiceAccount,
} from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { claim, configMap, gadget, gadgetCrd, yaml } from "../../../test/support/add-ons.ts";
import { Thing } from "../../../test/support/things.ts";
import { toWireRequest } from "../../client/http/wire-request.ts";
import { rbacFor } from "../../manifests/rbac.ts";

const INVENTORY = "manifests.trimtab.dev/thing";
const kinds = [
  CustomResourceDefinition,
  Namespace,
  { group: "", plural: "*" },
  Deployment,
  { group: "a.test", plural: "*" },
];

async function addOn(settings = { kinds }, more = {}) {
  let body = async (_ctx) => {};
  const reconcile = async (_thing, ctx) => void (await body(ctx));
  const { client, reconcile: runOnce } = inMemory(
    defineController(Thing, { applies: manifests(settings), reconcile, ...more }),
  );
  await client.create(Thing, { metadata: { name: "a" }, spec: {} });
  const run = (next = body, name = "a") => {
    body = next;
    return runOnce(name);
  };
  const names = async (kind = ConfigMap) => (await client.list(kind)).map(({ metadata }) => metadata.name);
  return { client, run, names, apply: (source, options?) => run((ctx) => ctx.applyManifests(source, options)) };
}

test("the inventory and the marker are stored in exactly this form", async () => {
  const { client, apply } = await addOn();
  const objects = [
    configMap("y"),
    configMap("x", "", { namespace: "other" }),
    gadgetCrd("a.test"),
    gadget("a.test", "g"),
  ];
  expect(await apply(objects)).toMatchObject({ outcome: "waiting", reason: "ObjectNotReady" });
  const { resource, outcome } = await apply(objects);
  expect(outcome).toBe("done");
  expect(resource.metadata.annotations[INVENTORY]).toBe(
    '{"format":1,"objects":{"ConfigMap":["default/y","other/x"],' +
      '"CustomResourceDefinition.apiextensions.k8s.io":["gadgetry.a.test"],"Gadget.a.test":["default/g"]}}',
  );
  const { annotations, ownerReferences } = (await client.get(ConfigMap, "y")).metadata;
  expect(ownerReferences).toBeUndefined();
  expect(annotations["trimtab.dev/child"]).toBe(
    `{"controller":"test-operator/thing","owner":"default/a","uid":"${resource.metadata.uid}",` +
      '"lifetime":"cleanup","self":"ConfigMap/default/y","via":"manifests"}',
  );
  expect((await apply(objects)).writes).toEqual([]);
  await client.delete(Thing, "a");
  const last = await apply(objects);
  expect(last.resource).toBeUndefined();
  expect(last.writes.filter((write) => write.startsWith("delete"))).toEqual([
    "delete Gadget default/g",
    "delete ConfigMap default/y",
    "delete ConfigMap other/x",
    "delete CustomResourceDefinition gadgetry.a.test",
  ]);
});

const fresh = configMap("new");
const secret = (fields) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, ...fields });

test.for([
  ["nothing", "", "hold no object"],
  ["only comments", "---\n# Source: a\n---\n", "hold no object"],
  ["an error message", "Error: chart not found", "no valid apiVersion"],
  ["prose", "not found", "other than Kubernetes objects"],
  ["a part that is missing", [fresh, undefined], "neither text nor an object"],
  ["a promise", [fresh, Promise.resolve("")], "no valid apiVersion"],
  ["text that breaks off", `${yaml(fresh)}---\nstringData: { key: "hunter2`, "not valid YAML"],
  ["files joined without ---", "kind: A\nkey: hunter2\nkind: B\n", "appears twice"],
  ["one object twice", [fresh, configMap("new", "", { namespace: "default" })], "ConfigMap default/new twice"],
  ["a path as an API version", { ...fresh, apiVersion: "v1/namespaces/a/secrets" }, "no valid apiVersion"],
  ["a path as a name", configMap("../a"), "no valid metadata.name"],
  ["a generated name", { ...fresh, metadata: { generateName: "a-" } }, "no valid metadata.name"],
  ["a number as a label", configMap("new", "", { labels: { version: 1.1 } }), "in quotes"],
  ["a map as a Secret's value", secret({ stringData: { key: { hunter2: 1 } } }), "in stringData"],
  ["a Helm hook", configMap("new", "", { annotations: { "helm.sh/hook": "pre-delete" } }), "--no-hooks"],
  ["an owner", configMap("new", "", { ownerReferences: [{}] }), "ownerReferences"],
  ["half a CRD", { ...gadgetCrd("a.test"), spec: {} }, "spec.names"],
  ["a version that its CRD lacks", [gadgetCrd("a.test"), gadget("a.test", "g", {}, "v2")], "does not serve"],
  ["an undeclared kind", [fresh, { apiVersion: "v1", kind: "Node", metadata: { name: "n" } }], 'plural: "nodes"'],
  ["too much text", "#".repeat(8 * 2 ** 20 + 1), "8 MiB"],
  ["too many objects", Array.from({ length: 2001 }, (_, i) => configMap(`c${i}`)), "2000 objects"],
  ["too long an inventory", Array.from({ length: 520 }, (_, i) => configMap(`${i}`.padEnd(250, "x"))), "128 KiB"],
])("manifests with %s stall, and nothing is applied or pruned", async ([, source, cause]) => {
  const { apply, names } = await addOn();
  await apply(configMap("old"));
  const report = await apply(source);
  expect(report).toMatchObject({ outcome: "stalled", message: expect.stringContaining(cause) });
  expect(report.message).not.toContain("hunter2");
  expect(await names()).toEqual(["old"]);
});

test.for([
  ["throws afterwards", (ctx) => ctx.applyManifests(fresh).then(() => Promise.reject(new Error("render")))],
  ["calls twice", (ctx) => ctx.applyManifests(fresh).then(() => ctx.applyManifests(configMap("old")).catch(() => {}))],
  [
    "ignores a refusal",
    (ctx) => ctx.applyManifests([configMap("bad", "", { labels: { "not a key": "" } }), fresh]).catch(() => {}),
  ],
])("nothing is pruned if the function %s", async ([, body]) => {
  const { apply, run, names } = await addOn();
  await apply(configMap("old"));
  await run(body);
  expect(await names()).toEqual(["new", "old"]);
  await apply([], { allowEmpty: true });
  expect(await names()).toEqual([]);
});

test("text is read as people save it", () => {
  const text =
    "apiVersion: v1\nkind: List\nitems:\n- apiVersion: a.test/v1\n  kind: AllowList\n  metadata: {name: a}\n  items: []\n";
  const expected = [{ apiVersion: "a.test/v1", kind: "AllowList", metadata: { name: "a" }, items: [] }];
  const json = JSON.stringify(expected[0]);
  for (const saved of [
    text,
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    `---\n${text}---\n...\n`,
    `\ufeff${json}`,
    `[${json}]`,
  ])
    expect(parseManifests(saved)).toEqual(expected);
});

test("what holds data is kept unless it says otherwise, and is taken back", async () => {
  const { apply, client, names } = await addOn();
  const onRemoval = (word) => ({ "trimtab.dev/on-removal": word });
  const objects = [
    claim("data"),
    claim("scratch", onRemoval("delete")),
    claim("typo", onRemoval("Delete")),
    configMap("helm", "", { annotations: { "helm.sh/resource-policy": "keep" } }),
    configMap("by-hand"),
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "default", annotations: onRemoval("delete") } },
  ];
  await apply(objects);
  await client.patch(ConfigMap, "by-hand", { metadata: { annotations: onRemoval("keep") } });
  expect(await apply(fresh)).toMatchObject({ outcome: "done" });
  expect([await names(PersistentVolumeClaim), await names()]).toEqual([
    ["data", "typo"],
    ["by-hand", "helm", "new"],
  ]);
  expect(await apply(objects)).toMatchObject({
    reason: "ObjectNotReady",
    message: expect.stringContaining("not bound"),
  });
});

test("an object that exists is left alone, with all the others, until it is adopted", async () => {
  const { apply, client, names } = await addOn();
  await client.create(ConfigMap, configMap("z", "theirs"));
  expect(await apply([fresh, configMap("z")])).toMatchObject({ outcome: "waiting", reason: "NameClash" });
  expect(await names()).toEqual(["z"]);
  expect(await apply([fresh, configMap("z")], { adopt: true })).toMatchObject({ outcome: "done" });
  expect((await client.get(ConfigMap, "z")).data.text).toBe("one");
});

test("an edited inventory deletes nothing of anyone else's, and a damaged one stalls", async () => {
  const { apply, run, client, names } = await addOn();
  await client.create(Secret, { metadata: { name: "theirs" } });
  await client.create(Thing, { metadata: { name: "b" }, spec: {} });
  await run((ctx) => ctx.applyManifests(configMap("of-b")), "b");
  const edit = (text) => client.patch(Thing, "a", { metadata: { annotations: { [INVENTORY]: text } } });
  await edit('{"format":1,"objects":{"Secret":["default/theirs"],"ConfigMap":["default/of-b"],"Gone.b.test":["x"]}}');
  expect((await apply(fresh)).resource.metadata.annotations[INVENTORY]).toBe(
    '{"format":1,"objects":{"ConfigMap":["default/new"]}}',
  );
  expect([await names(), await names(Secret)]).toEqual([["new", "of-b"], ["theirs"]]);
  for (const text of ["{", '{"format":2,"objects":{}}', '{"format":1,"objects":{"Secret":["a/../b"]}}']) {
    await edit(text);
    expect(await apply(fresh)).toMatchObject({ outcome: "stalled", reason: "InvalidInventory" });
  }
});

test("ctx.prune and the manifests leave each other's objects alone", async () => {
  const { run, apply, names } = await addOn({ kinds }, { owns: [ConfigMap] });
  await run(async (ctx) => Promise.all([ctx.applyManifests(fresh), ctx.apply(ConfigMap, {})]));
  expect(await apply(configMap("a"), { adopt: true })).toMatchObject({ reason: "NameClash" });
  await run((ctx) => ctx.prune());
  expect(await names()).toEqual(["new"]);
});

test.for([undefined, "", "a:b", { name: "deployer", namespace: "kube-system" }])(
  "the account %j stalls, and the operator does not act as itself",
  async (account) => {
    const { apply, client, names } = await addOn({ serviceAccount: () => account });
    await client.create(ServiceAccount, { metadata: { name: "deployer", namespace: "kube-system" } });
    expect(await apply(fresh)).toMatchObject({ outcome: "stalled", reason: "InvalidServiceAccount" });
    expect(await names()).toEqual([]);
  },
);

test("the RBAC for an account is the right to be that account", () => {
  const rulesOf = (applies?) => {
    const operator = defineOperator({
      name: "op",
      controllers: [defineController(Thing, { applies, finalizer: "a.test/b", reconcile() {} })],
    });
    return rbacFor(operator["~definition"], { namespaces: ["team"] }).flatMap(({ object }) =>
      (object.rules ?? []).map((rule) =>
        [object.metadata.namespace ?? "cluster", rule.resources, rule.resourceNames ?? "*", rule.verbs].join(" "),
      ),
    );
  };
  const added = (settings) => rulesOf(manifests(settings)).filter((rule) => !rulesOf().includes(rule));
  expect(added({ serviceAccount: "deployer" })).toEqual(["team serviceaccounts deployer impersonate,get"]);
  expect(added({ serviceAccount: { name: "a", namespace: "b" } })).toEqual(["b serviceaccounts a impersonate,get"]);
  expect(added({ serviceAccount: () => "a" })).toEqual(["team serviceaccounts * impersonate,get"]);
  expect(added({ kinds: [Namespace, { group: "a.test", plural: "*" }] })).toEqual([
    "cluster namespaces * get,list,watch,create,patch,delete",
    "team * * get,list,watch,create,patch,delete",
  ]);
  for (const settings of [{}, { kinds: [], serviceAccount: "a" }, { serviceAccount: "" }, { kinds: ["pods"] }])
    expect(() => manifests(settings)).toThrow("manifests():");
});

test("a request as an account has none of the groups that the kubeconfig impersonates", () => {
  const common = { "impersonate-user": "admin", "impersonate-group": ["system:masters"] };
  const { headers } = toWireRequest({ verb: "list", kind: Secret, impersonate: "tenant" }, "", common);
  expect(headers).toEqual({ accept: "application/json", "impersonate-user": "tenant" });
});
