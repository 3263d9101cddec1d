// The plan of a whole upgrade: the resources and CRDs, and what the operator's install says of its flags and rights.
import { messageOf, UsageError } from "../../base/errors.ts";
import { Client } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { loadClusterConfig } from "../../client/kubeconfig/kubeconfig.ts";
import type { Deployment } from "../../kinds/apps.ts";
import type { Change } from "../../manifests/compare/change.ts";
import { keyOf } from "../../object/metadata.ts";
import { formatSelector } from "../../object/selector.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { type Flags, parseFlags } from "../../operator/flags.ts";
import { installNames } from "../../operator/names.ts";
import { DryRunBackend } from "../../plan/cluster/dry-run-backend.ts";
import { type Plan, PlanFailure, planOperator } from "../../plan/plan.ts";
import { mayChange } from "../../plan/report/verdict.ts";
import { missingRules } from "../doctor/rbac.ts";
import { findDeployment } from "../install/presence.ts";
import { note, withProgress } from "../output.ts";
import { type Choice, chooser } from "./choice.ts";
import type { PlanFlags } from "./options.ts";

interface Install {
  /** The rules that this code needs, and the installed operator's ServiceAccount lacks. */
  readonly missingRbac: readonly string[];
  /** What the plan took for granted, or did not look at. */
  readonly notes: readonly string[];
}

export type Report = Install & (Plan | { readonly crds: readonly Change[]; readonly error: string });

type Request = PlanFlags & Choice & { readonly operatorFlags: readonly string[] };

export async function planUpgrade(operator: OperatorDefinition, request: Request): Promise<Report> {
  const config = loadClusterConfig({ kubeconfig: request.kubeconfig, context: request.context });
  const isChosen = chooser(operator, request, config.namespace);
  note(`Using context "${config.context}" at ${config.server}`);
  const client = new Client(new DryRunBackend(config, operator.name));
  let progress = "Reading the cluster";
  const onProgress = (done: number, total: number): void => {
    progress = `Planned ${done} of ${total} reconciles`;
  };
  return withProgress(
    () => progress,
    async () => {
      const notes: string[] = [];
      const deployment = await findDeployment(client, operator.name).catch(ifForbidden);
      const flags = flagsFor(operator, request.operatorFlags, deployment, notes);
      const namespace =
        flags.operatorNamespace ??
        deployment?.metadata.namespace ??
        (config.inCluster ? config.namespace : installNames(operator.name).namespace);
      const missing =
        deployment && (await missingRules(operator, client, deployment, flags.namespace).catch(ifForbidden));
      if (!missing)
        notes.push(
          `RBAC is not checked: ${deployment ? "you may not create SubjectAccessReviews" : "no Deployment of the operator was found"}.`,
        );
      const isNarrowed = request.target ?? request.namespace ?? request.selector;
      if (isNarrowed)
        notes.push(
          "Other resources are taken to stay as they are. Only a plan of all shows how they affect each other.",
        );
      const install = { missingRbac: missing ?? [], notes };
      try {
        const { timeout: timeoutMs } = request;
        const plan = await planOperator({ operator, config, flags, namespace, timeoutMs, isChosen, onProgress });
        // A mistyped name must not pass for an upgrade that changes nothing.
        if (plan.resources.length === 0 && isNarrowed)
          throw new PlanFailure("No resource matches. Check the name, --namespace and --selector.", plan.crds);
        return { ...install, ...plan };
      } catch (error) {
        if (!(error instanceof PlanFailure)) throw error;
        return { ...install, crds: error.crds, error: error.message };
      }
    },
  );
}

export function exitCodeOf({ crds, missingRbac, setup, resources }: Install & Plan): 0 | 1 {
  return crds.length > 0 || missingRbac.length > 0 || [setup, ...resources].some(mayChange) ? 1 : 0;
}

/** Other flags than the running operator's would show changes that the upgrade does not make. */
function flagsFor(
  operator: OperatorDefinition,
  given: readonly string[],
  deployment: Deployment | undefined,
  notes: string[],
): Flags {
  const containers = deployment?.spec?.template.spec?.containers ?? [];
  const manager = containers.find(({ name }) => name === "manager") ?? containers[0];
  const { args = [], namespaces = [] } = operator.install ?? {};
  const declared = [...namespaces.map((name) => `--namespace=${name}`), ...args];
  const source = given.length === 0 && deployment ? `Deployment ${keyOf(deployment.metadata)}` : undefined;
  try {
    const flags = parseFlags(
      operator.name,
      operator.flags,
      given.length > 0 ? given : manager ? (manager.args ?? []) : declared,
    );
    if (source) notes.push(`The operator's flags are those of ${source}.`);
    if (flags.namespace.length > 0) notes.push(`The operator watches only ${flags.namespace.join(", ")}.`);
    if (flags.watchLabelSelector.length > 0)
      notes.push(`The operator reconciles only the shard ${formatSelector(flags.watchLabelSelector)}.`);
    return flags;
  } catch (error) {
    const problem = messageOf(error).replace("\nSee --help.", "");
    throw new UsageError(
      source ? `This code does not take the flags of ${source}: ${problem}. Give the new flags after --.` : problem,
    );
  }
}

function ifForbidden(error: unknown): undefined {
  if (hasCode(error, 403)) return undefined;
  throw error;
}
