// The archiver's connections to the primary, which libpq's variables describe.
import { readFileSync } from "node:fs";
import pg from "pg";
import { tlsOptions } from "trimtab";
import type { Primary } from "../decide.ts";
import { historyNameOf } from "../layout.ts";
import { ARCHIVE_SLOT } from "../slot.ts";
import { formatPosition, lineageOf, parseHistory, parsePosition } from "../timelines.ts";

/** No name in synchronous_standby_names is like these, so the archiver never acknowledges a commit. */
const NAMES = { sql: "trimtab_archiver", wal: "trimtab_archiver_wal", base: "trimtab_archiver_base" } as const;
const TIMEOUT_MS = 8000;

/** The server's fault, as opposed to the store's. */
export class ServerFailure extends Error {
  readonly code: string | undefined;

  constructor(cause: Error) {
    super(cause.message || String(cause), { cause });
    this.code = cause instanceof pg.DatabaseError ? cause.code : undefined;
  }
}

export function blameServer(error: Error): never {
  throw new ServerFailure(error);
}

export type Connection = pg.Client & Disposable;

export async function connect(purpose: keyof typeof NAMES): Promise<Connection> {
  const { PGHOST = "", PGSSLROOTCERT } = process.env;
  const client = new pg.Client({
    database: "postgres",
    application_name: NAMES[purpose],
    // Read each time, as the authority rotates.
    ssl: PGSSLROOTCERT ? tlsOptions(PGHOST, { ca: readFileSync(PGSSLROOTCERT, "utf8") }) : false,
    options: "-c search_path=pg_catalog -c synchronous_commit=on -c statement_timeout=0",
    connectionTimeoutMillis: TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    ...{ sql: { query_timeout: TIMEOUT_MS }, wal: { replication: "true" }, base: { replication: "database" } }[purpose],
  });
  // The query that it breaks reports it.
  client.on("error", () => {});
  await client.connect().catch(blameServer);
  return Object.assign(client, { [Symbol.dispose]: () => void client.end() });
}

export async function ask(client: pg.Client, sql: string, ...values: string[]): Promise<Record<string, string>> {
  return (await client.query(sql, values).catch(blameServer)).rows[0] ?? {};
}

/** Whole milliseconds, rounded down. */
export const NOW = "floor(extract(epoch FROM clock_timestamp()) * 1000)";

export interface Mark {
  readonly time: number;
  /** At or after the end of its commit. */
  readonly position: number;
}

/**
 * Commits a transaction that changes nothing. A recovery can stop only at a commit, so this lets it stop at any moment
 * of an idle database. It waits for a standby as others do, which proves that no newer primary has taken commits.
 */
export async function mark(client: pg.Client): Promise<Mark> {
  const { time } = await ask(client, `SELECT ${NOW} AS time, pg_logical_emit_message(true, 'trimtab', '')`);
  const { position = "" } = await ask(client, "SELECT pg_current_wal_flush_lsn() AS position");
  return { time: Number(time), position: parsePosition(position) };
}

export interface Source extends Primary {
  readonly major: number;
  readonly segmentBytes: number;
}

/** Ends the sessions of earlier attempts, whose commits may wait for ever, and sees that there is a slot. */
export async function takeOver(client: pg.Client): Promise<Source> {
  const earlier = "pg_stat_activity WHERE application_name = $1 AND usename = current_user AND pid <> pg_backend_pid()";
  await ask(client, `SELECT pg_terminate_backend(pid) FROM ${earlier}`, NAMES.sql);
  const { position } = await mark(client);
  await renewSlot(client);
  const facts = await ask(
    client,
    `SELECT system_identifier, bytes_per_wal_segment, pg_walfile_name(pg_current_wal_lsn()) AS file,
      current_setting('server_version_num')::int / 10000 AS major FROM pg_control_system(), pg_control_init()`,
  );
  const timeline = Number.parseInt(facts.file?.slice(0, 8) ?? "", 16);
  const history = `pg_wal/${historyNameOf(timeline)}`;
  const { text = "" } = timeline > 1 ? await ask(client, "SELECT pg_read_file($1) AS text", history) : {};
  return {
    systemId: String(facts.system_identifier),
    major: Number(facts.major),
    segmentBytes: Number(facts.bytes_per_wal_segment),
    lineage: lineageOf(timeline, parseHistory(text)),
    position,
  };
}

/** One that has passed its limit keeps nothing any more. */
async function renewSlot(client: pg.Client): Promise<void> {
  const slot = `pg_replication_slots WHERE slot_name = '${ARCHIVE_SLOT}'`;
  await ask(
    client,
    `SELECT pg_drop_replication_slot(slot_name) FROM ${slot} AND coalesce(wal_status, 'lost') = 'lost'`,
  );
  await ask(
    client,
    `SELECT pg_create_physical_replication_slot('${ARCHIVE_SLOT}', true) WHERE NOT EXISTS (SELECT FROM ${slot})`,
  );
}

/** Lets the server drop the WAL before this position. The stream itself holds no slot: see `WalStream`. */
export async function release(client: pg.Client, position: number): Promise<void> {
  const behind = `pg_replication_slots WHERE slot_name = '${ARCHIVE_SLOT}' AND restart_lsn < $1 AND wal_status <> 'lost'`;
  const { moved } = await ask(
    client,
    `SELECT pg_replication_slot_advance(slot_name, $1) AS moved FROM ${behind}`,
    formatPosition(position),
  );
  if (!moved) await renewSlot(client);
}

interface Listener {
  /** The bytes are the driver's, and last only for the call. */
  data(bytes: Buffer): void;
  row?(values: readonly string[]): void;
  end(failure?: ServerFailure): void;
}

/** Runs a command of the replication protocol, whose answer is a stream. */
export function copyOut(client: pg.Client, command: string, listener: Listener): void {
  client.query({
    submit: (connection: pg.Connection) => connection.query(command),
    handleCopyData: ({ chunk }: { chunk: Buffer }) => listener.data(chunk),
    handleDataRow: ({ fields }: { fields: string[] }) => listener.row?.(fields),
    handleError: (error: Error) => listener.end(new ServerFailure(error)),
    handleReadyForQuery: () => listener.end(),
    handleRowDescription(): void {},
    handleCommandComplete(): void {},
  });
}
