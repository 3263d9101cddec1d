import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { messageOf } from "../../base/errors.ts";
import { createLogger } from "../../base/logger.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { parseFlags } from "../../operator/flags.ts";
import { OperatorProcess, type ProcessOptions } from "../../operator/process.ts";
import { spawnTethered } from "../control-plane/tether.ts";
import { environmentWith } from "./environment.ts";

export interface Launched {
  /** The exit code, or null when it was killed. */
  readonly exited: Promise<number | null>;
  signal(name: "SIGTERM" | "SIGKILL"): void;
}

export function launchHere(
  operator: OperatorDefinition,
  args: readonly string[],
  onLine: (line: string) => void,
  options: Omit<ProcessOptions, "flags" | "log">,
): Launched {
  const flags = parseFlags(operator.name, operator.flags, args);
  const log = createLogger({ level: flags.logLevel, format: "json", write: onLine });
  const running = new OperatorProcess(operator, { ...options, flags, log });
  let killed = false;
  return {
    exited: running.ended.then(
      () => 0,
      (error) => {
        if (!killed) log.error(messageOf(error), { error });
        return killed ? null : 1;
      },
    ),
    signal(name): void {
      killed ||= name === "SIGKILL";
      (killed ? running.kill() : running.stop()).catch(() => {});
    },
  };
}

export function launchBundle(
  bundle: string,
  args: readonly string[],
  onLine: (line: string) => void,
  env?: NodeJS.ProcessEnv,
): Launched {
  const child = spawnTethered(process.execPath, [bundle, ...args], { env: environmentWith(env) });
  const outputs = [child.stdout, child.stderr].map((stream) =>
    once(createInterface(stream as Readable).on("line", onLine), "close"),
  );
  return {
    exited: Promise.all([once(child, "exit"), ...outputs]).then(() => child.exitCode),
    signal: (name) => void child.kill(name),
  };
}
