// Finds the kubeconfig, and in it the context to use.

import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { messageOf, UsageError } from "../../base/errors.ts";
import type { ClusterConfig } from "./cluster-config.ts";
import { type ChosenContext, resolveContext } from "./context.ts";
import { type Kubeconfig, kubeconfigError, parseKubeconfig } from "./file.ts";

export interface ClusterConfigOptions {
  /** A kubeconfig file. By default: the files in `KUBECONFIG`, else the pod's service account, else `~/.kube/config`. */
  readonly kubeconfig?: string;
  /** The kubeconfig's `current-context` by default. */
  readonly context?: string;
  /** `process.env` by default. */
  readonly env?: NodeJS.ProcessEnv;
}

const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Chooses a cluster and credentials as kubectl does. It throws an error that names the file and what is wrong. */
export function loadClusterConfig(options: ClusterConfigOptions = {}): ClusterConfig {
  const { kubeconfig, context, env = process.env } = options;
  const load = (paths: string[]): ClusterConfig => resolveContext(select(paths.map(readKubeconfig), context), env);
  if (kubeconfig) return load([kubeconfig]);
  if (env.KUBECONFIG) {
    const paths = env.KUBECONFIG.split(delimiter).filter((path) => existsSync(path));
    if (paths.length === 0) {
      throw new UsageError(
        `KUBECONFIG names no file that exists: ${env.KUBECONFIG}. Correct it, or pass --kubeconfig.`,
      );
    }
    return load(paths);
  }
  const home = homeKubeconfig(env);
  const inPod = env.KUBERNETES_SERVICE_HOST && env.KUBERNETES_SERVICE_PORT && !context;
  if (inPod && (existsSync(join(SERVICE_ACCOUNT, "token")) || !existsSync(home))) return inClusterConfig(env);
  if (existsSync(home)) return load([home]);
  throw new UsageError(`Found no cluster to use: ${home} does not exist. Pass --kubeconfig or set KUBECONFIG.`);
}

/** The contexts that `loadClusterConfig` can choose from. Nothing is contacted. */
export function contextNames({ kubeconfig, env = process.env }: ClusterConfigOptions): string[] {
  const paths = kubeconfig ? [kubeconfig] : (env.KUBECONFIG || homeKubeconfig(env)).split(delimiter);
  const files = paths.filter((path) => existsSync(path)).map(readKubeconfig);
  return [...new Set(files.flatMap(({ contexts }) => [...contexts.keys()]))];
}

function homeKubeconfig(env: NodeJS.ProcessEnv): string {
  return join(env.HOME || homedir(), ".kube", "config");
}

export function inClusterConfig(env: NodeJS.ProcessEnv, directory = SERVICE_ACCOUNT): ClusterConfig {
  const { KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(directory, "token");
  if (!existsSync(tokenFile)) {
    throw new UsageError(`This pod has no token at ${tokenFile}. Set automountServiceAccountToken: true on it.`);
  }
  const namespaceFile = join(directory, "namespace");
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const selection = {
    context: "in-cluster",
    namespace: existsSync(namespaceFile) ? readFileSync(namespaceFile, "utf8").trim() : undefined,
    cluster: { name: "in-cluster", source: directory, server, "certificate-authority": join(directory, "ca.crt") },
    user: { name: "in-cluster", source: directory, tokenFile },
  };
  return { ...resolveContext(selection, env), inCluster: true, isNear: true };
}

const LOCAL_FIELDS = ["certificate-authority", "client-certificate", "client-key", "tokenFile", "exec"];

/**
 * Reads a kubeconfig that someone else wrote, such as one in a Secret. It refuses exec plugins and file paths, which
 * would run the author's command here, or send this process's own token to the author's server. `source` names the
 * text in errors.
 */
export function parseUntrustedKubeconfig(text: string, source: string): ClusterConfig {
  const selection = select([parseKubeconfig(text, source)], undefined);
  const fields: Record<string, unknown> = { ...selection.cluster, ...selection.user };
  const local = LOCAL_FIELDS.find((field) => fields[field]);
  if (local) {
    const remedy = "Put the credentials in the kubeconfig itself, as token or the fields that end in -data.";
    throw kubeconfigError(source, `"${local}" is refused, since it would use this machine's files. ${remedy}`);
  }
  return resolveContext(selection, process.env);
}

function readKubeconfig(path: string): Kubeconfig {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw kubeconfigError(path, messageOf(error));
  }
  return parseKubeconfig(decode(bytes), resolve(path));
}

/** The first file to define a name, or to set the current context, wins. */
function select(files: Kubeconfig[], wanted: string | undefined): ChosenContext {
  const sources = files.map((file) => file.source).join(", ");
  const find = <Entry>(
    entries: (file: Kubeconfig) => ReadonlyMap<string, Entry>,
    name = "",
  ): (Entry & { name: string; source: string }) | undefined => {
    const file = files.find((candidate) => entries(candidate).has(name));
    return file && { ...(entries(file).get(name) as Entry), name, source: file.source };
  };
  const name = wanted || files.find((file) => file.currentContext)?.currentContext;
  const context = find((file) => file.contexts, name);
  if (!context) {
    const known = [...new Set(files.flatMap((file) => [...file.contexts.keys()]))].join(", ");
    const problem = name ? `it has no context "${name}"` : "it sets no current-context";
    throw kubeconfigError(sources, `${problem}. ${known ? `Choose one of: ${known}.` : "It defines none."}`);
  }
  const cluster = find((file) => file.clusters, context.cluster);
  if (!cluster) {
    throw kubeconfigError(sources, `context "${name}" names cluster "${context.cluster ?? ""}", which is not defined.`);
  }
  const user = find((file) => file.users, context.user) ?? { name: context.user ?? "", source: context.source };
  return { context: context.name, namespace: context.namespace, cluster, user };
}
