import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Duration } from "../../base/duration.ts";
import { UsageError } from "../../base/errors.ts";
import { isObject, jsonCopy } from "../../base/json.ts";
import type { Operator } from "../../operator/define-operator.ts";
import { readManifests } from "../../testing/read-manifests.ts";
import type { CheckName, VerifySettings } from "../../verify/options.ts";
import { verify } from "../../verify/verify.ts";
import type { ClusterFlags } from "../cluster.ts";
import { note, paint, withProgress } from "../output.ts";
import { BUNDLE, bundle } from "../project/bundle.ts";
import { importDefault, OPERATOR_ENTRY, projectAround } from "../project/load.ts";
import { plain } from "../text.ts";
import { withNamedCluster } from "./named-cluster.ts";

const SETTINGS = "test/verify.config.ts";
/** The flags that a replay needs too. */
const REPLAYED = [
  "command",
  "crds",
  "samples",
  "rbac",
  "ready",
  "patience",
  "settings",
  "kubeconfig",
  "context",
] as const;

interface Flags extends ClusterFlags {
  readonly args: readonly string[];
  readonly command?: string;
  readonly crds?: readonly string[];
  readonly samples?: readonly string[];
  readonly rbac?: readonly string[];
  readonly ready?: string;
  readonly patience?: Duration;
  readonly settings?: string;
  readonly seed?: string;
  readonly budget: Duration;
  readonly checks?: string;
  readonly replay?: string;
  readonly json?: string;
  readonly junit?: string;
}

export async function runVerify({ args, budget, replay, ...flags }: Flags): Promise<void> {
  const folder = process.cwd();
  if (replay && flags.seed === undefined) throw new UsageError("--replay needs the --seed of the finding.");
  if (!/^\d{1,15}$/.test(flags.seed ?? "0")) throw new UsageError(`--seed takes a whole number, not "${flags.seed}".`);
  const seed = Number(flags.seed ?? randomInt(100_000));
  const checks = flags.checks?.split(/[\s,]+/).filter(Boolean) as CheckName[] | undefined;
  const { command, rbac, crds, samples, ready, patience } = flags;
  // It would take the operator past the proxy, to a cluster in which nothing guards it.
  if (command === undefined && args.some((arg) => /^--(kubeconfig|context)(=|$)/.test(arg)))
    throw new UsageError(
      "--kubeconfig and --context are flags of verify, and not of the operator. Put them before --.",
    );
  const operator = command === undefined ? await loadProject(folder, flags) : { command, rbac };
  const settings = { ...(await loadSettings(folder, flags.settings)), ...jsonCopy({ crds, samples, ready, patience }) };
  note(`Verifying ${"name" in operator ? operator.name : "the command"} with seed ${seed}.`);
  let progress = "Starting the operator, and recording the undisturbed runs";
  const report = await withNamedCluster(flags, (named) =>
    withProgress(
      () => progress,
      () =>
        verify(operator, {
          ...settings,
          ...named,
          ...{ seed, budget, replay, checks, args: [...(settings.args ?? []), ...args] },
          bundle: command === undefined ? join(folder, BUNDLE) : undefined,
          onProgress({ done, total, findings }): void {
            progress = `${done} of ${total} scenarios, ${findings} failed`;
          },
        }),
    ),
  );
  const repeated = REPLAYED.flatMap((name) => [flags[name] ?? []].flat().flatMap((value) => [`--${name}`, `${value}`]));
  const words = [...repeated, ...(args.length > 0 ? ["--", ...args] : [])].map(quoted);
  for (const finding of [...report.findings, ...report.warnings])
    Object.assign(finding, { replay: [finding.replay, ...words].join(" ") });
  console.log(String(report).split("\n").map(painted).join("\n"));
  if (report.findings.length > 0 || report.coverage.extent === "none") process.exitCode = 1;
  if (flags.json) await save(flags.json, `${JSON.stringify(report, null, 2)}\n`);
  if (flags.junit) await save(flags.junit, report.toJUnit());
}

async function loadProject(folder: string, { rbac }: Pick<Flags, "rbac">): Promise<Operator> {
  if (rbac) throw new UsageError("--rbac goes with --command. A project's operator runs under its generated RBAC.");
  if (!projectAround(folder))
    throw new UsageError(
      `There is no ${OPERATOR_ENTRY} here. Run this in an operator's folder, or give --command and --crds for any other operator.`,
    );
  await bundle(folder);
  return (await importDefault(folder, OPERATOR_ENTRY)) as Operator;
}

async function loadSettings(folder: string, given: string | undefined): Promise<VerifySettings> {
  const file = given ?? SETTINGS;
  if (/\.(ya?ml|json)$/i.test(file)) return Object.assign({}, ...(await readManifests(file)));
  if (!existsSync(resolve(folder, file))) {
    if (given) throw new UsageError(`There is no ${given}.`);
    return {};
  }
  const settings = await importDefault(folder, file);
  if (isObject(settings)) return settings;
  throw new UsageError(`${file} must end with: export default { ... } satisfies VerifySettings;`);
}

function quoted(word: string): string {
  return /^[\w=:./,@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function painted(line: string): string {
  const text = (/^[-+ ]*/.exec(line)?.[0] ?? "") + plain(line.replace(/^[-+ ]*/, ""));
  if (/^(FAILED|Nothing was verified| {2}\+ )/.test(text)) return paint("red", text);
  if (/^(WARNING|Incomplete run)/.test(text)) return paint("yellow", text);
  return /^(No findings| {2}- )/.test(text) ? paint("green", text) : text;
}

async function save(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text);
}
