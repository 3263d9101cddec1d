import { isDeepStrictEqual } from "node:util";
import type { WatchEvent } from "../../client/backend.ts";
import type { Client } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { Pod } from "../../kinds/core.ts";
import { hasEnded, type PodObject, type Situation, statusOf } from "./pod-status.ts";
import { readRules } from "./rules.ts";

const CONCURRENT_WRITES = 16;

/** Keeps the status of the node's pods in line with the rules. */
export class PodKeeper {
  readonly #client: Client;
  readonly #newAddress: () => string;
  readonly #signal: AbortSignal;
  readonly #onFailure: (error: unknown) => void;
  readonly #pods = new Map<string, PodObject>();
  readonly #changed = new Set<string>();
  #working = false;

  constructor(client: Client, newAddress: () => string, signal: AbortSignal, onFailure: (error: unknown) => void) {
    this.#client = client;
    this.#newAddress = newAddress;
    this.#signal = signal;
    this.#onFailure = onFailure;
  }

  observe({ type, object }: WatchEvent<PodObject>): void {
    if (type === "DELETED") {
      this.#pods.delete(object.metadata.uid);
    } else {
      this.#pods.set(object.metadata.uid, object);
      this.#revisit([object.metadata.uid]);
    }
  }

  rulesChanged(): void {
    this.#revisit(this.#pods.keys());
  }

  #revisit(uids: Iterable<string>): void {
    for (const uid of uids) this.#changed.add(uid);
    if (!this.#working) this.#work().catch(this.#onFailure);
  }

  async #work(): Promise<void> {
    this.#working = true;
    while (this.#changed.size > 0) {
      const pods = [...this.#changed].flatMap((uid) => this.#pods.get(uid) ?? []).values();
      this.#changed.clear();
      // Read after the pods were seen, so a rule set before a pod was made always applies to it.
      const rules = await readRules(this.#client, this.#signal);
      const now = new Date().toISOString().replace(/\.\d+/, "");
      const writer = async (): Promise<void> => {
        for (const pod of pods) await this.#settle(pod, { rules, now, newAddress: this.#newAddress });
      };
      await Promise.all(Array.from({ length: CONCURRENT_WRITES }, writer));
    }
    this.#working = false;
  }

  async #settle(pod: PodObject, situation: Situation): Promise<void> {
    const { deletionTimestamp, deletionGracePeriodSeconds, finalizers } = pod.metadata;
    if (!deletionTimestamp) {
      if (!hasEnded(pod)) await this.#report(pod, statusOf(pod, situation));
    } else if (finalizers?.length && !hasEnded(pod)) {
      // The Job controller, for one, keeps its finalizer until the pod has ended.
      const conditions = pod.status?.conditions?.filter(({ type }) => !type.endsWith("Ready"));
      await this.#report(pod, { ...pod.status, conditions, phase: "Failed" });
    } else if (deletionGracePeriodSeconds) {
      await this.#client.delete(Pod, pod, { gracePeriodSeconds: 0, signal: this.#signal });
    }
  }

  async #report(pod: PodObject, status: PodObject["status"]): Promise<void> {
    if (isDeepStrictEqual(status, pod.status)) return;
    try {
      await this.#client.update(Pod, { ...pod, status }, { subresource: "status", signal: this.#signal });
    } catch (error) {
      // The pod has changed or gone, and that event is on its way.
      if (!hasCode(error, 404, 409)) throw error;
    }
  }
}
