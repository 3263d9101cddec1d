// Values at the edge of what a schema accepts. They are found by asking, so they need no knowledge of the schema.
import { jsonCopy } from "../../base/json.ts";
import { type Path, scalarsIn } from "../state/paths.ts";
import type { Manifest } from "./samples.ts";

export const EDGES = ["least", "most", "odd"] as const;
export type Edge = (typeof EDGES)[number];

export interface Edit {
  readonly path: Path;
  readonly value: unknown;
}

/** On each side of Kubernetes' limits for names, labels and ports. */
const LENGTHS = [1024, 254, 253, 64, 63, 32, 16];
const LARGE = [70_000, 65_535, 1000, 100];
const ODD = ["Two words: é!", "Snake_Case", "1st.dotted", "1st"];

/** The furthest first. */
export function valuesAt(edge: Edge, value: unknown): unknown[] {
  if (typeof value === "number") return { least: [-1, 0, 1], most: LARGE.filter((n) => n > value), odd: [] }[edge];
  if (typeof value !== "string") return [];
  const longer = LENGTHS.filter((length) => length > value.length).map((length) => value.padEnd(length, "x"));
  return { least: [""], most: longer, odd: ODD }[edge];
}

export function pathsInSpec(manifest: Manifest): Path[] {
  return [...scalarsIn(manifest.spec, ["spec"])];
}

/** As `values` names a field. */
export function nameOfPath(path: Path): string {
  return path
    .map((step) => (typeof step === "number" ? "[*]" : `.${step}`))
    .join("")
    .slice(1);
}

/** A copy with each value at its path. An undefined value removes the field. */
export function edited<T extends object>(object: T, edits: readonly Edit[]): T {
  const copy = jsonCopy(object);
  for (const { path, value } of edits) {
    let holder = copy as Record<string, unknown>;
    for (const step of path.slice(0, -1)) {
      holder[step] ??= {};
      holder = holder[step] as typeof holder;
    }
    holder[path.at(-1) as string] = value;
  }
  return jsonCopy(copy);
}
