// Shuts users out of a server whose rows may be stale. It needs neither the operator nor the API server, and runs beside
// the main script, which may be busy with an order.
//
// No other pod can be elected while a standby follows or copies this one, or while the operator takes it for the primary.
// So a primary that hears of neither may have been replaced. An election waits that out: see `outlast` in elect.ts.

/** How long a primary of three pods, and a standby, go on serving with no news. */
export const PRIMARY_LEASE_SECONDS = 6;
export const STANDBY_LEASE_SECONDS = 30;

// Times are hundredths of a second since the node started, and no two machines' clocks are compared.
export const GUARD = String.raw`
# The server's hba_file. It is a link to the rules, or a copy of them that is only for the operator's account.
HBA=$RUN/admitted.conf RULES=$RUN/pg_hba.conf
open_up() { ln -sf "$RULES" "$HBA.new" && mv -f "$HBA.new" "$HBA"; }
shut_out() {
  rm -f "$HBA.new" && sed "s/^\(host[a-z]*  *[^ ]*  *\)all /\1$PGUSER /" "$RULES" > "$HBA.new" && mv -f "$HBA.new" "$HBA"
}
is_open() { [ -L "$HBA" ]; }
read_clock() { IFS='. ' read -r seconds hundredths _ < /proc/uptime && now=$((seconds * 100 + 1$hundredths - 100)); }

# Twice a second: the mode, the end of the primary's WAL, how much is replayed, when each peer last spoke, users'
# sessions, and those on a standby whose user has been removed, since the operator ends only those on the primary.
watch_server() {
  export PGAPPNAME=trimtab_guard
  while kill -0 $$ 2> /dev/null; do
    [ -S "$RUN/.s.PGSQL.$PORT" ] && here << 'SQL'
SELECT current_setting('trimtab.mode'),
  coalesce((SELECT latest_end_lsn - '0/0' FROM pg_stat_wal_receiver), 0), coalesce(pg_last_wal_replay_lsn() - '0/0', 0),
  (SELECT string_agg(extract(epoch FROM spoke)::text, ' ') FROM (
    SELECT last_msg_receipt_time FROM pg_stat_wal_receiver UNION ALL
    SELECT reply_time FROM pg_stat_replication
    WHERE NOT pg_is_in_recovery() AND (sync_priority > 0 OR application_name = 'trimtab_copy')) peers (spoke)),
  (SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE backend_type = 'client backend' AND usename <> current_user),
  (SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE pg_is_in_recovery() AND backend_type = 'client backend'
    AND usesysid NOT IN (SELECT oid FROM pg_roles WHERE rolcanlogin))
\watch 0.5
SQL
    sleep 0.5
  done
}

# Sets "behind" to how long the oldest WAL that is not replayed has been known of. "backlog" has pairs of a position and
# a time, which are the further apart the longer it gets.
measure_lag() {
  set -- $backlog
  while [ $# -gt 0 ] && [ "$1" -le "$replayed" ]; do shift 2; done
  backlog=$* behind=0
  [ $# = 0 ] || behind=$((now - $2))
  [ "$offered" -gt "$replayed" ] && [ $((now - noted)) -ge $((behind / 10)) ] && backlog="$backlog $offered $now" noted=$now
}

guard() {
  read_clock
  heard=$now noted=0 backlog= known_role=standby known_news=
  # The folder outlasts a restart of the node, and the clock does not.
  mkdir -p "$GAUGES" && rm -f "$GAUGES/vouched" "$GAUGES/guard"
  while IFS='|' read -r role offered replayed news sessions removed; do
    [ -n "$replayed" ] || continue
    read_clock
    before=$heard lease=${STANDBY_LEASE_SECONDS}00 vouched=0
    for item in $news; do
      case " $known_news " in *" $item "*) ;; *) heard=$now ;; esac
    done
    if [ "$role" != standby ]; then
      lease=${PRIMARY_LEASE_SECONDS}00
      # In the other modes no standby could take over.
      [ "$role" = sync ] && [ "$known_role" = sync ] || heard=$now
      [ -s "$GAUGES/vouched" ] && read -r vouched < "$GAUGES/vouched" && [ "$vouched" -gt "$heard" ] && heard=$vouched
    fi
    known_role=$role known_news=$news

    if [ $((now - heard)) -ge "$lease" ]; then
      is_open && shut_out && pg_ctl reload -s -D "$DATA" && say "no news from the other pods, so users are shut out"
    elif [ "$heard" != "$before" ]; then
      is_open || { open_up && pg_ctl reload -s -D "$DATA" && say "users are let in"; }
    fi
    state=open
    is_open || state=shut removed="$removed $sessions"
    set -- $removed
    [ $# = 0 ] || kill -TERM "$@" 2> /dev/null
    measure_lag
    # In one write of a fixed length, so that no reader finds the file empty.
    printf '%-63s\n' "guard $now $((now - heard)) $behind $state" 1<> "$GAUGES/guard"
  done
}
`;
