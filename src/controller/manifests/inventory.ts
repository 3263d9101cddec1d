// The objects that a resource's manifests may have made. The list is kept on the resource. An object joins it before
// its first write and leaves after it has gone, so that no crash can leave one where nobody will look.
//
// An entry proves nothing, since whoever writes the resource can edit the list: the object's marker is the proof.
// Entries have no API version, because an object is the same in all of them.
//
// The annotation is stored in users' clusters, so every later release must read this format.
import * as z from "zod";
import { keyOf, type ObjectKey, parseKey } from "../../object/metadata.ts";
import type { Memory } from "../loop/memory.ts";
import { TerminalError } from "../outcome.ts";
import type { Run } from "../run/run.ts";

export const INVENTORY_PREFIX = "manifests.trimtab.dev/";
/** Half of what Kubernetes allows for all of an object's annotations. */
const MOST_BYTES = 128 * 1024;

export interface Entry {
  readonly group: string;
  readonly kind: string;
  readonly key: ObjectKey;
}

/** `kubectl replace` drops the annotation, perhaps in the same write that drops objects from the spec. */
const lastSeen = new WeakMap<Memory, { readonly uid: string; readonly text: string | undefined }>();

export function idOf(entry: Entry): string {
  return `${headingOf(entry)} ${keyOf(entry.key)}`;
}

export function titleOf({ kind, key }: Entry): string {
  return `${kind} ${keyOf(key)}`;
}

export function readInventory(run: Run): Entry[] {
  const { uid, annotations } = run.resource.metadata;
  const seen = lastSeen.get(run.memory);
  const text = annotations?.[annotationOf(run)] ?? (seen?.uid === uid ? seen.text : undefined);
  const entries = text === undefined ? [] : decode(text);
  if (!entries) {
    throw new TerminalError(
      "InvalidInventory",
      `The annotation ${annotationOf(run)} is damaged, or was written by a later release. Restore it, or remove it.`,
    );
  }
  lastSeen.set(run.memory, { uid, text });
  return entries;
}

export async function writeInventory(run: Run, entries: readonly Entry[]): Promise<void> {
  const text = entries.length > 0 ? encode(entries) : undefined;
  const { uid, annotations } = run.resource.metadata;
  if (text === annotations?.[annotationOf(run)]) return;
  if (text && Buffer.byteLength(text) > MOST_BYTES) {
    throw new TerminalError(
      "InvalidManifests",
      "The manifests were not applied: the names of their objects, with those that are yet to be removed, take more " +
        "than 128 KiB. Split them among several resources.",
    );
  }
  await run.patchMetadata({ annotations: { [annotationOf(run)]: text ?? null } });
  lastSeen.set(run.memory, { uid, text });
}

function encode(entries: readonly Entry[]): string {
  const keys = new Map<string, Set<string>>();
  for (const entry of entries)
    keys.set(headingOf(entry), (keys.get(headingOf(entry)) ?? new Set()).add(keyOf(entry.key)));
  const objects = [...keys.keys()].sort().map((heading) => [heading, [...(keys.get(heading) ?? [])].sort()]);
  return JSON.stringify({ format: 1, objects: Object.fromEntries(objects) });
}

let schema: z.ZodType<{ objects: Record<string, string[]> }> | undefined;

function decode(text: string): Entry[] | undefined {
  schema ??= z.object({
    format: z.literal(1),
    objects: z.record(z.string(), z.array(z.string().regex(/^([-a-z0-9]+\/)?(?!\.\.?$)[^/%]+$/))),
  });
  try {
    return Object.entries(schema.parse(JSON.parse(text)).objects).flatMap(([heading, keys]) => {
      const [kind = "", ...group] = heading.split(".");
      return keys.map((key) => ({ kind, group: group.join("."), key: parseKey(key) }));
    });
  } catch {
    return undefined;
  }
}

function headingOf({ group, kind }: Entry): string {
  return group ? `${kind}.${group}` : kind;
}

function annotationOf({ controller }: Run): string {
  return INVENTORY_PREFIX + controller.definition.name;
}
