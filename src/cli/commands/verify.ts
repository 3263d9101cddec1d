import type { Command } from "commander";
import { addCommand } from "../command.ts";

const more = (path: string, paths: string[] = []): string[] => [...paths, path];

export function addVerify(program: Command): void {
  addCommand(
    program,
    "verify",
    "find the operator's bugs: crash it, fail its requests, edit its children, and compare how each run ends",
    "trimtab verify",
    "trimtab verify --seed 7 --budget 1m --junit verify.xml",
    "trimtab verify --checks crash,drift -- --max-cpu=2",
    "trimtab verify --command './manager --kubeconfig {kubeconfig}' --crds config/crd --samples config/samples",
  )
    .argument("[flags...]", "after --, flags for the operator")
    .option("--command <text>", "verify an operator in any language, which this shell command starts")
    .option("--crds <path>", "a file or folder of CRDs to install; repeat it for more", more)
    .option("--samples <path>", "a file or folder of samples, in place of config/samples; repeat it for more", more)
    .option("--rbac <path>", "a file or folder of the command's roles, in place of every right", more)
    .option("--ready <rule>", "what shows readiness: a condition such as Available, or status.phase=Running")
    .option("--patience <duration>", "how long a wrong state must last to be a finding")
    .option("--settings <file>", "a TypeScript, YAML or JSON file, in place of test/verify.config.ts")
    .option("--kubeconfig <file>", "use this file's cluster, in place of a local control plane")
    .option("--context <name>", "use this context's cluster, in place of a local control plane")
    .option("--seed <number>", "decides the generated specs and the order of scenarios; random by default")
    .option("--budget <duration>", "start no scenario after this time, except the first of each check", "10m")
    .option("--checks <names>", "only these checks, as in crash,drift")
    .option("--replay <scenario>", "run only this scenario, as a finding names it")
    .option("--json <file>", "write the report as JSON too")
    .option("--junit <file>", "write the report as JUnit XML too")
    .action(async (args, flags) => (await import("../verify/run.ts")).runVerify({ ...flags, args }));
}
