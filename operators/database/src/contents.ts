// What is inside a running server, in the order that it must come: the database, a restore, users, migrations.
import { ConnectionError } from "trimtab";
import { dropArchiveSlot } from "./archive/slot.ts";
import { wantsArchive, wantsRecovery } from "./archive/wanted.ts";
import { reopen } from "./backup/fence.ts";
import { restoredNote } from "./backup/restored.ts";
import { listOf } from "./backup/task.ts";
import { runMigrations } from "./migrations/run.ts";
import type { Instance, Note, Provider, Route, Run } from "./provider.ts";
import { migratorOf, syncAccounts } from "./sql/accounts.ts";
import type { Account, Server } from "./sql/dialect.ts";
import { readRecord, type ServerRecord } from "./sql/record.ts";
import { openServer } from "./sql/server.ts";
import { SqlError } from "./sql/session.ts";
import { syncExtensions } from "./tuning/extensions.ts";
import { type Users, userSecretOf } from "./users.ts";

type Progress = Pick<Instance, "pending" | "refused">;

interface Contents extends Progress {
  /** Absent until the database holds its data. The accounts that work with the passwords in their Secrets. */
  readonly working?: readonly Account[];
}

interface Setting {
  readonly provider: Provider;
  readonly instance: Instance;
  readonly password: string;
  readonly users: Users;
}

export async function syncContents(run: Run, setting: Setting): Promise<Contents> {
  if (!setting.instance.route) return {};
  if (run.ctx.plan) return asLastSeen(run, setting.users);
  try {
    return await syncThrough(await setting.instance.route(), run, setting);
  } catch (error) {
    if (!(error instanceof SqlError || error instanceof ConnectionError)) throw error;
    run.ctx.requeueAfter("5s");
    return { pending: { reason: "ServerError", message: `The database server: ${error.message}` } };
  }
}

/** A plan cannot look into the server, so it goes by the status. */
function asLastSeen({ database: { status }, ctx }: Run, { accounts }: Users): Contents {
  ctx.plan?.leaveOut("What happens inside the server: its users, privileges and limits, restores and migrations.");
  if (!status?.users) return {};
  const made = new Set(status.users.map(({ username }) => username));
  return {
    working: accounts.filter((each): each is Account => each.password !== undefined && made.has(each.username)),
  };
}

async function syncThrough(route: Route, run: Run, setting: Setting): Promise<Contents> {
  const { database, ctx } = run;
  const { password, users } = setting;
  await using server = await openServer(database.spec, route, password, ctx.signal);
  const record = await readRecord(server);
  const unready = await prepare(run, setting, server, record);
  if (unready) return unready;

  await reopen(database.spec.engine, server, record);
  if (database.spec.engine === "postgres" && !wantsArchive(database.spec)) await dropArchiveSlot(server);
  const migrator = migratorOf(password);
  const failures = await syncAccounts(server, record, [...users.accounts, migrator], password);
  const working = users.accounts.filter(
    (account): account is Account => account.password !== undefined && !failures.has(account.username),
  );
  ctx.status.users = users.accounts
    .filter(({ username }) => record.get(`user:${username}`)?.fingerprint)
    .map(({ username }) => ({ username, secret: userSecretOf(database, username) }));
  const message = [...failures].map(([username, error]) => `User ${username}: ${error}`).join(" ");
  const lacking = await syncExtensions(run, server, record);

  const migrated = await runMigrations(run, server, migrator);
  const closed = await server.dialect.closeDefinerRoutines(server);
  if (closed.length > 0)
    ctx.event(
      "RoutinesClosed",
      `readonly users can no longer call these SECURITY DEFINER routines: ${listOf(closed)}. To allow it, grant EXECUTE to trimtab_readonly.`,
    );
  // Coarse, or every run would have a status to write.
  ctx.status.storageUsed = `${Math.ceil(((await sizeOf(server)) ?? 0) / 2 ** 20)}Mi`;
  const pending = failures.size > 0 ? { reason: "UserFailed", message } : (migrated.pending ?? lacking);
  return { ...migrated, working, pending };
}

/** Returns nothing once the database is there, with its data. */
async function prepare(
  run: Run,
  { provider, instance }: Setting,
  server: Server,
  record: ServerRecord,
): Promise<Progress | undefined> {
  const { ctx } = run;
  const { engine, databaseName: name, restoreFrom } = run.database.spec;
  const exists = (await sizeOf(server)) !== undefined;
  // Only a database that the operator is about to create is ever restored into.
  let state = record.get("database") ?? {
    name,
    origin: restoreFrom && !exists ? "restoring" : "created",
    prepared: false,
  };
  if (state.name !== name)
    return refusal(
      "OtherDatabase",
      `This server holds the database "${state.name}". Make the Database with that name.`,
    );
  // An archive is replayed before the server's first start, or never. A dump must not stand in for it.
  if (state.origin === "restoring" && wantsRecovery(run.database.spec)) {
    const message =
      "An archive is restored only into new volumes. Delete this Database and its claims and make it again, or name a dump in spec.restoreFrom, without a time.";
    ctx.condition("Restored", false, "NotRecovered", message);
    return refusal("NotRecovered", message);
  }
  if (state.prepared && !exists && state.origin !== "restoring")
    return refusal("DatabaseDropped", `The database "${name}" has been dropped. Restore a backup into a new Database.`);
  if (!state.prepared) {
    await record.put("database", state);
    await server.dialect.prepare(server, exists);
    state = { ...state, prepared: true };
    await record.put("database", state);
  }

  // Such a server can hold no part of a backup.
  if (state.origin === "restoring" && !restoreFrom && instance.restored === false) {
    state = { ...state, origin: "created" };
    await record.put("database", state);
  }
  if (state.origin === "restoring") {
    if (!restoreFrom)
      return refusal(
        "RestoreAbandoned",
        "A restore has begun. Set spec.restoreFrom again to finish it. To start empty, delete the Database and its claims.",
      );
    const pending = await provider.restore(run);
    if (pending) {
      ctx.condition("Restored", false, pending.reason, pending.message);
      return { pending };
    }
    await record.reload();
    // It would grant again what had been revoked in the original.
    if (!record.get("backup")?.hasPrivileges) await server.dialect.prepare(server, true);
    state = { ...state, origin: "restored" };
    await record.put("database", state);
  }
  if (!restoreFrom) ctx.removeCondition("Restored");
  else if (state.origin === "restored" || instance.restored) {
    const { reason, message } = restoredNote(engine, record.get("backup"));
    ctx.condition("Restored", true, reason, message);
  } else
    ctx.condition("Restored", false, "DataExists", "The database was there first, so spec.restoreFrom is ignored.");
  return undefined;
}

async function sizeOf({ admin, dialect, databaseName }: Server): Promise<number | undefined> {
  const [row] = await admin.query(dialect.sql.size, [databaseName]);
  return row && Number(row.bytes);
}

function refusal(reason: string, message: string): { refused: Note } {
  return { refused: { reason, message } };
}
