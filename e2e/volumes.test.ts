import { PersistentVolume, PersistentVolumeClaim, Pod, StorageClass } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { testWith } from "./harness/test.ts";

const SHELL = "e2e/shell:1";
const test = testWith({ images: { [SHELL]: {} } });

test("a claim keeps a non-root pod's data for the next pod, and its volume goes with it", async ({
  client,
  kubectl,
  expect,
}) => {
  await client.create(PersistentVolumeClaim, {
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  });
  for (const name of ["first", "second"]) {
    await client.create(Pod, {
      metadata: { name },
      spec: {
        restartPolicy: "Never",
        securityContext: { runAsUser: 999 },
        volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }],
        containers: [
          {
            name,
            image: SHELL,
            command: ["sh", "-c", "hostname >>/data/visitors && cat /data/visitors"],
            volumeMounts: [{ name: "data", mountPath: "/data" }],
          },
        ],
      },
    });
    await kubectl("wait", `pod/${name}`, "--for=jsonpath={.status.phase}=Succeeded", "--timeout=90s");
  }
  expect(await kubectl("logs", "second")).toBe("first\nsecond\n");

  const volume = (await client.get(PersistentVolumeClaim, "data"))?.spec?.volumeName as string;
  await client.deleteCollection(Pod);
  await client.delete(PersistentVolumeClaim, "data");
  await eventually(async () => expect(await client.get(PersistentVolume, volume)).toBeUndefined());
});

test("a claim grows", async ({ client, expect, skip }) => {
  const spec = (storage: string) => ({ accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } });
  const [standard] = await client.list(StorageClass);
  skip(standard?.provisioner === "rancher.io/local-path", "kind's volumes cannot grow");
  for (const storage of ["1Gi", "2Gi"]) {
    await client.apply(PersistentVolumeClaim, { metadata: { name: "data" }, spec: spec(storage) });
    await eventually(async () =>
      expect((await client.get(PersistentVolumeClaim, "data"))?.status).toMatchObject({ capacity: { storage } }),
    );
  }
});
