import type { TLSSocket } from "node:tls";
import type { Route } from "../provider.ts";

export type Row = Readonly<Record<string, unknown>>;

export interface Login {
  readonly route: Route;
  readonly user: string;
  readonly password: string;
  readonly database?: string;
}

/** What an engine's driver has to offer. */
export interface Driver {
  connect(): Promise<unknown>;
  query(sql: string, values?: readonly string[]): Promise<Row[]>;
  /** It has what a TLSSocket has once the handshake has begun. */
  socket(): Partial<TLSSocket>;
  /** Drops the connection at once. */
  destroy(): void;
  /** Says goodbye, so that the server logs no lost connection. */
  end(): Promise<unknown>;
  /** Whether the server refused the statement itself, so that sending it again is no use. */
  isRefusal(error: unknown): boolean;
}

const TIME_LIMIT = 30_000;

/** Holds neither the statement nor its values, which may be passwords. */
export class SqlError extends Error {
  override readonly name = "SqlError";
  readonly refused: boolean;

  constructor(message: string, refused: boolean) {
    super(message.slice(0, 500));
    this.refused = refused;
  }
}

/** One connection, which ends with `signal`. A server that falls silent gives an error. */
export class Session implements AsyncDisposable {
  readonly #driver: Driver;
  readonly #signal: AbortSignal;

  private constructor(driver: Driver, signal: AbortSignal) {
    this.#driver = driver;
    this.#signal = signal;
  }

  static async open(driver: Driver, signal: AbortSignal): Promise<Session> {
    const session = new Session(driver, signal);
    await session
      .#call(() => driver.connect())
      .catch((error) => {
        driver.destroy();
        throw error;
      });
    return session;
  }

  /** `until` stands in for the time limit. */
  query(sql: string, values?: readonly string[], until?: AbortSignal): Promise<Row[]> {
    return this.#call(() => this.#driver.query(sql, values), until);
  }

  async run(...statements: string[]): Promise<void> {
    for (const sql of statements) await this.query(sql);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#call(() => this.#driver.end()).catch(() => this.#driver.destroy());
  }

  async #call<T>(work: () => Promise<T>, until: AbortSignal = AbortSignal.timeout(TIME_LIMIT)): Promise<T> {
    const signals = [this.#signal, until];
    let giveUp = (): void => {};
    try {
      return await new Promise((resolve, reject) => {
        giveUp = (): void => {
          reject(this.#signal.reason ?? new Error("The server has stopped answering."));
          this.#driver.destroy();
        };
        if (signals.some(({ aborted }) => aborted)) return giveUp();
        for (const signal of signals) signal.addEventListener("abort", giveUp);
        work().then(resolve, reject);
      });
    } catch (error) {
      throw new SqlError((error as Error).message, this.#driver.isRefusal(error));
    } finally {
      for (const signal of signals) signal.removeEventListener("abort", giveUp);
    }
  }
}
