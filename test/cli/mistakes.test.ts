// What a newcomer gets wrong, and whether the answer leads on.
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratchFolder, shell } from "../support/packed.ts";

const scratch = scratchFolder();
const emptyFolder = () => mkdtempSync(join(scratch, "shop-"));
const run = (folder: string, script: string) =>
  shell(folder, `trimtab() { node "$BIN" "$@"; }\n${script}`, { BIN: join(ROOT, "bin/trimtab.js"), HOME: scratch });
const failure = (folder: string, script: string) =>
  run(folder, script).then(
    () => "It succeeded.",
    (error) => error.message.split("failed:\n")[1],
  );
const SITE = "--group web --version v1 --kind Site";

async function project() {
  const folder = emptyFolder();
  await run(folder, `trimtab init --project-name shop; trimtab create api ${SITE}`);
  return folder;
}

test("below a project's folder, a command names that folder, and init makes no project in it", async () => {
  const folder = await project();
  const samples = join(folder, "config/samples");
  expect(await failure(samples, "trimtab manifests")).toContain(`Run this in ${folder}.`);
  expect(await failure(samples, "trimtab init")).toContain(`part of the project in ${folder}.`);
  expect(readdirSync(samples)).toEqual(["site.yaml"]);
  expect(await run(folder, "mkdir second; cd second; trimtab init")).toContain("Created src/operator.ts");
});

test.for(["install", "run", "doctor"])("%s minds the wrong folder before the kubeconfig", async (command) => {
  expect(await failure(emptyFolder(), `trimtab ${command}`)).toContain("There is no src/operator.ts here");
});

test("without a cluster, a command says what to do", async () => {
  const folder = emptyFolder();
  expect(await failure(folder, "trimtab status site/shop")).toContain("Correct it, or pass --kubeconfig.");

  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const server = `https://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  await once(listener.close(), "close");
  const kubeconfig = {
    "current-context": "down",
    contexts: [{ name: "down", context: { cluster: "down" } }],
    clusters: [{ name: "down", cluster: { server } }],
  };
  writeFileSync(join(folder, "kubeconfig"), JSON.stringify(kubeconfig));
  expect(await failure(folder, "trimtab status site/shop --kubeconfig kubeconfig")).toMatch(
    /ECONNREFUSED.*\nCheck that the cluster is up/,
  );
});

test("a wrong flag or argument leads to the command's help", async () => {
  expect(await failure(scratch, "trimtab create api --kind Site")).toContain("`trimtab create api --help`");
  expect(await failure(scratch, "trimtab generate")).toContain("`trimtab --help`");
});

test("under make, advice to pass a flag says how", async () => {
  expect(await failure(await project(), "make --old-file=deps uninstall")).toContain("FLAGS=--kubeconfig");
});

test("--version prints the package's version", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(await run(scratch, "trimtab --version")).toBe(`${version}\n`);
});

test("the advice on conversion works as typed, and the hub is no spoke", async () => {
  const folder = await project();
  const advice = await run(folder, "trimtab create api --group web --version v2 --kind Site");
  expect(await failure(folder, `trimtab create webhook ${SITE} --conversion --spoke v1`)).toContain(
    "v1 is the hub of Site, which needs no converters. Give --spoke v2",
  );
  await run(folder, /npx (trimtab create webhook .*)/.exec(advice)?.[1] ?? "false");
  expect(readFileSync(join(folder, "src/site.ts"), "utf8")).toContain("toHub");
});

test("import says what to give in place of an empty folder or a URL", async () => {
  expect(await failure(emptyFolder(), "mkdir crds; trimtab import crds/")).toContain(
    "crds/ holds no YAML or JSON file",
  );
  expect(await failure(scratch, "trimtab import https://127.0.0.1/crds.yaml")).toContain("Download it");
});
