import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { UsageError } from "../base/errors.ts";
import type { Backend } from "../client/backend.ts";
import { Client } from "../client/client.ts";
import { hasCode } from "../client/errors.ts";
import { HttpBackend } from "../client/http/http-backend.ts";
import { loadClusterConfig } from "../client/kubeconfig/kubeconfig.ts";
import { Namespace, ServiceAccount } from "../kinds/core.ts";
import { type AuditEntry, AuditLog } from "./control-plane/audit-log.ts";
import { type CrdSource, installCrds } from "./control-plane/crds.ts";
import { readKubeconfig, writeKubeconfig } from "./control-plane/credentials.ts";
import { FILES } from "./control-plane/flags.ts";
import { installLateCrds } from "./control-plane/late-crds.ts";
import type { LocalCluster } from "./control-plane/local-cluster.ts";
import { run } from "./control-plane/run.ts";
import { SimulatedNode } from "./simulated-node/rules.ts";

/** Plain data with which another process attaches to a cluster. It holds paths, and no credentials. */
export interface ClusterHandle {
  readonly kubeconfig: string;
  readonly kubectl: string;
  readonly folder: string;
  readonly existing: boolean;
  readonly audit: boolean;
  readonly node: boolean;
  /** Whether garbage collection, rollouts and scheduling are simulated. */
  readonly simulatedControllers?: boolean;
}

/** What `stop` ends beside the connection. An attached cluster has none. */
type Owned = LocalCluster | Pick<LocalCluster, "stop">;

/** Stands between the cluster's client and the server. */
type Wrap = (backend: Backend) => Backend;

const TOKEN_SECONDS = 24 * 3600;

/** A Kubernetes cluster for tests, from `startCluster` or `attachCluster`. */
export class Cluster implements AsyncDisposable {
  /** An administrator's client, whose namespace is `default`. */
  readonly client: Client;
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  /** The API server's URL. */
  readonly server: string;
  /** Pass it to `attachCluster` in another process. */
  readonly handle: ClusterHandle;
  readonly #backend: HttpBackend;
  readonly #owned: Owned | undefined;
  readonly #audit: AuditLog;
  readonly #namespaces: string[] = [];
  #stopping: Promise<void> | undefined;

  private constructor(
    handle: ClusterHandle,
    server: string,
    backend: HttpBackend,
    owned: Owned | undefined,
    wrap: Wrap,
  ) {
    this.handle = handle;
    this.kubeconfig = handle.kubeconfig;
    this.server = server;
    this.client = new Client(wrap(backend), { namespace: "default" });
    this.#backend = backend;
    this.#owned = owned;
    this.#audit = new AuditLog(join(handle.folder, FILES.auditLog));
  }

  /** @internal */
  static connect(handle: ClusterHandle, owned?: Owned, wrap: Wrap = (backend): Backend => backend): Cluster {
    const config = loadClusterConfig({ kubeconfig: handle.kubeconfig });
    return new Cluster(handle, config.server, new HttpBackend(config), owned, wrap);
  }

  /** The simulated node, which fails or holds pods on request. */
  get node(): SimulatedNode {
    if (this.handle.node) return new SimulatedNode(this.client);
    throw new UsageError("This cluster has no simulated node. It needs a local cluster with controllers.");
  }

  /** Runs kubectl as the administrator. Resolves to its stdout, or rejects with its stderr. */
  kubectl(args: readonly string[], { input }: { readonly input?: string } = {}): Promise<string> {
    const { kubectl, kubeconfig, folder, existing } = this.handle;
    // Only an existing cluster's credential plugin has a use for the environment.
    const inherited = existing ? process.env : { PATH: process.env.PATH, HOME: folder };
    const env = { ...inherited, KUBECONFIG: kubeconfig, KUBECACHEDIR: join(folder, "kubectl-cache"), KUBERC: "off" };
    return run(kubectl, args, { input, env });
  }

  /** Installs resources or CRDs, and waits until they are served. Prefer `crds` at the start where you can. */
  install(...crds: readonly CrdSource[]): Promise<void> {
    const { existing, folder } = this.handle;
    return existing ? installCrds(this.client, crds) : installLateCrds(this.client, folder, crds);
  }

  /** Creates a namespace that can take pods at once, and returns its unique name. */
  async createNamespace(): Promise<string> {
    const { name } = (await this.client.create(Namespace, { metadata: { generateName: "test-" } })).metadata;
    this.#namespaces.push(name);
    await this.client.create(ServiceAccount, { metadata: { namespace: name, name: "default" } }).catch((error) => {
      if (!hasCode(error, 409)) throw error;
    });
    return name;
  }

  /** The path of a kubeconfig with a real token of a ServiceAccount, which must exist. */
  async kubeconfigFor(account: { readonly namespace: string; readonly serviceAccount: string }): Promise<string> {
    const { namespace, serviceAccount: name } = account;
    const spec = { expirationSeconds: TOKEN_SECONDS };
    const body = { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", spec };
    const [{ status }, own] = await Promise.all([
      this.client.subresource<{ status: { token: string } }>(ServiceAccount, { namespace, name }, "token", { body }),
      readKubeconfig(this.kubeconfig),
    ]);
    const path = join(this.handle.folder, `${randomUUID()}.kubeconfig`);
    await writeKubeconfig(path, own.cluster, status.token, namespace);
    return path;
  }

  /** Every request answered so far, except the control plane's own reads. It needs `audit: true`. */
  async auditLog(): Promise<AuditEntry[]> {
    if (!this.handle.audit) throw new UsageError("There is no audit log. Start a local cluster with `audit: true`.");
    return this.#audit.entries();
  }

  /** Kills the API server, as a crash would. What it stored is kept. */
  async stopApiServer(): Promise<void> {
    await this.#local().stopApiServer();
  }

  /** Starts the API server again on the same port, and waits until it is ready. */
  async startApiServer(): Promise<void> {
    await this.#local().startApiServer();
  }

  /** Ends what this object started. In an existing cluster it deletes only the namespaces that it created. */
  stop(): Promise<void> {
    this.#stopping ??= this.#stop();
    return this.#stopping;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #stop(): Promise<void> {
    try {
      if (this.handle.existing) await Promise.all(this.#namespaces.map((name) => this.client.delete(Namespace, name)));
    } finally {
      this.#backend.close();
      await this.#owned?.stop();
    }
  }

  #local(): LocalCluster {
    if (this.#owned && "stopApiServer" in this.#owned) return this.#owned;
    throw new UsageError("Only the test that started a local cluster can stop and start its API server.");
  }
}
