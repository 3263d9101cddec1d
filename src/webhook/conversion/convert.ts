// Converts objects between a resource's versions, and answers the API server's ConversionReview.
import * as z from "zod";
import { messageOf, UsageError } from "../../base/errors.ts";
import { type JsonObject, jsonCopy, valueAt } from "../../base/json.ts";
import { groupOf } from "../../object/kind.ts";
import { keyOf, type MetadataInput } from "../../object/metadata.ts";
import { type Resource, type VersionDefinition, versionsOf } from "../../resource/resource.ts";
import { settle } from "../../resource/schema/settle.ts";
import { type Change, changesBetween, differences, isMistyped, withChanges } from "./changes.ts";
import { markedTooLarge, readStash, type Stash, withStash } from "./stash.ts";
import { type Body, carryOver, convertBody, withEmptiedKept } from "./step.ts";

/** Any version of an object, whole or in part. */
interface Convertible {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: MetadataInput;
}

interface ConversionAnswer {
  readonly apiVersion: "apiextensions.k8s.io/v1";
  readonly kind: "ConversionReview";
  readonly response: {
    readonly uid: string;
    readonly result: { readonly status: "Success" | "Failure"; readonly message?: string };
    readonly convertedObjects?: readonly Convertible[];
  };
}

// Each try converts the whole object, so this bounds the work on one with thousands of clashing changes.
const MAX_TRIES = 128;

/** The object in another version, with what that version cannot hold in annotations. `object` is not changed. */
export function convertObject<T extends Convertible>(resource: Resource, object: T, desiredApiVersion: string): T {
  const versions = versionsOf(resource);
  const [hub] = versions;
  const [from, to] = [
    versionNamed(resource, versions, object.apiVersion),
    versionNamed(resource, versions, desiredApiVersion),
  ];
  if (from === to) return object;
  const { storageVersion } = resource["~definition"];
  const { spec, status, metadata, ...rest } = object as Convertible & JsonObject;
  const given = metadata?.annotations as Record<string, string> | undefined;
  const { stash, tooLarge: isPartial } = readStash(given, versions);
  if (isPartial && from.name !== storageVersion) throw tooLarge(from, storageVersion);

  let body = withEmptiedKept(jsonCopy({ spec, status }), from.schema) as Body;
  if (from !== hub) body = step(body, from, hub, stash);
  if (to !== hub) body = step(body, hub, to, stash);

  // Without room, a reader is served all the same, with a copy that cannot be written back.
  const all = withStash(given, stash, versions) ?? (to.name === storageVersion ? undefined : markedTooLarge(given));
  if (!all) throw tooLarge(to, from.name);
  const annotations = Object.keys(all).length > 0 ? all : undefined;
  const head = metadata || annotations ? { metadata: jsonCopy({ ...metadata, annotations }) } : {};
  return { ...rest, apiVersion: desiredApiVersion, ...head, ...body } as Convertible as T;
}

/** Whether the object had a value of the wrong type before it was converted from that version. Converting back loses it. */
export function wasMistyped(resource: Resource, { metadata }: Convertible, version: string | undefined): boolean {
  const versions = versionsOf(resource);
  const source = versions.slice(1).find(({ name }) => name === version);
  if (!source) return false;
  const { stash } = readStash(metadata?.annotations as Record<string, string> | undefined, versions);
  return (stash.get(source.name) ?? []).some((change) => isMistyped(change, source.schema));
}

function versionNamed(resource: Resource, versions: VersionDefinition[], apiVersion: string): VersionDefinition {
  const version = versions.find(({ name }) => `${resource.group}/${name}` === apiVersion);
  if (version) return version;
  const known = versions.map(({ name }) => name).join(", ");
  throw new UsageError(`${apiVersion} is not a version of ${resource.kind}, which has ${known}.`);
}

function tooLarge(version: VersionDefinition, other: string): Error {
  return new Error(
    `the fields that ${version.name} cannot hold do not fit in the 256 KiB of an object's annotations. Make them or the annotations smaller, or use only ${other}.`,
  );
}

