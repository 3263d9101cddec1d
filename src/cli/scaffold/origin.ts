// How a new project depends on the Trimtab that made it. A bare name would fetch whatever a registry holds under it.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { create as createTar } from "tar";
import { exists, type Plan } from "./plan.ts";
import { PACKAGE_ROOT } from "./templates.ts";

/** The value for `dependencies.trimtab`: a checkout's folder, a git URL with its commit, or else a copy in vendor/. */
export async function dependencyOnThisTrimtab(plan: Plan): Promise<string> {
  if (basename(dirname(PACKAGE_ROOT)) !== "node_modules") {
    const isInside = process.cwd().startsWith(PACKAGE_ROOT + sep);
    return `file:${isInside ? relative(".", PACKAGE_ROOT) : PACKAGE_ROOT}`;
  }
  const url = gitOrigin();
  if (url) return url;
  // The tarball that this came from may be in a downloads folder or npx's cache, where no teammate finds it.
  const files = readdirSync(PACKAGE_ROOT).filter((file) => file !== "node_modules");
  const packed = await createTar({ cwd: PACKAGE_ROOT, prefix: "package", gzip: true, portable: true }, files).concat();
  const { version } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
  const path = `vendor/trimtab-${version}-${createHash("sha256").update(packed).digest("hex").slice(0, 8)}.tgz`;
  plan.create(path, packed);
  return `file:${path}`;
}

/** npm records it beside the package, except in a global install. */
function gitOrigin(): string | undefined {
  const record = join(dirname(PACKAGE_ROOT), ".package-lock.json");
  if (!existsSync(record)) return undefined;
  const { packages } = JSON.parse(readFileSync(record, "utf8"));
  const resolved: string = packages?.[`node_modules/${basename(PACKAGE_ROOT)}`]?.resolved ?? "";
  const holdsToken = /^git\+https?:\/\/[^/]*@/.test(resolved);
  return /^git.*#[0-9a-f]{40,}$/.test(resolved) && !holdsToken ? resolved : undefined;
}

/** Until `npm install` replaces this link, `npx trimtab` would otherwise ask the registry for that name. */
export function linkCommand(): void {
  const link = "node_modules/.bin/trimtab";
  if (exists(link)) return;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, "bin", "trimtab.js"), link);
}
