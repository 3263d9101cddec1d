// verify in a cluster that is somebody else's. Every write, its own and the operator's, passes through here.
//
// 1. Nothing that was there before is changed or deleted. A write that would do so is refused, and ends the run.
// 2. The operator creates nothing in a namespace that was there before.
// 3. Whatever is created is noted before it is sent, and `leave` deletes it.
//
// Reads are not limited, and neither is what the operator does outside Kubernetes.
import { isDeepStrictEqual } from "node:util";
import { messageOf, UsageError } from "../../base/errors.ts";
import { valueAt } from "../../base/json.ts";
import { abortScope } from "../../base/signals.ts";
import { type ApiRequest, type Backend, isWrite } from "../../client/backend.ts";
import type { Client } from "../../client/client.ts";
import { ApiError, hasCode } from "../../client/errors.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { Namespace, PersistentVolume } from "../../kinds/core.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { Cluster } from "../../testing/cluster.ts";
import { eventually } from "../../testing/eventually.ts";
import type { FaultProxy } from "../../testing/fault-proxy/fault-proxy.ts";
import { isWriting, type ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import type { Sample } from "../inputs/samples.ts";
import type { Source } from "./object-reader.ts";

interface Write {
  readonly verb: string;
  readonly kind: Kind;
  readonly namespace?: string;
  /** Absent if the server is to generate it, or for a whole collection. */
  readonly name?: string;
}

interface Made {
  readonly kind: Kind;
  readonly key: ObjectKey;
  /** The server has said that it created the object. */
  readonly isConfirmed?: boolean;
}

/** They are opened with a GET, and can do anything to a pod. */
const TUNNELS = ["exec", "attach", "portforward", "proxy"];
/** A new webhook, admission policy or APIService would get between everybody else and the API server. */
const INTERCEPTING_GROUPS = ["admissionregistration.k8s.io", "apiregistration.k8s.io"];
const OTHER_OPERATOR_WAIT_MS = 1500;
const LEAVING_TIMEOUT = "1m";

export class Guest {
  /** The host, for a client that keeps to the rules. */
  readonly cluster: Cluster;
  readonly #host: Client;
  /** What has been made outside the run's own namespaces, those namespaces included. */
  readonly #made = new Map<string, Made>();
  readonly #trespass = abortScope();

  constructor(host: Cluster) {
    this.#host = host.client;
    this.cluster = Cluster.connect(host.handle, undefined, (backend) => ({
      send: (request) => this.#send(backend, request),
      watch: (request) => backend.watch(request),
    }));
  }

  /** Aborts once the operator has been refused a write, after which no result would mean anything. */
  get signal(): AbortSignal {
    return this.#trespass.signal;
  }

  /** Call it before any fault is added to the proxy, and pass the proxy's answers to `noteAnswer`. */
  guard(proxy: FaultProxy): void {
    const refused = new WeakSet<ProxiedRequest>();
    const isGuarded = (request: ProxiedRequest): boolean =>
      TUNNELS.includes(request.subresource ?? "") || (isWriting(request) && !request.query.dryRun);
    proxy.intercept(isGuarded, async (request) => {
      const write = writeOf(request);
      const isAtHome = !write.namespace || this.#ownsNamespace(write.namespace);
      const obstacle = isAtHome ? await this.#admit(write).catch(messageOf) : "its namespace was there before the run";
      if (!obstacle) return;
      refused.add(request);
      // Events about cluster-scoped objects go to `default`, and nothing depends on them.
      if (write.kind.plural !== "events") this.#trespass.abort(refusal("The operator", write, obstacle));
    });
    proxy.reply((request) => refused.has(request), { code: 403 });
  }

  noteAnswer(request: ProxiedRequest, code: number, answer: unknown): void {
    if (isWriting(request) && !request.query.dryRun && !request.subresource)
      this.#settle(writeOf(request), code === 201 ? answer : undefined, code >= 400 && code < 500);
  }

  /** The same objects, without those of the host. */
  narrow(source: Source): Source {
    return { ...source, ignores: (object) => !this.#owns(source.kind, object) || Boolean(source.ignores?.(object)) };
  }

  /** An operator that is deployed in the cluster would repair what the one under test gets wrong. */
  async assertNoOtherOperator(samples: readonly Sample[]): Promise<void> {
    const { client } = this.cluster;
    for (const { kind, manifest } of new Map(samples.map((each) => [resourceName(each.kind), each])).values()) {
      const crd = await client.get(CustomResourceDefinition, resourceName(kind));
      if (!crd || this.#owns(CustomResourceDefinition, crd)) continue;
      const here = client.with({ namespace: await this.cluster.createNamespace() });
      // A sample that is refused is reported by its first run.
      const bait = await here.create(kind, manifest).catch(() => undefined);
      if (!bait) continue;
      const isTouched = async (): Promise<boolean> =>
        (await here.get(kind, bait))?.metadata.resourceVersion !== bait.metadata.resourceVersion;
      const isTaken = await eventually(isTouched, { timeout: OTHER_OPERATOR_WAIT_MS }).catch(() => false);
      await here.delete(kind, bait);
      if (isTaken)
        throw new UsageError(
          `Something in this cluster already reconciles ${resourceName(kind)}, and would hide the operator's bugs. Stop it, or use another cluster.`,
        );
    }
  }

  /** Deletes what was made, and warns of what could not be. Namespaces may still be terminating afterwards. */
  async leave(): Promise<void> {
    const remove = async ({ kind, key }: Made): Promise<void> => {
      if (isKind(kind, CustomResourceDefinition) && (await this.#isInUse(key)))
        throw new Error("somebody else has created resources of it");
      const isGone = async (): Promise<boolean> => {
        const wasThere = await this.#host.delete(kind, key).catch((error) => {
          if (hasCode(error, 404)) return false;
          throw error;
        });
        return !wasThere || isKind(kind, Namespace);
      };
      if (await isGone()) return;
      await eventually(isGone, { timeout: LEAVING_TIMEOUT, interval: 200 }).catch(() => {
        throw new Error("its deletion has not finished. Look at its finalizers");
      });
    };
    const removals = [...this.#made.values()].map((made) =>
      remove(made).catch((error) =>
        process.emitWarning(`verify has left ${idOf(made.kind, made.key)} behind: ${messageOf(error)}.`),
      ),
    );
    await Promise.all(removals);
    await this.cluster.stop().catch(() => {});
  }

  async #send(backend: Backend, request: ApiRequest): Promise<unknown> {
    if (!isWrite(request) || request.query?.dryRun) return backend.send(request);
    const write = { ...request, name: request.name ?? nameIn(request.body) };
    const obstacle = await this.#admit(write);
    if (obstacle && isKind(request.kind, CustomResourceDefinition)) return this.#sameCrd(backend, request);
    if (obstacle) throw refusal("verify", write, obstacle);
    try {
      const answer = await backend.send(request);
      if (creates(write) && !request.subresource) this.#settle(write, answer, false);
      return answer;
    } catch (error) {
      this.#settle(write, undefined, error instanceof ApiError && error.code < 500);
      throw error;
    }
  }

  /** A CRD that is installed is used as it is, provided that the write would not have changed its schema. */
  async #sameCrd(backend: Backend, request: ApiRequest): Promise<unknown> {
    const stored = await this.#host.get(CustomResourceDefinition, request.name ?? "");
    const wanted = await backend.send({ ...request, query: { ...request.query, dryRun: "All" } }).catch((error) => {
      if (!hasCode(error, 422)) throw error;
    });
    const shapeOf = (crd: unknown): object => ({ ...(valueAt(crd, ["spec"]) as object), conversion: undefined });
    if (isDeepStrictEqual(shapeOf(stored), shapeOf(wanted))) return stored;
    throw new UsageError(
      `The cluster has another version of the CRD ${request.name}, and verify changes nothing that was there. Install this version yourself, or use another cluster.`,
    );
  }

  /** Why the write must not be sent, if so. */
  async #admit(write: Write): Promise<string | undefined> {
    const { verb, kind, namespace, name } = write;
    if (INTERCEPTING_GROUPS.includes(kind.group)) return "that would affect the requests of others";
    if (namespace && this.#ownsNamespace(namespace)) return undefined;
    if (!name) return verb === "create" ? undefined : "that takes in objects that were there before the run";
    const key = { namespace, name };
    if (this.#made.has(idOf(kind, key))) return undefined;
    const stored = await this.#host.get(kind, key).catch((error) => {
      if (!hasCode(error, 404, 405)) throw error;
    });
    if (stored) return this.#owns(kind, stored) ? undefined : "it was there before the run";
    if (creates(write) && !this.#made.has(idOf(kind, key))) this.#made.set(idOf(kind, key), { kind, key });
    return undefined;
  }

  #settle({ kind, namespace, name = "" }: Write, created: unknown, wasRefused: boolean): void {
    const asked = idOf(kind, { namespace, name });
    if (wasRefused && !this.#made.get(asked)?.isConfirmed) this.#made.delete(asked);
    const metadata = (created as Partial<KubeObject> | undefined)?.metadata;
    if (!metadata?.uid || (name && !this.#made.has(asked)) || (namespace && this.#ownsNamespace(namespace))) return;
    const key = { namespace, name: metadata.name };
    this.#made.set(idOf(kind, key), { kind, key, isConfirmed: true });
  }

  #ownsNamespace(name: string): boolean {
    return this.#made.has(idOf(Namespace, { name }));
  }

  #owns(kind: Kind, object: KubeObject): boolean {
    // A volume is made for a claim, by a provisioner.
    const home = isKind(kind, PersistentVolume) ? (object as PersistentVolume).spec?.claimRef : object.metadata;
    return this.#ownsNamespace(home?.namespace ?? "") || this.#made.has(idOf(kind, object.metadata));
  }

  /** Deleting a CRD deletes its resources, whoever made them. */
  async #isInUse(key: ObjectKey): Promise<boolean> {
    const crd = await this.#host.get(CustomResourceDefinition, key);
    const version = crd?.spec.versions.find(({ served }) => served)?.name;
    if (!crd || !version) return false;
    const { group, names } = crd.spec;
    const kind: Kind = {
      apiVersion: `${group}/${version}`,
      group,
      version,
      kind: names.kind,
      plural: names.plural,
      scope: "Cluster",
    };
    const resources = await this.#host.list(kind).catch((error) => {
      if (hasCode(error, 404)) return [];
      throw error;
    });
    return resources.some((resource) => !this.#owns(kind, resource));
  }
}

