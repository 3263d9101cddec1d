// The files of templates/project that `trimtab init` writes and `trimtab upgrade` keeps current.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { PACKAGE_ROOT } from "./templates.ts";

/** Templates, by their path in a project. */
export type Revision = Readonly<Record<string, string>>;

/** What differs from the revision before: a file's lines, or null if it is gone. */
export type RevisionChanges = Readonly<Record<string, readonly string[] | null>>;

export const REVISIONS_FILE = join(PACKAGE_ROOT, "templates/revisions.json");

/** The author's own from the start. */
const NEVER_UPGRADED = /^(README\.md$|src\/)/;

/** A template whose name git, npm or a tool would act on has `_` before it. */
export function projectTemplates(folder = join(PACKAGE_ROOT, "templates/project")): Revision {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => statSync(join(folder, file)).isFile() && !NEVER_UPGRADED.test(file))
    .sort();
  return Object.fromEntries(files.map((file) => [file.replace(/^_/, ""), readFileSync(join(folder, file), "utf8")]));
}

/** Every state that the templates have had, oldest first. Projects count them from 1. */
export function revisions(): Revision[] {
  const files = new Map<string, string>();
  return (JSON.parse(readFileSync(REVISIONS_FILE, "utf8")) as RevisionChanges[]).map((changes) => {
    for (const [path, lines] of Object.entries(changes)) {
      if (lines) files.set(path, lines.join("\n"));
      else files.delete(path);
    }
    return Object.fromEntries(files);
  });
}

/** Why a file would have no effect in `folder`, if that is so. */
export function whyUseless(path: string, folder: string): string | undefined {
  const root = repositoryAround(folder) ?? folder;
  return path.startsWith(".github/") && root !== folder ? "GitHub reads it only at a repository's root" : undefined;
}

function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}
