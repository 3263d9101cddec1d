import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../src/base/errors.ts";
import { ROOT } from "./paths.ts";
import type { Kubectl, Target } from "./target.ts";

/** Saves what explains a failure, as far as the cluster still answers. Returns the folder. */
export async function saveEvidence(target: Target, kubectl: Kubectl): Promise<string> {
  const folder = join(ROOT, "e2e/logs", new Date().toISOString().replace(/:|\..*/g, ""));
  await mkdir(join(folder, "components"), { recursive: true });
  const everywhere = ["--all-namespaces", "--request-timeout=10s"];
  const save = async (file: string, ...args: string[]): Promise<void> =>
    writeFile(join(folder, file), await kubectl([...args, ...everywhere]));
  const results = await Promise.allSettled([
    target.saveLogs(join(folder, "components")),
    save("events.txt", "events"),
    save("pods.txt", "get", "pods", "--output=wide"),
    kubectl(["cluster-info", "dump", ...everywhere, "--output=yaml", `--output-directory=${folder}/namespaces`]),
  ]);
  for (const result of results) {
    if (result.status === "rejected") console.error(`Not everything was saved: ${messageOf(result.reason)}`);
  }
  return folder;
}
