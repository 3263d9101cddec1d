import { hash } from "node:crypto";
import type { InputOf } from "trimtab";
import { type PodIds, podPlacementOf, type StatefulSet } from "trimtab/kinds";
import {
  IMAGE_ANNOTATION,
  imageOf,
  labelsOf,
  OPERATOR_USER,
  PORT,
  REVISION_ANNOTATION,
  TLS_ANNOTATION,
  TLS_PORT,
  tlsSecretOf,
  VERSION_ANNOTATION,
} from "./names.ts";
import type { RedisCache } from "./rediscache.ts";
import { resourcesOf, settingsOf } from "./settings.ts";
import type { TlsMode } from "./tls/mode.ts";
import { BEFORE_START, LOCAL_CLI, TLS_FLAGS } from "./tls/start.ts";

type Template = NonNullable<InputOf<typeof StatefulSet>["spec"]>["template"];

/** The user `redis` of the official image. */
export const IMAGE_IDS: PodIds = { runAsUser: 999, runAsGroup: 999, fsGroup: 999 };
// A full sync leaves a snapshot behind. Loaded later, it would pass for a copy that never restarted.
const START = "rm -f /data/dump.rdb && exec redis-server /etc/redis/redis.conf";
const PLAIN_CLI = `redis-cli --user ${OPERATOR_USER}`;
const HAS_COPY = `info replication | grep -qE '^(role:master|repl_backlog_active:1)'`;

interface Shape {
  readonly version: string;
  readonly ids: PodIds;
  readonly tls: TlsMode;
  readonly replicas: number;
  /** That of the claim template, which cannot be changed. */
  readonly capacity: string | number;
}

/** The revision is that of the pods which it makes. */
export function statefulSetFor(
  cache: RedisCache,
  shape: Shape,
): { set: InputOf<typeof StatefulSet>; revision: string } {
  const { version, tls, replicas, capacity } = shape;
  const { enabled, storageClassName } = cache.spec.persistence;
  const labels = labelsOf(cache);
  const pod = podFor(cache, shape);
  const revision = hash("sha256", JSON.stringify(pod)).slice(0, 16);
  const annotations = {
    [REVISION_ANNOTATION]: revision,
    [VERSION_ANNOTATION]: version,
    ...(tls !== "off" && { [TLS_ANNOTATION]: tls, [IMAGE_ANNOTATION]: imageOf(cache, version) }),
  };
  // Outside the revision, since no pod is restarted for a preference.
  const topologySpreadConstraints = ["kubernetes.io/hostname", "topology.kubernetes.io/zone"].map((topologyKey) => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: "ScheduleAnyway" as const,
    labelSelector: { matchLabels: labels },
  }));
  const resources = { requests: { storage: capacity } };
  const set: InputOf<typeof StatefulSet> = {
    metadata: { labels },
    spec: {
      replicas,
      serviceName: cache.metadata.name,
      selector: { matchLabels: labels },
      // No pod is ready before the election, which waits for all. The operator orders the restarts.
      podManagementPolicy: "Parallel",
      updateStrategy: { type: "OnDelete" },
      template: { metadata: { labels, annotations }, spec: { ...pod, topologySpreadConstraints } },
      volumeClaimTemplates: enabled
        ? [{ metadata: { name: "data" }, spec: { accessModes: ["ReadWriteOnce"], storageClassName, resources } }]
        : undefined,
    },
  };
  return { set, revision };
}

function startOf(tls: TlsMode): string {
  if (tls === "off") return `${START} "$@"`;
  return `${BEFORE_START}\n${START} ${TLS_FLAGS}${tls === "required" ? " --port 0" : ""} "$@"`;
}

/** With `tls` off it is the pod of earlier releases to the letter, so that those can be told and left running. */
function podFor(cache: RedisCache, { version, ids, tls }: Shape): NonNullable<Template["spec"]> {
  const { name } = cache.metadata;
  const { affinity, persistence } = cache.spec;
  const flags = [
    ["syslog-ident", "$(POD_UID)"],
    ["appendonly", persistence.enabled ? "yes" : "no"],
    ...settingsOf(cache.spec).startUp,
  ];
  const apart = { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: labelsOf(cache) } };
  return {
    ...podPlacementOf(cache.spec),
    affinity: affinity ?? {
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: apart }] },
    },
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    securityContext: { runAsNonRoot: true, ...ids, seccompProfile: { type: "RuntimeDefault" } },
    containers: [
      {
        name: "redis",
        image: imageOf(cache, version),
        command: ["sh", "-c", startOf(tls), "sh"],
        args: flags.flatMap(([key, value]) => [`--${key}`, `${value}`]),
        env: [
          { name: "POD_UID", valueFrom: { fieldRef: { fieldPath: "metadata.uid" } } },
          { name: "REDISCLI_AUTH", valueFrom: { secretKeyRef: { name: `${name}-credentials`, key: "operator" } } },
        ],
        ports: [
          ...(tls === "required" ? [] : [{ name: "redis", containerPort: PORT }]),
          ...(tls === "off" ? [] : [{ name: "tls", containerPort: TLS_PORT }]),
        ],
        resources: resourcesOf(cache.spec),
        // Ready from its first sync on, so the disruption budget counts copies and a failover waits for no probe.
        // No probe ever restarts Redis: that would throw away a copy.
        startupProbe: {
          exec: { command: ["sh", "-c", `${tls === "off" ? PLAIN_CLI : LOCAL_CLI} ${HAS_COPY}`] },
          periodSeconds: 2,
          timeoutSeconds: 5,
          failureThreshold: 2 ** 30,
        },
        // On the TLS port, Redis would log each probe as a failed handshake.
        readinessProbe:
          tls === "required" ? undefined : { tcpSocket: { port: PORT }, periodSeconds: 2, timeoutSeconds: 2 },
        securityContext: {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ["ALL"] },
        },
        volumeMounts: [
          { name: "data", mountPath: "/data" },
          { name: "config", mountPath: "/etc/redis", readOnly: true },
        ],
      },
    ],
    volumes: [
      {
        name: "config",
        projected: {
          sources: [
            { configMap: { name: `${name}-config` } },
            { secret: { name: `${name}-users` } },
            ...(tls === "off" ? [] : [{ secret: { name: tlsSecretOf(cache) } }]),
          ],
        },
      },
      ...(persistence.enabled ? [] : [{ name: "data", emptyDir: {} }]),
    ],
  };
}
