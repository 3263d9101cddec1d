// `trimtab dev`: starts the parts, and ends them.
import { appendFileSync } from "node:fs";
import { symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { HttpBackend } from "../../client/http/http-backend.ts";
import { loadClusterConfig } from "../../client/kubeconfig/kubeconfig.ts";
import type { Cluster } from "../../testing/cluster.ts";
import { freePort } from "../../testing/control-plane/ports.ts";
import { startCluster } from "../../testing/control-plane/start-cluster.ts";
import { assertProject } from "../project/load.ts";
import { Builder } from "./builder.ts";
import { Installer } from "./installer.ts";
import { Lines } from "./lines.ts";
import { ResourceWatch } from "./resources.ts";
import { Screen } from "./screen.ts";
import { Session } from "./session.ts";
import type { Access, View } from "./view.ts";

const KUBECTL = `#!/bin/sh
here=$(dirname "$0")
KUBECONFIG="$here/kubeconfig" KUBECACHEDIR="$here/kubectl-cache" exec "$here/kubectl.real" "$@"
`;

interface DevOptions {
  /** The operator's flags. */
  readonly args: readonly string[];
  readonly inspect?: boolean;
}

export async function dev({ args, inspect }: DevOptions): Promise<void> {
  const project = process.cwd();
  assertProject(project);
  const refused = args.find((arg) => /^--(kubeconfig|context)(=|$)/.test(arg));
  if (refused) {
    const flag = refused.split("=")[0];
    throw new UsageError(`\`dev\` starts its own cluster, so it takes no ${flag}. For yours, use \`trimtab run\`.`);
  }
  // Whatever is not among these yet is tethered, and ends with this process.
  const closers: (() => unknown)[] = [];
  let quitting = false;
  const quit = async (): Promise<void> => {
    if (quitting) return;
    quitting = true;
    try {
      for (const close of closers.toReversed()) await close();
    } finally {
      process.exit(0);
    }
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, quit);
  // Its reader has gone, as after `| head`.
  process.stdout.on("error", quit);

  console.log("Starting a local control plane: etcd, Kubernetes and a simulated node");
  const installer = new Installer();
  installer.warmUp();
  const builder = await Builder.create(project);
  // A first build fills esbuild's caches meanwhile. Its errors come again in the session's.
  const [cluster] = await Promise.all([startCluster({ context: false }), builder.build([]).catch(() => {})]);
  const webhookUrl = `https://127.0.0.1:${await freePort()}`;
  const access = await writeAccess(cluster);
  const status = { name: "trimtab dev", state: "building", colour: "yellow", problems: [] } as const;
  const shown =
    process.stdout.isTTY && process.env.TERM !== "dumb"
      ? new Screen(access, status, { quit, restart: (): void => session.restart() })
      : new Lines(access, (text) => quitting || process.stdout.write(text));
  const view = both(shown, new Lines(access, (text) => quitting || appendFileSync(access.log, text)));
  const backend = new HttpBackend(loadClusterConfig({ kubeconfig: cluster.kubeconfig }));
  const resources = new ResourceWatch(backend, view.setResources);
  const session = new Session({ project, cluster, builder, installer, resources, view, webhookUrl, args, inspect });
  closers.push(
    () => Promise.all([cluster.stop(), builder.close()]),
    () => session.stop(),
    () => view.close(),
  );
}

/** Short paths, and a kubectl that uses this cluster whatever the shell's own context is. */
async function writeAccess({ handle }: Cluster): Promise<Access> {
  const path = (name: string): string => join(handle.folder, name);
  await symlink(handle.kubeconfig, path("kubeconfig"));
  await symlink(handle.kubectl, path("kubectl.real"));
  await writeFile(path("kubectl"), KUBECTL, { mode: 0o700 });
  const paths = { kubeconfig: path("kubeconfig"), kubectl: path("kubectl"), log: path("dev.log") };
  return handle.simulatedControllers ? { ...paths, simulated: "garbage collection, rollouts and scheduling" } : paths;
}

function both(...views: View[]): View {
  const each = (call: (view: View) => void): void => views.forEach(call);
  return {
    add: (activity) => each((view) => view.add(activity)),
    setStatus: (status) => each((view) => view.setStatus(status)),
    setResources: (resources) => each((view) => view.setResources(resources)),
    close: () => each((view) => view.close()),
  };
}
