import type { Command } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";

export function addMigrate(program: Command): void {
  addClusterFlags(
    addCommand(program, "migrate", "rewrite stored objects in the storage version", "trimtab migrate Site"),
  )
    .argument("[kind]", "only this kind")
    .action(async (kind, options) => (await import("../install/migrate.ts")).migrate(kind, options));
}
