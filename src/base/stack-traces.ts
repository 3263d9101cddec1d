import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { fileURLToPath } from "node:url";

/**
 * Makes stack traces name the source files and lines of the bundle at `url`, from the map beside it. Node does so only
 * under `--enable-source-maps`, and then holds the whole map from the start. Here it is read when a stack first needs
 * it, and only the places that were asked for are kept.
 */
export function mapStackTraces(url: string): void {
  const places = new Map<string, string>();
  let held: WeakRef<SourceMap> | undefined;

  const sourceOf = (line: number, column: number): string | undefined => {
    const map = held?.deref() ?? readMap(`${fileURLToPath(url)}.map`);
    held = map && new WeakRef(map);
    const entry = map?.findEntry(line - 1, column - 1) as SourceMapping | undefined;
    if (!entry?.originalSource) return undefined;
    return `${entry.originalSource.replace(/^(\.\.\/)+/, "")}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  };

  const frameOf = (site: NodeJS.CallSite): string => {
    if (site.getFileName() !== url) return `${site}`;
    const [line, column] = [site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1];
    const place = `${url}:${line}:${column}`;
    const source = places.get(place) ?? sourceOf(line, column) ?? place;
    places.set(place, source);
    return `${site}`.replace(place, () => source);
  };

  Error.prepareStackTrace = (error: Error, sites: NodeJS.CallSite[]): string =>
    [Error.prototype.toString.call(error), ...sites.map(frameOf)].join("\n    at ");
}

function readMap(path: string): SourceMap | undefined {
  try {
    return new SourceMap(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    // The bundle was copied without its map. A throw from here would hide the error that is being reported.
    return undefined;
  }
}
