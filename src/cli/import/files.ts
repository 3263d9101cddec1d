import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { messageOf, UsageError } from "../../base/errors.ts";
import type { Crd } from "../../manifests/crd.ts";
import { parseManifests, readManifestBytes } from "../../testing/read-manifests.ts";
import { note } from "../output.ts";
import { crdsAmong } from "../project/read-crds.ts";

const CRD_KIND = /\bkind["']?\s*:\s*["']?CustomResourceDefinition/;

/** The CRDs in files and folders. A file that holds none is skipped, and one that holds a broken CRD is refused. */
export async function fromFiles(sources: readonly string[]): Promise<Crd[]> {
  const crds: Crd[] = [];
  const skipped: string[] = [];
  for (const source of sources) {
    if (/^https?:\/\//.test(source)) throw new UsageError(`${source} is a URL. Download it, and name the file.`);
    const paths = isFolder(source) ? manifestsIn(source) : [source];
    if (paths.length === 0) skipped.push(`${source} holds no YAML or JSON file. Its subfolders are not read.`);
    for (const path of paths) {
      note(`Reading ${path}`);
      const bytes = await readManifestBytes(path);
      try {
        const found = crdsAmong(parseManifests(bytes, path), path);
        if (found.length === 0) skipped.push(`${path} holds no CustomResourceDefinition.`);
        crds.push(...found);
      } catch (error) {
        if (!(error instanceof UsageError) || CRD_KIND.test(decode(bytes))) throw error;
        skipped.push(messageOf(error));
      }
    }
  }
  if (crds.length === 0) throw new UsageError(`${skipped.join("\n")}\nName a file or folder that holds a CRD.`);
  for (const reason of skipped) note(`Skipped: ${reason}`);
  return crds;
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Those that `kubectl apply -f FOLDER` reads. Subfolders tend to hold patches, which look like broken CRDs. */
function manifestsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name))
    .map((name) => join(folder, name))
    .filter((path) => !isFolder(path))
    .sort();
}
