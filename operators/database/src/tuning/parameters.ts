// spec.parameters as the file that a pod tries: see in-cluster/scripts/parameters.ts. Pure.
import { hash } from "node:crypto";
import type { Database, Engine } from "../database.ts";
import { MANAGED } from "./managed.ts";
import { processShareOf, sizeOf } from "./size.ts";

type Spec = Pick<Database["spec"], "engine" | "parameters" | "extensions" | "instanceSize" | "resources" | "storageGB">;
type Values = Map<string, string>;

/** The id of the empty set. */
export const DEFAULTS = "defaults";
export const STATEMENTS = "pg_stat_statements";

export interface ParameterSet {
  readonly id: string;
  /** "# ID MEGABYTES", with the memory that it needs, and a line for each value. Empty if no pod is to try it. */
  readonly file: string;
  /** Why no server of this spec takes it, if that is known without asking one. */
  readonly fault?: string;
}

const MB = 2 ** 20;
/** Below these, the operator's own sessions, the standbys or a restore would fail. */
const LEAST: Readonly<Record<Engine, Record<string, number>>> = {
  postgres: { max_connections: 20, max_wal_senders: 10 },
  mysql: { max_connections: 20, max_allowed_packet: 64 * MB, max_prepared_stmt_count: 100 },
};
/** The bytes that a number without a unit counts, where that is not one. */
const UNITS: Readonly<Record<string, number>> = {
  shared_buffers: 8192,
  wal_buffers: 8192,
  work_mem: 1024,
  maintenance_work_mem: 1024,
  autovacuum_work_mem: 1024,
  max_wal_size: MB,
  min_wal_size: MB,
};
const LOG_SIZES = ["max_wal_size", "min_wal_size", "innodb_redo_log_capacity"];
const PRELOAD = "shared_preload_libraries";

export function parameterSetOf(spec: Spec): ParameterSet {
  const { engine } = spec;
  const given = givenIn(spec);
  const values: Values = new Map(given);
  if (engine === "postgres") addImplied(values, spec);
  const lines = [...values].map(([name, value]) => `${name} = ${literalOf(engine, value)}\n`).sort();
  const id = lines.length === 0 ? DEFAULTS : hash("sha256", lines.join("")).slice(0, 12);
  const fault = given.map(([name, value]) => faultOf(spec, name, value, values)).find(Boolean);
  if (fault) return { id, file: "", fault };

  // A pod with another limit, as during a change of size, judges this for itself.
  const [name, needed] = memoryFor(spec, values);
  const { megabytes } = sizeOf(spec);
  const excess = `${name} needs a memory limit of at least ${needed}Mi, and that is ${megabytes}Mi.`;
  return { id, file: `# ${id} ${needed}\n${lines.join("")}`, fault: needed > megabytes ? excess : undefined };
}

/** spec.parameters, with each name in one spelling. */
export function givenIn({ engine, parameters }: Pick<Spec, "engine" | "parameters">): [string, string][] {
  return Object.entries(parameters ?? {}).map(([name, value]) => [
    name.toLowerCase().replaceAll("-", "_"),
    engine === "mysql" ? plainly(String(value)) : String(value),
  ]);
}

function addImplied(values: Values, { extensions }: Spec): void {
  // By default, the reserve is what gives a small server fewer connections.
  if (values.has("max_connections")) values.set("superuser_reserved_connections", "5");
  if (extensions?.includes(STATEMENTS))
    values.set(PRELOAD, [...new Set([STATEMENTS, ...librariesIn(values.get(PRELOAD))])].join(","));
}

function librariesIn(list = ""): string[] {
  return list.split(",").flatMap((name) => name.trim() || []);
}

/** MySQL's SET knows fewer spellings than its option file. */
function plainly(value: string): string {
  if (/^(true|false)$/i.test(value)) return /^t/i.test(value) ? "ON" : "OFF";
  const [, digits, unit = ""] = /^(\d+) ?([KMGT])i?B?$/i.exec(value) ?? [];
  return digits ? String(BigInt(digits) * 1024n ** BigInt("KMGT".indexOf(unit.toUpperCase()) + 1)) : value;
}

