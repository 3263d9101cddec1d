import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { UsageError } from "../../base/errors.ts";
import type { Operator, OperatorDefinition } from "../../operator/define-operator.ts";

export const OPERATOR_ENTRY = "src/operator.ts";

export function assertProject(folder: string): void {
  if (existsSync(join(folder, OPERATOR_ENTRY))) return;
  throw new UsageError(`There is no ${OPERATOR_ENTRY} here. Run this in an operator's folder.`);
}

/** Runs the project's definitions, which start nothing. */
export async function loadOperator(folder: string): Promise<OperatorDefinition> {
  assertProject(folder);
  // Inside the project, so that its packages are found from there.
  const outfile = join(folder, "dist", `.definition-${randomUUID()}.mjs`);
  try {
    await build({
      absWorkingDir: folder,
      entryPoints: [OPERATOR_ENTRY],
      outfile,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20",
      logLevel: "silent",
    });
    const operator: Operator | undefined = (await import(pathToFileURL(outfile).href)).default;
    if (operator?.["~definition"]?.controllers) return operator["~definition"];
    throw new UsageError(`${OPERATOR_ENTRY} must end with: export default defineOperator({ ... });`);
  } finally {
    await rm(outfile, { force: true });
  }
}
