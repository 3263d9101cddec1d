// An operator's webhooks in its process: whether and where they are served, and keeping them trusted.
import type { Registry } from "prom-client";
import { backoff } from "../base/backoff.ts";
import { type Clock, pause } from "../base/clock.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { abortScope } from "../base/signals.ts";
import { Informer } from "../cache/informer.ts";
import type { Backend } from "../client/backend.ts";
import { Client } from "../client/client.ts";
import { hasCode } from "../client/errors.ts";
import { Namespace, Secret } from "../kinds/core.ts";
import { fieldsLostWithoutConversion, isConverted } from "../resource/resource.ts";
import { hooksOf, type OperatorWebhooks, servesWebhooks } from "../webhook/admission/hooks.ts";
import { answerAdmissionReview } from "../webhook/admission/review.ts";
import { holdsCertificate, MountedCertificate } from "../webhook/certificates/mounted.ts";
import { SharedCertificate } from "../webhook/certificates/self-signed.ts";
import type { CertificateSource } from "../webhook/certificates/source.ts";
import { CONVERSION_PATH, pathOf, WEBHOOK_CERT_DIR, WEBHOOK_PORT, webhookNames } from "../webhook/configurations.ts";
import { answerConversionReview } from "../webhook/conversion/convert.ts";
import { holdsBundle, howToUnregister, isCrd, Registration, targetsOf } from "../webhook/registration.ts";
import {
  LARGEST_ADMISSION_BYTES,
  LARGEST_CONVERSION_BYTES,
  type Route,
  WebhookServer,
  type WebhookTracer,
} from "../webhook/server.ts";
import type { Flags } from "./flags.ts";

const SERVING_WEBHOOKS = "Serving webhooks";

const RELOAD_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** Within the time that the lifecycle gives each thing to close. */
const DRAIN_MS = 2000;

interface WebhookParts {
  readonly flags: Flags;
  readonly namespace: string;
  readonly inCluster: boolean;
  readonly backend: Backend;
  readonly deps: Promise<unknown>;
  readonly registry: Registry;
  readonly log: Logger;
  readonly clock: Clock;
  readonly trace?: WebhookTracer;
}

/** Undefined, after saying what follows from that, when there is nothing to serve or nobody to serve it to. */
export function webhooksFor(operator: OperatorWebhooks, parts: WebhookParts): Webhooks | undefined {
  const { flags, inCluster, log } = parts;
  if (!servesWebhooks(operator)) return undefined;
  const isReachable = inCluster || Boolean(flags.webhookUrl ?? flags.webhookBindAddress ?? flags.webhookCertDir);
  if (flags.enableWebhooks && isReachable) return new Webhooks(operator, parts);
  const instead = "Defaults and validation still run before each reconcile.";
  if (flags.enableWebhooks)
    log.warn(
      `Nothing reaches the webhooks of an operator outside the cluster. Give it --webhook-url to change that. ${instead}`,
    );
  else log.info(`Webhooks are off. ${instead}`);
  for (const resource of operator.resources) {
    for (const { version, fields } of fieldsLostWithoutConversion(resource))
      log.warn(
        `Without the conversion webhook, a ${resource.kind} written through ${version} loses ${fields.join(", ")}.`,
      );
  }
  return undefined;
}

export class Webhooks {
  /** Why they are not served yet. */
  problem: Error | undefined = new Error("The webhooks are starting.");
  /** The one that is served, as PEM. */
  certificate: string | undefined;
  readonly #operator: OperatorWebhooks;
  readonly #parts: WebhookParts;
  readonly #client: Client;
  readonly #server: WebhookServer;
  readonly #source: CertificateSource;
  /** Undefined when whoever mounts the certificate, such as cert-manager, also keeps `caBundle`. */
  readonly #registration: Registration | undefined;
  readonly #keeping = abortScope();
  #kept: Promise<void> | undefined;
  #resting = abortScope();

  constructor(operator: OperatorWebhooks, parts: WebhookParts) {
    const { flags, namespace, log, clock } = parts;
    const url = flags.webhookUrl?.origin;
    const { service, secret } = webhookNames(operator.name);
    const folder = flags.webhookCertDir ?? (!url && holdsCertificate(WEBHOOK_CERT_DIR) ? WEBHOOK_CERT_DIR : undefined);
    const client = new Client(parts.backend, { fieldManager: `${operator.name}/webhooks` });
    this.#operator = operator;
    this.#parts = parts;
    this.#client = client;
    this.#server = new WebhookServer(this.#routes(), parts.registry, log, parts.trace);
    this.#source = folder
      ? new MountedCertificate(folder, log)
      : new SharedCertificate({
          client,
          clock,
          secret: { name: secret, namespace },
          hosts: [...new Set([`${service}.${namespace}.svc`, "127.0.0.1", flags.webhookUrl?.host ?? "127.0.0.1"])],
          validForMs: flags.webhookCertValidity,
        });
    this.#registration =
      folder && !url
        ? undefined
        : new Registration(operator, { url, namespace, namespaces: flags.namespace }, client, log);
  }

