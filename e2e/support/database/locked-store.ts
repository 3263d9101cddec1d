// SeaweedFS on loopback, with a bucket under Object Lock. A proxy in front of it has a private authority, wants a
// session token, and refuses uploads as AWS does in such a bucket.
import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { S3 } from "@aws-sdk/client-s3";
import { eventually } from "trimtab/testing";
import { createAuthority, createServingCertificate } from "../../../src/base/certificates.ts";
import { freePort } from "../../../src/testing/control-plane/ports.ts";
import { kill, spawnTethered } from "../../../src/testing/control-plane/tether.ts";
import { program } from "./loopback.ts";

const [Bucket, TOKEN, HOST] = ["locked", "the/session+token", "127.0.0.1"];
const credentials = { accessKeyId: "key", secretAccessKey: "secret" };

export type LockedStore = Awaited<ReturnType<typeof startLockedStore>>;

export async function startLockedStore(scratch: string) {
  const [port, config] = [await freePort(), join(scratch, "s3.json")];
  // The proxy does the checking, and passes requests on without their signature.
  const actions = ["Admin", "Read", "Write", "List"];
  const keys = [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }];
  const identities = [
    { name: "tests", credentials: keys, actions },
    { name: "anonymous", actions },
  ];
  await writeFile(config, JSON.stringify({ identities }));
  const ports = [`-s3.port=${port}`, "-s3.port.iceberg=0", `-s3.port.grpc=${await freePort()}`];
  for (const part of ["master", "volume", "filer"])
    ports.push(`-${part}.port=${await freePort()}`, `-${part}.port.grpc=${await freePort()}`);
  const place = [`-dir=${await mkdtemp(join(scratch, "store-"))}`, `-ip=${HOST}`, `-ip.bind=${HOST}`, ...ports];
  const small = [
    "-master.telemetry=false",
    "-master.electionTimeout=1s",
    "-master.volumeSizeLimitMB=500",
    "-volume.max=50",
  ];
  const weed = spawnTethered(...program("weed", "server", "-s3", `-s3.config=${config}`, ...place, ...small), {
    stdio: ["ignore", "ignore", "ignore"],
  });
  const s3 = new S3({
    credentials: { ...credentials },
    region: "us-east-1",
    endpoint: `http://${HOST}:${port}`,
    forcePathStyle: true,
    requestChecksumCalculation: "WHEN_REQUIRED",
  });
  await eventually(() => s3.createBucket({ Bucket, ObjectLockEnabledForBucket: true }), {
    timeout: "2m",
    interval: 200,
  });
  await s3.putObjectLockConfiguration({
    Bucket,
    ObjectLockConfiguration: {
      ObjectLockEnabled: "Enabled",
      Rule: { DefaultRetention: { Mode: "COMPLIANCE", Days: 30 } },
    },
  });

  const validForMs = 86_400_000;
  const authority = await createAuthority({ name: "private", validForMs });
  let isDown = false;
  const proxy = createServer(
    await createServingCertificate(authority, { hosts: [HOST], validForMs }),
    async (asked, answer) => {
      const { method, url: path = "" } = asked;
      const { authorization, "x-amz-security-token": token, ...headers } = asked.headers;
      const body = await buffer(asked).catch(() => Buffer.alloc(0));
      const refuse = (status: number, code: string, message: string) =>
        answer.writeHead(status).end(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`);
      if (isDown) return refuse(403, "AllAccessDisabled", "The store is down.");
      if (token !== TOKEN) return refuse(403, "InvalidAccessKeyId", "The key is temporary, and its token is missing.");
      const md5 = headers["content-md5"];
      if (method === "PUT" && !md5 && !Object.keys(headers).some((name) => name.startsWith("x-amz-checksum-"))) {
        const what = path.includes("partNumber=") ? "Part" : "Object";
        const message = `Content-MD5 OR x-amz-checksum- HTTP header is required for Put ${what} requests with Object Lock parameters`;
        return refuse(400, "InvalidRequest", message);
      }
      if (md5 && md5 !== hash("md5", body, "base64")) return refuse(400, "BadDigest", "Content-MD5 does not match.");
      request({ host: HOST, port, method, path, headers }, (reply) =>
        reply.pipe(answer.writeHead(reply.statusCode ?? 500, reply.headers)),
      )
        .on("error", () => answer.destroy())
        .end(body);
    },
  );
  await once(proxy.listen(0, HOST), "listening");

  const top = `s3://${Bucket}/`;
  const at = (path: string) => ({ Bucket, Key: path.slice(top.length) });
  const under = (path: string) => ({ Bucket, Prefix: at(path).Key });
  return {
    variables: {
      STORE_ACCESS_KEY_ID: credentials.accessKeyId,
      STORE_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      STORE_SESSION_TOKEN: `${TOKEN}\n`,
      STORE_CA: authority.cert,
      STORE_ENDPOINT: `https://${HOST}:${(proxy.address() as AddressInfo).port}`,
    },
    pathOf: (name: string, day = 1) => `${top}${name}/2031-01-${String(day).padStart(2, "0")}T00-00-00.000Z`,
    paths: async (folder: string) =>
      ((await s3.listObjectsV2(under(folder))).Contents ?? []).map(({ Key }) => top + Key),
    versions: async (folder: string) =>
      ((await s3.listObjectVersions(under(folder))).Versions ?? []).map(({ Key }) => top + Key),
    read: async (path: string) =>
      Buffer.from((await (await s3.getObject(at(path))).Body?.transformToByteArray()) ?? []),
    write: (path: string, Body: Buffer | string) => s3.putObject({ ...at(path), Body }),
    remove: (path: string) => s3.deleteObject(at(path)),
    setDown(down: boolean) {
      isDown = down;
    },
    async stop() {
      proxy.close().closeAllConnections();
      await kill(weed);
    },
  };
}
