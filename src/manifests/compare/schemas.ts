import { fieldPath, HEAD_FIELDS } from "../../resource/schema/structural.ts";
import { ANY_VALUE, type CrdSchema, fieldOf, hasDefault, otherFieldsOf, type Report } from "./change.ts";
import { compareRules } from "./rules.ts";
import { compareValues } from "./values.ts";

type ReportAt = (path: string) => Report;

const WIDER_TYPES: Record<string, string[]> = { integer: ["number", "int-or-string"], string: ["int-or-string"] };

/** Compares two schemas of a whole object. */
export function compareSchemas(before: CrdSchema, after: CrdSchema, at: ReportAt): void {
  compare(withImplicitFields(before), withImplicitFields(after), "", at);
}

/** Whether two schemas of a field accept, default and merge the same values. */
export function areAlike(one: CrdSchema, other: CrdSchema): boolean {
  let alike = true;
  compare(one, other, "", () => () => {
    alike = false;
  });
  return alike;
}

/** Every object has these, whether or not its schema says so. */
function withImplicitFields(root: CrdSchema): CrdSchema {
  const text: CrdSchema = { type: "string" };
  const names = { name: text, generateName: text, ...fieldOf(root, "metadata")?.properties };
  const metadata: CrdSchema = { type: "object", properties: names };
  const required = [...HEAD_FIELDS, ...(root.required ?? [])];
  return { ...root, required, properties: { apiVersion: text, kind: text, ...root.properties, metadata } };
}

function typeOf(schema: CrdSchema): string {
  return schema["x-kubernetes-int-or-string"] ? "int-or-string" : schema.type || "any";
}

function compare(before: CrdSchema, after: CrdSchema, path: string, at: ReportAt): void {
  if (before === after) return;
  const [old, current] = [typeOf(before), typeOf(after)];
  if (old !== current) {
    // Even a wider type breaks the clients that read the field.
    const isWider = current === "any" || WIDER_TYPES[old]?.includes(current);
    const effect = isWider ? ", which clients that read it may not expect" : "";
    at(path)("breaking", `type changed from ${old} to ${current}${effect}`);
    return;
  }
  compareValues(before, after, at(path));
  compareRules(before, after, at(path));
  if (before.items && after.items) compare(before.items, after.items, `${path}[*]`, at);
  compareFields(before, after, path, at);
  compareOtherFields(before, after, path, at);
}

function compareFields(before: CrdSchema, after: CrdSchema, parent: string, at: ReportAt): void {
  const [wasRequired, isRequired] = [new Set(before.required), new Set(after.required)];
  for (const name of new Set([...Object.keys({ ...before.properties, ...after.properties }), ...isRequired])) {
    const path = fieldPath(parent, name);
    const report = at(path);
    const [old, current] = [fieldOf(before, name), fieldOf(after, name)];
    if (old && !current) {
      report("breaking", "field removed");
      continue;
    }
    const mustBeGiven = isRequired.has(name) && !hasDefault(current);
    if (mustBeGiven && !wasRequired.has(name)) report("breaking", old ? "field is now required" : "new required field");
    else if (current && !old) report("compatible", hasDefault(current) ? "new field, with a default" : "new field");
    else if (wasRequired.has(name) && !isRequired.has(name) && !hasDefault(old))
      report("compatible", "field is now optional");
    // Where unknown fields were kept, objects may already hold a field of this name.
    const previous = old ?? otherFieldsOf(before);
    if (previous && current) compare(previous, current, path, at);
  }
}

function compareOtherFields(before: CrdSchema, after: CrdSchema, path: string, at: ReportAt): void {
  const [old, current] = [otherFieldsOf(before), otherFieldsOf(after)];
  if (old && current) compare(old, current, `${path}[*]`, at);
  else if (old) at(path)("breaking", `${old === ANY_VALUE ? "unknown fields" : "map entries"} are now dropped`);
  else if (current) at(path)("compatible", "unknown fields are now kept");
}
