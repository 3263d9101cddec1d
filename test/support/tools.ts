import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { installOnce } from "../../src/testing/control-plane/binaries.ts";
import { run } from "../../src/testing/control-plane/run.ts";

const PACKAGES = {
  kustomize: "kustomize=5.8.1",
  helm: "kubernetes-helm=4.2.0",
  promtool: "prometheus=2.34.0",
};

type Tool = keyof typeof PACKAGES;

const micromamba = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "micromamba"))
  .find(existsSync);

function homeOf(name: Tool) {
  const folder = `${PACKAGES[name].replace("=", "-")}-${process.platform}-${process.arch}`;
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "trimtab", folder);
}

/** For `test.skipIf`: true, with a warning, if a program is not cached and cannot be installed. In CI it throws. */
export function lacksTools(...names: Tool[]): boolean {
  const lacking = micromamba ? [] : names.filter((name) => !existsSync(homeOf(name)));
  if (lacking.length === 0) return false;
  const problem = `the tests that run ${lacking.join(" and ")} need micromamba on PATH, to install from conda-forge.`;
  if (process.env.CI) throw new Error(`In CI nothing is skipped, and ${problem}`);
  process.stderr.write(`\n*** SKIPPED: ${problem} ***\n\n`);
  return true;
}

/** The path of a pinned program from conda-forge, which is installed once for each user. */
export async function tool(name: Tool): Promise<string> {
  await installOnce(homeOf(name), async (folder) => {
    if (!micromamba) throw new Error(`Installing ${name} needs micromamba on PATH.`);
    const places = ["--root-prefix", `${folder}-packages`, "--prefix", folder];
    await run(micromamba, ["create", "--yes", "--override-channels", "-c", "conda-forge", ...places, PACKAGES[name]]);
  });
  return join(homeOf(name), "bin", name);
}
