import type { Clock } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { Semaphore } from "../base/semaphore.ts";
import { abortScope } from "../base/signals.ts";
import { Caches } from "../cache/caches.ts";
import type { Informer } from "../cache/informer.ts";
import type { Backend } from "../client/backend.ts";
import { HttpBackend, type HttpBackendOptions } from "../client/http/http-backend.ts";
import type { ClusterConfig } from "../client/kubeconfig/cluster-config.ts";
import { parseUntrustedKubeconfig } from "../client/kubeconfig/kubeconfig.ts";
import type { PodAccess } from "../client/pods/access.ts";
import type { Connection, OtherClusters } from "../controller/environment.ts";
import { WaitError } from "../controller/outcome.ts";
import { Secret } from "../kinds/core.ts";
import { keyOf } from "../object/metadata.ts";
import { requirementsOf } from "../object/selector.ts";
import { parseClusterDomain } from "./cluster-domain.ts";

/** Marks the Secrets that describe clusters, so that the operator holds no other in memory. */
const CLUSTER_LABEL = "trimtab.dev/cluster";
const REQUESTS_AT_ONCE = 32;
const REQUEST_TIMEOUT_MS = 15_000;

interface DirectoryOptions {
  readonly home: Caches;
  readonly namespace: string;
  readonly http: HttpBackendOptions;
  readonly log: Logger;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** Takes the place of a plain connection. */
  readonly open?: (
    name: string,
    config: ClusterConfig,
    http: HttpBackendOptions,
  ) => Backend & PodAccess & { close(): void };
}

/** The other clusters, each a Secret in the operator's namespace with `kubeconfig`, `namespaces` and maybe `domain`. */
export class ClusterDirectory implements OtherClusters {
  readonly #options: DirectoryOptions;
  readonly #secrets: Informer;
  readonly #open = new Map<string, Connection & { close(): void }>();
  readonly #listeners: ((name: string) => void)[] = [];

  constructor(options: DirectoryOptions) {
    this.#options = options;
    this.#secrets = options.home.informer({
      kind: Secret,
      namespace: options.namespace,
      labels: requirementsOf(CLUSTER_LABEL),
    });
    this.#secrets.onChange((change) => {
      const [previous, current] = [change.previous, change.current] as (Secret | undefined)[];
      const { name } = ((current ?? previous) as Secret).metadata;
      if (["kubeconfig", "domain"].some((key) => previous?.data?.[key] !== current?.data?.[key])) {
        this.#open.get(name)?.close();
        this.#open.delete(name);
      }
      this.#announce(name);
    });
  }

  onChange(listener: (name: string) => void): void {
    this.#listeners.push(listener);
  }

  connect(name: string, namespace: string | undefined): Connection {
    const key = keyOf({ namespace: this.#options.namespace, name });
    const secret = this.#secrets.store.get(key) as Secret | undefined;
    if (!secret) {
      throw new WaitError(
        "ClusterUnknown",
        `There is no cluster "${name}": no Secret ${key} has the label ${CLUSTER_LABEL}.`,
      );
    }
    const allowed: readonly string[] = textOf(secret, "namespaces").match(/[^,\s]+/g) ?? [];
    if (!allowed.includes("*") && !allowed.includes(namespace ?? "*")) {
      const who = namespace ? `Namespace ${namespace}` : "A cluster-scoped resource";
      throw new WaitError(
        "ClusterNotAllowed",
        `${who} may not use cluster ${name}. Add ${namespace ?? "*"} to "namespaces" in Secret ${key}.`,
      );
    }
    try {
      return this.#open.get(name) ?? this.#dial(secret);
    } catch (error) {
      throw new WaitError("ClusterMisconfigured", messageOf(error));
    }
  }

  #dial(secret: Secret): Connection {
    const { name } = secret.metadata;
    const domain = domainIn(secret);
    const source = `"kubeconfig" in Secret ${keyOf(secret.metadata)}`;
    const { http, clock, signal } = this.#options;
    const log = this.#options.log.child({ cluster: name });
    const config = parseUntrustedKubeconfig(textOf(secret, "kubeconfig"), source);
    const settings = { ...http, log, requestTimeoutMs: REQUEST_TIMEOUT_MS };
    const inner = this.#options.open?.(name, config, settings) ?? new HttpBackend(config, settings);
    // Runs give up their worker's place while they are here, so this is what bounds them.
    const turns = new Semaphore(REQUESTS_AT_ONCE);
    const backend: Backend = {
      send: (request) => turns.run(() => inner.send(request)),
      watch: (request) => inner.watch(request),
    };
    const open = abortScope(signal);
    open.signal.addEventListener("abort", () => inner.close());
    const caches = new Caches(backend, log, clock, open.signal);
    caches.health.onChange(() => this.#announce(name));
    const connection = {
      name,
      backend,
      caches,
      pods: inner,
      domain,
      close: (): void => open.abort(new Error("Its Secret has changed.")),
    };
    this.#open.set(name, connection);
    return connection;
  }

  #announce(name: string): void {
    for (const listener of this.#listeners) listener(name);
  }
}

function domainIn(secret: Secret): string | undefined {
  try {
    return secret.data?.domain === undefined ? undefined : parseClusterDomain(textOf(secret, "domain"));
  } catch (error) {
    throw new Error(`"domain" in Secret ${keyOf(secret.metadata)}: ${messageOf(error)}`);
  }
}

function textOf({ data }: Secret, key: string): string {
  return new TextDecoder().decode(Buffer.from(data?.[key] ?? "", "base64"));
}
