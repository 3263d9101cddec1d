import { inspect } from "node:util";

/** JavaScript can throw anything. */
export function toError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  return new Error(typeof thrown === "string" ? thrown : `Threw ${inspect(thrown, { depth: 1, breakLength: 200 })}`);
}

export function messageOf(thrown: unknown): string {
  return toError(thrown).message;
}

/** A mistake in a definition, flag or file. Its message says all there is to say, so no stack is shown. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
