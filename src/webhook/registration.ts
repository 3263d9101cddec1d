// The objects in the cluster that point at this operator's webhooks: its configurations, and CRDs that need conversion.
import { hash } from "node:crypto";
import { UsageError } from "../base/errors.ts";
import { canonicalJson } from "../base/json.ts";
import type { Logger } from "../base/logger.ts";
import type { Client } from "../client/client.ts";
import { MutatingWebhookConfiguration, ValidatingWebhookConfiguration } from "../kinds/admission.ts";
import { CustomResourceDefinition } from "../kinds/apiextensions.ts";
import { type Kind, resourceName } from "../object/kind.ts";
import type { KubeObject } from "../object/metadata.ts";
import { isConverted } from "../resource/resource.ts";
import type { OperatorWebhooks } from "./admission/hooks.ts";
import {
  type ClientConfig,
  type Configuration,
  configurationsFor,
  conversionAt,
  type Endpoint,
  type Entry,
  webhookNames,
} from "./configurations.ts";

export const NO_CONVERSION = { spec: { conversion: { strategy: "None", webhook: null } } } as const;
const REGISTERED = "trimtab.dev/registration";

interface Target {
  readonly kind: Kind;
  readonly name: string;
}

/** A target as it was just read. */
export interface Found extends Target {
  readonly stored: KubeObject | undefined;
  /** Each way in which it reaches a webhook, by JSON pointer. */
  readonly configs: ReadonlyMap<string, ClientConfig>;
}

/** Both configurations, even one that is not needed: an earlier version may have left it behind. */
export function targetsOf({ name, resources }: OperatorWebhooks): Target[] {
  const { mutating, validating } = webhookNames(name);
  return [
    { kind: MutatingWebhookConfiguration, name: mutating },
    { kind: ValidatingWebhookConfiguration, name: validating },
    ...resources.filter(isConverted).map((each) => ({ kind: CustomResourceDefinition, name: resourceName(each) })),
  ];
}

export function findTargets(client: Client, operator: OperatorWebhooks): Promise<Found[]> {
  return Promise.all(
    targetsOf(operator).map(async (target) => {
      const stored = await client.get(target.kind, target.name);
      return { ...target, stored, configs: configsOf(stored) };
    }),
  );
}

export function isCrd({ kind }: Target): boolean {
  return kind === CustomResourceDefinition;
}

export function pointsAt({ configs }: Found, url: string): boolean {
  return [...configs.values()].some((config) => config.url?.startsWith(`${url}/`));
}

export function holdsBundle({ configs }: Found, bundle: string): boolean {
  return [...configs.values()].every(({ caBundle }) => caBundle === encoded(bundle));
}

/** The commands that leave these targets pointing at nothing. */
export function howToUnregister(targets: readonly Target[]): string {
  return targets
    .map((target) =>
      isCrd(target)
        ? `kubectl patch crd ${target.name} --type=merge -p '${JSON.stringify(NO_CONVERSION)}'`
        : `kubectl delete --ignore-not-found ${target.kind.kind.toLowerCase()} ${target.name}`,
    )
    .join("; ");
}

/** Keeps the targets trusting a bundle and, given a URL, pointing at it. Every write is conditional on what was read. */
export class Registration {
  readonly #operator: OperatorWebhooks;
  readonly #endpoint: Endpoint;
  readonly #client: Client;
  readonly #log: Logger;
  readonly #configurations: readonly Configuration[];
  #hasRegistered = false;

  constructor(operator: OperatorWebhooks, endpoint: Endpoint, client: Client, log: Logger) {
    this.#operator = operator;
    this.#endpoint = endpoint;
    this.#client = client;
    this.#log = log;
    this.#configurations = configurationsFor(operator, endpoint);
  }

