// What the test files declare. They are loaded once before the cluster exists, when there is still a network to build
// images with, and each then writes its declaration to a folder.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { mkdtemp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { run } from "../../src/testing/control-plane/run.ts";
import type { ImageRecipe } from "./images.ts";
import { ROOT } from "./paths.ts";

export interface OperatorNeed {
  /** Flags to add to those of its generated Deployment. */
  readonly args?: readonly string[];
}

export interface Needs {
  /** By folder in operators/. */
  readonly operators?: Readonly<Record<string, OperatorNeed>>;
  /** By the name and tag that pods use. Not `:latest`, which a kubelet always tries to pull. */
  readonly images?: Readonly<Record<string, ImageRecipe>>;
}

export const VITEST = [process.execPath, join(ROOT, "node_modules/vitest/vitest.mjs"), `--root=${ROOT}/e2e`] as const;

export function declare(needs: Needs): void {
  const folder = process.env.TRIMTAB_E2E_NEEDS;
  if (folder) writeFileSync(join(folder, randomUUID()), JSON.stringify(needs));
}

export async function needsOf(files: readonly string[], scratch: string): Promise<Required<Needs>> {
  const folder = await mkdtemp(join(scratch, "needs-"));
  await run("env", [`TRIMTAB_E2E_NEEDS=${folder}`, ...VITEST, "list", ...files]);
  const texts = await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), "utf8")));
  const all: Needs[] = texts.map((text) => JSON.parse(text));
  return { operators: merged(all.map(({ operators }) => operators)), images: merged(all.map(({ images }) => images)) };
}

function merged<T>(records: readonly (Readonly<Record<string, T>> | undefined)[]): Record<string, T> {
  const result: Record<string, T> = {};
  for (const [name, value] of records.flatMap((record) => Object.entries(record ?? {}))) {
    if (name in result && !isDeepStrictEqual(result[name], value)) {
      throw new Error(`Two test files declare ${name} differently, and they share one cluster.`);
    }
    result[name] = value;
  }
  return result;
}
