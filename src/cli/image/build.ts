import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { bundle } from "../project/bundle.ts";
import { publish } from "./publish.ts";
import type { ImageRequest } from "./request.ts";

/** Bundles the project, and makes its image. Whatever else lies in dist/ stays out. Returns its name with its digest. */
export async function buildImage(folder: string, request: ImageRequest): Promise<string> {
  const programs = (await bundle(folder)).map((path) => join(folder, path));
  const paths = [...programs, ...programs.map((path) => `${path}.map`).filter((path) => existsSync(path))];
  return publish(Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)])), request, process.env);
}
