import { ConfigMap, PodDisruptionBudget, Service, StatefulSet } from "trimtab/kinds";
import { labelsOf, PORTS } from "../names.ts";
import { idsForNewPods, NOBODY } from "../namespace.ts";
import type { Run } from "../provider.ts";
import type { Tls } from "../tls/sync.ts";
import { ROLE_LABEL, selectorOf, serverConfigOf, serverLabelsOf } from "./names.ts";
import { templateOf } from "./pod.ts";
import { liveFilesOf, startUpFilesOf } from "./settings.ts";

/** A final dump needs the server, and a Database can be made again around what --cascade=orphan left. */
const OPTIONS = { lifetime: "cleanup", adopt: "orphans" } as const;

export async function applyChildren(run: Run, version: string, replicas: number, tls: Tls): Promise<StatefulSet> {
  const { database, ctx } = run;
  const { metadata, spec, status } = database;
  const labels = labelsOf(database);
  const servers = serverLabelsOf(database);
  const selector = selectorOf(database, replicas, { [ROLE_LABEL]: "primary" });
  const service = { selector, ports: [{ name: spec.engine, port: PORTS[spec.engine] }] };
  const data = { ...startUpFilesOf(spec), ...liveFilesOf(spec), ...tls.files };
  const budget = { maxUnavailable: 1, selector: { matchLabels: servers } };
  await Promise.all([
    ctx.apply(ConfigMap, { metadata: { name: serverConfigOf(database), labels }, data }, OPTIONS),
    ctx.apply(Service, { metadata: { labels }, spec: service }, OPTIONS),
    replicas > 1 && ctx.apply(PodDisruptionBudget, { metadata: { labels }, spec: budget }, OPTIONS),
  ]);

  const current = (await ctx.get(StatefulSet, metadata.name))?.spec;
  // Servers that have run as `nobody` are allowed to, and their storage may not let another user in.
  const isNobody = current?.template.spec?.securityContext?.runAsUser === NOBODY.runAsUser;
  const ids = isNobody && status?.replication?.version ? NOBODY : await idsForNewPods(run);
  // A claim template cannot be changed. The claims themselves grow.
  const claim = current?.volumeClaimTemplates?.[0]?.spec;
  const storage = claim?.resources?.requests?.storage ?? `${spec.storageGB}Gi`;
  const storageClassName = claim ? claim.storageClassName : spec.storageClassName;
  return ctx.apply(
    StatefulSet,
    {
      metadata: { labels },
      spec: {
        replicas,
        serviceName: metadata.name,
        selector: { matchLabels: servers },
        // An election needs the pods side by side, and the operator orders the restarts.
        podManagementPolicy: "Parallel",
        updateStrategy: { type: "OnDelete" },
        template: templateOf(database, version, ids),
        volumeClaimTemplates: [
          {
            metadata: { name: "data" },
            spec: { accessModes: ["ReadWriteOnce"], storageClassName, resources: { requests: { storage } } },
          },
        ],
      },
    },
    OPTIONS,
  );
}
