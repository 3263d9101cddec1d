import type { ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasExited, kill, spawnTethered } from "./tether.ts";

/** These Go programs have small heaps and make much garbage, so by default they spend much of their time collecting. */
const FEWER_COLLECTIONS = { GOGC: "400", GOMEMLIMIT: "2GiB" };

const START_TIMEOUT_MS = 90_000;
const TAIL_LINES = 15;

/** One running program of the control plane, with its log in a file. It does not keep this process alive. */
export class Component {
  readonly #name: string;
  readonly #logFile: string;
  readonly #child: ChildProcess;

  constructor(program: string, args: readonly string[], folder: string) {
    this.#name = basename(program);
    this.#logFile = join(folder, `${this.#name}.log`);
    const log = openSync(this.#logFile, "w");
    // Nothing is inherited: ETCD_* variables, proxies and in-cluster settings must not reach these programs.
    this.#child = spawnTethered(program, args, { cwd: folder, env: FEWER_COLLECTIONS, stdio: ["ignore", log, log] });
    this.#child.unref();
    closeSync(log);
  }

  log(): string {
    return readFileSync(this.#logFile, "utf8");
  }

  /** Waits until `isReady`, and fails with the end of the log if the program exits or never gets there. */
  async until(isReady: () => boolean | Promise<boolean>): Promise<void> {
    const deadline = performance.now() + START_TIMEOUT_MS;
    for (;;) {
      if (hasExited(this.#child)) throw this.#failure(`exited with ${this.#child.exitCode ?? this.#child.signalCode}`);
      if (await isReady()) return;
      if (performance.now() > deadline) throw this.#failure(`was not ready within ${START_TIMEOUT_MS / 1000} s`);
      await sleep(25);
    }
  }

  /** Kills it: a graceful stop waits up to a minute for open watches, and there is nothing to save. */
  stop(): Promise<void> {
    return kill(this.#child);
  }

  #failure(what: string): Error {
    const tail = this.log().trimEnd().split("\n").slice(-TAIL_LINES).join("\n");
    return new Error(`${this.#name} ${what}. Its log ends:\n${tail}`);
  }
}
