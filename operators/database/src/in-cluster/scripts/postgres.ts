// Runs PostgreSQL, and carries out the operator's orders, which orders.ts describes. Beside the data, the volume has:
//   alone     this is the only pod, so it may start as the primary. Without it, the server starts as a standby.
//   upstream  the primary to stream from. Without it, the server receives nothing, however often it restarts.
export const POSTGRES = String.raw`
. "$CONFIG/common.sh"
. "$CONFIG/tls.sh"
. "$CONFIG/guard.sh"
. "$CONFIG/parameters.sh"
STOP_SIGNAL=INT
export PGUSER="$ADMIN_USER" PGDATABASE=postgres PGPORT="$PORT" PGPASSFILE="$RUN/pgpass" PGCONNECT_TIMEOUT=5
mode=standby finished=$taken applied= known= wal= unread= ticks=0

can_open() { [ "$(echo "$1" | cut -d. -f1)" = "$(echo "$VERSION" | cut -d. -f1)" ]; }
ask() { psql -XAtq -v ON_ERROR_STOP=1 "$@" 2> /dev/null; }
here() { ask -h "$RUN" "$@"; }
link_to() { echo "$(peer "$1") port=$PORT user=$PGUSER passfile=$PGPASSFILE connect_timeout=5 keepalives_idle=5 keepalives_interval=2 keepalives_count=5"; }
forget() { rm -f "$VOLUME/$1" && sync "$VOLUME"; }

# Only a standby that was told to follow this very timeline can acknowledge a commit.
configure() {
  read -r wal < "$CONFIG/wal-megabytes"
  {
    echo "include '$CONFIG/postgresql.conf'"
    tls_settings || exit 1
    echo "hba_file = '$HBA'"
    echo "wal_receiver_status_interval = 1s"
    echo "unix_socket_directories = '$RUN, $VOLUME'"
    echo "port = $PORT"
    echo "cluster_name = '$POD_UID'"
    echo "max_wal_size = '$wal MB'"
    echo "max_slot_wal_keep_size = '$wal MB'"
    echo "trimtab.finished = '$finished'"
    echo "trimtab.mode = '$mode'"
    [ "$mode" = alone ] || echo "wal_keep_size = '$wal MB'"
    [ "$mode" = sync ] && echo "synchronous_standby_names = 'ANY 1 (timeline_$led)'"
    if [ -f "$VOLUME/upstream" ] && read -r followed address < "$VOLUME/upstream"; then
      echo "primary_conninfo = '$(link_to "$address") application_name=timeline_$followed'"
    fi
    echo "include_if_exists '$RUN/parameters.conf'"
  } > "$RUN/postgresql.new" && mv "$RUN/postgresql.new" "$RUN/postgresql.conf" || exit 1
  unread=yes
  reload
  return 0
}

# Until it has its socket, the signal would end the server.
reload() { [ -n "$unread" ] && is_running && [ -S "$RUN/.s.PGSQL.$PORT" ] && kill -HUP "$server" && unread=; }

start_server() {
  [ -d "$DATA" ] || return
  chmod 700 "$DATA"
  # They name processes of an earlier container.
  rm -f "$DATA/postmaster.pid" "$RUN"/.s.PGSQL.* "$VOLUME"/.s.PGSQL.*
  # What is left of a promotion that did not happen.
  for file in $(ls -r "$DATA/pg_wal" | grep 'history$'); do
    [ -s "$DATA/pg_wal/$file" ] && break
    rm "$DATA/pg_wal/$file"
  done
  [ "$mode" != standby ] || touch "$DATA/standby.signal" || exit 1
  prepare_tls
  prepare_parameters
  configure
  if [ "$mode" = standby ]; then shut_out; else open_up; fi || exit 1
  (ulimit -d "$(cat "$CONFIG/process-kilobytes")" && exec postgres -D "$DATA" -c config_file="$RUN/postgresql.conf") &
  server=$!
  has_started || start_server
}

set_mode() {
  forget upstream && forget alone || exit 1
  mode=$1 led=$timeline
  configure
}
keep_mode() { [ "$mode" != alone ] || save "$VOLUME/alone" yes; }

# Where a node has huge pages that the pod has not asked for, a server that tries them ends with a bus error. The ones
# that initdb starts take their settings from the sample in its folder, so it gets a folder with a sample of its own.
prepare_initdb() {
  shared=$(initdb --show -D "$VOLUME/draft" -U "$PGUSER" 2>&1 | sed -n 's/^share_path=//p')
  rm -rf "$RUN/share" && mkdir "$RUN/share" && ln -s "$shared"/* "$RUN/share" && rm "$RUN/share/postgresql.conf.sample" &&
    { cat "$shared/postgresql.conf.sample" && echo 'huge_pages = off'; } > "$RUN/share/postgresql.conf.sample"
}

do_init() {
  [ -d "$DATA" ] && return 1
  rm -rf "$VOLUME/draft"
  prepare_initdb && run initdb -L "$RUN/share" -D "$VOLUME/draft" -U "$PGUSER" --pwfile="$CONFIG/password" --auth=scram-sha-256 \
    --data-checksums --encoding=UTF8 --locale=C.UTF-8 > /dev/null || return
  set_mode "$argument"
  keep_mode && adopt_draft && start_server
}

do_lead() { [ "$mode" != standby ] && set_mode "$argument" && keep_mode; }

await() {
  until "$@"; do
    is_running || exit 1
    run sleep 0.1
  done
}
is_replaying() { [ "$(control 'Database cluster state')" = 'in archive recovery' ]; }
knows_mode() { [ "$(here -c 'SHOW trimtab.mode')" = "$mode" ]; }
promote() {
  pg_ctl promote -W -s -D "$DATA" 2> /dev/null
  [ "$(here -c 'SELECT pg_is_in_recovery()')" = f ]
}

do_promote() {
  [ "$mode" = standby ] && [ -n "$server" ] || return
  # The server must know that commits wait for a standby before it takes the first. One that cannot be asked restarts.
  # So does one whose limits were held up for the old primary.
  { [ -n "$held" ] || is_closed; } && stop_server
  set_mode "$argument"
  if [ -n "$server" ]; then await knows_mode; else start_server && await is_replaying || exit 1; fi
  # PostgreSQL takes the first timeline that has no history file. Empty ones make it skip those that other pods may have used.
  skipped=1
  while skipped=$((skipped + 1)); [ "$skipped" -lt "$timeline" ]; do
    touch "$DATA/pg_wal/$(printf %08X "$skipped").history" || exit 1
  done
  sync "$DATA/pg_wal"
  await promote
  keep_mode
}

do_fence() {
  # Writes go on during this checkpoint, and it leaves the shutdown little to do.
  [ "$argument" = planned ] && [ "$mode" != standby ] && run here -c CHECKPOINT
  [ "$mode" = standby ] || stop_server
  set_mode standby
}

is_idle() {
  [ "$(here -c "SELECT wait_event = 'RecoveryRetrieveRetryInterval' AND NOT EXISTS (SELECT FROM pg_stat_wal_receiver)
    FROM pg_stat_activity WHERE backend_type = 'startup'")" = t ]
}

is_closed() { pg_isready -q -h "$RUN"; [ $? = 1 ]; }
control() { LC_ALL=C pg_controldata "$DATA" | sed -n "s|^$1: *||p"; }
# After a copy or a rewind, the data is whole only once the server has replayed enough.
is_whole() { [ ! -f "$DATA/backup_label" ] && [ "$(control 'Backup start location')" = 0/0 ]; }

# Prints "TIMELINE|LSN" if the WAL of timeline $1 has a record from position $2 on. The LSN is one byte into the last
# record, so it ranks against other servers' positions, which are the ends of records, as that record's end would.
last_record() {
  last=$(LC_ALL=C pg_waldump -p "$DATA/pg_wal" -t "$1" -s "$2" 2> /dev/null | tail -n 1 | sed -n 's|^[^:]*:[^:]*:[^:]*:[^:]*: \([0-9A-F]*\)/\([0-9A-F]*\), prev .*|\1 \2|p')
  [ -n "$last" ] && set -- "$1" $last && printf '%s|%s/%X\n' "$1" "$2" $((0x$3 + 1))
}

# Where a stopped server's replay would end: on the newest timeline that it has a record of.
end_of_wal() {
  oldest=$(control "Latest checkpoint's TimeLineID")
  for file in $(ls -r "$DATA/pg_wal" | grep 'history$'); do
    later=$((0x$(basename "$file" .history)))
    [ "$later" -gt "$oldest" ] && [ -s "$DATA/pg_wal/$file" ] &&
      last_record "$later" "$(grep . "$DATA/pg_wal/$file" | tail -n 1 | cut -f 2)" && return
  done
  last_record "$oldest" "$(control 'Latest checkpoint location')"
}

# The only way to tell the operator the position if it cannot log in. A standby cannot change its password. And one that
# starts in the middle of a transaction with over 64 subtransactions takes no connection until that transaction ends.
do_report() {
  do_fence
  is_running || start_server
  patience=20
  until is_idle && position=$(here -d replication=database -c IDENTIFY_SYSTEM); do
    is_running || exit 1
    (has_order) && return
    if is_closed && is_whole && [ $((patience -= 1)) -le 0 ]; then
      stop_server
      position="$(control 'Database system identifier')|$(end_of_wal)"
      break
    fi
    run sleep 0.5
  done
  echo "$taken|$position" > "$REPORT"
  stop_server
  exit 0
}

is_source() {
  [ "$(ask -d "$(link_to "$argument")" -c "SELECT current_setting('cluster_name') || pg_is_in_recovery()")" = "$source_uid"false ]
}
is_same_database() {
  ours=$(control 'Database system identifier')
  [ -z "$ours" ] || [ "$ours" = "$(ask -d "$(link_to "$argument")" -c 'SELECT system_identifier FROM pg_control_system()')" ]
}
attach() { save "$VOLUME/upstream" "$timeline $argument" && configure; }

# Whoever came while this pod was still taken for the primary must connect again.
do_follow() {
  [ "$mode" = standby ] && attach || return
  here -c "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND usename <> current_user" > /dev/null
}

# The old data stays until the copy is whole, and then goes to the folder $1.
copy() {
  rm -rf "$VOLUME/draft"
  if ! run pg_basebackup -d "$(link_to "$argument") application_name=trimtab_copy" -s 1 -D "$VOLUME/draft" --checkpoint=fast --no-manifest || ! is_source; then
    rm -rf "$VOLUME/draft"
    return 1
  fi
  stop_server
  if [ -d "$DATA" ]; then rm -rf "$VOLUME/damaged" && mv "$DATA" "$VOLUME/$1" || return; fi
  adopt_draft && attach && start_server && rm -rf "$VOLUME/damaged"
}

# Half rewound data is of no use, so it is not in its place meanwhile.
rewind() {
  set -- --source-server="$(link_to "$argument")"
  # pg_rewind may start a server, which reads this file.
  grep -qx 'huge_pages = off' "$DATA/postgresql.conf" || echo 'huge_pages = off' >> "$DATA/postgresql.conf"
  # Before version 16, the source shows its new timeline only after a checkpoint.
  ask -d "$(link_to "$argument")" -c CHECKPOINT &&
    run pg_rewind "$1" -D "$DATA" --dry-run 2> /dev/null &&
    rm -rf "$VOLUME/damaged" && mv "$DATA" "$VOLUME/damaged" && sync "$VOLUME" &&
    run pg_rewind "$1" -D "$VOLUME/damaged" &&
    touch "$VOLUME/damaged/standby.signal" && mv "$VOLUME/damaged" "$DATA" && sync "$VOLUME"
}

# Fails if the server ends, or gets nowhere although the primary is there: the WAL that it needs is gone.
catches_up() {
  patience=120
  while is_running && [ "$patience" -gt 0 ]; do
    run sleep 1
    [ "$(here -c "SELECT status = 'streaming' AND latest_end_lsn IS NOT NULL FROM pg_stat_wal_receiver")" = t ] && return
    (has_order) && return
    is_source || return 0
    if is_idle; then patience=$((patience - 15)); else patience=$((patience - 1)); fi
  done
  return 1
}

do_rewind() {
  [ "$mode" = standby ] || do_fence
  is_source || return
  if [ -d "$DATA" ]; then
    is_same_database || { say "the volume holds another database, and is left alone"; return 1; }
    stop_server
    set_mode standby
    rewind && attach && start_server && catches_up && return
    say "rewinding did not do, so the primary is copied"
  fi
  set_mode standby
  copy damaged
}

do_replace() {
  if [ "$(cat "$VOLUME/upstream" 2> /dev/null)" = "$timeline $argument" ]; then
    do_rewind
  else
    do_fence && is_source && copy "set-aside-$(date -u +%Y%m%dT%H%M%SZ)"
  fi
}

take_up_password() {
  read_password || return
  if [ "$password" != "$known" ]; then
    printf '*:*:*:*:%s\n' "$(printf %s "$password" | sed 's/[\\:]/\\&/g')" > "$PGPASSFILE"
    known=$password
  fi
  [ "$mode" != standby ] && [ "$password" != "$applied" ] || return
  # It must not wait for a standby, which may need the new password to connect. Nor may a failure be logged.
  here << SQL && applied=$password
SET synchronous_commit = local;
SET log_min_error_statement = panic;
SELECT format('ALTER ROLE %I PASSWORD %L', current_user, convert_from('\x$(password_in_hex)', 'UTF8')) \gexec
SQL
}

# A pod that was deleted by force may still run on this node. PostgreSQL's own lock does not reach across containers.
while pg_isready -q -h "$VOLUME"; [ $? -le 1 ]; do
  say "waiting for the server of an earlier pod to end"
  run sleep 1
done
claim_volume
[ -f "$VOLUME/alone" ] && [ -d "$DATA" ] && mode=alone
watch_server | guard &
while :; do
  [ $((ticks % 8)) = 0 ] && measure_disk
  [ $((ticks % 8)) = 4 ] && take_up_tls && configure
  ticks=$((ticks + 1))
  take_up_password
  if take_order; then
    # An empty pod has no server to say that it failed, so it tries until it is told otherwise.
    until "do_$verb"; do
      say "could not $verb"
      [ -d "$DATA" ] || (has_order) && break
      run sleep 2
      take_up_password
    done
    finished=$taken
    configure
  fi
  [ -n "$server" ] || start_server
  [ -z "$server" ] || is_running || exit 1
  tune
  read -r wanted < "$CONFIG/wal-megabytes"
  [ "$wanted" = "$wal" ] || configure
  reload
  run sleep 0.3
done
`;
