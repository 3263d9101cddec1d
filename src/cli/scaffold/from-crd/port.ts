// One CRD as code and a sample. The written code is run, and its CRD compared with the original, so that every
// difference is reported whether or not the writer knew of it.
import { compileFunction } from "node:vm";
import { transformSync } from "esbuild";
import * as z from "zod";
import { UsageError } from "../../../base/errors.ts";
import { toYaml } from "../../../base/yaml/write.ts";
import { compareCrds, mayBreak } from "../../../manifests/compare/crds.ts";
import { type Crd, crdFor } from "../../../manifests/crd.ts";
import { defineResource } from "../../../resource/define-resource.ts";
import type { Resource } from "../../../resource/resource.ts";
import * as helpers from "../../../resource/schema/helpers.ts";
import { MAKERS } from "./named-schemas.ts";
import { hubOf, resourceFile } from "./resource-file.ts";
import { sampleObject } from "./sample.ts";
import { sourceCrd } from "./source-crd.ts";

export interface Port {
  readonly source: string;
  /** What the source defines. */
  readonly resource: Resource;
  readonly sample: string;
  readonly sampleName: string;
  /** What was not carried over as it is, and what is left to do. */
  readonly notes: readonly string[];
}

/** `type` is what the code calls the kind. `hubName` is the version for controllers to see, if not the stored one. */
export function port(original: Crd, type: string, hubName?: string): Port {
  const notes: string[] = [];
  const note = (text: string): void => void notes.push(text);
  const crd = sourceCrd(original, note);
  const hub = hubOf(crd, hubName);
  const source = resourceFile(crd, hub, type, note);
  const resource = run(source, type);
  if (crd.metadata.name !== crdFor(resource).metadata.name)
    throw new UsageError(`It is not valid. Its name must be ${crdFor(resource).metadata.name}.`);

  for (const change of compareCrds([original], [crdFor(resource)])) {
    const { version, path, message } = change;
    note(
      `${[version, path].filter(Boolean).join(" ")}: ${message}${mayBreak(change) ? ". This is a breaking change" : ""}.`,
    );
  }
  if (crd.spec.preserveUnknownFields)
    note(
      "spec.preserveUnknownFields cannot be carried over, so fields that the schema lacks will be dropped. Use z.looseObject() where objects hold some.",
    );

  const { object, isValid } = sampleObject(resource["~definition"].schema, resource.apiVersion, resource.kind);
  if (!isValid)
    note(
      "No sample was found that meets every rule. Complete it by hand: `npm test` shows what the API server says of it.",
    );
  return { source, resource, sample: toYaml(object), sampleName: object.metadata.name, notes };
}

function run(source: string, type: string): Resource {
  const modules: Record<string, object> = { trimtab: { ...helpers, defineResource, z }, "trimtab/kinds": MAKERS };
  const module = { exports: {} as Record<string, Resource> };
  const { code } = transformSync(source, { loader: "ts", format: "cjs" });
  compileFunction(code, ["require", "module"])((name: string) => modules[name], module);
  return module.exports[type] as Resource;
}
