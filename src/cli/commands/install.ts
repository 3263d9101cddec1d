import type { Command } from "commander";
import { addCommand } from "../command.ts";
import { withCrdCheck, withRemoval } from "../install/options.ts";

export function addInstall(program: Command): void {
  withCrdCheck(addCommand(program, "install", "put the CRDs in the cluster", "trimtab install")).action(
    async (options) => (await import("../install/install.ts")).install(options),
  );
}

export function addUninstall(program: Command): void {
  const description = "remove the CRDs from the cluster, with their resources";
  withRemoval(addCommand(program, "uninstall", description, "trimtab uninstall")).action(async (options) =>
    (await import("../install/uninstall.ts")).uninstall(options),
  );
}
