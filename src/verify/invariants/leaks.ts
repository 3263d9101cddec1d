// In every scenario: no secret value gets into the operator's log, or into anything that it writes but a Secret.
import { valueAt } from "../../base/json.ts";
import type { Lane } from "../cluster/lane.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Violation } from "../report/verdict.ts";
import type { Comparer } from "../state/compare.ts";
import { scalarsIn } from "../state/paths.ts";
import { labelOf } from "../state/snapshot.ts";

/** Something that the operator has written or logged. */
interface Writing {
  /** Such as `ConfigMap shop`. */
  readonly place: string;
  readonly content: unknown;
}

interface SecretValue {
  readonly secret: string;
  readonly key: string;
  readonly text: string;
}

const CREDENTIAL_KEY = /pass|pwd|token|secret|key|credential/i;
/** Secrets often hold the rest of a connection's details too. */
const PUBLIC_KEY = /user(name)?$|host|port$|name$|id$|database|public|\.pub$|\.crt$|cert|region|endpoint|mode$|type$/i;
const URL_WITH_PASSWORD = /:\/\/[^/@]*:[^/@]+@/;
/** In a file or a connection string, from which the operator may take only that. */
const PASSWORD_INSIDE = /(?:pass(?:w(?:or)?d)?|pwd|token)["']? ?[=:] ?["']?([^\s"',;&]+)|:\/\/[^/@:]*:([^/@]+)@/gi;
const MOST_SHOWN = 240;

/** Any key of the user's Secret may be a credential. Of one that the operator makes, only those named so. */
export function valuesOf(secret: object, isGiven: boolean): SecretValue[] {
  const { metadata, data, stringData } = secret as { metadata?: { name?: string }; data?: object; stringData?: object };
  const decoded = Object.entries(data ?? {}).map(([key, value]) => [key, Buffer.from(`${value}`, "base64").toString()]);
  return [...decoded, ...Object.entries(stringData ?? {})]
    .map(([key, value]) => ({ secret: `Secret ${metadata?.name}`, key: key as string, text: `${value}`.trim() }))
    .filter(({ key, text }) => {
      if (text.includes("://")) return URL_WITH_PASSWORD.test(text) || CREDENTIAL_KEY.test(key);
      return !PUBLIC_KEY.test(key) && (isGiven || CREDENTIAL_KEY.test(key));
    });
}

/** A short value or a plain word may be anywhere by chance. */
export function isDistinctive(text: string): boolean {
  return text.length >= 8 && (text.length >= 16 || !/^[A-Za-z]+$/.test(text));
}

/** `given` is all that the user has created in this trial. */
export function leaksOf({ traffic, log }: Lane, given: readonly Manifest[], comparer: Comparer): Violation[] {
  const isSecret = ({ kind }: { kind: string }): boolean => kind === "Secret";
  const open = JSON.stringify(given.filter((object) => !isSecret(object)));
  const values = [
    ...given.filter(isSecret).flatMap((secret) => valuesOf(secret, true)),
    ...traffic.written.filter(isSecret).flatMap((secret) => valuesOf(secret, false)),
  ]
    .flatMap(withPasswordsInside)
    .filter(
      ({ secret, key, text }) =>
        isDistinctive(text) && !open.includes(text) && !comparer.isExempt("secrets", secret, `data.${key}`),
    );
  const objects = traffic.written.filter((object) => !isSecret(object));
  const writings = [
    ...objects.map((content) => ({ place: content.kind === "Event" ? "an Event" : labelOf(content), content })),
    ...log.map((content) => ({ place: "the log", content })),
  ];
  return leaksIn(writings, values, comparer);
}

function withPasswordsInside(value: SecretValue): SecretValue[] {
  const inside = [...value.text.matchAll(PASSWORD_INSIDE)].map(([, named, inUrl]) => (named ?? inUrl) as string);
  return [value, ...inside.map((text) => ({ ...value, text }))];
}

function leaksIn(writings: readonly Writing[], values: readonly SecretValue[], comparer: Comparer): Violation[] {
  const forms = values.flatMap((value) => formsOf(value.text).map((form) => ({ ...value, form })));
  if (forms.length === 0) return [];
  const masked = (text: string): string => forms.reduce((rest, { form }) => rest.replaceAll(form, "<secret>"), text);
  return writings.flatMap(({ place, content }) =>
    [...scalarsIn(content)].flatMap((steps) => {
      const text = String(valueAt(content, steps));
      const leaked = forms.find(({ form }) => text.includes(form));
      if (!leaked) return [];
      const path = steps.join(".").replace(/\.(\d+)\b/g, "[$1]");
      if (comparer.isExempt("secrets", place, path)) return [];
      const start = Math.max(0, masked(text).indexOf("<secret>") - MOST_SHOWN / 2);
      return new Violation(`The value of key ${leaked.key} of ${leaked.secret} appears in ${place}.`, {
        check: "secrets",
        diff: `+ ${place}${path && `, ${path}`}: ${masked(text).slice(start, start + MOST_SHOWN)}`,
        signature: `${leaked.key} in ${place} ${path}`,
      });
    }),
  );
}

function formsOf(text: string): string[] {
  const bytes = Buffer.from(text);
  // Encoded with other text, as in a Basic header, it can start at any place in a group of three bytes.
  const inGroups = [0, 1, 2].map((start) => bytes.subarray(start, bytes.length - ((bytes.length - start) % 3)));
  const base64 = [bytes, ...inGroups].map((part) => part.toString("base64"));
  return [...new Set([text, ...base64, encodeURIComponent(text), JSON.stringify(text).slice(1, -1)])];
}
