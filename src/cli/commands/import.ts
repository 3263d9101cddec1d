import type { Command } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";

export function addImport(program: Command): void {
  const examples = [
    "trimtab import cert-manager.crds.yaml",
    "trimtab import deploy/crds",
    "trimtab import --cluster certificates.cert-manager.io",
  ];
  addClusterFlags(addCommand(program, "import <sources...>", "write typed kinds for another party's CRDs", ...examples))
    .option("--cluster", "the sources are names of the cluster's CRDs, not files; --kubeconfig and --context imply it")
    .option("--output <folder>", "where to write", "src/kinds")
    .action(async (sources, flags) => {
      const cluster = Boolean(flags.cluster || flags.kubeconfig || flags.context);
      await (await import("../import/run.ts")).importKinds(sources, { ...flags, cluster });
    });
}
