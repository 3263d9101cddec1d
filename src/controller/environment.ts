import type { Clock } from "../base/clock.ts";
import type { Logger } from "../base/logger.ts";
import type { CachedCluster } from "../cache/caches.ts";
import type { PodAccess } from "../client/pods/access.ts";
import type { Kind } from "../object/kind.ts";
import type { KubeObject } from "../object/metadata.ts";
import type { Requirement } from "../object/selector.ts";
import type { Problem } from "../resource/parse.ts";
import type { PlanContext } from "./context.ts";
import type { RunTracer } from "./loop/run-tracer.ts";
import type { RunsUnderWay } from "./pause/runs-under-way.ts";

export const DEFAULT_CLUSTER_DOMAIN = "cluster.local";

export interface Connection extends CachedCluster {
  /** The end of its Services' DNS names, if not the default. */
  readonly domain?: string;
  readonly pods: PodAccess;
  /** The operator runs in this cluster, so it can reach its pods by their addresses. */
  readonly isInside?: boolean;
}

export interface OtherClusters {
  /** Throws a `WaitError` if there is no such cluster, or the namespace may not use it. */
  connect(name: string, namespace: string | undefined): Connection;
  /** Calls back when a cluster's settings change, and when it becomes reachable or stops being so. */
  onChange(listener: (name: string) => void): void;
}

export interface Admitted {
  readonly object: KubeObject;
  readonly problems: readonly Problem[];
}

/** What the process gives each of its controllers. */
export interface Environment {
  readonly operatorName: string;
  readonly home: Connection;
  readonly otherClusters?: OtherClusters;
  /** The namespaces that the operator watches. An empty list means all of them. */
  readonly namespaces: readonly string[];
  /** The selector of `--watch-label-selector`, which picks the resources that this process reconciles. */
  readonly shard: readonly Requirement[];
  readonly deps: unknown;
  readonly log: Logger;
  readonly clock: Clock;
  /** Aborts every run at once. */
  readonly abort: AbortSignal;
  /** Absent where there is only one controller. */
  readonly runsUnderWay?: RunsUnderWay;
  /** Absent unless traces are on. */
  readonly tracer?: RunTracer;
  /** Runs paused resources as if they had been resumed. */
  readonly ignoresPauses?: boolean;
  /** Set in a plan. */
  readonly plan?: PlanContext;
  /** Throws when this process may no longer write. */
  readonly beforeWrite?: () => void;
  /** Runs the admission functions for a kind over an object that has parsed. Undefined if none covers it. */
  readonly admit?: (kind: Kind, object: KubeObject, signal: AbortSignal) => Promise<Admitted | undefined>;
}
