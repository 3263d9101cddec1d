// Keeps a store equal to the server's objects of one selection.
//
//   listing ──▶ connecting ──▶ streaming ──▶ connecting ...    (the server ends each watch within a minute)
//                   ▲              │ cut, or silent
//                   └── checking ◀─┘
//
// Any of them can fail. The informer then goes through `waiting`, and on to `listing` if the store's version may be of
// no more use, or else back to what it was doing.
//
// A restore of etcd takes the versions back. The server accepts a watch from a version that it has not reached, and
// sends nothing, so `checking` asks for its version. By then it may have passed ours again. A restore cannot happen
// without an outage, though, so the informer also lists after each of those.
import { backoff } from "../base/backoff.ts";
import { type Clock, pause } from "../base/clock.ts";
import { toError } from "../base/errors.ts";
import { type AbortScope, abortScope } from "../base/signals.ts";
import type { Backend, WatchEvent } from "../client/backend.ts";
import type { Page } from "../client/client.ts";
import { ApiError, hasCode, isOutage, isVersionTooNew } from "../client/errors.ts";
import { isNewer, type KubeObject, keyOf } from "../object/metadata.ts";
import { Bodies, stubOf } from "./bodies.ts";
import { deduplicated } from "./deduplicate.ts";
import { shareLargeParts } from "./large-parts.ts";
import { listCurrent } from "./listing.ts";
import { requestFor, type Selection, trimmed } from "./selection.ts";
import { type Change, Store } from "./store.ts";

const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 10_000;
/** A watch that ends sooner without an event counts as a failure. Otherwise a broken proxy would make us spin. */
const SHORTEST_HEALTHY_WATCH_MS = 1000;
/** Expired versions and empty watches are normal, above all after an outage. More in a row than this are a problem. */
const TOLERATED_IN_A_ROW = 2;

type State =
  /** Reading every object, to replace the store's contents. */
  | { readonly name: "listing" }
  /** Opening a watch from the store's version. */
  | { readonly name: "connecting" }
  /** Putting the watch's events into the store. */
  | { readonly name: "streaming"; readonly events: AsyncIterable<WatchEvent> }
  /** Asking whether the server's version has gone back behind the store's. */
  | { readonly name: "checking" }
  /** Backing off after a failure. */
  | { readonly name: "waiting"; readonly delayMs: number; readonly next: State };

const LISTING: State = { name: "listing" };
const CONNECTING: State = { name: "connecting" };
const CHECKING: State = { name: "checking" };

interface Observer {
  /** `problem` has been set or cleared. */
  onProblem?(): void;
  /** A list has shown that the versions went back. */
  onRestore?(): void;
}

interface Problem {
  readonly error: Error;
  readonly since: number;
}

export class Informer {
  readonly selection: Selection;
  readonly store = new Store();
  /** Undefined if every object is held alike. */
  readonly bodies: Bodies | undefined;
  /** Why it is not following the server just now. */
  problem: Problem | undefined;
  readonly #backend: Backend;
  readonly #clock: Clock;
  readonly #listeners = new Set<(change: Change) => void>();
  #synced = false;
  /** What has gone wrong since a watch last worked. */
  #streak = { failures: 0, expiries: 0 };
  /** Aborting it starts the states again from `listing`. */
  #session: AbortScope | undefined;
  #awaitingList: (() => void)[] = [];
  #observer: Observer = {};
  #lastReceived: KubeObject | undefined;

  constructor(backend: Backend, selection: Selection, clock: Clock) {
    this.#backend = backend;
    this.selection = selection;
    this.#clock = clock;
    this.bodies = selection.onDemand ? new Bodies(this.store) : undefined;
  }

  /** Whether it has listed at least once. */
  get synced(): boolean {
    return this.#synced;
  }

  onChange(listener: (change: Change) => void): void {
    this.#listeners.add(listener);
  }

  whenSynced(): Promise<void> {
    return this.#synced ? Promise.resolve() : new Promise((resolve) => this.#awaitingList.push(resolve));
  }

