// In every scenario: no pod goes on with a value that it read when it started, and that has changed since.
import { canonicalJson, valueAt } from "../../base/json.ts";
import { ConfigMap, Pod, Secret } from "../../kinds/core.ts";
import { controllerOf } from "../../object/metadata.ts";
import type { Lane } from "../cluster/lane.ts";
import { Violation } from "../report/verdict.ts";
import type { Comparer } from "../state/compare.ts";
import { inputsOfPod, type PodInput } from "../state/pod-inputs.ts";
import { labelOf, type Snapshot } from "../state/snapshot.ts";

export class StalePods {
  readonly #lane: Lane;
  readonly #comparer: Comparer;
  /** By pod and input: the value when the pod was first seen at rest. */
  readonly #read = new Map<string, string>();

  constructor(lane: Lane, comparer: Comparer) {
    this.#comparer = comparer;
    this.#lane = lane;
  }

  async find({ resource }: Snapshot): Promise<Violation | undefined> {
    for (const pod of this.#lane.pods().filter(isLasting)) {
      for (const input of inputsOfPod(pod, resource).filter(({ isReadOnce }) => isReadOnce)) {
        if (this.#comparer.isExempt("inputs", `${input.kind} ${input.name}`, `data.${input.key ?? ""}`)) continue;
        const value = await this.#valueOf(input);
        if (value === undefined) continue;
        const id = `${pod.metadata.uid} ${canonicalJson(input)}`;
        if (!this.#read.has(id)) this.#read.set(id, value);
        if (this.#read.get(id) !== value && (await this.#isStillThere(pod))) return stale(pod, input);
      }
    }
    return undefined;
  }

  async #valueOf({ kind, name, key }: PodInput): Promise<string | undefined> {
    const holder = await this.#lane.client.get(kind === "Secret" ? Secret : ConfigMap, name);
    const value = valueAt(holder, key === undefined ? ["data"] : ["data", key]);
    return value === undefined ? undefined : canonicalJson(value);
  }

  async #isStillThere({ metadata }: Pod): Promise<boolean> {
    const pod = await this.#lane.client.get(Pod, metadata.name);
    return pod?.metadata.uid === metadata.uid && isLasting(pod);
  }
}

function isLasting({ metadata, status }: Pod): boolean {
  return !metadata.deletionTimestamp && status?.phase === "Running" && controllerOf(metadata)?.kind !== "Job";
}

function stale(pod: Pod, { kind, name, key }: PodInput): Violation {
  const what = `${key ? `key ${key} of ` : ""}${kind} ${name}`;
  return new Violation(`The pods keep the old value of ${what}, which they read only when they start.`, {
    check: "inputs",
    diff: `${labelOf(pod)} was not replaced. A hash of the value in the pod template would replace it.`,
    signature: `stale ${kind} ${key}`,
  });
}
