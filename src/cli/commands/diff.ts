import type { Command } from "commander";
import { addClusterFlags } from "../cluster.ts";
import { addCommand } from "../command.ts";

export function addDiff(program: Command): void {
  const description = "compare the CRDs with a git ref (HEAD by default) or the cluster, and fail on a breaking change";
  addClusterFlags(addCommand(program, "diff [ref]", description, "trimtab diff v1.2.0", "trimtab diff --cluster"))
    .option("--cluster", "compare with the cluster's CRDs; --kubeconfig and --context imply it")
    .action(async (ref, flags) => {
      const cluster = Boolean(flags.cluster || flags.kubeconfig || flags.context);
      await (await import("../diff/run.ts")).diff(ref, { ...flags, cluster });
    });
}
