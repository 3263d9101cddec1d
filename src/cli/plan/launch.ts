// `trimtab plan`: builds the program that a built operator plans with, and becomes it.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stop } from "esbuild";
import { messageOf } from "../../base/errors.ts";
import { compile } from "../project/build-errors.ts";
import { plannerOptions } from "../project/bundle.ts";
import { assertProject } from "../project/load.ts";
import { EXIT_ERROR } from "./options.ts";

/** It does not load the operator here, as other commands do, because no guard is up yet. */
export async function launch(): Promise<void> {
  const folder = process.cwd();
  const outfile = join(folder, "dist", `.plan-${randomUUID()}.mjs`);
  try {
    assertProject(folder);
    process.on("exit", () => rmSync(outfile, { force: true }));
    for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => process.exit(EXIT_ERROR));
    await compile({ ...plannerOptions(folder), outfile });
    await stop();
    await import(pathToFileURL(outfile).href);
  } catch (error) {
    console.error(`trimtab: ${messageOf(error)}`);
    process.exit(EXIT_ERROR);
  }
}
