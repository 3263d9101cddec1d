// Operators as they were at an earlier commit, built once from this repository's history.
import { cp, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../../src/testing/control-plane/run.ts";
import { cached } from "../harness/packages.ts";
import { ROOT } from "../harness/paths.ts";

/** The last released commit. */
export const RELEASE = (await readFile(join(ROOT, "RELEASE"), "utf8")).trim();

/** A folder that has each operator's `dist` under the operator's name. */
export async function builtAt(ref: string, operators: readonly string[]): Promise<string> {
  const commit = (
    await run("git", ["-C", ROOT, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`])
  ).trim();
  return cached("release", [commit, operators], async (folder) => {
    console.log(`Building the operators of ${commit}, once: ${operators.join(" ")}`);
    const source = `${folder}-source`;
    await mkdir(source);
    await run("git", ["-C", ROOT, "archive", `--output=${source}.tar`, commit]);
    await run("tar", ["-C", source, "-xf", `${source}.tar`]);
    await run("make", ["-C", source, "build", `OPERATORS=${operators.map((name) => `operators/${name}`).join(" ")}`]);
    for (const name of operators)
      await cp(join(source, "operators", name, "dist"), join(folder, name), { recursive: true });
  });
}
