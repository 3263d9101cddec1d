// The part of a pod's script that takes up spec.parameters. It needs no operator, so a pod that restarts alone decides
// just the same. A set is a file, which parameters.ts describes:
//   $CONFIG/parameters         what the spec asks for
//   $DATA/trimtab-parameters   the last set that was asked for and wholly in force
//   $RUN/chosen                the first of these that the engine takes, or else the empty set
// Each engine adds check_set, apply_set and is_up. progress.ts reads what tell_parameters writes.
import { DEFAULTS } from "./parameters.ts";
import { MYSQL_ROOT_SESSION, NEWER_TIMEOUTS, POSTGRES_ADMIN_SETTINGS } from "./sessions.ts";

const SHARED = String.raw`
GOOD=$DATA/trimtab-parameters
# A pod of an earlier release runs this script if its container restarts.
MEGABYTES=$(set +u; echo $((MEGABYTES + 0)))
asked= chosen= progress= complaint= told= fatal= is_last_resort=

header_of() { head= ; [ ! -s "$1" ] || read -r head < "$1"; }
id_of() { set_id= set_need=; [ -s "$1" ] && read -r _ set_id set_need < "$1"; }
refuse_set() { echo "$2" > "$RUN/verdict-$1"; }

# A container that was killed in the middle of a start leaves this behind.
[ ! -f "$RUN/unproven" ] || refuse_set "$(cat "$RUN/unproven")" 'The server did not start with them.'
rm -f "$RUN/unproven"

# Sets "objection" if the set in the file $1 cannot be used.
is_usable() {
  objection=
  id_of "$1" || return
  case "$fatal " in *" $set_id "*) objection="The server did not start with them. The pod's log says why."; return 1 ;; esac
  [ "$set_need" -le "$MEGABYTES" ] || { objection='They need more memory than the pod has.'; return 1; }
  if [ ! -f "$RUN/verdict-$set_id" ]; then
    refuse_set "$set_id" 'The check of them did not end.'
    if [ "$set_id" = ${DEFAULTS} ]; then :; else check_set "$1"; fi > "$RUN/verdict" && mv "$RUN/verdict" "$RUN/verdict-$set_id"
  fi
  objection=$(tr '\n' ' ' < "$RUN/verdict-$set_id" | LC_ALL=C tr -c ' -~' '?' | cut -c 1-600)
  [ -z "$objection" ]
}

read_asked() {
  cat "$CONFIG/parameters" > "$RUN/asked"
  header_of "$RUN/asked"
  asked=$head
  is_usable "$RUN/asked"
  set -- $?
  complaint=$objection
  [ -z "$complaint" ] || say "spec.parameters are refused: $complaint"
  return "$1"
}

choose_set() {
  is_last_resort=
  if read_asked; then cp "$RUN/asked" "$RUN/chosen"
  elif is_usable "$GOOD"; then cp "$GOOD" "$RUN/chosen"
  else is_last_resort=yes; echo '# ${DEFAULTS} 0' > "$RUN/chosen"
  fi || exit 1
  id_of "$RUN/chosen"
  chosen=$set_id progress=applying
  id_of "$GOOD" || set_id=${DEFAULTS}
  [ "$chosen$set_id" != ${DEFAULTS}${DEFAULTS} ] || is_last_resort=yes
  [ -n "$is_last_resort" ] || [ "$chosen" = "$set_id" ] || echo "$chosen" > "$RUN/unproven"
  tell_parameters
}

# Fails if the server ends as it starts, and there is another set to try. If that fails too, the cause lies elsewhere,
# and the next container begins afresh.
has_started() {
  [ -z "$is_last_resort" ] || return 0
  until is_up; do
    is_running || { fatal="$fatal $chosen" server=; rm -f "$RUN/unproven"; return 1; }
    run sleep 0.2
  done
}

tell_parameters() {
  set -- $asked - -
  set -- "$chosen $2 $progress $complaint"
  [ "$1" = "$told" ] || { mkdir -p "$GAUGES" && echo "$1" > "$GAUGES/parameters.new" && mv "$GAUGES/parameters.new" "$GAUGES/parameters" && told=$1; }
}

# Called again and again while the server runs.
follow_parameters() {
  is_running || return 0
  [ ! -f "$RUN/unproven" ] || rm "$RUN/unproven"
  header_of "$CONFIG/parameters"
  [ "$head" = "$asked" ] || { read_asked && [ "$set_id" != "$chosen" ] && apply_set; }
  [ "$progress" != applying ] || confirm_set
  header_of "$GOOD"
  [ "$progress" != done ] || [ -n "$complaint" ] || [ -z "$asked" ] || [ "$head" = "$asked" ] || save "$GOOD" "$(cat "$RUN/asked")"
  tell_parameters
}
`;

