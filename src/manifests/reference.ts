// A kind's reference page, from its CRD: one table for each object, the shallow ones first.
import { publishedName, type Rule, type Structural } from "../resource/schema/structural.ts";
import type { Crd } from "./crd.ts";

type Version = Crd["spec"]["versions"][number];

export function referencePage({ metadata, spec: { names, group, scope, versions } }: Crd): string {
  const facts = [
    ["Resource", code(metadata.name)],
    ["Scope", scope],
    ["Short names", names.shortNames?.map(code).join(", ")],
    ["Categories", names.categories?.map(code).join(", ")],
    ["Versions", versions.map(({ name }) => `[${name}](#${name})`).join(", ")],
  ];
  return `${[
    `# ${names.kind}`,
    facts.flatMap(([label, value]) => (value ? [`- ${label}: ${value}`] : [])).join("\n"),
    ...versions.flatMap((version) => versionBlocks(group, version)),
  ].join("\n\n")}\n`;
}

function versionBlocks(group: string, version: Version): string[] {
  const root = version.schema?.openAPIV3Schema as Structural;
  const scale = version.subresources?.scale;
  const notes = [
    `${code(`apiVersion: ${group}/${version.name}`)}.`,
    version.storage && "Objects are stored in this version.",
    !version.served && "It is no longer served.",
    version.deprecated && `**Deprecated.** ${prose(version.deprecationWarning ?? "")}`.trimEnd(),
    scale && `${code("kubectl scale")} sets ${code(scale.specReplicasPath)}.`,
  ];
  // An embedded type that is used twice gets one table. The map grows while it is read.
  const tables = new Map<string, { path: string; anchor: string; schema: Structural }>();
  const anchors = new Set<string>();
  const linkTo = (path: string, schema: Structural): string => {
    const shape = JSON.stringify([schema.properties, schema.required]);
    let anchor = tables.get(shape)?.anchor;
    if (!anchor) {
      anchor = `${version.name}-${path}`.toLowerCase().replace(/\W+/g, "-").replace(/-$/, "");
      if (anchors.has(anchor)) anchor += `-${anchors.size}`;
      anchors.add(anchor);
      tables.set(shape, { path, anchor, schema });
    }
    return `[object](#${anchor})`;
  };
  const typeOf = (path: string, schema: Structural): string => {
    if (schema.items) return `list of ${typeOf(`${path}[*]`, schema.items)}`;
    if (schema.additionalProperties) return `map of ${typeOf(`${path}.*`, schema.additionalProperties)}`;
    // A pod template alone would take a hundred tables, which Kubernetes' own reference has.
    if (schema.title && publishedName(schema.title)) return prose(schema.title);
    if (Object.keys(schema.properties ?? {}).length > 0) return linkTo(path, schema);
    return schema["x-kubernetes-int-or-string"] ? "integer or string" : (schema.type ?? "any");
  };
  const table = (path: string, { properties = {}, required = [] }: Structural): string =>
    [
      ["Field", "Type", "Default", "Description"],
      ["---", "---", "---", "---"],
      ...Object.entries(properties)
        .filter(([name]) => path || (name !== "apiVersion" && name !== "kind"))
        .map(([name, field]) => [
          code(name),
          typeOf(path ? `${path}.${name}` : name, field),
          field.default === undefined ? (required.includes(name) ? "**required**" : "") : json(field.default),
          [prose(field.description ?? ""), ...limitsOf(field)].filter(Boolean).join("<br>"),
        ]),
    ]
      .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
      .join("\n");

  const blocks = [`## ${version.name}`, notes.filter(Boolean).join(" "), prose(root.description ?? "")];
  blocks.push(table("", root), ...limitsOf(root));
  for (const { path, anchor, schema } of tables.values())
    blocks.push(`### <a id="${anchor}"></a>${code(path)}`, table(path, schema));
  return blocks.filter(Boolean);
}

/** Everything that the API server checks of a value, and of its items. A part of `allOf` has its parent's `type`. */
function limitsOf(schema: Structural, type = schema.type): string[] {
  const { minimum, maximum, multipleOf } = schema;
  const keys = schema["x-kubernetes-list-map-keys"];
  const inner = schema.items ?? schema.additionalProperties;
  const alternatives =
    schema.anyOf?.map((branch) => limitsOf(branch, branch.type ?? type).join(" ")).filter(Boolean) ?? [];
  const ofInner = inner && [
    prose(inner.description ?? ""),
    inner.default !== undefined && `Defaults to ${json(inner.default)}.`,
    ...limitsOf(inner),
  ];
  const each = ofInner?.filter(Boolean).join(" ");
  const limits = [
    schema.enum && `One of ${schema.enum.map(json).join(", ")}.`,
    schema.format && schema.format !== "int64" && `Format: ${code(schema.format)}.`,
    minimum !== undefined && `${schema.exclusiveMinimum ? "Above" : "At least"} ${minimum}.`,
    maximum !== undefined && `${schema.exclusiveMaximum ? "Below" : "At most"} ${maximum}.`,
    multipleOf !== undefined && `A multiple of ${multipleOf}.`,
    range("Length", schema.minLength, schema.maxLength),
    // On a string, these bounds only keep the API server from taking a list for it.
    type === "array" && range("Items", schema.minItems, schema.maxItems),
    range("Entries", undefined, schema.maxProperties),
    schema.pattern && `Matches ${code(schema.pattern)}.`,
    schema.nullable && "May be `null`.",
    schema["x-kubernetes-list-type"] === "set" && "Items are unique.",
    keys && `Items are unique by ${keys.map(code).join(" and ")}.`,
    schema["x-kubernetes-map-type"] === "atomic" && "Replaced as a whole.",
    schema["x-kubernetes-preserve-unknown-fields"] && "Unknown fields are kept.",
    ...(schema.allOf?.flatMap((part) => limitsOf(part, type)) ?? []),
    alternatives.length > 0 && `Either: ${alternatives.join(" Or: ")}`,
  ];
  const rules = (schema["x-kubernetes-validations"] ?? []).map(ruleText);
  return [limits.filter(Boolean).join(" "), ...rules, each ? `Each: ${each}` : ""].filter(Boolean);
}

function range(what: string, least: number | undefined, most: number | undefined): string | undefined {
  if (most === undefined) return least === undefined ? undefined : `${what}: at least ${least}.`;
  return least === undefined ? `${what}: at most ${most}.` : `${what}: ${least} to ${most}.`;
}

function ruleText({ rule, message, fieldPath }: Rule): string {
  const subject = fieldPath ? `${code(fieldPath.replace(/^\./, ""))} ` : "";
  return message ? `Rule: ${subject}${prose(message)} (${code(rule)})` : `Rule: ${code(rule)}`;
}

function json(value: unknown): string {
  return code(JSON.stringify(value));
}

function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return `${fence}${space}${text.replace(/\s*[\r\n]\s*/g, " ")}${space}${fence}`;
}

/** An author's words on one line. Their code spans stay code, and nothing else becomes markup. */
function prose(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/`[^`]+`|[\\`*_[\]<>&~]|^[#+-]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}
