import { UsageError } from "../../base/errors.ts";
import { propertyOf, type Structural } from "../../resource/schema/structural.ts";
import type { VerifySettings } from "../options.ts";
import type { Sample } from "./samples.ts";

/** A misspelt hint would go unheeded, and generated values be used where the author forbade them. */
export function assertHintsFit({ changes = {}, values = {} }: VerifySettings, samples: readonly Sample[]): void {
  for (const name of Object.keys(changes)) {
    if (!samples.some(({ manifest }) => manifest.kind === name || manifest.metadata.name === name))
      throw new UsageError(`changes["${name}"] names no sample, and no sample's kind.`);
  }
  const schemas = samples.flatMap(({ schema }) => schema ?? []);
  for (const path of Object.keys(values)) {
    const steps = path.replaceAll("[*]", ".[*]").split(".");
    if (steps[0] !== "spec" || !schemas.some((schema) => steps.reduce(stepInto, schema)))
      throw new UsageError(`values["${path}"] names no field of a sample's spec. Write it like spec.env[*].value.`);
  }
}

function stepInto(schema: Structural | undefined, step: string): Structural | undefined {
  if (schema?.["x-kubernetes-preserve-unknown-fields"] && !propertyOf(schema, step)) return schema;
  return schema && (step === "[*]" ? schema.items : propertyOf(schema, step));
}
