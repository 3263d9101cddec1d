// What --metrics-secure adds to the metrics' server: TLS, and a check of each caller.
import { X509Certificate } from "node:crypto";
import { createServer, type Server } from "node:https";
import type { Certificate } from "../../base/certificates.ts";
import { type Clock, pause } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import { expiryOf } from "../../base/tls/chain.ts";
import { MountedCertificate } from "../../webhook/certificates/mounted.ts";
import type { Reply, Route } from "../probes.ts";
import { type Answer, MetricsAccess, type Review } from "./access.ts";
import { createSelfSigned } from "./self-signed.ts";

const VALID_FOR_MS = 365 * 24 * 3_600_000;
const RELOAD_MS = 10_000;

const REFUSALS: Record<Exclude<Answer, 200>, Omit<Reply, "code">> = {
  401: { body: "Send a bearer token that the cluster accepts.\n", headers: { "www-authenticate": "Bearer" } },
  403: { body: "This token's user may not get /metrics.\n" },
  429: { body: "Too many new tokens are being checked. Try again.\n", headers: { "retry-after": "1" } },
  500: { body: "The token could not be checked. The operator's log says why.\n" },
};

export class SecureMetrics {
  /** HTTP/1.1 only: HTTP/2 would let a caller with no token open and reset streams without end. */
  readonly server: Server = createServer({ handshakeTimeout: 10_000 });
  readonly #access: MetricsAccess;
  readonly #mounted: MountedCertificate | undefined;
  readonly #clock: Clock;
  readonly #log: Logger;
  #serving: Certificate | undefined;

  constructor(review: Review, certificateFolder: string | undefined, clock: Clock, log: Logger) {
    this.#access = new MetricsAccess(review, clock, log);
    this.#mounted = certificateFolder === undefined ? undefined : new MountedCertificate(certificateFolder, log);
    this.#clock = clock;
    this.#log = log;
  }

  /** The one that new connections get, as PEM. */
  get certificate(): string | undefined {
    return this.#serving?.cert;
  }

  /** Resolves when the server has a certificate, which is kept current until the signal aborts. */
  async start(signal: AbortSignal): Promise<void> {
    await this.#refresh();
    void this.#keep(signal);
  }

  guarded(route: Route): Route {
    return async (request) => {
      const code = await this.#access.answerTo(request.headers.authorization, request.socket.remoteAddress ?? "");
      return code === 200 ? route(request) : { code, ...REFUSALS[code] };
    };
  }

  async #keep(signal: AbortSignal): Promise<void> {
    for (;;) {
      await pause(this.#clock, RELOAD_MS, signal);
      if (signal.aborted) return;
      await this.#refresh().catch((error) =>
        this.#log.warn(`Cannot renew the metrics' certificate: ${messageOf(error)}`),
      );
    }
  }

  async #refresh(): Promise<void> {
    const next = this.#mounted ? (await this.#mounted.current()).serving : await this.#selfSigned();
    if (next.cert === this.#serving?.cert) return;
    this.server.setSecureContext(next);
    if (this.#serving) this.#log.info("Serving a new metrics certificate");
    this.#serving = next;
  }

  /** It is replaced half-way through its life. */
  async #selfSigned(): Promise<Certificate> {
    const last = this.#serving;
    const isFresh = last && expiryOf(new X509Certificate(last.cert)) - this.#clock.date().getTime() > VALID_FOR_MS / 2;
    return isFresh ? last : createSelfSigned(VALID_FOR_MS);
  }
}
