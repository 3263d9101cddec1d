// What the engine container of a recovery runs. Nothing that a user wrote is in this text: it arrives in variables.
import { ADMIN_USER } from "../names.ts";

/** Files in the folder that both containers have as their working directory. Each appears by a rename. */
export const SIGNS = {
  /** Lines: the folder with the base backup, the timeline, the target, the moment. Blank if the data is there already. */
  plan: "plan",
  /** The name of a WAL file, and then its content, which is empty if there is no such file. */
  wanted: "wanted",
  answer: "answer",
  storeFailed: "store-failed",
  /** The engine container's exit code. */
  ended: "ended",
} as const;

/** An exit code above 125 ends the recovery. Any other failure would be taken for the end of the WAL. */
const FETCH = `
echo "$1" > "$SHARED/asking" && mv "$SHARED/asking" "$SHARED/${SIGNS.wanted}" || exit 255
until [ -e "$SHARED/${SIGNS.answer}" ]; do [ -e "$SHARED/${SIGNS.storeFailed}" ] && exit 255; sleep 0.01; done
[ -s "$SHARED/${SIGNS.answer}" ] || { rm "$SHARED/${SIGNS.answer}"; exit 1; }
mv "$SHARED/${SIGNS.answer}" "$2" || exit 255`;

/** Makes the copy a Database of its own. The operator gives the spec's users their passwords, and removes the others. */
const DETACH = String.raw`
SET log_min_error_statement = panic;
SELECT value::jsonb ->> 'name' AS old FROM trimtab_operator.record WHERE name = 'database' \gset
BEGIN;
SELECT format('ALTER DATABASE %I RENAME TO %I', :'old', :'name') WHERE :'old' <> :'name' \gexec
UPDATE pg_authid SET rolpassword = NULL;
SELECT format('ALTER ROLE %I PASSWORD %L', current_user, convert_from('\x$password', 'UTF8')) \gexec
UPDATE pg_subscription SET subenabled = false;
UPDATE trimtab_operator.record SET value = value::jsonb - 'fingerprint' WHERE name LIKE 'user:%';
DELETE FROM trimtab_operator.record WHERE name IN ('database', 'backup');
INSERT INTO trimtab_operator.record VALUES
  ('database', jsonb_build_object('name', :'name', 'origin', 'restored', 'prepared', true)),
  ('backup', jsonb_build_object('hasPrivileges', true, 'brokenViews', '[]'::jsonb, 'moment', :'moment'));
COMMIT;`;

const HAS_DATABASE = `SELECT FROM trimtab_operator.record JOIN pg_database ON datname = value::jsonb ->> 'name'
  WHERE name = 'database' AND value::jsonb ->> 'origin' <> 'restoring' AND value::jsonb -> 'prepared' = 'true'`;

export const RECOVERY_SCRIPT = String.raw`set -eu
umask 077
export SHARED="$PWD"
password=$(printf %s "$PGPASSWORD" | od -An -v -tx1 | tr -d ' \n')
unset PGPASSWORD PGSSLMODE PGSSLROOTCERT
export PGHOST="$SHARED" PGPORT=5432 PGUSER=${ADMIN_USER} PGDATABASE=postgres PGCLIENTENCODING=UTF8
export PGOPTIONS='-c search_path=pg_catalog -c statement_timeout=0 -c default_transaction_read_only=off'
server=
trap 'code=$?; [ -z "$server" ] || kill -QUIT "$server"; echo $code > ending; mv ending ${SIGNS.ended}' EXIT
trap 'exit 1' TERM
fail() { echo "$1" >&2; exit 1; }
sql() { psql --no-psqlrc -qAt --set=ON_ERROR_STOP=1 --set=VERBOSITY=terse "$@"; }

until [ -e ${SIGNS.plan} ]; do [ ! -e ${SIGNS.storeFailed} ] || exit 1; sleep 0.1; done
[ -n "$(cat ${SIGNS.plan})" ] || exit 0
{ read -r data; read -r timeline; read -r target; read -r moment; } < ${SIGNS.plan}

cat > fetch.sh <<'END'${FETCH}
END
echo 'local all all trust' > pg_hba.conf
# Without hot_standby, a replay does not need the limits that its source had. The server that comes next starts as a
# standby, and needs at least the limits that this one ends with, so they are the lowest.
cat > postgresql.conf <<END
hba_file = '$SHARED/pg_hba.conf'
listen_addresses = ''
unix_socket_directories = '$SHARED'
hot_standby = off
huge_pages = off
autovacuum = off
max_connections = 5
max_worker_processes = 0
max_logical_replication_workers = 0
max_wal_senders = 0
max_locks_per_transaction = 10
min_wal_size = 32MB
max_wal_size = 64MB
password_encryption = scram-sha-256
log_min_messages = warning
restore_command = 'sh "$SHARED/fetch.sh" %f %p'
recovery_target_timeline = '$timeline'
recovery_target_time = '$target'
recovery_target_inclusive = off
recovery_target_action = promote
END
start() {
  postgres -D "$data" -c config_file="$SHARED/postgresql.conf" "$@" >> log 2>&1 &
  server=$!
  until pg_isready -q; do
    if ! kill -0 "$server" 2> /dev/null; then
      server=
      fail "PostgreSQL could not recover: $(grep -E 'FATAL|PANIC' log | grep -v 'the database system is' | tail -n 3)"
    fi
    sleep 0.2
  done
}
stop() { kill -INT "$server" && wait "$server"; server=; }

: > "$data/postgresql.auto.conf"
rm -f "$data/standby.signal"
touch "$data/recovery.signal"
start -c max_prepared_transactions=1000
# Without a target, PostgreSQL would take a damaged record for the end.
[ -n "$target" ] || [ "$(sql -c "SELECT pg_last_xact_replay_timestamp() >= '$moment'")" = t ] ||
  fail "The WAL is damaged: its replay ended at $(sql -c 'SELECT pg_last_xact_replay_timestamp()'), before $moment."
[ "$(sql -c "SELECT EXISTS (${HAS_DATABASE})")" = t ] || fail "The server did not hold the database at $moment."
# What was only prepared by then was not committed.
while name=$(sql -c 'SELECT database FROM pg_prepared_xacts LIMIT 1') && [ -n "$name" ]; do
  echo "SELECT format('ROLLBACK PREPARED %L', gid) FROM pg_prepared_xacts WHERE database = current_database() \gexec" > rollback.sql
  (export PGDATABASE="$name" && sql -f rollback.sql)
done
sql --set=name="$DB_NAME" --set=moment="$moment" > /dev/null <<SQL${DETACH}
SQL
stop
start
stop

echo "postgres $VERSION" > "$VOLUME/version"
sync "$VOLUME/version"
mv "$data" "$VOLUME/data"
rmdir "$VOLUME/draft"
sync "$VOLUME"
`;
