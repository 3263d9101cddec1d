import { MultiMap } from "../../base/multi-map.ts";

/** The runs of a kind's other controllers, by uid. The one that keeps `Ready` waits for them before it sets `Paused`. */
export class RunsUnderWay {
  readonly #runs = new MultiMap<string, Promise<unknown>>();

  add(uid: string, run: Promise<unknown>): void {
    const remove = (): void => void this.#runs.delete(uid, run);
    this.#runs.add(uid, run);
    run.then(remove, remove);
  }

  /** Resolves when they have ended. Undefined if there are none. */
  endOf(uid: string): Promise<unknown> | undefined {
    const runs = [...this.#runs.get(uid)];
    return runs.length > 0 ? Promise.allSettled(runs) : undefined;
  }
}
