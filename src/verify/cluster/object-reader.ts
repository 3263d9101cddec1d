// Reads the objects that a lane's operator may write: from the server, or at no cost from watches, which may lag.
import { setTimeout as sleep } from "node:timers/promises";
import { abortScope } from "../../base/signals.ts";
import type { Client, ListOptions } from "../../client/client.ts";
import { ApiError } from "../../client/errors.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";

export interface Source extends ListOptions {
  readonly kind: Kind;
  readonly ignores?: (object: KubeObject) => boolean;
}

const RETRY_MS = 500;

export class ObjectReader {
  readonly #client: Client;
  readonly #sources: Source[] = [];
  readonly #watching = abortScope();
  readonly #seen: Map<string, KubeObject>[] = [];
  readonly #firstSeen = new Map<string, number>();

  constructor(client: Client) {
    this.#client = client;
  }

  get isEmpty(): boolean {
    return this.#sources.length === 0;
  }

  add(source: Source): void {
    const objects = new Map<string, KubeObject>();
    this.#sources.push(source);
    this.#seen.push(objects);
    void this.#follow(source, objects);
  }

  /** When this version of the object was first seen, by a watch or by an earlier call. */
  firstSeen({ metadata: { uid, resourceVersion } }: KubeObject): number {
    const key = `${uid} ${resourceVersion}`;
    const time = this.#firstSeen.get(key) ?? performance.now();
    this.#firstSeen.set(key, time);
    return time;
  }

  glance(): KubeObject[] {
    return distinct(this.#seen.flatMap((objects) => [...objects.values()]));
  }

  async list(): Promise<KubeObject[]> {
    const listing = this.#sources.map(async ({ kind, ignores, ...options }) => {
      const objects = await this.#client.list(kind, options).catch((error) => {
        if (error instanceof ApiError && error.kindMissing) return [];
        throw error;
      });
      return objects.filter((object) => !ignores?.(object));
    });
    return distinct((await Promise.all(listing)).flat());
  }

  stop(): void {
    this.#watching.abort();
  }

  async #follow({ kind, ignores, ...options }: Source, objects: Map<string, KubeObject>): Promise<void> {
    const { signal } = this.#watching;
    let resourceVersion: string | undefined;
    while (!signal.aborted) {
      try {
        for await (const { type, object } of await this.#client.watch(kind, { ...options, resourceVersion, signal })) {
          resourceVersion = object.metadata.resourceVersion;
          if (type !== "BOOKMARK") this.firstSeen(object);
          if (type === "DELETED" || ignores?.(object)) objects.delete(object.metadata.uid);
          else if (type !== "BOOKMARK") objects.set(object.metadata.uid, object);
        }
      } catch {
        // Whatever is wrong will show in the next list.
        resourceVersion = undefined;
        await sleep(RETRY_MS, undefined, { ref: false });
        objects.clear();
      }
    }
  }
}

function distinct(objects: readonly KubeObject[]): KubeObject[] {
  const order = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.namespace} ${metadata.name}`;
  return [...new Map(objects.map((object) => [object.metadata.uid, object])).values()].sort((a, b) =>
    order(a) < order(b) ? -1 : 1,
  );
}
