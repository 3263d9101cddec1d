// The operator's log, as activity.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LOG_LEVELS, type LogLevel } from "../../base/logger.ts";
import type { LogEntry } from "../../testing/operator/run-operator.ts";
import type { Activity, Colour } from "./view.ts";

type Look = readonly [mark: string, colour: Colour];

const OUTCOMES: Readonly<Record<string, Look>> = { done: ["✓", "green"], waiting: ["…", "yellow"] };
const LEVELS: Readonly<Record<string, Look>> = { warn: ["!", "yellow"], error: ["✗", "red"] };
/** The runtime's lines that say nothing new, since the view tells of each start and each write. */
const ROUTINE =
  /^(Started|Reconciling|Serving webhooks|Stopping on SIGTERM|Stopped|(Created|Updated|Deleted) [A-Z]\w+ \S+)$/;
/** Its advice on webhooks that are left behind, which is for a cluster that outlives the operator. */
const NOT_FOR_HERE = /^(If this process is killed, |The cluster still calls )/;

/** What the author prints with `console.log`, and what Node says as it crashes, is at the level `print`. */
export function entryOf(line: string): LogEntry {
  try {
    const entry = JSON.parse(line);
    if (typeof entry.msg === "string" && typeof entry.level === "string") return entry;
  } catch {
    // Plain text.
  }
  return { level: "print", msg: line };
}

export function activityOf(entry: LogEntry, least: LogLevel, folder: string): Activity | undefined {
  const { level, msg, ts: _, controller: __, namespace, name, error, ...fields } = entry;
  const time = new Date();
  const key = [namespace === "default" ? "" : namespace, name].filter(Boolean).join("/");
  if (msg === "Reconciled" && Array.isArray(fields.causes) && Array.isArray(fields.writes)) {
    const [mark, colour] = OUTCOMES[String(fields.outcome)] ?? ["✗", "red"];
    const text = `${fields.kind} ${key}: ${fields.outcome}, ${Math.round(Number(fields.seconds) * 1000)} ms`;
    const wrote = describeWrites(fields.writes, namespace);
    return { time, mark, colour, text, notes: [`why: ${fields.causes.join(", ")}`, wrote] };
  }
  const rank = LOG_LEVELS.indexOf(level as LogLevel);
  const isQuiet = rank >= 0 && rank < LOG_LEVELS.indexOf(least);
  const isRoutine = level === "info" && (ROUTINE.test(msg) || (msg.startsWith("Starting ") && "server" in fields));
  if (isQuiet || isRoutine || msg.trim() === "" || NOT_FOR_HERE.test(msg)) return undefined;
  const [mark, colour] = LEVELS[level] ?? ["·", "dim"];
  const pairs = Object.entries(fields).map(([field, value]) => `${field}=${JSON.stringify(value)}`);
  const [cause = ""] = String(error ?? "").split("\n");
  const notes = [
    pairs.join(" "),
    msg.includes(cause.replace(/^\w+: /, "")) ? "" : cause,
    ...placesIn(String(error), folder),
  ];
  return { time, mark, colour, text: key ? `${key}: ${msg}` : msg, notes: notes.filter(Boolean) };
}

/** `apply Service shop, Ingress shop, status`: a verb is not repeated, and the resource's namespace is understood. */
function describeWrites(writes: readonly string[], namespace: unknown): string {
  const short = writes.map((write, index) => {
    if (/^\w+ the status of /.test(write)) return "status";
    const [verb, ...object] = write.replace(` ${namespace}/`, " ").split(" ");
    const previous = writes[index - 1] ?? "";
    return (previous.startsWith(`${verb} `) && !previous.includes(" the status of ") ? object : [verb, ...object]).join(
      " ",
    );
  });
  return writes.length > 0 ? `wrote: ${short.join(", ")}` : "wrote nothing";
}

/** The frames of a stack that are in the project's own source, as `at src/controller.ts:12:5`. */
export function placesIn(stack: string, folder: string): string[] {
  return [...stack.matchAll(/^ +at (?:.* \(|async )?(src\/[^:\n]+)(:\d+:\d+)/gm)]
    .filter(([, file = ""]) => existsSync(join(folder, file)))
    .map(([, file, position]) => `at ${file}${position}`);
}
