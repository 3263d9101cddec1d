import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../../src/testing/control-plane/run.ts";
import type { Image } from "./images.ts";

export type Kubectl = (args: readonly string[], input?: string) => Promise<string>;

/** The cluster that the tests run on. */
export interface Target {
  readonly kubeconfig: string;
  /** The command line that runs this one where the API server can be reached. */
  within(...command: string[]): [string, string[]];
  /** Resolves when it can run pods. */
  ready(kubectl: Kubectl): Promise<void>;
  load(image: Image): Promise<void>;
  /** Copies the logs of the kubelet and the other components. */
  saveLogs(folder: string): Promise<void>;
  stop(): Promise<void>;
}

export async function kindCluster(name: string, scratch: string): Promise<Target> {
  const kind = (...args: string[]): Promise<string> => run("kind", [...args, `--name=${name}`]);
  const kubeconfig = join(scratch, "kind.kubeconfig");
  await writeFile(kubeconfig, await kind("get", "kubeconfig"), { mode: 0o600 });
  return {
    kubeconfig,
    within: (...command) => ["env", command],
    ready: async (kubectl) => void (await kubectl(["wait", "--for=condition=Ready", "nodes", "--all"])),
    load: async ({ archive }) => void (await kind("load", "image-archive", archive)),
    saveLogs: async (folder) => void (await kind("export", "logs", folder)),
    stop: async () => {},
  };
}
