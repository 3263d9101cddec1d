// Trimtab's own spans have no free text. Those of authors and libraries do, such as a recorded exception or a URL, so
// the values of the Secrets that a run has come across are masked in them. A part of a value is not recognised.
import { type Attributes, context } from "@opentelemetry/api";
import type { SpanProcessor } from "@opentelemetry/sdk-trace-base";
import { maskValues, valuesIn } from "../../client/secret-redaction.ts";
import { scopeIn } from "./scope.ts";

/** The instrumentation scope of Trimtab's spans. */
export const OWN_TRACER = "trimtab";

/** Anything shorter would be found by chance. */
const SHORTEST_BASE64 = 8;

const secretsOf = new WeakMap<object, Set<object>>();

/** Takes a Secret, or a patch of one. */
export function noteSecret(secret: unknown): void {
  if (secret && typeof secret === "object") scopeIn(context.active())?.secrets?.add(secret);
}

/** Takes any value, and notes the Secrets that it is or lists. */
export function noteSecretsAmong(value: unknown): void {
  const items = (value as { items?: unknown } | undefined)?.items ?? value;
  for (const item of Array.isArray(items) ? items : [items]) if (item?.kind === "Secret") noteSecret(item);
}

/** It must come before the processors that export. */
export const secretMasking: SpanProcessor = {
  onStart(span, parent): void {
    const secrets = scopeIn(parent)?.secrets;
    if (secrets && span.instrumentationScope.name !== OWN_TRACER) secretsOf.set(span, secrets);
  },
  onEnd(span): void {
    const secrets = secretsOf.get(span);
    secretsOf.delete(span);
    if (!secrets?.size) return;
    // A Secret may hold a megabyte, and a value that is longer than the span cannot be in it.
    const room = JSON.stringify([span.name, span.status, span.attributes, span.events, span.links]).length;
    const known = new Set([...secrets].flatMap(valuesIn).filter((value) => value.length <= room));
    const values = [...new Set([...known].flatMap((value) => [value, ...inUrls(value), ...inBase64(value)]))];
    const mask = <T>(value: T): T => {
      if (Array.isArray(value)) return value.map(mask) as T;
      return typeof value === "string" ? (maskValues(value, values) as T) : value;
    };
    const maskAll = (attributes: Attributes = {}): void => {
      for (const [key, value] of Object.entries(attributes)) attributes[key] = mask(value);
    };
    for (const part of [span, ...span.events, ...span.links]) maskAll(part.attributes);
    for (const part of [span, ...span.events]) Object.assign(part, { name: mask(part.name) });
    if (span.status.message) span.status.message = mask(span.status.message);
  },
  forceFlush: async () => {},
  shutdown: async () => {},
};

/** Each part of a URL, and each function that encodes one, escapes other characters. */
function inUrls(given: string): string[] {
  // By way of bytes, since half of a surrogate pair cannot be put into a URL.
  const value = Buffer.from(given).toString();
  const url = Object.assign(new URL("http://host"), { password: value, pathname: `/_${value}`, search: `_${value}` });
  const inForm = new URLSearchParams({ "": value }).toString().slice(1);
  const forms = [encodeURIComponent(value), encodeURI(value), inForm, url.password];
  // A path loses what comes before a `..`.
  return [...forms, url.pathname.slice(2), url.search.slice(2)].filter((form) => form.length >= value.length);
}

/** Inside a longer text, such as `USER:PASSWORD`, the value may start at any byte of a group of three. */
function inBase64(value: string): string[] {
  return [0, 1, 2]
    .map((skipped) => Buffer.from(value).subarray(skipped))
    .map((bytes) => bytes.subarray(0, bytes.length - (bytes.length % 3)).toString("base64"))
    .filter((form) => form.length >= SHORTEST_BASE64);
}
