// The planning program as a process. `trimtab build` writes the call to it.
import { Command } from "commander";
import { messageOf, UsageError } from "../../base/errors.ts";
import { toJson } from "../../base/json-text.ts";
import type { Operator } from "../../operator/define-operator.ts";
import { installGuard } from "../../plan/guard.ts";
import { currentStep, loading, NotInPlan } from "../../plan/trail.ts";
import { plain } from "../text.ts";
import { EXIT_ERROR, PLAN_DESCRIPTION, type PlanFlags, splitArguments, withPlanOptions } from "./options.ts";
import { textOf } from "./text.ts";
import { exitCodeOf, planUpgrade } from "./upgrade.ts";

/** `load` imports the operator. Its arguments are those after the word `plan`. */
export async function main(load: () => Promise<{ default?: Operator }>): Promise<never> {
  const command = withPlanOptions(new Command("plan").description(PLAN_DESCRIPTION));
  command.parse(process.argv.slice(3), { from: "user" });
  const flags = command.opts<PlanFlags>();
  const { print, exit } = takeOverProcess();
  try {
    const operator = (await load().catch(explainLoading)).default?.["~definition"];
    if (!operator) throw new UsageError("src/operator.ts must end with: export default defineOperator({ ... });");
    const report = await planUpgrade(operator, { ...flags, ...splitArguments(command.args) });
    await print(flags.output === "json" ? `${toJson(report)}\n` : textOf(report));
    if ("error" in report) throw new UsageError(report.error);
    return exit(exitCodeOf(report));
  } catch (error) {
    console.error(`trimtab: ${plain(messageOf(error))}`);
    return exit(EXIT_ERROR);
  }
}

function explainLoading(error: unknown): never {
  const { cut } = loading;
  const cause = cut
    ? `${cut.message} Move that call into setup, and skip it when \`ctx.plan\` is set.`
    : messageOf(error);
  throw new UsageError(`Loading the operator failed. ${cause}`);
}

/** From here on, the author's code can neither reach outside, nor write into the plan, nor choose the exit code. */
function takeOverProcess(): { print(text: string): Promise<void>; exit(code: number): never } {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  // A reader that leaves early, as `head` does, is no failure.
  stdout.on("error", () => {});
  let isFinished = false;
  process.on("exit", () => {
    if (isFinished) return;
    console.error("trimtab: The process was ended before the plan was complete.");
    process.exitCode = EXIT_ERROR;
  });
  // A refusal has been recorded already, and often comes as an event that nothing listens for.
  process.on("uncaughtException", (error) => {
    if (!(error instanceof NotInPlan))
      currentStep().cutShort(`It threw an error that nothing caught: ${messageOf(error)}`);
  });
  installGuard();
  return {
    print: (text) => new Promise((resolve) => write(text, () => resolve())),
    exit(code): never {
      isFinished = true;
      process.exit(code);
    },
  };
}
