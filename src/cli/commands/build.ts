import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addBuild(program: Command): void {
  addCommand(program, "build", "bundle the operator into dist/operator.mjs", "trimtab build").action(async () => {
    const { BUNDLE, bundle } = await import("../project/bundle.ts");
    await bundle(process.cwd());
    console.log(`Wrote ${BUNDLE}`);
  });
}
