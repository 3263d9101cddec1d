// Each original CRD is installed beside its port, which is in another group, and both get the same objects.
import fc from "fast-check";
import { defineResource, listMap, z } from "trimtab";
import { CustomResourceDefinition, podTemplateSpec } from "trimtab/kinds";
import { checkRoundTrips } from "trimtab/testing";
import { expect, test } from "vitest";
import { compareWithCluster } from "../../../src/cli/diff/check.ts";
import { port } from "../../../src/cli/scaffold/from-crd/port.ts";
import { compareCrds, mayBreak } from "../../../src/manifests/compare/crds.ts";
import { crdFor } from "../../../src/manifests/crd.ts";
import { parseObject } from "../../../src/resource/parse.ts";
import { toRe2 } from "../../../src/resource/schema/pattern.ts";
import { fromRe2 } from "../../../src/resource/schema/re2.ts";
import { installCrds } from "../../../src/testing/control-plane/crds.ts";
import { parseManifests, readManifests } from "../../../src/testing/read-manifests.ts";
import { sharedCluster } from "../../support/cluster.ts";
import { fuzzing } from "../../support/fuzz.ts";
import { objectsFor, some, valuesFor, verdictOn } from "./objects.ts";

const read = (name: string) => readManifests(new URL(name, import.meta.url).pathname);
const [lantern] = await read("lanterns.yaml");
const [, tally, errand, chart, timer] = await read("others.yaml");
const schemaOf = (crd, index = 0) => crd.spec.versions[index].schema.openAPIV3Schema;

function kindOf({ spec: { group, names, scope } }, version = "v1") {
  return { apiVersion: `${group}/${version}`, group, version, kind: names.kind, plural: names.plural, scope };
}

async function installBoth(original) {
  const cluster = await sharedCluster();
  const client = cluster.client.with({ namespace: await cluster.createNamespace() });
  const { resource, sample } = port(original, "Ported");
  const ours = crdFor(resource);
  const group = `twin.${ours.spec.group}`;
  const twin = { metadata: { ...ours.metadata, name: `${resource.plural}.${group}` }, spec: { ...ours.spec, group } };
  await installCrds(client, [original, twin]);
  expect((await compareWithCluster(client, [ours])).filter(mayBreak)).toEqual([]);
  const [object] = parseManifests(Buffer.from(sample), "the sample");
  expect(await verdictOn(client, kindOf(original), object)).toHaveProperty("stored");
  const agree = async (object, version?: string) => {
    const [theirs, mine] = await Promise.all(
      [original, twin].map((crd) => verdictOn(client, kindOf(crd, version), object)),
    );
    expect.soft(mine.stored, `${JSON.stringify(object)}: ${theirs.refusal ?? mine.refusal}`).toEqual(theirs.stored);
    return theirs.stored;
  };
  return { client, resource, agree };
}

test("a port stores what the original stores, refuses what it refuses, and hides nothing from the controller", async () => {
  const { agree, resource, client } = await installBoth(lantern);
  const refusedSome = [];
  for (const [name, field] of Object.entries(schemaOf(lantern).properties.spec.properties)) {
    const values = new Map(some(valuesFor(field), 30).map((value) => [JSON.stringify(value), value]));
    const results = await Promise.all(
      [...values.values()].map((value) => agree({ spec: { code: "ab", [name]: value } })),
    );
    const stored = results.filter(Boolean).map((body) => ({ ...body, metadata: { name: "sample" } }));
    expect(stored, name).not.toEqual([]);
    if (stored.length < results.length) refusedSome.push(name);
    // Like Go, Zod takes a time only with a capital T and Z.
    for (const object of stored.filter(({ spec }) => !spec.since?.endsWith("z")))
      expect.soft(parseObject(resource, object)).toEqual({ object, problems: [] });
  }
  expect(refusedSome.length).toBeGreaterThan(22);
  for (const object of [{}, { spec: { code: "X-1" } }, { metadata: { name: "other" }, spec: { code: "ab" } }])
    expect(await agree(object)).toBeUndefined();
  await Promise.all([{}, ...objectsFor(schemaOf(lantern, 1), 10)].map((object) => agree(object, "v1beta1")));

  // All else is as the API server has it, and so is a port of what `kubectl get` saves.
  const saved = await client.get(CustomResourceDefinition, "lanterns.lights.kubernetes.io");
  const ours = crdFor(port(saved, "Lantern").resource);
  const withoutSchema = ({ schema: _, ...rest }) => rest;
  expect(ours.spec.names).toEqual(saved.spec.names);
  expect(ours.spec.versions.map(withoutSchema)).toMatchObject(saved.spec.versions.map(withoutSchema));
  expect(ours.spec.versions[0].additionalPrinterColumns).toHaveLength(4);
  expect(ours.spec.versions[1]).not.toHaveProperty("subresources.scale");
  expect(ours.spec.versions[1]).not.toHaveProperty("selectableFields");
  expect(ours.metadata).toEqual({
    name: saved.metadata.name,
    labels: { tier: "lights" },
    annotations: { "api-approved.kubernetes.io": "unapproved, for a test" },
  });
  expect(schemaOf(ours).properties.spec["x-kubernetes-validations"]).toEqual(
    schemaOf(saved).properties.spec["x-kubernetes-validations"],
  );
});

