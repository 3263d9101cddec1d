// Database talks to its pods, so these settings are meant for a cluster with real nodes.
import { conditionOf } from "trimtab";
import { PersistentVolumeClaim, Pod, Service } from "trimtab/kinds";
import type { VerifyScene, VerifySettings } from "trimtab/testing";
import type { Database } from "../src/database.ts";
import { serverLabelsOf } from "../src/in-cluster/names.ts";

const app = { username: "app", role: "readwrite", passwordSecret: "app" };
const sample = {
  apiVersion: "db.example.com/v1alpha1",
  kind: "Database",
  metadata: { name: "db" },
  spec: {
    engine: "postgres",
    version: "16.4",
    databaseName: "app",
    storageGB: 2,
    highAvailability: false,
    users: [app],
    migrations: "schema",
    backup: { enabled: false },
    deletionPolicy: "Delete",
  },
};
const password = { apiVersion: "v1", kind: "Secret", metadata: { name: "app" }, stringData: { password: "secret" } };
// It fails if it runs twice.
const data = { "1-notes.sql": "CREATE TABLE notes (id int PRIMARY KEY)" };
const schema = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "schema" }, data };
const linux = { key: "kubernetes.io/os", operator: "In", values: ["linux"] };

function whenReady(holds: (database: Database, scene: VerifyScene) => Promise<boolean>) {
  return (scene: VerifyScene) => {
    const database = scene.resource as Database;
    return conditionOf(database, "Ready")?.status !== "True" || holds(database, scene);
  };
}

export default {
  samples: [sample, password, schema],
  // One pod becomes a primary with two standbys.
  changes: { Database: { spec: { highAvailability: true } } },
  values: {
    // These would call AWS or an object store.
    "spec.provider": [],
    "spec.backup": [],
    "spec.restoreFrom": [],
    // These cannot be changed, or changed back.
    "spec.engine": [],
    "spec.databaseName": [],
    "spec.storageClassName": [],
    "spec.migrations": [],
    // It would hold up the end of its scenario.
    "spec.deletionProtection": [],
    // Three pods of the next size ask for more CPU than a small node has.
    "spec.instanceSize": [],
    "spec.resources": [{ limits: { memory: "384Mi" } }],
    "spec.parameters": [{ work_mem: "2MB" }],
    "spec.extensions": [["pg_trgm"]],
    "spec.version": ["16.9"],
    "spec.storageGB": [1],
    "spec.users": [[app, { username: "reader", passwordSecret: "app" }]],
    // It would need a certificate for each scenario's namespace.
    "spec.tls.secretName": [],
    "spec.imageRepository": ["docker.io/library/postgres"],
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
    "a Ready Database's Service leads to one pod, the recorded primary": whenReady(async (database, { client }) => {
      const service = await client.get(Service, database.metadata.name);
      const pods = await client.list(Pod, { labels: service?.spec?.selector });
      return pods.map(({ metadata }) => metadata.name).join() === database.status?.replication?.pod;
    }),
    "a Ready Database has a volume of its size for each pod, and no other": whenReady(async (database, { client }) => {
      const { highAvailability, storageGB } = database.spec;
      const claims = await client.list(PersistentVolumeClaim, { labels: serverLabelsOf(database) });
      const sizes = claims.flatMap(({ metadata, spec }) =>
        metadata.deletionTimestamp ? [] : [spec?.resources?.requests?.storage],
      );
      return sizes.length === (highAvailability ? 3 : 1) && sizes.every((size) => size === `${storageGB}Gi`);
    }),
  },
  exempt: [
    {
      kind: "Database",
      field: "status.replication.pod",
      reason: "Any pod may be the primary. An invariant checks that the Service leads to this one.",
    },
    { kind: "Database", field: "status.replication.timeline", reason: "It counts the promotions so far." },
    { kind: "Database", field: "status.replication.failovers", reason: "It counts the failovers so far." },
    { kind: "Database", field: "status.replication.lastFailover", reason: "It is there only after a failover." },
    { kind: "Database", field: "status.storageUsed", reason: "PostgreSQL's own files grow in their own time." },
    {
      kind: "StatefulSet",
      field: "spec.volumeClaimTemplates[0].spec.resources.requests.storage",
      checks: ["history"],
      reason: "A claim template cannot be changed. An invariant checks the claims.",
    },
    { field: "spec.deletionPolicy", checks: ["effect"], reason: "It matters only in a deletion." },
  ],
  env: { AWS_EC2_METADATA_DISABLED: "true" },
} satisfies VerifySettings;
