import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { stop } from "esbuild";
import { type ClusterFlags, openCluster } from "../cluster.ts";
import { BUNDLE, bundle } from "../project/bundle.ts";
import { assertProject } from "../project/load.ts";

/**
 * Becomes the operator, so its signals and exit code are this process's. A child would get Ctrl-C twice, from the
 * terminal and from us, and the second one ends an operator at once.
 */
export async function run(flags: readonly string[], { context, kubeconfig }: ClusterFlags): Promise<void> {
  assertProject(process.cwd());
  const chosen = Object.entries({ context, kubeconfig }).flatMap(([name, value]) =>
    value ? `--${name}=${value}` : [],
  );
  const args = [...chosen, ...flags];
  const options = { context: { type: "string" }, kubeconfig: { type: "string" } } as const;
  const { values } = parseArgs({ args, options, strict: false });
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  if (!values.help) await openCluster({ context: text(values.context), kubeconfig: text(values.kubeconfig) });
  await bundle(process.cwd());
  await stop();
  const program = resolve(BUNDLE);
  process.argv = [process.execPath, program, ...args];
  await import(pathToFileURL(program).href);
}
