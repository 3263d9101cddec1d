import { statSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../../base/json.ts";
import { manifestFiles, readManifests } from "../../testing/read-manifests.ts";

/** The file itself, or the manifests at any depth of a folder. */
export function filesAt(path: string): string[] {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? manifestFiles(path).map((file) => join(path, file)) : [path];
}

export async function objectsAt(path: string): Promise<JsonObject[]> {
  return (await Promise.all(filesAt(path).map(readManifests))).flat();
}
