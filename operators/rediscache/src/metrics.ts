// The metrics of each cache, from what a run has seen anyway.
import { type Metrics, type ObjectKey, type ObservedGauge, parseQuantity } from "trimtab";
import type { PersistentVolumeClaim } from "trimtab/kinds";
import type { Peer } from "./observe.ts";
import type { Server } from "./state.ts";

type PodReading = Pick<Peer, "name" | "server" | "usage" | "served"> & { readonly capacity?: number };

export interface Reading {
  readonly master: string | undefined;
  readonly isAvailable: boolean;
  readonly podsWanted: number;
  readonly podsInStep: number;
  readonly pods: readonly PodReading[];
}

export interface CacheMetrics {
  record(cache: ObjectKey, reading: Reading): void;
  failedOver(cache: ObjectKey): void;
  forget(cache: ObjectKey): void;
}

function perPod(
  help: string,
  value: (pod: PodReading, reading: Reading) => number | boolean | undefined,
): ObservedGauge<Reading> {
  return { help, by: "pod", values: (reading) => reading.pods.map((pod) => [pod.name, value(pod, reading)]) };
}

function lag(help: string, between: (master: Server, replica: Server) => number | undefined): ObservedGauge<Reading> {
  return perPod(help, ({ name, server }, { master, pods }) => {
    const ahead = pods.find((pod) => pod.name === master)?.server;
    const gap = ahead && server && name !== master ? between(ahead, server) : undefined;
    // The replica may have answered after the master.
    return gap === undefined ? undefined : Math.max(0, gap);
  });
}

export const GAUGES: Readonly<Record<string, ObservedGauge<Reading>>> = {
  rediscache_has_master: { help: "1 if a pod is the master.", value: ({ master }) => master !== undefined },
  rediscache_available: { help: "1 if the master accepts writes.", value: ({ isAvailable }) => isAvailable },
  rediscache_pods_wanted: { help: "spec.replicas.", value: ({ podsWanted }) => podsWanted },
  rediscache_pods_in_step: { help: "The master and the pods that follow it.", value: ({ podsInStep }) => podsInStep },
  rediscache_is_master: perPod("1 for the master.", ({ name, server }, { master }) => server && name === master),
  rediscache_memory_used_bytes: perPod("The memory that counts towards maxmemory.", ({ usage }) => usage?.memory),
  rediscache_memory_max_bytes: perPod("maxmemory, if there is one.", ({ usage }) => usage?.maxMemory || undefined),
  rediscache_memory_evictable: perPod("1 if it has keys that it may evict.", ({ usage }) => usage?.evicts),
  rediscache_connections: perPod("The connections of clients and replicas.", ({ usage }) => usage?.clients),
  rediscache_connections_max: perPod("maxclients.", ({ usage }) => usage?.maxClients),
  rediscache_replication_lag_bytes: lag("How far a replica's offset is behind.", ({ position: a }, { position: b }) =>
    a && a.id === b?.id ? a.offset - b.offset : undefined,
  ),
  rediscache_replication_lag_seconds: lag(
    "How much older a replica's stamp is than the master's.",
    ({ stamp: a }, { stamp: b }) => a && b && (a.beat - b.beat) / 1000,
  ),
  rediscache_disk_capacity_bytes: perPod("The size of the volume.", ({ capacity }) => capacity),
  rediscache_disk_free_bytes: perPod("The size of the volume, less the append-only file.", ({ capacity, usage }) =>
    capacity && usage ? Math.max(0, capacity - usage.fileBytes) : undefined,
  ),
  rediscache_certificate_not_before_timestamp_seconds: perPod(
    "The start of the certificate that the pod serves.",
    ({ served }) => served && served.notBefore / 1000,
  ),
  rediscache_certificate_not_after_timestamp_seconds: perPod(
    "The end of the certificate that the pod serves.",
    ({ served }) => served && served.notAfter / 1000,
  ),
};

export function cacheMetrics(metrics: Metrics): CacheMetrics {
  const readings = metrics.observed({ gauges: GAUGES, maxAge: "30s" });
  const failovers = metrics.counter({
    name: "rediscache_failovers_total",
    help: "Elections that followed the loss of a master. Planned handovers do not count.",
    labels: ["namespace", "name"],
  });
  return {
    record({ namespace = "", name }, reading): void {
      readings.record({ namespace, name }, reading);
      // Prometheus sees no increase in a series that begins at 1.
      failovers.inc({ namespace, name }, 0);
    },
    failedOver: ({ namespace = "", name }) => failovers.inc({ namespace, name }),
    forget({ namespace = "", name }): void {
      readings.forget({ namespace, name });
      failovers.remove({ namespace, name });
    },
  };
}

/** Without the connections and the pods' objects, which must not outlive the run. */
export function podReadings(peers: readonly Peer[], claims: readonly PersistentVolumeClaim[]): PodReading[] {
  return peers.map(({ name, server, usage, served }) => {
    const size = claims.find(({ metadata }) => metadata.name === `data-${name}`)?.status?.capacity?.storage;
    return { name, server, usage, served, capacity: size === undefined ? undefined : Number(parseQuantity(size)) };
  });
}
