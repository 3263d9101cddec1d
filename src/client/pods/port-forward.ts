// One TCP connection to a pod, carried by the API server. The first message on each channel only repeats the port.
import { once } from "node:events";
import { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { pause } from "../../base/clock.ts";
import { unlessAborted } from "../../base/signals.ts";
import { openWebSocket, type Upgrade } from "./web-socket.ts";

const DATA = 0;
const ERROR = 1;
const CUT_WITHOUT_CLOSING = 1006;
/** The node never says that it has connected, only that it could not, and that follows its greeting closely. */
const REFUSAL_WAIT_MS = 100;

export async function portForward(upgrade: Upgrade): Promise<Duplex> {
  const { request, clock } = upgrade;
  const webSocket = await openWebSocket(upgrade, ["v4.channel.k8s.io"]);
  const stream = new ForwardedStream(webSocket);
  const failed = new Promise<never>((_resolve, reject) => stream.on("error", reject));
  const greeted = once(webSocket, "message").then(() => pause(clock, REFUSAL_WAIT_MS, request.signal));
  try {
    await unlessAborted(Promise.race([failed, greeted]), request.signal);
    return stream;
  } catch (error) {
    stream.destroy();
    throw stream.errored ?? error;
  }
}

class ForwardedStream extends Duplex {
  readonly #webSocket: WebSocket;
  readonly #greeted = new Set<number | undefined>();

  constructor(webSocket: WebSocket) {
    super();
    this.#webSocket = webSocket;
    webSocket.on("message", (message: Buffer) => this.#receive(message[0], message.subarray(1)));
    webSocket.on("error", (error) => this.destroy(error));
    webSocket.on("close", (code) => {
      if (code === CUT_WITHOUT_CLOSING) this.destroy(new Error("the connection to the API server was cut"));
      else this.push(null);
    });
  }

  /** Drivers take the stream for a socket, and call this and `setKeepAlive`. */
  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  override _read(): void {
    this.#webSocket.resume();
  }

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
    this.#webSocket.send(Buffer.concat([Buffer.of(DATA), chunk]), done);
  }

  /** The protocol cannot end one direction alone. */
  override _final(done: () => void): void {
    this.#webSocket.close();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#webSocket.terminate();
    done(error);
  }

  #receive(channel: number | undefined, bytes: Buffer): void {
    if (!this.#greeted.has(channel)) this.#greeted.add(channel);
    else if (channel === ERROR) this.destroy(new Error(inBrief(bytes.toString())));
    else if (!this.push(bytes)) this.#webSocket.pause();
  }
}

/** The node's account of a refusal runs to several lines, with ids that differ each time. */
function inBrief(account: string): string {
  return account.includes("connection refused") ? "connection refused" : account;
}
