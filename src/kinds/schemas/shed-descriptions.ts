import { publishedName, type Structural } from "../../resource/schema/structural.ts";

/** Their fields are those of `containers`, where readers look them up. */
const OTHER_CONTAINERS = ["ephemeralContainers", "initContainers"];

interface Described {
  readonly schema: Structural;
  readonly bytes: number;
  /** How often the same field has come before in this version, as those of a probe do in every container. */
  readonly repeats: number;
  readonly depth: number;
  readonly isOfOtherContainer: boolean;
}

/**
 * Frees `excess` bytes by deleting descriptions from inside Kubernetes' own types: those of the other containers first,
 * then the most repeated, and then the deepest. If deleting them all would not be enough, each field keeps its first.
 */
export function shedDescriptions(versions: readonly Structural[], excess: number): void {
  const all = versions
    .flatMap((root) => describedIn(root))
    .sort(
      (a, b) =>
        Number(b.isOfOtherContainer) - Number(a.isOfOtherContainer) || b.repeats - a.repeats || b.depth - a.depth,
    );
  const isEnough = all.reduce((sum, { bytes }) => sum + bytes, 0) >= excess;
  let left = excess;
  for (const { schema, bytes, repeats } of all) {
    if (left <= 0) return;
    if (repeats === 0 && !isEnough) continue;
    delete schema.description;
    left -= bytes;
  }
}

function describedIn(root: Structural): Described[] {
  const found: Described[] = [];
  const counts = new Map<string, number>();
  const visit = (schema: Structural, path: readonly string[], isInside: boolean): void => {
    const { description, title, properties = {} } = schema;
    if (isInside && description) {
      const key = `${path.at(-1)} ${description}`;
      const repeats = counts.get(key) ?? 0;
      counts.set(key, repeats + 1);
      const bytes = Buffer.byteLength(`"description":${JSON.stringify(description)},`);
      const isOfOtherContainer = path.slice(0, -1).some((name) => OTHER_CONTAINERS.includes(name));
      found.push({ schema, bytes, repeats, depth: path.length, isOfOtherContainer });
    }
    const holdsPublished = isInside || publishedName(title) !== undefined;
    const entry = schema.items ?? schema.additionalProperties;
    if (entry) visit(entry, path, holdsPublished);
    for (const [key, field] of Object.entries(properties)) visit(field, [...path, key], holdsPublished);
  };
  visit(root, [], false);
  return found;
}
