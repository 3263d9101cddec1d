// The record, kept on a child, of which fields its last manifest declared. Our `managedFields` entry says the same,
// but an edit takes fields out of it, and a restore loses it altogether. An annotation survives both.
//
// The record is a run of five-character hashes, one for each fact below. After a dot may follow the hashes that earlier
// manifests had. It is stored in users' clusters, so neither the facts nor the hash may change.
//
//   ADDRESS                 a field or an item was declared
//   ADDRESS#COUNT           a list had this many items with an address
//   ADDRESS~FIELD=VALUE     an item of that list had this value, by which it is recognised if it is renamed
import { hash } from "node:crypto";
import { isObject, type JsonObject } from "../../../base/json.ts";
import { toJson } from "../../../base/json-text.ts";
import type { Kind } from "../../../object/kind.ts";
import type { MetadataInput } from "../../../object/metadata.ts";

export const DECLARED_ANNOTATION = "trimtab.dev/declared";

const HASH_LENGTH = 5;
/** A larger manifest gets no record, because a child has room for only so many annotations. */
const MOST_FACTS = 2000;
const MOST_EARLIER_FACTS = 200;
/** A list's real keys are unknown until the child exists, so an item goes by the first of these that it has. */
const NAMING_FIELDS = ["mountPath", "devicePath", "name", "containerPort", "port", "id", "key", "type", "host", "ip"];
/** Unrelated items often agree in these, as `DEBUG=1` and `TRACING=1` do. */
const COMMON_FIELDS = ["protocol", "value"];

/** The children of one operator have most of their facts in common. */
const knownHashes = new Map<string, string>();
const LONGEST_KNOWN_FACT = 256;

export class DeclaredFields {
  readonly #latest: ReadonlySet<string>;
  readonly #earlier: ReadonlySet<string>;

  constructor(record: string) {
    const [latest, earlier] = record.split(".");
    this.#latest = new Set(hashesIn(latest));
    this.#earlier = new Set(hashesIn(earlier));
  }

  has(address: string | undefined): boolean {
    return address !== undefined && this.#latest.has(hashOf(address));
  }

  hadEarlier(address: string | undefined): boolean {
    return address !== undefined && this.#earlier.has(hashOf(address));
  }

  hasCount(list: string | undefined, count: number): boolean {
    return this.has(`${list}#${count}`);
  }

  hasTrait(list: string | undefined, name: string, value: unknown): boolean {
    return isTrait(value) && this.has(`${list}~${name}=${value}`);
  }
}

export function storedRecord({ metadata }: { readonly metadata: MetadataInput }): string | undefined {
  return metadata.annotations?.[DECLARED_ANNOTATION];
}

/** The record of a manifest. `previous` is the record that it replaces. */
export function recordOf(kind: Kind, manifest: JsonObject, previous = ""): string | undefined {
  const { metadata, ...body } = manifest;
  const { labels, annotations, finalizers } = metadata as JsonObject;
  const facts: string[] = [];
  collectFacts({ metadata: { labels, annotations, finalizers }, ...body }, "", facts);
  if (facts.length > MOST_FACTS) return undefined;
  const latest = new Set(facts.map(hashOf).sort());
  // `kubectl rollout undo` gives a Deployment its old annotations back, and with them the old record. These kinds get
  // only their old pod template.
  const needsEarlier = kind.group === "apps" && (kind.kind === "StatefulSet" || kind.kind === "DaemonSet");
  const earlier = needsEarlier ? hashesIn(previous.replace(".", "")).filter((each) => !latest.has(each)) : [];
  return [...latest, ...(earlier.length > 0 ? [".", ...earlier.slice(0, MOST_EARLIER_FACTS)] : [])].join("");
}

export function fieldAddress(parent: string, name: string): string {
  return `${parent}\n${name}`;
}

/** An item has no address if nothing names it, or if another item has the same name. */
export function itemAddresses(list: string | undefined, items: readonly unknown[]): (string | undefined)[] {
  const names = items.map(nameOf);
  const counts = new Map<string | undefined, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return names.map((name) => (list && name && counts.get(name) === 1 ? `${list}[${name}]` : undefined));
}

export function hasNamesakes(items: readonly unknown[]): boolean {
  const names = items.length > 1 ? items.flatMap((item) => nameOf(item) ?? []) : [];
  return new Set(names).size < names.length;
}

export function namingFieldOf(item: unknown): string | undefined {
  return isObject(item) ? NAMING_FIELDS.find((name) => isTrait(item[name])) : undefined;
}

function nameOf(item: unknown): string | undefined {
  if (!isObject(item)) return toJson(item);
  const name = namingFieldOf(item);
  return name && `${name}=${item[name]}/${item.protocol ?? "TCP"}`;
}

function collectFacts(value: unknown, address: string, facts: string[]): void {
  if (value === undefined || value === null || facts.length > MOST_FACTS) return;
  facts.push(address);
  if (isObject(value)) {
    for (const name of Object.keys(value)) {
      // Our own labels and annotations are never dropped.
      if (!name.startsWith("trimtab.dev/")) collectFacts(value[name], fieldAddress(address, name), facts);
    }
  } else if (Array.isArray(value)) {
    const addresses = itemAddresses(address, value);
    facts.push(`${address}#${addresses.filter(Boolean).length}`);
    for (const [index, item] of value.entries()) {
      const itemAddress = addresses[index];
      if (!itemAddress) continue;
      collectFacts(item, itemAddress, facts);
      const names = isObject(item) ? Object.keys(item).sort() : [];
      const naming = namingFieldOf(item);
      const trait = names.find((name) => name !== naming && isTrait(item[name]) && isTelling(name, item[name]));
      if (trait) facts.push(`${address}~${trait}=${item[trait]}`);
    }
  }
}

/** Whether two items that agree in this field are likely to be the same one. */
export function isTelling(name: string, value: unknown): boolean {
  if (isObject(value)) return Object.entries(value).some((entry) => isTelling(...entry));
  return isTrait(value) && !COMMON_FIELDS.includes(name);
}

function isTrait(value: unknown): boolean {
  return typeof value === "string" || typeof value === "number";
}

function hashOf(fact: string): string {
  const known = knownHashes.get(fact);
  if (known) return known;
  const made = hash("sha256", fact, "base64url").slice(0, HASH_LENGTH);
  if (knownHashes.size >= MOST_FACTS) knownHashes.clear();
  if (fact.length <= LONGEST_KNOWN_FACT) knownHashes.set(fact, made);
  return made;
}

function hashesIn(text = ""): string[] {
  return text.match(new RegExp(`.{${HASH_LENGTH}}`, "g")) ?? [];
}
