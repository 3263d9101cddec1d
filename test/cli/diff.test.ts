import { existsSync } from "node:fs";
import { join } from "node:path";
import { atomic, defineResource, immutable, listMap, listSet, maxEntries, openApi, rule, z } from "trimtab";
import { CustomResourceDefinition } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { compareWithCluster } from "../../src/cli/diff/check.ts";
import { compareCrds, mayBreak } from "../../src/manifests/compare/crds.ts";
import { crdFor } from "../../src/manifests/crd.ts";
import { runIn, tempProject, trimtab, writeFiles } from "../support/cli.ts";
import { sharedCluster } from "../support/cluster.ts";

const group = "diff.example.com";
const define = (shape, options = {}) =>
  defineResource({ group, version: "v1", kind: "Box", scope: "Cluster", spec: z.object(shape), ...options });
const lines = (changes) => changes.map(({ verdict, path, message }) => `${verdict} ${path}: ${message}`).join("\n");

const text = z.string().max(20);
const named = z.array(z.object({ name: text })).max(5);
const labels = z.record(z.string(), text);

// Each row ends with a value that the first schema takes, and that the second refuses or alters.
const FIELD_BREAKS = [
  ["field removed", z.object({ a: text, b: text }), z.object({ a: text }), { a: "a", b: "b" }],
  ["new required field", z.object({ a: text }), z.object({ a: text, b: text }), { a: "a" }],
  ["is now required", z.object({ a: text.optional() }), z.object({ a: text }), {}],
  ["type changed", text, z.int(), "a"],
  ["default changed", z.int().default(1), z.int().default(2), undefined],
  ["default 2 added", z.int().optional(), z.int().default(2), undefined],
  ["default 1 removed", z.int().default(1), z.int().optional(), undefined],
  ["minimum", z.number().min(0), z.number().gt(0), 0],
  ["maximum", z.int().max(9), z.int().max(8), 9],
  ["maximum", z.int(), z.int32(), 2 ** 31],
  ["maximum", z.int32(), z.int32().max(2 ** 31 - 2), 2 ** 31 - 1],
  ["pattern changed", openApi(text, { pattern: "^.$" }), text.regex(/^.$/u), "\r"],
  ["pattern", z.iso.datetime({ offset: true }), z.iso.datetime(), "2024-05-06T07:08:09+02:00"],
  ["multipleOf", z.int(), z.int().multipleOf(2), 1],
  ["minLength", text, text.min(2), "a"],
  ["maxLength", z.string(), z.string().max(1), "ab"],
  ["minItems", named, named.min(1), []],
  ["maxItems", z.array(text), z.array(text).max(1), ["a", "b"]],
  ["maxProperties", labels, maxEntries(labels, 1), { a: "a", b: "b" }],
  ["enum no longer allows", z.enum(["a", "b"]), z.enum(["a"]), "b"],
  ["enum added", z.string().nullable(), z.enum(["a"]).nullable(), "b"],
  ["pattern changed", text.regex(/^a/), text.regex(/^b/), "a"],
  ["allOf", text.regex(/^a/), text.regex(/^a/).regex(/b$/), "a"],
  ["format", z.string(), z.iso.date(), "a"],
  ["nullable", text.nullable(), text, null],
  ["new or changed rule", z.int(), rule(z.int(), { rule: "self > 1" }), 1],
  ["list type", z.array(text), listSet(z.array(text)), ["a", "a"]],
  ["list keys", named, listMap(named, ["name"]), [{ name: "a" }, { name: "a" }]],
  ["unknown fields are now dropped", z.looseObject({ a: text }), z.object({ a: text }), { a: "a", b: 1 }],
  ["from any to string", z.looseObject({}), z.looseObject({ a: text.optional() }), { a: 1 }],
];

test.concurrent.for(FIELD_BREAKS.map((row, index) => [...row, index]))(
  "%s: is reported, and the API server treats an object differently",
  async ([message, before, after, x, index], { expect }) => {
    const { client } = await sharedCluster();
    const [old, current] = [before, after].map((x) => define({ x, keep: text }, { kind: `Box${index}` }));
    const object = { metadata: { name: "a" }, spec: { x, keep: "a" } };
    const create = async () => (await client.create(old, object, { dryRun: true })).spec;
    await client.apply(CustomResourceDefinition, crdFor(old));
    const accepted = await eventually(create);

    expect(await compareWithCluster(client, [crdFor(old)])).toEqual([]);
    const breaks = (await compareWithCluster(client, [crdFor(current)])).filter(mayBreak);
    expect(lines(breaks)).toMatch(new RegExp(`spec\\.x.*${message}`));

    await client.apply(CustomResourceDefinition, crdFor(current));
    const refusal = (error) => (error.code === 422 ? "refused" : Promise.reject(error));
    await eventually(async () => expect(await create().catch(refusal)).not.toEqual(accepted));
    await client.delete(CustomResourceDefinition, crdFor(old).metadata.name);
  },
);

const base = { size: z.int() };
const scaled = { status: z.object({ size: z.int() }) };
const scale = { specReplicas: ".spec.size", statusReplicas: ".status.size" };

