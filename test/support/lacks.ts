import { spawnSync } from "node:child_process";

/** For `test.skipIf`: true, with a warning, if the command fails. In CI it throws. */
export function lacks(what: string, command: string, ...args: string[]): boolean {
  if (spawnSync(command, args).status === 0) return false;
  if (process.env.CI) throw new Error(`In CI nothing is skipped, and a test needs ${what}.`);
  process.stderr.write(`\n*** SKIPPED: a test needs ${what}. ***\n\n`);
  return true;
}
