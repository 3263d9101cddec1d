import { skip } from "./skip.ts";

/** For `test.skipIf`, on a sweep or a measurement that CI has no time for: true, with a warning, unless ALL_CHECKS is set. */
export function leftToAllChecks(what: string): boolean {
  return !process.env.ALL_CHECKS && skip(`${what}. ALL_CHECKS=1 runs it.`);
}
