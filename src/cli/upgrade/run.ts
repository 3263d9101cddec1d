import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { UsageError } from "../../base/errors.ts";
import { manifestFiles } from "../../manifests/files.ts";
import { paint } from "../output.ts";
import { assertProject, loadOperator } from "../project/load.ts";
import { replaceFile } from "../project/replace-file.ts";
import { staleFiles, syncFiles } from "../project/write-manifests.ts";
import { revisions } from "../scaffold/project-files.ts";
import { PACKAGE_ROOT } from "../scaffold/templates.ts";
import { verbatim } from "../text.ts";
import { parseObject } from "./merge-json.ts";
import { type Choices, PACKAGE, readPackage, type Step, stepsFor } from "./steps.ts";

const DONE = { create: "Created", update: "Updated", remove: "Removed" } as const;

export async function upgrade({ check, ...choices }: Choices & { readonly check?: boolean }): Promise<void> {
  const folder = process.cwd();
  assertProject(folder);
  const known = revisions();
  const { version } = parseObject(readPackage(folder, known.length).file.text);
  assertInstalledHere(folder);
  const operator = await loadOperator(folder);
  const steps = stepsFor({ folder, name: operator.name }, known, choices);
  const generated = manifestFiles(operator, {}, version as string | undefined);

  // First, because it refuses to write anything if a file of the author's is in its way.
  const stale = check ? staleFiles(folder, generated).changes : syncFiles(folder, generated);
  for (const change of stale) console.log(`${check ? "Would regenerate" : "Regenerated"} ${change}`);
  for (const step of steps) {
    if (step.do === "skip")
      console.log(`Skipped ${step.path}, because ${step.why}. \`trimtab upgrade --restore ${step.path}\` writes it.`);
    else if (step.do === "hold") continue;
    else if (check) console.log(`Would ${step.do} ${step.path}:\n\n${diffOf(step)}`);
    else {
      if ("saved" in step) replaceFile(join(folder, step.path), step.saved);
      else rmSync(join(folder, step.path));
      console.log(`${DONE[step.do]} ${step.path}`);
    }
  }
  if (!check && steps.some(changesDependencies)) console.log("The dependencies have changed. Run `npm install`.");

  const held = steps.filter((step) => step.do === "hold");
  for (const step of held)
    console.log(`\n${step.path} is left as it is, because ${step.why}. The scaffold's change is:\n\n${diffOf(step)}`);
  if (held.length > 0) {
    const paths = held.map(({ path }) => path).join(" ");
    throw new UsageError(
      `Make by hand the changes above that you want, and then run \`trimtab upgrade --keep ${paths}\`.`,
    );
  }
  if (check && stale.length + steps.length > 0)
    throw new UsageError("The project is not up to date. Run `trimtab upgrade`.");
  console.log("The project is up to date.");
}

/** The new files would call on commands and flags that another Trimtab may not have. */
function assertInstalledHere(folder: string): void {
  let installed: string;
  try {
    installed = createRequire(join(folder, PACKAGE)).resolve("trimtab");
  } catch {
    throw new UsageError("The package trimtab is not installed. Run `npm install`.");
  }
  if (installed === join(PACKAGE_ROOT, "dist/index.js")) return;
  throw new UsageError(
    "This is not the Trimtab that the project has installed. Install the one that you want with `npm install`, and then run `npx trimtab upgrade`.",
  );
}

function changesDependencies(step: Step): boolean {
  if (step.path !== PACKAGE || step.do !== "update") return false;
  const [before, after] = [parseObject(step.before), parseObject(step.after)];
  return ["dependencies", "devDependencies"].some((key) => !isDeepStrictEqual(before[key], after[key]));
}

function diffOf({ path, before, after }: Step): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, options);
  return patch
    .replace(/[^\t\n]+/g, verbatim)
    .replace(/^[-+].*/gm, (line) => paint(line.startsWith("+") ? "green" : "red", line));
}
