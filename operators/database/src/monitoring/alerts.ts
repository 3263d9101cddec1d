// Alert rules over the metrics of metrics.ts.
import type { AlertRule } from "trimtab";

const SUBJECT = "Database {{ $labels.namespace }}/{{ $labels.name }}";

/** Without the labels of the operator's pod, so that an alert outlasts a change of leader. */
function of(metric: string, label?: "pod" | "user"): string {
  return `max by (namespace, name${label ? `, ${label}` : ""}) (${metric})`;
}

function rule(
  alert: string,
  severity: "critical" | "warning",
  lasting: string,
  expr: string,
  summary: string,
  description: string,
): AlertRule {
  return {
    alert,
    expr,
    for: lasting,
    labels: { severity },
    annotations: { summary: `${SUBJECT} ${summary}`, description },
  };
}

const CREATED = of("database_created_timestamp_seconds");
const FREE_SHARE = `${of("database_disk_free_bytes", "pod")} / ${of("database_disk_capacity_bytes", "pod")}`;

export const ALERTS: readonly AlertRule[] = [
  rule(
    "DatabaseNotWritable",
    "critical",
    "2m",
    `${of("database_writable")} == 0 unless time() - ${CREATED} < 1800`,
    "takes no writes.",
    "Its condition Ready says why. A Database gets half an hour to start after it is created.",
  ),
  rule(
    "DatabaseDiskAlmostFull",
    "warning",
    "10m",
    `${FREE_SHARE} < 0.2`,
    "has under 20% of its disk free on {{ $labels.pod }}.",
    "Raise spec.storageGB, or delete data.",
  ),
  rule(
    "DatabaseDiskFull",
    "critical",
    "1m",
    `${FREE_SHARE} < 0.05`,
    "has under 5% of its disk free on {{ $labels.pod }}.",
    "The server stops when the disk is full. Raise spec.storageGB.",
  ),
  rule(
    "DatabaseMemoryAlmostFull",
    "warning",
    "15m",
    `${of("database_memory_used_bytes", "pod")} / ${of("database_memory_limit_bytes", "pod")} > 0.9`,
    "uses over 90% of its memory on {{ $labels.pod }}.",
    "The server is killed at its limit. Give it more memory, or open fewer connections.",
  ),
  rule(
    "DatabaseConnectionsAlmostUsedUp",
    "warning",
    "5m",
    `${of("database_connections")} / ${of("database_connections_limit")} >= 0.8 or ` +
      `${of("database_user_connections")} / ${of("database_user_connections_limit")} >= 0.8`,
    "has 80% of its connections in use, or of one user's.",
    "Make the clients' pools smaller, or raise spec.instanceSize. The condition ConnectionsAvailable names the user.",
  ),
  rule(
    "DatabaseReplicationLagging",
    "warning",
    "5m",
    `${of("database_replication_lag_seconds", "pod")} > 60`,
    "has a standby, {{ $labels.pod }}, that is over a minute behind.",
    "It gets no readers, and would make a failover slow. Look at its log, its disk and its long queries.",
  ),
  rule(
    "DatabaseStandbyMissing",
    "warning",
    "15m",
    `${of("database_standbys_streaming")} < ${of("database_standbys_wanted")}`,
    "lacks a standby.",
    "Writes stop if one more pod is lost. The condition PodsSettled says which pod it is.",
  ),
  rule(
    "DatabaseFailedOver",
    "warning",
    "0m",
    `time() - ${of("database_last_failover_timestamp_seconds")} < 900`,
    "has failed over in the last 15 minutes.",
    "Its events say why the primary was lost.",
  ),
  rule(
    "DatabaseBackupLate",
    "warning",
    "15m",
    `time() - (${of("database_last_backup_timestamp_seconds")} or ${CREATED}) > 1.5 * ${of("database_backup_interval_seconds")}`,
    "has had no backup for one and a half intervals.",
    "Its condition BackedUp says why.",
  ),
  rule(
    "DatabaseWalArchiveLate",
    "warning",
    "5m",
    `time() - (${of("database_last_archived_wal_timestamp_seconds")} or ${CREATED} + 1800) > 300 and ${of("database_wal_archive_wanted")}`,
    "has commits of over five minutes ago that could not be restored.",
    "They would be lost with its volumes. Its condition WalArchived says why.",
  ),
  rule(
    "DatabaseCertificateExpiring",
    "warning",
    "15m",
    `${of("database_certificate_expiry_timestamp_seconds")} - time() < 7 * 86400`,
    "has a certificate with under a week left.",
    "Renew the Secret that spec.tls names. If there is none, the condition CertificateServed says what is wrong.",
  ),
];
