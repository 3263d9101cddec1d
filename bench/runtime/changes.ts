// One watch of the benchmark's own, from now until the control plane stops.
import type { WatchEvent } from "../../src/client/backend.ts";
import type { Kind, ObjectOf } from "../../src/object/kind.ts";
import type { Plane } from "./control-plane.ts";

type Test<K extends Kind> = (object: ObjectOf<K>, type: WatchEvent["type"]) => boolean;

interface Waiter<K extends Kind> {
  resolve(object: ObjectOf<K>): void;
  reject(error: unknown): void;
}

export class Changes<K extends Kind> {
  readonly #waiting = new Map<Test<K>, Waiter<K>>();

  static async of<K extends Kind>({ backend }: Plane, kind: K, { metadataOnly = false } = {}): Promise<Changes<K>> {
    const list = await backend.send({ verb: "list", kind, query: { resourceVersion: "0", labelSelector: "none" } });
    const changes = new Changes<K>();
    const follow = async (resourceVersion: string): Promise<void> => {
      let last = resourceVersion;
      for await (const event of await backend.watch({
        verb: "watch",
        kind,
        metadataOnly,
        query: { resourceVersion },
      })) {
        last = event.object.metadata.resourceVersion;
        changes.#notify(event as WatchEvent<ObjectOf<K>>);
      }
      return follow(last);
    };
    follow((list as { metadata: { resourceVersion: string } }).metadata.resourceVersion).catch((error) => {
      for (const { reject } of changes.#waiting.values()) reject(error);
    });
    return changes;
  }

  /** The time of the first change from now on that passes `test`. */
  when(test: Test<K>): Promise<number> {
    const seen = this.#first(test).then(() => performance.now());
    // A trial that fails for another reason never awaits it.
    seen.catch(() => {});
    return seen;
  }

  /** The object of that name, at the first change from now on that passes `test`. */
  next(name: string, test: Test<K>): Promise<ObjectOf<K>> {
    const seen = this.#first((object, type) => object.metadata.name === name && test(object, type));
    seen.catch(() => {});
    return seen;
  }

  #first(test: Test<K>): Promise<ObjectOf<K>> {
    return new Promise((resolve, reject) => this.#waiting.set(test, { resolve, reject }));
  }

  #notify({ type, object }: WatchEvent<ObjectOf<K>>): void {
    for (const [test, { resolve }] of this.#waiting) {
      if (test(object, type) && this.#waiting.delete(test)) resolve(object);
    }
  }
}
