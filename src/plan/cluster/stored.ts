// Reads what a cluster holds, as the new version of the operator would find it: through its new CRDs.
import { kindId } from "../../cache/caches.ts";
import type { ApiRequest, Backend } from "../../client/backend.ts";
import type { Page } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { isSecret, type Kind, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { isConverted, type Resource } from "../../resource/resource.ts";
import { pruneAndDefault } from "../../testing/memory/schema.ts";
import { convertObject } from "../../webhook/conversion/convert.ts";
import type { Secrets } from "../report/secrets.ts";
import type { Overlay } from "./overlay.ts";

/** One of the operator's kinds for which the installed CRD would not answer as the new one will. */
export interface UpgradedKind {
  readonly resource: Resource;
  /** The version to read it in. Undefined if its CRD is not installed. */
  readonly readAs: string | undefined;
}

/** By `resourceName`. */
export type Upgrade = ReadonlyMap<string, UpgradedKind>;

const NO_OBJECTS: Page = { metadata: { resourceVersion: "" }, items: [] };

export class Stored {
  readonly #backend: Backend;
  readonly #upgrade: Upgrade;
  readonly #secrets: Secrets;
  readonly #overlay: Overlay;
  readonly #listed = new Map<string, KubeObject>();

  constructor(backend: Backend, upgrade: Upgrade, secrets: Secrets, overlay: Overlay) {
    this.#backend = backend;
    this.#upgrade = upgrade;
    this.#secrets = secrets;
    this.#overlay = overlay;
  }

  /** Whether the API server would judge a write by a CRD, or convert it with code, that the upgrade replaces. */
  isUpgraded(kind: Kind): boolean {
    return this.#upgrade.has(resourceName(kind));
  }

  async get(request: ApiRequest, key: ObjectKey): Promise<KubeObject | undefined> {
    const kind = this.#servedAs(request.kind);
    if (!kind) return undefined;
    try {
      const object = await this.send({ ...request, verb: "get", kind, ...key });
      return this.#upgraded(request, kind, object as KubeObject);
    } catch (error) {
      if (hasCode(error, 404) && (!error.kindMissing || this.#isOnlyPlanned(kind))) return undefined;
      throw error;
    }
  }

  async list(request: ApiRequest): Promise<Page> {
    const kind = this.#servedAs(request.kind);
    if (!kind) return NO_OBJECTS;
    const { keep = (item): KubeObject => item } = request;
    const upgraded = (item: KubeObject): KubeObject | undefined => {
      const object = this.#upgraded(request, kind, item);
      const kept = keep(object);
      if (kept && !request.metadataOnly) this.#listed.set(listedId(request, object.metadata), object);
      return kept;
    };
    try {
      return (await this.send({ ...request, kind, keep: upgraded })) as Page;
    } catch (error) {
      if (hasCode(error, 404) && this.#isOnlyPlanned(kind)) return NO_OBJECTS;
      throw error;
    }
  }

  /** The object as a list by the same user gave it, which may be some time ago. */
  listed(request: ApiRequest, key: ObjectKey): KubeObject | undefined {
    const object = this.#listed.get(listedId(request, key));
    // The items of a built-in kind's list do not say what they are.
    return object && { ...object, apiVersion: request.kind.apiVersion, kind: request.kind.kind };
  }

  send(request: ApiRequest): Promise<unknown> {
    return this.#backend.send(request);
  }

  /** Takes note of an object that came from the server. */
  seen(kind: Kind, object: KubeObject): KubeObject {
    if (isSecret(kind)) this.#secrets.learn(object);
    return object;
  }

  /** A kind whose CRD only the plan has created has no stored objects. */
  #isOnlyPlanned(kind: Kind): boolean {
    return this.#overlay.hasCreated(resourceName(kind));
  }

  #servedAs(kind: Kind): Kind | undefined {
    const upgraded = this.#upgrade.get(resourceName(kind));
    if (!upgraded) return kind;
    const { readAs: version } = upgraded;
    return version ? { ...kind, version, apiVersion: `${kind.group}/${version}` } : undefined;
  }

  #upgraded({ kind, metadataOnly }: ApiRequest, { apiVersion }: Kind, received: KubeObject): KubeObject {
    const object = this.seen(kind, received);
    const resource = this.#upgrade.get(resourceName(kind))?.resource;
    if (!resource || metadataOnly) return object;
    const converted = isConverted(resource)
      ? convertObject(resource, { ...object, apiVersion }, kind.apiVersion)
      : object;
    const body = pruneAndDefault(kind, { ...converted }, false);
    return { ...body, apiVersion: kind.apiVersion, kind: kind.kind, metadata: converted.metadata };
  }
}

function listedId({ kind, impersonate = "" }: ApiRequest, key: ObjectKey): string {
  return `${impersonate}|${kindId(kind)}|${keyOf(key)}`;
}
