import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CustomResourceDefinition, jobSpec } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { toStructural } from "../../src/resource/schema/convert.ts";
import { ROOT, runIn, tempProject, trimtab, writeFiles } from "../support/cli.ts";
import { sharedCluster } from "../support/cluster.ts";

const text = { type: "string" };
const odd = ['a"b', "*/", "__proto__", "class", "new", "constructor", "é\n", `$${"{x}"}`, "back\\slash"];
const spec = {
  type: "object",
  description: "*/ throw new Error('escaped'); /*\n@ts-expect-error\u2028biome-ignore lint: no",
  required: ["size"],
  properties: {
    ...Object.fromEntries(odd.map((name) => [name, { ...text, description: name }])),
    size: { type: "integer", default: 1 },
    port: { "x-kubernetes-int-or-string": true },
    note: { ...text, nullable: true },
    mode: { ...text, enum: [...odd, "on", "2024-01-01", "a".repeat(60)] },
    grid: { type: "array", items: { type: "array", items: { ...text, enum: ["x", "o"] } } },
    limits: { type: "object", additionalProperties: { type: "integer" } },
    pod: { type: "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true },
  },
};
const schema = { openAPIV3Schema: { type: "object", required: ["spec"], properties: { spec } } };
const crd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "maps.import.example.com" },
  spec: {
    group: "import.example.com",
    scope: "Namespaced",
    names: { kind: "Map", plural: "maps" },
    versions: ["v1", "v2", "v3"].map((name) => ({ name, served: name !== "v3", storage: name === "v1", schema })),
  },
};
const json = JSON.stringify(crd);
// To kubectl a raw U+2028 is a line break, and the library does not escape it.
const yaml = stringify(crd, { version: "1.1", blockQuote: false, doubleQuotedAsJSON: true }).replace(
  "\u2028",
  "\\u2028",
);
const MAPS = "src/kinds/import.example.com/v1/maps.ts";

// Flat makes optional fields count, and merges a union of objects as a CRD does.
const SAME = `
type Keys<T> = T extends unknown ? keyof T : never;
type At<T, K> = T extends unknown ? (K extends keyof T ? T[K] : undefined) : never;
type Merged<T> = [T] extends [never] ? never : { [K in Keys<T>]: Flat<At<T, K>> };
type List<T> = [T] extends [never] ? never : Flat<At<T, number>>[];
type Flat<T> = unknown extends T ? unknown
  : Exclude<T, object> | List<Extract<T, readonly unknown[]>> | Merged<Exclude<Extract<T, object>, readonly unknown[]>>;
type Same<A, B> = (a: Flat<A>, b: Flat<B>) => [Flat<B>, Flat<A>];`;

async function expectSound(folder) {
  writeFiles(folder, {
    "tsconfig.json": readFileSync(join(ROOT, "operators/application/tsconfig.json")),
    "biome.json": JSON.stringify({ ...JSON.parse(readFileSync(join(ROOT, "biome.json"), "utf8")), vcs: undefined }),
  });
  for (const [tool, ...args] of [["tsc"], ["biome", "check", "--error-on-warnings", "src/kinds"]]) {
    const { code, stdout, stderr } = await runIn(folder, join(ROOT, "node_modules/.bin", tool), args);
    expect(code, stdout + stderr).toBe(0);
  }
}

/** Every resource that an operator's source exports, in each of its versions. */
async function resourcesOf(home) {
  const resources = [];
  for (const name of readdirSync(join(home, "src"), { recursive: true })) {
    const path = join(home, "src", name);
    if (!/(?<!\.test)\.ts$/.test(name) || !readFileSync(path, "utf8").includes("defineResource(")) continue;
    for (const [key, hub] of Object.entries(await import(path))) {
      resources.push({ path, key, member: "", kind: hub });
      for (const [version, kind] of Object.entries(hub?.versions ?? {})) {
        resources.push({ path, key, member: `.versions.${version}`, kind });
      }
    }
  }
  return resources;
}

