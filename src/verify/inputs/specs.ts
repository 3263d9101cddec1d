// Valid specs near a sample's, from the resource's schema.
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import type * as z from "zod";
import { canonicalJson, isObject, type JsonObject, jsonCopy, valueAt } from "../../base/json.ts";
import { safeParse } from "../../resource/parse.ts";
import { isRequired, layersOf } from "../../resource/schema/layers.ts";
import { arbitraryOf } from "../../testing/arbitrary.ts";
import { templateEdit } from "../../testing/plain-templates.ts";
import type { VerifySettings } from "../options.ts";
import { numberFor, shuffled } from "./random.ts";
import type { Manifest, Sample } from "./samples.ts";

export interface Field {
  /** Such as `spec.ingress.host`. */
  readonly name: string;
  readonly path: readonly string[];
  readonly schema: z.core.$ZodType;
  /** It has fields that are listed too. */
  readonly isParent: boolean;
}

const DRAWS = 12;
const MOST_MIXED = 5;
/** An absent object with more fields than this, such as a security context, counts as one field. */
const SMALL_OBJECT = 6;
/** Of the fields three or more levels below `spec` that the sample leaves out, such as those of a pod's template. */
const MOST_DEEP = 10;

export class Specs {
  readonly fields: readonly Field[];
  /** How many more there are, which this seed leaves alone. */
  readonly omitted: number;
  readonly #sample: Manifest;
  readonly #schema: z.ZodType | undefined;
  readonly #seed: number;
  readonly #hints: NonNullable<VerifySettings["values"]>;
  readonly #isAccepted: (manifest: Manifest) => Promise<boolean>;

  /** `isAccepted` asks the API server, which alone knows CEL. */
  constructor(
    sample: Sample,
    seed: number,
    hints: VerifySettings["values"],
    isAccepted: (manifest: Manifest) => Promise<boolean>,
  ) {
    this.#sample = sample.manifest;
    this.#schema = sample.specSchema?.(sample.manifest.spec);
    this.#seed = seed;
    this.#hints = hints ?? {};
    this.#isAccepted = isAccepted;
    const all = this.#schema ? this.#fieldsBelow(["spec"], this.#schema) : [];
    this.fields = this.#bounded(all);
    this.omitted = all.length - this.fields.length;
  }

