import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { Clock } from "../base/clock.ts";
import type { Logger } from "../base/logger.ts";
import type { Client } from "../client/client.ts";
import type { PlanContext } from "../controller/context.ts";
import { type Observations, type ObservedOptions, observedIn } from "./metrics/observed.ts";

type Labels<Label extends string> = Readonly<Record<Label, string>>;

interface MetricOptions<Label extends string> {
  readonly name: string;
  readonly help: string;
  readonly labels?: readonly Label[];
}

interface Metric<Label extends string> {
  /** Drops one series, as when its resource is gone. */
  remove(labels: Labels<Label>): void;
}

/** Makes Prometheus metrics, which are served beside the runtime's. */
export interface Metrics {
  /** A number that only rises. End its name in `_total`. */
  counter<const Label extends string = never>(
    options: MetricOptions<Label>,
  ): Metric<Label> & { inc(labels: Labels<Label>, by?: number): void };
  /** A number that is set to its present value. */
  gauge<const Label extends string = never>(
    options: MetricOptions<Label>,
  ): Metric<Label> & { set(labels: Labels<Label>, value: number): void };
  /** Counts values by bucket. The default buckets suit seconds, from 0.005 to 10. */
  histogram<const Label extends string = never>(
    options: MetricOptions<Label> & { readonly buckets?: readonly number[] },
  ): Metric<Label> & { observe(labels: Labels<Label>, value: number): void };
  /** Gauges of what was last seen of each resource. What could not be seen is absent, and never stale. */
  observed<Seen>(options: ObservedOptions<Seen>): Observations<Seen>;
}

/** Passes unless it throws or returns `false`. */
export type Check = () => unknown;

/** What an operator's `setup` is given. */
export interface SetupContext<Flags = unknown> {
  /** The values of the operator's own `flags`. */
  readonly flags: Flags;
  /** Uncached, and in the operator's own namespace. Declare its RBAC under the operator's `permissions`. */
  readonly client: Client;
  /** The namespace that the operator runs in. */
  readonly namespace: string;
  readonly log: Logger;
  readonly metrics: Metrics;
  /** Set only in a plan, where a call to the outside is refused, and tasks do not run. */
  readonly plan?: PlanContext;
  /** Aborts when the operator starts to stop. */
  readonly signal: AbortSignal;
  /** Adds to `/healthz`, whose failure restarts the pod. */
  healthCheck(name: string, check: Check): void;
  /** Adds to `/readyz`. */
  readyCheck(name: string, check: Check): void;
  /** Runs beside the controllers until the signal aborts, by default on the leader alone. A throw stops the operator. */
  task(name: string, run: (signal: AbortSignal) => Promise<void>, options?: { readonly leaderOnly?: boolean }): void;
  /** Runs at the very end, last added first: close pools here. */
  onStop(close: () => unknown): void;
}

export function metricsIn(registry: Registry, clock: Clock): Metrics {
  const config = ({ name, help, labels = [] }: MetricOptions<string>): ConstructorParameters<typeof Counter>[0] => ({
    name,
    help,
    labelNames: labels,
    registers: [registry],
  });
  return {
    counter: (options) => new Counter(config(options)),
    gauge: (options) => new Gauge({ ...config(options), collect: undefined }),
    histogram: ({ buckets, ...options }) =>
      new Histogram({ ...config(options), collect: undefined, ...(buckets && { buckets: [...buckets] }) }),
    observed: (options) => observedIn(registry, clock, options),
  };
}
