import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { GENERATED_HEADER, manifestFiles } from "../../manifests/files.ts";
import { loadOperator } from "./load.ts";

export async function writeManifests({ check }: { readonly check?: boolean }): Promise<void> {
  const files = manifestFiles(await loadOperator(process.cwd()));
  const stored = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");
  const stale = [...files].filter(([path, text]) => stored(path) !== text);
  const leftOver = (existsSync("config") ? readdirSync("config", { recursive: true, encoding: "utf8" }) : [])
    .map((path) => join("config", path))
    .filter((path) => path.endsWith(".yaml") && !files.has(path) && stored(path).startsWith(GENERATED_HEADER));
  const paths = [...stale.map(([path]) => path), ...leftOver];
  if (check && paths.length > 0)
    throw new UsageError(`These are stale. Run \`trimtab manifests\`.\n  ${paths.join("\n  ")}`);
  for (const path of leftOver) rmSync(path);
  for (const [path, text] of stale) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  console.log(paths.length > 0 ? `Updated:\n  ${paths.join("\n  ")}` : "config/ is up to date.");
}
