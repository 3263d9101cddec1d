// The database belongs to ADMIN_USER, and all that is in it to OWNER_ROLE, whose default privileges reach the two
// other roles. So a table made later needs no grant, and a user owns nothing that could go with them.
import type { TLSSocket } from "node:tls";
import pg from "pg";
import { tlsOptions } from "trimtab";
import type { Role } from "../database.ts";
import { LEDGER_SCHEMA, OWNER_ROLE } from "../names.ts";
import type { Dialect } from "./dialect.ts";
import { type Driver, type Login, type Session, SqlError } from "./session.ts";

const quote = pg.escapeIdentifier;
export const ROLE_GROUPS: Readonly<Record<Role, string>> = {
  readonly: "trimtab_readonly",
  readwrite: "trimtab_readwrite",
  admin: OWNER_ROLE,
};
const READERS = `${ROLE_GROUPS.readonly}, ${ROLE_GROUPS.readwrite}`;
const LARGE_OBJECT_MAKERS = "lo_creat(int), lo_create(oid), lo_from_bytea(oid, bytea)";
export const HIDE_LEDGER = `REVOKE ALL ON SCHEMA ${LEDGER_SCHEMA} FROM ${READERS}`;

// The server logs a failed statement, so the password travels as a value, and the error leaves its context behind.
const SET_PASSWORD = `DO $$ BEGIN
  EXECUTE format('ALTER ROLE %I LOGIN PASSWORD %L', current_setting('trimtab.name'), current_setting('trimtab.password'));
EXCEPTION WHEN OTHERS OR query_canceled THEN RAISE '%', SQLERRM USING ERRCODE = SQLSTATE; END $$`;

/**
 * PostgreSQL lets everybody call a new routine, and its default privileges cannot single out those that run as their
 * owner. Views and row security policies need readers to call some, so only those that may write are closed: the
 * VOLATILE ones, and those whose text leads to a call of one.
 */
const OPEN_DEFINER_ROUTINES = `WITH RECURSIVE reached (root, oid) AS (
  SELECT oid, oid FROM pg_proc
  WHERE prosecdef AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
    AND has_function_privilege('public', oid, 'EXECUTE') AND pg_has_role(proowner, 'USAGE')
    AND pg_has_role(proowner, '${OWNER_ROLE}', 'USAGE') AND NOT pg_is_other_temp_schema(pronamespace)
    AND oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype = 'e')
  UNION
  SELECT root, callee.oid FROM reached JOIN pg_proc caller USING (oid),
    regexp_matches(CASE WHEN caller.provolatile <> 'v' AND caller.prokind = 'f' THEN pg_get_functiondef(caller.oid) END,
      '(?:"((?:[^"]|"")+)"|([[:alnum:]_$]+))[[:space:]]*[(]', 'g') called,
    pg_proc callee WHERE callee.proname = coalesce(replace(called[1], '""', '"'), lower(called[2]))::name
      AND (callee.pronamespace <> 'pg_catalog'::regnamespace OR callee.proname ~ '^(nextval|setval|lowrite|lo_(creat|from|put|trunc|unlink))')
) SELECT DISTINCT root::regprocedure::text AS name FROM reached JOIN pg_proc USING (oid) WHERE provolatile = 'v' ORDER BY 1`;

