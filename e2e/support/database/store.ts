// One SeaweedFS pod, which checks keys, for all tests. Each gets a folder named after its namespace.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { S3 } from "@aws-sdk/client-s3";
import { Namespace, Pod, Secret } from "trimtab/kinds";
import type { Scene } from "../../harness/test.ts";
import { databaseTest, until } from "./database.ts";

const [NAMESPACE, Bucket, IMAGE, PORT] = ["e2e-store", "backups", "e2e/seaweedfs:1", 8333];
const credentials = { accessKeyId: "the-key", secretAccessKey: "the/$ecret+key" };
const identity = {
  name: "tests",
  credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
  actions: ["Admin", "Read", "Write", "List"],
};
const COMMAND = `weed server -dir=/tmp -ip=127.0.0.1 -master.telemetry=false -master.electionTimeout=1s -volume.max=50
  -master.volumeSizeLimitMB=1000 -s3 -s3.ip.bind=0.0.0.0 -s3.config=/s3.json`.split(/\s+/);

export type Store = Awaited<ReturnType<typeof openStore>>;

export function backupTest(images: Parameters<typeof databaseTest>[0] = {}) {
  const files = { "/s3.json": { text: JSON.stringify({ identities: [identity] }) } };
  return databaseTest({ ...images, [IMAGE]: { packages: ["seaweedfs=4.18"], files } }).extend<{ store: Store }>({
    store: async ({ cluster, namespace, client }, use) => {
      const store = await openStore({ cluster, namespace, client });
      await use(store);
      store.close();
    },
  });
}

async function openStore({ cluster, namespace, client }: Pick<Scene, "cluster" | "namespace" | "client">) {
  const home = client.with({ namespace: NAMESPACE });
  const container = { name: "store", image: IMAGE, command: COMMAND };
  const readinessProbe = { tcpSocket: { port: PORT }, periodSeconds: 1 };
  const address = await until(async () => {
    await home.apply(Namespace, { metadata: { name: NAMESPACE } });
    const spec = { containers: [{ ...container, readinessProbe }] };
    const { status } =
      (await home.get(Pod, "store")) ?? (await home.create(Pod, { metadata: { name: "store" }, spec }));
    return status?.containerStatuses?.[0]?.ready === true && String(status.podIP);
  });
  const where = [`--kubeconfig=${cluster.kubeconfig}`, `--namespace=${NAMESPACE}`, "--address=127.0.0.1"];
  const forward = spawn(cluster.handle.kubectl, ["port-forward", ...where, "store", `:${PORT}`]);
  const [banner] = await once(forward.stdout, "data");
  const s3 = new S3({
    credentials: { ...credentials },
    region: "us-east-1",
    endpoint: `http://${/127[\d.]+:\d+/.exec(banner)}`,
    forcePathStyle: true,
    requestChecksumCalculation: "WHEN_REQUIRED",
  });
  await until(() => s3.headBucket({ Bucket }).catch(() => s3.createBucket({ Bucket })));

  const access = { ...credentials, endpoint: `http://${address}:${PORT}` };
  // With the newline that --from-file leaves.
  const setSecret = (changes: Partial<typeof access> = {}) => {
    const stringData = { ...access, accessKeyId: `${access.accessKeyId}\n`, ...changes };
    return client.apply(Secret, { metadata: { name: "store" }, stringData });
  };
  await setSecret();
  const top = `s3://${Bucket}/`;
  const at = (path: string) => ({ Bucket, Key: path.slice(top.length) });
  const under = { Bucket, Prefix: `${namespace}/` };
  return {
    access,
    setSecret,
    /** For `spec.backup`. */
    backup: { storagePath: `${top}${namespace}/a $(folder)+é`, credentialsSecret: "store" },
    /** All but those of archives, which change every few seconds. */
    paths: async () =>
      ((await s3.listObjectsV2(under)).Contents ?? [])
        .map(({ Key }) => top + Key)
        .filter((path) => !path.includes("/archive/"))
        .sort(),
    read: async (path: string) =>
      Buffer.from((await (await s3.getObject(at(path))).Body?.transformToByteArray()) ?? []),
    write: (path: string, Body: Buffer | string) => s3.putObject({ ...at(path), Body }),
    beginUpload: (path: string) => s3.createMultipartUpload(at(path)),
    uploads: async () => (await s3.listMultipartUploads(under)).Uploads ?? [],
    close: () => forward.kill(),
  };
}
