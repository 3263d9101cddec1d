// An operator dials pods directly only if it finds a ServiceAccount's files where Kubernetes mounts them. So it runs in
// a mount namespace of its own, where that folder holds the credentials of the local control plane.
import type { ChildProcess } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readKubeconfig } from "../../src/testing/control-plane/credentials.ts";
import { spawnTethered } from "../../src/testing/control-plane/tether.ts";
import type { Cluster } from "../../src/testing.ts";

const MOUNT = 'mount --bind "$0" /var/run && exec "$@"';

/** The process has Node's own pid, and the flags of the generated Deployment. */
export async function spawnAsPod(bundle: string, cluster: Cluster, namespace: string): Promise<ChildProcess> {
  const { cluster: trust, token } = await readKubeconfig(cluster.kubeconfig);
  const { "certificate-authority": caFile = "", "certificate-authority-data": ca } = trust as Record<string, string>;
  const run = join(cluster.handle.folder, "run");
  const account = join(run, "secrets/kubernetes.io/serviceaccount");
  await mkdir(account, { recursive: true });
  await writeFile(join(account, "token"), token);
  await writeFile(join(account, "namespace"), namespace);
  await writeFile(join(account, "ca.crt"), ca ? atob(ca) : await readFile(caFile));
  const { hostname, port } = new URL(cluster.server);
  const env = {
    PATH: process.env.PATH,
    HOME: run,
    KUBERNETES_SERVICE_HOST: hostname,
    KUBERNETES_SERVICE_PORT: port,
    MALLOC_ARENA_MAX: "1",
    NODE_OPTIONS: "--max-old-space-size=384",
  };
  const flags = ["--leader-elect", "--metrics-bind-address=0", "--health-probe-bind-address=0", "--log-level=warn"];
  const command = ["-Urm", "sh", "-c", MOUNT, run, process.execPath, bundle, ...flags];
  return spawnTethered("unshare", command, { env, stdio: ["ignore", "inherit", "inherit"] });
}
