// The engines' default settings, and the files that a pod mounts.
import type { Database } from "../database.ts";
import { parameterSetOf } from "../tuning/parameters.ts";
import { MYSQL_PARAMETERS, POSTGRES_PARAMETERS } from "../tuning/script.ts";
import { processShareOf, sizeOf } from "../tuning/size.ts";
import { COMMON, INSPECT } from "./scripts/common.ts";
import { GUARD } from "./scripts/guard.ts";
import { MYSQL } from "./scripts/mysql.ts";
import { POSTGRES } from "./scripts/postgres.ts";
import { MYSQL_TLS, POSTGRES_TLS } from "./scripts/tls.ts";

type Spec = Database["spec"];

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

/** The files that are read only at the start. */
export function startUpFilesOf(spec: Spec): Record<string, string> {
  const shared = {
    "common.sh": COMMON,
    "inspect.sh": INSPECT,
    "tls.sh": spec.engine === "mysql" ? MYSQL_TLS : POSTGRES_TLS,
    "parameters.sh": spec.engine === "mysql" ? MYSQL_PARAMETERS : POSTGRES_PARAMETERS,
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

/**
 * An eighth of the volume is for WAL between checkpoints, and as much for standbys that are behind. More than 32 GiB
 * would only make a recovery longer.
 */
export function liveFilesOf(spec: Spec): Record<string, string> {
  const wal = spec.engine === "postgres" && { "wal-megabytes": `${Math.min(spec.storageGB * 128, 32_768)}\n` };
  return { parameters: parameterSetOf(spec).file, ...wal };
}

/**
 * A quarter of the memory is the shared cache, and the rest is enough for every connection to sort or group at once.
 * A standby with a lower max_connections than its primary stops replaying. So that is the same for all sizes, and a
 * smaller server keeps more of them in reserve.
 */
function postgresSettings(spec: Spec): string {
  const { megabytes, connections, processes } = sizeOf(spec);
  const part = (divisor: number, most?: number): string => `${partOf(megabytes, divisor, most)}MB`;
  return `listen_addresses = '*'
max_connections = ${POSTGRES_CONNECTIONS}
superuser_reserved_connections = ${Math.max(5, POSTGRES_CONNECTIONS - connections)}
password_encryption = scram-sha-256
huge_pages = off
jit = off
shared_buffers = ${part(4)}
effective_cache_size = ${part(4 / 3)}
maintenance_work_mem = ${part(16, 2048)}
autovacuum_work_mem = ${part(64, 1024)}
work_mem = ${part(512)}
hash_mem_multiplier = 1
temp_buffers = ${part(256)}
max_parallel_workers = ${processes - 1}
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
function postgresProcessKilobytes(spec: Spec): number {
  const size = sizeOf(spec);
  return Math.floor(size.megabytes * 1024 * processShareOf(size));
}

function partOf(megabytes: number, divisor: number, most = Number.POSITIVE_INFINITY): number {
  return Math.min(most, Math.max(1, Math.floor(megabytes / divisor)));
}

/** MySQL's defaults are meant for a whole machine: temporary tables alone may take 1 GiB. */
function mysqlSettings(spec: Spec): string {
  const { megabytes, connections } = sizeOf(spec);
  const part = (divisor: number, most?: number): string => `${partOf(megabytes, divisor, most)}M`;
  const isSmall = megabytes < 2048;
  const sessions = part(isSmall ? 4 : 8);
  // InnoDB would round up, to chunks of 128M or, in a large pool, to one such for each of its instances.
  const pool = partOf(megabytes, isSmall ? 4 : 2);
  const chunk = pool > 1024 ? 1024 : 128;
  return `[mysqld]
skip-log-bin
skip-name-resolve
loose-mysqlx = OFF
character-set-server = utf8mb4
collation-server = utf8mb4_0900_ai_ci
max-connections = ${connections}
innodb-buffer-pool-size = ${pool - (pool % chunk)}M
innodb-log-buffer-size = 16M
loose-innodb-redo-log-capacity = ${part(16, 512)}
innodb-ft-total-cache-size = ${part(16, 1024)}
innodb-ft-result-cache-limit = ${part(8, 2048)}
temptable-max-ram = ${part(32)}
loose-temptable-max-mmap = 0
tmp-table-size = ${part(256)}
parser-max-mem-size = ${sessions}
table-open-cache = ${Math.min(4000, megabytes)}
table-definition-cache = ${Math.min(2000, megabytes)}
loose-global-connection-memory-tracking = ON
loose-global-connection-memory-limit = ${sessions}
loose-connection-memory-limit = ${sessions}
loose-connection-memory-chunk-size = 64K
${isSmall ? UNUSED_STATISTICS.map((name) => `performance-schema-${name} = 0\n`).join("") : ""}`;
}
