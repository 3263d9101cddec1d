import { setInterval, setTimeout as sleep } from "node:timers/promises";
import { LEDGER_SCHEMA } from "../names.ts";
import type { Account, Server } from "../sql/dialect.ts";
import { type Session, SqlError } from "../sql/session.ts";
import { MIGRATION_SETTINGS } from "../tuning/sessions.ts";
import type { File } from "./folder.ts";
import { LEDGERS } from "./ledger.ts";
import { type LedgerEntry, type Plan, plan } from "./plan.ts";
import type { Statement } from "./statements.ts";

const LOCK_ATTEMPTS = 20;

/**
 * Runs each migration that is due in a session of its own, so that none inherits another's settings.
 * Undefined if another session holds the lock, such as one whose operator was killed.
 */
export async function migrate(server: Server, migrator: Account, files: readonly File[]): Promise<Plan | undefined> {
  for (;;) {
    await using session = await lock(server, migrator);
    if (!session) return undefined;
    await session.query(MIGRATION_SETTINGS[server.dialect.engine]);
    await LEDGERS[server.dialect.engine].create(session);
    const ledger = await session.query(`SELECT name, checksum, state, error FROM ${LEDGER_SCHEMA}.migrations`);
    const step = plan(files, ledger as unknown as LedgerEntry[]);
    if (!step.next) return step;
    await apply(server, session, step.next);
  }
}

async function lock(server: Server, migrator: Account): Promise<Session | undefined> {
  const { limitMigrator, lockedOut } = LEDGERS[server.dialect.engine];
  if (!(await limitMigrator(server.admin))) return undefined;
  // The session before this one may still be closing.
  for (let attempt = 1; attempt <= LOCK_ATTEMPTS; attempt++) {
    try {
      return await server.enter(migrator);
    } catch (error) {
      if (!(error instanceof SqlError && lockedOut.test(error.message))) throw error;
      await sleep(50);
    }
  }
  return undefined;
}

/**
 * The start is the first thing that the transaction writes. So whatever commits a part of the file, be it MySQL's DDL
 * or a COMMIT in it, commits that row too, and a migration without a row has left no trace.
 */
async function apply(server: Server, session: Session, { name, checksum, script }: File): Promise<void> {
  const { statements, transaction } = script();
  const ledger = LEDGERS[server.dialect.engine];
  const record = (state: LedgerEntry["state"], error = ""): Promise<unknown> =>
    session.query(ledger.putLedger, [name, checksum, state, error]);
  if (transaction && (await ledger.canRollBack(session))) await session.query("BEGIN");
  await record("started");
  let place = "";
  try {
    await whileAlive(server, async (alive) => {
      for (const batch of batchesOf(statements)) {
        place = batch.length === 1 ? `line ${batch[0]?.line}: ` : "";
        await session.query(batch.map(({ sql }) => sql).join(";"), undefined, alive);
      }
      place = "";
      await record("done");
      await session.query("COMMIT", undefined, alive);
    });
  } catch (error) {
    if (!(error instanceof SqlError && error.refused)) throw error;
    await session.query("ROLLBACK");
    const started = await session.query(`SELECT 1 FROM ${LEDGER_SCHEMA}.migrations WHERE state = 'started'`);
    await record(started.length > 0 ? "started" : "failed", place + error.message);
  }
}

function* batchesOf(statements: readonly Statement[]): Generator<Statement[]> {
  let batch: Statement[] = [];
  for (const statement of statements) {
    batch.push(statement);
    if (statement.continues) continue;
    yield batch;
    batch = [];
  }
}

/** A migration may be silent for long, so another session tells whether the server is still there. */
async function whileAlive({ admin }: Server, work: (alive: AbortSignal) => Promise<void>): Promise<void> {
  const alive = new AbortController();
  const ended = new AbortController();
  const watching = (async (): Promise<void> => {
    for await (const _ of setInterval(10_000, undefined, { signal: ended.signal })) await admin.query("SELECT 1");
  })().catch(() => alive.abort());
  try {
    await work(alive.signal);
  } finally {
    ended.abort();
    await watching;
  }
}
