#!/bin/bash
# Usage: isolate.sh COMMAND...
# Furnishes the namespaces that guard.sh made, from the node's folder, so that nothing the command does reaches the
# machine's own settings or state.
set -eu
[[ $PPID == 1 && -e kubelet.json ]] || { echo "Only guard.sh runs this." >&2; exit 1; }

mount -t proc proc /proc
mount -t sysfs -o ro sysfs /sys
mount -t tmpfs tmpfs /sys/fs/cgroup
while IFS=: read -r _ controllers _; do
  [[ -n $controllers ]] || continue
  hierarchy=/sys/fs/cgroup/${controllers#name=}
  mkdir "$hierarchy"
  mount -t cgroup -o "$controllers" cgroup "$hierarchy"
  if [[ $controllers == *,* ]]; then
    for each in ${controllers//,/ }; do ln -s "$controllers" "/sys/fs/cgroup/$each"; done
  fi
done </proc/self/cgroup

mount -t tmpfs -o mode=755 tmpfs /run
mount --bind lib /var/lib
mount --bind log /var/log
mount --bind hosts /etc/hosts

# Of the kernel's settings only net/ belongs to a namespace. The kubelet would overwrite six others, unless it reads
# the values that it wants, so it is shown plain files.
mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,ro /proc/sys
pretend() {
  echo "$2" >"/run/${1##*/}"
  mount --bind "/run/${1##*/}" "/proc/sys/$1"
}
pretend kernel/keys/root_maxbytes 25000000
pretend kernel/keys/root_maxkeys 1000000
pretend kernel/panic 10
pretend kernel/panic_on_oops 1
pretend vm/overcommit_memory 1
pretend vm/panic_on_oom 0

# The kubelet's mounts must reach containerd. They cannot reach the machine: unshare has cut that tie.
mount --make-rshared /

busybox hostname "$NODE_NAME"
ip link set lo up
ip link add pods type bridge
# Left alone, a bridge's address changes as pods come and go.
ip link set pods address 02:00:00:00:00:01 up
ip address add "$NODE_IP/${POD_RANGE#*/}" dev pods
ip route add "$SERVICE_RANGE" dev pods
echo 1 | tee /proc/sys/net/ipv4/ip_forward >/proc/sys/net/bridge/bridge-nf-call-iptables

exec "$@"
