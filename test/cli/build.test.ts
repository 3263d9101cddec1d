import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratchFolder, shell } from "../support/packed.ts";

const scratch = scratchFolder();
const OPERATOR = 'import { defineOperator } from "trimtab";\nexport default defineOperator({ name: "shop" });\n';

function projectWith(files: Record<string, string>) {
  const folder = mkdtempSync(join(scratch, "project-"));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/trimtab"));
  for (const [file, text] of Object.entries({ "src/operator.ts": OPERATOR, ...files })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return { folder, build: () => shell(folder, "node node_modules/trimtab/bin/trimtab.js build") };
}

test("the Application bundle holds no tooling, and Zod in English alone", () => {
  const { sources } = JSON.parse(readFileSync(join(ROOT, "operators/application/dist/operator.mjs.map"), "utf8"));
  const matching = (pattern: RegExp) => sources.filter((source: string) => pattern.test(source));
  expect(matching(/\/src\/controller\//)).not.toEqual([]);
  expect(matching(/\/(src|dist)\/(cli|plan|verify|testing|manifests)\//)).toEqual([]);
  expect(matching(/@peculiar/)).toEqual([]);
  expect(matching(/\/locales\/(?!index)/)).toEqual([expect.stringMatching(/\/en\.js$/)]);
});

test("only an operator that embeds a template holds the table of Kubernetes' types", async () => {
  const bundleWith = async (schema: string) => {
    const { folder, build } = projectWith({
      "src/operator.ts": `import { ${schema} } from "trimtab/kinds";\n${schema}();\n${OPERATOR}`,
    });
    await build();
    const read = (file: string) => readFileSync(join(folder, "dist", file), "utf8");
    const sources = JSON.parse(read("operator.mjs.map")).sources.filter((path) =>
      /schemas\/(publ|templ|shed)/.test(path),
    );
    return { text: read("operator.mjs"), sources };
  };
  const [without, embedding] = await Promise.all(["envVar", "podSpec"].map(bundleWith));
  expect(without.sources).toEqual([]);
  expect(without.text).not.toContain("EphemeralContainer");
  expect(embedding.sources).toHaveLength(3);
  expect(embedding.text).toContain("EphemeralContainer");
  expect(embedding.text).not.toContain("NetworkPolicySpec");
});

test("an operator with webhooks can make their certificates", () => {
  expect(readFileSync(join(ROOT, "operators/webapp/dist/operator.mjs.map"), "utf8")).toContain("@peculiar/x509");
});

test("an operator that calls applyCertificate can make certificates, and so can its plan", () => {
  // A plan has no source map. This is a package that only the library uses.
  const holdsLibrary = (file: string) => readFileSync(join(ROOT, "operators", file), "utf8").includes("tsyringe");
  for (const program of ["operator.mjs", "operator-plan.mjs"]) {
    expect(holdsLibrary(`database/dist/${program}`), program).toBe(true);
    expect(holdsLibrary(`application/dist/${program}`), program).toBe(false);
  }
});

// One character past Latin-1 makes V8 hold the whole text at two bytes each.
test("the Application bundle is ASCII", () => {
  const text = readFileSync(join(ROOT, "operators/application/dist/operator.mjs"), "utf8");
  expect(text.match(/.{0,40}[^\p{ASCII}]/u)?.[0]).toBeUndefined();
});

test("an operator's young generation does not swell with short-lived work", async () => {
  const { folder, build } = projectWith({
    "src/operator.ts": `import "./churn.ts";\n${OPERATOR}`,
    "src/churn.ts": `import { getHeapSpaceStatistics } from "node:v8";
      const recent = [];
      for (let count = 0; process.env.CHURN && count < 2e6; count++) recent[count % 5e4] = { count };
      const young = getHeapSpaceStatistics().find((space) => space.space_name === "new_space");
      if (process.env.CHURN) console.log(young.space_size / 2 ** 20), process.exit();`,
  });
  await build();
  expect(Number(await shell(folder, "CHURN=1 node dist/operator.mjs 2>&1"))).toBeLessThanOrEqual(8);
});

test("builds each program of src/bin/, and plain node shows TypeScript lines in a stack", async () => {
  const { folder, build } = projectWith({
    "src/operator.ts": `import "./fail.ts";\n${OPERATOR}`,
    "src/fail.ts": `type Unused = 1;\n\nexport function fail(): void {\n  throw new Error("On purpose");\n}\nif (process.env.FAIL) fail();`,
    "src/bin/checker.ts": 'import { fail } from "../fail.ts";\n\nfail();',
    "src/bin/checker.test.ts": "",
  });
  await build();
  const built = [
    "checker.mjs",
    "checker.mjs.map",
    "operator-certificate.mjs",
    "operator-plan.mjs",
    "operator-traces.mjs",
    "operator.mjs",
    "operator.mjs.map",
  ];
  expect(readdirSync(join(folder, "dist")).sort()).toEqual(built);
  rmSync(join(folder, "node_modules"), { recursive: true });

  const stack = "Error: On purpose\n    at fail (src/fail.ts:4:9)\n    at";
  await expect(shell(folder, "FAIL=1 node dist/operator.mjs")).rejects.toThrow(`${stack} src/fail.ts:6:23`);
  await expect(shell(folder, "node dist/checker.mjs")).rejects.toThrow(`${stack} src/bin/checker.ts:3:1`);
  rmSync(join(folder, "dist/checker.mjs.map"));
  await expect(shell(folder, "node dist/checker.mjs")).rejects.toThrow(/On purpose\n +at fail \(file:.*checker\.mjs:/);
});

const SITE = `import { defineResource, z } from "trimtab";

defineResource({ group: "a.example.com", version: "v1", kind: "Site", spec: z.object({ when: z.date() }) });`;

test.for([
  { name: "a syntax error", files: { "src/operator.ts": "\nconst = 1;" }, says: /src\/operator\.ts:2:6.*const = 1;/s },
  {
    name: "a definition that throws",
    files: { "src/operator.ts": `import "./site.ts";\n${OPERATOR}`, "src/site.ts": SITE },
    says: /src\/site\.ts:3:1: Cannot define Site\. spec\.when/,
  },
  { name: "a missing package", files: { "src/operator.ts": 'import "absent";' }, says: /absent.*npm install/ },
  { name: "a missing export", files: { "src/operator.ts": "" }, says: /export default defineOperator/ },
  { name: "a program named operator", files: { "src/bin/operator.ts": "" }, says: /Rename it/ },
  {
    name: "a native module",
    files: {
      "src/bin/fast.ts": 'import "fast";',
      "node_modules/fast/index.js": 'require("./fast.node");',
      "node_modules/fast/fast.node": "",
    },
    says: /native module.*node_modules\/fast\/index\.js:1.*plain JavaScript/s,
  },
])("explains $name", async ({ files, says }) => {
  const failure = await projectWith(files)
    .build()
    .catch((error) => error.message);
  expect(failure).toMatch(says);
  expect(failure).toContain("failed:\n");
  expect(failure).not.toMatch(/^\s+at /m);
});
