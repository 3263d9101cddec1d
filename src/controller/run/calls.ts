// The `ctx` calls of one run. A failure that the author's function cannot have seen must fail the run, or the resource
// would be Ready without it. That is a failure which nothing awaits or catches, or which is awaited only by code that
// the function left behind when it returned.
import { setImmediate } from "node:timers/promises";
import type { Clock } from "../../base/clock.ts";
import { type AbortScope, abortScope } from "../../base/signals.ts";
import { TimeoutError } from "../outcome.ts";
import { currentTurn } from "./turns.ts";

const ENDED = "This reconcile has ended, so its ctx can no longer be used. Await every call that the function starts.";

/** A promise that knows how it was used. Unlike a plain one, it has its `then` called by `await`. */
class Call<T> extends Promise<T> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  /** `chained`: by `catch`, or by `then` without a handler for failure. The promise that those return takes over. */
  use: "none" | "awaited" | "chained" = "none";
  follow!: <Next>(next: Promise<Next>) => Promise<Next>;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<A = T, B = never>(
    onValue?: ((value: T) => A | PromiseLike<A>) | null,
    onFailure?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    const next = super.then(onValue, onFailure);
    this.use = onValue && onFailure ? "awaited" : "chained";
    return this.use === "awaited" ? next : this.follow(next);
  }
}

interface Failure {
  readonly error: unknown;
  readonly call: Pick<Call<unknown>, "use">;
  /** It came after the function had returned. */
  readonly late: boolean;
}

const failuresByError = new WeakMap<object, Failure[]>();

/** For a rejection that Node reports as unhandled. If it began in a `ctx` call, that call's run fails with it. */
export function failRunOf(error: Error): void {
  failuresByError.get(error)?.push({ error, call: { use: "none" }, late: false });
}

/** The span in which an author's function may use its `ctx`, and the calls that it has under way. */
export class Calls {
  readonly #scope: AbortScope;
  readonly #cancelTimeout: () => void;
  readonly #pending = new Set<Promise<unknown>>();
  readonly #failures: Failure[] = [];
  readonly #closers: (() => void)[] = [];
  readonly #onResult: ((result: unknown) => void) | undefined;
  /**
   * Whether the function has learned something whose change no watch would show. It is `unknown` once a call has
   * waited for the server, since the function may have waited for something else at the same time.
   */
  sight: "inside" | "unknown" | "outside" = "inside";
  /** The turn of the event loop in which the function began, or one of its calls last ended. */
  #freeSince: number | undefined;
  #returned = false;
  #ended = false;

  constructor(abort: AbortSignal, timeoutMs: number, clock: Clock, onResult?: (result: unknown) => void) {
    this.#onResult = onResult;
    this.#scope = abortScope(abort);
    this.#cancelTimeout = clock.after(timeoutMs, () =>
      this.#scope.abort(new TimeoutError(`The reconcile did not finish within ${timeoutMs / 1000}s.`)),
    );
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  check(): void {
    if (this.#ended && !this.signal.aborted) throw new Error(ENDED);
    this.signal.throwIfAborted();
  }

  /** The author's function is about to start. */
  begin(): void {
    this.check();
    this.#freeSince = currentTurn();
  }

  /** For a call whose answer comes from no cache. */
  trackOutside<T>(call: () => Promise<T>): Promise<T> {
    this.sight = "outside";
    return this.track(call);
  }

  track<T>(call: () => Promise<T>): Promise<T> {
    this.#noteOtherWaits();
    const promise = (async (): Promise<T> => {
      this.check();
      return call();
    })();
    const forget = (): void => {
      this.#pending.delete(promise);
      if (this.sight === "inside" && this.#freeSince !== currentTurn()) this.sight = "unknown";
      this.#freeSince = currentTurn();
    };
    this.#pending.add(promise);
    promise.then(forget, forget);
    if (this.#onResult) promise.then(this.#onResult, forget);
    return this.#follow(promise);
  }

  /** Waits for the calls that the function did not await, and throws the first failure that it cannot have seen. */
  async drain(): Promise<void> {
    this.#noteOtherWaits();
    this.#returned = true;
    while (this.#pending.size > 0) {
      await Promise.allSettled(this.#pending);
      // What is chained to a call may pass its failure on, or start another call.
      await setImmediate();
    }
    const unseen = this.#failures.find(({ call, late }) => call.use === "none" || (late && call.use === "awaited"));
    if (unseen) throw unseen.error;
  }

  onEnd(close: () => void): void {
    this.#closers.push(close);
  }

  end(): void {
    this.#ended = true;
    for (const close of this.#closers) close();
    this.#cancelTimeout();
    this.#scope.release();
  }

  /** A function that let the event loop turn with no call under way was waiting for something else. */
  #noteOtherWaits(): void {
    if (this.#pending.size === 0 && this.#freeSince !== currentTurn()) this.sight = "outside";
  }

  readonly #follow = <T>(promise: Promise<T>): Promise<T> => {
    const call: Call<T> = new Call((resolve, reject) => {
      promise.then(resolve, (error) => {
        this.#failures.push({ error, call, late: this.#returned });
        if (error instanceof Error) failuresByError.set(error, this.#failures);
        // `drain` reports it, so Node need not.
        Promise.prototype.then.call(call, undefined, () => {});
        reject(error);
      });
    });
    call.follow = this.#follow;
    return call;
  };
}
