// The facts that a Trimtab definition gives.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { messageOf, UsageError } from "../../base/errors.ts";
import { outsideRbacFor, rbacFor } from "../../manifests/rbac.ts";
import type { Kind } from "../../object/kind.ts";
import type { Operator } from "../../operator/define-operator.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { installNames } from "../../operator/names.ts";
import { isResource } from "../../resource/resource.ts";
import type { Cluster } from "../../testing/cluster.ts";
import { installOperator } from "../../testing/operator/install.ts";
import { type LogEntry, type RunningOperator, runOperator } from "../../testing/operator/run-operator.ts";
import { hooksOf } from "../../webhook/admission/hooks.ts";
import type { VerifyOptions } from "../options.ts";
import type { Installation, OperatorFacts, OperatorProcess, Place, Reconciled } from "./facts.ts";

export function factsOfDefinition(operator: Operator, options: VerifyOptions): OperatorFacts {
  const { bundle } = options;
  if (bundle && !existsSync(bundle)) throw new UsageError(`There is no ${bundle}. Run \`trimtab build\`.`);
  const definition = operator["~definition"];
  const { name, controllers, resources } = definition;
  const controlled = controllers.map(({ kind }) => kind);
  const own = resources.filter((kind) => controlled.includes(kind));
  const watches = controllers.flatMap((controller) => controller.watches);
  const written = writtenKinds(definition);
  return {
    name,
    ownCrds: resources,
    reconciled: (own.length > 0 ? own : controlled).map(reconciledOf),
    written,
    required: [...controlled, ...watches.filter(({ options }) => !options.optional).map(({ watched }) => watched)],
    reachesEverywhere:
      watches.some(({ role, options }) => role === "owns" && options.namespace) ||
      written.some(({ scope }) => scope === "Cluster"),
    isTrimtab: true,
    install: (cluster) => install(cluster, operator, options),
  };
}

function reconciledOf(kind: Kind): Reconciled {
  if (!isResource(kind)) return { kind };
  const { schema, nameSchema, spec } = kind["~definition"];
  return { kind, schema, nameSchema, specSchema: () => spec };
}

function writtenKinds({ controllers }: OperatorDefinition): Kind[] {
  return controllers.flatMap(({ kind, watches, permissions = [] }) => [
    kind,
    ...watches.filter(({ role }) => role !== "reads").map(({ watched }) => watched),
    ...permissions
      .filter(
        ({ kind, verbs, subresource }) =>
          verbs.includes("create") && !subresource && !/Review$|^Event$|^Lease$/.test(kind.kind),
      )
      .map((rule) => rule.kind),
  ]);
}

async function install(cluster: Cluster, operator: Operator, options: VerifyOptions): Promise<Installation> {
  const { bundle, env, deps, args = [] } = options;
  const definition = operator["~definition"];
  // Under a name of this run's, so that its roles are apart from any other's in the cluster.
  const alias = { ...definition, name: `verify-${randomBytes(4).toString("hex")}` };
  const kubeconfig = await installOperator(cluster, alias, {});
  const serveWebhooks = (namespaces: readonly string[]): Promise<RunningOperator> =>
    runOperator(cluster, operator, {
      ...{ bundle, env, deps, namespaces, webhooks: true },
      args: [...args, "--watch-label-selector=trimtab.dev/none=true"],
    });
  return {
    async start(place): Promise<OperatorProcess> {
      const running = await runOperator(cluster, operator, {
        ...{ bundle, env, deps, kubeconfig, proxy: place.proxy },
        args: [`--operator-namespace=${installNames(alias.name).namespace}`, ...args],
        namespaces: place.everywhere ? [] : [place.namespace],
        onLog: (entry) => report(place, entry),
      }).catch((error) => {
        throw new UsageError(messageOf(error));
      });
      return {
        exited: running.exited.then(() => lastErrors(running.logs)),
        metrics: async () => (await running.fetch("/metrics")).text(),
        kill: running.kill,
      };
    },
    serveWebhooks: hooksOf(definition).some(({ validateUpdate }) => validateUpdate) ? serveWebhooks : undefined,
    async remove(): Promise<void> {
      for (const { kind, object } of [...rbacFor(alias), ...outsideRbacFor(alias)]) {
        const { name = "", namespace } = object.metadata;
        await cluster.client.delete(kind, { name, namespace });
      }
    },
  };
}

function report(place: Place, entry: LogEntry): void {
  place.onLine(JSON.stringify(entry), entry.level === "error" ? entry.msg : undefined);
  if (entry.msg !== "Reconciled") return;
  place.onRun({
    key: `${entry.controller} ${entry.namespace}/${entry.name}`,
    outcome: String(entry.outcome),
    wrote: (entry.writes as unknown[]).length > 0,
    isUnprompted: /^(start-up or timer|its source)$/.test(String(entry.causes)),
    nextRunInMs: (entry.nextRunInMs as number | undefined) ?? Number.POSITIVE_INFINITY,
  });
}

function lastErrors(logs: readonly LogEntry[]): string {
  return logs
    .filter(({ level }) => level === "error" || level === "fatal")
    .slice(-12)
    .map(({ msg }) => msg)
    .join("\n");
}
