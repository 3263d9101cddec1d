import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addUpgrade(program: Command): void {
  addCommand(
    program,
    "upgrade",
    "bring the Makefile, Dockerfile and configuration up to this Trimtab's scaffold, and keep your changes",
    "trimtab upgrade",
    "trimtab upgrade --check",
    "trimtab upgrade --keep Makefile",
  )
    .option("--check", "write nothing, show what would change, and fail if anything would")
    .option("--keep <files...>", "where you and the scaffold changed the same part of these files, keep yours")
    .option("--restore <files...>", "write the scaffold's version of these files, which the project lacks")
    .action(async (options) => (await import("../upgrade/run.ts")).upgrade(options));
}
