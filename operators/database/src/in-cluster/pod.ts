import { hash } from "node:crypto";
import type { InputOf } from "trimtab";
import { type PodIds, podPlacementOf, type StatefulSet } from "trimtab/kinds";
import type { Database } from "../database.ts";
import { ADMIN_USER, adminSecretOf, PORTS } from "../names.ts";
import { NOBODY } from "../namespace.ts";
import { TLS_ANNOTATION, tlsSecretOf } from "../tls/names.ts";
import { resourcesOf, sizeOf } from "../tuning/size.ts";
import { hostOf, ORDER_ANNOTATION, serverConfigOf, serverLabelsOf, VERSION_ANNOTATION } from "./names.ts";
import { TAKE_OVER } from "./scripts/take-over.ts";
import { startUpFilesOf } from "./settings.ts";

type Template = NonNullable<InputOf<typeof StatefulSet>["spec"]>["template"];
type PodSpec = NonNullable<Template["spec"]>;

const PASSWD_ANNOTATION = "db.example.com/passwd";
const PATHS = { VOLUME: "/volume", CONFIG: "/etc/trimtab", RUN: "/tmp", REPORT: "/dev/termination-log" };

export function podSecurityOf(ids: PodIds): PodSpec["securityContext"] {
  return {
    runAsNonRoot: true,
    ...ids,
    fsGroupChangePolicy: "OnRootMismatch",
    seccompProfile: { type: "RuntimeDefault" },
  };
}

export const CONTAINER_SECURITY = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ["ALL"] },
} as const;

/** The version that the data is run with, which is not the spec's while that is refused. */
export function runningVersionOf({ spec, status }: Database): string {
  return status?.replication?.version ?? spec.version;
}

export function imageOf(database: Database, version = runningVersionOf(database)): string {
  return `${database.spec.imageRepository ?? database.spec.engine}:${version}`;
}

export function placementOf({ spec }: Database): Partial<PodSpec> {
  // Rules about other pods are meant for the servers, and could leave a Job no node.
  const nodeAffinity = spec.affinity?.nodeAffinity;
  return { ...podPlacementOf(spec), affinity: nodeAffinity && { nodeAffinity } };
}

export function templateOf(database: Database, version: string, ids: PodIds): Template {
  const { spec } = database;
  const labels = serverLabelsOf(database);
  const files = hash("sha256", JSON.stringify(startUpFilesOf(spec))).slice(0, 16);
  const port = PORTS[spec.engine];
  const variables = { ...PATHS, ENGINE: spec.engine, VERSION: version, PORT: String(port), ADMIN_USER };
  // PostgreSQL's programs need a name for their user, and the server must own its folder.
  const isStranger = spec.engine === "postgres" && ids.runAsUser !== NOBODY.runAsUser;
  const passwd = { path: "passwd", fieldRef: { fieldPath: `metadata.annotations['${PASSWD_ANNOTATION}']` } };
  const inspect = `${PATHS.CONFIG}/inspect.sh`;
  const container = {
    image: imageOf(database, version),
    env: [
      ...Object.entries(variables).map(([name, value]) => ({ name, value })),
      { name: "TLS_HOST", value: hostOf(database) },
      { name: "MEGABYTES", value: String(sizeOf(spec).megabytes) },
      { name: "POD_UID", valueFrom: { fieldRef: { fieldPath: "metadata.uid" } } },
    ],
    resources: resourcesOf(spec),
    securityContext: CONTAINER_SECURITY,
    volumeMounts: [
      { name: "data", mountPath: PATHS.VOLUME },
      { name: "config", mountPath: PATHS.CONFIG, readOnly: true },
      { name: "run", mountPath: PATHS.RUN },
      { name: "shared-memory", mountPath: "/dev/shm" },
      ...(isStranger ? [{ name: "passwd", mountPath: "/etc/passwd", subPath: passwd.path, readOnly: true }] : []),
    ],
  };
  const answers =
    spec.engine === "postgres"
      ? { exec: { command: ["pg_isready", "-q", "-h", PATHS.RUN, "-U", ADMIN_USER, "-d", "postgres"] } }
      : { tcpSocket: { port } };
  const apart = ["kubernetes.io/hostname", "topology.kubernetes.io/zone"].map((topologyKey) => ({
    weight: 100,
    podAffinityTerm: { topologyKey, labelSelector: { matchLabels: labels } },
  }));
  const order = { path: "order", fieldRef: { fieldPath: `metadata.annotations['${ORDER_ANNOTATION}']` } };
  const annotations = {
    [VERSION_ANNOTATION]: version,
    [TLS_ANNOTATION]: "true",
    "db.example.com/files": files,
    ...(isStranger && { [PASSWD_ANNOTATION]: `postgres:x:${ids.runAsUser}:0::${PATHS.RUN}:/bin/sh\n` }),
  };
  return {
    metadata: { labels, annotations },
    spec: {
      ...placementOf(database),
      affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: apart }, ...spec.affinity },
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      securityContext: podSecurityOf(ids),
      terminationGracePeriodSeconds: 60,
      initContainers: [
        { ...container, name: "inspect", command: isStranger ? ["sh", "-c", TAKE_OVER, inspect] : ["sh", inspect] },
      ],
      containers: [
        {
          ...container,
          name: "server",
          command: ["sh", `${PATHS.CONFIG}/server.sh`],
          ports: [{ name: spec.engine, containerPort: port }],
          // No probe restarts a server: recovery takes as long as it takes.
          startupProbe: { ...answers, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 2 ** 30 },
          readinessProbe: { ...answers, periodSeconds: 5, timeoutSeconds: 5 },
        },
      ],
      volumes: [
        {
          name: "config",
          projected: {
            sources: [
              { configMap: { name: serverConfigOf(database) } },
              { secret: { name: adminSecretOf(database), items: [{ key: "password", path: "password" }] } },
              { secret: { name: tlsSecretOf(database) } },
              { downwardAPI: { items: [order] } },
            ],
          },
        },
        { name: "run", emptyDir: {} },
        { name: "shared-memory", emptyDir: { medium: "Memory" } },
        ...(isStranger ? [{ name: "passwd", downwardAPI: { items: [passwd] } }] : []),
      ],
    },
  };
}
