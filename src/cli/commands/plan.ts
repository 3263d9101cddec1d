import type { Command } from "commander";
import { addCommand } from "../command.ts";
import { PLAN_DESCRIPTION, withPlanOptions } from "../plan/options.ts";

export function addPlan(program: Command): void {
  const examples = [
    "trimtab plan",
    "trimtab plan site/shop -n web",
    "trimtab plan -l tier=test -o json -- --max-cpu=8",
  ];
  withPlanOptions(addCommand(program, "plan", PLAN_DESCRIPTION, ...examples)).action(async () =>
    (await import("../plan/launch.ts")).launch(),
  );
}
