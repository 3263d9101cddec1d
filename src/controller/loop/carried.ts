// What a resource that polls carries from one run to the next: its sessions with pods, and the Secrets that it read.
// 1. A thing is kept only while each run uses it. A paused or deleted resource uses nothing.
// 2. Nothing is kept after a run that went wrong, or unless the next run is soon.

const LONGEST_WAIT_MS = 60_000;

interface Thing {
  close?(): void;
}

export class Carried {
  #ofLastRun = new Map<string, Thing>();
  #ofThisRun = new Map<string, Thing>();

  /** The thing with this id, which `make` gives if neither this run nor the last has used one. */
  use<T extends object>(id: string, make: () => T & Thing): T {
    const thing = this.#ofThisRun.get(id) ?? this.#ofLastRun.get(id) ?? make();
    this.#ofLastRun.delete(id);
    this.#ofThisRun.set(id, thing);
    return thing as T;
  }

  /** `waitMs` is the time until the next poll. It is undefined if there is none, or if this run went wrong. */
  endRun(waitMs: number | undefined): void {
    const isKept = waitMs !== undefined && waitMs <= LONGEST_WAIT_MS;
    for (const thing of [...this.#ofLastRun.values(), ...(isKept ? [] : this.#ofThisRun.values())]) thing.close?.();
    this.#ofLastRun = isKept ? this.#ofThisRun : new Map();
    this.#ofThisRun = new Map();
  }
}
