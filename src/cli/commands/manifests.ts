import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addManifests(program: Command): void {
  addCommand(program, "manifests", "write the CRDs and RBAC to config/", "trimtab manifests --check")
    .option("--check", "write nothing, and fail if config/ is stale")
    .action(async (options) => (await import("../project/write-manifests.ts")).writeManifests(options));
}
