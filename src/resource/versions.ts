// One version of a resource, and what the others take from the hub.
import type * as z from "zod";
import { UsageError } from "../base/errors.ts";
import { type Column, checkScale, checkSelectable, printerColumns, type Scale } from "./columns.ts";
import { checkLabels } from "./kind-names.ts";
import type { Converter, VersionDefinition } from "./resource.ts";
import { type RootOptions, rootSchema } from "./root-schema.ts";
import { conflicts } from "./schema/compare.ts";
import { checkRules } from "./schema/rule-checks.ts";
import { type Rule, refuse, type Structural } from "./schema/structural.ts";
import { statusSchema } from "./status-schema.ts";

export interface VersionSettings {
  /** By default, those of the hub's columns whose fields this version has. */
  readonly columns?: Readonly<Record<string, string | Column>>;
  /** By default the hub's, if this version has its fields. `false` is for none. */
  readonly scale?: Scale | false;
  /** By default, those of the hub's that this version has. */
  readonly selectableFields?: readonly string[];
  /** The hub's by default. */
  readonly statusSubresource?: boolean;
  /** The hub's by default. */
  readonly description?: string;
  /** By default, those of the hub's rules whose fields this version has. */
  readonly rules?: readonly Rule[];
  /** Clients that use this version get a warning: this text, or the API server's own. */
  readonly deprecated?: string | true;
  /** With `false`, clients cannot use this version, and objects stored in it are still read. */
  readonly served?: boolean;
}

export interface VersionOptions extends VersionSettings {
  readonly spec: z.ZodType;
  readonly status?: z.ZodObject;
  readonly toHub?: Converter;
  readonly fromHub?: Converter;
}

interface HubOptions extends RootOptions, VersionSettings {
  readonly version: string;
  readonly conversion?: "Webhook" | "None";
}

const MAX_WARNING_BYTES = 256;

export function otherVersions(
  versions: Readonly<Record<string, VersionOptions>>,
  hub: HubOptions,
  hubSchema: Structural,
): VersionDefinition[] {
  checkLabels("versions", Object.keys(versions));
  return Object.entries(versions).map(([name, options]) => {
    if (name === hub.version) refuse("versions", `${name} is the hub, which the top level defines. Leave it out here.`);
    try {
      const version = versionOf(name, withInherited(options, hub));
      if (hub.conversion === "None") {
        if (version.toHub ?? version.fromHub) refuse("conversion", 'with "None", no converter runs. Leave one out.');
        return version;
      }
      if (!version.toHub) checkCarriesOver(version.schema, hubSchema, hub.version, "toHub");
      if (!version.fromHub) checkCarriesOver(hubSchema, version.schema, name, "fromHub");
      return version;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(`In version ${name}, ${error.message}`);
    }
  });
}

export function versionOf(name: string, options: VersionOptions & RootOptions): VersionDefinition {
  const { spec, deprecated, served = true, statusSubresource = true, selectableFields = [], toHub, fromHub } = options;
  if (typeof deprecated === "string" && !isWarning(deprecated)) {
    refuse("deprecated", `a warning is one line of 1 to ${MAX_WARNING_BYTES} bytes, with plain spaces.`);
  }
  const status = statusSchema(options);
  const schema = rootSchema(options, status);
  const scale = options.scale || undefined;
  if (scale) checkScale(scale, schema);
  checkSelectable(selectableFields, schema);
  const columns = printerColumns(options.columns ?? {}, schema);
  const parts = { spec, status, statusSubresource, schema, columns, selectableFields, scale };
  return { name, served, deprecated, ...parts, toHub, fromHub };
}

/** A version's options, with those of the hub's that it leaves out and that suit its fields. */
function withInherited(own: VersionOptions, hub: HubOptions): VersionOptions & RootOptions {
  const root = {
    spec: own.spec,
    status: own.status ?? hub.status,
    statusSubresource: own.statusSubresource ?? hub.statusSubresource,
    description: own.description ?? hub.description,
    fields: hub.fields,
    nameSchema: hub.nameSchema,
  };
  const schema = rootSchema(root, statusSchema(root));
  const { scale, rules, columns = {}, selectableFields } = hub;
  const suited = Object.entries(columns).filter(([name, column]) =>
    fits(() => printerColumns({ [name]: column }, schema)),
  );
  return {
    ...own,
    ...root,
    rules:
      own.rules ?? rules?.filter((rule) => fits(() => checkRules({ ...schema, "x-kubernetes-validations": [rule] }))),
    scale: own.scale ?? (scale && fits(() => checkScale(scale, schema)) && scale),
    columns: own.columns ?? Object.fromEntries(suited),
    selectableFields:
      own.selectableFields ?? selectableFields?.filter((path) => fits(() => checkSelectable([path], schema))),
  };
}

function isWarning(text: string): boolean {
  return /^([^\p{C}\p{Z}]| )+$/u.test(text) && Buffer.byteLength(text) <= MAX_WARNING_BYTES;
}

/** Whether the check passes, where it would else refuse. */
export function fits(check: () => unknown): boolean {
  try {
    check();
    return true;
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

function checkCarriesOver(from: Structural, to: Structural, target: string, converter: string): void {
  const [conflict] = conflicts(from, to);
  if (conflict)
    refuse(conflict.path, `it cannot carry over to ${target}, which ${conflict.reason}. Write ${converter}.`);
}
