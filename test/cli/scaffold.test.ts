import { mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import webapp from "../../operators/webapp/src/operator.ts";
import { revisions } from "../../src/cli/scaffold/project-files.ts";
import { manifestFiles } from "../../src/manifests/files.ts";
import { ROOT, scratchFolder, shell } from "../support/packed.ts";

const scratch = scratchFolder();
const SITE = "--group web --version v1 --kind Site";

function folderWith(files: Record<string, string> = {}) {
  const path = join(mkdtempSync(join(scratch, "case-")), "Shop Operator");
  const read = (file: string) => readFileSync(join(path, file), "utf8");
  const write = (file: string, text: string) => {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), text);
  };
  mkdirSync(path);
  for (const [file, text] of Object.entries(files)) write(file, text);
  const contents = () =>
    Object.fromEntries(
      readdirSync(path, { recursive: true, encoding: "utf8" })
        .filter((file) => !file.startsWith("node_modules") && statSync(join(path, file)).isFile())
        .map((file) => [file, read(file)]),
    );
  const trimtab = (args: string) => shell(path, `node "$BIN" ${args}`, { BIN: join(ROOT, "bin/trimtab.js") });
  const refuses = async (args: string, cause: string) => {
    const before = contents();
    const output = await trimtab(args).then(
      () => "It succeeded.",
      (error) => error.message.split("failed:\n")[1],
    );
    expect(output).toContain(cause);
    expect(contents()).toEqual(before);
  };
  return { path, read, write, contents, trimtab, refuses };
}

async function project() {
  const folder = folderWith();
  await folder.trimtab("init --domain example.com");
  await folder.trimtab(`create api ${SITE}`);
  return folder;
}

test("makes 17 files, on the folder that Trimtab runs from, with the targets that Kubebuilder has", async () => {
  const { path, read, contents } = await project();
  expect(Object.keys(contents())).toHaveLength(17);
  expect(JSON.parse(read("package.json"))).toMatchObject({
    name: "shop-operator",
    dependencies: { trimtab: `file:${ROOT.slice(0, -1)}` },
  });
  const targets = "generate manifests install uninstall run build test fmt vet clean docker-build docker-push deploy";
  const commands = await shell(path, `make --dry-run ${targets} undeploy IMG=shop:1`);
  expect(commands).toContain('trimtab deploy --image "shop:1"');
  const images = await shell(path, "make --dry-run image ship docker-buildx IMG=a/b BASE_IMAGE=c PLATFORMS=linux/d");
  expect(images).toContain('trimtab image --tag "a/b" --push --base "c" --platform "linux/d"');
  expect(images).toContain('trimtab deploy --image "a/b" --build --base "c" --platform "linux/d"');
  expect(images).toContain('buildx build --build-arg "BASE_IMAGE=c" --platform "linux/d" --tag "a/b" --push .');
  // Only the type checker notices a misspelt option, which would else reach a cluster unheeded.
  for (const target of ["install", "run", "deploy", "build", "image", "ship"])
    expect(await shell(path, `make --dry-run ${target}`)).toContain("npm run typecheck");
  expect(commands).toMatch(/trimtab manifests.*trimtab install.*trimtab uninstall.*trimtab run.*trimtab undeploy/s);
});

test("the Application operator has the scaffold's project files", async () => {
  const { read, trimtab } = folderWith();
  await trimtab("init --project-name application-operator");
  const theirs = (file: string) => readFileSync(join(ROOT, "operators/application", file), "utf8");
  for (const file of ["Makefile", "Dockerfile", ".dockerignore", ".gitignore", "tsconfig.json", "vitest.config.ts"])
    expect(theirs(file)).toBe(read(file));
  const [made, kept] = [read, theirs].map((from) => JSON.parse(from("package.json")));
  expect(kept).toMatchObject({ scripts: made.scripts, devDependencies: made.devDependencies });
  // The scaffold asks for the tools that Trimtab is tested with.
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect({ ...dependencies, ...devDependencies }).toMatchObject(made.devDependencies);
});

test("git counts what `trimtab manifests` writes as generated, but not a sample or an overlay", async () => {
  const { path, trimtab } = folderWith();
  await trimtab("init");
  const generated = [...manifestFiles(webapp["~definition"], { certManager: true, serviceMonitor: true }).keys()];
  const files = [...generated, "config/samples/site.yaml", "config/production/kustomization.yaml"];
  const report = await shell(path, `git init --quiet && git check-attr linguist-generated ${files.join(" ")}`);
  expect(report.match(/^.*(?=: linguist-generated: set$)/gm)).toEqual(generated);
});

test("init records the scaffold's revision, and writes no workflow below a repository's root", async () => {
  const { path, read, contents, trimtab } = folderWith();
  mkdirSync(join(path, "../.git"));
  expect(await trimtab("init")).toContain("Skipped .github/workflows/trimtab.yml, because GitHub reads it only at");
  expect(Object.keys(contents())).not.toContain(".github/workflows/trimtab.yml");
  expect(JSON.parse(read("package.json")).trimtab.scaffold).toBe(revisions().length);
});

