// The existing cluster that `trimtab verify` was told to use. KUBECONFIG and the current context never choose one.
import { UsageError } from "../../base/errors.ts";
import { abortScope } from "../../base/signals.ts";
import { loadClusterConfig } from "../../client/kubeconfig/kubeconfig.ts";
import { startCluster } from "../../testing/control-plane/start-cluster.ts";
import type { VerifyOptions } from "../../verify/options.ts";
import type { ClusterFlags } from "../cluster.ts";
import { note } from "../output.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
/** npx passes on the Ctrl-C that the terminal has already sent to both. */
const ECHO_MS = 1000;

/** Gives `work` no cluster unless one is named. A local one needs no cleaning up: it ends with this process. */
export async function withNamedCluster<T>(
  { kubeconfig, context }: ClusterFlags,
  work: (options: Pick<VerifyOptions, "cluster" | "signal">) => Promise<T>,
): Promise<T> {
  // As from a shell variable that is not set.
  if (kubeconfig === "" || context === "") throw new UsageError("--kubeconfig and --context cannot be empty.");
  const name = context ?? (kubeconfig ? undefined : process.env.TRIMTAB_TEST_CONTEXT || undefined);
  if (!kubeconfig && !name) return work({});
  const config = loadClusterConfig({ kubeconfig, context: name });
  note(`Using context "${config.context}" at ${config.server}`);
  const cluster = await startCluster({ kubeconfig, context: config.context });
  const { signal, abort } = abortScope();
  let interruptedAt: number | undefined;
  const interrupt = (): void => {
    if (interruptedAt === undefined) note("Cleaning up. Press Ctrl-C again to leave the cluster as it is now.");
    interruptedAt ??= performance.now();
    if (performance.now() > interruptedAt + ECHO_MS) process.exit(130);
    abort(new UsageError("The run was interrupted."));
  };
  for (const each of SIGNALS) process.on(each, interrupt);
  try {
    return await work({ cluster, signal });
  } finally {
    for (const each of SIGNALS) process.off(each, interrupt);
    await cluster.stop();
  }
}
