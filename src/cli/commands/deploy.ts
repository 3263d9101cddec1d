import type { Command } from "commander";
import { addCommand } from "../command.ts";
import { withBase } from "../image/options.ts";
import { durationOption, withCrdCheck, withRemoval } from "../install/options.ts";

export function addDeploy(program: Command): void {
  const example = "trimtab deploy --image registry.example.com/site-operator:v1";
  const description = "install or upgrade the operator in the cluster";
  const command = withCrdCheck(addCommand(program, "deploy", description, example, `${example} --build`))
    .option("--image <image>", "the operator's image; else its install.image")
    .option("--build", "build and push that image first, and run it by its digest");
  withBase(command)
    .option("--no-wait", "do not wait for the rollout")
    .addOption(durationOption("--timeout", "how long to wait for the rollout", "5m"))
    .action(async (options) => {
      const idle = ["base", "platform"].find((name) => command.getOptionValueSource(name) === "cli");
      if (idle && !options.build) command.error(`error: --${idle} has no effect without --build`);
      await (await import("../install/deploy.ts")).deploy(options);
    });
}

export function addUndeploy(program: Command): void {
  const description = "remove the operator from the cluster, with its CRDs and resources";
  withRemoval(addCommand(program, "undeploy", description, "trimtab undeploy")).action(async (options) =>
    (await import("../install/undeploy.ts")).undeploy(options),
  );
}
