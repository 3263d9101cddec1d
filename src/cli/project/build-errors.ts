import { type BuildFailure, type BuildOptions, build, formatMessages, type Message } from "esbuild";
import { UsageError } from "../../base/errors.ts";

const MOST_SHOWN = 5;

/** Runs esbuild. A mistake in the source becomes a `UsageError` that shows its line. */
export async function compile(options: BuildOptions): Promise<void> {
  await build(options).catch(explainFailure);
}

export async function explainFailure(failure: Partial<BuildFailure>): Promise<never> {
  if (!failure.errors) throw failure;
  throw new UsageError(await describeErrors(failure.errors));
}

async function describeErrors(errors: readonly Message[]): Promise<string> {
  // esbuild's own advice for a missing package is an option that a project cannot set.
  const advised = errors.map((error) =>
    /^Could not resolve "[^.]/.test(error.text) ? { ...error, notes: [{ text: "Run `npm install`." }] } : error,
  );
  const shown = await formatMessages(advised.slice(0, MOST_SHOWN), { kind: "error", color: false });
  const more = errors.length > MOST_SHOWN ? `And ${errors.length - MOST_SHOWN} more.` : "";
  return `The source does not compile.\n\n${shown.join("")}${more}`.trimEnd();
}
