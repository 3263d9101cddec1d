import { createInterface } from "node:readline/promises";
import { UsageError } from "../../base/errors.ts";

/** Returns only if there is nothing to lose, or the user agrees to lose it. */
export async function askConsent(losses: readonly string[], { yes }: { readonly yes?: boolean }): Promise<void> {
  if (losses.length === 0) return;
  const warning = losses.map((loss) => `This ${loss}.`).join("\n");
  if (yes) return console.log(warning);
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new UsageError(`${warning}\nNothing was removed. To go ahead, pass --yes.`);
  console.error(warning);
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the prompt with no answer.
  const answer = await new Promise<string>((resolve) => {
    prompt.once("close", () => resolve(""));
    prompt.question("Go ahead? [y/N] ").then(resolve, () => resolve(""));
  });
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError("Nothing was removed.");
}
