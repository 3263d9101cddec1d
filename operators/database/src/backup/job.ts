// The official images have no S3 client, so one container runs the engine's tools and another talks to the store.
import type { InputOf } from "trimtab";
import { escapeVariables, type Job, type PodIds, type Secret } from "trimtab/kinds";
import type { Database } from "../database.ts";
import { firstClaimOf } from "../in-cluster/names.ts";
import { CONTAINER_SECURITY, imageOf, placementOf, podSecurityOf } from "../in-cluster/pod.ts";
import { labelsOf } from "../names.ts";
import { STORE_KEYS } from "./access.ts";
import type { BackupImage } from "./image.ts";
import { scaleOf } from "./scale.ts";
import { engineScript } from "./scripts.ts";
import type { ServerAccess } from "./server-access.ts";
import { type Archiving, TASK_VARIABLE, type Task } from "./task.ts";

/** The Database's uid. */
export const JOB_OWNER_LABEL = "db.example.com/job-of";
export const SERIES_LABEL = "db.example.com/job";

const SHARED = "/tmp";
const VOLUME = { name: "VOLUME", value: "/volume" };

interface Program extends BackupImage {
  readonly command: readonly string[];
  readonly env: ServerAccess["env"];
}

/** The part of a container that runs bin/database-backup.ts. */
export function programOf({ spec }: Database, image: BackupImage, secret: Secret, task: Task | Archiving): Program {
  return {
    ...image,
    command: ["node", "/app/database-backup.mjs", "/dev/termination-log"],
    env: [
      { name: TASK_VARIABLE, value: escapeVariables(JSON.stringify(task)) },
      { name: "STORE_PART_MEGABYTES", value: String(scaleOf(spec).partMegabytes) },
      { name: "AWS_EC2_METADATA_DISABLED", value: "true" },
      ...Object.entries(STORE_KEYS).map(([name, key]) => ({
        name,
        valueFrom: { secretKeyRef: { name: secret.metadata.name, key, optional: true } },
      })),
    ],
  };
}

/** A recovery has the first pod's volume in place of a server. */
function volumeAccessOf(database: Database, { env }: ServerAccess): ServerAccess {
  return {
    env: [...env, VOLUME, { name: "VERSION", value: database.spec.version }],
    volumeMounts: [{ name: "data", mountPath: VOLUME.value }],
    volumes: [{ name: "data", persistentVolumeClaim: { claimName: firstClaimOf(database) } }],
  };
}

export function jobSpecOf(
  database: Database,
  { series, image, secret }: { readonly series: string; readonly image: BackupImage; readonly secret: Secret },
  task: Task,
  ids: PodIds,
  serverAccess: ServerAccess,
): NonNullable<InputOf<typeof Job>["spec"]> {
  const { metadata, spec } = database;
  const access = task.do === "recover" ? volumeAccessOf(database, serverAccess) : serverAccess;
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
  const { deadlineSeconds, rowMegabytes, uploadMegabytes } = scaleOf(spec);
  const storeDumps = spec.engine === "mysql" && task.do !== "restore";
  const engine = {
    ...common,
    name: "engine",
    image: imageOf(database),
    command: ["sh", "-c", escapeVariables(engineScript(task))],
    env: server,
    resources: resourcesUpTo(rowMegabytes),
  };
  const program = programOf(database, image, secret, task);
  const store = {
    ...common,
    ...program,
    name: "store",
    env: [...program.env, ...(storeDumps ? server : task.do === "recover" ? [VOLUME] : [])],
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
