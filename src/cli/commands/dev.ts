import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addDev(program: Command): void {
  addCommand(
    program,
    "dev",
    "run the operator on a local control plane, and reload it on each save",
    "trimtab dev",
    "trimtab dev --inspect -- --namespace=shop",
  )
    .argument("[flags...]", "after --, flags for the operator")
    .option("--inspect", "let a debugger attach to the operator, at 127.0.0.1:9229")
    .action(async (args, { inspect }) => (await import("../dev/dev.ts")).dev({ args, inspect }));
}