// In one project, since most of the compiler's time goes to reading Trimtab's own types.
test("the CRDs of every operator import as the types that they came from", async () => {
  const homes = readdirSync(join(ROOT, "operators")).map((name) => join(ROOT, "operators", name));
  const crds = homes.flatMap((home) =>
    readdirSync(join(home, "config/crd"))
      .filter((name) => /_.*\.yaml$/.test(name))
      .map((name) => join(home, "config/crd", name)),
  );
  expect(crds.length).toBeGreaterThanOrEqual(homes.length);
  const folder = tempProject();
  const { stdout } = await trimtab(folder, ["import", ...crds]);
  const written = stdout.match(/src\/kinds\/.*/g);
  for (const path of crds) {
    const [, group, plural] = /([^/]+)_(\w+)\.yaml$/.exec(path);
    expect(written).toContainEqual(expect.stringMatching(`^src/kinds/${group}/\\w+/${plural}\\.ts$`));
  }
  const originals = (await Promise.all(homes.map(resourcesOf))).flat();
  for (const [index, file] of written.entries()) {
    const { path, key, member, kind } = originals.find(({ kind }) =>
      file.endsWith(`/${kind?.apiVersion}/${kind?.plural}.ts`),
    );
    writeFiles(folder, {
      [`src/same${index}.ts`]: `import type { InputOf, ObjectOf } from "trimtab";
        import type { ${key} as A } from ${JSON.stringify(path)};
        import type { ${kind.kind} as B } from "../${file}";
        ${SAME}
        export const read: Same<ObjectOf<typeof A${member}>, ObjectOf<typeof B>> = (a, b) => [a, b];
        export const write: Same<InputOf<typeof A${member}>, InputOf<typeof B>> = (a, b) => [a, b];
        // @ts-expect-error
        export const differs: Same<{ a: { b?: 1 } }, { a: { c?: 1 } }> = (a, b) => [a, b];`,
    });
  }
  await expectSound(folder);
});

test("odd names stay text, and a controller can use a kind imported from the cluster", async () => {
  const cluster = await sharedCluster();
  await cluster.client.apply(CustomResourceDefinition, crd);
  const folder = tempProject({
    "src/use.ts": `import { createClient, defineController, type InputOf } from "trimtab";
      import { MapKind } from "./kinds/import.example.com/v1/maps.ts";
      export const maps = defineController(MapKind, {
        async reconcile({ spec }) {
          spec.size satisfies number;
          spec.port satisfies number | string | undefined;
          spec.limits?.cpu satisfies number | undefined;
          spec.pod?.kind satisfies string | undefined;
          spec["*/"] satisfies string | undefined;
        },
      });
      // @ts-expect-error
      export const wrong: InputOf<typeof MapKind> = { spec: { mode: "off" } };
      const input = { metadata: { name: "a" }, spec: { note: null, mode: 'a"b' } } as const;
      console.log((await createClient().create(MapKind, input, { dryRun: true })).spec.size);`,
  });
  const env = { KUBECONFIG: cluster.kubeconfig };
  const { stdout } = await trimtab(folder, ["import", "--cluster", crd.metadata.name], env);
  expect(stdout.match(/v\d/g)).toEqual(["v1", "v2"]);
  await expectSound(folder);
  const run = () => runIn(folder, join(ROOT, "node_modules/.bin/tsx"), ["src/use.ts"], env);
  await eventually(async () => expect(await run()).toMatchObject({ code: 0, stdout: "1\n" }));
  expect((await trimtab(folder, ["import", "--cluster", "no.example.com"], env)).stderr).toContain("has no CRD named");
});

test("every way of saving a CRD gives the same file", async () => {
  expect(yaml).toMatch(/: \*a\d/);
  const forms = {
    "plain.json": json,
    "windows.yaml": `\uFEFF${yaml.replaceAll("\n", "\r\n")}`,
    "cr.yaml": yaml.replaceAll("\n", "\r"),
    "powershell.yaml": Buffer.from(`\uFEFF${yaml}`, "utf16le"),
    "several.yaml": `---\n# empty\n---\nkind: Namespace\n---\n${yaml.replace('"2024-01-01"', "2024-01-01")}---\n`,
    "list.json": JSON.stringify({ kind: "List", items: [crd] }, null, "\t"),
  };
  const folder = tempProject(forms);
  // Sources that differ for one path are refused.
  expect(await trimtab(folder, ["import", ...Object.keys(forms)])).toMatchObject({ code: 0 });
  expect(await trimtab(folder, ["import", "plain.json"])).toMatchObject({ code: 0 });
});

test("values that only look like numbers stay in an enum, and the bounds of int64 are taken", async () => {
  const properties = `{tier: {type: string, enum: [E2, N2, .]}, id: {type: integer, maximum: 9223372036854775807}}`;
  const folder = tempProject({ in: `# YAML\n${json.replaceAll(JSON.stringify(spec.properties), properties)}` });
  expect(await trimtab(folder, ["import", "in"])).toMatchObject({ code: 0 });
  const types = readFileSync(join(folder, MAPS), "utf8");
  expect(types).toContain('tier?: "E2" | "N2" | ".";');
  expect(types).toContain("id?: number;");
});

function crdWith(properties) {
  const openAPIV3Schema = objectOf({ spec: objectOf(properties) });
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }];
  return JSON.stringify({ ...crd, spec: { ...crd.spec, versions } });
}

function objectOf(properties) {
  return { type: "object", required: Object.keys(properties), properties };
}

