// What verify knows of an operator before it has run. A Trimtab definition and a command with its CRDs are two sources
// of these facts, and nothing outside this folder knows which of them it has. The rest is learnt from the requests.
import type * as z from "zod";
import type { Kind } from "../../object/kind.ts";
import type { Structural } from "../../resource/schema/structural.ts";
import type { Cluster } from "../../testing/cluster.ts";
import type { CrdSource } from "../../testing/control-plane/crds.ts";
import type { FaultProxy } from "../../testing/fault-proxy/fault-proxy.ts";

export interface OperatorFacts {
  readonly name: string;
  /** Those that come with it, and take the place of any of the same name in the setting `crds`. */
  readonly ownCrds: readonly CrdSource[];
  /** The kinds that a sample can have. */
  readonly reconciled: readonly Reconciled[];
  /** The kinds that it is known to write. */
  readonly written: readonly Kind[];
  /** The kinds without which it cannot start. */
  readonly required: readonly Kind[];
  /** Its work is known to reach beyond a resource's namespace. */
  readonly reachesEverywhere: boolean;
  /**
   * It is built on Trimtab. So it keeps to the namespace that it is given, reports each run and its timers, marks its
   * children, and sends no write that changes nothing.
   */
  readonly isTrimtab: boolean;
  /** Gives it its rights, in a cluster that has its CRDs. */
  install(cluster: Cluster): Promise<Installation>;
}

export interface Reconciled {
  readonly kind: Kind;
  /** Of the whole object, as its CRD holds it. A built-in kind has none. */
  readonly schema?: Structural;
  /** What the operator asks of a name, beyond what the CRD does. */
  readonly nameSchema?: z.ZodType;
  /** `example` is a sample's spec, which stands in where the CRD allows anything. */
  specSchema?(example: unknown): z.ZodType | undefined;
}

export interface Installation {
  /** Resolves once the operator is at work, and throws a `UsageError` with the cause if it cannot start. */
  start(place: Place): Promise<OperatorProcess>;
  /** Serves the webhooks that judge updates, and reconciles nothing. Absent if there are none, or verify cannot. */
  serveWebhooks?(namespaces: readonly string[]): Promise<Pick<OperatorProcess, "kill">>;
  /** Takes its rights away. */
  remove(): Promise<void>;
}

/** Where one process runs, and whom it tells what it does. */
export interface Place {
  readonly namespace: string;
  readonly everywhere: boolean;
  readonly proxy: FaultProxy;
  /** For each list or watch that the server has refused this process: the reason, as often as it was refused. */
  readonly refusedLists: ReadonlyMap<string, readonly string[]>;
  /** `error` is the line's message, if it reports an error. */
  onLine(line: string, error?: string): void;
  onRun(run: ReportedRun): void;
}

export interface ReportedRun {
  /** The controller and the resource. */
  readonly key: string;
  readonly outcome: string;
  readonly wrote: boolean;
  /** No event caused it. */
  readonly isUnprompted: boolean;
  readonly nextRunInMs: number;
}

export interface OperatorProcess {
  /** Resolves to the end of its log. */
  readonly exited: Promise<string>;
  /** The text of its `/metrics`. Absent if it serves none that tell of its queues. */
  metrics?(): Promise<string>;
  kill(): Promise<void>;
}
