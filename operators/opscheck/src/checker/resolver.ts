// The system's resolver, which alone knows /etc/hosts and a pod's search domains, cannot be cancelled. A lookup that
// hangs holds one of Node's few threads, makes other targets time out, and keeps even `process.exit` waiting.
// So lookups run in a child process, which can be killed.
import { type ChildProcess, spawn } from "node:child_process";
import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";

const PROGRAM = `
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.on("message", ({ id, host, options }) =>
  require("node:dns").lookup(host, options, (error, address, family) =>
    process.send({ id, error: error?.message, address, family })));`;

interface Answer {
  readonly id: number;
  readonly error?: string;
  readonly address: string | LookupAddress[];
  readonly family?: number;
}

interface Worker {
  readonly child: ChildProcess;
  readonly waiting: Map<number, (answer: Omit<Answer, "id">) => void>;
}

export class Resolver {
  readonly #concurrency: number;
  /** Many targets share a host, and a run is short enough for one answer. */
  readonly #found = new Map<string, Pick<Answer, "address" | "family">>();
  #current: Worker | undefined;
  #lastId = 0;

  constructor(concurrency: number) {
    this.#concurrency = concurrency;
  }

  lookup(signal: AbortSignal, ...[host, options, callback]: Parameters<LookupFunction>): void {
    const found = this.#found.get(host);
    if (found) {
      setImmediate(callback, null, found.address, found.family);
      return;
    }
    this.#current ??= this.#start();
    const worker = this.#current;
    const id = ++this.#lastId;
    const settle = (): void => {
      signal.removeEventListener("abort", abandon);
      worker.waiting.delete(id);
      if (worker !== this.#current && worker.waiting.size === 0) worker.child.kill("SIGKILL");
    };
    // One of this worker's threads is now lost, so later lookups go to a new worker.
    const abandon = (): void => {
      if (worker === this.#current) this.#current = undefined;
      settle();
    };
    signal.addEventListener("abort", abandon);
    worker.waiting.set(id, ({ error, address, family }) => {
      settle();
      if (!error) this.#found.set(host, { address, family });
      callback(error ? new Error(`cannot resolve ${host}: ${error}`) : null, address, family);
    });
    worker.child.send?.({ id, host, options });
  }

  close(): void {
    this.#current?.child.kill("SIGKILL");
  }

  #start(): Worker {
    // Node gives lookups half of its threads.
    const env = { ...process.env, UV_THREADPOOL_SIZE: String(2 * this.#concurrency) };
    const child = spawn(process.execPath, ["--eval", PROGRAM], { env, stdio: ["ignore", "ignore", "ignore", "ipc"] });
    const worker: Worker = { child, waiting: new Map() };
    const fail = (error: string): void => {
      if (worker === this.#current) this.#current = undefined;
      for (const answer of worker.waiting.values()) answer({ error, address: [] });
    };
    child.on("message", (answer: Answer) => worker.waiting.get(answer.id)?.(answer));
    child.on("error", ({ message }) => fail(message));
    child.on("exit", () => fail("the process that looks up names has ended"));
    return worker;
  }
}
