import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addManifests(program: Command): void {
  addCommand(
    program,
    "manifests",
    "write the install to config/, for kustomize and Helm, and a page for each kind to docs/reference/",
    "trimtab manifests",
    "trimtab manifests --check",
    "trimtab manifests --namespace shop --namespace blog",
  )
    .option("--check", "write nothing, and fail if a generated file is stale")
    .option("--namespace <name>", "watch only this namespace, with Roles; repeatable", (text, earlier?: string[]) => [
      ...(earlier ?? []),
      ...text.split(",").map((name) => name.trim()),
    ])
    .action(async (options) => (await import("../project/write-manifests.ts")).writeManifests(options));
}
