// The file that defines a CRD's kind.
import { runInNewContext } from "node:vm";
import { UsageError } from "../../../base/errors.ts";
import { canonicalJson, jsonCopy } from "../../../base/json.ts";
import { ANY_VALUE } from "../../../manifests/compare/change.ts";
import { type Column, checkScale, printerColumns, type Scale } from "../../../resource/columns.ts";
import * as helpers from "../../../resource/schema/helpers.ts";
import { HEAD_FIELDS, type Structural } from "../../../resource/schema/structural.ts";
import { fits } from "../../../resource/versions.ts";
import { after, type Code, call, list, literal, object, print } from "./code.ts";
import { Parts } from "./parts.ts";
import { type Imports, ruleCode, schemaCode } from "./schema-code.ts";
import type { SourceCrd, SourceVersion } from "./source-crd.ts";

type Note = (text: string) => void;
type Options = Record<string, Code | undefined>;

const KEYWORDS = `arguments await break case catch class const continue debugger default delete do else enum export
  exports extends false finally for function if implements import in instanceof interface let module new null package
  private protected public require return static super switch this throw true try typeof var void while with yield
  constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf`.split(/\s+/);

/** They record how the CRD was made or installed, which is about to change. */
const OF_OTHER_TOOLS =
  /^(kubectl\.kubernetes\.io\/|controller-gen\.kubebuilder\.io\/|meta\.helm\.sh\/|helm\.sh\/chart$|cert-manager\.io\/inject-|service\.beta\.openshift\.io\/inject-cabundle$|app\.kubernetes\.io\/managed-by$|argocd\.argoproj\.io\/tracking-id$|(kustomize|helm)\.toolkit\.fluxcd\.io\/name(space)?$)/;

/** What a version says to do without an option that the hub has. */
const NONE: Options = {
  status: "z.object({})",
  statusSubresource: "true",
  columns: "{}",
  selectableFields: "[]",
  scale: "false",
  rules: "[]",
};

const UNWRITTEN = `/** Stands in for a converter. Carrying fields over by name instead could store wrong data. */
function notPorted(): never {
  throw new Error("This converter has not been ported yet.");
}`;

export function resourceFile(crd: SourceCrd, hub: SourceVersion, type: string, note: Note): string {
  const { group, scope, names, versions, conversion } = crd.spec;
  const globals: string[] = runInNewContext("Object.getOwnPropertyNames(globalThis)");
  const parts = new Parts([...KEYWORDS, ...globals, ...Object.keys(helpers), "z", "defineResource", "notPorted"]);
  const hasWebhook = conversion?.strategy === "Webhook" && versions.length > 1;
  const hubOptions = versionOptions(hub, parts, "", note);
  const shared = sharedSchemas(hub.schema.openAPIV3Schema);
  const others = versions
    .filter((version) => version !== hub)
    .map((version): [string, Code] => {
      const own = besideHub(versionOptions(version, parts, version.name, note), hubOptions);
      const converter = hasWebhook ? "notPorted" : undefined;
      return [version.name, object(Object.entries({ ...own, toHub: converter, fromHub: converter }))];
    });
  if (hasWebhook) {
    note(
      `The conversion webhook's code is not in the CRD. Write toHub and fromHub for ${others.map(([name]) => name).join(", ")} ` +
        "before you deploy: until then they throw, and their test fails.",
    );
  }
  const storage = versions.find((version) => version.storage) ?? hub;
  const unless = (usual: unknown, value: unknown): Code | undefined => (value === usual ? undefined : optional(value));
  const options: Options = {
    group: literal(group),
    version: literal(hub.name),
    kind: literal(names.kind),
    plural: literal(names.plural),
    singular: unless(names.kind.toLowerCase(), names.singular),
    listKind: unless(`${names.kind}List`, names.listKind),
    shortNames: optional(names.shortNames),
    categories: optional(names.categories),
    scope: unless("Namespaced", scope),
    crdMetadata: optional(crdMetadata(crd, note)),
    nameSchema: shared.name && parts.add(shared.name, "top level", "name schema"),
    fields: shared.fields && parts.add(shared.fields, "top level", "fields"),
    ...hubOptions,
    storageVersion: unless(hub.name, storage.name),
    conversion: others.length > 0 && !hasWebhook ? literal("None") : undefined,
    versions: others.length > 0 ? object(others) : undefined,
  };

  const imports: Imports = { trimtab: new Set(["defineResource", "type ObjectOf", "z"]), kinds: new Set() };
  const constants = parts.named().map((part) => `${print(after(`const ${part.name} = `, schemaCode(part, imports)))};`);
  if (imports.kinds.size > 0)
    note(
      `Parts that equal ${[...imports.kinds].sort().join("(), ")}() use those schemas, and have their descriptions.`,
    );
  const statements = [
    importsOf(imports.trimtab, "trimtab") + importsOf(imports.kinds, "trimtab/kinds"),
    ...constants.map((each) => `${each}\n`),
    ...(hasWebhook ? [`${UNWRITTEN}\n`] : []),
    `${print(after(`export const ${type} = `, call("defineResource", object(Object.entries(options)))))};\n`,
    `export type ${type} = ObjectOf<typeof ${type}>;\n`,
  ];
  return statements.join("\n");
}

