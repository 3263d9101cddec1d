// Sits in front of TLS, where bytes can be stopped without either end being told.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { createFault, type Fault } from "./faults.ts";

export const LOOPBACK = "127.0.0.1";

export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), "listening");
  return (server.address() as AddressInfo).port;
}

/** One caller's connection, and its continuation to the proxy's HTTP server. */
export class Link {
  readonly id: number;
  readonly #outer: Socket;
  readonly #inner: Socket;
  #freezes = 0;

  constructor(id: number, outer: Socket, inner: Socket) {
    this.id = id;
    this.#outer = outer;
    this.#inner = inner;
    // An error is followed by a close, which is passed on.
    for (const socket of [outer, inner]) socket.on("error", () => {}).on("close", () => this.#passOnClose());
    outer.pipe(inner).pipe(outer);
  }

  get innerPort(): number | undefined {
    return this.#inner.localPort;
  }

  freeze(): void {
    this.#freezes++;
    this.#outer.unpipe().pause();
    this.#inner.unpipe().pause();
  }

  thaw(): void {
    if (--this.#freezes > 0) return;
    this.#outer.pipe(this.#inner).pipe(this.#outer);
    this.#passOnClose();
  }

  drop(): void {
    this.#inner.destroy();
    this.#passOnClose();
  }

  destroy(): void {
    this.#outer.destroy();
    this.#inner.destroy();
  }

  #passOnClose(): void {
    if (this.#freezes > 0) return;
    if (this.#outer.destroyed) this.#inner.destroySoon();
    if (this.#inner.destroyed) this.#outer.destroySoon();
  }
}

export class Relay {
  readonly server: Server;
  readonly #links = new Set<Link>();
  readonly #refusals = new Set<{ hits: number }>();
  #accepted = 0;

  constructor(targetPort: number) {
    this.server = createServer({ noDelay: true }, (outer) => this.#accept(outer, targetPort));
  }

  /** The link that the HTTP server sees as coming from this port. */
  linkFrom(port: number | undefined): Link | undefined {
    return [...this.#links].find((link) => link.innerPort === port);
  }

  freeze(): Fault {
    const frozen = [...this.#links];
    for (const link of frozen) link.freeze();
    const fault = createFault(() => {
      for (const link of frozen.splice(0)) link.thaw();
    });
    fault.hits = frozen.length;
    return fault;
  }

  refuse(): Fault {
    const fault = createFault(() => this.#refusals.delete(fault));
    this.#refusals.add(fault);
    for (const link of this.#links) link.destroy();
    return fault;
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), "close");
    for (const link of this.#links) link.destroy();
    await closed;
  }

  #accept(outer: Socket, targetPort: number): void {
    if (this.#refusals.size > 0) {
      for (const refusal of this.#refusals) refusal.hits++;
      outer.on("error", () => {}).resetAndDestroy();
      return;
    }
    const link = new Link(++this.#accepted, outer, connect({ host: LOOPBACK, port: targetPort, noDelay: true }));
    this.#links.add(link);
    outer.on("close", () => this.#links.delete(link));
  }
}