  /** Resolves when the store holds everything that was written before this call, however far the watch lags. */
  catchUp(): Promise<void> {
    this.#session?.abort();
    return new Promise((resolve) => this.#awaitingList.push(resolve));
  }

  /** Runs until the signal aborts. */
  async run(signal: AbortSignal, observer: Observer = {}): Promise<void> {
    this.#observer = observer;
    while (!signal.aborted) {
      this.#session = abortScope(signal);
      const session = this.#session.signal;
      let state = LISTING;
      while (!session.aborted) {
        try {
          state = await this.#step(state, session);
        } catch (error) {
          if (!session.aborted) state = this.#afterFailure(state, toError(error));
        }
      }
    }
  }

  /** Does the work of one state, and returns the next. */
  async #step(state: State, signal: AbortSignal): Promise<State> {
    switch (state.name) {
      case "listing":
        await this.#list(signal);
        return CONNECTING;
      case "connecting":
        this.bodies?.sweep();
        return { name: "streaming", events: await this.#connect(signal) };
      case "streaming": {
        const opened = { at: this.#clock.now(), version: this.store.version };
        await this.#stream(state.events, signal);
        if (this.store.version !== opened.version) return CONNECTING;
        if (this.#clock.now() - opened.at >= SHORTEST_HEALTHY_WATCH_MS) return CHECKING;
        if (this.#streak.failures <= TOLERATED_IN_A_ROW) return this.#waitBefore(CONNECTING);
        throw new Error(`The watch of ${this.selection.kind.plural} keeps ending as soon as it is opened.`);
      }
      case "checking":
        return isNewer(this.store.version, await this.#currentVersion(signal)) ? LISTING : CONNECTING;
      case "waiting":
        await pause(this.#clock, state.delayMs, signal);
        return state.next;
    }
  }

  #afterFailure(state: State, error: Error): State {
    const kindMissing = error instanceof ApiError && error.kindMissing;
    const expired = hasCode(error, 410) || isVersionTooNew(error);
    if (kindMissing && this.selection.optional) {
      this.#replaceAll(new Map(), this.store.version);
      this.#setProblem(undefined);
    } else if (!expired || ++this.#streak.expiries > TOLERATED_IN_A_ROW) {
      this.#setProblem({ error, since: this.problem?.since ?? this.#clock.now() });
    }
    const isDown = state.name !== "streaming" && isOutage(error) && !hasCode(error, 429);
    const resumed = state.name === "streaming" ? CHECKING : state;
    const next = expired || kindMissing || isDown ? LISTING : resumed;
    return this.#waitBefore(next, error instanceof ApiError ? error.retryAfterMs : 0);
  }

  #waitBefore(next: State, atLeastMs = 0): State {
    const delayMs = Math.max(atLeastMs, backoff(++this.#streak.failures, FIRST_RETRY_MS, SLOWEST_RETRY_MS));
    return { name: "waiting", delayMs, next };
  }

  async #list(signal: AbortSignal): Promise<void> {
    const keep = (item: KubeObject): KubeObject | undefined => this.#listed(item);
    const { items, metadata } = await listCurrent(this.#backend, {
      ...requestFor("list", this.selection),
      keep,
      signal,
    });
    const objects = new Map(items.map((object) => [keyOf(object.metadata), object]));
    const version = metadata.resourceVersion;
    signal.throwIfAborted();
    if (isNewer(this.store.version, version)) this.#observer.onRestore?.();
    this.#replaceAll(objects, version);
  }

  #listed(item: KubeObject): KubeObject | undefined {
    if (this.selection.ignores?.(item)) return undefined;
    const known = this.store.get(keyOf(item.metadata));
    // Reusing what has not changed keeps a relist from doubling the cache's memory.
    const object = this.#compact(item, known);
    return this.bodies ? stubOf(object) : object;
  }

  #replaceAll(objects: Map<string, KubeObject>, version: string): void {
    for (const change of this.store.replace(objects, version)) this.#report(change);
    this.#synced = true;
    for (const resolve of this.#awaitingList.splice(0)) resolve();
  }

  /** Without the label selector, the server can stop at the first object. */
  async #currentVersion(signal: AbortSignal): Promise<string> {
    const request = requestFor("list", { ...this.selection, labels: [], metadataOnly: true });
    const page = (await this.#backend.send({ ...request, query: { ...request.query, limit: 1 }, signal })) as Page;
    return page.metadata.resourceVersion;
  }

  #connect(signal: AbortSignal): Promise<AsyncIterable<WatchEvent>> {
    const request = requestFor("watch", this.selection);
    const query = { ...request.query, resourceVersion: this.store.version, allowWatchBookmarks: true };
    return this.#backend.watch({ ...request, query, signal });
  }

  /** Reads a watch to its end. */
  async #stream(events: AsyncIterable<WatchEvent>, signal: AbortSignal): Promise<void> {
    // That the server accepted the watch proves little, since the stream may fail at once, time after time.
    const cancel = this.#clock.after(SHORTEST_HEALTHY_WATCH_MS, () => this.#markHealthy());
    try {
      for await (const event of events) {
        signal.throwIfAborted();
        this.#markHealthy();
        const change = this.store.observe(this.#forStore(event));
        if (change) this.#report(change);
      }
    } finally {
      cancel();
    }
  }

  /** An object that is ignored leaves the store, as it would if a selector had stopped matching it. */
  #forStore({ type, object }: WatchEvent): WatchEvent {
    if (type === "BOOKMARK") return { type, object };
    if (!this.selection.ignores?.(object)) {
      const compact = this.#compact(object);
      return { type, object: this.bodies?.received(compact) ?? compact };
    }
    const key = keyOf(object.metadata);
    return { type: this.store.get(key) || this.store.isPending(key) ? "DELETED" : "BOOKMARK", object };
  }

  #compact(received: KubeObject, model = this.#lastReceived): KubeObject {
    this.#lastReceived = deduplicated(trimmed(this.selection, received), model);
    shareLargeParts(this.#lastReceived);
    return this.#lastReceived;
  }

  #markHealthy(): void {
    this.#streak = { failures: 0, expiries: 0 };
    this.#setProblem(undefined);
  }

  #setProblem(problem: Problem | undefined): void {
    if (problem === this.problem) return;
    this.problem = problem;
    this.#observer.onProblem?.();
  }

  #report(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}
