import { type Command, InvalidArgumentError } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";
import { durationOption } from "../install/options.ts";

export function addPause(program: Command): void {
  const examples = ["trimtab pause site/shop -n web", "trimtab pause sites -l tier=gold --all-namespaces"];
  withTargets(addCommand(program, "pause", "stop reconciling some resources", ...examples)).action(
    async (targets, options) => (await import("../pause/pause.ts")).pause(targets, options),
  );
}

export function addResume(program: Command): void {
  const examples = ["trimtab resume site/shop -n web", "trimtab resume sites --all --limit 5"];
  withTargets(addCommand(program, "resume", "reconcile paused resources again", ...examples))
    .option("--limit <count>", "resume no more than this many", parseCount)
    .action(async (targets, options) => (await import("../pause/pause.ts")).resume(targets, options));
}

function withTargets(command: Command): Command {
  return addClusterFlags(command)
    .argument("<KIND/NAME...>", "the resources, or one KIND with --selector or --all")
    .option("-l, --selector <labels>", "the resources of KIND that have these labels")
    .option("--all", "every resource of KIND")
    .option("-n, --namespace <name>", "the resources' namespace, if not the context's")
    .option("-A, --all-namespaces", "look in every namespace")
    .option("--no-wait", "do not wait for the operator to confirm it")
    .addOption(durationOption("--timeout", "how long to wait for that", "30s"));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Write a whole number, 1 or more.");
  return Number(text);
}
