// An operator's image as a user gets it: from `trimtab image`, here on a base that is made locally.
import { join } from "node:path";
import { run } from "../../src/testing/control-plane/run.ts";
import { crane, type Registry } from "../../test/support/registry.ts";
import { ARCHITECTURE, buildImage, type Image, type ImageRecipe, NODE } from "./images.ts";
import { ROOT } from "./paths.ts";

export const PLATFORM = `linux/${ARCHITECTURE}`;
export const BASE: ImageRecipe = { packages: [NODE] };

/** Makes a base and pushes it. Its `reference` is the one in that registry. */
export async function serveBase({ host }: Registry, recipe: ImageRecipe, scratch: string): Promise<Image> {
  const base = await buildImage(`${host}/base:1`, recipe, scratch);
  await crane("push", base.archive, base.reference);
  return base;
}

/** Runs `trimtab image` in a project, which rewrites its dist/. Returns the image's name with its digest. */
export async function trimtabImage(project: string, base: Image, ...flags: string[]): Promise<string> {
  const command = [process.execPath, join(ROOT, "bin/trimtab.js"), "image", `--platform=${PLATFORM}`];
  const env = { HOME: project };
  return (
    await run("/usr/bin/env", ["--chdir", project, ...command, `--base=${base.reference}`, ...flags], { env })
  ).trim();
}
