import { isObject, type JsonObject } from "../../base/json.ts";
import { isBuiltIn, isSecret, type Kind } from "../../object/kind.ts";
import { pruneAndDefault } from "./schema.ts";
import type { StoredObject } from "./store.ts";

const OMITTED_WHEN_EMPTY = ["labels", "annotations", "finalizers", "ownerReferences", "data", "binaryData"];

/** The object as the server would hold it after decoding it. */
export function normalize(kind: Kind, object: StoredObject, { keepNulls = false } = {}): StoredObject {
  const metadata = withoutEmpty(withoutNulls(object.metadata));
  const body = isBuiltIn(kind) ? withoutEmpty(withoutNulls(object)) : pruneAndDefault(kind, object, keepNulls);
  const { apiVersion } = kind;
  return { ...(isSecret(kind) ? foldStringData(body) : body), apiVersion, kind: kind.kind, metadata } as never;
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, child]) => child !== null && child !== undefined);
  return Object.fromEntries(present.map(([key, child]) => [key, withoutNulls(child)]));
}

function withoutEmpty(object: unknown): JsonObject {
  const isOmitted = ([key, value]: [string, object]): boolean =>
    OMITTED_WHEN_EMPTY.includes(key) && Object.keys(value).length === 0;
  return Object.fromEntries(Object.entries(object ?? {}).filter((entry) => !isOmitted(entry)));
}

function foldStringData({ stringData, ...secret }: JsonObject): JsonObject {
  const encoded = Object.entries(stringData ?? {}).map(([key, text]) => [key, Buffer.from(text).toString("base64")]);
  return encoded.length > 0 ? { ...secret, data: { ...(secret.data ?? {}), ...Object.fromEntries(encoded) } } : secret;
}
