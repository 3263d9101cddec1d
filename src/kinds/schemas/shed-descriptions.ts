import { publishedName, type Structural } from "../../resource/schema/structural.ts";

interface Described {
  readonly schema: Structural;
  readonly bytes: number;
  /** How often the same field has come before in this version, as those of a probe do in every container. */
  readonly repeats: number;
  readonly depth: number;
}

/**
 * Frees `excess` bytes by deleting descriptions from inside Kubernetes' own types: the most repeated first, and then the
 * deepest. If deleting them all would not be enough, each field keeps its first.
 */
export function shedDescriptions(versions: readonly Structural[], excess: number): void {
  const all = versions.flatMap((root) => describedIn(root)).sort((a, b) => b.repeats - a.repeats || b.depth - a.depth);
  const isEnough = all.reduce((sum, { bytes }) => sum + bytes, 0) >= excess;
  let left = excess;
  for (const { schema, bytes, repeats } of all) {
    if (left <= 0 || (repeats === 0 && !isEnough)) return;
    delete schema.description;
    left -= bytes;
  }
}

function describedIn(root: Structural): Described[] {
  const found: Described[] = [];
  const counts = new Map<string, number>();
  const visit = (schema: Structural, name: string, depth: number, isInside: boolean): void => {
    const { description, title, properties = {} } = schema;
    if (isInside && description) {
      const key = `${name} ${description}`;
      const repeats = counts.get(key) ?? 0;
      counts.set(key, repeats + 1);
      found.push({ schema, repeats, depth, bytes: Buffer.byteLength(`"description":${JSON.stringify(description)},`) });
    }
    const holdsPublished = isInside || publishedName(title) !== undefined;
    const entry = schema.items ?? schema.additionalProperties;
    if (entry) visit(entry, name, depth, holdsPublished);
    for (const [key, field] of Object.entries(properties)) visit(field, key, depth + 1, holdsPublished);
  };
  visit(root, "", 0, false);
  return found;
}