function writeOf({ verb, path, group, resource: plural, namespace, name, body }: ProxiedRequest): Write {
  const version = path.split("/")[group ? 3 : 2] ?? "";
  const apiVersion = group ? `${group}/${version}` : version;
  const kind: Kind = { apiVersion, group, version, kind: plural, plural, scope: namespace ? "Namespaced" : "Cluster" };
  return { verb, kind, namespace, name: name ?? (verb === "create" ? nameIn(body) : undefined) };
}

function nameIn(body: unknown): string | undefined {
  return (valueAt(body, ["metadata", "name"]) as string | undefined) || undefined;
}

/** An apply, which is a patch, creates what is missing, and for some kinds so does an update. */
function creates({ verb }: Write): boolean {
  return ["create", "apply", "patch", "update"].includes(verb);
}

function isKind(kind: Kind, other: Kind): boolean {
  return resourceName(kind) === resourceName(other);
}

function idOf(kind: Kind, key: ObjectKey): string {
  return `${resourceName(kind)} ${keyOf(key)}`;
}

function refusal(who: string, { verb, kind, namespace, name = "*" }: Write, obstacle: string): UsageError {
  return new UsageError(
    `${who} was about to ${verb} ${idOf(kind, { namespace, name })}, but ${obstacle}. In an existing cluster, verify changes only what it has made. Use the local control plane for this operator.`,
  );
}
