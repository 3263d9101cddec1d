// Which objects stay when the manifests drop them, because deleting them would destroy more than a manifest restores.
import type { Page } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import type { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { isCrd, kindsDefinedBy } from "../../kinds/defined-kinds.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import type { KubeObject, MetadataInput } from "../../object/metadata.ts";
import type { Visit } from "../run/run.ts";
import type { Entry } from "./inventory.ts";

const ON_REMOVAL = "trimtab.dev/on-removal";
const HOLDS_DATA = ["namespaces", "persistentvolumeclaims", "persistentvolumes"];

/** Whether deleting it needs a second thought. Any word but `delete` keeps it, so that a misspelling loses nothing. */
export function isPrecious(kind: Kind, { metadata }: { readonly metadata: MetadataInput }): boolean {
  const asked = wishOf(metadata);
  return asked === undefined ? isCrd(kind) || HOLDS_DATA.includes(resourceName(kind)) : asked !== "delete";
}

/** Whether it stays whatever else the cluster holds, which a CRD does only on request. */
export function isAlwaysKept({ apiVersion, kind, metadata }: KubeObject): boolean {
  const asked = wishOf(metadata);
  return asked === undefined
    ? apiVersion === "v1" && HOLDS_DATA.includes(`${kind.toLowerCase()}s`)
    : asked !== "delete";
}

/** `staying` is what must survive the removal. */
export async function whyKeep(
  visit: Visit,
  kind: Kind,
  object: KubeObject,
  staying: readonly Entry[],
): Promise<string | undefined> {
  const crd = isCrd(kind) ? (object as CustomResourceDefinition) : undefined;
  const isInside = (entry: Entry): boolean =>
    crd
      ? entry.group === crd.spec.group && entry.kind === crd.spec.names.kind
      : resourceName(kind) === "namespaces" && entry.key.namespace === object.metadata.name;
  if (staying.some(isInside)) return "this resource still needs it";
  if (!isPrecious(kind, object)) return undefined;
  if (wishOf(object.metadata) !== undefined) return "its annotation asks for that";
  return crd ? whyKeepCrd(visit, crd) : "it may hold data";
}

function wishOf({ annotations }: MetadataInput): string | undefined {
  return annotations?.[ON_REMOVAL] ?? (annotations?.["helm.sh/resource-policy"] === "keep" ? "keep" : undefined);
}

async function whyKeepCrd({ backend }: Visit, crd: CustomResourceDefinition): Promise<string | undefined> {
  const unknown = "objects of its kind may exist";
  const [kind] = kindsDefinedBy(crd);
  if (!kind) return unknown;
  try {
    const page = (await backend.send({ verb: "list", kind, metadataOnly: true, query: { limit: 1 } })) as Page;
    return page.items.length > 0 || page.metadata.continue ? "objects of its kind exist" : undefined;
  } catch (error) {
    if (hasCode(error, 403)) return "its objects may not be listed in all namespaces";
    // Its conversion webhook has probably just been removed.
    if (hasCode(error, 404) || (hasCode(error, 500) && /conversion webhook/.test(error.message))) return unknown;
    throw error;
  }
}