test.for([
  ["scope changed", {}, { scope: "Namespaced" }],
  ["kind changed", {}, { kind: "Crate", plural: "boxes" }],
  ["CRD boxes.diff.example.com removed", {}, { plural: "crates" }],
  ["storedVersions", {}, { version: "v2" }],
  ["short name bx removed", { shortNames: ["bx"] }, {}],
  ["category all removed", { categories: ["all"] }, {}],
  ["subresource scale removed", { ...scaled, scale }, scaled],
  ["selectable field .spec.size removed", { selectableFields: [".spec.size"] }, {}],
  ["subresource status added", { ...scaled, statusSubresource: false }, scaled],
  ["metadata.name: maxLength", {}, { nameSchema: text }],
  ["map type", { spec: z.object({ labels }) }, { spec: z.object({ labels: atomic(labels) }) }],
])("%s: is breaking", ([message, before, after]) => {
  const changes = compareCrds([crdFor(define(base, before))], [crdFor(define(base, after))]);
  expect(lines(changes.filter(mayBreak))).toContain(message);
});

test("a version may go once it is neither served nor stored", () => {
  const next = crdFor(define(base, { version: "v2" }));
  const [v1] = crdFor(define(base)).spec.versions;
  const both = (served, storedVersions = ["v2"]) => ({
    ...next,
    spec: { ...next.spec, versions: [{ ...v1, served, storage: false }, ...next.spec.versions] },
    status: { storedVersions },
  });
  expect(lines(compareCrds([both(true)], [both(false)]))).toBe("breaking : version is no longer served");
  expect(lines(compareCrds([both(true)], [next]))).toBe("breaking : version removed");
  expect(lines(compareCrds([both(false, ["v1", "v2"])], [next]))).toMatch(/^breaking.*storedVersions/);
  expect(lines(compareCrds([both(false)], [next]))).toMatch(/^compatible/);
});

test("a port by hand of what controller-gen writes has no breaking change", () => {
  const time = z.iso.datetime({ offset: true });
  const ours = crdFor(define({ count: z.int32(), big: z.int(), at: time, name: z.string().regex(/^[-a-z]+\/\.$/) }));
  const theirs = structuredClone(ours);
  const { spec, status } = theirs.spec.versions[0].schema.openAPIV3Schema.properties;
  spec.properties = {
    count: { type: "integer", format: "int32" },
    big: { type: "integer" },
    at: { type: "string", format: "date-time" },
    name: { type: "string", pattern: "^[-a-z]+\\/\\.$" },
  };
  status.properties.observedGeneration = { type: "integer", format: "int64" };
  status.properties.conditions.items.properties.type = { type: "string", maxLength: 316 };
  expect(lines(compareCrds([theirs], [ours]))).toBe("");
});

test("looser validation and new fields are compatible", () => {
  const before = define({ a: z.int().max(1), b: z.enum(["x"]), c: text });
  const added = { d: text.default("d"), e: immutable(text).optional() };
  const after = define({ a: z.int().max(2), b: z.enum(["x", "y"]), c: z.string().optional(), ...added });
  const changes = compareCrds([crdFor(before)], [crdFor(after)]);
  expect(changes.filter(mayBreak)).toEqual([]);
  expect(new Set(changes.map(({ path }) => path))).toEqual(new Set(["", ..."abcde"].map((f) => f && `spec.${f}`)));
});

test.for([
  ["compatible", "!has(self.extra) || self.extra > self.size"],
  ["unknown", "has(self.extra)"],
  ["unknown", "!has(self.extra) && self.size > 1"],
  ["unknown", "!has(self.preset) || self.size > 1"],
  ["breaking", "self.size > 1"],
])("a rule is %s: %s", ([verdict, cel]) => {
  const spec = rule(z.object({ ...base, extra: z.int().optional(), preset: z.int().default(1) }), { rule: cel });
  const changes = compareCrds([crdFor(define(base))], [crdFor(define({}, { spec }))]);
  expect(changes.filter(({ path }) => path === "spec").map((change) => change.verdict)).toEqual([verdict]);
});

const source = (fields) => ({
  "src/operator.ts": `import { defineController, defineOperator, defineResource, z } from "trimtab";
    const Jar = defineResource({ group: "${group}", version: "v1", kind: "Jar", spec: z.object({ ${fields} }) });
    export default defineOperator({ name: "jars", controllers: [defineController(Jar, { async reconcile() {} })] });`,
});

test("the command compares the source with a git ref and with the cluster", async () => {
  const folder = tempProject(source("size: z.int()"));
  const git = (...args) => runIn(folder, "git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  expect((await trimtab(folder, ["diff"])).stderr).toContain("not a git repository");
  await trimtab(folder, ["manifests"]);
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "Release");
  await git("tag", "v1");
  expect(await trimtab(folder, ["diff"])).toMatchObject({ code: 0, stdout: "No changes against HEAD.\n" });

  const cluster = await sharedCluster();
  await cluster.kubectl(["apply", "-f", join(folder, `config/crd/${group}_jars.yaml`)]);
  writeFiles(folder, source("litres: z.int().optional()"));
  const live = await trimtab(folder, ["diff", "--cluster"], { KUBECONFIG: cluster.kubeconfig });
  expect(live.stderr.split("\n")[0]).toContain(cluster.server);
  for (const { code, stdout } of [live, await trimtab(folder, ["diff", "v1"])]) {
    expect(code).toBe(1);
    expect(stdout).toMatch(/^Breaking:\n.*Jar v1 spec.size: field removed.*Compatible:.*spec.litres: new field/s);
  }

  expect((await trimtab(folder, ["diff", "--", "--output=written"])).stderr).toContain(
    'cannot find "--output=written"',
  );
  expect(existsSync(join(folder, "written"))).toBe(false);
});
