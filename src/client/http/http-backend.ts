import type { OutgoingHttpHeaders } from "node:http";
import type { Duplex } from "node:stream";
import { jitter } from "../../base/backoff.ts";
import { type Clock, pause, systemClock } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import { type Logger, silentLogger } from "../../base/logger.ts";
import { abortScope, unlessAborted } from "../../base/signals.ts";
import { Pod } from "../../kinds/core.ts";
import type { ObjectKey } from "../../object/metadata.ts";
import { type ApiRequest, type Backend, isWrite, type WatchEvent } from "../backend.ts";
import { ConnectionError, describeRequest, hasCode } from "../errors.ts";
import { type ClusterConfig, describeCluster } from "../kubeconfig/cluster-config.ts";
import { CredentialCache } from "../kubeconfig/credentials.ts";
import type { ExecRequest, LogQuery, PodAccess } from "../pods/access.ts";
import { exec } from "../pods/exec.ts";
import { portForward } from "../pods/port-forward.ts";
import type { Upgrade } from "../pods/web-socket.ts";
import { connectionLost } from "./connection.ts";
import { ConnectionPool } from "./connection-pool.ts";
import { Exchange, TransportFailure } from "./exchange.ts";
import { readList } from "./list-stream.ts";
import { RateLimit } from "./rate-limit.ts";
import { notFromApiServer, readReply } from "./reply.ts";
import { retryDelay } from "./retry.ts";
import { openSocket } from "./socket.ts";
import { DEFAULT_TIMINGS, type Timings } from "./timings.ts";
import { Warnings } from "./warnings.ts";
import { LineSplitter, parseEvent } from "./watch-stream.ts";
import { toWireRequest, type WireRequest } from "./wire-request.ts";

export interface ResponseInfo {
  readonly method: string;
  /** `undefined` when there was no answer. */
  readonly code: number | undefined;
  readonly host: string;
  readonly seconds: number;
}

/** May add headers to an attempt. What it returns is told how the attempt ended. The status is 0 if there is none. */
export type RequestTracer = (
  request: ApiRequest,
  wire: WireRequest,
  server: string,
  resends: number,
) => ((status: number, failure?: unknown) => void) | undefined;

export interface HttpBackendOptions extends Partial<Timings> {
  readonly userAgent?: string;
  /** Requests a second, besides watches and urgent ones. No limit when absent or not above 0. */
  readonly qps?: number;
  readonly log?: Logger;
  readonly clock?: Clock;
  /** Even a connection in use does not keep the process alive. It is then not pinged either. */
  readonly background?: boolean;
  /** Called once for each attempt. */
  readonly onResponse?: (info: ResponseInfo) => void;
  readonly traceRequest?: RequestTracer;
}

interface Limits {
  readonly silenceLimitMs: number;
  readonly totalLimitMs: number;
}

/** Talks to a real API server. Idle connections do not keep the process alive. */
export class HttpBackend implements Backend, PodAccess {
  readonly #config: ClusterConfig;
  readonly #options: HttpBackendOptions & Timings & { readonly clock: Clock; readonly log: Logger };
  readonly #cluster: string;
  readonly #host: string;
  readonly #prefix: string;
  readonly #headers: OutgoingHttpHeaders;
  readonly #open = abortScope();
  readonly #credentials: CredentialCache;
  readonly #rateLimit: RateLimit | undefined;
  readonly #warnings: Warnings;
  readonly #pool: ConnectionPool;
  readonly #urgentPool: ConnectionPool;

  constructor(config: ClusterConfig, options: HttpBackendOptions = {}) {
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    this.#options = { ...DEFAULT_TIMINGS, clock: systemClock, log: silentLogger, ...given };
    const { userAgent = "trimtab", qps = 0, clock } = this.#options;
    const { host, pathname } = new URL(config.server);
    this.#config = config;
    this.#cluster = describeCluster(config);
    this.#host = host;
    this.#prefix = pathname.replace(/\/$/, "");
    this.#headers = { "user-agent": userAgent, ...config.impersonation };
    const source = config.credentials ?? (() => ({}));
    this.#credentials = new CredentialCache(source, { ...this.#options, closed: this.#open.signal });
    this.#rateLimit = qps > 0 ? new RateLimit(qps, clock) : undefined;
    this.#warnings = new Warnings(this.#options.log);
    this.#pool = new ConnectionPool(config, this.#options);
    this.#urgentPool = new ConnectionPool(config, this.#options);
  }

  send(request: ApiRequest): Promise<unknown> {
    const { requestTimeoutMs } = this.#options;
    const limits = { silenceLimitMs: requestTimeoutMs, totalLimitMs: requestTimeoutMs * 5 };
    const read = request.verb === "list" ? readList : readReply;
    return this.#perform(request, limits, (exchange) => read(request, exchange, this.#cluster));
  }

