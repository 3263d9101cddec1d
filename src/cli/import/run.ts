import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import type { Crd } from "../../manifests/crd.ts";
import { type ClusterFlags, openCluster } from "../cluster.ts";
import { note, withProgress } from "../output.ts";
import { fromFiles } from "./files.ts";
import { IMPORTED_HEADER, kindFiles } from "./kind-file.ts";

interface ImportFlags extends ClusterFlags {
  readonly cluster: boolean;
  readonly output: string;
}

/** Writes nothing until every source has been read and every path checked. */
export async function importKinds(sources: readonly string[], flags: ImportFlags): Promise<void> {
  const files = new Map<string, string>();
  for (const crd of flags.cluster ? await fromCluster(sources, flags) : await fromFiles(sources)) {
    const { name } = crd.metadata;
    const modules = kindFiles(crd);
    if (modules.length === 0) note(`${name} serves no version, so it is left out.`);
    for (const [relative, write] of modules) {
      const path = join(flags.output, relative);
      const earlier = existsSync(path) ? readFileSync(path, "utf8") : undefined;
      if (earlier !== undefined && !earlier.trimStart().startsWith(IMPORTED_HEADER)) {
        throw new UsageError(`${path} was not written by \`trimtab import\`. Move it, or choose another --output.`);
      }
      const text = write(earlier ?? "");
      if ((files.get(path) ?? text) !== text) throw new UsageError(`Two CRDs named ${name} differ. Import only one.`);
      files.set(path, text);
    }
  }
  for (const [path, text] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    console.log(`Wrote ${path}`);
  }
}

async function fromCluster(names: readonly string[], flags: ClusterFlags): Promise<Crd[]> {
  const { client } = await openCluster(flags);
  const read = async (name: string): Promise<Crd> => {
    const crd = await client.get(CustomResourceDefinition, name);
    if (crd) return crd;
    throw new UsageError(`The cluster has no CRD named "${name}". \`kubectl get crds\` lists the names.`);
  };
  return withProgress("Reading the cluster's CRDs", () => Promise.all(names.map(read)));
}
