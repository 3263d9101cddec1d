import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectTemplates, revisions } from "../../src/cli/scaffold/project-files.ts";
import { fill, render } from "../../src/cli/scaffold/templates.ts";
import { tempProject, trimtab, writeFiles } from "../support/cli.ts";

const name = "shop";
const WORKFLOW = ".github/workflows/trimtab.yml";

function oldProject(changes: Record<string, string> = {}) {
  const files = Object.entries(revisions()[0]).map(([path, text]) => [path, fill(text, { name })]);
  const entry = { "src/operator.ts": render("project/src/operator.ts", { name }) };
  const folder = tempProject({ ...Object.fromEntries(files), ...entry, ...changes });
  const read = (path: string) => readFileSync(join(folder, path), "utf8");
  const contents = () =>
    readdirSync(folder)
      .filter((top) => top !== "node_modules")
      .flatMap((top) => (statSync(join(folder, top)).isFile() ? [top, read(top)] : top === "dist" ? [] : [top]));
  return { folder, read, contents, upgrade: (...args: string[]) => trimtab(folder, ["upgrade", ...args]) };
}

test("a check shows what an upgrade then does, and a clash is shown until it is kept", async () => {
  const { folder, read, contents, upgrade } = oldProject({ [WORKFLOW]: "on: mine\n" });
  chmodSync(join(folder, "package.json"), 0o600);
  const before = contents();
  const checked = await upgrade("--check");
  expect(checked.code).toBe(1);
  expect(checked.stdout).toContain("Would regenerate config/manager/manager.yaml");
  expect(checked.stdout).toMatch(/^Would create \.gitattributes:.*^\+config\/crd\/\*\* linguist-generated$/ms);
  expect(contents()).toEqual(before);

  writeFiles(folder, { "package.json.trimtab-draft": "{ An interrupted" });
  const clashed = await upgrade();
  expect(clashed).toMatchObject({ code: 1, stderr: expect.stringContaining(`trimtab upgrade --keep ${WORKFLOW}`) });
  expect(clashed.stdout).toMatch(/trimtab\.yml is left as it is, because .* both changed line 1.*^\+ +run: npm ci$/ms);
  for (const file of ["Makefile", "Dockerfile"]) expect(read(file)).toBe(fill(projectTemplates()[file], { name }));
  expect(read("config/manager/manager.yaml")).toContain("shop-controller-manager");
  expect(existsSync(join(folder, "package.json.trimtab-draft"))).toBe(false);
  expect(statSync(join(folder, "package.json")).mode & 0o777).toBe(0o600);

  expect(await upgrade("--keep", WORKFLOW)).toMatchObject({ code: 0 });
  expect(read(WORKFLOW)).toBe("on: mine\n");
  expect(await upgrade("--check")).toEqual({ code: 0, stdout: "The project is up to date.\n", stderr: "" });

  rmSync(join(folder, "config/manager/manager.yaml"));
  expect(await upgrade("--check")).toMatchObject({ code: 1, stderr: expect.stringContaining("not up to date") });
});

test("writes nothing if a generated file is the author's, or if the project has another Trimtab", async () => {
  const { folder, contents, upgrade } = oldProject({ "config/manager/manager.yaml": "kind: Mine\n" });
  const before = contents();
  expect(await upgrade()).toMatchObject({ code: 1, stderr: expect.stringContaining("may be your work") });
  rmSync(join(folder, "node_modules/trimtab"));
  writeFiles(folder, { "node_modules/trimtab/index.js": "" });
  expect(await upgrade()).toMatchObject({ code: 1, stderr: expect.stringContaining("not the Trimtab that") });
  expect(contents()).toEqual(before);
});
