import { X509Certificate } from "node:crypto";
import {
  ConfigMap,
  Job,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  Secret,
  StatefulSet,
  secretValue,
} from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { databases } from "../controller.ts";
import { Database } from "../database.ts";
import { inClusterProvider } from "../in-cluster/provider.ts";

const OWN = { "app.kubernetes.io/name": "database", "db.example.com/database": "db" };
const labels = { ...OWN, "app.kubernetes.io/component": "server" };
const MARK = { "db.example.com/tls-by-default": "true" };
const SERVING = {
  state: "Serving",
  since: new Date().toISOString(),
  members: 1,
  timeline: 1,
  synchronous: false,
  pod: "db-0",
};

function scene() {
  const real = inClusterProvider(async () => ({ image: "operator:1" }));
  const providers = { "in-cluster": { ...real, backUp: (run) => real.backUp(run, true) } };
  const { client, clock, reconcile } = inMemory(databases, { defaultProvider: "in-cluster", providers });
  const create = (spec = {}, annotations = {}) =>
    client.create(Database, {
      metadata: { name: "db", annotations },
      spec: { engine: "postgres", version: "16.4", databaseName: "app", ...spec },
    });
  return {
    client,
    clock,
    create,
    run: () => reconcile("db"),
    files: async () => (await client.get(ConfigMap, "db-server")).data,
    text: async (name, key) => secretValue(await client.get(Secret, name), key),
    serve: () => client.patch(Database, "db", { status: { replication: SERVING } }, { subresource: "status" }),
    claim: (annotations = {}) =>
      client.create(PersistentVolumeClaim, { metadata: { name: "data-db-0", labels, annotations } }),
    volume: (claimRef, annotations = {}) =>
      client.create(PersistentVolume, {
        metadata: { name: "pv", labels: { ...OWN, "db.example.com/namespace": "default" }, annotations },
        spec: { claimRef: { name: "data-db-0", namespace: "default", ...claimRef } },
      }),
    async pod(annotations = {}) {
      await client.delete(Pod, "db-0");
      await client.create(Pod, {
        metadata: { name: "db-0", labels, annotations },
        spec: { containers: [{ name: "server", image: "a" }] },
      });
      await client.patch(Pod, "db-0", { status: { podIP: "10.0.0.7" } }, { subresource: "status" });
    },
  };
}

// biome-ignore format: a table
test.for([
  ["a new Database", (db) => db.create(), "refused"],
  ["one that asks for it", (db) => db.create({ tls: { allowPlaintext: true } }), "allowed"],
  ["a copy of an old one's manifest", (db) => db.create({}, { "db.example.com/had-data": "other" }), "refused"],
  ["a new one beside a volume that it will not get", (db) => db.volume({ uid: "gone" }).then(() => db.create()), "refused"],
  ["an old one", (db) => db.create().then(db.serve), "allowed"],
  ["an old one that has lost its status", (db) => db.create({}, { "db.example.com/had-data": "db" }), "allowed"],
  ["an old one that has opted in", (db) => db.create({ tls: { allowPlaintext: false } }).then(db.serve), "refused"],
  ["one over an old one's claim", (db) => db.claim().then(() => db.create()), "allowed"],
  ["one over an old one's volume", (db) => db.volume({}).then(() => db.create()), "allowed"],
  ["one over a new one's claim", (db) => db.claim(MARK).then(() => db.create()), "refused"],
  ["one over a new one's volume", (db) => db.volume({}, MARK).then(() => db.create()), "refused"],
])("plaintext for %s", async ([, arrange, expected]) => {
  const db = scene();
  await arrange(db);
  for (const _ of [1, 2]) {
    await db.run();
    expect((await db.files()).plaintext).toBe(`${expected}\n`);
  }
});

test("a new Database still refuses plaintext when its annotations are lost, and its volume tells a successor", async () => {
  const db = scene();
  await db.create();
  await db.run();
  const claim = await db.client.create(PersistentVolumeClaim, {
    metadata: { name: "data-db-0", labels },
    spec: { volumeName: "pv" },
  });
  await db.volume({ uid: claim.metadata.uid });
  await db.serve();
  await db.run();
  expect((await db.client.get(PersistentVolume, "pv")).metadata.annotations).toMatchObject(MARK);
  await db.client.patch(Database, "db", { metadata: { annotations: null } });
  await db.run();
  expect((await db.files()).plaintext).toBe("refused\n");
});

