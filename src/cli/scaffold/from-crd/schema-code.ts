// A part of a CRD's schema as Zod. Each keyword is either taken by the code that says it, or left for `openApi`.
import { UsageError } from "../../../base/errors.ts";
import { canonicalJson } from "../../../base/json.ts";
import { withDefaults } from "../../../manifests/compare/change.ts";
import { toRe2 } from "../../../resource/schema/pattern.ts";
import { fromRe2 } from "../../../resource/schema/re2.ts";
import { INT_OR_STRING, type Rule, type Structural } from "../../../resource/schema/structural.ts";
import { type Code, call, chain, list, literal, object } from "./code.ts";
import { isSpeltOut, type Part, type Use } from "./parts.ts";

const KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

/** What the code calls, by the module that exports it. */
export interface Imports {
  readonly trimtab: Set<string>;
  readonly kinds: Set<string>;
}

export function schemaCode(part: Part, imports: Imports): Code {
  if (!part.made) return new PartWriter(part, imports).code();
  const { maker, changes } = part.made;
  imports.kinds.add(maker);
  const fields = changes.map(({ path, use, isRequired }): [string, Code] => [
    path,
    use ? useCode(use, imports, !isRequired) : "z.undefined().optional()",
  ]);
  return fields.length > 0 ? call(maker, object(fields)) : call(maker);
}

function useCode(use: Use, imports: Imports, isOptional = false): Code {
  return usedAs(use.part.name ?? schemaCode(use.part, imports), use, isOptional && ".optional()");
}

class PartWriter {
  readonly #part: Part;
  readonly #imports: Imports;
  /** The keywords that no code has said yet. One that is `undefined` takes back what Trimtab would write. */
  readonly #left: Structural;

  constructor(part: Part, imports: Imports) {
    this.#part = part;
    this.#imports = imports;
    this.#left = { ...part.schema };
  }

