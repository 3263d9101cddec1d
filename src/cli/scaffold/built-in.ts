import { BUILT_IN_KINDS } from "../../kinds/all.ts";
import type { Kind } from "../../object/kind.ts";

const NEVER_WATCHED = ["Binding", "ComponentStatus"];

/** The built-in kind with its name in `trimtab/kinds`. Groups may be short, as in Kubebuilder: `core`, `networking`. */
export function findBuiltIn(group: string, name: string): [exported: string, Kind] | undefined {
  return Object.entries(BUILT_IN_KINDS).find(
    ([, kind]) =>
      kind.kind === name &&
      !NEVER_WATCHED.includes(name) &&
      [kind.group, kind.group.split(".")[0] || "core"].includes(group),
  );
}
