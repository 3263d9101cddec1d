// The pods' programs are POSIX shell, and use only what both busybox and the official images have.

/** Runs before the server, and tells the operator what the volume holds, through the termination message. */
export const INSPECT = `
. "$CONFIG/common.sh"
holdings > "$REPORT"
`;

export const COMMON = String.raw`
set -u
umask 077
DATA=$VOLUME/data

say() { echo "trimtab: $*" >&2; }

# In the background, so that a signal is handled at once.
run() { "$@" & wait $!; }

save() { printf '%s\n' "$2" > "$1.new" && sync "$1.new" && mv "$1.new" "$1" && sync "$VOLUME"; }

# "empty", "unknown", or the engine and version that last ran on the data.
holdings() {
  if [ -d "$DATA" ]; then
    cat "$VOLUME/version" 2> /dev/null || echo unknown
    return
  fi
  for path in "$VOLUME"/*; do
    case $(basename "$path") in
      '*' | lost+found | draft | damaged | set-aside-* | version* | upstream* | alone*) ;;
      *) echo unknown; return ;;
    esac
  done
  echo empty
}

# Stays up and touches nothing, unless the volume is empty or its data suits this server.
claim_volume() {
  set -- $(holdings) 0
  [ "$1" = empty ] && return
  if [ "$1" = "$ENGINE" ] && can_open "$2"; then
    [ "$2" = "$VERSION" ] || save "$VOLUME/version" "$ENGINE $VERSION" || exit 1
    return
  fi
  say "$ENGINE $VERSION leaves the volume alone, which holds: $(holdings)"
  while :; do run sleep 3600; done
}

# Data is made in the draft folder, and becomes real by one rename.
adopt_draft() {
  save "$VOLUME/version" "$ENGINE $VERSION" && mv "$VOLUME/draft" "$DATA" && sync "$VOLUME"
}

# The operator's order is an annotation of the pod. Each is taken once, even if the container restarts.
taken=$(cat "$RUN/taken" 2> /dev/null)
has_order() {
  id=
  read -r id verb timeline argument source_uid < "$CONFIG/order"
  [ -n "$id" ] && [ "$id" != "$taken" ]
}
take_order() {
  has_order || return
  taken=$id
  echo "$id" > "$RUN/taken"
  say "order: $verb $timeline $argument"
}

server=
is_running() { [ -n "$server" ] && kill -0 "$server" 2> /dev/null; }
stop_server() {
  is_running && kill "-$STOP_SIGNAL" "$server" && wait "$server"
  server=
}
trap 'stop_server; exit 0' TERM INT

# Prints "memory USED LIMIT", in bytes, from the container's cgroup v2 or v1. The page cache does not count.
measure_memory() {
  set -- /sys/fs/cgroup memory.max anon shmem
  [ -f "$1/$2" ] || set -- /sys/fs/cgroup/memory memory.limit_in_bytes total_rss total_shmem
  [ -r "$1/$2" ] && [ -r "$1/memory.stat" ] && read -r limit < "$1/$2" || return 0
  total=0
  while read -r kind bytes; do
    case $kind in "$3" | "$4") total=$((total + bytes)) ;; esac
  done < "$1/memory.stat"
  echo "memory $total $limit"
}

# Writes "disk USED FREE", in KiB, and the memory, where the operator can read them through the server.
GAUGES=$RUN/gauges
measure_disk() {
  mkdir -p "$GAUGES"
  df -Pk "$VOLUME" | { read -r _; read -r _ _ used free _; echo "disk $used $free"; measure_memory; } > "$GAUGES/disk.new" &&
    mv "$GAUGES/disk.new" "$GAUGES/disk"
}
# A full disk may end the server, and then the termination message is the only way to tell.
trap '[ -s "$REPORT" ] || { measure_disk && cat "$GAUGES/disk" > "$REPORT"; }' EXIT

read_password() { IFS= read -r password < "$CONFIG/password"; [ -n "$password" ]; }
# In hexadecimal it is plain text to SQL, whatever it holds.
password_in_hex() { printf %s "$password" | od -An -v -tx1 | tr -d ' \n'; }
`;
