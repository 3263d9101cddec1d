// The objects that a plan has written, which its reads and watches see in place of the stored ones.
//
// Invariants:
// 1. Each change gets a resource version above any that a real server gives, so the caches take it as the latest.
// 2. A watch tells only of the plan's changes. What others do meanwhile wakes nothing, so a plan comes to an end.
import { jsonCopy, valueAt } from "../../base/json.ts";
import { unlessAborted } from "../../base/signals.ts";
import { kindId } from "../../cache/caches.ts";
import type { ApiRequest, WatchEvent } from "../../client/backend.ts";
import { Role } from "../../kinds/rbac.ts";
import { matchesFields } from "../../object/field-selector.ts";
import type { Kind } from "../../object/kind.ts";
import { isNewer, type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { matchesLabels, requirementsOf } from "../../object/selector.ts";
import type { Spot, Trail } from "../trail.ts";

const FIRST_VERSION = 10n ** 24n;

export interface Slot extends Spot {
  /** What the cluster holds. */
  stored: KubeObject | undefined;
  /** What it would hold by now. */
  now: KubeObject | undefined;
  isChanged: boolean;
  /** How it has been written, status aside: the field manager of each apply, and "" for anything else. */
  readonly writers: Set<string>;
  /** Writes to one object take turns. */
  turn: Promise<unknown>;
}

/** A write whose consequences Kubernetes' own controllers have yet to draw. */
export interface Unsettled {
  readonly previous: KubeObject | undefined;
  readonly trail: Trail;
}

interface Shelf {
  readonly slots: Map<string, Slot>;
  readonly events: { readonly version: string; readonly previous?: KubeObject; readonly current?: KubeObject }[];
  readonly waiting: (() => void)[];
}

export class Overlay {
  readonly cluster: string;
  readonly unsettled = new Map<Slot, Unsettled>();
  hasChangedRights = false;
  readonly #shelves = new Map<string, Shelf>();
  readonly #createdNames = new Set<string>();
  #version = FIRST_VERSION;

  constructor(cluster: string) {
    this.cluster = cluster;
  }

  get version(): string {
    return String(this.#version);
  }

  slot(kind: Kind, key: ObjectKey): Slot {
    const { slots } = this.#shelf(kind);
    const slot = slots.get(keyOf(key)) ?? {
      id: `${this.cluster}|${kindId(kind)}|${keyOf(key)}`,
      cluster: this.cluster,
      kind,
      key,
      stored: undefined,
      now: undefined,
      isChanged: false,
      writers: new Set(),
      turn: Promise.resolve(),
    };
    slots.set(keyOf(key), slot);
    return slot;
  }

  /** Undefined unless the plan has changed that object. */
  changed(kind: Kind, key: ObjectKey): Slot | undefined {
    const slot = this.#shelf(kind).slots.get(keyOf(key));
    return slot?.isChanged ? slot : undefined;
  }

  hasCreated(name: string): boolean {
    return this.#createdNames.has(name);
  }

  put(slot: Slot, object: KubeObject | undefined): void {
    this.#version += 1n;
    const current = object && atVersion(object, this.version);
    const { events, waiting } = this.#shelf(slot.kind);
    events.push({ version: this.version, previous: slot.now, current });
    if (!slot.stored) this.#createdNames.add(slot.key.name);
    this.hasChangedRights ||= slot.kind.group === Role.group;
    slot.now = current;
    slot.isChanged = true;
    for (const wake of waiting.splice(0)) wake();
  }

  /** The changed objects that a list or a watch asks for. */
  matching(request: ApiRequest): KubeObject[] {
    const matches = filterOf(request);
    return [...this.#shelf(request.kind).slots.values()].flatMap(({ isChanged, now }) =>
      isChanged && now && matches(now) ? asAsked(request, now) : [],
    );
  }

  async *watch(request: ApiRequest): AsyncGenerator<WatchEvent> {
    const { events, waiting } = this.#shelf(request.kind);
    const matches = filterOf(request);
    for (let index = 0; ; index++) {
      if (index === events.length)
        await unlessAborted(new Promise<void>((resolve) => waiting.push(resolve)), request.signal);
      const { version, previous, current } = events[index] as Shelf["events"][number];
      if (!isNewer(version, String(request.query?.resourceVersion))) continue;
      if (current && matches(current)) yield { type: "MODIFIED", object: asAsked(request, current) };
      else if (previous && matches(previous))
        yield { type: "DELETED", object: asAsked(request, atVersion(previous, version)) };
    }
  }

  #shelf(kind: Kind): Shelf {
    const shelf = this.#shelves.get(kindId(kind)) ?? { slots: new Map(), events: [], waiting: [] };
    this.#shelves.set(kindId(kind), shelf);
    return shelf;
  }
}

/** A copy that the caller may keep, and change. */
export function asAsked({ metadataOnly }: ApiRequest, object: KubeObject): KubeObject {
  const { apiVersion, kind, metadata } = object;
  return jsonCopy(metadataOnly ? { apiVersion, kind, metadata } : object);
}

export function specOf(object: KubeObject | undefined, ...path: string[]): unknown {
  return valueAt(object, ["spec", ...path]);
}

function atVersion(object: KubeObject, resourceVersion: string): KubeObject {
  return { ...object, metadata: { ...object.metadata, resourceVersion } };
}

function filterOf({ namespace, query }: ApiRequest): (object: KubeObject) => boolean {
  const labels = requirementsOf(String(query?.labelSelector ?? ""));
  const terms = [...String(query?.fieldSelector ?? "").matchAll(/([^,=]+)=((?:\\.|[^,\\])*)/g)];
  const fields = Object.fromEntries(terms.map(([, path, value = ""]) => [path, value.replace(/\\(.)/g, "$1")]));
  return (object) =>
    (!namespace || object.metadata.namespace === namespace) &&
    matchesLabels(labels, object.metadata.labels) &&
    matchesFields(fields, object);
}
