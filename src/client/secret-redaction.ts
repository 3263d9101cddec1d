// The server quotes a request that it cannot read, and for a bad patch the stored object too, whose values we do not
// know. So from such a message only the phrases known to be harmless are kept.

import { isObject } from "../base/json.ts";
import type { Status, StatusCause } from "./status.ts";

const WITHHELD = "the rest of the server's message is withheld, since it may quote the Secret's values";
const HARMLESS = new RegExp(
  [
    "illegal base64 data at input byte \\d+",
    "cannot unmarshal [a-z]+ into Go (?:struct field [\\w.]+|value) of type [\\w.[\\]]+",
    "\\.(?:data|stringData|metadata|type|immutable)[\\w./-]*: expected [a-z]+",
    "\\.[\\w./-]+: field not declared in schema",
    "the server rejected our request due to an error in our request",
    'failed calling webhook "[\\w.-]+"',
    "answered HTTP \\d+",
    "etcdserver: [a-z ]+",
  ].join("|"),
  "g",
);
/** Validation of these fields quotes at most a key or a name. */
const VALIDATED_FIELD = /^(?:metadata|data|type|immutable)\b/;
/** A policy's denial is written for people, and can only quote what it was sent. */
const DENIAL = /^admission webhook "[^"]+" denied|^secrets "[^"]*" is forbidden: /;

export function redactSecret(status: Status, body: unknown): Status {
  const values = valuesIn(body);
  const mask = (text = ""): string => maskValues(text, values);
  const withhold = (text = ""): string => [...(text.match(HARMLESS) ?? []).slice(0, 5).map(mask), WITHHELD].join("; ");
  const { code, message = "", details } = status;
  const echoes = (code === 400 || code === 422 || code >= 500) && !DENIAL.test(message);
  const causes = details?.causes?.map(
    (cause): StatusCause => ({
      ...cause,
      message: !echoes || VALIDATED_FIELD.test(cause.field ?? "") ? mask(cause.message) : withhold(cause.message),
    }),
  );
  const listed = causes?.map((cause) => (cause.field ? `${cause.field}: ${cause.message}` : cause.message)).join("; ");
  return { ...status, message: echoes ? listed || withhold(message) : mask(message), details: { ...details, causes } };
}

export function maskValues(text: string, values: readonly string[]): string {
  const quoted = values.filter((value) => text.includes(value)).sort((a, b) => b.length - a.length);
  return quoted.reduce(maskValue, text);
}

/** A short value is masked only as a word of its own, or `a` would blot out half the message. */
function maskValue(text: string, value: string): string {
  if (value.length >= 6) return text.replaceAll(value, "***");
  return text.replace(new RegExp(`(?<!\\w)${value.replace(/\W/g, "\\$&")}(?!\\w)`, "g"), "***");
}

/** Each value that a Secret or a patch of one carries, in the forms that a message might quote. */
export function valuesIn(body: unknown): string[] {
  const leaves = (value: unknown): string[] =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(leaves) : value === undefined ? [] : [String(value)];
  const carried = Array.isArray(body)
    ? body.filter((step) => !String(step?.path).startsWith("/metadata")).map((step) => step?.value)
    : isObject(body) && [body.data, body.stringData];
  return leaves(carried || [])
    .flatMap((value) => {
      const decoded = Buffer.from(value, "base64").toString();
      return [value, Buffer.from(value).toString("base64"), ...(decoded.includes("\ufffd") ? [] : [decoded])];
    })
    .flatMap((value) => [value.trim(), JSON.stringify(value).slice(1, -1)])
    .filter(Boolean);
}
