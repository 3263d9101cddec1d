// Reads the YAML or JSON that users hand to kubectl.
import { createReadStream, existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { messageOf, UsageError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { readYaml } from "../base/yaml/read.ts";
import { objectsIn } from "../object/lists.ts";

export const MAX_MANIFEST_BYTES = 16 * 1024 * 1024;

/** Where a project keeps its sample resources. */
export const SAMPLES = "config/samples";

/** The manifests at any depth of a folder, as paths from it. */
export function manifestFiles(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .filter((path) => /^(?!\.|kustomization\.).*\.(ya?ml|json)$/.test(basename(path)))
    .sort();
}

/** The objects in a file, with each List replaced by its items. */
export async function readManifests(path: string): Promise<JsonObject[]> {
  return parseManifests(await readManifestBytes(path), path);
}

/** It stops one byte past the limit. */
export function readManifestBytes(path: string): Promise<Uint8Array> {
  return buffer(createReadStream(path, { end: MAX_MANIFEST_BYTES })).catch((error) => {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}`);
  });
}

/** `source` names the bytes in errors. */
export function parseManifests(bytes: Uint8Array, source: string): JsonObject[] {
  try {
    if (bytes.length > MAX_MANIFEST_BYTES) throw new Error("it is larger than 16 MiB. Split it.");
    const values = [...readYaml(decode(bytes), { aliasedMiB: 16, refusesJoined: true, quotes: true })];
    return values.filter((value) => value !== null).flatMap(objectsIn);
  } catch (error) {
    throw new UsageError(`Cannot read ${source}: ${messageOf(error)}`);
  }
}
