import { spawnSync } from "node:child_process";
import { skipOutsideCi } from "./skip.ts";

/** For `test.skipIf`: true, with a warning, if the command fails. In CI it throws. */
export function lacks(what: string, command: string, ...args: string[]): boolean {
  return spawnSync(command, args).status !== 0 && skipOutsideCi(`a test needs ${what}.`);
}
