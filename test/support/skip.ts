/** For `test.skipIf`: says why a test does not run, so that nobody takes it to have passed. */
export function skip(why: string): true {
  process.stderr.write(`\n*** SKIPPED: ${why} ***\n\n`);
  return true;
}

/** As `skip`, for something that the machine lacks. In CI it throws. */
export function skipOutsideCi(why: string): true {
  if (process.env.CI) throw new Error(`In CI nothing is skipped, and ${why}`);
  return skip(why);
}
