// End states, in a form that can be compared between runs.
import { hash } from "node:crypto";
import { isObject, valueAt } from "../../base/json.ts";
import { DECLARED_ANNOTATION } from "../../controller/children/fields/record.ts";
import { APPLIED_ANNOTATION, MARKER_ANNOTATION, OWNER_LABEL } from "../../controller/children/ownership.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { labelOf, type Snapshot } from "./snapshot.ts";

/** For each object, such as `Service shop`, the JSON at each path. */
export type State = Map<string, Map<string, string>>;

/** Objects of this kind whose names start so, and are not among `fixed`, are named anew in each run. */
export interface NamePattern {
  readonly kind: string;
  readonly prefix: string;
  readonly fixed: readonly string[];
}

export const OUTSIDE = "outside";
export const HIDDEN = "hidden:";

const UID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)/g;
const BOOKKEEPING = [
  APPLIED_ANNOTATION,
  DECLARED_ANNOTATION,
  MARKER_ANNOTATION,
  OWNER_LABEL,
  "deployment.kubernetes.io/revision",
  "kopf.zalando.org/last-handled-configuration",
];
/** What Kubernetes allots, and what only counts the changes so far. */
const INCIDENTAL =
  /^spec\.(clusterIPs?|healthCheckNodePort|volumeName|nodeName|ports\[.*\]\.nodePort)\b|^status\..*\b(observedGeneration|collisionCount)$|^metadata\.annotations\.(pv|volume(\.beta)?)\.kubernetes\.io/;

export function stateOf(snapshot: Snapshot, patterns: readonly NamePattern[]): State {
  const { resource, others, outside } = snapshot;
  const general = generalizer(snapshot, patterns);
  const fieldsOf = (value: unknown, isSecret: boolean): Map<string, string> => {
    const fields = new Map<string, string>();
    for (const [path, json] of leaves(value, "")) {
      if (INCIDENTAL.test(path) || BOOKKEEPING.some((name) => path.endsWith(name))) continue;
      const hides = isSecret && path.startsWith("data.");
      fields.set(general(path), hides ? HIDDEN + hash("sha256", json) : general(json));
    }
    return fields;
  };
  const named = [resource ?? [], others].flat().map((object) => [labelOf(object), object] as const);
  const state: State = new Map();
  for (const [label, object] of [...named, ...labelledChildren(snapshot, patterns)])
    state.set(label, fieldsOf(essenceOf(object, object === resource), object.kind === "Secret"));
  for (const claim of snapshot.claims)
    state.set(general(labelOf(claim)), fieldsOf({ spec: { resources: valueAt(claim, ["spec", "resources"]) } }, false));
  // An autoscaler sets the number in its own time.
  for (const child of snapshot.children.filter(({ kind }) => kind === "HorizontalPodAutoscaler")) {
    const target = valueAt(child, ["spec", "scaleTargetRef"]) as { kind: string; name: string };
    state.get(labelOfReference(target))?.delete("spec.replicas");
  }
  if (outside !== undefined) state.set(OUTSIDE, fieldsOf(outside, false));
  return state;
}

/** The children, each under a label that its like has in another run. */
export function labelledChildren(snapshot: Snapshot, patterns: readonly NamePattern[]): Map<string, KubeObject> {
  const general = generalizer(snapshot, patterns);
  const children = new Map<string, KubeObject>();
  for (const child of snapshot.children.toSorted(byAge)) {
    const { namespace = snapshot.namespace } = child.metadata;
    const label = general(labelOf(child)) + (namespace === snapshot.namespace ? "" : ` in ${namespace}`);
    let unique = label;
    for (let count = 2; children.has(unique); count++) unique = `${label} (${count})`;
    children.set(unique, child);
  }
  return children;
}

