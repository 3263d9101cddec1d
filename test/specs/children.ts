// The children that the operators' own code makes for a resource, and what a real API server says to them.
import { ApiError, type Client, type Kind } from "trimtab";
import * as kinds from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { applications } from "../../operators/application/src/controller.ts";
import { deploymentOf } from "../../operators/database/src/archive/deployment.ts";
import { jobSpecOf } from "../../operators/database/src/backup/job.ts";
import { accessOf } from "../../operators/database/src/backup/server-access.ts";
import { databases } from "../../operators/database/src/controller.ts";
import { inClusterProvider } from "../../operators/database/src/in-cluster/provider.ts";
import { userSecretOf } from "../../operators/database/src/users.ts";
import { opsChecks } from "../../operators/opscheck/src/controller.ts";
import { redisCaches } from "../../operators/rediscache/src/controller.ts";
import { webApps } from "../../operators/webapp/src/controller.ts";

type Child = readonly [Kind, object];

const image = { image: "example:1" };
const CONTROLLERS = {
  Application: [applications],
  WebApp: [webApps, { metrics: { record() {} } }],
  OpsCheck: [opsChecks],
  RedisCache: [redisCaches, { metrics: { record() {} } }],
  Database: [
    databases,
    { defaultProvider: "in-cluster", providers: { "in-cluster": inClusterProvider(async () => image) } },
  ],
};

/** Reconciles the spec in memory, and returns what was applied and the pods that those children would make. */
export async function childrenOf(resource: Kind, name: string, spec: object): Promise<Child[]> {
  const { client, reconcile } = inMemory(...CONTROLLERS[resource.kind]);
  const stored = await client.create(resource, { metadata: { name }, spec });
  const { outcome, error, writes } = await reconcile(name);
  if (outcome === "failed") throw error;
  const children: Child[] = resource.kind === "Database" ? onceRunning(stored) : [];
  for (const [kindName, kind] of Object.entries(kinds)) {
    if (!writes.some((write) => write.startsWith(`apply ${kindName} `))) continue;
    for (const { metadata, status: _, ...body } of await client.list(kind))
      children.push([kind, { ...body, metadata: ownPartOf(metadata) }]);
  }
  return [...children, ...children.flatMap(podOf)];
}

/** Without the uid of the resource, so that equal specs give equal children. */
function ownPartOf({ name, labels, annotations }) {
  const isOwn = ([key]) => !key.startsWith("trimtab.dev/");
  const own = (map = {}) => Object.fromEntries(Object.entries(map).filter(isOwn));
  return { name, labels: own(labels), annotations: own(annotations) };
}

/** A Database makes these only when its server answers. */
function onceRunning(database): Child[] {
  const { engine, version, databaseName, backup, users = [] } = database.spec;
  const task = { do: "backup", engine, version, databaseName, path: backup.storagePath, time: "", retentionDays: 7 };
  const secret = { metadata: { name: backup.credentialsSecret ?? "s3" } };
  const access = accessOf(database, true);
  return [
    [
      kinds.Job,
      {
        metadata: { name: "backup" },
        spec: jobSpecOf(database, { series: "backup", image, secret }, task, {}, access),
      },
    ],
    [kinds.Deployment, deploymentOf(database, { image, secret, access, secrets: "" })],
    ...users.map(({ username }) => [kinds.Secret, { metadata: { name: userSecretOf(database, username) } }]),
  ];
}

/** The server checks more of a pod than of its template. */
function podOf([, { spec }]): Child[] {
  const template = (spec?.jobTemplate?.spec ?? spec)?.template;
  if (!template) return [];
  const claims = (spec.volumeClaimTemplates ?? []).map((claim) => [kinds.PersistentVolumeClaim, claim]);
  const volumes = [...(template.spec.volumes ?? []), ...claims.map(([, { metadata }]) => ({ name: metadata.name }))];
  const account = { serviceAccountName: "default", serviceAccount: "default" };
  const pod = { metadata: { ...template.metadata, name: "pod" }, spec: { ...template.spec, ...account, volumes } };
  return [[kinds.Pod, pod], ...claims];
}

/** The server's objection to a dry run of the apply, if it has one. */
export function refusalOf(client: Client, [kind, manifest]: Child): Promise<string | undefined> {
  return client.apply(kind, manifest, { dryRun: true }).then(
    () => undefined,
    (error) => (error instanceof ApiError ? error.message : Promise.reject(error)),
  );
}
