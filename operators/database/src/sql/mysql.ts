import { randomBytes } from "node:crypto";
import { createConnection } from "node:net";
import type { TLSSocket } from "node:tls";
import { promisify } from "node:util";
import mysql2 from "mysql2";
import type { Role } from "../database.ts";
import { grantPatternOf, LEDGER_SCHEMA } from "../names.ts";
import { MYSQL_SESSION } from "../tuning/sessions.ts";
import type { Dialect } from "./dialect.ts";
import type { Driver, Login, Row, Session } from "./session.ts";

const READ = "SELECT, SHOW VIEW";
const WRITE = `${READ}, INSERT, UPDATE, DELETE, EXECUTE, LOCK TABLES, CREATE TEMPORARY TABLES`;
/** Spelled out, as RDS's master user cannot grant ALL. */
export const ROLE_PRIVILEGES: Readonly<Record<Role, string>> = {
  readonly: READ,
  readwrite: WRITE,
  admin: `${WRITE}, CREATE, DROP, ALTER, INDEX, REFERENCES, CREATE VIEW, CREATE ROUTINE, ALTER ROUTINE, EVENT, TRIGGER`,
};

/** About other transactions or the server's own state: a deadlock, a lock's time-out, a shutdown, read-only mode. */
const PASSING_ERRORS = new Set([1213, 1205, 1053, 1290, 1040]);

const identifier = (name: string): string => mysql2.escapeId(name, true);
const accountOf = (username: string): string => `${mysql2.escape(username)}@'%'`;

export const mysql: Dialect = {
  engine: "mysql",
  driver,
  // The driver's escaping needs backslashes to escape.
  adminSettings: `SET ${MYSQL_SESSION}, sql_mode = 'STRICT_ALL_TABLES', information_schema_stats_expiry = 0, lock_wait_timeout = 10`,
  sql: {
    createRecord: [
      "CREATE DATABASE IF NOT EXISTS trimtab_operator CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
      "CREATE TABLE IF NOT EXISTS trimtab_operator.record (name varchar(255) PRIMARY KEY, value text NOT NULL)",
    ],
    putRecord: "REPLACE INTO trimtab_operator.record VALUES (?, ?)",
    removeRecord: "DELETE FROM trimtab_operator.record WHERE name = ?",
    size: `SELECT (SELECT sum(data_length + index_length) FROM information_schema.tables WHERE table_schema = schema_name)
      AS bytes FROM information_schema.schemata WHERE schema_name = ?`,
    logins: "SELECT user AS name FROM mysql.user WHERE host = '%' AND account_locked = 'N'",
  },

  prepare: ({ admin, databaseName }) =>
    admin.run(
      `CREATE DATABASE IF NOT EXISTS ${identifier(databaseName)} CHARACTER SET utf8mb4`,
      `CREATE DATABASE IF NOT EXISTS ${LEDGER_SCHEMA} CHARACTER SET utf8mb4 COLLATE utf8mb4_bin`,
      `CREATE TABLE IF NOT EXISTS ${LEDGER_SCHEMA}.migrations (name varchar(253) PRIMARY KEY, checksum char(64) NOT NULL,
        state varchar(16) NOT NULL, error text NOT NULL, changed_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP)`,
    ),

  async setAccount({ admin, databaseName }, { username, role, password }, newRole): Promise<void> {
    const account = accountOf(username);
    if (newRole) {
      const [{ literal } = {}] = await admin.query("SELECT @@partial_revokes AS literal");
      const pattern = literal ? databaseName : grantPatternOf(databaseName);
      await lockOut(admin, username);
      await admin.run(
        `REVOKE ALL PRIVILEGES, GRANT OPTION FROM ${account}`,
        `GRANT ${ROLE_PRIVILEGES[role]} ON ${identifier(pattern)}.* TO ${account}`,
        ...(role === "admin" ? [`GRANT SELECT, INSERT, UPDATE, DELETE ON ${LEDGER_SCHEMA}.* TO ${account}`] : []),
      );
    }
    await admin.query(`ALTER USER ${account} IDENTIFIED BY ${mysql2.escape(password)} ACCOUNT UNLOCK`);
  },

  // The account stays, with its grants, because the views, triggers and routines that it defined run under them.
  removeAccount: ({ admin }, username) => lockOut(admin, username),

  // A readonly user can call no routine.
  closeDefinerRoutines: async () => [],
};

function driver({ route: { host, port, tls }, user, password, database }: Login): Driver {
  const connection = mysql2.createConnection({
    // The driver checks the certificate against the host, which need not be where the route leads.
    host: tls?.servername ?? host,
    stream: () => createConnection({ host, port, noDelay: true, keepAlive: true }),
    user,
    password,
    database,
    ssl: tls && { ca: tls.ca, verifyIdentity: true },
    allowPublicKeyRetrieval: !tls,
    charset: "utf8mb4",
    multipleStatements: true,
    // Or a migration could ask for the operator's files.
    flags: ["-LOCAL_FILES"],
  });
  // The query that it breaks reports it.
  connection.on("error", () => {});
  return {
    connect: promisify(connection.connect.bind(connection)),
    async query(sql, values): Promise<Row[]> {
      const [rows] = await (values ? connection.promise().execute(sql, [...values]) : connection.promise().query(sql));
      return Array.isArray(rows) ? (rows as Row[]) : [];
    },
    socket: () => (connection as unknown as { stream: Partial<TLSSocket> }).stream,
    destroy: () => connection.destroy(),
    end: () => connection.promise().end(),
    isRefusal(error): boolean {
      const { sqlState, errno } = error as mysql2.QueryError;
      return Boolean(sqlState) && !PASSING_ERRORS.has(errno ?? 0);
    },
  };
}

/** Leaves an account that nobody can use, with no session. */
async function lockOut(admin: Session, username: string): Promise<void> {
  const locked = `${accountOf(username)} IDENTIFIED BY '${randomBytes(16).toString("hex")}aA_1' ACCOUNT LOCK`;
  await admin.run(`CREATE USER IF NOT EXISTS ${locked}`, `ALTER USER ${locked}`);
  const sessions = await admin.query("SELECT id AS id, user AS user FROM information_schema.processlist");
  for (const { id } of sessions.filter(({ user }) => user === username)) {
    // RDS lets its master user end others' sessions through a procedure alone.
    await admin.query(`KILL ${Number(id)}`).catch(async () => {
      const left = await admin.query(`SELECT 1 FROM information_schema.processlist WHERE id = ${Number(id)}`);
      if (left.length > 0) await admin.query(`CALL mysql.rds_kill(${Number(id)})`);
    });
  }
}
