// The annotation in which an object carries what its present version cannot hold.
import * as z from "zod";
import type { Change } from "./conversion-changes.ts";

export const STASH_ANNOTATION = "trimtab.dev/conversion";
const MAX_ANNOTATIONS_BYTES = 256 * 1024;

type Annotations = Readonly<Record<string, string>>;

export interface Stash {
  /** For each version, what to change after converting to it. */
  readonly versions: Map<string, readonly Change[]>;
  /** The changes did not fit, so writing this copy back would lose them. */
  readonly tooLarge?: boolean;
}

const change = z.object({
  path: z.tuple([z.enum(["spec", "status"])], z.union([z.string(), z.object({ item: z.string() })])),
  was: z.string().optional(),
  value: z.unknown().optional(),
  order: z.array(z.string()).optional(),
});
const stored = z.object({
  format: z.literal(1),
  versions: z.record(z.string(), z.array(change)).default({}),
  tooLarge: z.boolean().optional(),
});

/** Anyone can edit an annotation, so one that makes no sense counts as absent. */
export function readStash(annotations: Annotations | undefined): Stash {
  const text = annotations?.[STASH_ANNOTATION];
  if (text === undefined) return { versions: new Map() };
  try {
    const { versions, tooLarge } = stored.parse(JSON.parse(text));
    return { versions: new Map(Object.entries(versions)), tooLarge };
  } catch {
    return { versions: new Map() };
  }
}

export function withStash(
  annotations: Annotations | undefined,
  { versions, tooLarge }: Stash,
): Annotations | undefined {
  const { [STASH_ANNOTATION]: previous, ...others } = annotations ?? {};
  if (tooLarge) return { ...others, [STASH_ANNOTATION]: JSON.stringify({ format: 1, tooLarge }) };
  // Sorted, since a text that differs would turn a write that changes nothing into one that does.
  const needed = [...versions].filter(([, changes]) => changes.length > 0).sort(([a], [b]) => (a < b ? -1 : 1));
  if (needed.length > 0) {
    return { ...others, [STASH_ANNOTATION]: JSON.stringify({ format: 1, versions: Object.fromEntries(needed) }) };
  }
  if (previous === undefined) return annotations;
  return Object.keys(others).length > 0 ? others : undefined;
}

export function fitsInObject(annotations: Annotations | undefined): boolean {
  return (
    Buffer.byteLength(
      Object.entries(annotations ?? {})
        .flat()
        .join(""),
    ) <= MAX_ANNOTATIONS_BYTES
  );
}
