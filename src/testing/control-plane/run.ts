import { once } from "node:events";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { spawnTethered } from "./tether.ts";

/** Runs a program to its end. Resolves to its output, or rejects with what it said on stderr. */
export async function run(
  program: string,
  args: readonly string[],
  { input, env }: { readonly input?: string; readonly env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  const child = spawnTethered(program, args, { env });
  // A program may exit without reading its input; its exit code says why.
  child.stdin?.on("error", () => {}).end(input);
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout as Readable),
    text(child.stderr as Readable),
    once(child, "exit"),
  ]);
  if (code === 0) return stdout;
  const message = `${basename(program)} exited with ${code ?? signal}: ${(stderr || stdout).trim()}`;
  throw Object.assign(new Error(message), { stdout, stderr, exitCode: code });
}
