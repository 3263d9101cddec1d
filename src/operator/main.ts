import { setTimeout as sleep } from "node:timers/promises";
import { CommanderError } from "commander";
import { messageOf, toError, UsageError } from "../base/errors.ts";
import { createLogger } from "../base/logger.ts";
import { failRunOf } from "../controller/run/calls.ts";
import type { OperatorDefinition } from "./definition.ts";
import { type Flags, parseFlags } from "./flags.ts";
import { LeadershipLost } from "./leader-election.ts";
import { gathering, type LogOutput } from "./log-output.ts";
import { OperatorProcess } from "./process.ts";
import { collectProcessMetrics } from "./process-metrics.ts";
import { tracingFor } from "./tracing/load.ts";

const LOG_READER_PATIENCE_MS = 10_000;

/** Exits 0 after a signal, 1 on a failure or a lost Lease, and 2 on bad flags. */
export async function main(definition: OperatorDefinition, args: readonly string[]): Promise<never> {
  const flags = flagsOrExit(definition, args);
  const format = flags.logFormat ?? (process.stderr.isTTY ? "text" : "json");
  const output = gathering((text) => void process.stderr.write(text));
  process.on("exit", output.flush);
  const logging = { level: flags.logLevel, format, ...output };
  const plainLog = createLogger(logging);
  const tracing = await tracingFor(definition.name, plainLog);
  const log = tracing ? createLogger({ ...logging, fields: tracing.logFields }) : plainLog;
  // One reconcile's stray promise must not take every other resource down with it.
  process.on("unhandledRejection", (thrown) => {
    const error = toError(thrown);
    log.error("A promise was rejected, and nothing awaited it", { error });
    failRunOf(error);
  });
  try {
    const operator = new OperatorProcess(definition, { flags, log, tracing });
    if (flags.metricsBindAddress) collectProcessMetrics(operator.registry);
    for (const signal of ["SIGTERM", "SIGINT"]) {
      // Once: a second one ends the process in the ordinary way.
      process.once(signal, () => {
        log.info(`Stopping on ${signal}`);
        operator.stop().catch(() => {});
      });
    }
    await operator.ended.finally(() => tracing?.stop());
    log.info("Stopped");
    return await exit(0, output);
  } catch (error) {
    log.error(messageOf(error), error instanceof UsageError || error instanceof LeadershipLost ? {} : { error });
    return exit(1, output);
  }
}

/** `process.exit` would drop the lines that a slow reader of the log has not taken yet. */
async function exit(code: number, output: LogOutput): Promise<never> {
  output.flush();
  await Promise.race([new Promise((resolve) => process.stderr.write("", resolve)), sleep(LOG_READER_PATIENCE_MS)]);
  process.exit(code);
}

function flagsOrExit({ name, flags }: OperatorDefinition, args: readonly string[]): Flags {
  try {
    return parseFlags(name, flags, args);
  } catch (error) {
    if (error instanceof CommanderError) process.exit(error.exitCode);
    process.stderr.write(`${name}: ${messageOf(error)}\n`);
    process.exit(2);
  }
}
