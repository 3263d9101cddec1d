/** For `test.skipIf`, on a sweep or a measurement that CI has no time for: true, with a warning, unless ALL_CHECKS is set. */
export function leftToAllChecks(what: string): boolean {
  if (process.env.ALL_CHECKS) return false;
  process.stderr.write(`\n*** SKIPPED: ${what}. ALL_CHECKS=1 runs it. ***\n\n`);
  return true;
}
