// Only a handshake applies all of OpenSSL's rules, so this makes one in memory.
import { once } from "node:events";
import { Duplex } from "node:stream";
import { connect, createServer } from "node:tls";
import type { Certificate } from "../certificates.ts";

/** The level at which most distributions' clients and servers refuse a short key or a weak signature. */
const CIPHERS = "DEFAULT@SECLEVEL=2";
/** OpenSSL knows only the machine's clock, so the caller judges the dates. */
const DATES = ["CERT_HAS_EXPIRED", "CERT_NOT_YET_VALID"];

/** Throws OpenSSL's error if it cannot serve the pair, or if a client that trusts `ca` refuses it. Names are not checked. */
export async function rehearseHandshake(served: Certificate, ca: string): Promise<void> {
  const server = createServer({ ...served, ciphers: CIPHERS }, (socket) => socket.on("error", () => {}));
  const [near, far] = wire();
  server.emit("connection", far);
  const client = connect({ socket: near, ca, ciphers: CIPHERS, checkServerIdentity: () => undefined });
  client.on("error", () => {});
  server.on("tlsClientError", (error) => client.destroy(error));
  try {
    await once(client, "secureConnect");
  } catch (error) {
    if (!DATES.includes(String(client.authorizationError))) throw error;
  } finally {
    for (const stream of [client, near, far]) stream.destroy();
  }
}

/** Two ends, each of which reads what the other writes. */
function wire(): [Duplex, Duplex] {
  const endFacing = (other: () => Duplex): Duplex =>
    new Duplex({
      read(): void {},
      write(chunk, _encoding, done): void {
        process.nextTick(() => other().push(chunk));
        done();
      },
    });
  const near: Duplex = endFacing(() => far);
  const far: Duplex = endFacing(() => near);
  return [near, far];
}
