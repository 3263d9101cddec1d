// RedisCache talks to its pods, so these settings are meant for a cluster with real nodes.
import { compareQuantities, conditionOf } from "trimtab";
import { ordinalOf, PersistentVolumeClaim, Pod } from "trimtab/kinds";
import type { VerifyScene, VerifySettings } from "trimtab/testing";
import { labelsOf, ROLE_LABEL } from "../src/names.ts";
import type { RedisCache } from "../src/rediscache.ts";

const requests = { cpu: "50m" };
const sample = {
  apiVersion: "cache.example.com/v1",
  kind: "RedisCache",
  metadata: { name: "cache" },
  spec: {
    version: "7.0",
    replicas: 2,
    masterConfig: { resources: { requests }, config: { "maxmemory-policy": "volatile-lru" } },
    persistence: { enabled: true, capacity: "2Gi", whenDeleted: "Delete" },
  },
};
const password = { apiVersion: "v1", kind: "Secret", metadata: { name: "mine" }, stringData: { password: "secret" } };
const resources = { requests, limits: { memory: "128Mi" } };
const linux = { key: "kubernetes.io/os", operator: "In", values: ["linux"] };

function whenReady(holds: (cache: RedisCache, scene: VerifyScene) => Promise<boolean>) {
  return (scene: VerifyScene) => {
    const cache = scene.resource as RedisCache;
    return conditionOf(cache, "Ready")?.status !== "True" || holds(cache, scene);
  };
}

const anyMaster = "Any pod may be the master. An invariant checks that the status names the right one.";

export default {
  samples: [sample, password],
  // A rolling upgrade, with a handover.
  changes: { RedisCache: { spec: { version: "7.2" } } },
  // A generated image, class or placement would give pods that never start.
  values: {
    "spec.version": ["7.2"],
    "spec.replicas": [1, 3],
    "spec.masterConfig.config": [{ hz: 20 }, { "tcp-backlog": 300 }],
    "spec.masterConfig.resources": [resources],
    "spec.slaveConfig": [{ config: { "tcp-backlog": 400 } }, { resources }],
    "spec.persistence.capacity": ["1Gi"],
    "spec.persistence.storageClassName": [],
    "spec.passwordSecret": ["mine"],
    "spec.tls.secretName": [],
    "spec.imageRepository": ["docker.io/library/redis"],
    "spec.imagePullSecrets": [[{ name: "registry" }]],
    "spec.nodeSelector": [{ "kubernetes.io/os": "linux" }],
    "spec.tolerations": [[{ key: "dedicated", operator: "Exists" }]],
    "spec.affinity": [
      {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions: [linux] }] },
        },
      },
    ],
  },
  invariants: {
    "a Ready cache has one master, which its status names, and the other pods are replicas": whenReady(
      async (cache, { client }) => {
        const pods = await client.list(Pod, { labels: labelsOf(cache) });
        const having = (role: string) => pods.filter(({ metadata }) => metadata.labels?.[ROLE_LABEL] === role);
        const masters = having("master").map(({ metadata }) => metadata.name);
        const named = cache.status?.master?.split(".")[0];
        return masters.join() === named && having("replica").length === cache.spec.replicas - 1;
      },
    ),
    "a Ready cache's volumes have the capacity": whenReady(async (cache, { client }) =>
      (await client.list(PersistentVolumeClaim, { labels: labelsOf(cache) }))
        .filter(({ metadata }) => ordinalOf(metadata.name) < cache.spec.replicas)
        .every(
          ({ spec }) => !compareQuantities(spec?.resources?.requests?.storage ?? 0, cache.spec.persistence.capacity),
        ),
    ),
  },
  exempt: [
    { kind: "RedisCache", field: "status.master", reason: anyMaster },
    { kind: "RedisCache", field: "status.replication.pod", reason: anyMaster },
    { kind: "RedisCache", field: "status.replication.epoch", reason: "It counts the masters so far." },
    {
      kind: "StatefulSet",
      field: "spec.volumeClaimTemplates[0].spec.resources.requests.storage",
      checks: ["history"],
      reason: "A claim template cannot be changed. An invariant checks the claims.",
    },
    {
      kind: "Secret",
      name: "cache-tls-ca",
      checks: ["drift"],
      reason: "Its successor is served only when clients have had three minutes to read it.",
    },
    { field: "spec.persistence.capacity", checks: ["effect"], reason: "Only the claims grow, as an invariant checks." },
    { field: "spec.persistence.whenDeleted", checks: ["effect"], reason: "It matters only in a deletion." },
    { field: "spec.failoverAfterSeconds", checks: ["effect"], reason: "It matters only when the master is silent." },
  ],
} satisfies VerifySettings;