  watch(request: ApiRequest): Promise<AsyncIterable<WatchEvent>> {
    const { watchTimeoutMs, watchGraceMs } = this.#options;
    const timeoutSeconds = Math.max(1, Math.floor(jitter(watchTimeoutMs) / 1000));
    const limits = { silenceLimitMs: timeoutSeconds * 1000 + watchGraceMs, totalLimitMs: Number.POSITIVE_INFINITY };
    const query = { ...request.query, watch: true, timeoutSeconds };
    const parse = (line: string): WatchEvent | undefined =>
      line.trim() ? parseEvent(request, line, this.#cluster) : undefined;
    return this.#follow({ ...request, verb: "watch", query }, limits, parse);
  }

  logs({ name, namespace }: ObjectKey, query: LogQuery, signal: AbortSignal): Promise<AsyncIterable<string>> {
    const request = {
      verb: "get",
      kind: Pod,
      name,
      namespace,
      subresource: "log",
      query: { ...query },
      signal,
    } as const;
    const never = Number.POSITIVE_INFINITY;
    const limits = { silenceLimitMs: query.follow ? never : this.#options.requestTimeoutMs, totalLimitMs: never };
    return this.#follow(request, limits, (line) => line.replace(/\r$/, ""));
  }

  portForward({ name, namespace }: ObjectKey, port: number, signal: AbortSignal): Promise<Duplex> {
    return this.#upgrade({ name, namespace, subresource: "portforward", query: { ports: port }, signal }, portForward);
  }

  exec({ name, namespace }: ObjectKey, request: ExecRequest): Promise<number> {
    const { container, command, stdin, beforeSend, signal } = request;
    const query = { container, command, stdin: stdin !== undefined, stdout: true, stderr: true };
    const target = { name, namespace, subresource: "exec", query, beforeSend, signal };
    return this.#upgrade(target, (upgrade) => exec(upgrade, request));
  }

  /** Sends a request about a pod on a socket of its own, which `speak` then takes over. */
  async #upgrade<T>(
    target: Omit<Upgrade["request"], "verb" | "kind">,
    speak: (upgrade: Upgrade) => Promise<T>,
  ): Promise<T> {
    const request = { ...target, verb: "get", kind: Pod } as const;
    const wire = toWireRequest(request, this.#prefix, this.#headers);
    const common = { request, wire, host: this.#host, cluster: this.#cluster, clock: this.#options.clock };
    for (let reauthenticated = false; ; reauthenticated = true) {
      const credential = this.#credentials.current() ?? (await this.#obtain(request, this.#credentials.fetch()));
      this.#throwIfStopped(request);
      if (credential.authorization) wire.headers.authorization = credential.authorization;
      const endSpan = this.#options.traceRequest?.(request, wire, this.#config.server, Number(reauthenticated));
      try {
        const socket = await openSocket(this.#config, credential, request.signal, ["http/1.1"]).catch((error) => {
          throw new ConnectionError(`cannot reach ${this.#cluster}: ${messageOf(error)}`, { cause: error });
        });
        try {
          request.beforeSend?.();
        } catch (error) {
          socket.destroy();
          throw error;
        }
        const result = await speak({ ...common, socket });
        endSpan?.(101);
        return result;
      } catch (error) {
        endSpan?.(0, error);
        if (reauthenticated || !hasCode(error, 401)) throw error;
        if (!(await this.#obtain(request, this.#credentials.replace(credential)))) throw error;
      }
    }
  }

  /** Fails whatever is under way, and every later request. */
  close(): void {
    const reason = new ConnectionError(`The client for ${this.#cluster} is closed.`);
    this.#open.abort(reason);
    this.#pool.close(reason);
    this.#urgentPool.close(reason);
  }

  async #perform<T>(request: ApiRequest, limits: Limits, read: (exchange: Exchange) => Promise<T>): Promise<T> {
    const { clock, log, onResponse } = this.#options;
    const { signal, beforeSend, urgent, verb } = request;
    const wire = toWireRequest(request, this.#prefix, this.#headers);
    const { disableCompression, isNear } = this.#config;
    if (verb === "list" && !disableCompression && !isNear) wire.headers["accept-encoding"] = "gzip";
    const pool = urgent ? this.#urgentPool : this.#pool;
    const rateLimit = urgent || verb === "watch" ? undefined : this.#rateLimit;
    let reauthenticated = false;
    for (let failures = 1; ; failures++) {
      if (rateLimit) await this.#wait(request, (stop) => rateLimit.turn(stop));
      this.#throwIfStopped(request);
      const credential = this.#credentials.current() ?? (await this.#obtain(request, this.#credentials.fetch()));
      this.#throwIfStopped(request);
      if (credential.authorization) wire.headers.authorization = credential.authorization;
      else delete wire.headers.authorization;
      const startedAt = clock.now();
      const endSpan = this.#options.traceRequest?.(request, wire, this.#config.server, failures - 1);
      const exchange = new Exchange(wire, { clock, signal, beforeSend, ...limits });
      let failure: unknown;
      try {
        pool.send(exchange, credential);
        return await read(exchange);
      } catch (error) {
        failure = error;
      } finally {
        endSpan?.(exchange.status, failure);
        if (exchange.headers.warning) this.#warnings.report(request, exchange.headers.warning);
        const seconds = (clock.now() - startedAt) / 1000;
        if (exchange.status !== 0 || failure instanceof TransportFailure) {
          onResponse?.({ method: wire.method, code: exchange.status || undefined, host: this.#host, seconds });
        }
      }
      // The connection may be dead, and with it the idle ones. An urgent caller gives up sooner than a ping would.
      const silent = failure instanceof TransportFailure && failure.outcome === "silent";
      if (silent || (urgent && signal?.aborted)) pool.retireAll();
      signal?.throwIfAborted();
      if (hasCode(failure, 401) && !reauthenticated) {
        reauthenticated = true;
        if (await this.#obtain(request, this.#credentials.replace(credential))) continue;
      }
      const delayMs = retryDelay(request, failure, failures);
      if (delayMs === undefined) throw this.#explain(request, failure);
      log.debug(`Will try again to ${describeRequest(request)}`, { cause: messageOf(failure), delayMs });
      if (delayMs > 0) await this.#wait(request, (stop) => pause(clock, delayMs, stop));
    }
  }

  /** A reply that is read a line at a time, as it arrives. Lines that `parse` makes nothing of are left out. */
  #follow<T>(request: ApiRequest, limits: Limits, parse: (line: string) => T | undefined): Promise<AsyncIterable<T>> {
    return this.#perform(request, limits, async (exchange) => {
      await exchange.started();
      const isPage = exchange.headers["content-type"]?.startsWith("text/html");
      if (exchange.status === 200 && !isPage) return this.#lines(request, exchange, parse);
      await readReply(request, exchange, this.#cluster);
      throw notFromApiServer(exchange, "");
    });
  }

  async *#lines<T>(request: ApiRequest, exchange: Exchange, parse: (line: string) => T | undefined): AsyncGenerator<T> {
    const lines = new LineSplitter();
    try {
      for (let chunks = await exchange.read(); chunks.length > 0; chunks = await exchange.read()) {
        for (const chunk of chunks) {
          for (const line of lines.push(chunk)) {
            request.signal?.throwIfAborted();
            const item = parse(line);
            if (item !== undefined) yield item;
          }
        }
      }
      if (!lines.rest) return;
      // A container may leave its last line open, but the API server never does.
      if (request.verb === "watch") throw connectionLost();
      yield parse(lines.rest) as T;
    } catch (error) {
      if (error instanceof TransportFailure && error.outcome === "silent") this.#pool.retireAll();
      throw this.#explain(request, error);
    } finally {
      exchange.fail("The reader has stopped.");
    }
  }

  #throwIfStopped({ signal }: ApiRequest): void {
    signal?.throwIfAborted();
    this.#open.signal.throwIfAborted();
  }

  async #wait({ signal }: ApiRequest, wait: (stop: AbortSignal) => Promise<void>): Promise<void> {
    const waiting = abortScope(signal, this.#open.signal);
    await wait(waiting.signal);
    waiting.release();
  }

  async #obtain<T>(request: ApiRequest, fetching: Promise<T>): Promise<T> {
    try {
      return await unlessAborted(fetching, request.signal);
    } catch (error) {
      this.#throwIfStopped(request);
      const problem = `no credentials for ${this.#cluster}: ${messageOf(error)}`;
      throw new ConnectionError(`Cannot ${describeRequest(request)}: ${problem}`);
    }
  }

  #explain(request: ApiRequest, error: unknown): unknown {
    if (!(error instanceof TransportFailure)) return error;
    const proxy = this.#config.proxy?.();
    const route = proxy ? `${this.#cluster} through the proxy ${proxy.host}` : this.#cluster;
    const sent = error.outcome !== "unreachable" && error.outcome !== "unprocessed";
    const problem = `${sent ? "no usable answer from" : "cannot reach"} ${route}: ${error.message}.`;
    const doubt = sent && isWrite(request) ? " The write may have taken effect." : "";
    return new ConnectionError(`Cannot ${describeRequest(request)}: ${problem}${doubt}`, { cause: error.cause });
  }
}
