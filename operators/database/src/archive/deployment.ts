// The archiver is a workload of its own. So the servers never see the store's keys, and no change here restarts one.
import type { InputOf } from "trimtab";
import type { Deployment, PodIds, Secret } from "trimtab/kinds";
import type { BackupImage } from "../backup/image.ts";
import { programOf } from "../backup/job.ts";
import { folderOf } from "../backup/layout.ts";
import { scaleOf } from "../backup/scale.ts";
import type { ServerAccess } from "../backup/server-access.ts";
import type { Archiving } from "../backup/task.ts";
import type { Database } from "../database.ts";
import { CONTAINER_SECURITY, placementOf, podSecurityOf } from "../in-cluster/pod.ts";
import { backupIntervalOf, DAY } from "../interval.ts";
import { labelsOf } from "../names.ts";
import { ARCHIVE } from "./layout.ts";
import { REPORT_PORT } from "./report.ts";

/** What is lost with every volume is this much, and one upload. Each mark costs a request to the store. */
const MARK_EVERY_MS = 10_000;
/** By default a pod stays for five minutes on a node that has failed. */
const LEAVE_FAILED_NODE = ["not-ready", "unreachable"].map((name) => ({
  key: `node.kubernetes.io/${name}`,
  operator: "Exists" as const,
  effect: "NoExecute" as const,
  tolerationSeconds: 10,
}));

export function archiverOf({ metadata }: Database): string {
  return `${metadata.name}-archiver`;
}

export function archiverLabelsOf(database: Database): Record<string, string> {
  return { ...labelsOf(database), "app.kubernetes.io/component": "archiver" };
}

export function archivePathOf({ metadata, spec }: Database): string {
  return folderOf(spec.backup.storagePath ?? "", metadata) + ARCHIVE;
}

interface Parts {
  readonly image: BackupImage;
  readonly secret: Secret;
  readonly access: ServerAccess;
  readonly ids: PodIds;
  /** Changes when a variable that comes from a Secret does. */
  readonly secrets: string;
}

export function deploymentOf(
  database: Database,
  { image, secret, access, ids, secrets }: Parts,
): InputOf<typeof Deployment> {
  const { backup } = database.spec;
  const labels = archiverLabelsOf(database);
  const task: Archiving = {
    do: "archive",
    path: archivePathOf(database),
    port: REPORT_PORT,
    markEveryMs: MARK_EVERY_MS,
    baseEveryMs: backupIntervalOf(database),
    retentionMs: backup.retentionDays * DAY,
  };
  const program = programOf(database, image, secret, task);
  const placement = placementOf(database);
  const container = {
    ...program,
    name: "archiver",
    env: [...program.env, ...access.env],
    ports: [{ name: "report", containerPort: REPORT_PORT }],
    // It follows the condition WalArchived, so a change of that wakes the operator.
    readinessProbe: {
      httpGet: { path: "/ready", port: REPORT_PORT },
      periodSeconds: 3,
      timeoutSeconds: 5,
      failureThreshold: 1,
    },
    resources: {
      requests: { cpu: "25m", memory: "128Mi" },
      limits: { cpu: "2", memory: `${512 + scaleOf(database.spec).uploadMegabytes}Mi` },
    },
    securityContext: CONTAINER_SECURITY,
    terminationMessagePolicy: "FallbackToLogsOnError" as const,
    volumeMounts: access.volumeMounts,
  };
  return {
    metadata: { name: archiverOf(database), labels },
    spec: {
      replicas: 1,
      // A rolling update would keep the old pod for as long as the store refuses the new one.
      strategy: { type: "Recreate" },
      revisionHistoryLimit: 0,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: { "db.example.com/secrets": secrets } },
        spec: {
          ...placement,
          tolerations: [...(placement.tolerations ?? []), ...LEAVE_FAILED_NODE],
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          terminationGracePeriodSeconds: 10,
          securityContext: podSecurityOf(ids),
          containers: [container],
          volumes: access.volumes,
        },
      },
    },
  };
}
