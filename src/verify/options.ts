import * as z from "zod";
import { type Duration, milliseconds } from "../base/duration.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import type { Client } from "../client/client.ts";
import type { KubeObject } from "../object/metadata.ts";
import type { Cluster } from "../testing/cluster.ts";
import { assertReadyRule } from "./state/readiness.ts";

export const CHECKS = [
  "settles",
  "crash",
  "errors",
  "events",
  "drift",
  "history",
  "effect",
  "honesty",
  "deletion",
  "specs",
  "names",
  "neighbours",
  "inputs",
  "secrets",
  "recovery",
  "restore",
] as const;

/** One of the checks of `verify`. */
export type CheckName = (typeof CHECKS)[number];

/** One sample in one scenario, at a moment when the operator has come to rest. */
export interface VerifyScene {
  /** The scenario's own. A later scenario may use it again, once it is empty. */
  readonly namespace: string;
  /** The sample's name. */
  readonly name: string;
  /** Undefined before it is created and after it is deleted. */
  readonly resource: KubeObject | undefined;
  readonly children: readonly KubeObject[];
  /** An administrator's, in that namespace. */
  readonly client: Client;
}

/** Something that `verify` is to overlook. Without `field` it covers whole objects, and without `kind` every kind. */
export interface Exemption {
  /** Such as `Deployment`, or `outside` for the outside state. */
  readonly kind?: string;
  /** The object's name, in which `*` stands for any text. */
  readonly name?: string;
  /** A path as a diff shows it, with all that is below it. `*` stands for any text. */
  readonly field?: string;
  /** All of them by default. */
  readonly checks?: readonly CheckName[];
  /** Why this is no bug. */
  readonly reason: string;
}

/** What an author tells `verify` about an operator: the default export of `test/verify.config.ts`. */
export interface VerifySettings {
  /** Objects, or paths of YAML files and folders. `config/samples` by default. */
  readonly samples?: readonly (string | object)[];
  /** By kind or by a sample's name: the merge patch that is its "change". By default one field gets a new value. */
  readonly changes?: Readonly<Record<string, object>>;
  /** By path, such as `spec.image`: the values to try instead of generated ones. With none, the field is left alone. */
  readonly values?: Readonly<Record<string, readonly unknown[]>>;
  /** By description: what must hold whenever the resource exists and is at rest. Throw or return `false` if not. */
  readonly invariants?: Readonly<Record<string, (scene: VerifyScene & { readonly resource: KubeObject }) => unknown>>;
  /** Reads, as JSON, what the operator keeps outside Kubernetes for this scene. It is compared like any child. */
  readonly outside?: (scene: VerifyScene) => unknown;
  readonly exempt?: readonly Exemption[];
  /** Paths of YAML files and folders with CRDs to install. They are all that `verify` knows of a command. */
  readonly crds?: readonly string[];
  /** A condition's type, or a field such as `status.phase=Running`. By default `Ready`, or for a command `Available` too. */
  readonly ready?: string;
  /** How long a wrong state must last to be a finding. Raise it for an operator that is slow to react. */
  readonly patience?: Duration;
  /** More flags for the operator. */
  readonly args?: readonly string[];
  /** More environment variables for the bundle or the command. Without either, refused unless this process has the same values. */
  readonly env?: NodeJS.ProcessEnv;
  /** How many scenarios run at once. 4 by default, and 2 on real nodes. */
  readonly concurrency?: number;
}

/** An operator in any language, which `verify` knows by how it is started, and by the setting `crds`. */
export interface OperatorCommand {
  /** For `sh -c`. `{kubeconfig}` stands for that file, `{namespace}` for the scenario's, and each `{port}` for a free one. */
  readonly command: string;
  /** Paths of YAML files and folders with its roles. By default it may do anything. */
  readonly rbac?: readonly string[];
}

/** How far a run of `verify` has come. */
export interface VerifyProgress {
  readonly done: number;

  readonly total: number;
  readonly findings: number;
}

/** What `verify` takes. */
export interface VerifyOptions<Deps = unknown> extends VerifySettings {
  /** By default a local control plane is started, and stopped afterwards. */
  readonly cluster?: Cluster;
  /** @internal Leaves the namespaces in `cluster`, since deleting one costs more than most scenarios. */
  readonly keepNamespaces?: boolean;
  /** The built `operator.mjs`. Without it the operator runs in this process, where a module's variables outlive a crash. */
  readonly bundle?: string;
  /** Without a bundle: stands in for what `setup` returns. */
  readonly deps?: Deps;
  /** All of them by default. */
  readonly checks?: readonly CheckName[];
  /** Decides the generated specs and the order of scenarios. 1 by default. */
  readonly seed?: number;
  /** No scenario starts after this time, except the first of each check. Ten minutes by default. */
  readonly budget?: Duration;
  /** Runs only this scenario: a finding's `scenario`, under the same seed. */
  readonly replay?: string;
  /** Ends the run early. `verify` cleans up, and then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: VerifyProgress) => void;
}

const checks = z.array(z.enum(CHECKS, `The checks are ${CHECKS.join(", ")}.`)).min(1, "Name at least one check.");
const callback = z.custom((value) => typeof value === "function", "Give a function.");
const NO_REASON = "Say why this is no bug.";

const exemption = z
  .strictObject({
    kind: z.string().min(1).optional(),
    name: z.string().min(1).optional(),
    field: z.string().min(1).optional(),
    checks: checks.optional(),
    reason: z.string(NO_REASON).trim().min(1, NO_REASON),
  })
  .refine(({ kind, name, field }) => kind ?? name ?? field, "Give a kind, a name or a field.");

const schema = z.strictObject({
  samples: z.array(z.union([z.string(), z.looseObject({})], "Give a path or an object.")).optional(),
  changes: z.record(z.string(), z.looseObject({})).optional(),
  values: z.record(z.string(), z.array(z.unknown())).optional(),
  invariants: z.record(z.string(), callback).optional(),
  outside: callback.optional(),
  exempt: z.array(exemption).optional(),
  crds: z.array(z.string()).optional(),
  ready: z.string().optional(),
  patience: z.unknown().optional(),
  args: z.array(z.string()).optional(),
  env: z.unknown().optional(),
  concurrency: z.int("Write a whole number.").min(1, "Write 1 or more.").optional(),
  cluster: z.unknown().optional(),
  keepNamespaces: z.boolean().optional(),
  bundle: z.string().optional(),
  deps: z.unknown().optional(),
  checks: checks.optional(),
  seed: z.int("Write a whole number.").optional(),
  budget: z.unknown().optional(),
  replay: z.string().optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: callback.optional(),
});

export function assertValid(options: VerifyOptions): void {
  const issue = schema.safeParse(options).error?.issues[0];
  if (issue) throw new UsageError(`${z.core.toDotPath(issue.path) || "The settings"}: ${issue.message}`);
  if (options.ready !== undefined) assertReadyRule(options.ready);
  for (const name of ["budget", "patience"] as const) {
    try {
      milliseconds(options[name] ?? 0);
    } catch (error) {
      throw new UsageError(`${name}: ${messageOf(error)}`);
    }
  }
}
