// Gauges of what a controller last saw of each resource. They are worked out at each scrape, so a reconcile only stores
// a value, and a series that the last observation does not give cannot linger.
import { Gauge, type Registry } from "prom-client";
import type { Clock } from "../../base/clock.ts";
import { type Duration, milliseconds } from "../../base/duration.ts";
import { keyOf, type ObjectKey } from "../../object/metadata.ts";

/** Anything but a finite number or a boolean leaves the series out. */
type Value = number | boolean | undefined;

/** One gauge, with the labels `namespace` and `name` of the resource. With `by`, it has one more. */
export type ObservedGauge<Seen> =
  | { readonly help: string; readonly by?: undefined; readonly value: (seen: Seen) => Value }
  | {
      readonly help: string;
      readonly by: string;
      readonly values: (seen: Seen) => Iterable<readonly [label: string, value: Value]>;
    };

/** What `metrics.observed` takes. */
export interface ObservedOptions<Seen> {
  /** The gauges, by their names. */
  readonly gauges: Readonly<Record<string, ObservedGauge<Seen>>>;
  /** How long an observation is reported if no other follows it, as when its resource is paused or its runs fail. */
  readonly maxAge: Duration;
}

/** Holds the last observation of each resource. */
export interface Observations<Seen> {
  /** Replaces all the series of a resource. */
  record(resource: ObjectKey, seen: Seen): void;
  /** Drops them. Call it from the controller's `forget`. */
  forget(resource: ObjectKey): void;
}

export function observedIn<Seen>(registry: Registry, clock: Clock, options: ObservedOptions<Seen>): Observations<Seen> {
  const maxAgeMs = milliseconds(options.maxAge);
  const last = new Map<string, { namespace: string; name: string; seen: Seen; at: number }>();
  for (const [name, gauge] of Object.entries(options.gauges)) {
    new Gauge({
      name,
      help: gauge.help,
      labelNames: ["namespace", "name", ...(gauge.by === undefined ? [] : [gauge.by])],
      registers: [registry],
      collect(): void {
        this.reset();
        for (const { seen, at, ...resource } of last.values()) {
          if (clock.now() - at > maxAgeMs) continue;
          for (const [labels, value] of samplesOf(gauge, seen))
            if (typeof value === "boolean" || Number.isFinite(value))
              this.set({ ...resource, ...labels }, Number(value));
        }
      },
    });
  }
  return {
    record(resource, seen): void {
      last.set(keyOf(resource), { namespace: resource.namespace ?? "", name: resource.name, seen, at: clock.now() });
    },
    forget: (resource) => void last.delete(keyOf(resource)),
  };
}

function samplesOf<Seen>(gauge: ObservedGauge<Seen>, seen: Seen): [Record<string, string>, Value][] {
  if (gauge.by === undefined) return [[{}, gauge.value(seen)]];
  return [...gauge.values(seen)].map(([label, value]) => [{ [gauge.by]: label }, value]);
}