/** On one line. MySQL reads its form alike in an option file and in SQL. */
function literalOf(engine: Engine, value: string): string {
  const text = value.replaceAll("\\", "\\\\").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  if (engine === "postgres") return `'${text.replaceAll("'", "''")}'`;
  return /^-?\d+(\.\d+)?$/.test(value) ? value : `"${text.replaceAll('"', '\\"')}"`;
}

/** NaN for any other spelling, such as one in hexadecimal, which the engine may take all the same. */
function amountOf(name: string, value: string): number {
  const [, number, unit] = /^\s*(-?(?:0|[1-9]\d*)(?:\.\d+)?)\s*([kMGT]?B)?\s*$/.exec(value) ?? [];
  return Number(number) * (unit ? 1024 ** "BkMGT".indexOf(unit.charAt(0)) : (UNITS[name] ?? 1));
}

function faultOf({ engine, storageGB }: Spec, name: string, value: string, values: Values): string | undefined {
  if (!/^[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)?$/.test(name)) return `${name} is not the name of a parameter.`;
  if (new RegExp(MANAGED[engine]).test(name)) return `${name} cannot be set, as the operator relies on it.`;
  if (/[^\P{Cc}\t\n\r]/u.test(value)) return `${name} has a control character.`;
  // Copied from the engine's own file, they would become part of the value, and a search_path would then find nothing.
  if (/^'([^']|'')*'$/.test(value)) return `${name} must be written without the single quotes around its value.`;
  if (name === PRELOAD)
    return librariesIn(values.get(name)).every((library) => /^[\w-]+$/.test(library))
      ? undefined
      : `${name} takes only the plain names of libraries in the image.`;
  if (values.get(name) !== value) return `${name} is given twice.`;
  const least = Object.hasOwn(LEAST[engine], name) ? LEAST[engine][name] : undefined;
  const isAmount = Object.hasOwn(UNITS, name) || [...LOG_SIZES, ...MYSQL_CACHES].includes(name);
  if (!least && !isAmount) return undefined;
  const amount = amountOf(name, value);
  if (Number.isNaN(amount)) return `${name} must be a number${least ? "" : ", or a size such as 64MB"}.`;
  if (least && amount < least) return `${name} must be at least ${least}.`;
  if (LOG_SIZES.includes(name) && amount > storageGB * 256 * MB)
    return `${name} may be at most a quarter of spec.storageGB.`;
  return undefined;
}

const MYSQL_CACHES = ["innodb_buffer_pool_size", "innodb_log_buffer_size", "key_buffer_size"];

/** The names that need the most, and how many MiB. A server starts with caches of any size, and is killed as they fill. */
function memoryFor(spec: Spec, values: Values): [string, number] {
  const need = (names: string[], limitFor: (megabytes: number) => number): [string, number] => {
    const given = names.filter((name) => values.has(name));
    const bytes = given.reduce((sum, name) => sum + Math.max(0, amountOf(name, values.get(name) ?? "")), 0);
    return [given.join(" with "), bytes > 0 ? Math.ceil(limitFor(bytes / MB)) : 0];
  };
  // InnoDB rounds its pool up to whole chunks.
  const inChunks = (megabytes: number): number => Math.ceil(megabytes / 128) * 128;
  if (spec.engine === "mysql") return need(MYSQL_CACHES, (megabytes) => inChunks(megabytes) / 0.8 + 256);
  const share = processShareOf(sizeOf(spec)) * 0.8;
  return ["work_mem", "maintenance_work_mem", "autovacuum_work_mem"]
    .map((name) => need([name], (megabytes) => megabytes / share))
    .reduce(
      (most, next) => (next[1] > most[1] ? next : most),
      need(["shared_buffers", "wal_buffers"], (megabytes) => megabytes / 0.6),
    );
}