function importsOf(names: ReadonlySet<string>, module: string): string {
  const bare = (name: string): string => name.replace("type ", "");
  const items = [...names].sort((a, b) => bare(a).localeCompare(bare(b), "en"));
  return items.length > 0 ? `${print({ open: "import {", items, close: `} from "${module}"` })};\n` : "";
}

/** Nothing for a value that is absent or empty. */
function optional(value: unknown): Code | undefined {
  return !value || Object.keys(value).length === 0 ? undefined : literal(value);
}

function versionOptions(version: SourceVersion, parts: Parts, prefix: string, note: Note): Options {
  const root = version.schema.openAPIV3Schema;
  const hasSubresource = version.subresources?.status !== undefined;
  const unknown = root["x-kubernetes-preserve-unknown-fields"] ? (ANY_VALUE as Structural) : undefined;
  const { spec = unknown, status = hasSubresource ? unknown : undefined } = root.properties ?? {};
  const rules = root["x-kubernetes-validations"] ?? [];
  const specRole = root.required?.includes("spec") ? "required spec" : "spec";
  return {
    served: version.served ? undefined : "false",
    deprecated: version.deprecated ? literal(version.deprecationWarning || true) : undefined,
    description: optional(root.description),
    spec: spec ? parts.add(spec, specRole, `${prefix} spec`) : "z.undefined()",
    status: status && parts.add(hasSubresource ? keepingAnyValue(status) : status, "status", `${prefix} status`),
    statusSubresource: hasSubresource ? undefined : "false",
    columns: columnsOf(version, note),
    selectableFields: optional(version.selectableFields?.map(({ jsonPath }) => jsonPath)),
    scale: optional(scaleOf(version)),
    rules: rules.length > 0 ? list(rules.map(ruleCode)) : undefined,
  };
}

/** A status that keeps unknown fields may hold any value under the names for which Trimtab would add schemas. */
function keepingAnyValue(status: Structural): Structural {
  if (!status["x-kubernetes-preserve-unknown-fields"]) return status;
  const any = ANY_VALUE as Structural;
  return { ...status, properties: { conditions: any, observedGeneration: any, ...status.properties } };
}

/** Leaves out what the version would take from the hub, and says so where it must not. */
function besideHub(own: Options, hub: Options): Options {
  const entries = Object.entries(own).map(([name, code]) => {
    const isInherited = name in NONE || name === "description";
    if (!isInherited) return [name, code];
    return [name, canonicalJson(code) === canonicalJson(hub[name]) ? undefined : (code ?? NONE[name])];
  });
  return Object.fromEntries(entries);
}

