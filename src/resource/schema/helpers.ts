// What authors add to a Zod schema for Kubernetes' sake. Each returns a copy of the same type.
import * as z from "zod";
import { canonicalJson, valueAt } from "../../base/json.ts";
import { MAX_QUANTITY_LENGTH, QUANTITY } from "../../object/quantity.ts";
import { mark } from "./layers.ts";
import type { Keywords, Rule, Structural, WriteChecks } from "./structural.ts";

type List<Item = unknown> = z.ZodType<readonly Item[] | null | undefined>;
type ItemOf<S extends List> = NonNullable<z.output<S>>[number];

/** Adds CEL rules, which the API server checks on every write. */
export function rule<S extends z.ZodType>(schema: S, ...rules: [Rule, ...Rule[]]): S {
  return mark(schema, { rules });
}

/**
 * Once the field is set, it can be neither changed nor removed, nor can an object that holds it be removed.
 * With `fromCreation`, a field that was left out at creation cannot be set later either.
 */
export function immutable<S extends z.ZodType>(schema: S, options: { readonly fromCreation?: boolean } = {}): S {
  return mark(schema, { immutable: options.fromCreation ? "from creation" : "once set" });
}

/** A list of objects in which no two have the same `keys`. Server-side apply merges it item by item. */
export function listMap<S extends List<object>>(list: S, keys: readonly (keyof ItemOf<S> & string)[]): S {
  const identify = (item: unknown): unknown => keys.map((key) => valueAt(item, [key]));
  return mark(unique(list, identify, `has the same ${keys.join(" and ")} as`), { mapKeys: keys });
}

/** A list without duplicates. Server-side apply merges it item by item. */
export function listSet<S extends List>(list: S): S {
  return mark(
    unique(list, (item) => item, "is the same as"),
    { set: true },
  );
}

/** An object, record or list that server-side apply replaces whole. */
export function atomic<S extends z.ZodType<object | null | undefined>>(schema: S): S {
  return mark(schema, { atomic: true });
}

/** Bounds a `z.record`, as `.max()` bounds a list. */
export function maxEntries<S extends z.ZodType<object | null | undefined>>(record: S, maximum: number): S {
  const fits = (value: object | null | undefined): boolean => Object.keys(value ?? {}).length <= maximum;
  return mark(record.check(z.refine(fits, `Too big: expected at most ${maximum} entries`)), { maxEntries: maximum });
}

/**
 * Has the API server check new and changed values strictly, while stored ones go on working. Every list, record and
 * string inside gets a bound, and the schemas of `trimtab/kinds` refuse what Kubernetes would refuse in a pod.
 * `checks` are further limits on this value.
 */
export function strictOnWrite<S extends z.ZodType>(schema: S, checks: WriteChecks = {}): S {
  return mark(schema, { onWrite: { ...checks, strict: true } });
}

/**
 * Writes keywords that Zod lacks, such as `oneOf` or `format`, into the CRD as they are. Each replaces the one that
 * Trimtab would write, and `undefined` removes it. Only the API server checks them.
 */
export function openApi<S extends z.ZodType>(schema: S, keywords: Keywords): S {
  return mark(schema, { override: keywords as Structural });
}

/** An integer or a string, such as a port's number or name. For bounds, write `z.union([z.int().min(1), z.string()])`. */
export function intOrString(): z.ZodType<number | string, number | string> {
  return z.union([z.int32(), z.string()]);
}

/** An amount such as `"500m"`, `"1.5Gi"` or `2`. Read it with `parseQuantity` and `compareQuantities`. */
export function quantity(): z.ZodType<number | string, number | string> {
  const error = 'Invalid quantity: expected a whole number, or text such as "500m", "0.5" or "2Gi"';
  return z.union([z.int(), z.string().max(MAX_QUANTITY_LENGTH).regex(QUANTITY, error)], error);
}

function unique<S extends List>(list: S, identify: (item: unknown) => unknown, clash: string): S {
  return list.superRefine((items, context) => {
    const seen = new Map<string, number>();
    items?.forEach((item, index) => {
      const identity = canonicalJson(identify(item));
      const first = seen.get(identity);
      if (first === undefined) seen.set(identity, index);
      else context.addIssue({ code: "custom", path: [index], message: `Duplicate: it ${clash} item ${first}` });
    });
  });
}
