import { mkdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { findBinaries } from "../../src/testing/control-plane/binaries.ts";

/** Fills a new folder with the programs that envtest publishes, which are all that a Mac has. */
export async function envtestAssets(parent: string): Promise<string> {
  const { etcd, apiServer, kubectl } = await findBinaries();
  const folder = join(parent, "envtest");
  mkdirSync(folder);
  for (const program of [etcd, apiServer, kubectl]) symlinkSync(program, join(folder, basename(program)));
  return folder;
}
