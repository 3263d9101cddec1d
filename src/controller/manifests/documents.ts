// From what an author passes to `ctx.applyManifests` to a list of checked objects. One fault refuses them all, since
// applying the rest would prune what is missing. No message quotes a value, which may be a Secret's.
import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../base/errors.ts";
import { isObject, type JsonObject, valueAt } from "../../base/json.ts";
import { readYaml } from "../../base/yaml/read.ts";
import { isCrd } from "../../kinds/defined-kinds.ts";
import { groupOf, isSecret } from "../../object/kind.ts";
import { objectsIn } from "../../object/lists.ts";
import type { Memory } from "../loop/memory.ts";
import { TerminalError } from "../outcome.ts";
import type { Run } from "../run/run.ts";
import type { ManifestObject, ManifestSource } from "./types.ts";

const MOST_CHARACTERS = 8 * 2 ** 20;
const MOST_OBJECTS = 2000;
/** An API version becomes part of a URL's path. */
const API_VERSION = /^([a-z0-9][-a-z0-9.]{0,252}\/)?[a-z][-a-z0-9]{0,62}$/;
const KIND = /^[A-Za-z][-A-Za-z0-9]{0,62}$/;
const NAME = /^(?!\.\.?$)[^/%]{1,253}$/;
const NAMESPACE = /^[a-z0-9][-a-z0-9]{0,62}$/;

/** The objects in each text of a resource's last run. A chart takes far longer to parse than to compare. */
const lastParsed = new WeakMap<Memory, Map<string, JsonObject[]>>();

/** The objects in YAML or JSON text, to change or filter before `ctx.applyManifests`. Bad text stalls the resource. */
export function parseManifests(text: string): ManifestObject[] {
  checkLength(text.length);
  return [...documentsIn(text)].flat().map(withIdentity);
}

export async function readSource(run: Run, source: ManifestSource): Promise<ManifestObject[]> {
  const parts = ([source] as unknown[]).flat(Number.POSITIVE_INFINITY);
  checkLength(parts.reduce((sum: number, part) => sum + (typeof part === "string" ? part.length : 0), 0));
  const parsed = new Map<string, JsonObject[]>();
  const objects: JsonObject[] = [];
  for (const part of parts) {
    let found: JsonObject[];
    if (typeof part === "string") {
      found = lastParsed.get(run.memory)?.get(part) ?? (await parseInTurns(run, part));
      parsed.set(part, found);
    } else if (isObject(part)) {
      found = [...readable(() => [objectsIn(part)])].flat();
    } else {
      refuse("one part is neither text nor an object. Is an await or a return missing?");
    }
    checkCount(objects.length + found.length);
    objects.push(...found);
  }
  lastParsed.set(run.memory, parsed);
  return objects.map(withIdentity).map(toApply);
}

/** Other runs, webhooks and the Lease get their turn between two documents. */
async function parseInTurns({ calls }: Run, text: string): Promise<JsonObject[]> {
  const objects: JsonObject[] = [];
  for (const found of documentsIn(text)) {
    checkCount(objects.length + found.length);
    objects.push(...found);
    await setImmediate();
    calls.check();
  }
  return objects;
}

function documentsIn(text: string): Iterable<JsonObject[]> {
  return readable(function* () {
    for (const value of readYaml(text, { refusesJoined: true })) yield objectsIn(value ?? []);
  });
}

function* readable(read: () => Iterable<JsonObject[]>): Generator<JsonObject[]> {
  try {
    yield* read();
  } catch (error) {
    refuse(messageOf(error));
  }
}

function withIdentity(object: JsonObject, index: number): ManifestObject {
  const need = (path: string, form: RegExp): void => {
    const value = valueAt(object, path.split("."));
    if (typeof value !== "string" || !form.test(value)) refuse(`object number ${index + 1} has no valid ${path}.`);
  };
  need("apiVersion", API_VERSION);
  need("kind", KIND);
  need("metadata.name", NAME);
  if ((valueAt(object, ["metadata", "namespace"]) ?? "") !== "") need("metadata.namespace", NAMESPACE);
  return object as ManifestObject;
}

/** The object without what the server fills in, and without the nulls that templates leave in its metadata. */
function toApply(object: ManifestObject): ManifestObject {
  const { status: _, ...body } = object;
  const { name, namespace, labels, annotations, finalizers, ownerReferences } = object.metadata;
  const kind = { group: groupOf(object.apiVersion), kind: object.kind };
  const fault = (problem: string): never => refuse(`${object.kind} ${name} ${problem}.`);
  const texts = (field: string, map: unknown): Record<string, string> | undefined => {
    if (map === undefined || map === null) return undefined;
    if (!isObject(map)) return fault(`has ${field} that is no map`);
    const entries = Object.entries(map).filter(([, value]) => value !== undefined);
    const other = entries.find(([, value]) => typeof value !== "string" && value !== null);
    if (other) fault(`has something other than text in ${field}. Put numbers, true and false in quotes`);
    return Object.fromEntries(entries.map(([key, value]) => [key, (value as string | null) ?? ""]));
  };
  const metadata = {
    name,
    namespace: namespace || undefined,
    labels: texts("metadata.labels", labels),
    annotations: texts("metadata.annotations", annotations),
    finalizers: finalizers ?? undefined,
  };
  if (ownerReferences?.length) fault("has ownerReferences, but it can belong only to this resource. Remove them");
  if (metadata.annotations?.["helm.sh/hook"])
    fault("is a Helm hook, which would run at the wrong time. Render the chart with --no-hooks");
  if (isCrd(kind) && !definesKind(object)) fault("needs spec.group, spec.scope, spec.names and spec.versions");
  // The cluster fills in the rules of an aggregated role, which charts often declare as empty.
  const { rules: __, ...aggregated } = body;
  if (kind.group === "rbac.authorization.k8s.io" && object.aggregationRule)
    return { ...aggregated, metadata } as ManifestObject;
  const values = isSecret(kind) && { data: texts("data", body.data), stringData: texts("stringData", body.stringData) };
  return { ...body, ...values, metadata } as ManifestObject;
}

function definesKind({ spec }: ManifestObject): boolean {
  const texts = [["group"], ["scope"], ["names", "kind"], ["names", "plural"]].map((path) => valueAt(spec, path));
  const versions = valueAt(spec, ["versions"]);
  return texts.every((text) => typeof text === "string") && Array.isArray(versions) && versions.every(isObject);
}

function checkLength(characters: number): void {
  if (characters > MOST_CHARACTERS) refuse("their text is longer than 8 MiB. Split them among several resources.");
}

function checkCount(objects: number): void {
  if (objects > MOST_OBJECTS)
    refuse(`they hold more than ${MOST_OBJECTS} objects. Split them among several resources.`);
}

export function refuse(problem: string): never {
  throw new TerminalError("InvalidManifests", `The manifests were not applied: ${problem}`);
}
