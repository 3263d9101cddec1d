import { MultiMap } from "../base/multi-map.ts";
import { ABANDON_ANNOTATION } from "./children/cluster-list.ts";
import type { Connection, OtherClusters } from "./environment.ts";
import { WaitError } from "./outcome.ts";
import type { Run, Visit } from "./run.ts";
import type { WatchedCluster } from "./watched-cluster.ts";

/** One controller's views of other clusters, opened on first use. */
export class RemoteClusters {
  readonly #directory: OtherClusters | undefined;
  readonly #watch: (connection: Connection) => WatchedCluster;
  readonly #wake: (resource: string, cause: string) => void;
  readonly #watched = new WeakMap<Connection, { cluster: WatchedCluster; synced: boolean }>();
  readonly #users = new MultiMap<string, { readonly resource: string }>();

  constructor(
    directory: OtherClusters | undefined,
    watch: (connection: Connection) => WatchedCluster,
    wake: (resource: string, cause: string) => void,
  ) {
    this.#directory = directory;
    this.#watch = watch;
    this.#wake = wake;
    directory?.onChange((name) => this.#wakeUsers(name));
  }

  /** Never waits for the cluster: the resource does, and is woken when that is worth it. */
  async visit(run: Run, name: string): Promise<Visit> {
    const { definition } = run.shared;
    if (!definition.otherClusters || !this.#directory) {
      throw new TypeError(`Controller "${definition.name}" needs otherClusters: true to use ctx.cluster.`);
    }
    const user = { resource: run.key };
    this.#users.add(name, user);
    run.memory.read(() => this.#users.delete(name, user));
    const connection = this.#directory.connect(name, run.resource.metadata.namespace);
    const { cluster, synced } = this.#open(connection);
    const { problem } = connection.caches;
    if (problem) {
      const wayOut = `To leave its children there behind, set the annotation ${ABANDON_ANNOTATION}=${name}.`;
      throw new WaitError("ClusterUnreachable", `Cluster ${name} cannot be used: ${problem.message} ${wayOut}`);
    }
    if (!synced) throw new WaitError("ClusterConnecting", `Connecting to cluster ${name}.`);
    // A cluster that has just gone silent would else tie up every worker until its requests time out.
    run.yieldSlot();
    return run.visit(cluster);
  }

  #open(connection: Connection): { cluster: WatchedCluster; synced: boolean } {
    const known = this.#watched.get(connection);
    if (known) return known;
    const opened = { cluster: this.#watch(connection), synced: false };
    this.#watched.set(connection, opened);
    connection.caches.start().then(
      () => {
        opened.synced = true;
        this.#wakeUsers(connection.name);
      },
      // Closed before it synced; the directory has said so.
      () => {},
    );
    return opened;
  }

  #wakeUsers(name: string): void {
    for (const { resource } of this.#users.get(name)) this.#wake(resource, `cluster ${name} changed`);
  }
}
