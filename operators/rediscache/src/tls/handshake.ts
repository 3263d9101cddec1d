// The operator's side of TLS. How a handshake fails says whether the server is alive.
import type { Duplex } from "node:stream";
import { connect, type TLSSocket } from "node:tls";
import { tlsOptions } from "trimtab";
import type { Busy } from "../state.ts";

export interface Trust {
  /** Each pod proves the name of the master's Service. */
  readonly host: string;
  readonly ca: string | undefined;
}

/** The certificate that a server really sent. Times are in milliseconds. */
export interface Served {
  readonly fingerprint: string;
  readonly notBefore: number;
  readonly notAfter: number;
}

export class HandshakeError extends Error {
  readonly fault: Busy | "untrusted";

  constructor(fault: HandshakeError["fault"], message: string) {
    super(message);
    this.fault = fault;
  }
}

/** With no text at all, the system's authorities would be trusted. */
const NO_AUTHORITY = "none";

export function handshake(stream: Duplex, { host, ca }: Trust, timeoutMs: number): Promise<TLSSocket> {
  const socket = connect({ socket: stream, ...tlsOptions(host, { ca: ca || NO_AUTHORITY }) });
  return new Promise((resolve, reject) => {
    const fail = (error: Error): void => {
      clearTimeout(timer);
      reject(error);
      socket.destroy();
    };
    const timer = setTimeout(() => fail(new HandshakeError("command", "the TLS handshake timed out")), timeoutMs);
    // Redis cannot say that it has no connection left before the handshake, so it just hangs up.
    const hangUp = (): Error => stream.errored ?? new HandshakeError("clients", "it hung up during the TLS handshake");
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (socket.authorizationError || error.code?.startsWith("ERR_SSL_"))
        fail(new HandshakeError("untrusted", `its certificate cannot be verified: ${error.message}`));
      else fail(error.code === "ECONNRESET" || error.code === "EPIPE" ? hangUp() : error);
    });
    socket.on("close", () => fail(hangUp()));
    // The stream is half-open, and the driver waits for `close`.
    socket.on("end", () => socket.destroy());
    socket.on("secureConnect", () => {
      clearTimeout(timer);
      resolve(socket);
    });
  });
}

export function servedOn(socket: TLSSocket): Served {
  const { fingerprint256, valid_from, valid_to } = socket.getPeerCertificate();
  return { fingerprint: fingerprint256, notBefore: Date.parse(valid_from), notAfter: Date.parse(valid_to) };
}
