// Reads a Zod schema through its wrappers, so that the order of `.optional()`, `.describe()` and the like is free.
import * as z from "zod";
import type { Immutability, MarkedChecks, Rule, Structural } from "./structural.ts";

/** What Kubernetes knows about a field and Zod does not. */
export interface SchemaMarker {
  readonly rules?: readonly Rule[];
  readonly immutable?: Immutability;
  readonly atomic?: boolean;
  readonly set?: boolean;
  readonly mapKeys?: readonly string[];
  readonly maxEntries?: number;
  readonly onWrite?: MarkedChecks;
  /** Replaces parts of what the converter makes. */
  readonly override?: Structural;
}

interface Marked {
  readonly kubernetes?: readonly SchemaMarker[];
}

export type Definition = z.core.$ZodTypes["_zod"]["def"];

export interface Layers {
  /** The schema inside all wrappers. */
  readonly core: z.core.$ZodType;
  readonly def: Definition;
  readonly checks: readonly z.core.$ZodCheckDef[];
  readonly markers: readonly SchemaMarker[];
  readonly description?: string;
  readonly optional: boolean;
  /** `.nonoptional()` was asked for. */
  readonly demanded?: boolean;
  readonly nullable: boolean;
  readonly fallback?: z.core.$ZodDefaultDef | z.core.$ZodPrefaultDef;
}

/** Markers live in the definition because every Zod method copies that, while `.extend()` drops registry entries. */
export function mark<S extends z.ZodType>(schema: S, marker: SchemaMarker): S {
  const kubernetes = [...((schema.def as Marked).kubernetes ?? []), marker];
  return schema.clone(z.util.mergeDefs(schema.def, { kubernetes }), { parent: true });
}

export function layersOf(schema: z.core.$ZodType): Layers {
  const def = schema._zod.def as Definition;
  const inner = innerLayers(schema, def);
  return {
    ...inner,
    checks: [...inner.checks, ...(def.checks ?? []).map((check) => check._zod.def)],
    markers: [...inner.markers, ...((def as Marked).kubernetes ?? [])],
    description: z.globalRegistry.get(schema)?.description ?? inner.description,
  };
}

function innerLayers(schema: z.core.$ZodType, def: Definition): Layers {
  switch (def.type) {
    case "optional":
      return { ...layersOf(def.innerType), optional: true };
    case "nonoptional":
      return { ...layersOf(def.innerType), optional: false, demanded: true };
    case "nullable":
      return { ...layersOf(def.innerType), nullable: true };
    case "default":
    case "prefault":
      return { ...layersOf(def.innerType), fallback: def };
    case "readonly":
      return layersOf(def.innerType);
    case "lazy":
      return layersOf((schema as z.core.$ZodLazy)._zod.innerType);
    default: {
      // A format, such as z.int() or z.email(), is its own first check.
      const checks = "check" in def ? [def as z.core.$ZodCheckDef] : [];
      return { core: schema, def, checks, markers: [], optional: false, nullable: false };
    }
  }
}

export function isRequired({ optional, fallback }: Layers): boolean {
  return !optional && !fallback;
}
