import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { type IncomingMessage, ServerResponse } from "node:http";
import { createSecureServer, type ServerHttp2Session } from "node:http2";
import { createServer } from "node:https";
import type { Server, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { type Certificate, createAuthority, createServingCertificate } from "../../base/certificates.ts";
import { pause, systemClock } from "../../base/clock.ts";
import { toError } from "../../base/errors.ts";
import { whenAborted } from "../../base/signals.ts";
import { toYaml } from "../../base/yaml/write.ts";
import { loadClusterConfig } from "../../client/kubeconfig/kubeconfig.ts";
import { type AnswerListener, Exchange, failureStatus } from "./exchange.ts";
import { createFault, type Effect, type Fault, type FaultOptions, type FaultReply, FaultRules } from "./faults.ts";
import { LOOPBACK, listen, Relay } from "./relay.ts";
import {
  type Incoming,
  isWriting,
  matches,
  type ProxiedRequest,
  parseRequest,
  type RequestMatcher,
} from "./requests.ts";
import { Upstream } from "./upstream.ts";

/** What `startFaultProxy` takes. */
export interface FaultProxyOptions {
  /** The path of a kubeconfig, whose current context names the server and the user to forward as. */
  readonly kubeconfig: string;
  /** The most HTTP/2 streams that one connection may have open. */
  readonly maxConcurrentStreams?: number;
  /** Offer only HTTP/1.1, as some load balancers do. */
  readonly http1?: boolean;
  /** @internal Is given the server's answer to each write, and each refusal, before the caller is. */
  readonly onAnswer?: AnswerListener;
  /** @internal The path to ask the server for, in place of the caller's. */
  readonly pathFor?: (request: ProxiedRequest) => Promise<string>;
}

/** A proxy in front of an API server, which records requests and breaks them on demand. */
export interface FaultProxy extends AsyncDisposable {
  /** The path of a kubeconfig that reaches the server through the proxy. */
  readonly kubeconfig: string;
  /** Where the proxy listens, for a kubeconfig of your own. */
  readonly url: string;
  /** The authority that signed the proxy's certificate, as PEM. */
  readonly ca: string;
  /** Every request so far, oldest first. Empty it to start counting afresh. */
  readonly requests: ProxiedRequest[];
  /** The requests that are not a get, list or watch. */
  readonly writes: readonly ProxiedRequest[];
  /** @internal The requests whose caller is waiting for an answer. */
  readonly unanswered: readonly ProxiedRequest[];

  /** Answers in the server's place. */
  reply(match: RequestMatcher, reply: FaultReply, options?: FaultOptions): Fault;
  /** Closes the request's connection, and so fails the other requests on it too. */
  drop(match: RequestMatcher, options?: FaultOptions): Fault;
  /** Makes requests wait for a time. */
  delay(match: RequestMatcher, delayMs: number, options?: FaultOptions): Fault;
  /** Makes requests wait until the fault is removed. One whose caller has left by then is never forwarded. */
  hold(match: RequestMatcher, options?: FaultOptions): Fault;
  /** Makes requests wait for a function. If it throws, the connection is dropped and `stop` throws the error. */
  intercept(match: RequestMatcher, hook: (request: ProxiedRequest) => unknown, options?: FaultOptions): Fault;

  /** Delivers each event late, on open and future watches. */
  delayEvents(match: RequestMatcher, delayMs: number): Fault;
  /** Keeps events back until the fault is removed, on open and future watches. */
  holdEvents(match?: RequestMatcher): Fault;
  /** Silences the watches that are open now. Their connections still answer, and new watches work. */
  stallWatches(match?: RequestMatcher): Fault;
  /** Breaks off open watches, losing the events held for them. Returns how many. */
  cutWatches(match?: RequestMatcher): number;
  /** Ends open watches with a 410 `ERROR` event, losing the events held for them. Returns how many. */
  expireWatches(match?: RequestMatcher): number;
  /** Sends an event on open watches, ahead of any that are held. Returns to how many. */
  injectEvent(match: RequestMatcher, event: { readonly type: string; readonly object: object }): number;

  /**
   * @internal Acts as a server whose cache stays at this version. A list that accepts any version is answered from it,
   * and a watch from it is silent.
   */
  lag(resourceVersion: string): Fault;

  /** The connections that are open now stay open but carry no byte, not even a PING. New ones work. */
  freezeConnections(): Fault;
  /** Closes every connection, and resets new ones until the fault is removed. */
  refuseConnections(): Fault;
  /** Sends GOAWAY on every HTTP/2 connection. Requests under way may finish. */
  goAway(): void;

  /** Closes every connection and deletes the kubeconfig. */
  stop(): Promise<void>;
}

const CERTIFICATE_LIFE_MS = 30 * 24 * 3_600_000;

/** Starts a fault proxy on loopback, in front of the server that a kubeconfig names. */
export async function startFaultProxy(options: FaultProxyOptions): Promise<FaultProxy> {
  const config = loadClusterConfig({ kubeconfig: options.kubeconfig });
  // Only who can read the proxy's kubeconfig acts as the user; other processes on the machine do not.
  const token = randomUUID();
  const upstream = new Upstream(config, token);
  const validForMs = CERTIFICATE_LIFE_MS;
  const authority = await createAuthority({ name: "trimtab-fault-proxy", validForMs });
  const certificate = await createServingCertificate(authority, { hosts: [LOOPBACK, "localhost"], validForMs });
  const directory = await mkdtemp(join(tmpdir(), "trimtab-proxy-"));

  const requests: ProxiedRequest[] = [];
  const rules = new FaultRules();
  const exchanges = new Set<Exchange>();
  /** To send in place of the caller's. */
  const queries = new WeakMap<ProxiedRequest, ProxiedRequest["query"]>();
  const sessions = new Set<ServerHttp2Session>();
  let failure: Error | undefined;
  let stopping: Promise<void> | undefined;

  const server = createHttpServer(certificate, options).on("request", serve);
  server.on("upgrade", (incoming: IncomingMessage, socket: Socket, early: Buffer) => {
    socket.on("error", () => {}).unshift(early);
    void serve(incoming, responseOn(socket, incoming));
  });
  server.on("session", (session: ServerHttp2Session) => {
    sessions.add(session.on("close", () => sessions.delete(session)));
  });
  const relay = new Relay(await listen(server));
  const url = `https://${LOOPBACK}:${await listen(relay.server)}`;
  const kubeconfig = join(directory, "kubeconfig");
  await writeFile(kubeconfig, kubeconfigText(url, authority.cert, token, config.namespace), { mode: 0o600 });

  async function serve(incoming: Incoming, response: ServerResponse): Promise<void> {
    const startedAt = performance.timeOrigin + performance.now();
    const link = relay.linkFrom(incoming.socket.remotePort);
    if (!link) return void response.destroy();
    let exchange: Exchange;
    let body: Buffer;
    try {
      body = await buffer(incoming);
      const request = { ...parseRequest(incoming, body), connection: link.id, startedAt };
      exchange = new Exchange(request, response, link, rules);
    } catch {
      // The caller left halfway through its request, or sent a malformed path.
      return void response.destroy();
    }
    requests.push(exchange.request);
    exchanges.add(exchange);
    response.on("close", () => exchanges.delete(exchange));
    await exchange
      .run(async () => {
        // Events are injected, and answers are read, as JSON.
        const asJson = exchange.request.verb === "watch" || options.onAnswer !== undefined;
        return upstream.forward(incoming, body, {
          asJson,
          query: queries.get(exchange.request),
          path: await options.pathFor?.(exchange.request),
        });
      }, options.onAnswer)
      .catch((error: unknown) => {
        failure ??= toError(error);
        link.drop();
      });
  }

  function onRequests(match: RequestMatcher, effect: Effect, { when = "before", times }: FaultOptions = {}): Fault {
    return rules.add(when, match, effect, times);
  }

  function eachWatch(match: RequestMatcher, action: (watch: Exchange) => void): number {
    const watches = [...exchanges].filter(({ isOpenWatch, request }) => isOpenWatch && matches(match, request));
    watches.forEach(action);
    return watches.length;
  }

  async function shutDown(): Promise<void> {
    const closed = relay.close();
    for (const exchange of exchanges) exchange.cut();
    rules.clear();
    upstream.close();
    server.close();
    await Promise.all([closed, rm(directory, { recursive: true, force: true })]);
    if (failure) throw failure;
  }

  const stop = (): Promise<void> => (stopping ??= shutDown());
  return {
    kubeconfig,
    url,
    ca: authority.cert,
    requests,
    get writes(): ProxiedRequest[] {
      return requests.filter(isWriting);
    },
    get unanswered(): ProxiedRequest[] {
      return [...exchanges].map(({ request }) => request).filter(({ code }) => code === undefined);
    },
    reply: (match, reply, when) => onRequests(match, () => reply, when),
    drop: (match, when) => onRequests(match, () => "drop", when),
    delay: (match, delayMs, when) => onRequests(match, waitFor(delayMs), when),
    hold: (match, when) => onRequests(match, waitForRemoval, when),
    intercept: (match, hook, when) => onRequests(match, async (request) => void (await hook(request)), when),
    delayEvents: (match, delayMs) => rules.add("event", match, waitFor(delayMs)),
    holdEvents: (match = {}) => rules.add("event", match, waitForRemoval),
    stallWatches(match = {}): Fault {
      const stalled = new Set<ProxiedRequest>();
      eachWatch(match, ({ request }) => stalled.add(request));
      return rules.add("event", (request) => stalled.has(request), waitForRemoval);
    },
    cutWatches: (match = {}) => eachWatch(match, (watch) => watch.cut()),
    expireWatches: (match = {}) => eachWatch(match, (watch) => watch.inject(EXPIRED)),
    injectEvent: (match, event) => eachWatch(match, (watch) => watch.inject(event)),
    lag(resourceVersion): Fault {
      const silence = rules.add("event", { query: { resourceVersion } }, waitForRemoval);
      const lists = rules.add("before", { verb: "list", query: { resourceVersion: "0" } }, (request) => {
        queries.set(request, { ...request.query, resourceVersion, resourceVersionMatch: "Exact" });
        return undefined;
      });
      return createFault(() => {
        silence.remove();
        lists.remove();
      });
    },
    freezeConnections: () => relay.freeze(),
    refuseConnections: () => relay.refuse(),
    goAway(): void {
      for (const session of sessions) session.close();
    },
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

const EXPIRED = { type: "ERROR", object: failureStatus(410) };

const waitForRemoval: Effect = async (_request, removed) => void (await whenAborted(removed));

function waitFor(delayMs: number): Effect {
  return async (_request, removed) => void (await pause(systemClock, delayMs, removed));
}

function createHttpServer(certificate: Certificate, { http1, maxConcurrentStreams }: FaultProxyOptions): Server {
  const options = { ...certificate, noDelay: true };
  if (http1) return createServer({ ...options, keepAliveTimeout: 0 });
  const settings = maxConcurrentStreams === undefined ? {} : { maxConcurrentStreams };
  // Node's default of 10 MB would reset streams under a large list, a fault that nobody asked for.
  return createSecureServer({ ...options, allowHTTP1: true, settings, maxSessionMemory: 1024 });
}

/** Node hands over the bare socket of an upgrade, such as a port-forward. It serves no request after this one. */
function responseOn(socket: Socket, incoming: IncomingMessage): ServerResponse {
  const response = new ServerResponse(incoming).on("finish", () => socket.destroySoon());
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  return response;
}

function kubeconfigText(server: string, ca: string, token: string, namespace: string): string {
  const name = "fault-proxy";
  return toYaml({
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    clusters: [{ name, cluster: { server, "certificate-authority-data": Buffer.from(ca).toString("base64") } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
  });
}
