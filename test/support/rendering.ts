import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { run } from "../../src/testing/control-plane/run.ts";
import { tool } from "./tools.ts";

export interface Rendered {
  kind: string;
  metadata: { name: string; namespace?: string; annotations?: Record<string, string> };
}

export const OPERATORS = readdirSync("operators");

export function scratchFolder({ onTestFinished }: { onTestFinished(end: () => void): void }) {
  const folder = mkdtempSync(join(tmpdir(), "trimtab-manifests-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Helm sees no cluster, settings or plugins but those in `home` and `kubeconfig`. */
export async function helm(home: string, args: string[], kubeconfig = join(home, "no-kubeconfig")) {
  return run(await tool("helm"), args, { env: { HOME: home, KUBECONFIG: kubeconfig } });
}

export async function kustomize(folder: string) {
  return objectsIn(await run(await tool("kustomize"), ["build", folder]));
}

export function objectsIn(text: string): Rendered[] {
  return parseAllDocuments(text, { version: "1.1" }).flatMap((document) => document.toJS() ?? []);
}
