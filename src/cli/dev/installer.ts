import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { UsageError } from "../../base/errors.ts";
import { spawnTethered } from "../../testing/control-plane/tether.ts";
import type { InstallAnswer, Installed, InstallRequest } from "./installer-main.ts";

const PROGRAM = fileURLToPath(new URL("installer-main.js", import.meta.url));

interface Waiting {
  readonly child: ChildProcess;
  readonly ended: Promise<[stdout: string, stderr: string, exit: unknown[]]>;
}

/**
 * Loads the project's definitions and installs what they declare. Each time it takes a new process, since the author's
 * code may exit, hang or leave timers behind, and a module cannot be unloaded.
 */
export class Installer {
  #next: Waiting | undefined;

  /** Starts the next process now, so that a save need not wait for Node and Trimtab to load. */
  warmUp(): Waiting {
    if (this.#next) return this.#next;
    const child = spawnTethered(process.execPath, [PROGRAM]);
    child.stdin?.on("error", () => {});
    const ended = Promise.all([text(child.stdout as Readable), text(child.stderr as Readable), once(child, "exit")]);
    this.#next = { child, ended };
    return this.#next;
  }

  async install(request: InstallRequest, signal: AbortSignal): Promise<Installed> {
    signal.throwIfAborted();
    const { child, ended } = this.warmUp();
    this.#next = undefined;
    signal.addEventListener("abort", () => child.kill("SIGKILL"));
    child.stdin?.end(JSON.stringify(request));
    const [stdout, stderr, [code]] = await ended;
    signal.throwIfAborted();
    // What comes before the mark was printed by the author's code.
    const [, json] = /\0answer(.*)$/.exec(stdout) ?? [];
    if (!json) throw new UsageError(`The code exited with ${code} as it was loaded.\n${stderr}`);
    const answer: InstallAnswer = JSON.parse(json);
    if ("error" in answer) throw new UsageError(answer.error);
    return answer;
  }
}
