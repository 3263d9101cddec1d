// Checks a resource's converters on generated objects.
import fc from "fast-check";
import * as z from "zod";
import { messageOf, UsageError } from "../base/errors.ts";
import { canonicalJson, isObject, jsonCopy, valueAt } from "../base/json.ts";
import { isConverted, type Resource, type VersionDefinition, versionsOf } from "../resource/resource.ts";
import { fieldOf } from "../resource/schema/compare.ts";
import type { Structural } from "../resource/schema/structural.ts";
import { differences } from "../webhook/conversion/changes.ts";
import { convertObject } from "../webhook/conversion/convert.ts";
import { type Body, convertBody } from "../webhook/conversion/step.ts";
import { arbitraryOf } from "./arbitrary.ts";

/** What `checkRoundTrips` takes. */
export interface RoundTripOptions {
  /** 1 by default, so that every run checks the same objects. */
  readonly seed?: number;
  /** Objects for each version and direction: 100 by default. */
  readonly runs?: number;
  /** Fields that two versions declare alike, and that the converters change on purpose: `spec.ports[*].name`. */
  readonly lossy?: readonly string[];
}

/**
 * Converts generated objects from each version to the hub and back, and from the hub to each version and back. Throws,
 * with the smallest object that shows it, if a result is invalid, a field is lost, or the two converters disagree.
 */
export function checkRoundTrips(resource: Resource, options: RoundTripOptions = {}): void {
  const { seed = 1, runs = 100, lossy = [] } = options;
  if (!isConverted(resource))
    throw new UsageError(`${resource.kind} has one version or conversion: "None", so nothing is converted.`);
  if (!Number.isInteger(runs) || runs < 1) throw new UsageError(`runs must be a whole number above 0, not ${runs}.`);
  const [hub, ...others] = versionsOf(resource);
  const check = (from: VersionDefinition, to: VersionDefinition): void => {
    const property = fc.property(bodiesOf(from), (body) => checkTrip(resource, body, from, to, lossy));
    const { failed, counterexample, errorInstance } = fc.check(property, { seed, numRuns: runs });
    if (!failed) return;
    throw new Error(
      `${resource.kind} does not survive ${from.name} → ${to.name} → ${from.name}: ${messageOf(errorInstance)}\n` +
        `The smallest ${from.name} object found (seed ${seed}):\n${JSON.stringify(counterexample?.[0], null, 2)}`,
    );
  };
  for (const other of others) {
    check(other, hub);
    check(hub, other);
  }
}

function bodiesOf({ spec, status }: VersionDefinition): fc.Arbitrary<Body> {
  const stored = (schema: z.ZodType, path: string): fc.Arbitrary<unknown> =>
    arbitraryOf(schema, path).map((value) => jsonCopy({ value: schema.parse(value) }).value);
  return fc.record(
    { spec: stored(spec, "spec"), status: stored(status, "status") },
    { requiredKeys: ["spec"], noNullPrototype: true },
  );
}

function checkTrip(
  resource: Resource,
  body: Body,
  from: VersionDefinition,
  to: VersionDefinition,
  lossy: readonly string[],
): void {
  const converted = convertBody(body, from, to);
  const issue = z.object({ spec: to.spec, status: to.status.optional() }).safeParse({ spec: undefined, ...converted })
    .error?.issues[0];
  if (issue) {
    const value = show(valueAt(converted, issue.path as string[]));
    throw new Error(
      `${z.core.toDotPath(issue.path)} becomes ${value}, which is not valid in ${to.name}. ${issue.message}`,
    );
  }

  // The annotation would hide these two faults, so they are looked for without it.
  const back = convertBody(converted, to, from);
  const again = convertBody(back, from, to);
  const [drift] = differences(converted, again);
  if (drift)
    throw new Error(
      `toHub and fromHub disagree. In ${to.name}, ${describe(drift, converted, again)} after another trip.`,
    );
  const lost = differences(body, back).find((path) => {
    const shared = sharedField(path, from.schema, to.schema);
    const reachable =
      isObject(valueAt(converted, path.slice(0, -1))) || Array.isArray(valueAt(converted, path.slice(0, -1)));
    return (
      shared &&
      reachable &&
      !lossy.some((field) => shared === field || shared.startsWith(`${field}.`) || shared.startsWith(`${field}[`))
    );
  });
  if (lost) {
    throw new Error(
      `${describe(lost, body, back)}, though both versions have that field. If that is meant, list it in lossy.`,
    );
  }

  const object = {
    apiVersion: `${resource.group}/${from.name}`,
    kind: resource.kind,
    metadata: { name: "example" },
    ...body,
  };
  const returned = convertObject(
    resource,
    convertObject(resource, object, `${resource.group}/${to.name}`),
    object.apiVersion,
  );
  const [changed] = differences(object, returned);
  if (changed) throw new Error(`${describe(changed, object, returned)}.`);
}

/** The path as `lossy` writes it, if both schemas declare it alike. */
function sharedField(path: readonly string[], from: Structural, to: Structural): string | undefined {
  let [a, b, name]: [Structural | undefined, Structural | undefined, string] = [from, to, ""];
  for (const step of path) {
    if (!a || !b) return undefined;
    name += a.properties ? `.${step}` : "[*]";
    [a, b] = [a.items ?? fieldOf(a, step), b.items ?? fieldOf(b, step)];
  }
  const shape = (schema: Structural): string => canonicalJson({ ...schema, description: undefined });
  return a && b && shape(a) === shape(b) ? name.slice(1) : undefined;
}

function describe(path: readonly string[], before: unknown, after: unknown): string {
  const name = z.core.toDotPath(path.map((step) => (/^\d+$/.test(step) ? Number(step) : step)));
  return `${name} goes from ${show(valueAt(before, path))} to ${show(valueAt(after, path))}`;
}

function show(value: unknown): string {
  return value === undefined ? "absent" : JSON.stringify(value);
}
