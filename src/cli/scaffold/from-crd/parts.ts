// A CRD's schemas as a graph in which equal parts are one, and the names of those that get a constant.
import { canonicalJson, isObject } from "../../../base/json.ts";
import { isImplicitField, type Structural } from "../../../resource/schema/structural.ts";
import { type FieldChange, namedSchemaFor } from "./named-schemas.ts";

/** What a part is to the resource, where that changes how it is written. */
export type Role = "spec" | "required spec" | "status" | "top level" | "implicit";

export interface Part {
  /** Without the description and the default, which belong to each use, unless it is at the top level. */
  readonly schema: Structural;
  readonly role?: Role;
  readonly fields: ReadonlyMap<string, Use>;
  /** The items of a list, or the values of a record. */
  readonly entry?: Use;
  /** The words that lead to each use. */
  readonly places: string[][];
  /** The function of `trimtab/kinds` that makes it, and the fields to pass to that. */
  made?: { readonly maker: string; readonly changes: readonly (FieldChange & { readonly use?: Use })[] };
  name?: string;
}

export interface Use {
  readonly part: Part;
  readonly description?: string;
  readonly default?: unknown;
}

const MOST_INLINE_FIELDS = 3;
const LONGEST_INLINE_PATTERN = 24;

export class Parts {
  readonly #byKey = new Map<string, Part>();
  readonly #ids = new Map<Part, number>();
  /** Each after those that it uses. */
  readonly #used: Part[] = [];
  readonly #taken: Set<string>;

  constructor(reserved: readonly string[]) {
    this.#taken = new Set(reserved);
  }

  /** Adds a top-level schema, and returns the name of its constant: `name`, unless an equal one was added before. */
  add(schema: Structural, role: Role, name: string): string {
    const part = this.#intern(schema, role);
    this.#visit(part, [name]);
    part.name ??= this.#claim([name]);
    return part.name;
  }

  /** Names the parts that are large or repeated, and returns all that have names, each after those that it uses. */
  named(): Part[] {
    // The parts that are used most get the shortest names, and after them the outermost.
    const unnamed = this.#used.filter((part) => !part.name && deservesName(part));
    const depth = ({ places }: Part): number => places[0]?.length ?? 0;
    unnamed.sort((a, b) => b.places.length - a.places.length || depth(a) - depth(b));
    for (const part of unnamed) part.name = this.#claim(namesFor(part));
    return this.#used.filter(({ name }) => name);
  }

  #use({ description, default: fallback, ...rest }: Structural, role?: Role): Use {
    return { part: this.#intern(rest, role), description, default: fallback };
  }

  #intern(schema: Structural, role?: Role): Part {
    const fields = new Map(
      Object.entries(schema.properties ?? {}).map(([name, field]) => [
        name,
        this.#use(field, isImplicitField(schema, name) ? "implicit" : undefined),
      ]),
    );
    const held = schema.items ?? schema.additionalProperties;
    const entry = isObject(held) ? this.#use(held) : undefined;
    const keyOf = (each: Use): unknown => ({ ...each, part: this.#ids.get(each.part) });
    const key = canonicalJson({
      ...schema,
      role,
      required: schema.required?.toSorted(),
      properties: [...fields].map(([name, each]) => [name, keyOf(each)]),
      ...(entry && { items: keyOf(entry), additionalProperties: undefined }),
    });
    const part = this.#byKey.get(key) ?? { schema, role, fields, entry, places: [] };
    this.#byKey.set(key, part);
    if (!this.#ids.has(part)) this.#ids.set(part, this.#ids.size);
    return part;
  }

  #visit(part: Part, place: string[]): void {
    if (part.places.push(place) > 1) return;
    const named = part.role ? undefined : namedSchemaFor(part.schema);
    if (named) {
      const changes = named.changes.map((change) => ({ ...change, use: change.field && this.#use(change.field) }));
      for (const { path, use } of changes) if (use) this.#visit(use.part, [...place, ...path.split(".")]);
      part.made = { ...named, changes };
      this.#taken.add(named.maker);
    } else if (isSpeltOut(part)) {
      for (const [name, use] of part.fields) this.#visit(use.part, [...place, name]);
      if (part.entry) this.#visit(part.entry.part, [...place.slice(0, -1), entryName(place.at(-1) ?? "", part)]);
    }
    this.#used.push(part);
  }

  /** The first name that is free, or else the last with a number. */
  #claim(wishes: readonly string[]): string {
    const names = wishes.map(identifier);
    let name = names.find((each) => !this.#taken.has(each));
    for (let number = 2; !name || this.#taken.has(name); number++) name = `${names.at(-1)}${number}`;
    this.#taken.add(name);
    return name;
  }
}

/** Zod has no form for the fields of a value of unknown type, nor for a record of such values. */
export function isSpeltOut({ schema, role, entry }: Part): boolean {
  if (schema.type === "array") return true;
  if (schema.type !== "object" && (schema.type || !role || role === "implicit")) return false;
  return (
    !entry || (role !== "status" && Boolean(entry.part.schema.type ?? entry.part.schema["x-kubernetes-int-or-string"]))
  );
}

function deservesName({ schema, fields, entry, places, made }: Part): boolean {
  if (made) return made.changes.length > 0;
  const hasRules = schema["x-kubernetes-validations"] !== undefined;
  if (places.length > 1) {
    const isLong = (schema.pattern?.length ?? 0) > LONGEST_INLINE_PATTERN || (schema.enum?.length ?? 0) > 3;
    return fields.size > (sharedEnding(places) ? 0 : 1) || isLong || hasRules || (!schema.type && !entry);
  }
  const isNested = [...fields.values()].some(({ part }) => (part.entry?.part ?? part).fields.size > 0);
  return fields.size > MOST_INLINE_FIELDS || isNested || (fields.size > 0 && hasRules);
}

/** From the shortest: `selector`, `podSelector`, `ingressPodSelector`. */
function namesFor({ schema, fields, places }: Part): string[] {
  const place = places[0] ?? [];
  const own = place.map((_, index) => place.slice(-index - 1).join(" "));
  if (schema["x-kubernetes-int-or-string"])
    return [schema.pattern?.includes("KMGTPE") ? "amount" : "intOrText", ...own];
  if (!schema.type) return ["anyValue", ...own];
  const shared = sharedEnding(places);
  // Uses that have no word in common are better named by what they hold.
  const byFields = fields.size > 1 && fields.size <= MOST_INLINE_FIELDS ? [[...fields.keys()].join(" and ")] : [];
  return [...(shared ? [shared] : byFields), ...own];
}

function sharedEnding(places: readonly string[][]): string | undefined {
  const [first = [], ...others] = places.map((place) => wordsOf(place.at(-1) ?? ""));
  const endings = first.map((_, index) => ` ${first.slice(index).join(" ")}`);
  return endings.find((ending) => others.every((words) => ` ${words.join(" ")}`.endsWith(ending)));
}

function entryName(name: string, { schema }: Part): string {
  const singular = name
    .replace(/ies$/, "y")
    .replace(/(ss|ch|sh|x|[^o]us|ias)es$/, "$1")
    .replace(/(?<![su])s$/, "");
  return singular === name ? `${name} ${schema.items ? "item" : "value"}` : singular;
}

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+/g) ?? []).map((word) => word.toLowerCase());
}

function identifier(text: string): string {
  const words = wordsOf(text);
  const all = /^[a-z]/.test(words[0] ?? "") ? words : ["field", ...words];
  return all.map((word, index) => (index > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join("");
}
