import { Agent, type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import type { Socket } from "node:net";
import { systemClock } from "../../base/clock.ts";
import { silentLogger } from "../../base/logger.ts";
import { abortScope } from "../../base/signals.ts";
import { openSocket } from "../../client/http/socket.ts";
import { DEFAULT_TIMINGS } from "../../client/http/timings.ts";
import type { ClusterConfig, Credential } from "../../client/kubeconfig/cluster-config.ts";
import { CredentialCache } from "../../client/kubeconfig/credentials.ts";
import type { Incoming } from "./requests.ts";

const HOP_BY_HOP = /^(:|(connection|host|keep-alive|proxy-connection|te|transfer-encoding|upgrade)$)/;

const BINARY = /application\/(vnd\.kubernetes\.protobuf|cbor(-seq)?)/g;

interface Forwarding {
  /** Asks for plain JSON, whatever the caller prefers. */
  readonly asJson: boolean;
  readonly path?: string;
  readonly query?: Readonly<Record<string, string>>;
}

export function endToEndHeaders(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}

/** The real server. It is spoken to in HTTP/1.1, so that no two requests share a connection's fate. */
export class Upstream {
  readonly #config: ClusterConfig;
  readonly #userToken: string;
  readonly #open = abortScope();
  readonly #credentials: CredentialCache;
  // The server prefers a client certificate to a token, so the callers' own tokens need connections without one.
  readonly #userAgent = this.#createAgent(() => this.#credential());
  readonly #strangerAgent = this.#createAgent(async () => ({}));

  /** A request that carries `userToken` is sent with the credentials of the config's user. */
  constructor(config: ClusterConfig, userToken: string) {
    this.#config = config;
    this.#userToken = userToken;
    const options = { ...DEFAULT_TIMINGS, clock: systemClock, log: silentLogger, closed: this.#open.signal };
    this.#credentials = new CredentialCache(config.credentials ?? (() => ({})), options);
  }

  /** After an answer of 101, its socket carries the new protocol. */
  async forward(
    incoming: Incoming,
    body: Buffer,
    { asJson, path: otherPath, query }: Forwarding,
  ): Promise<IncomingMessage> {
    const { host, pathname } = new URL(this.#config.server);
    const headers: OutgoingHttpHeaders = { ...endToEndHeaders(incoming.headers), host, "content-length": body.length };
    if (incoming.headers.upgrade) Object.assign(headers, { connection: "Upgrade", upgrade: incoming.headers.upgrade });
    if (asJson) {
      // Kubernetes' clients decode an answer by its own content type.
      if (incoming.headers.accept) headers.accept = incoming.headers.accept.replace(BINARY, "application/json");
      delete headers["accept-encoding"];
    }
    const isUser = headers.authorization === `Bearer ${this.#userToken}`;
    if (isUser) {
      const { authorization } = await this.#credential();
      delete headers.authorization;
      Object.assign(headers, authorization && { authorization }, this.#config.impersonation);
    }
    const agent = isUser ? this.#userAgent : this.#strangerAgent;
    const [, ownPath, ownQuery] = /^([^?]*)(.*)$/.exec(incoming.url ?? "") as string[];
    const path =
      pathname.replace(/\/$/, "") + (otherPath ?? ownPath) + (query ? `?${new URLSearchParams(query)}` : ownQuery);
    return new Promise((resolve, reject) => {
      request({ agent, method: incoming.method, path, headers }, resolve)
        .on("upgrade", (answer, socket, early) => {
          socket.on("error", () => {}).unshift(early);
          resolve(answer);
        })
        .on("error", reject)
        .end(body);
    });
  }

  close(): void {
    this.#open.abort();
  }

  async #credential(): Promise<Credential> {
    return this.#credentials.current() ?? this.#credentials.fetch();
  }

  #createAgent(credential: () => Promise<Credential>): Agent {
    const connect = async (): Promise<Socket> => {
      const { signal, release } = abortScope(this.#open.signal);
      try {
        return (await openSocket(this.#config, await credential(), signal, ["http/1.1"])).on("close", release);
      } catch (error) {
        release();
        throw error;
      }
    };
    return Object.assign(new Agent({ keepAlive: true }), {
      createConnection(_options: unknown, done: (error: unknown, socket?: Socket) => void): void {
        connect().then((socket) => done(null, socket), done);
      },
    });
  }
}
