import { type Context, type InputOf, metadataOnly } from "trimtab";
import {
  assignedIdsOf,
  ConfigMap,
  Namespace,
  type Pod,
  PodDisruptionBudget,
  Service,
  StatefulSet,
} from "trimtab/kinds";
import { labelsOf, PORT, REVISION_ANNOTATION, ROLE_LABEL, TLS_PORT } from "./names.ts";
import { podsOf } from "./observe.ts";
import { NOBODY } from "./redis.ts";
import type { RedisCache } from "./rediscache.ts";
import type { Role } from "./state.ts";
import { IMAGE_IDS, statefulSetFor } from "./statefulset.ts";
import { memberOf, type Tls } from "./tls/mode.ts";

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
  ctx: Context<typeof RedisCache, { owns: Owned; reads: typeof NamespaceMetadata; writes: typeof Pod }>,
  version: string,
  tls: Tls,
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
  const ports = [
    ...(tls.isRequired ? [] : [{ name: "redis", port: PORT }]),
    // By name, so that no client of this port is sent to a pod that lacks it.
    { name: "tls", port: TLS_PORT, targetPort: "tls" },
  ];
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
  const shape = { version, ids, replicas, capacity, tls: tls.mode };
  const { set, revision } = statefulSetFor(cache, shape);
  await ctx.apply(StatefulSet, set, ADOPT);

  // The restart of an only pod is an outage, and may empty the cache. TLS that nobody asked for is not worth that.
  const [only] = replicas === 1 && cache.spec.tls?.allowPlaintext !== false ? await podsOf(cache, ctx) : [];
  if (!only || memberOf(only).mode !== "off") return revision;
  const plain = statefulSetFor(cache, { ...shape, tls: "off" }).revision;
  return only.metadata.annotations?.[REVISION_ANNOTATION] === plain ? plain : revision;
}
