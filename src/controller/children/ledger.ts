import { kindId, type Place, placeId } from "../../cache/caches.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { Waiting } from "../outcome.ts";

/** Which children one run has applied or retained, so that `ctx.prune` cannot delete one by mistake. */
export class Ledger {
  /** A child turned up that the cache does not hold, as after a move between shards. There may be more. */
  cacheIncomplete = false;
  /** The resource is being deleted with `--cascade=orphan`, which spares every child. */
  orphaning = false;
  /** Why the resource cannot be Ready, although every apply returned. */
  shortfall: Waiting | undefined;
  /** Removes what the manifests have dropped. It is called only if the author's function does not throw. */
  pruneManifests: (() => Promise<void>) | undefined;
  /** What each apply returned. */
  readonly applied: KubeObject[] = [];
  readonly #wanted = new Set<string>();
  /** One object can be seen in two places: under two names of its cluster, or in two versions of its kind. */
  readonly #wantedUids = new Set<string>();
  readonly #clustersInUse = new Set<string>();
  readonly #pruned = new Set<string>();
  /** The place of each apply that has failed since that child was last applied or retained. */
  #failed: string[] = [];
  #unfinished = 0;

  want(place: Place, uid?: string): void {
    if (this.#pruned.has(kindId(place.kind))) {
      throw new Error(
        `${place.kind.kind} was applied or retained after ctx.prune(), which would delete it each time. Prune last.`,
      );
    }
    this.#wanted.add(placeId(place));
    if (uid) this.#wantedUids.add(uid);
    this.#clustersInUse.add(place.connection.name);
  }

  /** Retaining a child after its apply has failed says that the failure is dealt with. */
  retain(place: Place, uid?: string): void {
    this.want(place, uid);
    this.#forgive(place);
  }

  #forgive(place: Place): void {
    const id = placeId(place);
    const others = this.#failed.filter((failed) => failed !== id);
    this.#unfinished -= this.#failed.length - others.length;
    this.#failed = others;
  }

  isWanted(place: Place, uid: string): boolean {
    return this.#wanted.has(placeId(place)) || this.#wantedUids.has(uid);
  }

  uses(cluster: string): boolean {
    return this.#clustersInUse.has(cluster);
  }

  /** An apply that throws stays unfinished, until the child at `place` is applied with success or retained. */
  async applying<T extends KubeObject>(apply: () => Promise<T>, place?: () => Place): Promise<T> {
    this.#unfinished += 1;
    try {
      const result = await apply();
      this.applied.push(result);
      this.#wantedUids.add(result.metadata.uid);
      this.#unfinished -= 1;
      if (place && this.#failed.length > 0) this.#forgive(place());
      return result;
    } catch (error) {
      if (place) this.#failed.push(placeId(place()));
      throw error;
    }
  }

  beginPrune(kinds: readonly Kind[]): void {
    if (this.#unfinished > 0) {
      throw new Error(
        "ctx.prune() refuses to run after an apply that failed or has not finished. Await every apply first. " +
          "To go on without a child whose apply failed, pass it to ctx.retain.",
      );
    }
    for (const kind of kinds) this.#pruned.add(kindId(kind));
  }
}