test("an old Database's URLs, peers and Jobs use TLS only where that breaks nothing", async () => {
  const db = scene();
  await db.client.create(Secret, {
    metadata: { name: "store" },
    stringData: { accessKeyId: "a", secretAccessKey: "b" },
  });
  await db.create({ backup: { storagePath: "s3://bucket/dumps", credentialsSecret: "store" } });
  await db.serve();
  const state = async () => {
    for (const job of await db.client.list(Job)) await db.client.delete(Job, job);
    await db.run();
    const urls = await Promise.all(["url", "jdbcUrl", "nodeUrl"].map((key) => db.text("db-connection", key)));
    const [job] = await db.client.list(Job);
    const mode = job.spec.template.spec.containers[0].env.find(({ name }) => name === "PGSSLMODE")?.value;
    return [...urls.map((url) => url.split("?")[1]), (await db.files())["plaintext-peers"], mode];
  };
  await db.pod();
  expect(await state()).toEqual([undefined, undefined, undefined, "10.0.0.7\n", undefined]);
  await db.pod((await db.client.get(StatefulSet, "db")).spec.template.metadata.annotations);
  expect(await state()).toEqual([undefined, undefined, "sslmode=no-verify", "", "verify-full"]);
  await db.client.patch(Database, "db", { spec: { tls: { allowPlaintext: false } } });
  expect(await state()).toEqual(["sslmode=require", "sslmode=require", "sslmode=no-verify", "", "verify-full"]);
});

test.for([
  ["Retain", true],
  ["Delete", false],
])(
  "the Secrets vouch for both Services, and with %s the authority goes as the data does",
  async ([deletionPolicy, stays]) => {
    const db = scene();
    await db.create({ deletionPolicy });
    await db.run();
    const [leaf, ca] = [await db.text("db-tls", "tls.crt"), await db.text("db-connection", "ca.crt")];
    const certificate = new X509Certificate(leaf);
    expect(certificate.verify(new X509Certificate(ca).publicKey)).toBe(true);
    for (const host of ["db", "db.default.svc", "db-read.default.svc.cluster.local"])
      expect(certificate.checkHost(host)).toBe(host);
    expect((await db.run()).writes).toEqual([]);

    await db.client.delete(Database, "db");
    await db.run();
    expect((await db.client.list(Secret)).map(({ metadata }) => metadata.name)).toEqual(
      stays ? ["db-admin", "db-tls", "db-tls-ca"] : [],
    );
    await db.create();
    await db.run();
    expect((await db.text("db-connection", "ca.crt")) === ca).toBe(stays);
  },
);

test("a certificate that expired while the operator was down is replaced at once, under the same authority", async () => {
  const db = scene();
  await db.create();
  await db.run();
  const ca = await db.text("db-connection", "ca.crt");
  db.clock.advance("100d");
  await db.run();
  expect(Date.parse(new X509Certificate(await db.text("db-tls", "tls.crt")).validTo)).toBeGreaterThan(db.clock.now());
  expect(await db.text("db-connection", "ca.crt")).toBe(ca);
});

test("a deletion that is held does not stop the certificate's upkeep", async () => {
  const db = scene();
  await db.create({ deletionProtection: true });
  await db.run();
  await db.client.delete(Database, "db");
  await db.client.delete(Secret, "db-tls");
  expect((await db.run()).reason).toBe("DeletionProtected");
  expect(await db.text("db-tls", "tls.crt")).toContain("CERTIFICATE");
});

test.for([
  ["own", "CertificateMissing"],
  ["db-tls", "CertificateInvalid"],
])("no server is made for the Secret %s: %s", async ([secretName, reason]) => {
  const db = scene();
  await db.client.create(Secret, { metadata: { name: "db-tls" } });
  await db.create({ tls: { secretName } });
  expect((await db.run()).reason).toBe(reason);
  expect(await db.client.get(StatefulSet, "db")).toBeUndefined();
});
