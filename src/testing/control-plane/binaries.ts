import { accessSync, constants, existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import lockfile from "proper-lockfile";
import { UsageError } from "../../base/errors.ts";
import { downloadReleases, KUBERNETES_VERSION, officialReleases } from "./releases.ts";
import { run } from "./run.ts";
import { tetheredFolder } from "./tether.ts";

/** Paths of the programs. Builds made for envtest have no controller manager or scheduler. */
export interface Binaries {
  readonly etcd: string;
  readonly apiServer: string;
  readonly kubectl: string;
  readonly controllerManager?: string;
  readonly scheduler?: string;
}

/** Finds the programs, and installs them the first time. */
export async function findBinaries(env: NodeJS.ProcessEnv = process.env): Promise<Binaries> {
  if (env.KUBEBUILDER_ASSETS) {
    return binariesIn(resolve(env.KUBEBUILDER_ASSETS), "Point KUBEBUILDER_ASSETS at a folder that does, or unset it.");
  }
  const cache = resolve(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "trimtab");
  const home = join(cache, `kubernetes-${KUBERNETES_VERSION}-${process.platform}-${process.arch}`);
  await installOnce(home, (folder) => install(folder, env));
  return binariesIn(join(home, "bin"), `Delete ${home} to have it installed again.`);
}

/** Has `fill` make the folder `home`, unless that exists. It appears whole or not at all. */
export async function installOnce(home: string, fill: (folder: string) => Promise<void>): Promise<void> {
  if (existsSync(home)) return;
  const staging = `${home}.partial`;
  await mkdir(staging, { recursive: true });
  // The lock only saves work, so losing it is harmless: the rename is what keeps an install whole.
  const release = await lockfile.lock(home, {
    realpath: false,
    retries: { retries: 7200, factor: 1, minTimeout: 250 },
    onCompromised: () => {},
  });
  try {
    if (existsSync(home)) return;
    for (const leftover of await readdir(staging)) await rm(join(staging, leftover), { recursive: true, force: true });
    const scratch = await tetheredFolder(staging);
    try {
      await fill(join(scratch.path, "install"));
      await rename(join(scratch.path, "install"), home);
    } finally {
      await scratch.remove();
    }
  } finally {
    if (existsSync(home)) await rm(staging, { recursive: true, force: true });
    await release().catch(() => {});
  }
}

async function install(folder: string, env: NodeJS.ProcessEnv): Promise<void> {
  const micromamba = (env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, "micromamba"))
    .find(isExecutable);
  if (!micromamba || process.platform !== "linux") {
    return downloadReleases(officialReleases(process.platform, process.arch), join(folder, "bin"));
  }
  process.stderr.write(`Installing Kubernetes ${KUBERNETES_VERSION} and etcd from conda-forge. This happens once.\n`);
  const packages = [`kubernetes-server=${KUBERNETES_VERSION}`, `kubernetes-client=${KUBERNETES_VERSION}`, "etcd"];
  // A root of its own: the user's may be read-only, and the packages are not worth keeping twice.
  const places = ["--root-prefix", `${folder}-packages`, "--prefix", folder];
  await run(micromamba, ["create", "--yes", "--override-channels", "-c", "conda-forge", ...places, ...packages], {
    env,
  });
}

function binariesIn(folder: string, advice: string): Binaries {
  const optional = (name: string): string | undefined => [join(folder, name)].find(isExecutable);
  const required = (name: string): string => {
    const path = optional(name);
    if (!path) throw new UsageError(`${folder} holds no executable ${name}. ${advice}`);
    return path;
  };
  return {
    etcd: required("etcd"),
    apiServer: required("kube-apiserver"),
    kubectl: required("kubectl"),
    controllerManager: optional("kube-controller-manager"),
    scheduler: optional("kube-scheduler"),
  };
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
