// In a template, `__name__` is a value. A line that ends in `// if name`, and the lines from `// if name {` to `// }`,
// are kept only if that value is true.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The folder of the Trimtab that is running. */
export const PACKAGE_ROOT = fileURLToPath(new URL("../../..", import.meta.url)).replace(/[\\/]$/, "");

/** Values go in as they are, so each must have been checked to be a plain name. */
export type Values = Readonly<Record<string, string | boolean>>;

export function render(template: string, values: Values): string {
  return fill(readFileSync(`${PACKAGE_ROOT}/templates/${template}`, "utf8"), values);
}

export function fill(text: string, values: Values): string {
  const lookUp = (name: string): string | boolean => {
    const value = values[name];
    if (value === undefined) throw new Error(`A template needs a value for ${name}.`);
    return value;
  };
  return text
    .replace(/^ *\/\/ if (\w+) \{\n(.*?)^ *\/\/ \}\n/gms, (_, name, lines) => (lookUp(name) ? lines : ""))
    .replace(/^(.*?) ?\/\/ if (\w+)\n/gm, (_, line, name) => (lookUp(name) ? `${line}\n` : ""))
    .replace(/__([A-Za-z]+)__/g, (_, name) => `${lookUp(name)}`);
}