  /** Throws if registering a URL would take the webhooks from a deployed install. */
  async read(): Promise<Found[]> {
    const found = await findTargets(this.#client, this.#operator);
    const deployed = found.filter(({ configs }) => [...configs.values()].some(({ service }) => service));
    if (!this.#endpoint.url || deployed.length === 0) return found;
    throw new UsageError(
      `The webhooks of ${this.#operator.name} are registered to a deployed install, and --webhook-url would take them from it. ` +
        `Leave the flag out or, if that install is not in use, run: ${howToUnregister(deployed)}`,
    );
  }

  async publish(found: readonly Found[], bundle: string): Promise<void> {
    const { url } = this.#endpoint;
    const wanted = found.filter((target) => (isCrd(target) ? target.stored : this.#configurationOf(target)));
    const isElsewhere = (target: Found): boolean => target.configs.size > 0 && !pointsAt(target, url ?? "");
    // The process that started last has them, or two would take turns for ever. When it leaves, they are free.
    const isTaken = this.#hasRegistered && wanted.some(isElsewhere) && wanted.every(({ configs }) => configs.size > 0);
    if (url && !isTaken && found.some(isElsewhere)) this.#log.warn("Taking the webhooks over from another URL");
    await Promise.all(
      found.map((target) => (url && !isTaken ? this.#register(target, url, bundle) : this.#trust(target, bundle))),
    );
    this.#hasRegistered = true;
  }

  /** Removes admission that points at our URL. Conversion stays: without it the API server would drop fields in silence. */
  async withdraw(url: string): Promise<void> {
    for (const target of await findTargets(this.#client, this.#operator)) {
      if (!isCrd(target) && pointsAt(target, url)) await this.#delete(target);
    }
  }

  async #trust(target: Found, bundle: string): Promise<void> {
    if (holdsBundle(target, bundle)) return;
    await this.#client.patch(target.kind, target.name, [
      { op: "replace", path: "/metadata/resourceVersion", value: target.stored?.metadata.resourceVersion },
      ...[...target.configs.keys()].map((path) => ({
        op: "add" as const,
        path: `${path}/caBundle`,
        value: encoded(bundle),
      })),
    ]);
  }

  async #register(target: Found, url: string, bundle: string): Promise<void> {
    const { kind, name, stored } = target;
    const resourceVersion = stored?.metadata.resourceVersion;
    const isCurrent = pointsAt(target, url) && holdsBundle(target, bundle);
    if (isCrd(target)) {
      const conversion = conversionAt(this.#operator.name, this.#endpoint, encoded(bundle));
      if (stored && !isCurrent)
        await this.#client.patch(CustomResourceDefinition, name, {
          metadata: { resourceVersion },
          spec: { conversion },
        });
      return;
    }
    const configuration = this.#configurationOf(target)?.object;
    if (!configuration) return stored && this.#delete(target);
    const fingerprint = hash("sha256", canonicalJson(configuration));
    const isOurs = stored?.metadata.annotations?.[REGISTERED] === fingerprint;
    // A replica at the same URL with other settings is left alone, as one at another URL is.
    if (pointsAt(target, url) && (isOurs || this.#hasRegistered)) return this.#trust(target, bundle);
    const metadata = {
      ...configuration.metadata,
      annotations: { ...configuration.metadata.annotations, [REGISTERED]: fingerprint },
      resourceVersion: resourceVersion ?? "1",
    };
    const webhooks = configuration.webhooks.map((entry) => ({
      ...entry,
      clientConfig: { ...entry.clientConfig, caBundle: encoded(bundle) },
    }));
    // Only an apply can create under RBAC that is limited by name, and only a patch drops entries that others own.
    const body = { metadata, webhooks };
    await (stored ? this.#client.patch(kind, name, body) : this.#client.apply(kind, body));
  }

  async #delete({ kind, name, stored }: Found): Promise<void> {
    await this.#client.delete(kind, name, { resourceVersion: stored?.metadata.resourceVersion });
  }

  #configurationOf({ kind }: Target): Configuration | undefined {
    return this.#configurations.find((configuration) => configuration.kind === kind);
  }
}

function configsOf(stored: KubeObject | undefined): Map<string, ClientConfig> {
  const conversion = (stored as CustomResourceDefinition | undefined)?.spec?.conversion?.webhook?.clientConfig;
  if (conversion) return new Map([["/spec/conversion/webhook/clientConfig", conversion]]);
  const entries = (stored as { webhooks?: Entry[] } | undefined)?.webhooks ?? [];
  return new Map(entries.map(({ clientConfig }, index) => [`/webhooks/${index}/clientConfig`, clientConfig]));
}

function encoded(bundle: string): string {
  return Buffer.from(bundle).toString("base64");
}