const adminSettings = Object.entries(POSTGRES_ADMIN_SETTINGS);
const newerTimeouts = Object.entries(NEWER_TIMEOUTS).map(([name, major]) => `${name}:${major}`);

/**
 * A standby must have at least its primary's value of five limits, which its control file records. So it is held at
 * those whatever the set says, and a lower value begins with a promotion, for which hot_standby is off.
 */
export const POSTGRES_PARAMETERS = String.raw`${SHARED}
own= recorded= held= stamp= first_stamp= first_limits= blind= pinned=

# What this script runs may hold the password, and admin users can be allowed to see what sessions run.
export PGOPTIONS='-c track_activities=off ${adminSettings.map(([name, value]) => `-c ${name}=${value.replace(" ", "\\ ")}`).join(" ")}'
PIN="${adminSettings.map(([name, value]) => `ALTER ROLE CURRENT_USER SET ${name} = '${value}';`).join("\n")}"
for timeout in ${newerTimeouts.join(" ")}; do
  set -- $(echo "$timeout $VERSION" | tr :. '  ')
  [ "$3" -lt "$2" ] || PGOPTIONS="$PGOPTIONS -c $1=0" PIN="$PIN ALTER ROLE CURRENT_USER SET $1 = 0;"
done

write_trial() { { echo "include '$CONFIG/postgresql.conf'"; cat "$1"; } > "$RUN/trial.conf"; }

# A second server, with no data, gets as far as opening its sockets: it has read the values, loaded the libraries and
# laid out its shared memory. Its caches are left out of that, and the rest may take about an eighth of the memory.
check_set() {
  rm -rf "$RUN/trial"
  mkdir -p "$RUN/trial/global" "$RUN/trial/pg_notify" "$RUN/trial/pg_stat_tmp" && write_trial "$1" &&
    cp "$DATA/PG_VERSION" "$RUN/trial" && cp "$DATA/global/pg_control" "$RUN/trial/global" || return
  (ulimit -v $(((160 + MEGABYTES / 8) * 1024)) && LC_ALL=C exec postgres -D "$RUN/trial" -c config_file="$RUN/trial.conf" \
    -c listen_addresses= -c unix_socket_directories= -c ssl=off -c shared_buffers=1MB -c wal_buffers=64kB \
    -c log_min_messages=warning -c log_error_verbosity=default -c log_line_prefix=) > "$RUN/trial.log" 2>&1
  grep -q 'no socket created for listening' "$RUN/trial.log" && ! grep -q 'WARNING: .*parameter' "$RUN/trial.log" && return
  sed -e '/skipping missing\|no socket created\|starting PostgreSQL\|is shut down\|contains errors\|HINT:  This error usually/d' \
    -e 's/^.*\(LOG\|WARNING\|FATAL\|DETAIL\|HINT\):  //; s/ in file ".*//; s/[^.]$/&./' \
    -e 's/^could not map anonymous shared memory.*/Their limits on connections, locks or the like need too much memory./' \
    "$RUN/trial.log" | grep . || echo 'The server crashed with them.'
}

is_recovering() { [ -f "$DATA/standby.signal" ] || [ -f "$DATA/recovery.signal" ]; }
is_up() { if is_recovering; then [ -S "$RUN/.s.PGSQL.$PORT" ]; else pg_isready -q -h "$RUN"; fi; }

# These three give lines of "NAME = VALUE".
recorded_limits() {
  LC_ALL=C pg_controldata "$DATA" | sed -n '/^max_/ { s/xact/transaction/; s/ setting: */ = /p; }'
}
own_limits() {
  write_trial "$RUN/chosen"
  echo "$recorded" | while read -r name _; do
    echo "$name = $(postgres -D "$DATA" -c config_file="$RUN/trial.conf" -C "$name" 2> /dev/null)"
  done
}
recorded_above() {
  echo "$recorded" | while read -r name _ value; do
    [ "$value" -gt "$(echo "$1" | sed -n "s/^$name = //p" | tail -n 1)" ] 2> /dev/null && echo "$name = $value"
  done
}

write_set() {
  held=
  [ "$mode" != standby ] || held=$(recorded_above "$own")
  stamp=$(echo $chosen $held) progress=applying
  printf '%s\n' "$(cat "$RUN/chosen")" "$held" "$blind" "trimtab.parameters = '$stamp'" > "$RUN/parameters.new" &&
    mv "$RUN/parameters.new" "$RUN/parameters.conf" || exit 1
  unread=yes
}

prepare_parameters() {
  choose_set
  recorded=$(recorded_limits)
  own=$(own_limits) blind=
  [ "$mode" != standby ] && is_recovering && [ -n "$(recorded_above "$own")" ] && blind='hot_standby = off'
  write_set
  first_stamp=$stamp first_limits=$(printf '%s\n' "$own" "$held")
}

apply_set() {
  cp "$RUN/asked" "$RUN/chosen" || exit 1
  chosen=$set_id own=$(own_limits)
  write_set
}

# The server may flag a value that it has worked out itself, so what it started with never asks for a restart.
confirm_set() {
  reload
  case $(here -c "SELECT current_setting('trimtab.parameters'), EXISTS (SELECT FROM pg_settings
    WHERE pending_restart AND name !~ '^(hot_standby|recovery_|archive_)')") in
    "$stamp|t") progress=restart; [ "$stamp" != "$first_stamp" ] || progress=done ;;
    "$stamp|f") progress=done ;;
  esac
  [ "$progress" != done ] || [ -z "$held" ] || progress=held
}

# A standby that meets higher limits in the WAL replays no further, and could not be promoted, until it restarts.
follow_limits() {
  set -- "$(recorded_limits)"
  [ -n "$1" ] && [ "$1" != "$recorded" ] || return 0
  recorded=$1
  if [ -z "$(recorded_above "$first_limits")" ]; then write_set; return; fi
  say "restarting, as the primary has higher limits"
  stop_server
  start_server
}

tune() {
  is_running || return 0
  if [ "$mode" = standby ]; then
    [ $((ticks % 8)) != 0 ] || follow_limits
  elif [ -z "$pinned" ]; then
    here -c "SET synchronous_commit = local; $PIN" && pinned=yes
  fi
  follow_parameters
}
`;

