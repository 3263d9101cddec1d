// Runs the commands of the scaffold's workflow, as GitHub's runner would.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT, shell } from "./packed.ts";

export const WORKFLOW = ".github/workflows/trimtab.yml";
export const TEMPLATE = join(ROOT, `templates/project/_${WORKFLOW}`);

/** A step's `env` overrides the workflow's, and must hold each value that GitHub would work out. */
export function stepsOf(project: string): ((env?: Record<string, string>) => Promise<string>)[] {
  const { steps } = parse(readFileSync(TEMPLATE, "utf8")).jobs.test;
  return steps
    .filter((step) => step.run)
    .map((step) => (env) => shell(project, 'bash -ec "$STEP"', { CI: "true", ...step.env, ...env, STEP: step.run }));
}
