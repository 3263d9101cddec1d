import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addInit(program: Command): void {
  addCommand(program, "init", "start an operator in this folder", "trimtab init --domain example.com")
    .option("--domain <domain>", "what ends the name of each API group", "my.domain")
    .option("--project-name <name>", "the operator's name (default: this folder's)")
    .option("--repo <repository>", "recorded as `repository` in package.json")
    .action(async (options) => (await import("../scaffold/init.ts")).init(options));
}