export const MYSQL_PARAMETERS = String.raw`${SHARED}
ROOT_SESSION="${MYSQL_ROOT_SESSION}"
as_admin() {
  MYSQL_PWD=$applied mysql --no-defaults --socket="$RUN/mysql.sock" --user="$ADMIN_USER" --connect-timeout=5 --comments \
    --default-character-set=utf8mb4 --init-command="$ROOT_SESSION" --execute="$1"
}
is_up() { run as_admin 'DO 0' 2> /dev/null; }

# MySQL would put a value of its own in place of one that is out of range, or that is no boolean.
check_set() {
  cat "$CONFIG/my.cnf" "$1" > "$RUN/trial.cnf" || return
  mysqld --defaults-file="$RUN/trial.cnf" $PLACES --datadir="$RUN/trial" --validate-config --log-error-verbosity=2 > "$RUN/trial.log" 2>&1 &&
    ! grep -q 'MY-0000[78]' "$RUN/trial.log" && return
  sed -n '/MY-010119/d; /\[ERROR\]\|MY-0000[78]/ { s/^.*\[Server\] //; s/^[^ ]*mysqld: //; p; }' "$RUN/trial.log" | grep . ||
    echo 'The server crashed with them.'
}

prepare_parameters() {
  choose_set
  cat "$CONFIG/my.cnf" "$RUN/chosen" > "$RUN/my.cnf" || exit 1
  must_restart=
}

# Prints "NAME VALUE" for each value that differs between the sets $1 and $2, as it is in $2 or else by default.
changes() {
  sed '1d; s/ = .*//' "$1" | while read -r name; do
    grep -q "^$name = " "$2" && continue
    echo "$name $(tr - _ < "$CONFIG/my.cnf" | sed -n "s/^\(loose_\)*$name = //p" | sed 's/M$/*1048576/; s/K$/*1024/' | grep . || echo DEFAULT)"
  done
  sed 1d "$2" | grep -vxFf "$1" | sed 's/ = / /'
}

# Makes the changes on its input. Returns 1 if the server refuses one, and 2 if it cannot be asked.
set_globals() {
  while read -r name value; do
    failure=$(as_admin "SET GLOBAL $name = $value" 2>&1 < /dev/null) && continue
    case $failure in
      # It is read-only, or only an option.
      'ERROR 1238 '* | 'ERROR 1193 '*) must_restart=yes ;;
      'ERROR 20'* | 'ERROR 104'*) return 2 ;;
      *) return 1 ;;
    esac
  done
}

apply_set() {
  set -- "$set_id" "$must_restart"
  changes "$RUN/chosen" "$RUN/asked" > "$RUN/changes"
  set_globals < "$RUN/changes"
  case $? in
    0) cp "$RUN/asked" "$RUN/chosen" || exit 1; chosen=$1 progress=applying ;;
    1) refuse_set "$1" "$(printf '%s\n' "$name: $failure" | sed 's/ERROR [^:]*: //')"
      changes "$RUN/asked" "$RUN/chosen" > "$RUN/changes"
      set_globals < "$RUN/changes"
      must_restart=$2
      read_asked ;;
    2) asked= ;;
  esac
}

confirm_set() { if [ -n "$must_restart" ]; then progress=restart; else progress=done; fi; }
`;
