// Edits of the `versions` of a resource that exists.
import { UsageError } from "../../base/errors.ts";
import { exists, type Plan } from "./plan.ts";
import { append, optionsOf, type Property, propertiesOf } from "./source-edits.ts";
import type { Subject } from "./subject.ts";
import { render } from "./templates.ts";

const CONVERTERS = ["toHub", "fromHub"];
const converter = (name: string): string => `${name}: ({ spec }) => ({ spec })`;
const keyOf = (version: string): string => (version.includes("-") ? `"${version}"` : version);

function definitionIn(text: string): Map<string, Property> | undefined {
  return propertiesOf(text, optionsOf(text, "defineResource"));
}

/** The versions beside the hub, unless they cannot be read. */
function versionsIn(text: string): Map<string, Property> | undefined {
  const definition = definitionIn(text);
  const versions = definition?.get("versions");
  return versions ? propertiesOf(text, versions.literal) : definition && new Map();
}

/** Adds a version with the hub's fields. The hub and the stored version stay as they are. */
export function addVersion(plan: Plan, subject: Subject): void {
  const { kind, file, hub } = subject;
  const path = `src/${file}.ts`;
  if (kind.version === hub || versionsIn(plan.read(path))?.has(kind.version)) {
    throw new UsageError(
      `${path} defines ${kind.kind} ${kind.version} already. Give another --version to add one, or --resource=false for a controller alone.`,
    );
  }
  const byHand = `// In defineResource({ ... }):\nversions: { ${keyOf(kind.version)}: { spec } },`;
  plan.edit(path, (text) => withVersion(text, kind.version), byHand);
  const test = `src/${file}-versions.test.ts`;
  if (!exists(test)) plan.create(test, render("api/versions.test.ts", subject.values));
  plan.note(
    `${kind.version} starts with the fields of ${hub ?? "the hub"}, which is still what controllers see and the cluster stores.\n` +
      "Give it a spec of its own. For renamed or reshaped fields, add converters:\n" +
      `  npx trimtab create webhook --group ${kind.group} --version ${kind.version} --kind ${kind.kind} --conversion`,
  );
}

function withVersion(text: string, version: string): string | undefined {
  const options = optionsOf(text, "defineResource");
  const definition = definitionIn(text);
  const spec = definition?.get("spec")?.value;
  if (!options || !spec || !versionsIn(text)) return undefined;
  const entry = `${keyOf(version)}: {\n  ${spec === "spec" ? spec : `spec: ${spec}`},\n}`;
  const versions = definition?.get("versions")?.literal;
  if (versions) return append(text, versions, entry);
  return append(text, options, `versions: {\n${entry.replace(/^/gm, "  ")},\n}`);
}

/** Gives these versions, or all, the two functions that the conversion webhook calls. */
export function addConverters(plan: Plan, { kind, file, origin, hub }: Subject, spokes: string[] | undefined): void {
  if (origin === "builtIn") throw new UsageError(`Kubernetes converts ${kind.kind} itself. Leave out --conversion.`);
  const path = `src/${file}.ts`;
  const known = versionsIn(plan.read(path));
  if (hub && known?.size && spokes?.includes(hub)) {
    throw new UsageError(
      `${hub} is the hub of ${kind.kind}, which needs no converters. Give --spoke ${[...known.keys()].join(",")}, or leave it out.`,
    );
  }
  const missing = known && spokes?.find((spoke) => !known.has(spoke));
  if (missing || known?.size === 0) {
    throw new UsageError(
      `${kind.kind} has no version ${missing ? `${missing} ` : ""}beside its hub. Add one with \`trimtab create api --version\`.`,
    );
  }
  const byHand = `// In each entry of versions:\n${CONVERTERS.map((name) => `${converter(name)},`).join("\n")}`;
  plan.edit(path, (text) => known && withConverters(text, spokes ?? [...known.keys()]), byHand);
  plan.note(`Map the fields that differ in toHub and fromHub, in ${path}.`);
}

function withConverters(original: string, spokes: readonly string[]): string | undefined {
  let text: string | undefined = original;
  for (const spoke of spokes) {
    for (const name of CONVERTERS) {
      const version = versionsIn(text)?.get(spoke)?.literal;
      const properties = propertiesOf(text, version);
      if (!version || !properties) return undefined;
      if (!properties.has(name)) text = append(text, version, converter(name));
      if (!text) return undefined;
    }
  }
  return text;
}

export function assertVersion(plan: Plan, { kind, file, hub }: Subject): void {
  const others = versionsIn(plan.read(`src/${file}.ts`));
  if (!hub || !others || kind.version === hub || others.has(kind.version)) return;
  throw new UsageError(`${kind.kind} has no version ${kind.version}. Give --version ${hub}.`);
}
