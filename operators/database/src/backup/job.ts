// The official images have no S3 client, so one container runs the engine's tools and another talks to the store.
import type { InputOf } from "trimtab";
import { escapeVariables, type Job, type PodIds, type Secret } from "trimtab/kinds";
import type { Database } from "../database.ts";
import { CONTAINER_SECURITY, imageOf, placementOf, podSecurityOf } from "../in-cluster/pod.ts";
import { labelsOf } from "../names.ts";
import { STORE_KEYS } from "./access.ts";
import type { BackupImage } from "./image.ts";
import { scaleOf } from "./scale.ts";
import { engineScript } from "./scripts.ts";
import type { ServerAccess } from "./server-access.ts";
import { TASK_VARIABLE, type Task } from "./task.ts";

/** The Database's uid. */
export const JOB_OWNER_LABEL = "db.example.com/job-of";
export const SERIES_LABEL = "db.example.com/job";

const SHARED = "/tmp";

export function jobSpecOf(
  database: Database,
  { series, image, secret }: { readonly series: string; readonly image: BackupImage; readonly secret: Secret },
  task: Task,
  ids: PodIds,
  access: ServerAccess,
): NonNullable<InputOf<typeof Job>["spec"]> {
  const { metadata, spec } = database;
  const common = {
    workingDir: SHARED,
    volumeMounts: [{ name: "shared", mountPath: SHARED }, ...access.volumeMounts],
    securityContext: CONTAINER_SECURITY,
    terminationMessagePolicy: "FallbackToLogsOnError",
  } as const;
  const resourcesUpTo = (megabytes: number): Record<string, Record<string, string>> => ({
    requests: { cpu: "25m", memory: "128Mi" },
    limits: { cpu: "1", memory: `${megabytes}Mi` },
  });
  const server = [...access.env, { name: "DB_NAME", value: escapeVariables(spec.databaseName) }];
  const { partMegabytes, deadlineSeconds, rowMegabytes, uploadMegabytes } = scaleOf(spec);
  const storeDumps = spec.engine === "mysql" && task.do !== "restore";
  const engine = {
    ...common,
    name: "engine",
    image: imageOf(database),
    command: ["sh", "-c", escapeVariables(engineScript(task))],
    env: server,
    resources: resourcesUpTo(rowMegabytes),
  };
  const store = {
    ...common,
    ...image,
    name: "store",
    command: ["node", "/app/database-backup.mjs", "/dev/termination-log"],
    env: [
      { name: TASK_VARIABLE, value: escapeVariables(JSON.stringify(task)) },
      { name: "STORE_PART_MEGABYTES", value: String(partMegabytes) },
      { name: "AWS_EC2_METADATA_DISABLED", value: "true" },
      ...Object.entries(STORE_KEYS).map(([name, key]) => ({
        name,
        valueFrom: { secretKeyRef: { name: secret.metadata.name, key, optional: true } },
      })),
      ...(storeDumps ? server : []),
    ],
    resources: resourcesUpTo((storeDumps ? rowMegabytes : 512) + uploadMegabytes),
  };
  return {
    // The operator retries, under a new name in the store.
    backoffLimit: 0,
    activeDeadlineSeconds: deadlineSeconds,
    template: {
      metadata: { labels: { ...labelsOf(database), [JOB_OWNER_LABEL]: metadata.uid, [SERIES_LABEL]: series } },
      spec: {
        ...placementOf(database),
        restartPolicy: "Never",
        automountServiceAccountToken: false,
        enableServiceLinks: false,
        terminationGracePeriodSeconds: 5,
        securityContext: podSecurityOf(ids),
        containers: [engine, store],
        volumes: [{ name: "shared", emptyDir: {} }, ...access.volumes],
      },
    },
  };
}
