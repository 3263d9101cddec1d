import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { appliedBytes, crdFor, MAX_APPLIED_BYTES } from "../../manifests/crd.ts";
import { GENERATED_FOLDERS, headerOf, manifestFiles } from "../../manifests/files.ts";
import { type PolicyRule, rbacFor } from "../../manifests/rbac.ts";
import { type Settings, settingsFor } from "../../manifests/settings.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { loadOperator } from "./load.ts";
import { replaceFile } from "./replace-file.ts";

interface Options {
  readonly check?: boolean;
  readonly namespace?: readonly string[];
}

export async function writeManifests({ check, namespace: namespaces }: Options, folder = process.cwd()): Promise<void> {
  const operator = await loadOperator(folder);
  const settings = settingsFor(operator, { namespaces });
  const { version } = JSON.parse(storedText(folder, "package.json") ?? "{}");
  const changes = syncFiles(folder, manifestFiles(operator, { namespaces }, version), { check });
  console.log(changes.length > 0 ? `Updated:${listed(changes)}` : "The generated files are up to date.");
  for (const crd of operator.resources.map(crdFor).filter((each) => appliedBytes(each) > MAX_APPLIED_BYTES))
    console.log(`${crd.metadata.name} is over 256 KiB, so \`kubectl apply\` needs --server-side to install it.`);
  if (check || settings.namespaces.length === 0) return;
  console.log(clusterRulesOf(operator, settings));
  if (namespaces)
    console.log(`To keep this, add to defineOperator: install: { namespaces: ${JSON.stringify(settings.namespaces)} }`);
}

/** Makes the generated files in `folder` be these, and says what that took. It touches no file of the author's. */
export function syncFiles(folder: string, files: ReadonlyMap<string, string>, { check }: Options = {}): string[] {
  const { stale, leftOver, changes } = staleFiles(folder, files);
  if (check && changes.length > 0)
    throw new UsageError(`These are stale. Run \`trimtab manifests\`.${listed(changes)}`);
  for (const [path, text] of stale) replaceFile(join(folder, path), text);
  for (const path of leftOver.map((each) => join(folder, each))) {
    rmSync(path);
    if (readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
  }
  return changes;
}

/** What `syncFiles` would write and remove, and a line about each. */
export function staleFiles(
  folder: string,
  files: ReadonlyMap<string, string>,
): { stale: [path: string, text: string][]; leftOver: string[]; changes: string[] } {
  const isGenerated = (path: string): boolean => storedText(folder, path)?.startsWith(headerOf(path)) ?? false;
  const stale = [...files].filter(([path, text]) => storedText(folder, path) !== text);
  const foreign = stale.map(([path]) => path).filter((path) => existsSync(join(folder, path)) && !isGenerated(path));
  if (foreign.length > 0) {
    throw new UsageError(
      `Nothing was written: these lack the first line of a generated file, so they may be your work.${listed(foreign)}\n` +
        "Move or delete them. To change the install, use `install` in defineOperator, or an overlay of config/default.",
    );
  }
  const leftOver = GENERATED_FOLDERS.filter((root) => existsSync(join(folder, root)))
    .flatMap((root) =>
      readdirSync(join(folder, root), { recursive: true }).map((path) => `${root}/${path}`.replaceAll(sep, "/")),
    )
    .filter((path) => !files.has(path) && isGenerated(path));
  const changes = [...stale.map(([path]) => path), ...leftOver.map((path) => `${path} (no longer generated)`)];
  return { stale, leftOver, changes };
}

/** Without the byte order mark and the line ends that an editor or a checkout on Windows may have given it. */
function storedText(folder: string, path: string): string | undefined {
  if (!statSync(join(folder, path), { throwIfNoEntry: false })?.isFile()) return undefined;
  return new TextDecoder().decode(readFileSync(join(folder, path))).replaceAll("\r\n", "\n");
}

function clusterRulesOf(operator: OperatorDefinition, settings: Settings): string {
  const rules = rbacFor(operator, settings)
    .filter(({ kind }) => kind.kind === "ClusterRole")
    .flatMap(({ object }) => (object as { rules?: PolicyRule[] }).rules ?? [])
    .map(({ apiGroups: [group], resources, resourceNames, verbs }) => {
      const named = resourceNames ? ` named ${resourceNames.join(", ")}` : "";
      return `${resources.join(", ")}${group ? ` (${group})` : ""}${named}: ${verbs.join(", ")}`;
    });
  const start = `The operator has a Role in ${settings.namespaces.join(", ")}.`;
  const reviews = settings.metricsSecure
    ? "\nThe two reviews guard the metrics, and --metrics-secure=false drops them."
    : "";
  return rules.length > 0
    ? `${start} These cluster rules remain:${listed(rules)}${reviews}`
    : `${start} No cluster rule remains.`;
}

function listed(lines: readonly string[]): string {
  return lines.map((line) => `\n  ${line}`).join("");
}