/** Uses up the changes kept for `to`, and keeps those that lead back to `from`. */
function step(body: Body, from: VersionDefinition, to: VersionDefinition, stash: Stash): Body {
  const converted = restore(convertBody(body, from, to), stash.get(to.name) ?? [], body, from, to);
  stash.delete(to.name);
  stash.set(from.name, changesBetween(convertBack(converted, to, from), body, from.schema));
  return converted;
}

/** A converter that throws fails conversions in its own direction only. */
function convertBack(body: Body, from: VersionDefinition, to: VersionDefinition): Body {
  try {
    return convertBody(body, from, to);
  } catch {
    return carryOver(body, from, to);
  }
}

/** Makes the changes, but for those that would undo an edit in `source` or put a field in another variant of a union. */
function restore(
  base: Body,
  changes: readonly Change[],
  source: Body,
  from: VersionDefinition,
  to: VersionDefinition,
): Body {
  if (changes.length === 0) return base;
  const faultsOf = (body: Body): string[] => {
    const settled = { spec: settle(to.spec, body.spec), status: settle(to.status, body.status) };
    const strays = differences(body, settled).filter((path) => valueAt(settled, path) === undefined);
    const undone = differences(convertBack(body, to, from), source);
    return [...strays.map((path) => `stray ${path}`), ...undone.map((path) => `undone ${path}`)];
  };
  const known = new Set(faultsOf(base));
  let [accepted, result, tries] = [[] as Change[], base, 0];
  const accept = (some: readonly Change[]): boolean => {
    try {
      const candidate = withChanges(base, [...accepted, ...some], to.schema);
      if (!faultsOf(candidate).every((fault) => known.has(fault))) return false;
      [accepted, result] = [[...accepted, ...some], candidate];
      return true;
    } catch {
      // A value written by hand can be nested deeper than the stack allows.
      return false;
    }
  };
  const queue = [changes];
  for (const some of queue) {
    if (tries++ === MAX_TRIES) break;
    const half = Math.floor(some.length / 2);
    if (!accept(some) && half > 0) queue.push(some.slice(0, half), some.slice(half));
  }
  return result;
}

const reviewSchema = z.object({
  apiVersion: z.literal("apiextensions.k8s.io/v1"),
  kind: z.literal("ConversionReview"),
  request: z.object({
    uid: z.string(),
    desiredAPIVersion: z.string(),
    objects: z.array(
      z.looseObject({
        apiVersion: z.string(),
        kind: z.string(),
        metadata: z.looseObject({ annotations: z.record(z.string(), z.string()).nullish() }).nullish(),
      }),
    ),
  }),
});

/** Never throws: a request that is malformed, or an object that cannot be converted, gets a `Failure`. */
export function answerConversionReview(resources: readonly Resource[], review: unknown): ConversionAnswer {
  const uid = valueAt(review, ["request", "uid"]);
  const answer = (response: Omit<ConversionAnswer["response"], "uid">): ConversionAnswer => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "ConversionReview",
    response: { uid: typeof uid === "string" ? uid : "", ...response },
  });
  try {
    const { data, error } = reviewSchema.safeParse(review);
    const issue = error?.issues[0];
    if (!data)
      throw new Error(`Not a ConversionReview: ${z.core.toDotPath(issue?.path ?? []) || "body"}: ${issue?.message}`);
    const { objects, desiredAPIVersion } = data.request;
    const convertedObjects = objects.map((object) => convertOne(resources, object as Convertible, desiredAPIVersion));
    return answer({ result: { status: "Success" }, convertedObjects });
  } catch (error) {
    return answer({ result: { status: "Failure", message: messageOf(error) } });
  }
}

function convertOne(resources: readonly Resource[], object: Convertible, desiredApiVersion: string): Convertible {
  const { apiVersion, kind, metadata } = object;
  try {
    const resource = resources.find((each) => each.kind === kind && each.group === groupOf(apiVersion));
    if (!resource) throw new Error("this operator does not define that kind.");
    return convertObject(resource, object, desiredApiVersion);
  } catch (error) {
    const key = keyOf({ name: metadata?.name ?? "(unnamed)", namespace: metadata?.namespace });
    throw new Error(`Cannot convert ${kind} ${key} from ${apiVersion} to ${desiredApiVersion}: ${messageOf(error)}`);
  }
}
