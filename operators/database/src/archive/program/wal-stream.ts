// Receives one timeline's WAL, as a standby would.
import type pg from "pg";
import { formatPosition } from "../timelines.ts";
import { copyOut, ServerFailure } from "./server.ts";

const MOST_BYTES = 32 * 2 ** 20;
const [DATA, KEEPALIVE] = Buffer.from("wk");

/**
 * It tells the server what it has received, and never what is stored. A server that shuts down waits until that is
 * all, and a failover must not wait for the store.
 */
export class WalStream {
  /** The position after the last byte. */
  received: number;
  /** Why no more will come. */
  failure: ServerFailure | undefined;
  #chunks: Buffer[] = [];
  #taken: number;
  readonly #connection: pg.Connection;

  constructor(client: pg.Client, timeline: number, start: number, wake: () => void) {
    this.received = this.#taken = start;
    this.#connection = client.connection;
    const end = (failure = new ServerFailure(new Error("The server has shut down."))): void => {
      this.failure ??= failure;
      wake();
    };
    this.#connection.on("copyDone", () => end());
    copyOut(client, `START_REPLICATION ${formatPosition(start)} TIMELINE ${timeline}`, {
      end,
      data: (message) => {
        if (message[0] === KEEPALIVE) this.#answer();
        if (message[0] !== DATA || this.failure) return;
        if (Number(message.readBigUInt64BE(1)) !== this.received)
          return end(new ServerFailure(new Error("The server sent WAL out of order.")));
        this.#chunks.push(Buffer.from(message.subarray(25)));
        this.received += message.length - 25;
        if (this.received - this.#taken > MOST_BYTES) this.#connection.stream.pause();
        wake();
      },
    });
  }

  /** Moves as much as has come, and fits, into `target`. Returns how much that was. */
  take(target: Buffer): number {
    let filled = 0;
    for (let chunk = this.#chunks[0]; chunk && filled < target.length; chunk = this.#chunks[0]) {
      const copied = chunk.copy(target, filled);
      filled += copied;
      if (copied === chunk.length) this.#chunks.shift();
      else this.#chunks[0] = chunk.subarray(copied);
    }
    this.#taken += filled;
    if (this.#connection.stream.isPaused() && this.received - this.#taken <= MOST_BYTES) {
      // The server's question may wait behind much WAL.
      this.#answer();
      this.#connection.stream.resume();
    }
    return filled;
  }

  #answer(): void {
    const status = Buffer.alloc(34);
    status.write("r");
    status.writeBigUInt64BE(BigInt(this.received), 1);
    (this.#connection as pg.Connection & { sendCopyFromChunk(chunk: Buffer): void }).sendCopyFromChunk(status);
  }
}
