// The server that is being dumped. Values arrive as the bytes that it stores, with no conversion by it or the driver.
import type { Readable } from "node:stream";
import mysql2 from "mysql2";
import { ADMIN_USER } from "../../../names.ts";
import { MYSQL_SESSION } from "../../../tuning/sessions.ts";

export type Bytes = Buffer | null;

export interface Access {
  readonly host: string;
  readonly port: number;
  readonly password: string;
  /** The authorities that must vouch for the server. Without them, there is no TLS. */
  readonly ca?: string;
}

export const quoteName = (name: string): string => mysql2.escapeId(name, true);
export const quoteText = (text: string): string => mysql2.escape(text);
/** As Latin-1 text, in which each character stands for one byte. Such text can be searched and joined without loss. */
export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** The server waits while the store is slow, and a connection is idle while the other one reads. */
const SETTINGS = `SET ${MYSQL_SESSION}, character_set_results = binary, sql_mode = '', time_zone = '+00:00', sql_quote_show_create = 1,
  information_schema_stats_expiry = 0, lock_wait_timeout = 600, net_write_timeout = 86400,
  transaction_isolation = 'REPEATABLE-READ'`;

export class Source implements Disposable {
  readonly #connection: mysql2.Connection;
  #streaming: Readable | undefined;

  private constructor({ ca, ...access }: Access, database: string) {
    this.#connection = mysql2.createConnection({
      ...access,
      user: ADMIN_USER,
      database,
      charset: "utf8mb4",
      connectTimeout: 30_000,
      ssl: ca === undefined ? undefined : { ca, verifyIdentity: true },
      allowPublicKeyRetrieval: ca === undefined,
      rowsAsArray: true,
      typeCast: false,
    });
    // A stream of rows is not told that its connection has gone.
    this.#connection.on("error", (error) => this.#streaming?.destroy(error));
  }

  static async open(access: Access, database: string): Promise<Source> {
    const source = new Source(access, database);
    await source.bytes(SETTINGS);
    return source;
  }

  async bytes(sql: string): Promise<Bytes[][]> {
    const [rows] = await this.#connection.promise().query(sql);
    return Array.isArray(rows) ? (rows as unknown as Bytes[][]) : [];
  }

  /** For what the catalog holds, which is UTF-8. NULL is the empty text. */
  async texts<Row extends string[] = [string]>(sql: string): Promise<Row[]> {
    return (await this.bytes(sql)).map((row) => row.map((value) => value?.toString() ?? "") as Row);
  }

  stream(sql: string): AsyncIterable<Bytes[]> {
    // Counted in rows, and a row may be very large.
    this.#streaming = this.#connection
      .query(sql)
      .stream({ highWaterMark: 2 })
      .on("error", () => {});
    return this.#streaming;
  }

  [Symbol.dispose](): void {
    this.#connection.destroy();
  }
}
