// `self == oldSelf` runs only when both values exist, so alone it lets a field be removed and then added back changed.
// A second rule, on something that is always there, guards the field's presence.
import { celStep, fieldPathStep, isVisibleToCel } from "./cel.ts";
import { addRules, fieldPath, IMMUTABLE, refuse, type Structural } from "./structural.ts";

interface Step {
  readonly name: string;
  readonly field: Structural;
  readonly mayBeAbsent: boolean;
}

/** `anchor` is the root, or the nearest entry of a list or record: an entry may come and go as a whole. */
export function addImmutabilityRules(
  schema: Structural,
  path = "",
  anchor = schema,
  steps: readonly Step[] = [],
): void {
  if (schema[IMMUTABLE]) {
    if (!isVisibleToCel(schema) || schema["x-kubernetes-preserve-unknown-fields"]) {
      refuse(path, "immutable() needs a CEL rule, and CEL cannot see values of unknown type. Give them types.");
    }
    addRules(schema, [{ rule: "self == oldSelf", message: "is immutable" }]);
    if (steps.some((step) => step.mayBeAbsent)) guardPresence(schema, path, anchor, steps);
  }
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    const mayBeAbsent = Boolean(field.nullable) || !(schema.required?.includes(name) || "default" in field);
    addImmutabilityRules(field, fieldPath(path, name), anchor, [...steps, { name, field, mayBeAbsent }]);
  }
  const entry = schema.items ?? schema.additionalProperties;
  if (entry) addImmutabilityRules(entry, `${path}[*]`);
}

function guardPresence(schema: Structural, path: string, anchor: Structural, steps: readonly Step[]): void {
  const selectors = steps.map(({ name, field }) => celStep(name, field, path, "immutable()"));
  const isSetIn = (object: string): string =>
    steps
      .flatMap((step, index) => (step.mayBeAbsent ? `has(${object}${selectors.slice(0, index + 1).join("")})` : []))
      .join(" && ");
  const [was, is] = [`(${isSetIn("oldSelf")})`, `(${isSetIn("self")})`];
  const guard =
    schema[IMMUTABLE] === "once set"
      ? { rule: `!${was} || ${is}`, message: "is immutable, and cannot be removed" }
      : { rule: `${was} == ${is}`, message: "is immutable, and cannot be added or removed" };
  const blame = steps.map(({ name }) => fieldPathStep(name)).join("");
  addRules(anchor, [{ ...guard, fieldPath: blame, reason: "FieldValueForbidden" }]);
}
