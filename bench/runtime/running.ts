// A contender's process, seen from outside.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../src/testing/control-plane/ports.ts";
import { kill, spawnTethered } from "../../src/testing/control-plane/tether.ts";
import type { Program } from "./contenders.ts";
import type { Plane } from "./control-plane.ts";
import { sumOf } from "./prometheus.ts";

const TICKS_PER_SECOND = 100;
const TAIL_LINES = 10;
const POLL_MS = 100;
const PATIENCE_MS = 900_000;

interface RunOptions {
  readonly args?: readonly string[];
  readonly onLine?: (line: string) => void;
}

/** User and system time of all its threads. */
export function cpuSecondsOf(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

export class Running {
  readonly startedAt = performance.now();
  /** When its caches were full. */
  readonly ready: Promise<number>;
  readonly #child: ChildProcess;
  readonly #port: number;
  readonly #tail: string[] = [];
  readonly #ended: Promise<unknown>;

  private constructor({ command, env, readyLine }: Program, plane: Plane, port: number, options: RunOptions) {
    const [program, ...args] = [...command, ...(options.args ?? [])];
    if (readyLine) args.push(`--metrics-bind-address=127.0.0.1:${port}`);
    this.#port = port;
    this.#child = spawnTethered(program, args, { cwd: plane.folder, env: { ...env, KUBECONFIG: plane.kubeconfig } });
    this.#ended = once(this.#child, "exit");
    this.ready = new Promise((resolve) => {
      for (const input of [this.#child.stdout, this.#child.stderr] as Readable[]) {
        createInterface({ input }).on("line", (line) => {
          if (this.#tail.push(line) > TAIL_LINES) this.#tail.shift();
          if (readyLine && line.includes(readyLine)) resolve(performance.now());
          options.onLine?.(line);
        });
      }
    });
  }

  /** Runs the program for as long as `use` takes, and fails with the end of its log if it exits or gets stuck. */
  static async during<T>(
    program: Program,
    plane: Plane,
    use: (running: Running) => Promise<T>,
    options: RunOptions = {},
  ): Promise<T> {
    const running = new Running(program, plane, await freePort(), options);
    const fail = (what: string): never => {
      throw new Error(`${program.command.join(" ")} ${what}. Its log ends:\n${running.#tail.join("\n")}`);
    };
    try {
      return await Promise.race([
        use(running),
        running.#ended.then(() => fail("exited")),
        sleep(PATIENCE_MS, undefined, { ref: false }).then(() => fail("did not finish")),
      ]);
    } finally {
      // A Node that is profiling writes its file as it exits. The others have nothing to save.
      await kill(running.#child, program.command.some((word) => word.includes("-prof")) ? "SIGTERM" : "SIGKILL");
    }
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  cpuSeconds(): number {
    return cpuSecondsOf(this.pid);
  }

  peakMiB(): number {
    return Number(readFileSync(`/proc/${this.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]) / 1024;
  }

  /** Waits until it has made at least `reconciles` and has none queued or running. Returns how many it made. */
  async idleAfter(reconciles: number): Promise<number> {
    await this.ready;
    for (;;) {
      const metrics = await (await fetch(`http://127.0.0.1:${this.#port}/metrics`)).text();
      const made = sumOf(metrics, "controller_runtime_reconcile_total");
      const left = sumOf(metrics, "workqueue_depth") + sumOf(metrics, "controller_runtime_active_workers");
      if (made >= reconciles && left === 0) return made;
      await sleep(POLL_MS);
    }
  }
}
