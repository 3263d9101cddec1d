import type { Command } from "commander";
import { addCommand } from "../command.ts";
import { durationOption, withCrdCheck, withRemoval } from "../install/options.ts";

export function addDeploy(program: Command): void {
  const example = "trimtab deploy --image registry.example.com/site-operator:v1";
  withCrdCheck(addCommand(program, "deploy", "install or upgrade the operator in the cluster", example))
    .option("--image <image>", "the operator's image; else its install.image")
    .option("--no-wait", "do not wait for the rollout")
    .addOption(durationOption("--timeout", "how long to wait for the rollout", "5m"))
    .action(async (options) => (await import("../install/deploy.ts")).deploy(options));
}

export function addUndeploy(program: Command): void {
  const description = "remove the operator from the cluster, with its CRDs and resources";
  withRemoval(addCommand(program, "undeploy", description, "trimtab undeploy")).action(async (options) =>
    (await import("../install/undeploy.ts")).undeploy(options),
  );
}
