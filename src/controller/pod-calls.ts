// What an author's function can do to a pod. Types only: the code is in `run/pods.ts` and `connections/`.
import type { Duplex, Readable, Writable } from "node:stream";
import type { Duration } from "../base/duration.ts";
import type { Pod } from "../kinds/core.ts";

/** The calls that a controller can list under `pods`. */
export type PodCall = "exec" | "logs" | "evict";

/** Where a driver connects to reach a pod: what `ctx.connect` gives. */
export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface ConnectOptions {
  /** For opening each connection. Five seconds by default. */
  readonly timeout?: Duration;
}

/** How `ctx.session` makes a client, and tests one that it has kept. */
export interface SessionOptions<Client> extends ConnectOptions {
  /** Tells the sessions with one port apart. Put into it whatever makes clients differ, such as the user. */
  readonly name: string;
  /** Makes a client that talks over the stream, and logs in. Trimtab closes the stream. */
  open(stream: Duplex): Promise<Client> | Client;
  /** Gets an answer from the server, as a ping does. If it throws or takes 100 ms, a new client is opened. */
  check(client: Client): Promise<unknown>;
}

/** How `ctx.exec` runs a command. */
export interface ExecOptions {
  /** By default, the one that kubectl would choose. */
  readonly container?: string;
  readonly stdin?: string | Uint8Array | Readable;
  /** Takes the output in place of the result. It is ended if the call succeeds, and destroyed if it throws. */
  readonly stdout?: Writable;
  readonly stderr?: Writable;
  /** How long to wait. By default, until the reconcile times out. Kubernetes cannot stop the command itself. */
  readonly timeout?: Duration;
  /** `false` returns an exit code other than 0, which by default is thrown as an error. */
  readonly check?: boolean;
}

/** How a command ended. Output that went to a stream is empty here. */
export interface ExecResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Which lines `ctx.logs` gives. */
export interface LogOptions {
  /** By default, the one that kubectl would choose. */
  readonly container?: string;
  /** Waits for new lines, until the container ends. */
  readonly follow?: boolean;
  /** Reads the log of the container before its last restart. */
  readonly previous?: boolean;
  readonly tailLines?: number;
  /** Leaves out the lines from before this second. */
  readonly since?: Date;
  /** Starts each line with its time. */
  readonly timestamps?: boolean;
  /** Throws if you are still reading after this long. By default, the reconcile's own time-out applies. */
  readonly timeout?: Duration;
}

/** What `ctx.evict` came to. The message names the disruption budget that refused. */
export type Eviction = { readonly evicted: true } | { readonly evicted: false; readonly message: string };

export interface PodCalls {
  /**
   * A local address that leads to a pod's port until this run ends, wherever the operator runs. It needs
   * `connects: true`. Throws a `ConnectionError` if the pod cannot be reached.
   */
  connect(pod: Pod, port: number, options?: ConnectOptions): Promise<Address>;
  /**
   * A client of a pod's port that is kept from one run to the next while the resource polls with `requeueAfter`. It
   * needs `connects: true`. Throws what `connect` would, or what `open` does.
   */
  session<Client>(pod: Pod, port: number, options: SessionOptions<Client>): Promise<Client>;
  /** Runs a program in a container, with no shell, and throws if it fails. It needs `pods: ["exec"]`. */
  exec(pod: Pod, command: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  /** The lines of a container's log, for `for await`. It needs `pods: ["logs"]`. */
  logs(pod: Pod, options?: LogOptions): AsyncIterable<string>;
  /** Deletes a pod unless a disruption budget refuses. One that is gone counts as evicted. It needs `pods: ["evict"]`. */
  evict(pod: Pod): Promise<Eviction>;
}
