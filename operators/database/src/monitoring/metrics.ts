// A Database's metrics. They come from what the two controllers observe anyway, so a scrape asks no server.
import type { Metrics, Observations, ObservedGauge } from "trimtab";
import { wantsArchive } from "../archive/wanted.ts";
import type { Database } from "../database.ts";
import { capacityOf } from "../in-cluster/disk.ts";
import { bytesBehind } from "../in-cluster/readers.ts";
import { answers, type Member, type Observed, standbysOf, streams } from "../in-cluster/state.ts";
import { backupIntervalOf } from "../interval.ts";
import type { Findings, Run } from "../provider.ts";

/** What is seen of the servers. RDS has no pods. */
export interface ServerFacts {
  readonly writable: boolean;
  readonly storageGB: number;
  readonly seen?: Observed;
}

/** What one reconcile found, with the status as it left it. */
export interface DatabaseFacts extends Readonly<Findings> {
  readonly database: Database;
  readonly status: Run["ctx"]["status"];
}

export interface DatabaseMetrics {
  readonly servers: Observations<ServerFacts>;
  readonly databases: Observations<DatabaseFacts>;
}

const secondsOf = (time: string | undefined): number | undefined => (time ? Date.parse(time) / 1000 : undefined);

function ofPods(
  help: string,
  value: (pod: Member, seen: Observed, facts: ServerFacts) => number | undefined,
  among = (seen: Observed): readonly Member[] => seen.pods,
): ObservedGauge<ServerFacts> {
  return {
    help,
    by: "pod",
    values: ({ seen, ...facts }) => (seen ? among(seen).map((pod) => [pod.name, value(pod, seen, facts)]) : []),
  };
}

function ofPostgres(help: string, value: (seen: Observed) => number | undefined): ObservedGauge<ServerFacts> {
  return { help, value: ({ seen }) => (seen?.engine === "postgres" ? value(seen) : undefined) };
}

/** One that gets no WAL does not know what it lacks, which may be all that was written since it last heard. */
function secondsBehind(standby: Member, seen: Observed): number | undefined {
  if (!standby.guard || !answers(seen, standby)) return undefined;
  return Math.max(standby.guard.behind, streams(seen, standby) ? 0 : standby.guard.quiet);
}

export const SERVER_GAUGES: Readonly<Record<string, ObservedGauge<ServerFacts>>> = {
  database_writable: { help: "Whether a commit would go through.", value: ({ writable }) => writable },
  database_disk_free_bytes: ofPods("The free space on a pod's volume.", ({ disk }) => disk?.free),
  database_disk_capacity_bytes: ofPods(
    "The size of a pod's volume, but no more than spec.storageGB.",
    ({ disk }, _, { storageGB }) => disk && capacityOf(disk, storageGB),
  ),
  database_memory_used_bytes: ofPods("A server's memory, without the page cache.", ({ memory }) => memory?.used),
  database_memory_limit_bytes: ofPods("A server's memory limit.", ({ memory }) => memory?.limit),
  database_replication_lag_seconds: ofPods("How long a standby has been behind.", secondsBehind, standbysOf),
  database_replication_lag_bytes: ofPods(
    "How much of the primary's WAL a standby has not replayed.",
    (standby, seen) => Number(bytesBehind(seen, standby)),
    standbysOf,
  ),
  database_standbys_streaming: ofPostgres(
    "How many standbys follow the primary.",
    (seen) => standbysOf(seen).filter((standby) => streams(seen, standby)).length,
  ),
  database_standbys_wanted: ofPostgres("How many standbys the spec asks for.", ({ wanted }) => wanted - 1),
  database_failovers: ofPostgres("How many failovers there have been.", ({ record }) => record.failovers ?? 0),
  database_switchovers: ofPostgres("How many switchovers there have been.", ({ record }) => record.switchovers ?? 0),
  database_last_failover_timestamp_seconds: ofPostgres("When the last failover ended.", ({ record }) =>
    secondsOf(record.lastFailover),
  ),
};

export const DATABASE_GAUGES: Readonly<Record<string, ObservedGauge<DatabaseFacts>>> = {
  database_created_timestamp_seconds: {
    help: "When the Database was created.",
    value: ({ database }) => secondsOf(database.metadata.creationTimestamp),
  },
  database_size_bytes: {
    help: "The size of the tables and indexes, rounded up to a MiB.",
    value: ({ status, measured }) => (measured ? Number.parseInt(status.storageUsed ?? "", 10) * 2 ** 20 : undefined),
  },
  database_connections: { help: "Open connections to the primary.", value: ({ connections }) => connections?.open },
  database_connections_limit: {
    help: "How many connections the primary takes from users.",
    value: ({ connections }) => connections?.slots,
  },
  database_user_connections: {
    help: "A user's open connections to the primary.",
    by: "user",
    values: ({ connections }) => connections?.users.map(({ name, open }) => [name, open]) ?? [],
  },
  database_user_connections_limit: {
    help: "How many connections one user may open.",
    value: ({ connections }) => connections?.limit,
  },
  database_last_backup_timestamp_seconds: {
    help: "The time of the data in the newest complete backup.",
    value: ({ status }) => secondsOf(status.lastBackup),
  },
  database_backup_interval_seconds: {
    help: "The time between backups, if they are enabled and have somewhere to go.",
    value({ database, status }): number | undefined {
      const { enabled, storagePath } = database.spec.backup;
      return enabled && (storagePath || status.provider === "aws-rds") ? backupIntervalOf(database) / 1000 : undefined;
    },
  },
  database_last_archived_wal_timestamp_seconds: {
    help: "The last moment that a point-in-time restore can reach.",
    value: ({ status }) => secondsOf(status.recoveryWindow?.to),
  },
  database_wal_archive_wanted: {
    help: "1 if the operator is to archive its WAL.",
    value: ({ database, status }) => (status.provider === "in-cluster" && wantsArchive(database.spec) ? 1 : undefined),
  },
  database_certificate_expiry_timestamp_seconds: {
    help: "When the servers' certificate expires.",
    value: ({ certificateExpires }) => certificateExpires && certificateExpires.getTime() / 1000,
  },
};

/** A Database is reconciled at least once a minute. */
export function databaseMetrics(metrics: Metrics): DatabaseMetrics {
  return {
    servers: metrics.observed({ gauges: SERVER_GAUGES, maxAge: "3m" }),
    databases: metrics.observed({ gauges: DATABASE_GAUGES, maxAge: "3m" }),
  };
}

/** Records what a reconcile has found when it ends, however it ends. */
export function recording({ database, ctx, findings }: Required<Run>, metrics?: DatabaseMetrics): Disposable {
  return {
    [Symbol.dispose](): void {
      const { metadata, spec } = database;
      metrics?.databases.record(metadata, { ...findings, database, status: ctx.status });
      // In the cluster, the supervisor knows sooner.
      if (ctx.status.provider !== "aws-rds") return;
      if (findings.serves === undefined) metrics?.servers.forget(metadata);
      else metrics?.servers.record(metadata, { writable: findings.serves, storageGB: spec.storageGB });
    },
  };
}
