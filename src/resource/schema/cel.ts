// Names of fields as CEL and a rule's `fieldPath` write them.
import { refuse, type Structural } from "./structural.ts";

const RESERVED =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const ESCAPES: Record<string, string> = { __: "__underscores__", ".": "__dot__", "-": "__dash__", "/": "__slash__" };

export function celName(name: string): string {
  return RESERVED.test(name) ? `__${name}__` : name.replace(/__|[./-]/g, (match) => ESCAPES[match] as string);
}

/** `.name` in a rule that Trimtab writes for `purpose`. */
export function celStep(name: string, field: Structural, path: string, purpose: string): string {
  if (!/^[a-zA-Z_./-][\w./-]*$/.test(name)) {
    refuse(path, `${purpose} needs a CEL rule, and CEL cannot name this field. Rename it with letters and digits.`);
  }
  if (!isVisibleToCel(field)) {
    refuse(path, `${purpose} needs a CEL rule, and CEL cannot see a value of unknown type. Give it a type.`);
  }
  return `.${celName(name)}`;
}

export function isVisibleToCel(schema: Structural): boolean {
  const element = schema.items ?? schema.additionalProperties;
  return element ? isVisibleToCel(element) : Boolean(schema.type ?? schema["x-kubernetes-int-or-string"]);
}

export function fieldPathStep(name: string): string {
  return /^\w+$/.test(name) ? `.${name}` : `['${name}']`;
}
