// Reads a list as it arrives. A page of large objects can be hundreds of megabytes, of which a cache keeps little.
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { isObject } from "../../base/json.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { ApiRequest } from "../backend.ts";
import { type Exchange, TransportFailure } from "./exchange.ts";
import { notFromApiServer, parseJson, readReply, setKind } from "./reply.ts";
import { MAX_OBJECT_BYTES } from "./watch-stream.ts";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

export async function readList(request: ApiRequest, exchange: Exchange, cluster: string): Promise<unknown> {
  await exchange.started();
  if (exchange.status !== 200) return readReply(request, exchange, cluster);
  const { keep = (item): KubeObject => item } = request;
  const splitter = new ItemSplitter();
  const items: KubeObject[] = [];
  const takeItems = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
    for await (const chunk of chunks) {
      for (const text of splitter.push(chunk)) {
        const item = parseJson(text);
        if (!isObject(item) || !isObject(item.metadata)) throw notFromApiServer(exchange, "");
        if (request.metadataOnly) setKind(request, item);
        const kept = keep(item as unknown as KubeObject);
        if (kept) items.push(kept);
      }
    }
  };
  try {
    if (exchange.headers["content-encoding"] !== "gzip") await takeItems(chunksOf(exchange));
    else await pipeline(chunksOf(exchange), createGunzip({ chunkSize: 256 * 1024 }), takeItems);
  } catch (error) {
    if (!String((error as NodeJS.ErrnoException).code).startsWith("Z_")) throw error;
    throw new TransportFailure("garbled", `its reply cannot be decompressed (${(error as Error).message})`);
  } finally {
    exchange.fail("The reader has stopped.");
  }
  const rest = splitter.rest();
  const list = parseJson(rest);
  if (!isObject(list) || !isObject(list.metadata)) throw notFromApiServer(exchange, rest);
  return { ...list, items };
}

async function* chunksOf(exchange: Exchange): AsyncGenerator<Buffer> {
  for (let chunks = await exchange.read(); chunks.length > 0; chunks = await exchange.read()) yield* chunks;
}

/** Cuts the objects out of the array in a JSON object, looking at each byte once. `JSON.parse` checks the pieces. */
export class ItemSplitter {
  readonly #rest = new Piece();
  readonly #item = new Piece();
  /** Where the bytes go. Between two items they go nowhere. */
  #into: Piece | undefined = this.#rest;
  #depth = 0;
  #inString = false;
  #escaped = false;

  /** The text of each item that this chunk completes. */
  push(chunk: Buffer): string[] {
    const items: string[] = [];
    let start = 0;
    const turnTo = (next: Piece | undefined, at: number): void => {
      this.#into?.add(chunk.subarray(start, at));
      this.#into = next;
      start = at;
    };
    for (let at = this.#inString ? this.#skipString(chunk, 0) + 1 : 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === QUOTE) {
        at = this.#skipString(chunk, at + 1);
      } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        if (++this.#depth === 2 && byte === OPEN_LIST) turnTo(undefined, at + 1);
        else if (!this.#into) turnTo(this.#item, at);
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        if (--this.#depth === 2 && this.#into === this.#item) {
          turnTo(undefined, at + 1);
          items.push(this.#item.take());
        } else if (!this.#into) turnTo(this.#rest, at);
      }
    }
    turnTo(this.#into, chunk.length);
    return items;
  }

  /** The place of the quote that ends a string, or the end of the chunk. */
  #skipString(chunk: Buffer, from: number): number {
    let at = this.#escaped ? from + 1 : from;
    while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
    this.#inString = at >= chunk.length;
    this.#escaped = at > chunk.length;
    return at;
  }

  /** The text so far, with the array left empty. */
  rest(): string {
    return this.#rest.take();
  }
}

class Piece {
  #parts: Buffer[] = [];
  #bytes = 0;

  add(part: Buffer): void {
    this.#parts.push(part);
    this.#bytes += part.length;
    if (this.#bytes > MAX_OBJECT_BYTES) throw new TransportFailure("garbled", "it sent an object of over 32 MiB");
  }

  take(): string {
    const bytes = this.#parts.length === 1 ? (this.#parts[0] as Buffer) : Buffer.concat(this.#parts);
    this.#parts = [];
    this.#bytes = 0;
    return bytes.toString();
  }
}
