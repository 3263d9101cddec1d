import type { PublishedField } from "../../kinds/schemas/published-type.ts";
import { ANY_VALUE, type CrdSchema, hasDefault, otherFieldsOf } from "../../manifests/compare/change.ts";
import { builtInField, builtInSchema, builtInTypeOf, isRequiredByKinds } from "./built-in-types.ts";
import { Names, type Origin } from "./names.ts";
import { docComment, pascalCase, propertyName, stringLiteral, unionStatement } from "./syntax.ts";

/** A field with a default is always there when read, and may be left out when written. */
type Direction = "read" | "write";

interface Place extends Origin {
  readonly direction: Direction;
  /** The field of a built-in type that this is. */
  readonly field?: PublishedField;
}

const MAX_INLINE_LENGTH = 40;
const INDEX = "[key: string]";

/** The type declarations of one file. Equal types are declared once. */
export class Declarations {
  readonly root: string;
  readonly statements: string[] = [];
  readonly #schema: CrdSchema;
  readonly #names: Names;
  readonly #nameByBody = new Map<string, string>();

  /** `earlierText` is the file that this one replaces, or empty. */
  constructor(kind: string, schema: CrdSchema, earlierText: string) {
    this.#schema = schema;
    this.#names = new Names(kind, Object.keys(schema.properties ?? {}).map(stepFor), earlierText);
    this.root = this.#names.root;
  }

  /** The lines inside the kind's own type. `fixed` gives the fields whose lines do not come from the schema. */
  rootFields(direction: Direction, fixed: Record<string, string>): string[] {
    return this.#fields(this.#schema, { steps: [], direction, earlier: this.root + suffixFor(direction) }, fixed);
  }

  #fields(schema: CrdSchema, place: Place, fixed: Record<string, string>): string[] {
    const { direction } = place;
    const placeOf = (member: string, step: string, field?: PublishedField): Place => ({
      steps: [...place.steps, step],
      earlier: this.#names.earlierAt(place.earlier, member),
      direction,
      field,
    });
    const required = new Set(schema.required);
    const lines = Object.entries(fixed).flatMap(([field, type]) => (type ? `  readonly ${field}${type};` : []));
    for (const [field, child] of Object.entries(schema.properties ?? {})) {
      if (Object.hasOwn(fixed, field)) continue;
      const isAlwaysRead = hasDefault(child) || (direction === "read" && isRequiredByKinds(place.builtIn, field));
      const isPresent = isAlwaysRead ? direction === "read" : required.has(field);
      const member = propertyName(field);
      const members = this.#union(child, placeOf(member, stepFor(field), builtInField(place.builtIn, field)));
      // An object without this field inherits one, and the compiler knows it.
      const isInherited = !isPresent && field in Object.prototype && !field.startsWith("__");
      if (isInherited) members.push(`typeof Object.prototype.${field}`);
      const head = `readonly ${member}${isPresent ? "" : "?"}:`;
      lines.push(docComment(child.description, "  ") + unionStatement(head, members, "  "));
    }
    const others = otherFieldsOf(schema);
    if (!others) return lines;
    const values = lines.length > 0 ? ["unknown"] : this.#union(others, placeOf(INDEX, "Value"));
    return [...lines, unionStatement(`readonly ${INDEX}:`, values, "  ")];
  }

  #union(schema: CrdSchema, place: Place): string[] {
    const members = literalsOf(schema) ?? this.#nonNull(schema, place);
    return schema.nullable && members[0] !== "unknown" ? [...members, "null"] : members;
  }

  #nonNull(schema: CrdSchema, place: Place): string[] {
    if (schema["x-kubernetes-int-or-string"]) return ["number", "string"];
    // What is read goes on to a built-in kind, and needs its types. What is written may be all that the CRD takes.
    const builtIn = place.direction === "read" ? place.field : undefined;
    if (builtIn && isUntyped(schema)) return this.#nonNull(builtInSchema(builtIn), place);
    switch (schema.type) {
      case "string":
        return builtIn?.values?.map(stringLiteral) ?? ["string"];
      case "boolean":
        return ["boolean"];
      case "integer":
      case "number":
        return ["number"];
      case "array": {
        const field = place.field && { ...place.field, list: undefined };
        return [
          `readonly ${this.#item(schema.items ?? ANY_VALUE, { ...place, field, steps: [...place.steps, "Item"] })}[]`,
        ];
      }
      case "object":
        return [this.#object(schema, { ...place, builtIn: builtInTypeOf(schema, place.field?.type) })];
      default:
        return ["unknown"];
    }
  }

  #item(schema: CrdSchema, place: Place): string {
    const members = this.#union(schema, place);
    const text = members.join(" | ");
    if (members.length === 1) return text.startsWith("readonly ") ? `(${text})` : text;
    if (text.length <= MAX_INLINE_LENGTH) return `(${text})`;
    return this.#declare(place, text, (head) => unionStatement(head, members, ""));
  }

  #object(schema: CrdSchema, place: Place): string {
    const embedded = { apiVersion: ": string", kind: ": string", metadata: "?: trimtab.MetadataInput" };
    const lines = this.#fields(schema, place, schema["x-kubernetes-embedded-resource"] ? embedded : {});
    const body = lines.join("\n") || "  readonly [key: string]: never;";
    const [, entries] = /^ {2}(readonly \[key: string\]: \w{1,7});$/.exec(body) ?? [];
    if (entries) return `{ ${entries} }`;
    return this.#declare(place, body, (head) => `${head} {\n${body}\n};`);
  }

  #declare(place: Place, body: string, write: (head: string) => string): string {
    const known = this.#nameByBody.get(body);
    const name = this.#names.keep(place) ?? known ?? this.#names.choose(place, suffixFor(place.direction));
    if (name === known) return name;
    if (!known) this.#nameByBody.set(body, name);
    this.statements.push(write(`export type ${name} =`));
    return name;
  }
}

function isUntyped(schema: CrdSchema): boolean {
  return !schema.type || (!schema.properties && otherFieldsOf(schema) === ANY_VALUE);
}

function stepFor(field: string): string {
  return pascalCase(field) || "Field";
}

function suffixFor(direction: Direction): string {
  return direction === "write" ? "Input" : "";
}

function literalsOf(schema: CrdSchema): string[] | undefined {
  const values = (schema.enum ?? schema.allOf?.find((part) => part.enum)?.enum)?.filter((value) => value !== null);
  const isLiteral = (value: unknown): boolean =>
    typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  if (!values?.length || !values.every(isLiteral)) return undefined;
  return [...new Set(values.map((value) => (typeof value === "string" ? stringLiteral(value) : String(value))))];
}
