// `ctx.session`: a connection to a pod that lasts from one poll to the next. `loop/carried.ts` says when it is let go.
//
// Guarantees:
// 1. A client is returned only if it was opened in this run, or has passed its check in this run.
// 2. Every error comes from a new connection. One that has gone half-open cannot tell a pod that hangs from one that is
//    cut off, or is well.
// 3. A session belongs to one pod's uid and address, so a later pod with that name or address never gets it.
// 4. It is cut when a run that uses it is aborted, and when the process stops or loses its leadership.
import type { Clock } from "../../base/clock.ts";
import { type AbortScope, abortScope } from "../../base/signals.ts";
import type { Pod } from "../../kinds/core.ts";
import type { SessionOptions } from "../pod-calls.ts";
import type { Visit } from "../run/run.ts";
import { checkedTarget, dial, type Target } from "./dial.ts";

/** It is short because it delays the news of a silent pod, while a false alarm costs only a new connection. */
const CHECK_MS = 100;
/** Only a new connection shows that the pod still accepts them, and that no NetworkPolicy is in the way. */
const LIFETIME_MS = 60_000;

export function session<T>(visit: Visit, pod: Pod, port: number, options: SessionOptions<T>): Promise<T> {
  const target = checkedTarget(visit, "session", pod, port, options);
  const { podIP, phase } = pod.status ?? {};
  const id = ["session", visit.cluster.connection.name, pod.metadata.uid, podIP, phase, port, options.name].join();
  return visit.run.memory.carried.use(id, () => new Session<T>()).clientFor(visit, target, options);
}

class Session<T> {
  #scope: AbortScope | undefined;
  #opened: { readonly client: T; readonly at: number } | undefined;
  /** What every call of the current run gets. */
  #answer: Promise<T> | undefined;

  clientFor(visit: Visit, target: Target, options: SessionOptions<T>): Promise<T> {
    if (this.#answer) return this.#answer;
    const { calls } = visit.run;
    calls.onEnd(() => {
      this.#answer = undefined;
      if (calls.signal.aborted) this.close(calls.signal.reason);
    });
    this.#answer = this.#checkOrOpen(visit, target, options).catch((error) => {
      this.#answer = undefined;
      this.close();
      throw error;
    });
    return this.#answer;
  }

  close(reason?: unknown): void {
    this.#opened = undefined;
    this.#scope?.abort(reason);
  }

  async #checkOrOpen(visit: Visit, target: Target, { open, check }: SessionOptions<T>): Promise<T> {
    const { clock, abort } = visit.run.controller.env;
    const kept = this.#opened;
    const isYoung = kept && clock.now() - kept.at < LIFETIME_MS;
    if (isYoung && (await passesInTime(async () => check(kept.client), clock)) && this.#opened) return kept.client;

    this.close();
    visit.run.calls.check();
    const scope = abortScope(sessionsSignalOf(abort));
    this.#scope = scope;
    const stream = await dial(visit, target, scope.signal);
    // Drivers wait for `close`, which does not follow by itself when only the pod has ended its side.
    stream.on("end", () => stream.destroy());
    stream.on("close", () => this.#scope === scope && this.close());
    const client = await open(stream);
    if (!stream.destroyed) this.#opened = { client, at: clock.now() };
    return client;
  }
}

const sessionsSignals = new WeakMap<AbortSignal, AbortSignal>();

/** Sessions follow a signal of their own, since each run adds a listener to the process's, and that scans the others. */
function sessionsSignalOf(abort: AbortSignal): AbortSignal {
  const signal = sessionsSignals.get(abort) ?? abortScope(abort).signal;
  sessionsSignals.set(abort, signal);
  return signal;
}

function passesInTime(check: () => Promise<unknown>, clock: Clock): Promise<boolean> {
  return new Promise((resolve) => {
    // Timers run before I/O, so in a busy process the answer may have arrived and not been read yet.
    const cancel = clock.after(CHECK_MS, () => setImmediate(resolve, false));
    const end = (passed: boolean): void => {
      cancel();
      resolve(passed);
    };
    check().then(
      () => end(true),
      () => end(false),
    );
  });
}
