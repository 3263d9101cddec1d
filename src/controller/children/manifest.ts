// A child's manifest as it is sent, and whether the stored child already matches it.
import { isDeepStrictEqual } from "node:util";
import { canonicalJson, extended, isObject, type JsonObject, jsonCopy, valueAt } from "../../base/json.ts";
import { applyMergePatch } from "../../base/merge-patch.ts";
import { isSecret, type Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf, type MetadataInput, type ObjectKey } from "../../object/metadata.ts";
import type { Visit } from "../run/run.ts";
import { fieldsOf, stillOwned } from "./fields/drift.ts";
import { DECLARED_ANNOTATION, recordOf, storedRecord } from "./fields/record.ts";
import { digest } from "./ownership.ts";

export type Manifest = JsonObject & { readonly metadata: MetadataInput };

/** The manager whose manifest a cached object was found to hold. The object has that manifest's hash, and never changes. */
const checkedFor = new WeakMap<KubeObject, string>();

/** The manifest as it will be sent, with a hash of itself under `hashAnnotation`. */
export function sealed(kind: Kind, manifest: Manifest, hashAnnotation: string): Manifest {
  const plain = isSecret(kind) ? withoutStringData(manifest) : withAccountAlias(kind, manifest);
  // A hash of secret values could be guessed against by anyone who may read metadata.
  const hashed = isSecret(kind) ? { ...plain, data: Object.keys(plain.data ?? {}).sort() } : plain;
  const annotations = extended(plain.metadata.annotations ?? {}, { [hashAnnotation]: digest(canonicalJson(hashed)) });
  return { ...plain, metadata: { ...plain.metadata, annotations } };
}

/**
 * The manifest over its `initial` fields, with the record of what it declares. The hash leaves the record out, so that
 * a child which has none is not written to for that alone.
 */
export function toSend(kind: Kind, manifest: Manifest, initial: JsonObject | undefined, live?: KubeObject): Manifest {
  const body = initial ? (applyMergePatch(initial, manifest) as Manifest) : manifest;
  const record = recordOf(kind, manifest, live && storedRecord(live));
  const annotations = extended(body.metadata.annotations ?? {}, { [DECLARED_ANNOTATION]: record });
  return extended(body, { metadata: extended(body.metadata, { annotations }) });
}

export function nameOf({ cluster }: Visit, kind: Kind, key: ObjectKey): string {
  const { name } = cluster.connection;
  return `${kind.kind} ${keyOf(key)}${name ? ` in cluster ${name}` : ""}`;
}

export function isUpToDate(
  kind: Kind,
  manifest: Manifest,
  live: KubeObject,
  hashAnnotation: string,
  manager: string,
): boolean {
  if (live.metadata.annotations?.[hashAnnotation] !== manifest.metadata.annotations?.[hashAnnotation]) return false;
  const secretValues = isSecret(kind) ? Object.entries(manifest.data ?? {}) : [];
  if (!secretValues.every(([key, value]) => isDeepStrictEqual(valueAt(live, ["data", key]), value))) return false;
  if (checkedFor.get(live) !== manager && stillOwned(manifest, live, manager)) checkedFor.set(live, manager);
  return checkedFor.get(live) === manager;
}

/**
 * The `initial` fields that must be sent again, at their present values: dropping a field that we still own would
 * reset it. Once another manager has changed one, it is theirs and is left out.
 */
export function stillOurs(initial: JsonObject, live: KubeObject, manager: string): JsonObject | undefined {
  const pick = (wanted: JsonObject, value: unknown, fields: unknown): JsonObject | undefined => {
    const entries = Object.entries(wanted).flatMap(([name, part]): [string, unknown][] => {
      const [inner, owned] = [valueAt(value, [name]), valueAt(fields, [`f:${name}`])];
      const kept = owned && isObject(part) && Object.keys(owned).length > 0 ? pick(part, inner, owned) : inner;
      return owned && kept !== undefined ? [[name, kept]] : [];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return pick(initial, live, fieldsOf(live, manager));
}

/**
 * The server copies `serviceAccountName` to the old field `serviceAccount`, and back when the first is dropped. Unless
 * we own both, the pods keep their account for ever.
 */
function withAccountAlias({ group, kind }: Kind, manifest: Manifest): Manifest {
  if (group !== "apps" && group !== "batch") return manifest;
  const path = [...(kind === "CronJob" ? ["spec", "jobTemplate"] : []), "spec", "template", "spec"];
  const serviceAccount = valueAt(manifest, [...path, "serviceAccountName"]);
  if (!serviceAccount) return manifest;
  const patch = path.reduceRight<JsonObject>((inner, step) => ({ [step]: inner }), { serviceAccount });
  return applyMergePatch(manifest, patch) as Manifest;
}

/** The server turns `stringData` into `data`, and ownership would never show an edit to that. */
function withoutStringData({ stringData, ...secret }: Manifest): Manifest {
  const encoded = Object.entries(jsonCopy(stringData ?? {})).map(([key, text]) => [
    key,
    Buffer.from(String(text)).toString("base64"),
  ]);
  const data = { ...jsonCopy(secret.data ?? {}), ...Object.fromEntries(encoded) };
  return Object.keys(data).length > 0 ? { ...secret, data } : secret;
}
