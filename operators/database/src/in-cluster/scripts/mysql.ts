export const MYSQL = `
. "$CONFIG/common.sh"
. "$CONFIG/tls.sh"
. "$CONFIG/parameters.sh"
STOP_SIGNAL=TERM
PLACES="--socket=$RUN/mysql.sock --pid-file=$RUN/mysql.pid --tmpdir=$RUN --secure-file-priv=$GAUGES"
# Left alone, glibc keeps freed memory in up to eight arenas for each core of the node.
export MALLOC_ARENA_MAX=4 MALLOC_MMAP_THRESHOLD_=1048576

can_open() {
  set -- $(echo "$1.$VERSION" | tr . ' ')
  [ "$1" = "$3" ] && [ "$2" -le "$4" ]
}

# The server runs this file as it starts, so the password is always the Secret's.
write_account() {
  read_password || exit 1
  account="'$ADMIN_USER'@'%'"
  cat > "$RUN/start.sql" << SQL
$ROOT_SESSION;
CREATE USER IF NOT EXISTS $account ACCOUNT LOCK;
SET @change = CONCAT("ALTER USER $account IDENTIFIED BY ", QUOTE(CONVERT(X'$(password_in_hex)' USING utf8mb4)), ' ACCOUNT UNLOCK');
PREPARE change_password FROM @change;
EXECUTE change_password;
GRANT ALL ON *.* TO $account WITH GRANT OPTION;
DROP USER IF EXISTS 'root'@'localhost';
SQL
  applied=$password
}

# Named time zones come from the image. They are loaded before the first client connects, and again when they change.
write_time_zones() {
  rm -f "$GAUGES/zones-loaded"
  if ! mysql_tzinfo_to_sql /usr/share/zoneinfo > "$RUN/zones.sql" 2> /dev/null; then
    say "named time zones cannot be loaded, as the image lacks mysql_tzinfo_to_sql or /usr/share/zoneinfo"
    return
  fi
  zones=$(md5sum < "$RUN/zones.sql")
  [ "$zones" = "$(cat "$DATA/time-zones" 2> /dev/null)" ] && return
  { echo 'USE mysql;'; cat "$RUN/zones.sql"; echo "SELECT 1 INTO OUTFILE '$GAUGES/zones-loaded';"; } >> "$RUN/start.sql"
}

start_server() {
  write_account
  write_time_zones
  prepare_tls
  prepare_parameters
  mysqld --defaults-file="$RUN/my.cnf" $PLACES $(tls_options) --datadir="$DATA" --port="$PORT" --init-file="$RUN/start.sql" &
  server=$!
  has_started || start_server
}

measure_disk
claim_volume
until [ -d "$DATA" ]; do
  if has_order && [ "$verb" = init ]; then
    rm -rf "$VOLUME/draft"
    run mysqld --defaults-file="$CONFIG/my.cnf" $PLACES --datadir="$VOLUME/draft" --initialize-insecure && adopt_draft || exit 1
  else
    run sleep 0.5
  fi
done

rm -f "$RUN/mysql.sock.lock"
start_server
while is_running; do
  run sleep 2
  measure_disk
  reload_tls "$applied"
  follow_parameters
  [ -f "$GAUGES/zones-loaded" ] && save "$DATA/time-zones" "$zones" && rm "$GAUGES/zones-loaded"
  if read_password && [ "$password" != "$applied" ]; then
    say "restarting, to take up the new password"
    stop_server
    start_server
  fi
done
exit 1
`;
