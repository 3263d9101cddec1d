import { styleText } from "node:util";
import { pino } from "pino";
import { extended } from "./json.ts";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
export type LogFields = Record<string, unknown>;

/** A structured logger. Put an `Error` under the field `error` to log its stack. */
export interface Logger {
  /** Shown only with `--log-level=debug`. */
  debug(message: string, fields?: LogFields): void;
  /** The lowest level that is shown by default. */
  info(message: string, fields?: LogFields): void;
  /** For what is wrong, and does not stop the work. */
  warn(message: string, fields?: LogFields): void;
  /** For what failed. */
  error(message: string, fields?: LogFields): void;
  /** A logger that adds these fields to each line. */
  child(fields: LogFields): Logger;
}

interface LoggerOptions {
  level: LogLevel;
  format: "json" | "text";
  write(line: string): void;
  /** Called after each warning and error, which must be out before a crash that they may foretell. */
  flush?(): void;
  /** Asked at each line for more fields. It must return a new object. */
  fields?: () => LogFields;
}

export function createLogger({ level, format, write, flush, fields }: LoggerOptions): Logger {
  const sink = pino(
    {
      level,
      base: null,
      mixin: fields,
      timestamp: () => `,"ts":"${new Date().toISOString()}"`,
      formatters: { level: (label) => ({ level: label }) },
      // Not the error's own properties: SDKs hang whole requests, credentials included, on theirs.
      serializers: { error: (error: unknown) => (error instanceof Error ? (error.stack ?? error.message) : error) },
    },
    { write: format === "json" ? write : (line: string): void => write(readable(JSON.parse(line))) },
  );
  const withFields = (bound: LogFields): Logger => {
    const at =
      (method: LogLevel) =>
      (message: string, fields?: LogFields): void => {
        if (sink.isLevelEnabled(method)) sink[method](fields ? extended(bound, fields) : bound, message);
        if (method === "warn" || method === "error") flush?.();
      };
    return {
      debug: at("debug"),
      info: at("info"),
      warn: at("warn"),
      error: at("error"),
      child: (fields) => withFields(extended(bound, fields)),
    };
  };
  return withFields({});
}

const ignore = (): void => {};
export const silentLogger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  child: () => silentLogger,
};

const COLOURS = { debug: "gray", info: "green", warn: "yellow", error: "red" } as const;

function readable({ ts, level, msg, error, ...fields }: LogFields & { ts: string; level: LogLevel }): string {
  const stream = process.stderr;
  const pairs = Object.entries(fields).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  const time = styleText("gray", ts.slice(11, 23), { stream });
  const label = styleText(COLOURS[level], level.toUpperCase().padEnd(5), { stream });
  return `${time} ${label} ${msg}${styleText("gray", pairs.join(""), { stream })}${error ? `\n${error}` : ""}\n`;
}
