import type { Command } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";

export function addStatus(program: Command): void {
  const description = "show a resource with its children, conditions and events";
  addClusterFlags(addCommand(program, "status", description, "trimtab status site/shop -n web"))
    .argument("<KIND/NAME>", "KIND is a kind, its plural or its short name")
    .option("-n, --namespace <name>", "the resource's namespace, if not the context's")
    .action(async (target, options) => (await import("../status/status.ts")).status(target, options));
}
