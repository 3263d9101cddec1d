import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { Certificate } from "../base/certificates.ts";
import { messageOf, toError, UsageError } from "../base/errors.ts";
import { fromJson } from "../base/json-text.ts";
import type { Logger } from "../base/logger.ts";

const MIB = 2 ** 20;
/** An object and its old version, each of the 3 MiB that the API server takes, and the rest of the review. */
export const LARGEST_ADMISSION_BYTES = 7 * MIB;
/** A conversion can hold a whole list. */
export const LARGEST_CONVERSION_BYTES = 128 * MIB;
const DEEPEST_NESTING = 200;
/** The longest that the API server waits for a webhook. */
const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than the API server keeps an idle connection, so that it never writes to one that we are closing. */
const IDLE_TIMEOUT_MS = 120_000;

export class BadRequest extends Error {
  readonly code: number;

  constructor(message: string, code = 400) {
    super(message);
    this.code = code;
  }
}

export interface Route {
  readonly largestBytes: number;
  answer(body: unknown, signal: AbortSignal): unknown;
}

interface Call {
  readonly path: string;
  readonly route: Route;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
}

/** Surrounds the answer to one call, and may put a wrapper in the place of its route. */
export type WebhookTracer = (call: Call, answerWith: (route: Route) => Promise<void>) => Promise<void>;

/** JSON in and out, over HTTPS. Until it is given a certificate, every handshake fails. */
export class WebhookServer {
  readonly #server: Server;
  readonly #routes: ReadonlyMap<string, Route>;
  readonly #log: Logger;
  readonly #trace: WebhookTracer | undefined;
  readonly #total: Counter;
  readonly #latency: Histogram;
  readonly #inFlight: Gauge;
  #serving: string | undefined;
  #keepsAlive = true;
  #closed: Promise<void> | undefined;

  constructor(routes: ReadonlyMap<string, Route>, registry: Registry, log: Logger, trace?: WebhookTracer) {
    const metric = (
      name: string,
      help: string,
    ): { name: string; help: string; labelNames: string[]; registers: Registry[] } => ({
      name: `controller_runtime_webhook_${name}`,
      help,
      labelNames: ["webhook"],
      registers: [registry],
    });
    this.#routes = routes;
    this.#log = log;
    this.#trace = trace;
    this.#total = new Counter({
      ...metric("requests_total", "Webhook requests, by HTTP status."),
      labelNames: ["webhook", "code"],
    });
    this.#latency = new Histogram(metric("latency_seconds", "Time per webhook request."));
    this.#inFlight = new Gauge(metric("requests_in_flight", "Webhook requests being answered."));
    for (const webhook of routes.keys()) {
      for (const code of [200, 500]) this.#total.inc({ webhook, code }, 0);
      this.#inFlight.set({ webhook }, 0);
    }
    this.#server = createServer(
      { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: IDLE_TIMEOUT_MS, handshakeTimeout: REQUEST_TIMEOUT_MS },
      (request, response) => void this.#handle(request, response),
    );
  }

  /** Resolves to the port. */
  async listen(host: string | undefined, port: number): Promise<number> {
    await once(this.#server.listen(port, host), "listening").catch((error) => {
      throw new UsageError(
        `Cannot listen for webhooks: ${messageOf(error)}. Give --webhook-bind-address or --webhook-url another port.`,
      );
    });
    return (this.#server.address() as AddressInfo).port;
  }

  /** For new connections. */
  use({ cert, key }: Certificate): void {
    if (cert === this.#serving) return;
    this.#server.setSecureContext({ cert, key });
    if (this.#serving) this.#log.info("Serving a new webhook certificate");
    this.#serving = cert;
  }

  /** From now on each answer ends its connection, which is the one way to end it that no request can cross. */
  endKeepAlive(): void {
    this.#keepsAlive = false;
  }

  /** Answers the requests that it has taken. */
  close(): Promise<void> {
    this.endKeepAlive();
    this.#closed ??= new Promise((resolve) => this.#server.close(() => resolve()));
    return this.#closed;
  }

  /** Drops them. */
  destroy(): void {
    void this.close();
    this.#server.closeAllConnections();
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const webhook = request.url?.split("?")[0] ?? "";
    const route = this.#routes.get(webhook);
    if (!route)
      return this.#refuse(
        response,
        404,
        "There is no such webhook. Is the installed configuration of another version?",
      );
    const call = { path: webhook, route, request, response };
    return this.#trace ? this.#trace(call, (route) => this.#answer({ ...call, route })) : this.#answer(call);
  }

  async #answer({ path: webhook, route, request, response }: Call): Promise<void> {
    const observe = this.#latency.startTimer({ webhook });
    this.#inFlight.inc({ webhook });
    const waiting = new AbortController();
    response.once("close", () => response.writableEnded || waiting.abort(new Error("The API server stopped waiting.")));
    try {
      const reply = JSON.stringify(await route.answer(await bodyOf(request, route.largestBytes), waiting.signal));
      this.#send(response, 200, "application/json", reply);
    } catch (error) {
      if (!(error instanceof BadRequest))
        this.#log.error("A webhook request failed", { webhook, error: toError(error) });
      this.#refuse(response, error instanceof BadRequest ? error.code : 500, messageOf(error));
    } finally {
      observe();
      this.#inFlight.dec({ webhook });
      this.#total.inc({ webhook, code: response.statusCode });
    }
  }

  #refuse(response: ServerResponse, code: number, message: string): void {
    this.#send(response, code, "text/plain; charset=utf-8", `${message}\n`);
  }

  #send(response: ServerResponse, code: number, type: string, body: string): void {
    if (!this.#keepsAlive) response.setHeader("connection", "close");
    response.writeHead(code, { "content-type": type }).end(body);
  }
}

async function bodyOf(request: IncomingMessage, largestBytes: number): Promise<unknown> {
  if (request.method !== "POST") throw new BadRequest("Send a POST.", 405);
  const bytes = await bytesOf(request, largestBytes);
  if (nestsTooDeep(bytes)) throw new BadRequest(`The request nests deeper than ${DEEPEST_NESTING} levels.`);
  try {
    return fromJson(bytes.toString());
  } catch {
    // The parser's message quotes the body, which may be a Secret.
    throw new BadRequest("The request is not JSON.");
  }
}

/** Past the limit the rest is discarded as it comes: to close on a peer that still writes would lose it the answer. */
function bytesOf(request: IncomingMessage, largestBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const tooLarge = (): void => reject(new BadRequest(`The request is larger than ${largestBytes / MIB} MiB.`, 413));
    if (Number(request.headers["content-length"]) > largestBytes) return tooLarge();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= largestBytes) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) tooLarge();
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new BadRequest("The request was cut off.")));
  });
}

/** Checked on the bytes, before anything is built from them. */
function nestsTooDeep(bytes: Buffer): boolean {
  const [quote, backslash, openList, closeList, openObject, closeObject] = Buffer.from('"\\[]{}');
  let depth = 0;
  let inString = false;
  for (let index = 0; index < bytes.length && depth <= DEEPEST_NESTING; index++) {
    const byte = bytes[index];
    if (byte === quote) inString = !inString;
    else if (inString) index += byte === backslash ? 1 : 0;
    else if (byte === openList || byte === openObject) depth++;
    else if (byte === closeList || byte === closeObject) depth--;
  }
  return depth > DEEPEST_NESTING;
}
