// What becomes of one version's fields when they are carried over to another by name.
import { fieldPath, HEAD_FIELDS, isImplicitField, propertyOf, type Structural } from "./structural.ts";

/** The schema of an object's field, or `undefined` if the API server would drop that field. */
export function fieldOf(schema: Structural, name: string): Structural | undefined {
  if (isImplicitField(schema, name)) return ANY;
  const keepsAny = schema["x-kubernetes-preserve-unknown-fields"] ? ANY : undefined;
  return propertyOf(schema, name) ?? schema.additionalProperties ?? keepsAny;
}

export const ANY: Structural = { nullable: true, "x-kubernetes-preserve-unknown-fields": true };

/** The paths of the fields of `from` that `to` has no place for. */
export function droppedFields(from: Structural, to: Structural | undefined, path = ""): string[] {
  if (!to || !holdsType(from, to)) return [path];
  if (from.items) return droppedFields(from.items, to.items ?? ANY, `${path}[*]`);
  const named = Object.entries(from.properties ?? {})
    .filter(([name]) => path !== "" || !HEAD_FIELDS.includes(name))
    .flatMap(([name, field]) => droppedFields(field, fieldOf(to, name), fieldPath(path, name)));
  const rest = restOf(from);
  return !rest || restOf(to) === rest ? named : [...named, ...droppedFields(rest, restOf(to), `${path}[*]`)];
}

/** Where a valid value of `from` is certain not to suit `to`. Bounds and patterns are not compared. */
export function conflicts(from: Structural, to: Structural, path = ""): { path: string; reason: string }[] {
  if (!holdsType(from, to)) return [{ path, reason: `has ${typeOf(to)} there, not ${typeOf(from)}` }];
  if (to.enum && !from.enum?.every((value) => to.enum?.includes(value))) {
    return [{ path, reason: `takes only ${to.enum.join(", ")}` }];
  }
  const missing = (to.required ?? [])
    .filter((name) => !from.required?.includes(name) && propertyOf(from, name)?.default === undefined)
    .map((name) => ({ path: fieldPath(path, name), reason: "requires it" }));
  const inFields = Object.entries(from.properties ?? {}).flatMap(([name, field]) => {
    const target = fieldOf(to, name);
    return target ? conflicts(field, target, fieldPath(path, name)) : [];
  });
  const [entry, target] = [from.items ?? from.additionalProperties, to.items ?? to.additionalProperties];
  return [...missing, ...inFields, ...(entry && target ? conflicts(entry, target, `${path}[*]`) : [])];
}

function restOf(schema: Structural): Structural | undefined {
  return schema.additionalProperties ?? (schema["x-kubernetes-preserve-unknown-fields"] ? ANY : undefined);
}

function typeOf(schema: Structural): string {
  return schema.type ?? (schema["x-kubernetes-int-or-string"] ? "int-or-string" : "any");
}

function holdsType(from: Structural, to: Structural): boolean {
  const [given, wanted] = [typeOf(from), typeOf(to)];
  if (wanted === "int-or-string" && (given === "integer" || given === "string")) return true;
  return wanted === given || wanted === "any" || (wanted === "number" && given === "integer");
}
