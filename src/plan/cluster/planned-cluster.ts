// A cluster as the code sees it in a plan: what is stored, under what the plan has written.
import { messageOf } from "../../base/errors.ts";
import { valueAt } from "../../base/json.ts";
import { type ApiRequest, type Backend, isWrite, type WatchEvent } from "../../client/backend.ts";
import { listPages, type Page } from "../../client/client.ts";
import { describeRequest } from "../../client/errors.ts";
import type { LogQuery, PodAccess } from "../../client/pods/access.ts";
import { isSecret } from "../../object/kind.ts";
import { type KubeObject, keyOf, type ObjectKey } from "../../object/metadata.ts";
import { notFound } from "../../testing/memory/refusals.ts";
import type { Secrets } from "../report/secrets.ts";
import { currentStep, NotInPlan, refuse, type Step } from "../trail.ts";
import type { DryRunBackend } from "./dry-run-backend.ts";
import { asAsked, Overlay } from "./overlay.ts";
import { Stored, type Upgrade } from "./stored.ts";
import { isInconclusive, write } from "./writes.ts";

/** Others, such as `proxy`, reach into a pod even when they are only read. */
const READ_SUBRESOURCES = ["status", "scale", "log"];
/** A review is created, but only asks a question. */
const REVIEW_GROUPS = ["authentication.k8s.io", "authorization.k8s.io"];

export class PlannedCluster implements Backend, PodAccess {
  readonly stored: Stored;
  readonly overlay: Overlay;
  readonly #real: DryRunBackend;
  readonly #secrets: Secrets;

  constructor(name: string, real: DryRunBackend, upgrade: Upgrade, secrets: Secrets) {
    this.overlay = new Overlay(name);
    this.stored = new Stored(real, upgrade, secrets, this.overlay);
    this.#real = real;
    this.#secrets = secrets;
  }

  portForward(pod: ObjectKey, port: number): Promise<never> {
    return Promise.reject(refuse(`connect to port ${port} of pod ${keyOf(pod)}`));
  }

  exec(pod: ObjectKey): Promise<never> {
    return Promise.reject(refuse(`run a command in pod ${keyOf(pod)}`));
  }

  logs(pod: ObjectKey, query: LogQuery, signal: AbortSignal): Promise<AsyncIterable<string>> {
    return this.#doubting(currentStep(), { signal }, this.#real.logs(pod, query, signal));
  }

  close(): void {
    this.#real.close();
  }

  send(request: ApiRequest): Promise<unknown> {
    const step = currentStep();
    if (!isWrite(request)) return this.#doubting(step, request, this.#read(request));
    const written = this.#doubting(step, request, this.#write(step, request));
    step.writes.push(written);
    return written;
  }

  async watch(request: ApiRequest): Promise<AsyncIterable<WatchEvent>> {
    const isOurVersion = String(request.query?.resourceVersion).length === this.overlay.version.length;
    if (isOurVersion) return this.overlay.watch(request);
    return this.#seen(request, await this.#doubting(currentStep(), request, this.#real.watch(request)));
  }

  async *#seen({ kind }: ApiRequest, events: AsyncIterable<WatchEvent>): AsyncGenerator<WatchEvent> {
    for await (const { type, object } of events) yield { type, object: this.stored.seen(kind, object) };
  }

  async #read(request: ApiRequest): Promise<unknown> {
    const { kind, name = "", namespace, subresource, path } = request;
    if (subresource && !READ_SUBRESOURCES.includes(subresource)) throw refuse(describeRequest(request));
    if (path || (subresource && subresource !== "status")) return this.stored.send(request);
    if (request.verb === "list") return this.#list(request);
    const slot = this.overlay.changed(kind, { name, namespace });
    const object = slot ? slot.now && asAsked(request, slot.now) : await this.stored.get(request, { name, namespace });
    if (!object) throw notFound(request);
    return object;
  }

  async #list(request: ApiRequest): Promise<Page> {
    const { kind, keep = (item): KubeObject => item } = request;
    const unlessChanged = (item: KubeObject): KubeObject | undefined =>
      this.overlay.changed(kind, item.metadata) ? undefined : keep(item);
    const page = await this.stored.list({ ...request, keep: unlessChanged });
    const next = page.metadata.continue;
    const planned = next ? [] : this.overlay.matching(request).flatMap((object) => keep(object) ?? []);
    // The version of an unfinished list may be handed back to the real server.
    const metadata = next ? page.metadata : { resourceVersion: this.overlay.version };
    return { metadata, items: [...page.items, ...planned] };
  }

  async #write(step: Step, request: ApiRequest): Promise<unknown> {
    const { kind, verb, subresource, body } = request;
    if (step.cut) throw step.cut;
    if (request.path) throw refuse(`write to ${request.path}`);
    if (kind.kind === "Event" && ["", "events.k8s.io"].includes(kind.group)) return body;
    if (REVIEW_GROUPS.includes(kind.group)) return this.stored.send(request);
    if (isSecret(kind)) this.#secrets.learn(body);
    if (verb === "deletecollection") return this.#deleteEach(step, request);
    if (subresource === "scale") return this.#scale(step, request);
    if (subresource && subresource !== "status" && subresource !== "eviction") throw refuse(describeRequest(request));
    return write(this, step, request);
  }

  async #deleteEach(step: Step, request: ApiRequest): Promise<unknown> {
    const items: KubeObject[] = [];
    for await (const page of listPages(this, { ...request, verb: "list", body: undefined })) items.push(...page.items);
    for (const { metadata } of items)
      await write(this, step, {
        ...request,
        verb: "delete",
        name: metadata.name,
        namespace: metadata.namespace,
        query: {},
      });
    return { items };
  }

  /** Only Kubernetes' own workloads are known to keep their number in `spec.replicas`. */
  async #scale(step: Step, request: ApiRequest): Promise<unknown> {
    const replicas = valueAt(request.body, ["spec", "replicas"]);
    if (request.kind.group !== "apps" || replicas === undefined) throw refuse(describeRequest(request));
    const { fieldManager, dryRun } = request.query ?? {};
    const patch = { verb: "patch", patchType: "merge", subresource: undefined, body: { spec: { replicas } } } as const;
    const { metadata } = (await write(this, step, {
      ...request,
      ...patch,
      query: { fieldManager, dryRun },
    })) as KubeObject;
    return { apiVersion: "autoscaling/v1", kind: "Scale", metadata, spec: { replicas } };
  }

  /** The code may catch such a failure, and carry on as the real operator would not. */
  async #doubting<T>(step: Step, request: Pick<ApiRequest, "signal" | "impersonate">, reply: Promise<T>): Promise<T> {
    try {
      return await reply;
    } catch (error) {
      if (isInconclusive(error, request, this.overlay) && !(error instanceof NotInPlan) && !request.signal?.aborted)
        step.cutShort(`The plan got no answer that would hold for the operator. ${ownAdviceRemoved(messageOf(error))}`);
      throw error;
    }
  }
}

/** The advice on RBAC is for the operator's role, and it is the plan's user that lacks a rule. */
export function ownAdviceRemoved(message: string): string {
  return message.replace(/ In an operator, declare the kind.*$/s, "");
}