  code(): Code {
    const { role, schema } = this.#part;
    const isSpec = role === "spec" || role === "required spec";
    let code = this.#core();
    // The API server refuses null under an enum, even where it is nullable, so only the CRD may say so.
    if (this.#left.nullable && !schema.enum && !role && schema.type)
      code = chain(code, this.#take("nullable") && ".nullable()");
    if (schema.type === "object" && this.#takeIf("x-kubernetes-map-type", "atomic"))
      code = this.#helper("atomic", code);
    const rules = this.#take("x-kubernetes-validations") ?? [];
    const description = this.#take("description");
    const fallback = isSpec ? this.#take("default") : undefined;
    if (Object.keys(this.#left).length > 0) code = this.#helper("openApi", code, literal(this.#left));
    if (rules.length > 0) code = this.#helper("rule", code, ...rules.map(ruleCode));
    // Left to itself, Trimtab gives a spec that needs no field the default {}.
    const needsField = schema.required?.some((name) => schema.properties?.[name]?.default === undefined);
    const presence = role === "spec" ? ".optional()" : role === "required spec" && !needsField && ".nonoptional()";
    return usedAs(code, { part: this.#part, description, default: fallback }, presence);
  }

  #core(): Code {
    const { schema, role, entry } = this.#part;
    if (this.#takeIf("x-kubernetes-int-or-string", true)) return this.#intOrString();
    const type = this.#take("type");
    const values = this.#enum();
    if (values) return values;
    if (type === "string")
      return this.#string(this.#takeIf("format", "date-time") ? "z.iso.datetime({ offset: true })" : "z.string()");
    if (type === "integer") return this.#number(this.#takeIf("format", "int32") ? "z.int32()" : "z.int()");
    if (type === "number") return this.#number("z.number()");
    if (type === "boolean") return "z.boolean()";
    if (type === "array" && entry) return this.#array(entry);
    if (type === "array") throw new UsageError("It is not valid. A list has no schema for its items.");
    if (type === "object" || (role && role !== "implicit")) {
      if (!type) this.#left.type = undefined;
      return entry && isSpeltOut(this.#part) ? this.#record(entry) : this.#object();
    }
    if (!this.#takeIf("nullable", true)) this.#left.nullable = false;
    if (!this.#takeIf(KEEPS_UNKNOWN, true)) this.#left[KEEPS_UNKNOWN] = schema[KEEPS_UNKNOWN];
    return "z.unknown()";
  }

  #enum(): Code | undefined {
    const { type, enum: all = [] } = this.#part.schema;
    const values = [...new Set(all)].filter((value) => value !== null);
    if (values.length === 0 || values.some((value) => typeof value !== (type === "integer" ? "number" : type)))
      return undefined;
    if (type === "object") return undefined;
    if (!all.includes(null)) this.#take("enum");
    if (type === "number") this.#left.type = type;
    if (values.length === 1) return call("z.literal", literal(values[0]));
    // z.enum() keeps its values as the keys of an object.
    const suitsEnum = type === "string" && values.every((value) => !/^(\d+|__proto__)$/.test(String(value)));
    return call(suitsEnum ? "z.enum" : "z.literal", literal(values));
  }

  #string(start: string): Code {
    const regex = regexLiteral(this.#left.pattern);
    if (regex) this.#take("pattern");
    return chain(
      start,
      this.#bound("minLength", ".min"),
      this.#bound("maxLength", ".max"),
      regex && call(".regex", regex),
    );
  }

  #number(start: string): Code {
    const { minimum, maximum, multipleOf = 0 } = this.#left;
    const isInteger = start !== "z.number()";
    if (isInteger) this.#takeIf("format", "int64");
    // Zod's integers end before those of Kubernetes do.
    const suits = (bound = 0): boolean => !isInteger || Math.abs(bound) <= Number.MAX_SAFE_INTEGER;
    return chain(
      start,
      suits(minimum) && this.#bound("minimum", this.#take("exclusiveMinimum") ? ".gt" : ".min"),
      suits(maximum) && this.#bound("maximum", this.#take("exclusiveMaximum") ? ".lt" : ".max"),
      isInteger && Number.isInteger(multipleOf) && multipleOf > 0 && this.#bound("multipleOf", ".multipleOf"),
    );
  }

  #intOrString(): Code {
    if (canonicalJson(this.#left.anyOf) === canonicalJson(INT_OR_STRING)) this.#take("anyOf");
    const format = this.#take("format");
    const code = call("z.union", list([this.#number("z.int()"), this.#string("z.string()")]));
    if (format) this.#left.format = format;
    return code;
  }

  #array(item: Use): Code {
    this.#take("items");
    const code = chain(
      call("z.array", useCode(item, this.#imports)),
      this.#bound("minItems", ".min"),
      this.#bound("maxItems", ".max"),
    );
    const listType = this.#take("x-kubernetes-list-type");
    if (listType === "map")
      return this.#helper("listMap", code, literal(this.#take("x-kubernetes-list-map-keys") ?? []));
    return listType ? this.#helper(listType === "set" ? "listSet" : "atomic", code) : code;
  }

  #record(value: Use): Code {
    this.#take("additionalProperties");
    const code = call("z.record", "z.string()", useCode(value, this.#imports));
    const most = this.#take("maxProperties");
    return most === undefined ? code : this.#helper("maxEntries", code, literal(most));
  }

  #object(): Code {
    const { schema, fields, role } = this.#part;
    const { required = [] } = schema;
    this.#take("properties");
    // Trimtab makes each field of a status optional.
    if (required.every((name) => role !== "status" && fields.has(name))) this.#take("required");
    const shape = [...fields].map(([name, use]): [string, Code] => [
      name,
      useCode(use, this.#imports, role !== "status" && !required.includes(name)),
    ]);
    // Zod must keep whatever the API server keeps.
    const keepsMore = role === "implicit" || schema["x-kubernetes-embedded-resource"] || schema.additionalProperties;
    const keepsUnknown = this.#takeIf(KEEPS_UNKNOWN, true);
    if (keepsMore && !keepsUnknown) this.#left[KEEPS_UNKNOWN] = undefined;
    return call(keepsMore || keepsUnknown ? "z.looseObject" : "z.object", object(shape));
  }

  #bound(keyword: keyof Structural, method: string): Code | undefined {
    const value = this.#take(keyword);
    return value === undefined ? undefined : call(method, literal(value));
  }

  #helper(name: string, ...items: Code[]): Code {
    this.#imports.trimtab.add(name);
    return call(name, ...items);
  }

  #take<Keyword extends keyof Structural>(keyword: Keyword): Structural[Keyword] {
    const value = this.#left[keyword];
    delete this.#left[keyword];
    return value;
  }

  #takeIf<Keyword extends keyof Structural>(keyword: Keyword, value: Structural[Keyword]): boolean {
    return this.#left[keyword] === value && this.#take(keyword) === value;
  }
}

export function ruleCode({ rule, ...rest }: Rule): Code {
  return literal({ rule, ...rest });
}

function usedAs(code: Code, { part, description, default: fallback }: Use, presence: string | false): Code {
  const isWhole = canonicalJson(withDefaults(fallback, part.schema)) === canonicalJson(fallback);
  return chain(
    code,
    fallback === undefined ? presence : call(isWhole ? ".default" : ".prefault", literal(fallback)),
    description ? call(".describe", literal(description)) : undefined,
  );
}

/** `undefined` unless Trimtab would turn it back into a pattern with the same meaning. */
function regexLiteral(pattern: string | undefined): string | undefined {
  const regex = pattern ? fromRe2(pattern) : undefined;
  if (!regex) return undefined;
  const forms = regex.source.includes("\\u{") ? [regex] : [new RegExp(regex.source), regex];
  return forms.find(isTranslated)?.toString();
}

function isTranslated(regex: RegExp): boolean {
  try {
    return Boolean(toRe2(regex, ""));
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}
