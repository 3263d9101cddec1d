// TLS against real Redis processes, which run the pods' own script.
import { X509Certificate } from "node:crypto";
import type { TLSSocket } from "node:tls";
import type { Redis } from "ioredis";
import { conditionOf } from "trimtab";
import { Pod, Secret } from "trimtab/kinds";
import { expect, test } from "vitest";
import { RedisCache } from "../operators/rediscache/src/rediscache.ts";
import { issue } from "../test/support/pki.ts";
import { loopbackCache, until, VERSIONS } from "./support/rediscache/loopback.ts";

const HOSTS = ["c-master.default.svc", "c-replicas.default.svc"];
const fingerprintOf = (redis: Redis) => (redis.stream as TLSSocket).getPeerCertificate().fingerprint256;

test.concurrent.for(VERSIONS)(
  "a new authority is reported only once it is served, and plaintext can be refused, on Redis %s",
  async (version) => {
    await using cache = await loopbackCache({ version, replicas: 2 });
    await cache.shows("Ready", "True");
    await cache.shows("CertificateServed", "True");
    const staleCa = await cache.secret("c-connection", "ca.crt");
    const client = await cache.overTls("c-0");
    await client.set("before", "kept");
    expect(await (await cache.overTls("c-1")).info()).toContain("master_port:6380");

    cache.isPaused.mounts = true;
    await cache.client.patch(RedisCache, "c", { metadata: { annotations: { "cache.example.com/rotate-ca": "1" } } });
    await cache.shows("CertificateServed", "False", "Reloading");
    cache.isPaused.mounts = false;
    const rotated = await cache.shows("CertificateServed", "True");
    for (const anew of [await cache.overTls("c-0", staleCa), await cache.overTls("c-1")]) {
      expect(fingerprintOf(anew)).not.toBe(fingerprintOf(client));
      expect(conditionOf(rotated, "CertificateServed")?.message).toContain(fingerprintOf(anew));
    }
    expect(await client.ping()).toBe("PONG");

    await cache.client.patch(RedisCache, "c", { spec: { tls: { allowPlaintext: false } } });
    await cache.shows("PlaintextRefused", "True");
    expect((await cache.shows("Ready", "True")).status?.replication).toMatchObject({ epoch: 2, pod: "c-1" });
    expect(await cache.metrics()).toContain('rediscache_failovers_total{namespace="default",name="c"} 0');
    for (const pod of ["c-0", "c-1"]) {
      await expect(cache.asClient(pod)).rejects.toThrow();
      expect(await (await cache.overTls(pod, staleCa)).get("before")).toBe("kept");
    }

    await cache.client.delete(Pod, "c-1");
    await until(async () => expect(await cache.metrics()).toMatch(/^rediscache_failovers_total.* 1$/m));
  },
);

test.concurrent("a certificate that expired during an outage is replaced, and causes no failover", async () => {
  const root = await issue({ ca: true });
  const filesOf = async (validForMs?: number) => {
    const { cert, key } = await issue({ by: root, names: HOSTS, validForMs });
    return { "tls.crt": cert, "tls.key": key, "ca.crt": root.cert };
  };
  const secrets = { mine: await filesOf() };
  await using cache = await loopbackCache({ version: "8.8", replicas: 2, tls: { secretName: "mine" } }, { secrets });
  await cache.shows("Ready", "True");
  const brief = await filesOf(15_000);
  await cache.client.apply(Secret, { metadata: { name: "mine" }, stringData: brief }, { force: true });
  const { fingerprint256 } = new X509Certificate(brief["tls.crt"]);
  await until(async () => fingerprintOf(await cache.overTls("c-0")) === fingerprint256);
  Object.assign(cache.isPaused, { controller: true, mounts: true });
  await until(() => expect(cache.overTls("c-0")).rejects.toThrow());

  // The replica comes back with a good certificate, and cannot verify its master either.
  await cache.client.apply(Secret, { metadata: { name: "mine" }, stringData: await filesOf() }, { force: true });
  cache.isPaused.controller = false;
  await cache.shows("CertificateServed", "False", "CertificateUntrusted");
  await cache.client.delete(Pod, "c-1");
  await until(async () => expect(await cache.metrics()).toMatch(/^rediscache_connections\{.*pod="c-1"/m));
  await cache.shows("Ready", "False", "CertificateUntrusted");
  expect(await cache.metrics()).not.toMatch(/^rediscache_connections\{.*pod="c-0"/m);
  await (await cache.asClient("c-0")).set("meanwhile", "kept");

  cache.isPaused.mounts = false;
  expect((await cache.shows("Ready", "True")).status?.replication).toMatchObject({ epoch: 1, pod: "c-0" });
  expect(await (await cache.overTls("c-1")).get("meanwhile")).toBe("kept");
});