test.for([
  ["no spec, no status and other fields", tally, 2],
  ["a status that is no subresource", errand, 2],
  ["no schema", chart, 1],
])("so does a port of a kind with %s", async ([, original, verdicts]) => {
  const { agree } = await installBoth(original);
  const objects = [
    {},
    { spec: {} },
    { spec: { where: "ab" }, status: { conditions: { a: "b" } }, more: [1] },
    ...objectsFor(schemaOf(original), 20),
  ];
  const results = await Promise.all(objects.map((object) => agree(object)));
  expect(new Set(results.map(Boolean)).size).toBe(verdicts);
});

test("text stays text, and repeated parts get one name", () => {
  const { source, resource } = port(lantern, "Lantern");
  const [name, field] = Object.entries(schemaOf(lantern).properties.spec.properties).find(([key]) =>
    key.includes("exit"),
  );
  expect(schemaOf(crdFor(resource)).properties.spec.properties[name].description).toBe(field.description);
  expect(source).toMatch(/^[\n -~]*$/);
  expect(source.match(/default\("k"\)/g)).toHaveLength(1);
  expect(source).toMatch(/wickSecret: (\w+)\.optional\(\),\n +glassSecret: \1\./);
});

test("what cannot be carried over is named", () => {
  const crd = structuredClone(lantern);
  const [v1, v1beta1] = crd.spec.versions;
  v1.additionalPrinterColumns.push({ name: "Color", type: "string", jsonPath: ".spec.mode" });
  v1.subresources.scale.specReplicasPath = ".spec.absent";
  schemaOf(crd).properties.spec.properties.tags.uniqueItems = false;
  v1beta1.schema.openAPIV3Schema.properties.extra = { type: "string" };
  const notes = port(crd, "Lantern").notes.join("\n");
  for (const text of [
    "second column named Color",
    "scale removed. This is a breaking",
    "tags: uniqueItems left out",
    "v1beta1 extra: field removed",
    "controller-gen",
  ])
    expect(notes).toContain(text);
});

test.for([
  ["^(?i)qq$", "a: qq", false],
  ["^[^ -~]+$", "a: sample", true],
])("the sample for the pattern %s has %s", ([pattern, line, isNoted]) => {
  const crd = structuredClone(errand);
  schemaOf(crd).properties.spec = { type: "object", required: ["a"], properties: { a: { type: "string", pattern } } };
  const { sample, notes } = port(crd, "Errand");
  expect(sample).toContain(line);
  expect(notes.join().includes("No sample was found")).toBe(isNoted);
});

test("the versions of a kind that has no spec survive round trips", () => {
  const [spec, same] = [z.undefined(), ({ spec }) => ({ spec })];
  const versions = { v2: { spec, toHub: same, fromHub: same } };
  const resource = defineResource({ group: "a.example", version: "v1", kind: "Bare", spec, versions });
  expect(() => checkRoundTrips(resource, { runs: 5 })).not.toThrow();
});

