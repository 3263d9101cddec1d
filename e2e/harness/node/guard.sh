#!/bin/bash
# Usage: guard.sh FOLDER COMMAND...
# Runs the command in new cgroups and namespaces until standard input gives a line or ends, as it does however the
# harness dies. Then it removes the processes, the cgroups and the folder.
set -eu
folder=$1
shift
groups=()

remove() {
  set +e
  # With the first process of a pid namespace go all the others, and with them its mounts and its network.
  [[ -z ${launcher:-} ]] || kill -KILL "$launcher"
  for group in "${groups[@]}"; do
    for _ in {1..300}; do
      find "$group" -depth -type d -delete 2>/dev/null && break
      sleep 0.1
    done
  done
  rm -rf --one-file-system "$folder"
}
trap remove EXIT

# Below this process's own cgroups, whose limits therefore hold for the node too.
while IFS=: read -r _ controllers path; do
  parent=/sys/fs/cgroup/${controllers#name=}$path
  [[ -n $controllers && -d $parent ]] || continue
  group=$parent/trimtab-e2e-$$
  mkdir "$group"
  groups+=("$group")
  if [[ $controllers == cpuset ]]; then
    for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$group/$file"; done
  fi
done </proc/self/cgroup

# The first process outlives the command, so that the pid to kill is never reused. It also reaps orphans.
(
  for group in "${groups[@]}"; do echo "$BASHPID" >"$group/cgroup.procs"; done
  cd "$folder"
  echo "$BASHPID" >pid
  exec unshare --net --mount --pid --cgroup --uts --ipc --fork --kill-child \
    bash -c '"$@"; echo "The node stopped with status $?." >>failure; exec sleep infinity' node "$@"
) </dev/null &
launcher=$!

read -r _ || true
