// Backs off when another party keeps undoing what we write, since each side's write wakes the other at once.
import { placeId } from "../../cache/caches.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { WaitError } from "../outcome.ts";
import type { Visit } from "../run/run.ts";
import { stillOwned } from "./fields/drift.ts";
import { isDeclaredBy } from "./fields/managers.ts";
import { described, everyField, treeOf } from "./fields/tree.ts";
import { type Manifest, nameOf } from "./manifest.ts";

const PROMPT_REPAIRS = 5;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 300_000;
/** One repair is forgotten for each such time that the last one has held. An autoscaler acts every 15 seconds. */
const FORGOTTEN_AFTER_MS = 30_000;
const MOST_REPAIRS = 16;
const FIELDS_NAMED = 5;

interface Write {
  readonly visit: Visit;
  readonly kind: Kind;
  readonly manifest: Manifest;
  readonly hashAnnotation: string;
  readonly manager: string;
}

/** Calls `send`, or makes the resource wait if the object has needed too many repairs of late. */
export async function paced(write: Write, live: KubeObject, send: () => Promise<KubeObject>): Promise<KubeObject> {
  const { visit, kind, manifest, hashAnnotation, manager } = write;
  const { memory, controller } = visit.run;
  const id = placeId({ connection: visit.cluster.connection, kind, key: live.metadata });
  const hash = manifest.metadata.annotations?.[hashAnnotation];
  const last = memory.repairs?.get(id);
  const isSameManifest = hash === last?.hash || hash === live.metadata.annotations?.[hashAnnotation];
  if (!isSameManifest || stillOwned(manifest, live, manager)) return send();

  const now = controller.env.clock.now();
  let count = 0;
  if (last) {
    last.undoneAt ??= now;
    count = Math.max(0, last.count - Math.floor((last.undoneAt - last.lastAt) / FORGOTTEN_AFTER_MS));
    const due = last.lastAt + Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (count - PROMPT_REPAIRS));
    if (count >= PROMPT_REPAIRS && now < due) await holdBack(write, live, due - now);
  }
  const written = await send();
  // A write that changed nothing has undone nobody's work.
  if (written.metadata.resourceVersion === live.metadata.resourceVersion) return written;
  memory.repairs ??= new Map();
  for (const [other, { lastAt }] of memory.repairs)
    if (now - lastAt > MOST_REPAIRS * FORGOTTEN_AFTER_MS) memory.repairs.delete(other);
  memory.repairs.set(id, { hash, count: Math.min(MOST_REPAIRS, count + 1), lastAt: now });
  return written;
}

async function holdBack({ visit, kind, manifest, manager }: Write, live: KubeObject, delayMs: number): Promise<never> {
  const { run } = visit;
  const contested = [...everyField(treeOf(live, manifest))]
    .filter(({ declared, parts }) => declared !== undefined && !parts)
    .filter(({ holders }) => !holders.some(({ entry }) => isDeclaredBy(manager, entry)))
    .sort((a, b) => b.holders.length - a.holders.length)
    .slice(0, FIELDS_NAMED)
    .map((field) => described(field, manager));
  const message =
    `Something else keeps changing ${contested.join(", ") || "the order of a list"} in ` +
    `${nameOf(visit, kind, live.metadata)}, so the operator repairs it less and less often. ` +
    "Stop the other writer, or stop declaring the field.";
  run.controller.onFight?.();
  run.requeueAfter(delayMs);
  await run.controller.events.record(run.resource, { type: "Warning", reason: "FieldConflict", message });
  throw new WaitError("FieldConflict", message);
}
