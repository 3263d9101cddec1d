// The names of a kind.

import type { Kind, Scope } from "../object/kind.ts";
import { DNS_1035_LABEL, DNS_SUBDOMAIN } from "../object/names.ts";
import { refuse } from "./schema/structural.ts";

/** What names a kind in the API. */
export interface KindNames<Group extends string, Version extends string, Name extends string, S extends Scope> {
  /** A domain, such as `web.example.com`. */
  readonly group: Group;
  /** Such as `v1` or `v1alpha1`. */
  readonly version: Version;
  /** In CamelCase, such as `Site`. */
  readonly kind: Name;
  /** The kind in lower case with an English plural ending by default. */
  readonly plural?: string;
  /** `Namespaced` by default. */
  readonly scope?: S;
}

const APPROVAL = "api-approved.kubernetes.io";
const MAX_KIND_LENGTH = 63 - "List".length;

export function kindFromNames(names: KindNames<string, string, string, Scope>): Kind {
  const { group, version, kind, plural = pluralOf(kind), scope = "Namespaced" } = names;
  return { apiVersion: group ? `${group}/${version}` : version, kind, group, version, plural, scope };
}

export function checkIdentity({ group, version, kind, plural, scope }: Kind): void {
  if (!DNS_SUBDOMAIN.test(group) || !String(group).includes(".") || `${plural}.${group}`.length > 253) {
    refuse("group", `"${group}" must be a domain in lower case with at least one dot, such as web.example.com.`);
  }
  if (!/^[A-Z][A-Za-z0-9]*$/.test(kind) || kind.length > MAX_KIND_LENGTH) {
    refuse("kind", `"${kind}" must be in CamelCase, with at most ${MAX_KIND_LENGTH} letters and digits.`);
  }
  if (scope !== "Namespaced" && scope !== "Cluster") refuse("scope", `"${scope}" must be Namespaced or Cluster.`);
  checkLabels("version", [version]);
  checkLabels("plural", [plural]);
}

/** The API server takes a CRD in one of Kubernetes' own groups only with this annotation. */
export function checkApproval(group: string, annotations: Readonly<Record<string, string>> = {}): void {
  const approval = annotations[APPROVAL] ?? "";
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(group) || /^(unapproved|\w+:\/\/[^/])/.test(approval)) return;
  refuse(
    "group",
    `"${group}" is reserved for Kubernetes. Use a domain of your own, or defineKind() for a kind that exists. ` +
      `If the group is yours, set "${APPROVAL}" in crdMetadata.annotations to the URL of its approval, ` +
      'or to a reason that starts with "unapproved".',
  );
}

export function checkLabels(option: string, names: readonly string[]): void {
  for (const name of names) {
    if (typeof name === "string" && DNS_1035_LABEL.test(name)) continue;
    refuse(option, `"${name}" must be up to 63 lower-case letters, digits and inner dashes, and start with a letter.`);
  }
}

function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  if (/(s|x|z|ch|sh)$/.test(word)) return `${word}es`;
  return /[^aeiou]y$/.test(word) ? `${word.slice(0, -1)}ies` : `${word}s`;
}
