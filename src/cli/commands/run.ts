import type { Command } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";

export function addRun(program: Command): void {
  const examples = ["trimtab run", "ENABLE_WEBHOOKS=false trimtab run -- --namespace=shop"];
  addClusterFlags(addCommand(program, "run", "build the operator, and run it here against the cluster", ...examples))
    .argument("[flags...]", "after --, flags for the operator")
    .action(async (flags, options) => (await import("../install/run.ts")).run(flags, options));
}