test("a conversion webhook becomes converters that throw, and the hub is a version that is served", () => {
  const { resource, notes } = port(timer, "Timer");
  expect(compareCrds([timer], [crdFor(resource)]).filter(mayBreak)).toEqual([]);
  expect([resource.version, resource["~definition"].storageVersion]).toEqual(["v2", "v1"]);
  expect(resource["~definition"].otherVersions[0].toHub).toThrow("not been ported");
  expect(notes.join("\n")).toMatch(/Write toHub and fromHub for v1[\s\S]*inject-ca-from/);
});

test("a pod template of another Kubernetes release becomes podTemplateSpec() with its differences", () => {
  const template = podTemplateSpec({
    "spec.hostUsers": z.undefined().optional(),
    "spec.containers[*].ports[*].later": listMap(z.array(z.object({ a: z.string() })), ["a"]).optional(),
  });
  const original = crdFor(
    defineResource({ group: "a.example", version: "v1", kind: "Pool", spec: z.object({ template }) }),
  );
  const { source, resource } = port(original, "Pool");
  expect(compareCrds([original], [crdFor(resource)])).toEqual([]);
  expect(schemaOf(original).properties.spec.properties.template.properties.spec.properties).not.toHaveProperty(
    "hostUsers",
  );
  expect(source).toMatch(/podTemplateSpec\(\{\n.*ports\[\*\]\.later.*\n.*hostUsers.*\n\}\)/);
});

test("a pattern that is read as JavaScript's matches what it does in the API server", async () => {
  // biome-ignore format: a table
  const pieces = [
    "a", "b", ".", "-", "]", "}", "{", "/", "😀", "\\.", "\\-", "\\_", "\\s", "\\S", "\\w", "\\D", "\\x61", "\\x{1F600}", "\\n", "a*", ".+", ".?",
    "b{2}", "a{,2}", "a{01}", "(a|\\s)", "(?:.b)?", "(?P<n>a)", "[]a]", "[^]a]", "[a-]", "[-a]", "[\\w-.]", "[^\\s]", "[\\Sa]", "[+--]", "[a^[]", "[a-c-e]", "[a\\-]",
  ];
  const texts = [
    "",
    "a",
    "b",
    "d",
    "bb",
    "ab",
    "-",
    "]",
    "}",
    "{",
    "^",
    "[",
    ",",
    ".",
    "/",
    "_",
    " ",
    "\n",
    "\r",
    "\v",
    "\u00a0",
    "😀",
    "a{,2}",
    "a{01}",
  ];
  const pairs = fc.sample(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom("a", ".?", "\\s*")), fuzzing(20));
  const patterns = [...pieces, ...pairs.map((pair) => pair.join(""))].map((body, index) =>
    index % 2 ? `^${body}$` : `\\A${body}\\z`,
  );
  const all = patterns.flatMap((pattern) => [pattern, toRe2(fromRe2(pattern), "")]);
  const properties = Object.fromEntries(all.map((pattern, index) => [`p${index}`, { type: "string", pattern }]));
  const crd = structuredClone(chart);
  Object.assign(crd.spec, { names: { kind: "Match", plural: "matches" }, scope: "Cluster" });
  crd.metadata.name = `matches.${crd.spec.group}`;
  crd.spec.versions[0].schema.openAPIV3Schema = { type: "object", properties };
  const { client } = await sharedCluster();
  await installCrds(client, [crd]);
  for (const text of texts) {
    const { fields = [] } = await verdictOn(
      client,
      kindOf(crd),
      Object.fromEntries(all.map((_, index) => [`p${index}`, text])),
    );
    const matched = all.filter((_, index) => !fields.includes(`p${index}`));
    expect(matched, JSON.stringify(text)).toEqual(all.filter((_, index) => fromRe2(patterns[index >> 1]).test(text)));
  }
  for (const pattern of ["(?i)a", "[[:alpha:]]", "\\pL", "\\Qa\\E", "\\101", "(a", "[a"])
    expect(fromRe2(pattern), pattern).toBeUndefined();
});
