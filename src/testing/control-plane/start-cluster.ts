import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { Cluster, type ClusterHandle } from "../cluster.ts";
import { type Binaries, findBinaries } from "./binaries.ts";
import { type CrdSource, installCrds } from "./crds.ts";
import { type Controllers, startLocalCluster } from "./local-cluster.ts";
import { run } from "./run.ts";
import { tetheredFolder } from "./tether.ts";

/** What `startCluster` takes. */
export interface ClusterOptions {
  /** Resources or CRDs to install before the controllers start. */
  readonly crds?: readonly CrdSource[];
  /** `false` leaves out the simulated node, so pods stay Pending. */
  readonly node?: boolean;
  /**
   * By default the real controllers run, or simulated ones where the binaries have none, as on macOS. `true` insists on
   * the real ones. `false` starts etcd and the API server alone: no garbage collection, rollouts or simulated node.
   */
  readonly controllers?: boolean | "simulated";
  /** Added after the API server's own flags. */
  readonly apiServerFlags?: readonly string[];
  /** Records requests for `auditLog()`. */
  readonly audit?: boolean;
  /**
   * Uses the existing cluster of this kubeconfig context, and starts nothing.
   * The default is `TRIMTAB_TEST_CONTEXT`; `false` ignores that variable.
   */
  readonly context?: string | false;
  /** The file that holds `context`, in place of `KUBECONFIG` or `~/.kube/config`. */
  readonly kubeconfig?: string;
}

/** Starts a real control plane on loopback, with a simulated node. It ends with this process at the latest. */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const { context = process.env.TRIMTAB_TEST_CONTEXT, crds = [], audit = false } = options;
  if (options.kubeconfig && !context)
    throw new UsageError("`kubeconfig` needs `context`, which names the cluster in it.");
  const binaries = await findBinaries();
  if (context) return useExisting(context, options.kubeconfig, binaries.kubectl, crds);
  const controllers = chooseControllers(binaries, options.controllers);
  const node = controllers !== "none" && options.node !== false;
  const local = await startLocalCluster(binaries, { ...options, crds, controllers, node });
  const { kubeconfig, folder } = local;
  const simulatedControllers = controllers === "simulated";
  const handle = { kubeconfig, folder, kubectl: binaries.kubectl, existing: false, audit, node, simulatedControllers };
  return Cluster.connect(handle, local);
}

/** Connects to a cluster that another process started, given its `handle`. `stop()` then leaves it running. */
export async function attachCluster(handle: ClusterHandle): Promise<Cluster> {
  return Cluster.connect(handle);
}

function chooseControllers(
  { controllerManager, scheduler }: Binaries,
  wish: ClusterOptions["controllers"],
): Controllers {
  if (wish === false) return "none";
  if (wish === "simulated") return wish;
  if (controllerManager && scheduler) return "real";
  const lack = "These binaries lack kube-controller-manager or kube-scheduler, as envtest's builds do.";
  if (wish)
    throw new UsageError(
      `${lack} Leave out \`controllers\` to have them simulated, or on Linux unset KUBEBUILDER_ASSETS.`,
    );
  process.stderr.write(`${lack} Garbage collection, rollouts and scheduling are simulated.\n`);
  return "simulated";
}

async function useExisting(
  context: string,
  file: string | undefined,
  kubectl: string,
  crds: readonly CrdSource[],
): Promise<Cluster> {
  const folder = await tetheredFolder();
  let cluster: Cluster | undefined;
  try {
    // A copy that holds this context alone, so nothing that is given it can reach another cluster.
    const kubeconfig = join(folder.path, "admin.kubeconfig");
    const place = [`--context=${context}`, ...(file ? [`--kubeconfig=${file}`] : [])];
    const config = await run(kubectl, ["config", "view", "--minify", "--flatten", ...place]);
    await writeFile(kubeconfig, config, { mode: 0o600 });
    const handle = { kubeconfig, kubectl, folder: folder.path, existing: true, audit: false, node: false };
    cluster = Cluster.connect(handle, { stop: folder.remove });
    await installCrds(cluster.client, crds);
    return cluster;
  } catch (error) {
    await (cluster ? cluster.stop() : folder.remove());
    throw error;
  }
}