export const postgres: Dialect = {
  engine: "postgres",
  driver,
  adminSettings: "SET search_path = pg_catalog; SET password_encryption = 'scram-sha-256'; SET lock_timeout = '10s'",
  sql: {
    createRecord: [
      "CREATE SCHEMA IF NOT EXISTS trimtab_operator",
      "CREATE TABLE IF NOT EXISTS trimtab_operator.record (name text PRIMARY KEY, value text NOT NULL)",
    ],
    putRecord: "INSERT INTO trimtab_operator.record VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2",
    removeRecord: "DELETE FROM trimtab_operator.record WHERE name = $1",
    size: "SELECT pg_database_size(oid) AS bytes FROM pg_database WHERE datname = $1",
    logins: "SELECT rolname AS name FROM pg_roles WHERE rolcanlogin",
  },

  async prepare({ admin, databaseName, enter }, exists): Promise<void> {
    const database = quote(databaseName);
    for (const group of Object.values(ROLE_GROUPS)) await createRole(admin, group);
    if (!exists) await admin.query(`CREATE DATABASE ${database} TEMPLATE template0 ENCODING 'UTF8'`);
    await using inside = await enter();
    await inside.run(
      `REVOKE ALL ON DATABASE ${database}, postgres, template1 FROM PUBLIC`,
      `GRANT CONNECT ON DATABASE ${database} TO ${READERS}`,
      `GRANT TEMPORARY ON DATABASE ${database} TO ${ROLE_GROUPS.readwrite}`,
      `GRANT ALL ON DATABASE ${database} TO ${OWNER_ROLE}`,
      "CREATE SCHEMA IF NOT EXISTS public",
      `ALTER SCHEMA public OWNER TO ${OWNER_ROLE}`,
      "REVOKE ALL ON SCHEMA public FROM PUBLIC",
      `GRANT USAGE ON SCHEMA public TO ${READERS}`,
      // Anyone could store large objects otherwise. Where ADMIN_USER is no superuser, these two only warn.
      `REVOKE EXECUTE ON FUNCTION ${LARGE_OBJECT_MAKERS} FROM PUBLIC`,
      `GRANT EXECUTE ON FUNCTION ${LARGE_OBJECT_MAKERS} TO ${ROLE_GROUPS.readwrite}, ${OWNER_ROLE}`,
      ...defaultPrivileges(OWNER_ROLE),
    );
    // A backup of format 1 makes the ledger's schema like any other.
    const ledgers = await inside.query("SELECT FROM pg_namespace WHERE nspname = $1", [LEDGER_SCHEMA]);
    if (ledgers.length > 0) await inside.query(HIDE_LEDGER);
  },

  async setAccount(server, { username, role, password }, newRole): Promise<void> {
    const { admin } = server;
    const user = quote(username);
    if (newRole) {
      await createRole(admin, username);
      await using inside = await server.enter();
      await strip(inside, username);
      await inside.run(
        `GRANT ${ROLE_GROUPS[role]} TO ${user}`,
        // An admin works as the owner. The defaults are for one who leaves that role, as some poolers make them.
        ...(role === "admin"
          ? [`ALTER ROLE ${user} SET role = ${OWNER_ROLE}`, ...defaultPrivileges(user)]
          : [`ALTER ROLE ${user} RESET role`]),
      );
    }
    await admin.query("SELECT set_config('trimtab.name', $1, false), set_config('trimtab.password', $2, false)", [
      username,
      password,
    ]);
    await admin.query(SET_PASSWORD);
  },

  async removeAccount(server, username): Promise<void> {
    if (!(await hasRole(server.admin, username))) return;
    await using inside = await server.enter();
    await strip(inside, username);
    const user = quote(username);
    await inside.run(`ALTER ROLE ${user} PASSWORD NULL`, ...defaultPrivileges(user, "REVOKE"));
    // Grants and row security policies for this user alone are part of the schema, so the role stays for their sake.
    const mentions = await inside.query("SELECT FROM pg_shdepend WHERE refobjid = $1::regrole LIMIT 1", [user]);
    if (mentions.length === 0) await inside.query(`DROP ROLE ${user}`);
  },

  async closeDefinerRoutines({ enter }): Promise<string[]> {
    await using inside = await enter();
    const routines = (await inside.query(OPEN_DEFINER_ROUTINES)).map(({ name }) => String(name));
    for (const routine of routines)
      await inside.query(`GRANT EXECUTE ON ROUTINE ${routine} TO ${ROLE_GROUPS.readwrite};
        REVOKE EXECUTE ON ROUTINE ${routine} FROM PUBLIC`);
    return routines;
  },
};

function driver({ route: { host, port, tls }, user, password, database = "postgres" }: Login): Driver {
  const client = new pg.Client({
    host,
    port,
    user,
    password,
    database,
    ssl: tls ? tlsOptions(tls.servername, tls) : false,
    application_name: "trimtab",
  });
  // The query that it breaks reports it.
  client.on("error", () => {});
  return {
    connect: () => client.connect(),
    query: async (sql, values) => (await client.query(sql, values && [...values])).rows ?? [],
    socket: () => client.connection.stream as Partial<TLSSocket>,
    destroy: () => client.connection.stream.destroy(),
    end: () => client.end(),
    // These classes are about the connection, other transactions, or the server's own state.
    isRefusal: (error) => error instanceof pg.DatabaseError && !/^(08|40|53|55P03|57P|58)/.test(error.code ?? "08"),
  };
}

function defaultPrivileges(creator: string, verb: "GRANT" | "REVOKE" = "GRANT"): string[] {
  return [
    ["USAGE ON SCHEMAS", READERS],
    ["SELECT ON TABLES", READERS],
    ["SELECT ON SEQUENCES", READERS],
    ["INSERT, UPDATE, DELETE ON TABLES", ROLE_GROUPS.readwrite],
    ["USAGE ON SEQUENCES", ROLE_GROUPS.readwrite],
  ].map(
    ([what, who]) =>
      `ALTER DEFAULT PRIVILEGES FOR ROLE ${creator} ${verb} ${what} ${verb === "GRANT" ? "TO" : "FROM"} ${who}`,
  );
}

async function hasRole(admin: Session, name: string): Promise<boolean> {
  return (await admin.query("SELECT FROM pg_roles WHERE rolname = $1", [name])).length > 0;
}

/** Membership is what lets RDS's master user act for a role, and end its sessions. */
async function createRole(admin: Session, name: string): Promise<void> {
  if (!(await hasRole(admin, name))) await admin.query(`CREATE ROLE ${quote(name)}`);
  await admin.query(`GRANT ${quote(name)} TO CURRENT_USER`);
}

/** Locks a user out, takes their role away, and hands what they own to the owner. */
async function strip(inside: Session, username: string): Promise<void> {
  const user = quote(username);
  await inside.run(`ALTER ROLE ${user} NOLOGIN`, `REVOKE ${Object.values(ROLE_GROUPS).join(", ")} FROM ${user}`);
  const end = "SELECT pg_terminate_backend(pid), pg_sleep(0.05) FROM pg_stat_activity WHERE usename = $1";
  for (let round = 1; (await inside.query(end, [username])).length > 0; round++)
    if (round === 100) throw new SqlError("Its sessions do not end.", false);
  await inside.query(`REASSIGN OWNED BY ${user} TO ${OWNER_ROLE}`);
}