test("of a folder, the CRDs are imported and the other files are named", async () => {
  const others = {
    "crds/kustomization.yaml": "resources: [maps.yaml]",
    "crds/template.yaml": "{{- if .Values.on }}\nkind: Service\n{{- end }}",
    "crds/values.json": "[1]",
  };
  const patch = "kind: CustomResourceDefinition";
  const folder = tempProject({ ...others, "crds/maps.yaml": yaml, "crds/patches/maps.yaml": patch });
  for (const sources of [["crds"], [...Object.keys(others), "crds/maps.yaml"]]) {
    const { code, stdout, stderr } = await trimtab(folder, ["import", ...sources]);
    expect([code, stdout]).toEqual([0, expect.stringContaining(MAPS)]);
    expect(stderr.match(/(?<=Skipped.* )crds\/[\w.]+/g)).toEqual(Object.keys(others));
  }
  writeFiles(folder, { "crds/broken.yaml": `${patch}\nspec: [` });
  expect(await trimtab(folder, ["import", "crds"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("trimtab: Cannot read crds/broken.yaml"),
  });
});

test("an embedded JobSpec goes to a Job with no cast, and its types have names without numbers", async () => {
  const job = JSON.parse(JSON.stringify(toStructural(jobSpec(), "")));
  const pod = job.properties.template.properties.spec.properties;
  // As in a CRD that was built from another version of Kubernetes, and then made smaller.
  delete job.title;
  delete job.properties.managedBy;
  pod.newer = text;
  pod.volumes = { type: "array", items: { "x-kubernetes-preserve-unknown-fields": true } };
  pod.containers.items.properties.resources.properties.limits = { "x-kubernetes-preserve-unknown-fields": true };
  const folder = tempProject({
    in: crdWith({ job, own: objectOf({ key: text, operator: text, values: { type: "array", items: text } }) }),
    "src/use.ts": `import type { InputOf } from "trimtab";
      import type { Job } from "trimtab/kinds";
      import type { MapKind, MapKindSecretKeySelector, MapKindSpecJobInput } from "./kinds/import.example.com/v1/maps.ts";
      declare const map: MapKind, policy: string;
      export const job: InputOf<typeof Job> = { spec: map.spec.job };
      export const written: MapKindSpecJobInput = { ...map.spec.job, podReplacementPolicy: policy };
      export const own: typeof map.spec.own.operator = policy;
      export const source: MapKindSecretKeySelector = { name: "a", key: "b" };`,
  });
  expect(await trimtab(folder, ["import", "in"])).toMatchObject({ code: 0 });
  const first = readFileSync(join(folder, MAPS), "utf8");
  expect(first).not.toMatch(/export type \w+_\d/);
  await expectSound(folder);
  await trimtab(folder, ["import", "in"]);
  expect(readFileSync(join(folder, MAPS), "utf8")).toBe(first);
});

test("a type keeps its name when the CRD is imported again, even the numbered name of the first release", async () => {
  const listOf = (field) => ({ type: "array", items: objectOf({ [field]: text }) });
  const folder = tempProject({
    in: crdWith({ added: listOf("c"), first: listOf("a"), second: listOf("b") }),
    [MAPS]: `// Written by \`trimtab import\`. Import the CRD again rather than edit this file.
export type MapKind = {\n  /** readonly spec: MapKindItem; */\n  readonly spec: MapKindSpec;\n};
export type MapKindItem = {\n  readonly a: string;\n};
export type MapKindItem_2 = {\n  readonly b: string;\n};
export type MapKindSpec = {\n  readonly first: readonly MapKindItem[];\n  readonly second?: readonly MapKindItem_2[];\n};
`.replaceAll("\n", "\r\n"),
  });
  await trimtab(folder, ["import", "in"]);
  expect(readFileSync(join(folder, MAPS), "utf8")).toContain(`export type MapKindSpec = {
  readonly added: readonly MapKindSpecAddedItem[];
  readonly first: readonly MapKindItem[];
  readonly second: readonly MapKindItem_2[];
};`);
});

test.for([
  ["was not written by", { in: json, [MAPS]: "mine" }],
  ["differ", { in: `[${json}, ${json.replaceAll('"size"', '"area"')}]` }],
  ["spec.group", { in: json.replace('"import.example.com"', '"../.."') }],
  ["holds no CustomResourceDefinition", { in: "kind: Pod" }],
  ["appears twice", { in: "a: 1\na: 2" }],
  ["larger than 16 MiB", { in: " ".repeat(17 << 20) }],
  ["levels deep", { in: "[".repeat(5000) + "]".repeat(5000) }],
  ["levels deep", { in: "&a [*a]" }],
  ["no such file", {}],
])("refuses, and writes nothing: %s", async ([message, files]) => {
  const folder = tempProject(files);
  expect(await trimtab(folder, ["import", "in"])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  const path = join(folder, MAPS);
  expect(existsSync(path) ? readFileSync(path, "utf8") : undefined).toBe(files[MAPS]);
});