/** What all versions have alike in Trimtab: the limits on the name, and the top level beside spec and status. */
function sharedSchemas(root: Structural): { name?: Structural; fields?: Structural } {
  const {
    type: _,
    description: __,
    "x-kubernetes-validations": ___,
    properties = {},
    required = [],
    ...keywords
  } = root;
  const others = Object.entries(properties).filter(([name]) => ![...HEAD_FIELDS, "spec", "status"].includes(name));
  const needed = required.filter((name) => ![...HEAD_FIELDS, "spec"].includes(name));
  const hasMore = others.length + needed.length + Object.keys(keywords).length > 0;
  const name = properties.metadata?.properties?.name;
  return {
    name: name && Object.keys(name).length > 1 ? name : undefined,
    fields: hasMore
      ? { ...keywords, type: "object", properties: Object.fromEntries(others), required: needed }
      : undefined,
  };
}

function columnsOf(
  { name: version, schema, additionalPrinterColumns = [] }: SourceVersion,
  note: Note,
): Code | undefined {
  const columns = new Map<string, Code>();
  for (const { name, jsonPath: path, type, format, description, priority } of additionalPrinterColumns) {
    if (columns.has(name)) {
      note(`${version}: the second column named ${name}, with ${path}, is left out.`);
      continue;
    }
    let usualType: string | undefined;
    const isKnown = fits(() => {
      usualType = printerColumns({ [name]: path }, schema.openAPIV3Schema)[0]?.type;
    });
    const column: Column = jsonCopy({
      path,
      type: type === usualType ? undefined : type,
      format,
      description: description || undefined,
      priority: priority || undefined,
      unchecked: isKnown ? undefined : true,
    });
    columns.set(name, literal(Object.keys(column).length > 1 ? column : path));
  }
  if (columns.size > 0 && ![...columns.keys()].some((name) => name.toLowerCase() === "age"))
    note(`${version}: the column Age is added.`);
  return columns.size > 0 ? object([...columns]) : undefined;
}

/** One whose paths lead nowhere cannot work, and is reported as a difference. */
function scaleOf({ subresources, schema }: SourceVersion): Scale | undefined {
  if (!subresources?.scale) return undefined;
  const { specReplicasPath, statusReplicasPath, labelSelectorPath } = subresources.scale;
  const scale = jsonCopy({
    specReplicas: specReplicasPath,
    statusReplicas: statusReplicasPath,
    selector: labelSelectorPath || undefined,
  }) as Scale;
  return fits(() => checkScale(scale, schema.openAPIV3Schema)) ? scale : undefined;
}

function crdMetadata({ metadata }: SourceCrd, note: Note): object {
  const parts = (["labels", "annotations"] as const).flatMap((part) => {
    const entries = Object.entries(metadata[part] ?? {});
    const dropped = entries.map(([key]) => key).filter((key) => OF_OTHER_TOOLS.test(key));
    if (dropped.length > 0)
      note(
        `These ${part} of the CRD are left out, because they belong to the tools that made or installed it: ${dropped.join(", ")}.`,
      );
    const kept = entries.filter(([key]) => !dropped.includes(key));
    return kept.length > 0 ? [[part, Object.fromEntries(kept)]] : [];
  });
  return Object.fromEntries(parts);
}

/** The version that controllers see: the one asked for, or else the stored one. It must be served. */
export function hubOf({ spec: { versions } }: SourceCrd, asked: string | undefined): SourceVersion {
  if (versions.filter(({ storage }) => storage).length !== 1)
    throw new UsageError("It is not valid. Exactly one version must have storage: true.");
  const served = versions.filter((version) => version.served);
  const hub = asked
    ? served.find(({ name }) => name === asked)
    : (served.find(({ storage }) => storage) ?? served.at(-1));
  if (hub) return hub;
  const known = served.map(({ name }) => name).join(", ");
  throw new UsageError(
    known ? `It does not serve ${asked}. Give one of ${known} as --version, or leave it out.` : "It serves no version.",
  );
}
