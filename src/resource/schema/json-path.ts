import { propertyOf, refuse, type Structural } from "./structural.ts";

const STEP =
  /\.(?<name>(?:\\.|[^.[\]\\\s])+)|\['(?<quoted>[^']+)'\]|\[(?:-?\d+|\*|\?\(@(?<filter>(?:\.[\w-]+)+)\s*(?:(?:[=!<>]=|[<>])\s*(?:"[^"]*"|'[^']*'|[\w.-]+)\s*)?\))\]/gy;

/** The schema of the field at a JSONPath such as `.status.conditions[?(@.type=="Ready")].status`. */
export function resolvePath(root: Structural, path: string, usedBy: string): Structural {
  const steps = [...path.matchAll(STEP)];
  if (steps.length === 0 || steps.map(([text]) => text).join("") !== path) {
    refuse(
      usedBy,
      `${JSON.stringify(path)} is not a path such as .spec.replicas or .status.conditions[?(@.type=="Ready")].status.`,
    );
  }
  let schema = root;
  for (const { groups = {}, index } of steps) {
    const name = groups.quoted ?? groups.name?.replace(/\\(.)/g, "$1");
    const next = name === undefined ? schema.items : (propertyOf(schema, name) ?? schema.additionalProperties);
    if (!next && schema["x-kubernetes-preserve-unknown-fields"]) return {};
    if (!next) {
      const parent = path.slice(0, index) || "it";
      const fields = Object.keys(schema.properties ?? {}).join(", ") || "no fields";
      refuse(
        usedBy,
        `${path} is not in the schema: ${parent} ${name === undefined ? "is not a list" : `has ${fields}`}.`,
      );
    }
    if (groups.filter) resolvePath(next, groups.filter, usedBy);
    schema = next;
  }
  return schema;
}
