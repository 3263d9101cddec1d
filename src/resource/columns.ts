// What `kubectl get`, field selectors and `kubectl scale` read from an object.
import { resolvePath } from "./schema/json-path.ts";
import { refuse, type Structural } from "./schema/structural.ts";

/** A column of `kubectl get`. */
export interface Column {
  /** Such as `.status.available` or `.status.conditions[?(@.type=="Ready")].status`. */
  readonly path: string;
  readonly description?: string;
  /** Above 0, the column shows only with `-o wide`. */
  readonly priority?: number;
  /** Taken from the schema by default. A `date` shows as an age. */
  readonly type?: "string" | "integer" | "number" | "boolean" | "date";
  /** A hint for clients, such as `int32`. */
  readonly format?: string;
  /** Takes a path that Trimtab cannot find in the schema. */
  readonly unchecked?: boolean;
}

/** The paths behind `kubectl scale` and autoscalers. */
export interface Scale {
  /** The wanted count. */
  readonly specReplicas: `.spec.${string}`;
  /** The observed count. */
  readonly statusReplicas: `.status.${string}`;
  /** The pods' label selector as text, which a HorizontalPodAutoscaler needs. */
  readonly selector?: `.${"spec" | "status"}.${string}`;
}

export interface PrinterColumn {
  readonly name: string;
  readonly type: string;
  readonly format?: string;
  readonly jsonPath: string;
  readonly description?: string;
  readonly priority?: number;
}

const MAX_SELECTABLE = 8;

const TEXT: Structural = { type: "string" };
const TIME: Structural = { type: "string", format: "date-time" };
const METADATA: Structural = {
  type: "object",
  properties: {
    name: TEXT,
    namespace: TEXT,
    uid: TEXT,
    resourceVersion: TEXT,
    generation: { type: "integer" },
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    labels: { additionalProperties: TEXT },
    annotations: { additionalProperties: TEXT },
    finalizers: { items: TEXT },
    ownerReferences: { items: { additionalProperties: TEXT } },
  },
};

export function printerColumns(columns: Readonly<Record<string, string | Column>>, root: Structural): PrinterColumn[] {
  const object = { properties: { ...root.properties, metadata: METADATA } };
  const hasAge = Object.keys(columns).some((name) => name.toLowerCase() === "age");
  const withAge = hasAge ? columns : { ...columns, Age: ".metadata.creationTimestamp" };
  return Object.entries(withAge).map(([name, column]) => {
    const { path, type, format, description, priority, unchecked }: Column =
      typeof column === "string" ? { path: column } : column;
    const field = unchecked ? {} : resolvePath(object, path, `columns.${name}`);
    return { name, type: type ?? columnType(field), format, jsonPath: path, description, priority };
  });
}

function columnType({ type, format }: Structural): string {
  if (format === "date-time") return "date";
  return type === "integer" || type === "number" || type === "boolean" ? type : "string";
}

export function checkSelectable(paths: readonly string[], root: Structural): void {
  if (paths.length > MAX_SELECTABLE || new Set(paths).size < paths.length)
    refuse("selectableFields", `there may be ${MAX_SELECTABLE} at most, each named once.`);
  for (const path of paths) {
    if (/^\.metadata\b/.test(path))
      refuse(
        "selectableFields",
        `${path} cannot be one. The name and namespace are always selectable, and so are labels.`,
      );
    const { type = "" } = resolvePath(root, path, "selectableFields");
    if (!["string", "integer", "boolean"].includes(type) || /[[\\]/.test(path))
      refuse("selectableFields", `${path} must be a string, an integer or a boolean, and in no list.`);
  }
}

export function checkScale({ specReplicas, statusReplicas, selector }: Scale, root: Structural): void {
  const check = (option: string, path: string, under: string[], type: string): void => {
    const field = resolvePath(root, path, `scale.${option}`);
    if ((field.type ?? type) !== type || /[[\\]/.test(path) || !under.some((part) => path.startsWith(`.${part}.`))) {
      refuse(
        `scale.${option}`,
        `${path} must be a field of type ${type} under .${under.join(" or .")}, and in no list.`,
      );
    }
  };
  check("specReplicas", specReplicas, ["spec"], "integer");
  check("statusReplicas", statusReplicas, ["status"], "integer");
  if (selector !== undefined) check("selector", selector, ["spec", "status"], "string");
}
