import { type Context, type InputOf, metadataOnly } from "trimtab";
import { assignedIdsOf, ConfigMap, Namespace, PodDisruptionBudget, Service, StatefulSet } from "trimtab/kinds";
import { labelsOf, PORT, ROLE_LABEL } from "./names.ts";
import { NOBODY } from "./redis.ts";
import type { RedisCache } from "./rediscache.ts";
import type { Role } from "./state.ts";
import { IMAGE_IDS, statefulSetFor } from "./statefulset.ts";

type Owned = typeof StatefulSet | typeof Service | typeof ConfigMap | typeof PodDisruptionBudget;

export const NamespaceMetadata = metadataOnly(Namespace);

/** So that a cache which was deleted with --cascade=orphan can be made again around its running pods. */
export const ADOPT = { adopt: "orphans" } as const;

const REDIS_CONF = `# Only the operator makes a master. A pod that started as one could wipe its replicas.
replicaof ${NOBODY.join(" ")}
include /etc/redis/users.conf
dir /data
save ""
repl-backlog-size 16mb
repl-backlog-ttl 0
repl-diskless-sync-delay 0
repl-ping-replica-period 1
min-replicas-max-lag 5
`;

/** Returns the revision that the pods are to have. */
export async function applyChildren(
  cache: RedisCache,
  ctx: Context<typeof RedisCache, { owns: Owned; reads: typeof NamespaceMetadata }>,
  version: string,
): Promise<string> {
  const { name, namespace } = cache.metadata;
  const labels = labelsOf(cache);
  const current = (await ctx.get(StatefulSet, name))?.spec;
  // Pods that have run with the image's ids are allowed them, and are not restarted for others.
  const keepsIds = ctx.status.version && current?.template.spec?.securityContext?.runAsUser === IMAGE_IDS.runAsUser;
  const ids = keepsIds ? IMAGE_IDS : (assignedIdsOf(await ctx.get(NamespaceMetadata, namespace)) ?? IMAGE_IDS);
  const claim = current?.volumeClaimTemplates?.[0];
  const capacity = claim?.spec?.resources?.requests?.storage ?? cache.spec.persistence.capacity;
  // A pod goes only when the record has let go of it.
  const replicas = Math.max(cache.spec.replicas, ctx.status.replication?.members ?? 0);
  const ports = [{ name: "redis", port: PORT }];
  const serviceFor = (suffix: string, role: Role): InputOf<typeof Service> => ({
    metadata: { name: `${name}-${suffix}`, labels },
    spec: { selector: { ...labels, [ROLE_LABEL]: role }, ports },
  });
  const headless = { clusterIP: "None", publishNotReadyAddresses: true, selector: labels, ports };
  const budget = { maxUnavailable: 1, selector: { matchLabels: labels } };
  await Promise.all([
    ctx.apply(ConfigMap, { metadata: { name: `${name}-config`, labels }, data: { "redis.conf": REDIS_CONF } }, ADOPT),
    ctx.apply(Service, { metadata: { labels }, spec: headless }, ADOPT),
    ctx.apply(Service, serviceFor("master", "master"), ADOPT),
    ctx.apply(Service, serviceFor("replicas", "replica"), ADOPT),
    ctx.apply(PodDisruptionBudget, { metadata: { labels }, spec: budget }, ADOPT),
  ]);
  const { set, revision } = statefulSetFor(cache, { version, ids, replicas, capacity });
  await ctx.apply(StatefulSet, set, ADOPT);
  return revision;
}
