// The flags of `trimtab plan`, which a built operator's `plan` has too. This file is loaded for `--help`.
import { type Command, Option } from "commander";
import { addClusterFlags, type ClusterFlags } from "../cluster.ts";
import { durationOption } from "../install/options.ts";

export const PLAN_DESCRIPTION = "show what this code would do to the cluster's resources, and change nothing";

/** As with `kubectl diff`, 1 means that there are changes, so every error needs another code. */
export const EXIT_ERROR = 2;

export interface PlanFlags extends ClusterFlags {
  readonly namespace?: string;
  readonly selector?: string;
  readonly output: "text" | "json";
  readonly timeout: number;
}

export function withPlanOptions(command: Command): Command {
  return addClusterFlags(command)
    .argument("[KIND/NAME]", "plan only this resource, or only this KIND")
    .argument("[flags...]", "after --, the operator's flags, instead of those of its Deployment")
    .option("-n, --namespace <name>", "plan only the resources in this namespace")
    .option("-l, --selector <labels>", "plan only the resources with these labels")
    .addOption(new Option("-o, --output <format>", "how to print the plan").choices(["text", "json"]).default("text"))
    .addOption(durationOption("--timeout", "how long setup, and each reconcile, may take", "30s"))
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT_ERROR));
}

/** Commander gives the first of the operator's flags as KIND/NAME, if that is left out. */
export function splitArguments(words: readonly string[]): { target?: string; operatorFlags: readonly string[] } {
  const [first, ...rest] = words;
  return first?.startsWith("-") ? { operatorFlags: words } : { target: first, operatorFlags: rest };
}
