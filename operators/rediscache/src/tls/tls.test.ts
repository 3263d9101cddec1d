import { conditionOf } from "trimtab";
import { Pod, Secret, Service, StatefulSet, secretValue } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { redisCaches } from "../controller.ts";
import { RedisCache } from "../rediscache.ts";
import { judgeCertificate, judgePlaintext } from "./judge.ts";
import { modeFor } from "./mode.ts";

/** That of the last release's pods. With another, an upgrade of the operator would empty the caches of one pod. */
const RELEASED = { "cache.example.com/revision": "f5665701585b7c6a" };

async function given(spec = {}) {
  const { client, reconcile } = inMemory(redisCaches, { metrics: { record() {} } });
  await client.create(RedisCache, { metadata: { name: "c" }, spec: { version: "7.2", ...spec } });
  const annotations = async () => (await client.get(StatefulSet, "c"))?.spec?.template.metadata?.annotations;
  return {
    client,
    annotations,
    run: () => reconcile("c"),
    mode: async () => (await annotations())?.["cache.example.com/tls"] ?? "off",
    connection: async (key: string) => secretValue(await client.get(Secret, "c-connection"), key),
    ports: async () => (await client.get(Service, "c-master"))?.spec?.ports?.map(({ port }) => port),
    /** One that is not running, and so is replaced as soon as it is outdated. */
    async pod(annotations, state = {}) {
      await client.create(Pod, { metadata: { name: "c-0", labels: { app: "redis", redis_cr: "c" }, annotations } });
      const status = { containerStatuses: [{ name: "redis", state }] };
      await client.patch(Pod, "c-0", { status }, { subresource: "status" });
    },
  };
}

test("the older keys and port stay, until plaintext is refused", async () => {
  const { client, run, connection, ports } = await given();
  await run();
  const tlsUrl = await connection("tlsUrl");
  expect(tlsUrl).toMatch(/^rediss:\/\/default:\w+@c-master\.default\.svc:6380$/);
  expect(await connection("url")).toMatch(/^redis:.*:6379$/);
  expect(await connection("ca.crt")).toContain("BEGIN CERTIFICATE");
  expect([await connection("port"), await ports()]).toEqual(["6379", [6379, 6380]]);
  await client.patch(RedisCache, "c", { spec: { tls: { allowPlaintext: false } } });
  await run();
  expect([await connection("url"), await connection("port"), await ports()]).toEqual([tlsUrl, "6380", [6380]]);
});

test.for([
  ["stays", {}, true],
  ["goes if plaintext is refused", { tls: { allowPlaintext: false } }, false],
  ["goes for a new version", { version: "7.4" }, false],
])("the only pod of the last release %s", async ([, spec, stays]) => {
  const { client, run, pod, mode } = await given(spec);
  await pod(RELEASED);
  const { resource } = await run();
  expect(await mode()).toBe("optional");
  expect((await client.get(Pod, "c-0")) !== undefined).toBe(stays);
  if (stays) expect(conditionOf(resource, "CertificateServed")?.reason).toBe("AwaitingRestart");
});

test("an image without TLS gets the pods of the last release, until it is changed", async () => {
  const { client, run, pod, annotations, mode } = await given();
  await run();
  await pod(await annotations(), { terminated: { exitCode: 78 } });
  await run();
  expect(await client.get(Pod, "c-0")).toBeUndefined();
  expect(conditionOf((await run()).resource, "CertificateServed")?.reason).toBe("ImageWithoutTls");
  expect(await annotations()).toMatchObject(RELEASED);
  await client.patch(RedisCache, "c", { spec: { imageRepository: "other" } });
  await run();
  expect(await mode()).toBe("optional");
});