  /** Resolves when the API server can call them. It waits out an outage, and throws on a mistake in the set-up. */
  async start(signal: AbortSignal): Promise<void> {
    const { flags, log } = this.#parts;
    const address = flags.webhookBindAddress ?? flags.webhookUrl ?? { host: undefined, port: WEBHOOK_PORT };
    const port = await this.#server.listen(address.host, address.port);
    await this.#untilSynced(signal, true);
    signal.throwIfAborted();
    this.problem = undefined;
    log.info(SERVING_WEBHOOKS, { port, url: flags.webhookUrl?.origin });
    if (flags.webhookUrl) {
      const mend = howToUnregister(targetsOf(this.#operator));
      log.info(
        `If this process is killed, requests that need its webhooks fail until it runs again. To remove the webhooks instead, run: ${mend}`,
      );
    }
    this.#kept = this.#keep();
  }

  /** Leaves the cluster in order, and answers the last requests. */
  async stop(): Promise<void> {
    const { webhookUrl, webhookBindAddress } = this.#parts.flags;
    const wasServing = !this.#keeping.signal.aborted && !this.problem;
    this.#keeping.abort();
    // Behind a Service, or another address, other replicas may still answer.
    const isOnlyOne = !!webhookUrl && (!webhookBindAddress || webhookBindAddress.port === webhookUrl.port);
    try {
      if (!wasServing) return;
      await Promise.all([webhookUrl && this.#leave(webhookUrl.origin, isOnlyOne), !isOnlyOne && this.#drain()]);
    } finally {
      await this.#server.close();
    }
  }

  /** Stops at once, and leaves the cluster as it is. */
  destroy(): void {
    this.#keeping.abort();
    this.#server.destroy();
  }

  async #leave(url: string, isOnlyOne: boolean): Promise<void> {
    await this.#kept;
    if (isOnlyOne) await this.#registration?.withdraw(url);
    const left = targetsOf(this.#operator).filter((target) => !isOnlyOne || isCrd(target));
    if (left.length === 0) return;
    this.#parts.log.warn(
      `The cluster still calls ${url}, and those requests fail while nothing serves there. ` +
        `Start the operator again or, at the price of fields that only conversion keeps, run: ${howToUnregister(left)}`,
    );
  }

  /** The API server keeps its connections to a pod that has left the Service, and retries no request that a close cuts. */
  #drain(): Promise<void> {
    this.#server.endKeepAlive();
    return pause(this.#parts.clock, DRAIN_MS);
  }

  #routes(): Map<string, Route> {
    const { deps, log } = this.#parts;
    const { resources } = this.#operator;
    const routes = new Map<string, Route>();
    for (const hook of hooksOf(this.#operator)) {
      for (const action of hook.default ? (["mutate", "validate"] as const) : (["validate"] as const)) {
        routes.set(pathOf(action, hook), {
          largestBytes: LARGEST_ADMISSION_BYTES,
          answer: (review, signal) =>
            answerAdmissionReview(action, hook, { deps, log, client: this.#client }, review, signal),
        });
      }
    }
    if (resources.some(isConverted))
      routes.set(CONVERSION_PATH, {
        largestBytes: LARGEST_CONVERSION_BYTES,
        answer: (review) => answerConversionReview(resources, review),
      });
    return routes;
  }

  /** Watches only wake it. What it acts on is read live, in the order that `#sync` needs. */
  async #keep(): Promise<void> {
    const { flags, namespace, backend, clock } = this.#parts;
    const { signal } = this.#keeping;
    const isShared = this.#source instanceof SharedCertificate;
    const watched = [
      ...(this.#registration ? targetsOf(this.#operator) : []),
      ...(isShared ? [{ kind: Secret, name: webhookNames(this.#operator.name).secret, namespace }] : []),
    ];
    for (const { name, ...selection } of watched) {
      const informer = new Informer(
        backend,
        { ...selection, fields: { "metadata.name": name }, metadataOnly: true },
        clock,
      );
      informer.onChange(() => this.#resting.abort());
      void informer.run(signal);
    }
    const restMs = isShared ? Math.min(flags.webhookCertValidity / 20, LONGEST_PAUSE_MS) : RELOAD_MS;
    while (!signal.aborted) {
      this.#resting = abortScope(signal);
      await this.#untilSynced(signal, false);
      await pause(clock, restMs, this.#resting.signal);
      this.#resting.release();
    }
  }

  async #untilSynced(signal: AbortSignal, isStarting: boolean): Promise<void> {
    const { log, clock } = this.#parts;
    let complaint = "";
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        return await this.#sync();
      } catch (error) {
        if (isStarting && error instanceof UsageError) throw error;
        const message = `Cannot keep the webhooks' certificate and registration: ${messageOf(error)}`;
        if (isStarting) this.problem = new Error(message);
        // A conflict only means that another replica was quicker.
        if (message !== complaint && !hasCode(error, 409) && !signal.aborted) log.warn(message);
        complaint = message;
        await pause(clock, backoff(failures, 20, 5000), signal);
      }
    }
  }

  /** The targets are read before the Secret and written conditionally, so an older bundle never replaces a newer. */
  async #sync(): Promise<void> {
    const found = (await this.#registration?.read()) ?? [];
    const current = (): ReturnType<CertificateSource["current"]> =>
      this.#source.current((wanted) => found.every((target) => holdsBundle(target, wanted)));
    const { serving, bundle } = await current().catch((error) => this.#createNamespaceAfter(error).then(current));
    this.#server.use(serving);
    this.certificate = serving.cert;
    await this.#registration?.publish(found, bundle);
  }

  /** A developer's cluster may hold only the CRDs. */
  async #createNamespaceAfter(error: unknown): Promise<void> {
    const { flags, namespace } = this.#parts;
    if (!flags.webhookUrl || !hasCode(error, 404)) throw error;
    await this.#client.create(Namespace, { metadata: { name: namespace } });
  }
}
