// The direction of imports, which is down this list. Biome looks for cycles between files.
import { posix } from "node:path";

export const LAYERS = [
  "cli",
  "plan",
  "verify",
  "testing",
  "manifests",
  "operator",
  "webhook",
  "controller",
  "cache",
  "queue",
  "client",
  "kinds",
  "resource",
  "object",
  "base",
];
const ENTRIES = ["trimtab", "trimtab/kinds", "trimtab/testing"];
/** What `src/index.ts` and `src/kinds.ts` may never reach, so that no operator's bundle holds it. */
const TOOLING = LAYERS.slice(0, LAYERS.indexOf("operator"));
const IMPORT = /^(?:import|export)\b[^;"]*?\bfrom "([^"]+)"|\bimport\("([^"]+)"\)|^import "([^"]+)"/gm;

/** What is wrong with the imports of one file, given by its path from the root. */
export function importFaults(file: string, text: string): string[] {
  return [...text.matchAll(IMPORT)].flatMap((match) => {
    const specifier = match[1] ?? match[2] ?? match[3] ?? "";
    const target = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier;
    const fault = file.startsWith("src/") ? inLibrary(file, target) : inOperator(file, specifier, target);
    return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
  });
}

function inLibrary(file: string, target: string): string | undefined {
  const [from = "", to = ""] = [file, target].map((path) => path.split("/")[1]);
  if (ENTRIES.includes(target) || (target.startsWith("src/") && to.endsWith(".ts")))
    return "the entry files stand above it";
  if (!target.startsWith("src/")) return undefined;
  if (from.endsWith(".ts"))
    return from !== "testing.ts" && TOOLING.includes(to) ? "that would land in every bundle" : undefined;
  if (!LAYERS.includes(from) || !LAYERS.includes(to)) return "one of the folders has no row";
  return LAYERS.indexOf(to) < LAYERS.indexOf(from) ? `${to}/ stands above ${from}/` : undefined;
}

function inOperator(file: string, specifier: string, target: string): string | undefined {
  const project = `${file.split("/").slice(0, 2).join("/")}/`;
  const escapes = specifier.startsWith(".")
    ? !target.startsWith(project)
    : target.startsWith("trimtab/") && !ENTRIES.includes(target);
  return escapes ? "an operator uses only its own files and the three entries, as a user's would" : undefined;
}
