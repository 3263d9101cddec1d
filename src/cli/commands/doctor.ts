import type { Command } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";
import { durationOption } from "../install/options.ts";

export function addDoctor(program: Command): void {
  addClusterFlags(addCommand(program, "doctor", "find out why nothing happens", "trimtab doctor"))
    .addOption(durationOption("--grace", "how long the operator may take to react to a change", "10s"))
    .action(async (options) => (await import("../doctor/doctor.ts")).doctor(options));
}
