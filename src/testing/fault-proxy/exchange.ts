import { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import type { FaultReply, FaultRules, Verdict } from "./faults.ts";
import type { Link } from "./relay.ts";
import { isWriting, type ProxiedRequest, parseBody } from "./requests.ts";
import { endToEndHeaders } from "./upstream.ts";

const SWITCHING_PROTOCOLS = 101;

// Where Kubernetes' reason is not HTTP's phrase without its spaces.
const REASONS: Readonly<Record<number, string>> = {
  410: "Expired",
  422: "Invalid",
  500: "InternalError",
  504: "Timeout",
};

export function failureStatus(code: number): object {
  const reason = REASONS[code] ?? STATUS_CODES[code]?.replaceAll(" ", "");
  return { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message: `${reason} (injected fault)` };
}

export type AnswerListener = (request: ProxiedRequest, code: number, body: unknown) => void;

/** One request on its way to the server and back, past the faults. */
export class Exchange {
  readonly request: ProxiedRequest;
  readonly #response: ServerResponse;
  readonly #link: Link;
  readonly #rules: FaultRules;
  #closed = false;
  #streaming = false;
  #answer: IncomingMessage | undefined;

  constructor(request: ProxiedRequest, response: ServerResponse, link: Link, rules: FaultRules) {
    this.request = request;
    this.#response = response;
    this.#link = link;
    this.#rules = rules;
    response.on("close", () => this.#close());
  }

  get isOpenWatch(): boolean {
    return this.#streaming && !this.#closed;
  }

  async run(forward: () => Promise<IncomingMessage>, onAnswer?: AnswerListener): Promise<void> {
    if (this.#settles(await this.#rules.strike("before", this.request))) return;
    // An error is followed by a close, which `complete` tells from a clean end.
    const answer = await forward().then(
      (message) => message.on("error", () => {}),
      () => undefined,
    );
    if (!answer) return this.#link.drop();
    const code = answer.statusCode as number;
    // Read to its end even if the caller has left, since the write has taken effect.
    const isHeard = onAnswer && code !== SWITCHING_PROTOCOLS && (code >= 400 || isWriting(this.request));
    const body = isHeard ? await buffer(answer).catch(() => undefined) : undefined;
    if (body) onAnswer?.(this.request, code, parseBody(body));
    this.#answer = answer;
    if (this.#settles(await this.#rules.strike("after", this.request))) return this.#close();
    if (body) {
      this.#writeHead(code, endToEndHeaders(answer.headers));
      return void this.#response.end(body);
    }
    if (answer.destroyed) return this.#link.drop();
    if (code === SWITCHING_PROTOCOLS) return this.#tunnel(answer);
    this.#writeHead(code, endToEndHeaders(answer.headers));
    if (this.request.verb === "watch" && code === 200) return this.#relayEvents(answer);
    answer.on("close", () => answer.complete || this.#closed || this.#link.drop()).pipe(this.#response);
  }

  /** Overtakes events that are held. An `ERROR` ends the stream, as it does on the server. */
  inject(event: { readonly type: string }): void {
    this.#response.write(`${JSON.stringify(event)}\n`);
    if (event.type !== "ERROR") return;
    this.#response.end();
    this.#close();
  }

  cut(): void {
    this.#response.destroy(new Error("Cut by the fault proxy."));
    this.#close();
  }

  #close(): void {
    this.#closed = true;
    this.#answer?.destroy();
  }

  #settles(verdict: Verdict): boolean {
    if (this.#closed) return true;
    if (verdict === "drop") this.#link.drop();
    else if (verdict) this.#reply(verdict);
    return verdict !== undefined;
  }

  #reply({ code, headers = {}, body = failureStatus(code) }: FaultReply): void {
    const isText = typeof body === "string";
    this.#response.setHeader("content-type", isText ? "text/plain; charset=utf-8" : "application/json");
    for (const [name, value] of Object.entries(headers)) this.#response.setHeader(name, value);
    this.#writeHead(code, {});
    this.#response.end(isText ? body : JSON.stringify(body));
  }

  #writeHead(code: number, headers: OutgoingHttpHeaders): void {
    this.request.code = code;
    this.#response.writeHead(code, headers);
  }

  #tunnel(answer: IncomingMessage): void {
    this.#writeHead(SWITCHING_PROTOCOLS, answer.headers);
    this.#response.flushHeaders();
    const caller = this.#response.socket as Socket;
    const server = answer.socket;
    caller.on("close", () => server.destroySoon()).pipe(server);
    server.on("close", () => caller.destroySoon()).pipe(caller);
  }

  /** Each event's delay counts from its own arrival, and the stream's order is kept, its end included. */
  #relayEvents(answer: IncomingMessage): Promise<void> {
    this.#streaming = true;
    this.#response.flushHeaders();
    return new Promise((resolve, reject) => {
      let delivered: Promise<unknown> = Promise.resolve();
      const enqueue = (deliver: () => void): void => {
        delivered = Promise.all([delivered, this.#rules.strike("event", this.request)])
          .then(() => this.#closed || deliver())
          .catch(reject);
      };
      if (answer.headers["content-type"]?.includes("json")) {
        createInterface({ input: answer })
          .on("error", () => {})
          .on("line", (line) => enqueue(() => this.#response.write(`${line}\n`)));
      } else {
        answer.on("data", (chunk: Buffer) => enqueue(() => this.#response.write(chunk)));
      }
      answer.on("close", () => {
        if (!this.#closed) enqueue(() => (answer.complete ? this.#response.end() : this.#link.drop()));
        delivered.then(() => resolve());
      });
    });
  }
}
