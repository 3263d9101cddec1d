// Each rule drops the labels of the operator's own pod, so that an alert lasts through a change of leader.

const ofCache = (expr: string): string => `max by (namespace, name) (${expr})`;
const ofPod = (expr: string): string => `max by (namespace, name, pod) (${expr})`;
const CACHE = "RedisCache {{ $labels.namespace }}/{{ $labels.name }}";
const POD = "Redis pod {{ $labels.namespace }}/{{ $labels.pod }}";
const NOT_AFTER = "rediscache_certificate_not_after_timestamp_seconds";
const NOT_BEFORE = "rediscache_certificate_not_before_timestamp_seconds";
const [critical, warning] = [{ severity: "critical" }, { severity: "warning" }];

export const ALERTS = [
  {
    alert: "RedisCacheHasNoMaster",
    expr: `${ofCache("rediscache_has_master")} == 0`,
    for: "3m",
    labels: critical,
    annotations: { summary: `${CACHE} has no master.`, description: "Its condition Ready says what it waits for." },
  },
  {
    alert: "RedisCacheRefusesWrites",
    expr: `${ofCache("rediscache_available")} == 0 and ${ofCache("rediscache_has_master")} == 1`,
    for: "3m",
    labels: critical,
    annotations: { summary: `${CACHE} refuses writes.`, description: "Its condition Available says why." },
  },
  {
    alert: "RedisCacheLacksReplicas",
    expr: `${ofCache("rediscache_pods_wanted - (rediscache_pods_in_step > 0)")} > 0`,
    for: "15m",
    labels: warning,
    annotations: {
      summary: `${CACHE} lacks {{ $value }} of its replicas.`,
      description: "It may be unable to fail over. Its condition Ready says why.",
    },
  },
  {
    alert: "RedisCacheReplicaLags",
    expr: `${ofPod("rediscache_replication_lag_seconds")} > 30`,
    for: "5m",
    labels: warning,
    annotations: {
      summary: `${POD} is {{ $value | humanizeDuration }} behind its master.`,
      description: "Its readers get old data. Look at its log, its CPU and the network.",
    },
  },
  {
    alert: "RedisCacheFailsOverOften",
    expr: "sum by (namespace, name) (increase(rediscache_failovers_total[1h])) > 2.5",
    labels: warning,
    annotations: {
      summary: `${CACHE} has failed over three times or more within an hour.`,
      description: "Each failover can lose writes. Its MasterLost events give the causes.",
    },
  },
  {
    alert: "RedisCacheMemoryNearlyFull",
    // A cache that evicts is meant to be full, and a replica ignores maxmemory.
    expr: `${ofCache(
      "rediscache_memory_used_bytes / rediscache_memory_max_bytes and rediscache_is_master == 1 and rediscache_memory_evictable == 0",
    )} > 0.8`,
    for: "5m",
    labels: warning,
    annotations: {
      summary: `${CACHE} uses {{ $value | humanizePercentage }} of maxmemory, and has no keys that it may evict.`,
      description: "Raise the memory limit, delete keys, or set a maxmemory-policy that can evict them.",
    },
  },
  {
    alert: "RedisCacheConnectionsNearlyUsedUp",
    expr: `${ofPod("rediscache_connections / rediscache_connections_max")} > 0.8`,
    for: "5m",
    labels: warning,
    annotations: {
      summary: `${POD} uses {{ $value | humanizePercentage }} of its connections.`,
      description: "Look for a client that leaks them, or raise maxclients.",
    },
  },
  {
    alert: "RedisCacheDiskNearlyFull",
    expr: `${ofPod("rediscache_disk_free_bytes / rediscache_disk_capacity_bytes")} < 0.2`,
    for: "5m",
    labels: warning,
    annotations: {
      summary: `${POD} has at most {{ $value | humanizePercentage }} of its volume left.`,
      description: "Raise spec.persistence.capacity.",
    },
  },
  {
    alert: "RedisCacheCertificateExpiring",
    // A certificate that lives for a day is not in trouble with a day left.
    expr: `min by (namespace, name) (${NOT_AFTER} - time() < clamp_max((${NOT_AFTER} - ${NOT_BEFORE}) / 10, 14 * 86400))`,
    for: "5m",
    labels: warning,
    annotations: {
      summary: `${CACHE} serves a certificate that has {{ $value | humanizeDuration }} left.`,
      description: "Its condition CertificateServed says why it has not been renewed.",
    },
  },
];