function generalizer({ children, namespace }: Snapshot, patterns: readonly NamePattern[]): (text: string) => string {
  const aliases = [...aliasesOf(children, patterns)];
  return (text) =>
    aliases
      .reduce((result, [name, alias]) => result.replaceAll(name, alias), text)
      .replaceAll(namespace, "<namespace>")
      .replace(/kube-api-access-\w{5}/g, "kube-api-access")
      .replace(UID, "<uid>")
      .replace(TIME, "<time>");
}

/** A child's status is the work of Kubernetes. */
function essenceOf(object: KubeObject, withStatus: boolean): object {
  const { apiVersion: _, kind: __, metadata, status, ...body } = object as KubeObject & { status?: unknown };
  const { labels, annotations, finalizers, ownerReferences, deletionTimestamp } = metadata;
  const owners = ownerReferences?.map(labelOfReference).sort();
  return {
    metadata: { labels, annotations, finalizers: finalizers?.toSorted(), ownerReferences: owners, deletionTimestamp },
    ...body,
    status: withStatus ? status : undefined,
  };
}

function labelOfReference({ kind, name }: { kind: string; name: string }): string {
  return `${kind} ${name}`;
}

/** An empty list or object has no leaves, and so equals an absent one. */
function* leaves(value: unknown, path: string): Generator<[path: string, json: string]> {
  if (Array.isArray(value)) {
    const names = value.map((item) => item?.name ?? item?.type);
    const isKeyed = names.every((name) => typeof name === "string") && new Set(names).size === names.length;
    for (const [index, item] of value.entries()) {
      // A condition's reason and message tell how it came about.
      const essence = /^status\b.*conditions$/.test(path) ? { status: item?.status } : item;
      yield* leaves(essence, `${path}[${isKeyed && /^(spec|status)\./.test(path) ? names[index] : index}]`);
    }
  } else if (isObject(value)) {
    for (const [key, child] of Object.entries(value)) yield* leaves(child, path ? `${path}.${key}` : key);
  } else if (value !== undefined && value !== null) {
    yield [path, JSON.stringify(value)];
  }
}

/** Longest name first, so that none is replaced inside another. */
function aliasesOf(children: readonly KubeObject[], patterns: readonly NamePattern[]): Map<string, string> {
  const pairs = children.flatMap(({ kind, metadata: { name, generateName } }): [string, string][] => {
    const prefix =
      generateName ??
      patterns.find((each) => each.kind === kind && name.startsWith(each.prefix) && !each.fixed.includes(name))?.prefix;
    return prefix === undefined ? [] : [[name, `${prefix}<generated>`]];
  });
  return new Map(pairs.sort(([a], [b]) => b.length - a.length));
}

/** The names that two like runs do not share. */
export function namePatterns(one: Snapshot, other: Snapshot): NamePattern[] {
  const namesIn = ({ children, namespace }: Snapshot, kind: string): string[] =>
    children
      .filter(
        (child) => child.kind === kind && !child.metadata.generateName && !child.metadata.name.includes(namespace),
      )
      .map(({ metadata }) => metadata.name)
      .sort();
  return [...new Set(one.children.map(({ kind }) => kind))].flatMap((kind) => {
    const [ours, theirs] = [namesIn(one, kind), namesIn(other, kind)];
    const fixed = ours.filter((name) => theirs.includes(name));
    const unmatched = theirs.filter((name) => !fixed.includes(name));
    return ours
      .filter((name) => !fixed.includes(name))
      .slice(0, unmatched.length)
      .map((name, index) => ({ kind, prefix: sharedWords(name, unmatched[index] as string), fixed }));
  });
}

function sharedWords(one: string, other: string): string {
  const differsAt = [...one].findIndex((letter, index) => letter !== other[index]);
  return one.slice(0, one.lastIndexOf("-", differsAt < 0 ? one.length : differsAt - 1) + 1);
}

function byAge(one: KubeObject, other: KubeObject): number {
  return one.metadata.creationTimestamp.localeCompare(other.metadata.creationTimestamp);
}