test("a stranger's NAME-tls is never mounted, and the pods are still supervised", async () => {
  const { client, run, annotations } = await given();
  await run();
  await client.patch(StatefulSet, "c", {
    spec: { template: { metadata: { annotations: { "cache.example.com/tls": null } } } },
  });
  await client.delete(Secret, "c-tls");
  await client.create(Secret, { metadata: { name: "c-tls" } });
  const { reason, resource } = await run();
  expect([reason, conditionOf(resource, "CertificateServed")?.reason]).toEqual(["NameClash", "NotApplied"]);
  expect(await annotations()).toMatchObject(RELEASED);
});

test("a new cache waits for the Secret that it names", async () => {
  const { client, run } = await given({ tls: { secretName: "mine" } });
  expect((await run()).reason).toBe("CertificateMissing");
  expect(await client.list(StatefulSet)).toEqual([]);
});

test("a stored tls- key is ignored, by name", async () => {
  const { run } = await given({ masterConfig: { config: { "tls-auth-clients": "yes" } } });
  expect(conditionOf((await run()).resource, "ConfigApplied")?.message).toMatch(/^tls-auth-clients: .* ignored/);
});

test.for([
  [false, undefined, [], "optional"],
  [true, undefined, [], "required"],
  [true, undefined, ["off", "optional"], "optional"],
  [true, undefined, ["optional", "required"], "required"],
  [false, undefined, ["required"], "optional"],
  [false, "new", ["off", "optional new"], "off"],
  [true, "new", ["off", "optional new"], "off"],
  [true, "new", ["required new"], "required"],
  [false, "new", ["optional old", "optional new"], "optional"],
])(
  "refusing plaintext: %s, image without TLS: %s, pods %j gives %s",
  ([refusesPlaintext, imageWithoutTls, all, mode]) => {
    const pods = all.map((pod) => pod.split(" ")).map(([mode, image]) => ({ mode, image }));
    expect(modeFor({ refusesPlaintext, image: "new", imageWithoutTls, pods })).toBe(mode);
  },
);

const certificate = { fingerprint: "new", expires: new Date(0) };
const serving = (fingerprint?: string) => ({
  name: "c-0",
  mode: "optional",
  running: true,
  served: fingerprint && { fingerprint },
});
const having = (reason: string) => ({ certificate: { ...certificate, problem: { reason } } });

test.for([
  ["Served", true, false, {}, [serving("new")]],
  ["Reloading", false, false, {}, [serving("new"), serving("old")]],
  ["NotObserved", "Unknown", false, {}, [serving("new"), serving()]],
  ["NotObserved", "Unknown", false, {}, []],
  ["CertificateUntrusted", false, true, {}, [{ ...serving(), untrusted: true }]],
  ["CertificateInvalid", false, true, having("CertificateInvalid"), [serving("new")]],
  ["CertificateExpiring", false, false, having("CertificateExpiring"), [serving("new")]],
  ["AwaitingRestart", false, false, {}, [{ ...serving(), mode: "off" }]],
  ["AwaitingRestart", false, true, { isAskedFor: true }, [{ ...serving(), mode: "off" }]],
  ["ImageWithoutTls", false, true, { isAskedFor: true, imageWithoutTls: "x" }, []],
])("CertificateServed has the reason %s, is %s, and blocks Ready: %s", ([reason, status, blocks, wish, pods]) => {
  const verdict = judgeCertificate({ certificate, ...wish }, pods);
  expect([verdict.reason, verdict.status, Boolean(verdict.blocks)]).toEqual([reason, status, blocks]);
});

test.for([
  [true, ["required", "required"], "Refused"],
  [true, ["required", "optional"], "Applying"],
  [false, ["required", "optional"], "Applying"],
  [false, ["off", "optional"], "Allowed"],
])("PlaintextRefused, when that is %s and the pods are %j, is %s", ([isRefused, modes, reason]) => {
  const pods = modes.map((mode) => ({ name: "c-0", mode }));
  expect(judgePlaintext(isRefused, pods)).toMatchObject({ reason, status: reason === "Refused" });
});
