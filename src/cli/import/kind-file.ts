// Plain types, not Zod schemas: another party's schema is never run, so it should cost nothing at run time.

import { fieldOf } from "../../manifests/compare/change.ts";
import { schemaOf } from "../../manifests/compare/crds.ts";
import type { Crd } from "../../manifests/crd.ts";
import { docComment, stringLiteral } from "./syntax.ts";
import { Declarations } from "./types.ts";

export const IMPORTED_HEADER = "// Written by `trimtab import`. Import the CRD again rather than edit this file.";

/** A module for each served version, by its path in the output folder. Each is made from the text that it replaces. */
export function kindFiles({ spec }: Crd): [path: string, write: (earlierText: string) => string][] {
  return spec.versions
    .filter(({ served }) => served)
    .map((version) => [
      `${spec.group}/${version.name}/${spec.names.plural}.ts`,
      (text) => kindFile(spec, version, text),
    ]);
}

function kindFile(
  { group, names, scope }: Crd["spec"],
  version: Crd["spec"]["versions"][number],
  earlierText: string,
): string {
  const { kind, plural } = names;
  const apiVersion = `${group}/${version.name}`;
  const schema = schemaOf(version);
  const types = new Declarations(kind, schema, earlierText);
  const { root } = types;
  const stored = types.rootFields("read", {
    apiVersion: `: ${stringLiteral(apiVersion)}`,
    kind: `: ${stringLiteral(kind)}`,
    metadata: scope === "Namespaced" ? ": trimtab.NamespacedMetadata" : ": trimtab.Metadata",
  });
  const input = types.rootFields("write", {
    apiVersion: "",
    kind: "",
    metadata: "?: trimtab.MetadataInput",
    // A write to the object itself ignores a status that has its own subresource.
    ...(version.subresources?.status && fieldOf(schema, "status") ? { status: "" } : {}),
  });
  const identity = Object.entries({ apiVersion, kind, group, version: version.name, plural, scope })
    .map(([name, value]) => `  ${name}: ${stringLiteral(value)},`)
    .join("\n");
  const statements = [
    `${IMPORTED_HEADER}\nimport type * as trimtab from "trimtab";`,
    `${docComment(schema.description, "")}export const ${root}: _Kind = {\n${identity}\n};`,
    `type _Kind = trimtab.Kind<${root}, ${root}Input>;`,
    `/** A stored object, with its defaults filled in. */\nexport type ${root} = {\n${stored.join("\n")}\n};`,
    `/** What is sent to make one. */\nexport type ${root}Input = {\n${input.join("\n")}\n};`,
    ...types.statements,
  ];
  return `${statements.join("\n\n")}\n`;
}
