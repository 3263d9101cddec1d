import { X509Certificate } from "node:crypto";
import { Counter, collectDefaultMetrics, Gauge, Histogram, type Registry } from "prom-client";
import type { ResponseInfo } from "../client/http/http-backend.ts";

/** Gauges whose names end in `_total`, which Prometheus' linter refuses. Each has a twin by type. */
const MISNAMED = ["nodejs_active_handles_total", "nodejs_active_requests_total", "nodejs_active_resources_total"];

/** CPU, memory, heap and event-loop lag. They cannot be stopped again, so only a whole process takes them. */
export function collectProcessMetrics(registry: Registry): void {
  // The default of 10 ms would wake an idle operator a hundred times a second.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  for (const name of MISNAMED) registry.removeSingleMetric(name);
}

export function requestMetrics(registry: Registry): (response: ResponseInfo) => void {
  const registers = [registry];
  const total = new Counter({
    name: "rest_client_requests_total",
    help: "Requests to API servers, by status code, method and host.",
    labelNames: ["code", "method", "host"],
    registers,
  });
  const duration = new Histogram({
    name: "rest_client_request_duration_seconds",
    help: "Time that requests to API servers take, by verb and host.",
    labelNames: ["verb", "host"],
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60],
    registers,
  });
  return ({ code, method, host, seconds }) => {
    total.inc({ code: code ?? "<error>", method, host });
    duration.observe({ verb: method, host }, seconds);
  };
}

export function leadershipMetric(registry: Registry, name: string, isLeader: () => boolean): void {
  new Gauge({
    name: "leader_election_master_status",
    help: "1 on the replica that holds the Lease, 0 on a standby.",
    labelNames: ["name"],
    registers: [registry],
    collect(): void {
      this.set({ name }, Number(isLeader()));
    },
  });
}

/** Unlike the Lease's metric, it is there from the start, and without leader election too. */
export function reconcilingMetric(registry: Registry, shard: string, isReconciling: () => boolean): void {
  new Gauge({
    name: "trimtab_reconciling",
    help: "1 on a replica that runs the controllers, 0 on one that stands by, starts or stops.",
    labelNames: ["shard"],
    registers: [registry],
    collect(): void {
      this.set({ shard }, Number(isReconciling()));
    },
  });
}

/** `served` gives the certificate of each server, as PEM. */
export function certificateMetrics(registry: Registry, served: () => Record<string, string | undefined>): void {
  const ends = [
    ["not_before", "validFrom", "When the served certificate became valid."],
    ["not_after", "validTo", "When the served certificate expires."],
  ] as const;
  for (const [end, field, help] of ends) {
    new Gauge({
      name: `trimtab_certificate_${end}_timestamp_seconds`,
      help,
      labelNames: ["server"],
      registers: [registry],
      collect(): void {
        for (const [server, pem] of Object.entries(served()))
          if (pem) this.set({ server }, Date.parse(new X509Certificate(pem)[field]) / 1000);
      },
    });
  }
}
