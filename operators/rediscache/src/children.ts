import type { Context, InputOf } from "trimtab";
import { ConfigMap, PodDisruptionBudget, Service, StatefulSet } from "trimtab/kinds";
import { labelsOf, PORT, ROLE_LABEL } from "./names.ts";
import { NOBODY } from "./redis.ts";
import type { RedisCache } from "./rediscache.ts";
import type { Role } from "./state.ts";
import { statefulSetFor } from "./statefulset.ts";

type Owned = typeof StatefulSet | typeof Service | typeof ConfigMap | typeof PodDisruptionBudget;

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

export async function applyChildren(
  cache: RedisCache,
  ctx: Context<typeof RedisCache, { owns: Owned }>,
  version: string,
): Promise<void> {
  const { name } = cache.metadata;
  const labels = labelsOf(cache);
  const claim = (await ctx.get(StatefulSet, name))?.spec?.volumeClaimTemplates?.[0];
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
  await ctx.apply(StatefulSet, statefulSetFor(cache, { version, replicas, capacity }), ADOPT);
}
