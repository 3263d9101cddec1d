// Surroundings in which every usual way of finding a cluster leads to the lane's proxy.
import { existsSync } from "node:fs";
import { mkdir, readdir, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { readKubeconfig, writeKubeconfig } from "../../testing/control-plane/credentials.ts";
import { run } from "../../testing/control-plane/run.ts";
import { environmentWith } from "../../testing/operator/environment.ts";
import type { Place } from "./facts.ts";

/** With these, a client takes itself to be in a pod, or talks to another server. */
const LEADS_ELSEWHERE = /^KUBERNETES_(SERVICE_(HOST|PORT)|MASTER)$/;

/** Compilers' caches go by the paths of sources, so those must not change with `HOME`. */
export async function buildEnvironment(): Promise<NodeJS.ProcessEnv> {
  const GOPATH = await run("go", ["-C", "/", "env", "GOPATH"]).catch(() => "");
  return { CARGO_HOME: process.env.CARGO_HOME ?? join(homedir(), ".cargo"), GOPATH: GOPATH.trim() || undefined };
}

/** Many programs read `~/.kube/config` whatever `KUBECONFIG` says. So `HOME` has links to all but the user's `.kube`. */
export async function environmentFor(
  { namespace, proxy }: Place,
  folder: string,
  token: string,
  more: NodeJS.ProcessEnv = {},
): Promise<NodeJS.ProcessEnv> {
  const given = environmentWith(more);
  const own = given.HOME ?? homedir();
  const home = join(folder, `home-${namespace}`);
  const kubeconfig = join(home, ".kube/config");
  if (!existsSync(home)) {
    await mkdir(join(home, ".kube"), { recursive: true });
    const names = (await readdir(own).catch(() => [])).filter((name) => name !== ".kube");
    await Promise.all(names.map((name) => symlink(join(own, name), join(home, name))));
    await writeKubeconfig(kubeconfig, (await readKubeconfig(proxy.kubeconfig)).cluster, token, namespace);
  }
  const direct = [given.no_proxy ?? given.NO_PROXY ?? [], "127.0.0.1"].flat().join(",");
  return {
    ...Object.fromEntries(Object.entries(given).filter(([name]) => !LEADS_ELSEWHERE.test(name))),
    // Kubebuilder's switch. Nothing is registered that would call them.
    ENABLE_WEBHOOKS: given.ENABLE_WEBHOOKS ?? "false",
    ...{ HOME: home, KUBECONFIG: kubeconfig, NO_PROXY: direct, no_proxy: direct },
    ...{ TRIMTAB_KUBECONFIG: kubeconfig, TRIMTAB_NAMESPACE: namespace },
  };
}
