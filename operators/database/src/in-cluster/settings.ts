// What instanceSize and storageGB come to, and the files that a pod mounts.
import type { Database } from "../database.ts";
import { COMMON, INSPECT } from "./scripts/common.ts";
import { GUARD } from "./scripts/guard.ts";
import { MYSQL } from "./scripts/mysql.ts";
import { POSTGRES } from "./scripts/postgres.ts";
import { MYSQL_TLS, POSTGRES_TLS } from "./scripts/tls.ts";

type Spec = Database["spec"];

const SIZES = {
  small: { cpuRequest: "50m", cpuLimit: "1", megabytes: 512, connections: 100 },
  medium: { cpuRequest: "500m", cpuLimit: "2", megabytes: 2048, connections: 200 },
  large: { cpuRequest: "2", cpuLimit: "4", megabytes: 8192, connections: 400 },
} as const;

const POSTGRES_CONNECTIONS = 200;

/** MySQL limits the sessions' memory only with its performance schema on. These parts of that take about 140 MiB. */
const UNUSED_STATISTICS = [
  ...["digests", "error", "accounts", "hosts", "users"].map((name) => `${name}-size`),
  ...["stages", "statements", "transactions", "waits"].flatMap((name) => [
    `events-${name}-history-size`,
    `events-${name}-history-long-size`,
  ]),
  ...["table", "program", "prepared-statements", "mutex", "rwlock", "file"].map((name) => `max-${name}-instances`),
  "max-table-handles",
];

/** The socket is in the pod's own folder. To refuse plaintext, the pod turns `host` into `hostssl`. */
const HBA = `local all all trust
local replication all trust
host all all all scram-sha-256
host replication all all scram-sha-256
`;

export function resourcesOf({ instanceSize }: Spec): Record<"requests" | "limits", Record<string, string>> {
  const { cpuRequest, cpuLimit, megabytes } = SIZES[instanceSize];
  const memory = `${megabytes}Mi`;
  return { requests: { cpu: cpuRequest, memory }, limits: { cpu: cpuLimit, memory } };
}

/** The files that are read only at the start. */
export function startUpFilesOf(spec: Spec): Record<string, string> {
  const shared = {
    "common.sh": COMMON,
    "inspect.sh": INSPECT,
    "tls.sh": spec.engine === "mysql" ? MYSQL_TLS : POSTGRES_TLS,
  };
  if (spec.engine === "mysql") return { ...shared, "server.sh": MYSQL, "my.cnf": mysqlSettings(spec) };
  return {
    ...shared,
    "server.sh": POSTGRES,
    "guard.sh": GUARD,
    "postgresql.conf": postgresSettings(spec),
    "pg_hba.conf": HBA,
    "process-kilobytes": `${postgresProcessKilobytes(spec)}\n`,
  };
}

/** An eighth of the volume is for WAL between checkpoints, and as much for standbys that are behind. */
export function liveFilesOf({ engine, storageGB }: Spec): Record<string, string> {
  return engine === "postgres" ? { "wal-megabytes": `${storageGB * 128}\n` } : {};
}

/**
 * A quarter of the memory is the shared cache, and the rest is enough for every connection to sort or group at once.
 * A standby with a lower max_connections than its primary stops replaying. So that is the same for all sizes, and a
 * smaller server keeps more of them in reserve.
 */
function postgresSettings({ instanceSize }: Spec): string {
  const { megabytes, connections, cpuLimit } = SIZES[instanceSize];
  return `listen_addresses = '*'
max_connections = ${POSTGRES_CONNECTIONS}
superuser_reserved_connections = ${Math.max(5, POSTGRES_CONNECTIONS - connections)}
password_encryption = scram-sha-256
huge_pages = off
jit = off
shared_buffers = ${megabytes / 4}MB
effective_cache_size = ${(megabytes * 3) / 4}MB
maintenance_work_mem = ${megabytes / 16}MB
autovacuum_work_mem = ${megabytes / 64}MB
work_mem = ${megabytes / 512}MB
hash_mem_multiplier = 1
temp_buffers = ${megabytes / 256}MB
max_parallel_workers = ${Number(cpuLimit) - 1}
min_wal_size = 32MB
tcp_keepalives_idle = 60
wal_receiver_timeout = 8s
wal_sender_timeout = 15s
wal_retrieve_retry_interval = 1s
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
default_text_search_config = 'pg_catalog.english'
`;
}

/** The most that one process may take beside the shared cache. A query that wants more fails, and the server stays up. */
function postgresProcessKilobytes({ instanceSize }: Spec): number {
  const { megabytes, cpuLimit } = SIZES[instanceSize];
  // A parallel query has a process for each CPU.
  return (megabytes * 1024 * 5) / 8 / Number(cpuLimit);
}

/** MySQL's defaults are meant for a whole machine: temporary tables alone may take 1 GiB. */
function mysqlSettings({ instanceSize }: Spec): string {
  const { megabytes, connections } = SIZES[instanceSize];
  const isSmall = instanceSize === "small";
  const sessions = isSmall ? megabytes / 4 : megabytes / 8;
  return `[mysqld]
skip-log-bin
skip-name-resolve
loose-mysqlx = OFF
character-set-server = utf8mb4
collation-server = utf8mb4_0900_ai_ci
max-connections = ${connections}
innodb-buffer-pool-size = ${isSmall ? megabytes / 4 : megabytes / 2}M
innodb-log-buffer-size = 16M
loose-innodb-redo-log-capacity = ${megabytes / 16}M
innodb-ft-total-cache-size = ${megabytes / 16}M
innodb-ft-result-cache-limit = ${megabytes / 8}M
temptable-max-ram = ${megabytes / 32}M
loose-temptable-max-mmap = 0
tmp-table-size = ${megabytes / 256}M
parser-max-mem-size = ${sessions}M
table-open-cache = ${Math.min(4000, megabytes)}
table-definition-cache = ${Math.min(2000, megabytes)}
loose-global-connection-memory-tracking = ON
loose-global-connection-memory-limit = ${sessions}M
loose-connection-memory-limit = ${sessions}M
loose-connection-memory-chunk-size = 64K
${isSmall ? UNUSED_STATISTICS.map((name) => `performance-schema-${name} = 0\n`).join("") : ""}`;
}
