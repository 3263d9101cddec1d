// What the engine container runs. Nothing that a user wrote is in these texts: it arrives in variables.
import { RECOVERY_SCRIPT } from "../archive/recovery-script.ts";
import type { Engine } from "../database.ts";
import { ADMIN_USER, LEDGER_SCHEMA } from "../names.ts";
import { MYSQL_ROOT_SESSION } from "../tuning/sessions.ts";
import { CLOSE_MYSQL, CLOSE_POSTGRES } from "./fence.ts";
import { DUMP_POSTGRES, MANAGED_USERS, PG_DUMPED } from "./postgres-dump.ts";
import { DUMPED, type Dump, type Load, PIPE, type Task } from "./task.ts";

/** Each engine defines the functions that the steps below call. `ask` runs its input outside the database. */
const FUNCTIONS: Readonly<Record<Engine, string>> = {
  postgres: `
export PGDATABASE="$DB_NAME" PGCONNECT_TIMEOUT=30 PGCLIENTENCODING=UTF8
export PGOPTIONS='-c search_path=pg_catalog -c statement_timeout=0 -c idle_in_transaction_session_timeout=0'
sql() { psql --no-psqlrc --no-password -qAt --set=ON_ERROR_STOP=1 --set=VERBOSITY=terse "$@"; }
ask() { sql --dbname=postgres --set=name="$DB_NAME"; }
others() {
  ask <<'SQL'
SELECT datname FROM pg_database WHERE datname NOT IN (:'name', 'postgres', 'template0', 'template1')
SQL
}
close() {
  ask >/dev/null <<'SQL'${CLOSE_POSTGRES}
SQL
}
dump() {
  users=$(
    ask <<'SQL'${MANAGED_USERS}
SQL
  )
  sql --set=users="$users" <<'SQL'${DUMP_POSTGRES}
SQL
  [ -e ${PG_DUMPED} ]
}
load() { ask >/dev/null; }`,

  mysql: `
export MYSQL_PWD="$DB_PASSWORD"
ask() {
  mysql --no-defaults --protocol=tcp --host="$DB_HOST" --port="$DB_PORT" --user=${ADMIN_USER} --get-server-public-key \\
    \${DB_CA_FILE:+--ssl-mode=VERIFY_IDENTITY --ssl-ca="$DB_CA_FILE"} \\
    --default-character-set=utf8mb4 --max-allowed-packet=1G --connect-timeout=30 \\
    --batch --raw --skip-column-names --binary-mode --init-command="${MYSQL_ROOT_SESSION}" "$@"
}
others() {
  ask --database="$DB_NAME" <<'SQL'
SELECT schema_name FROM information_schema.schemata WHERE schema_name NOT IN
  (DATABASE(), '${LEDGER_SCHEMA}', 'trimtab_operator', 'mysql', 'sys', 'information_schema', 'performance_schema')
SQL
}
close() {
  ask <<'SQL'${CLOSE_MYSQL}
SQL
  while :; do
    left=$(echo "SELECT id FROM information_schema.processlist WHERE command <> 'Daemon' AND user NOT IN
      (SELECT user FROM mysql.global_grants WHERE priv = 'CONNECTION_ADMIN')" | ask)
    [ -n "$left" ] || break
    sleep 1
  done
}
# The store container writes the dump.
dump() { :; }
load() { ask --comments >/dev/null; }`,
};

/** JSON that PostgreSQL wrote, as in a point-in-time recovery, has spaces where the operator's has none. */
const COMMON = `
fail() { echo "$1" >&2; exit 1; }
read_state() { state=$(echo "SELECT replace(value, ' ', '') FROM trimtab_operator.record WHERE name = 'database'" | ask); }
mkfifo ${PIPE}`;

const OPEN_FOR_DUMP = `
exec 3>${PIPE}
read_state
case "$state" in *'"origin":"created"'* | *'"origin":"restored"'*) ;; *) fail "The database does not hold its data yet." ;; esac`;

const DUMP = `
dump >&3
: >${DUMPED}`;

const STEPS: Readonly<Record<(Dump | Load)["do"], string>> = {
  backup: OPEN_FOR_DUMP + DUMP,
  final: `${OPEN_FOR_DUMP}
unsaved=$(others)
[ -z "$unsaved" ] || fail "The server holds databases that a backup leaves out: $unsaved"
close${DUMP}`,
  restore: `
exec 3<${PIPE}
read -r _ <&3
read_state
case "$state" in *'"origin":"restoring"'*) ;; *) fail "The database has been in use, so nothing is restored over it." ;; esac
load <&3`,
};

export function engineScript({ engine, do: step }: Pick<Task, "engine" | "do">): string {
  if (step === "recover") return RECOVERY_SCRIPT;
  return `set -eu${FUNCTIONS[engine]}${COMMON}${STEPS[step]}\n`;
}