test("init keeps what a new repository has", async () => {
  const { read, trimtab } = folderWith({
    "README.md": "Mine",
    ".gitignore": "*.log\r\ndist/",
    ".gitattributes": "* text=auto",
    "package.json": `\uFEFF{ "name": "mine", "type": "module", "scripts": { "lint": "eslint" }, "dependencies": { "pg": "8" } }`,
  });
  await trimtab(`init --repo '"$& __name__'`);
  expect(read("README.md")).toBe("Mine");
  expect(read(".gitignore")).toBe("*.log\r\ndist/\r\nnode_modules/\r\n");
  expect(read(".gitattributes")).toMatch(/^\* text=auto\n.*^config\/crd\/\*\* linguist-generated$/ms);
  expect(JSON.parse(read("package.json").slice(1))).toMatchObject({
    name: "mine",
    repository: '"$& __name__',
    scripts: { lint: "eslint", typecheck: "tsc" },
    dependencies: { pg: "8" },
  });
});

test.for([
  { files: { Dockerfile: "Mine" }, args: "", cause: "already exist. Move them away, and try again.\n  Dockerfile" },
  { files: { src: "Mine" }, args: "", cause: "\n  src" },
  { files: { "src/operator.ts": "" }, args: "", cause: "a project already" },
  { files: { "package.json": "{" }, args: "", cause: "package.json cannot be read" },
  { files: { "package.json": '{"scripts":{"start":"node ."}}' }, args: "", cause: '"type": "module"' },
  { files: {}, args: `--project-name 'a"b'`, cause: "cannot name an operator" },
  { files: {}, args: "--domain 'Example com'", cause: "must be a domain" },
])("init writes nothing: $cause", ({ files, args, cause }) => folderWith(files).refuses(`init ${args}`, cause));

test("create writes nothing when it cannot do all that is asked", async () => {
  const { write, refuses } = await project();
  write("test/page.test.ts", "Mine");
  const cases = {
    [`api ${SITE}`]: "defines Site v1 already",
    "api --group web --version v1 --kind Page": "\n  test/page.test.ts",
    "api --group shop --version v1 --kind Site": "defines Site in web.example.com",
    "api --group web --version v1 --kind 'A\"b'": "CamelCase",
    "api --group 'a\"b' --version v1 --kind Blog": "must be a domain",
    "api --group web --version 'v1\"' --kind Blog": "lower-case letters",
    [`api ${SITE} --namespaced=maybe`]: "true or false",
    [`api ${SITE} --resource=false`]: "\n  src/site-controller.ts",
    "api --group apps --version v2 --kind Deployment --resource=false": "needs --version v1",
    "api --group cert-manager --version v1 --kind Issuer --resource=false": "trimtab import",
    [`webhook ${SITE}`]: "--defaulting",
    [`webhook ${SITE} --defaulting --conversion`]: "no version beside its hub",
    "webhook --group web --version v9 --kind Site --defaulting": "Give --version v1",
  };
  for (const [args, cause] of Object.entries(cases)) await refuses(`create ${args}`, cause);
});

test("edits files saved on Windows as it does others, and adds to a webhook", async () => {
  const [plain, windows] = await Promise.all([project(), project()]);
  const files = ["src/operator.ts", "src/site.ts", "package.json"];
  const onWindows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  for (const file of files) windows.write(file, onWindows(windows.read(file)));
  await Promise.all(
    [plain, windows].map(async ({ trimtab }) => {
      await trimtab("create api --group web --version v2 --kind Site");
      await trimtab(`create webhook ${SITE} --defaulting --conversion --spoke v2`);
    }),
  );
  expect(plain.read("src/site.ts")).toContain("fromHub");
  for (const file of files) expect(windows.read(file)).toBe(onWindows(plain.read(file)));

  await plain.trimtab(`create webhook ${SITE} --programmatic-validation`);
  expect(plain.read("src/site-webhook.ts")).toMatch(/\n {2}default\(.*\n {2}validate\(/s);
  await plain.refuses(`create webhook ${SITE} --defaulting`, "has `default` already");
});

test("a webhook goes on the project's own kind when a built-in one has the same flags", async () => {
  const { read, trimtab } = folderWith();
  const flags = "--group batch --version v1 --kind CronJob";
  await trimtab("init --domain example.com");
  await trimtab(`create api ${flags}`);
  await trimtab(`create webhook ${flags} --defaulting`);
  expect(read("src/cron-job-webhook.ts")).toContain('import { CronJob } from "./cron-job.ts"');
});

test("prints the lines to add to a file that it cannot edit safely", async () => {
  const { read, write, trimtab } = await project();
  const operator = 'export default defineOperator({ name: "shop", controllers: all });\n';
  const site = read("src/site.ts").replace("  spec,", "  ...shared,");
  write("src/operator.ts", operator);
  write("src/site.ts", site);
  expect(await trimtab("create api --group web --version v1 --kind Page")).toContain("controllers: [pageController]");
  expect(await trimtab("create api --group web --version v2 --kind Site")).toContain("versions: { v2: { spec } }");
  expect([read("src/operator.ts"), read("src/site.ts")]).toEqual([operator, site]);
});
