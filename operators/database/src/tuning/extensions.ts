// Creates the extensions of spec.extensions. None is ever dropped or updated, as data may depend on it.
import pg from "pg";
import { OWNER_ROLE } from "../names.ts";
import type { Note, Run } from "../provider.ts";
import type { Server } from "../sql/dialect.ts";
import type { ServerRecord } from "../sql/record.ts";
import { type Session, SqlError } from "../sql/session.ts";
import { UNSAFE_EXTENSIONS } from "./managed.ts";
import { STATEMENTS } from "./parameters.ts";

const CONDITION = "ExtensionsInstalled";
const WORKSHOP = "trimtab_new_extension";
/** A script may load much data, as that of PostGIS does. */
const TIME_LIMIT = 600_000;

const AVAILABLE = `SELECT installed_version IS NOT NULL AS installed, trusted OR NOT superuser AS trusted, relocatable,
  schema, coalesce(requires, '{}')::text[] AS requires, current_setting('is_superuser') = 'on' AS mighty
FROM pg_available_extensions JOIN pg_available_extension_versions USING (name) WHERE name = $1 AND version = default_version`;

/** Returns what is not as the spec says. */
export async function syncExtensions(
  { database, ctx }: Run,
  server: Server,
  record: ServerRecord,
): Promise<Note | undefined> {
  const { engine, extensions = [] } = database.spec;
  if (!extensions.includes(STATEMENTS) && record.get("statistics")) {
    await server.admin.query(`REVOKE pg_read_all_stats FROM ${OWNER_ROLE}`);
    await record.remove("statistics");
  }
  if (engine !== "postgres" || extensions.length === 0) {
    ctx.removeCondition(CONDITION);
    return undefined;
  }
  await using inside = await server.enter();
  const faults: string[] = [];
  for (const name of extensions) {
    try {
      await create(inside, name);
      if (name === STATEMENTS && !record.get("statistics")) await shareStatistics(inside, record);
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      // If the session goes on, the fault is this extension's, also when it is the server's own, as a missing library is.
      await inside.query("ROLLBACK").catch(() => Promise.reject(error));
      faults.push(`${name}: ${error.message.replace(/\.?$/, ".")}`);
    }
  }

  const isLoaded = async (): Promise<boolean> =>
    (await inside.query("SELECT FROM pg_settings WHERE name = $1", [`${STATEMENTS}.max`])).length > 0;
  let note: Note | undefined;
  if (faults.length > 0) note = { reason: "ExtensionFailed", message: faults.join(" ") };
  else if (extensions.includes(STATEMENTS) && !(await isLoaded()))
    note = {
      reason: "LibraryNotLoaded",
      message: `${STATEMENTS} works once the server has restarted with its library.`,
    };
  ctx.condition(CONDITION, !note, note?.reason ?? "Installed", note?.message);
  return note;
}

/** CASCADE would also create what is refused. */
async function create(inside: Session, name: string, dependents: readonly string[] = []): Promise<void> {
  const subject = dependents.length > 0 ? `It needs ${name}, which` : "It";
  const [found] = await inside.query(AVAILABLE, [name]);
  if (found?.installed || dependents.includes(name)) return;
  if (!found) throw new SqlError(`${subject} is not among the server's extensions`, true);
  if (new RegExp(UNSAFE_EXTENSIONS).test(name)) throw new SqlError(`${subject} reaches beyond the database`, true);
  for (const required of found.requires as string[]) await create(inside, required, [...dependents, name]);

  const extension = `EXTENSION ${pg.escapeIdentifier(name)}`;
  const plain = `CREATE ${extension}${found.schema ? "" : " SCHEMA public"}`;
  // A superuser's script is kept away from public, where an admin may have left functions for it to call.
  const apart = `CREATE SCHEMA ${WORKSHOP}; CREATE ${extension} SCHEMA ${WORKSHOP};
    ALTER ${extension} SET SCHEMA public; DROP SCHEMA ${WORKSHOP}`;
  // An admin can then update or drop it, as one of their own.
  const owned = `SET LOCAL ROLE ${OWNER_ROLE}; ${plain}`;
  const statements = found.trusted ? owned : found.mighty && found.relocatable ? apart : plain;
  await inside.query(`BEGIN; ${statements}; COMMIT`, undefined, AbortSignal.timeout(TIME_LIMIT));
}

/** Without this role, admins would see the text of no other user's statements. */
async function shareStatistics(session: Session, record: ServerRecord): Promise<void> {
  await session.query(`GRANT pg_read_all_stats TO ${OWNER_ROLE}`);
  const resets = await session.query(
    `SELECT objid::regprocedure::text AS name FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid
    JOIN pg_proc ON pg_proc.oid = objid WHERE classid = 'pg_proc'::regclass AND deptype = 'e' AND extname = $1 AND proname = $2
    AND has_function_privilege(objid, 'EXECUTE WITH GRANT OPTION')`,
    [STATEMENTS, `${STATEMENTS}_reset`],
  );
  for (const { name } of resets) await session.query(`GRANT EXECUTE ON FUNCTION ${name} TO ${OWNER_ROLE}`);
  await record.put("statistics", true);
}
