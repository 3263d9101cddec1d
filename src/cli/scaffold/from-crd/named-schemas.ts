// Finds the schema of `trimtab/kinds` that a part of a CRD equals.
import * as z from "zod";
import * as kinds from "../../../kinds.ts";
import { areAlike } from "../../../manifests/compare/schemas.ts";
import { toStructural } from "../../../resource/schema/convert.ts";
import type { Structural } from "../../../resource/schema/structural.ts";

let candidates: { name: string; fields: string; schema: Structural }[] | undefined;

/** Equal in all but descriptions. One that is only close would change what the CRD accepts. */
export function namedSchemaFor(part: Structural): string | undefined {
  if (!part.properties) return undefined;
  candidates ??= Object.entries(kinds).flatMap(([name, make]) => {
    const made = typeof make === "function" && make.length === 0 && (make as () => unknown)();
    if (!(made instanceof z.ZodType)) return [];
    const schema = toStructural(made, name);
    return { name, fields: fieldsOf(schema), schema };
  });
  const fields = fieldsOf(part);
  return candidates.find((each) => each.fields === fields && areAlike(part, each.schema))?.name;
}

export const NAMED_SCHEMAS: readonly string[] = Object.keys(kinds);

function fieldsOf({ properties = {} }: Structural): string {
  return Object.keys(properties).sort().join();
}
