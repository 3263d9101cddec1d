// What one lane's proxy shows of the operator: what it writes, what it has made, and what it is refused.
import { valueAt } from "../../base/json.ts";
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { isWriting, type ProxiedRequest } from "../../testing/fault-proxy/requests.ts";

export interface TrafficListener {
  /** `kind` is absent if the answer does not tell it. */
  onWrite(namespace: string | undefined, kind?: Kind): void;
  onLease(lease: ObjectKey): void;
  /** Whether the object had this version before that time. */
  wasAt(object: KubeObject, time: number): boolean;
}

export interface Refusal {
  readonly at: number;
  readonly message: string;
}

const inVain = new WeakSet<ProxiedRequest>();

export class Traffic {
  /** What it has created in this trial, by `identityOf`. */
  readonly made = new Set<string>();
  /** What it created before there was any resource, and so for itself. */
  readonly own = new Set<string>();
  /** By request: those that the server refused as invalid or forbidden, and has not taken since. */
  readonly refusals = new Map<string, Refusal>();
  /** By kind: the server's reason, once for each list or watch that it refused. */
  readonly refusedLists = new Map<string, string[]>();
  /** What it has written in this trial, Events too, as the server stored it. */
  readonly written: KubeObject[] = [];
  changedAt = 0;
  readonly #listener: TrafficListener;

  constructor(listener: TrafficListener) {
    this.#listener = listener;
  }

  note(request: ProxiedRequest, code: number, answer: unknown): void {
    if (code >= 400) this.#noteRefusal(request, code, String(valueAt(answer, ["message"]) ?? code));
    else this.#noteWrite(request, code, valueAt(answer, ["metadata", "uid"]) ? (answer as KubeObject) : undefined);
  }

  #noteWrite(request: ProxiedRequest, code: number, object: KubeObject | undefined): void {
    if (object && request.resource === "leases") this.#listener.onLease(object.metadata);
    if (object && isStoring(request)) this.written.push(object);
    if (!isStoring(request) || request.resource === "events") return;
    this.refusals.delete(nameOfRequest(request));
    if (object && this.#listener.wasAt(object, request.startedAt - performance.timeOrigin)) inVain.add(request);
    else this.changedAt = performance.now();
    const isWhole = object && (request.subresource ?? "status") === "status" && request.verb !== "delete";
    if (isWhole && code === 201) this.made.add(identityOf(object));
    this.#listener.onWrite(request.namespace, isWhole ? kindOf(request, object) : undefined);
  }

  #noteRefusal(request: ProxiedRequest, code: number, message: string): void {
    const { verb, resource, group } = request;
    if (resource === "" || resource === "events") return;
    if ((verb === "list" || verb === "watch") && (code === 403 || code === 404)) {
      const name = group ? `${resource}.${group}` : resource;
      const reason = code === 403 ? message : `The cluster does not serve ${name}. Give its CRD with --crds.`;
      this.refusedLists.set(`${verb} ${name}`, [...(this.refusedLists.get(`${verb} ${name}`) ?? []), reason]);
    }
    if (code === 403 || (isWriting(request) && (code === 400 || code === 422)))
      this.refusals.set(nameOfRequest(request), { at: performance.now(), message });
  }
}

function kindOf({ group, resource: plural }: ProxiedRequest, { apiVersion, kind, metadata }: KubeObject): Kind {
  const version = apiVersion.slice(apiVersion.indexOf("/") + 1);
  return { apiVersion, kind, group, version, plural, scope: metadata.namespace ? "Namespaced" : "Cluster" };
}

export function identityOf({ kind, metadata }: { kind: string; metadata: ObjectKey }): string {
  return `${kind} ${keyOf(metadata)}`;
}

/** A request to store something. Tokens, reviews and port-forwards are sent like writes, and are none. */
export function isStoring(request: ProxiedRequest): boolean {
  const { subresource = "status", resource } = request;
  const stores = ["status", "scale", "eviction"].includes(subresource) && !resource.endsWith("reviews");
  return isWriting(request) && stores && resource !== "leases" && !request.query.dryRun;
}

/** A write that the server took, that is more than an Event, and that is not known to have changed nothing. */
export function isChange(request: ProxiedRequest): boolean {
  const isTaken = request.code !== undefined && request.code < 300;
  return isStoring(request) && request.resource !== "events" && isTaken && !inVain.has(request);
}

/** `apply deployments/shop`, `patch sites/shop/status`. */
export function nameOfRequest({ verb, resource, name, subresource }: ProxiedRequest): string {
  return `${verb} ${[resource, name, subresource].filter(Boolean).join("/")}`;
}
