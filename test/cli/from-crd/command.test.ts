import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, runIn, tempProject, trimtab } from "../../support/cli.ts";

const text = (path: string) => readFileSync(join(ROOT, path), "utf8");
const lanterns = text("test/cli/from-crd/lanterns.yaml");
const others = text("test/cli/from-crd/others.yaml");

function project(crds: string) {
  return tempProject({
    "package.json": JSON.stringify({ type: "module", trimtab: { domain: "example.com" } }),
    "tsconfig.json": text("templates/project/_tsconfig.json").replace(
      '["src", "test"]',
      '["src"], "exclude": ["**/*.test.ts"]',
    ),
    "src/operator.ts":
      'import { defineOperator } from "trimtab";\n\nexport default defineOperator({ name: "ported" });\n',
    "crds.yaml": crds,
  });
}

test("writes every kind in a file as code that compiles and loads, and that `create webhook` finds", async () => {
  const folder = project(`${lanterns}---\n${others}`);
  const created = await trimtab(folder, ["create", "api", "--from-crd", "crds.yaml"]);
  expect(created).toMatchObject({ code: 0, stderr: "" });
  expect(created.stdout).toContain(
    'status: "none", and so keeps no Ready condition, because it has no status subresource',
  );
  expect(created.stdout).not.toMatch(/breaking|No sample/);
  expect(readFileSync(join(folder, "src/lantern-controller.ts"), "utf8")).toContain("status.wicks ??= [];");
  expect(readdirSync(join(folder, "src"))).toContain("timer-versions.test.ts");

  const webhook = "create webhook --group lights.kubernetes.io --version v1 --kind Lantern --programmatic-validation";
  expect(await trimtab(folder, webhook.split(" "))).toMatchObject({ code: 0 });
  expect(await runIn(folder, join(ROOT, "node_modules/.bin/tsc"), [])).toMatchObject({ code: 0, stdout: "" });
  expect(await trimtab(folder, ["manifests"])).toMatchObject({ code: 0 });
  const crds = readdirSync(join(folder, "config/crd"), { recursive: true, encoding: "utf8" });
  expect(crds.filter((name) => name.includes(".example.org") || name.includes(".kubernetes.io"))).toHaveLength(5);
});

test.for([
  ["has no kind Lamp. It has Lantern", lanterns, ["--kind", "Lamp"]],
  ["does not serve v3. Give one of v1, v1beta1", lanterns, ["--version", "v3"]],
  ["cannot be used with option '--group", lanterns, ["--group", "a"]],
  [
    "code.maxLength: Invalid input: expected number",
    `${others}---\n${lanterns.replace("maxLength: 40", 'maxLength: "1), evil("')}`,
    [],
  ],
  ["two CRDs of the kind Lantern", `${lanterns}---\n${lanterns}`, []],
])("writes nothing, and says: %s", async ([message, crds, flags]) => {
  const folder = project(crds);
  const { code, stderr } = await trimtab(folder, ["create", "api", "--from-crd", "crds.yaml", ...flags]);
  expect(stderr).toContain(message);
  expect([code, readdirSync(join(folder, "src"))]).toEqual([1, ["operator.ts"]]);
});
