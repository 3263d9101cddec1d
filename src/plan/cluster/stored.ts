// Reads what a cluster holds, as the new version of the operator would find it: through its new CRDs, and not paused.
import type { JsonObject } from "../../base/json.ts";
import { type ApiRequest, type Backend, isWrite } from "../../client/backend.ts";
import type { Page } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { isSecret, type Kind, resourceName } from "../../object/kind.ts";
import type { KubeObject, ObjectKey } from "../../object/metadata.ts";
import type { Resource } from "../../resource/resource.ts";
import { pruneAndDefault } from "../../testing/memory/schema.ts";
import { convertObject } from "../../webhook/conversion/convert.ts";
import type { Secrets } from "../report/secrets.ts";

const PAUSED_ANNOTATION = "trimtab.dev/paused";

/** One of the operator's kinds for which the installed CRD would not answer as the new one will. */
export interface UpgradedKind {
  readonly resource: Resource;
  /** The version to read it in. Undefined if its CRD is not installed. */
  readonly readAs: string | undefined;
}

export interface Upgrade {
  /** By `resourceName`. */
  readonly kinds: ReadonlyMap<string, UpgradedKind>;
  /** The kinds that controllers reconcile, by `resourceName`. */
  readonly reconciled: ReadonlySet<string>;
}

export const NO_UPGRADE: Upgrade = { kinds: new Map(), reconciled: new Set() };

export class Stored {
  /** The uids of the resources that are paused. */
  readonly paused = new Set<string>();
  readonly #backend: Backend;
  readonly #upgrade: Upgrade;
  readonly #secrets: Secrets;

  constructor(backend: Backend, upgrade: Upgrade, secrets: Secrets) {
    this.#backend = backend;
    this.#upgrade = upgrade;
    this.#secrets = secrets;
  }

  /** Whether the API server would judge a write by a CRD, or convert it with code, that the upgrade replaces. */
  isUpgraded(kind: Kind): boolean {
    return this.#upgrade.kinds.has(resourceName(kind));
  }

  async get(request: ApiRequest, key: ObjectKey): Promise<KubeObject | undefined> {
    const kind = this.#servedAs(request.kind);
    if (!kind) return undefined;
    try {
      const object = await this.send({ ...request, verb: "get", kind, ...key });
      return this.#upgraded(request, kind, object as KubeObject);
    } catch (error) {
      if (hasCode(error, 404) && !error.kindMissing) return undefined;
      throw error;
    }
  }

  async list(request: ApiRequest): Promise<Page> {
    const kind = this.#servedAs(request.kind);
    if (!kind) return { metadata: { resourceVersion: "" }, items: [] };
    const { keep = (item): KubeObject => item } = request;
    const upgraded = (item: KubeObject): KubeObject | undefined => keep(this.#upgraded(request, kind, item));
    return (await this.send({ ...request, kind, keep: upgraded })) as Page;
  }

  /** The only way by which a plan's request reaches a cluster. It makes a dry run of every write. */
  send(request: ApiRequest): Promise<unknown> {
    if (!isWrite(request)) return this.#backend.send(request);
    const { verb, subresource, query } = request;
    const dryRun = ["All"];
    let body = request.body as JsonObject | undefined;
    // Given a body with options, the server ignores those in the URL.
    if (verb === "delete" || verb === "deletecollection") body = { ...body, dryRun };
    if (subresource === "eviction") body = { ...body, deleteOptions: { ...(body?.deleteOptions as object), dryRun } };
    return this.#backend.send({ ...request, query: { ...query, dryRun: "All" }, body });
  }

  /** Takes note of an object that came from the server, and returns it without the annotation that pauses it. */
  seen(kind: Kind, object: KubeObject): KubeObject {
    if (isSecret(kind)) this.#secrets.learn(object);
    if (object.metadata.annotations?.[PAUSED_ANNOTATION] === undefined) return object;
    if (!this.#upgrade.reconciled.has(resourceName(kind))) return object;
    const { [PAUSED_ANNOTATION]: paused, ...annotations } = object.metadata.annotations;
    if (paused !== "false") this.paused.add(object.metadata.uid);
    return { ...object, metadata: { ...object.metadata, annotations } };
  }

  #servedAs(kind: Kind): Kind | undefined {
    const upgraded = this.#upgrade.kinds.get(resourceName(kind));
    if (!upgraded) return kind;
    const { readAs: version } = upgraded;
    return version ? { ...kind, version, apiVersion: `${kind.group}/${version}` } : undefined;
  }

  #upgraded({ kind, metadataOnly }: ApiRequest, { apiVersion }: Kind, received: KubeObject): KubeObject {
    const object = this.seen(kind, received);
    const resource = this.#upgrade.kinds.get(resourceName(kind))?.resource;
    if (!resource || metadataOnly) return object;
    const converted = convertObject(resource, { ...object, apiVersion }, kind.apiVersion);
    const body = pruneAndDefault(kind, { ...converted }, false);
    return { ...body, apiVersion: kind.apiVersion, kind: kind.kind, metadata: converted.metadata };
  }
}
