import { OPERATOR_ENTRY } from "../project/load.ts";
import type { Plan } from "./plan.ts";
import { addImport, append, optionsOf, propertiesOf } from "./source-edits.ts";

type List = "controllers" | "resources" | "webhooks";

/** Adds what a new file exports to one of the operator's lists. */
export function register(plan: Plan, list: List, name: string, file: string): void {
  const module = `./${file}.ts`;
  const byHand = `import { ${name} } from "${module}";\n// In defineOperator({ ... }):\n${list}: [${name}],`;
  plan.edit(OPERATOR_ENTRY, (text) => withEntry(text, list, name, module), byHand);
}

export function withEntry(original: string, list: List, name: string, module: string): string | undefined {
  const text = addImport(original, name, module);
  if (!text) return undefined;
  const options = optionsOf(text, "defineOperator");
  const properties = propertiesOf(text, options);
  if (!options || !properties) return undefined;
  const entries = properties.get(list);
  return entries ? entries.literal && append(text, entries.literal, name) : append(text, options, `${list}: [${name}]`);
}
