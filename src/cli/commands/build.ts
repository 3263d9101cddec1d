import type { Command } from "commander";
import { addCommand } from "../command.ts";

export function addBuild(program: Command): void {
  const description = "bundle the operator into dist/operator.mjs, and each src/bin/NAME.ts into dist/NAME.mjs";
  addCommand(program, "build", description, "trimtab build").action(async () => {
    const { bundle } = await import("../project/bundle.ts");
    for (const path of await bundle(process.cwd())) console.log(`Wrote ${path}`);
  });
}
