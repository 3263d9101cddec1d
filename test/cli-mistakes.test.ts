// What a newcomer gets wrong, and whether the answer leads on.
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratchFolder, shell } from "./support/packed.ts";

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
