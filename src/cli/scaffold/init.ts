import { existsSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { DNS_SUBDOMAIN } from "../../object/names.ts";
import { OPERATOR_ENTRY, projectAround } from "../project/load.ts";
import { dependencyOnThisTrimtab, linkCommand } from "./origin.ts";
import { type PackageFile, readPackageFile } from "./package-file.ts";
import { exists, Plan } from "./plan.ts";
import { projectTemplates, revisions, whyUseless } from "./project-files.ts";
import { fill, render } from "./templates.ts";

interface InitOptions {
  readonly domain: string;
  readonly repo?: string;
  readonly projectName?: string;
}

/** A new repository often starts with these, and with a README. */
const GIT_FILES = [".gitignore", ".gitattributes"];

const PROJECT_FOLDERS = ["src", "test", "config", "docs"];

export async function init({ domain, repo, projectName }: InitOptions): Promise<void> {
  if (existsSync(OPERATOR_ENTRY)) {
    throw new UsageError(`This is a project already: it has ${OPERATOR_ENTRY}. Add to it with \`trimtab create api\`.`);
  }
  const outer = projectAround(process.cwd());
  if (outer && PROJECT_FOLDERS.includes(relative(outer, process.cwd()).split(sep)[0] ?? "")) {
    throw new UsageError(
      `This folder is part of the project in ${outer}. Add to it there, with \`trimtab create api\`.`,
    );
  }
  const folderName = basename(process.cwd())
    .toLowerCase()
    .replace(/[ _.]+/g, "-");
  const name = projectName ?? folderName;
  if (!/^[a-z]([-a-z0-9]{0,42}[a-z0-9])?$/.test(name) || name === "trimtab") {
    throw new UsageError(
      `${JSON.stringify(name)} cannot name an operator. Give --project-name up to 44 lower-case letters, digits and dashes, other than "trimtab".`,
    );
  }
  if (!DNS_SUBDOMAIN.test(domain)) {
    throw new UsageError(`--domain ${JSON.stringify(domain)} must be a domain in lower case, such as example.com.`);
  }

  const plan = new Plan();
  const { "package.json": packageTemplate = "", ...templates } = projectTemplates();
  for (const [path, template] of Object.entries(templates)) {
    const why = whyUseless(path, process.cwd());
    if (why) plan.note(`Skipped ${path}, because ${why}. \`trimtab upgrade --restore ${path}\` writes it.`);
    else if (GIT_FILES.includes(path)) addLines(plan, path, fill(template, { name }));
    else plan.create(path, fill(template, { name }));
  }
  plan.create(OPERATOR_ENTRY, render(`project/${OPERATOR_ENTRY}`, { name }));
  if (!exists("README.md")) plan.create("README.md", render("project/README.md", { name }));
  const trimtab = { domain, scaffold: revisions().length };
  const ours = { ...JSON.parse(fill(packageTemplate, { name })), repository: repo, trimtab };
  const json = `${JSON.stringify(merged(ours, readPackageFile(plan), await dependencyOnThisTrimtab(plan)), null, 2)}\n`;
  if (exists("package.json")) plan.edit("package.json", () => json, json);
  else plan.create("package.json", json);
  plan.note("Next:\n  npx trimtab create api --group web --version v1 --kind Site\n  npm install\n  npm test");
  plan.write();
  linkCommand();
}

function addLines(plan: Plan, file: string, lines: string): void {
  const withMissing = (text: string): string => {
    const present = text.split("\n");
    const missing = lines.split("\n").filter((line) => line && !present.includes(line));
    return missing.length > 0 ? `${text}${/[^\n]$/.test(text) ? "\n" : ""}${missing.join("\n")}\n` : text;
  };
  if (exists(file)) plan.edit(file, withMissing, lines);
  else plan.create(file, lines);
}

/** What the author has set wins, except for what `npm init` filled in. */
function merged(ours: PackageFile, theirs: PackageFile, trimtab: string): PackageFile {
  const { test, ...scripts } = theirs.scripts ?? {};
  const isFromNpmInit = test?.includes("no test specified");
  if (theirs.type !== "module" && theirs.scripts && !isFromNpmInit) {
    throw new UsageError('Nothing was written. Set "type": "module" in package.json, or start in an empty folder.');
  }
  const dependencies = { ...theirs.dependencies, trimtab };
  const tools = Object.entries({ ...ours.devDependencies, ...theirs.devDependencies });
  return {
    ...ours,
    ...theirs,
    type: "module",
    scripts: { ...ours.scripts, ...(isFromNpmInit ? scripts : theirs.scripts) },
    trimtab: ours.trimtab,
    dependencies,
    devDependencies: Object.fromEntries(tools.filter(([name]) => !(name in dependencies))),
  };
}