  /** The field's value once defaults are filled in. */
  valueIn(manifest: Manifest, { path }: Field): unknown {
    return valueAt({ spec: this.#schema && safeParse(this.#schema, manifest.spec ?? {}).data }, path);
  }

  /** Up to `count` manifests that differ from `base` in this field alone. */
  async variants(base: Manifest, field: Field, count: number): Promise<Manifest[]> {
    const found: Manifest[] = [];
    for (const value of this.#valuesFor(field, this.valueIn(base, field))) {
      if (found.length === count) break;
      const variant = withValue(base, field.path, value);
      if (await this.#isVariant(base, variant, field)) found.push(variant);
    }
    return found;
  }

  /** `base` without the field, if that is valid and makes a difference. */
  async without(base: Manifest, field: Field): Promise<Manifest | undefined> {
    const variant = withValue(base, field.path, undefined);
    return (await this.#isVariant(base, variant, field)) ? variant : undefined;
  }

  /** `base`, with the object that holds the field added if it is absent. */
  async holding(base: Manifest, field: Field): Promise<Manifest | undefined> {
    const parent = this.fields.find(({ name }) => name === field.path.slice(0, -1).join("."));
    if (!parent || this.valueIn(base, parent) !== undefined) return base;
    const outer = await this.holding(base, parent);
    return outer && (await this.variants(outer, parent, 1))[0];
  }

  /** The sample with as few fields as it can have, and still `kept`. */
  async bare(kept: Field): Promise<Manifest> {
    let manifest = this.#sample;
    for (const field of this.fields.filter(({ path }) => path.length === 2 && path[1] !== kept.path[1]))
      manifest = (await this.without(manifest, field)) ?? manifest;
    return manifest;
  }

  /** The sample with several fields changed or removed. `topic` picks which. */
  async mixed(topic: string): Promise<Manifest> {
    let manifest = this.#sample;
    // One generated probe or volume that Kubernetes refuses would spoil the whole mix.
    const safe = this.fields.filter((field) => isScalar(field.schema) || this.valueIn(manifest, field) !== undefined);
    const count = Math.min(MOST_MIXED, Math.ceil(safe.length / 2));
    for (const field of shuffled(this.#seed, safe, ({ name }) => `${topic} ${name}`).slice(0, count)) {
      const draw = numberFor(this.#seed, `${topic} how ${field.name}`);
      const removed = draw % 3 === 0 ? await this.without(manifest, field) : undefined;
      manifest = removed ?? (await this.variants(manifest, field, 1 + (draw % 2))).at(-1) ?? manifest;
    }
    return manifest;
  }

  /** The fields that take one of a few values, each with those that the sample does not have. */
  choices(): { path: readonly string[]; values: unknown[] }[] {
    return this.fields.flatMap((field) => {
      const { core, def } = layersOf(field.schema);
      const all = def.type === "boolean" ? [true, false] : [...(core._zod.values ?? [])];
      const values = all.filter((value) => value !== this.valueIn(this.#sample, field));
      return this.isHinted(field.name) ? [] : { path: field.path, values };
    });
  }

  /** The texts and numbers that the sample leaves out, each with its default or else a plain value. */
  absentScalars(): { path: readonly string[]; value: unknown }[] {
    const absent = this.fields.filter(
      ({ schema, path }) => isScalar(schema) && valueAt(this.#sample, path) === undefined,
    );
    return absent.map((field) => ({
      path: field.path,
      value: this.valueIn(this.#sample, field) ?? this.#valuesFor(field, undefined)[0],
    }));
  }

  /** Whether the author has said which values to try, for this field or one that holds it. */
  isHinted(name: string): boolean {
    return Object.keys(this.#hints).some((key) => name.startsWith(key) && /^($|[.[])/.test(name.slice(key.length)));
  }

  async isValid(manifest: Manifest): Promise<boolean> {
    return (!this.#schema || safeParse(this.#schema, manifest.spec ?? {}).success) && this.#isAccepted(manifest);
  }

  async #isVariant(base: Manifest, variant: Manifest, field: Field): Promise<boolean> {
    return !isDeepStrictEqual(this.valueIn(base, field), this.valueIn(variant, field)) && this.isValid(variant);
  }

  #valuesFor({ name, schema }: Field, current: unknown): unknown[] {
    const hinted = this.#hints[name];
    if (hinted) return shuffled(this.#seed, hinted, canonicalJson);
    const edit = current === undefined ? undefined : templateEdit(layersOf(schema));
    // A template that works is worth more than any that could be drawn.
    if (edit) return ["one", "two"].map((word, pick) => this.#hinted(name, edit(current, word), pick, current));
    const near = typeof current === "number" ? [current + 1, current - 1] : [];
    const shorter = Array.isArray(current) && current.length > 1 ? [current.slice(0, -1)] : [];
    const drawn = this.#draw(name, schema)
      .map((value) => this.#hinted(name, value))
      .filter((value) => typeof value !== "object" || hasLeaf(value));
    // Of lists and objects the small ones come first: Kubernetes is likelier to take them.
    const bySize = drawn.toSorted((a, b) =>
      typeof a === "object" ? canonicalJson(a).length - canonicalJson(b).length : 0,
    );
    const values = [...shuffled(this.#seed, near, (value) => `${name} ${value}`), ...shorter, ...bySize];
    return [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
  }

  #draw(name: string, schema: z.core.$ZodType): unknown[] {
    try {
      const values = arbitraryOf(schema, name, "plain");
      return jsonCopy(fc.sample(values, { seed: numberFor(this.#seed, name), numRuns: DRAWS })).filter(
        (value) => value !== null,
      );
    } catch {
      // Its checks refuse all that is generated. The scenario is skipped, and asks for values.
      return [];
    }
  }

  /** Puts the author's values inside a generated object or list. A field with no values stays as in `original`. */
  #hinted(name: string, value: unknown, pick = 0, original?: unknown): unknown {
    const hinted = this.#hints[name];
    if (hinted) return hinted.length > 0 ? shuffled(this.#seed, hinted, canonicalJson)[pick % hinted.length] : original;
    const inner = (path: string, key: string | number): unknown =>
      this.#hinted(path, valueAt(value, [key]), pick, valueAt(original, [key]));
    if (Array.isArray(value)) return value.map((_, index) => inner(`${name}[*]`, index));
    if (!isObject(value)) return value;
    return jsonCopy(Object.fromEntries(Object.keys(value).map((key) => [key, inner(`${name}.${key}`, key)])));
  }

  #bounded(fields: readonly Field[]): Field[] {
    const isAbsent = (path: readonly string[]): boolean => valueAt(this.#sample, path) === undefined;
    const isHinted = (name: string): boolean =>
      Object.keys(this.#hints).some((key) => `${key}.`.startsWith(`${name}.`));
    const deep = fields.filter(
      ({ path, name }) => path.length > 3 && isAbsent(path) && !isAbsent(path.slice(0, -1)) && !isHinted(name),
    );
    const dropped = shuffled(this.#seed, deep, ({ name }) => `deep ${name}`).slice(MOST_DEEP);
    return fields.filter((field) => !dropped.some(({ name }) => `${field.name}.`.startsWith(`${name}.`)));
  }

  #fieldsBelow(parent: readonly string[], schema: z.core.$ZodType): Field[] {
    const { def } = layersOf(schema);
    if (def.type !== "object") return [];
    return Object.entries(def.shape).flatMap(([key, child]) => {
      const path = [...parent, key];
      const name = path.join(".");
      if (this.#hints[name]?.length === 0) return [];
      const layers = layersOf(child);
      const inner = layers.def.type === "object" ? Object.values(layers.def.shape) : [];
      const isSmall = inner.length <= SMALL_OBJECT && inner.every(isScalar);
      const isOpened = isSmall || isRequired(layers) || valueAt(this.#sample, path) !== undefined;
      const all = (): Field[] => (this.#hints[name] ? [] : this.#fieldsBelow(path, child));
      // A template goes to a child whole, so it counts as one field, beside those in it that the author gave values for.
      if (templateEdit(layers))
        return [{ name, path, schema: child, isParent: false }, ...all().filter((field) => this.#hints[field.name])];
      const below = isOpened ? all() : [];
      return [{ name, path, schema: child, isParent: below.length > 0 }, ...below];
    });
  }
}

export function isScalar(schema: z.core.$ZodType): boolean {
  return !["object", "array", "record"].includes(layersOf(schema).def.type);
}

/** A copy with the value at the path, or without the field if it is undefined. */
export function withValue<T extends JsonObject>(object: T, [key, ...rest]: readonly string[], value: unknown): T {
  const inner = object[key as string];
  if (inner === undefined && value === undefined) return object;
  return jsonCopy({
    ...object,
    [key as string]: rest.length > 0 ? withValue(isObject(inner) ? inner : {}, rest, value) : value,
  });
}

function hasLeaf(value: unknown): boolean {
  return typeof value === "object" ? Object.values(value ?? {}).some(hasLeaf) : value !== undefined;
}
