import { generateKeyPairSync, KeyObject, webcrypto, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { connect, createServer, rootCertificates } from "node:tls";
import { expect, test } from "vitest";
import { issue, x509 } from "../../../test/support/pki.ts";
import { Thing } from "../../../test/support/things.ts";
import { tlsOptions } from "../../base/tls/tls-options.ts";
import { certificatesIn } from "../../base/tls/trust.ts";
import { Secret } from "../../kinds/core.ts";
import { secretValue } from "../../kinds/values.ts";
import { inMemory } from "../../testing/in-memory.ts";
import { defineController } from "../define-controller.ts";
import { applyCertificate } from "./apply-certificate.ts";

const HOST = "a.default.svc";

async function scene() {
  const [options, last] = [{}, {}];
  const controller = defineController(Thing, {
    owns: [Secret],
    reads: [Secret],
    async reconcile(_thing, ctx) {
      last.result = await applyCertificate(ctx, { name: "a-tls", hosts: [HOST], ...options });
      await ctx.prune(Secret);
    },
  });
  const { client, clock, reconcile } = inMemory(controller);
  clock.set(new Date());
  await client.create(Thing, { metadata: { name: "a" } });
  async function run(changes = {}) {
    Object.assign(options, changes);
    const { outcome, error, writes, nextRunInMs } = await reconcile("a");
    expect(outcome, error?.stack).toBe("done");
    const secret = await client.get(Secret, "a-tls");
    const [cert, key, ca] = ["tls.crt", "tls.key", "ca.crt"].map((name) => secretValue(secret, name));
    expect(last.result.ca).toBe(ca);
    return { ...last.result, cert, key, nextRunInMs, writes: writes.filter((write) => write.includes("Secret")) };
  }
  const supply = (stringData) => client.apply(Secret, { metadata: { name: "mine" }, stringData });
  return { client, clock, run, supply };
}

/** With Node's own rules, and with those of `tlsOptions`. */
async function verifies({ cert, key }, ca) {
  const server = createServer({ cert, key }, (socket) => socket.on("error", () => {}).end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const answers = [];
  for (const options of [{ ca, servername: HOST }, tlsOptions(HOST, { ca })]) {
    const socket = connect({ host: "127.0.0.1", port: server.address().port, ...options });
    answers.push(await once(socket, "secureConnect").then(Boolean, () => false));
    socket.destroy();
  }
  server.close();
  expect(answers[0]).toBe(answers[1]);
  return answers[0];
}

async function usersOwn(shape = {}) {
  const root = await issue({ ca: true });
  const middle = await issue({ ca: true, by: root });
  const leaf = await issue({ by: middle, names: [HOST], ...shape });
  return { "tls.crt": leaf.cert + middle.cert, "tls.key": leaf.key, "ca.crt": root.cert };
}

test("a certificate is made once, and the Secret that servers mount lacks the authority's key", async () => {
  const { client, run } = await scene();
  const first = await run({ aliases: ["a"] });
  expect(await verifies(first, first.ca)).toBe(true);
  expect(await verifies(first, (await issue({ ca: true })).cert)).toBe(false);
  expect(new X509Certificate(first.cert).subjectAltName).toBe(`DNS:${HOST}, DNS:a`);
  expect(Object.keys((await client.get(Secret, "a-tls")).data).sort()).toEqual(["ca.crt", "tls.crt", "tls.key"]);
  expect(await run()).toMatchObject({ writes: [], fingerprint: first.fingerprint, problem: undefined });
});

test("it is renewed by the same authority, when a third is left or a name is added or it is deleted", async () => {
  const { client, clock, run } = await scene();
  const first = await run();
  clock.advance("59d");
  expect((await run()).writes).toEqual([]);
  clock.advance("2d");
  const renewed = await run();
  const renamed = await run({ aliases: ["b"] });
  await client.delete(Secret, "a-tls");
  const all = [first, renewed, renamed, await run()];
  expect(new Set(all.map(({ fingerprint }) => fingerprint)).size).toBe(4);
  expect(new Set(all.map(({ ca }) => ca)).size).toBe(1);
});

test("through rotations, every ca.crt that a client may have read verifies what a server may serve", async () => {
  const { clock, run } = await scene();
  const steps = [await run({ rotate: "at creation" })];
  for (const rotate of ["1", "2", "3"]) steps.push(await run({ rotate }));
  expect(steps.map(({ ca }) => certificatesIn(ca).length)).toEqual([1, 2, 3, 4]);
  for (const server of steps) for (const { ca } of steps) expect(await verifies(server, ca)).toBe(true);
  expect((await run()).writes).toEqual([]);
  expect((await run({ rotate: undefined })).writes).toEqual([]);

  clock.advance("24h");
  const last = await run();
  expect(certificatesIn(last.ca)).toHaveLength(1);
  expect(await verifies(last, last.ca)).toBe(true);
  expect(await verifies(last, steps[0].ca)).toBe(true);
  expect(await verifies(steps[0], last.ca)).toBe(false);
});

test("with keepFormer, ca.crt has the authority at the far end of the chain, even after its Secret is lost", async () => {
  const { client, clock, run } = await scene();
  await run({ keepFormer: true });
  for (const rotate of ["1", "2", "3", "4", "5"]) {
    await run({ rotate });
    clock.advance("25h");
    if (rotate === "2") await client.delete(Secret, "a-tls");
    const { cert, ca } = await run();
    expect(
      certificatesIn(ca).some((root) => certificatesIn(cert).at(-1).checkIssued(root)),
      rotate,
    ).toBe(true);
  }
  await client.delete(Secret, "a-tls-ca");
  for (const time of ["0s", "3m", "25h"]) {
    clock.advance(time);
    await run();
  }
  expect(certificatesIn((await run()).ca)).toHaveLength(1);
});

test("an authority is replaced when a third of its life is left", async () => {
  const { clock, run } = await scene();
  const first = await run({ authorityValidFor: "30d" });
  clock.advance("21d");
  const second = await run();
  expect(certificatesIn(second.ca)).toHaveLength(2);
  expect(second.fingerprint).not.toBe(first.fingerprint);
});

test.for(["the authority's Secret is deleted", "a user supplies a certificate"])(
  "when %s, clients get the new authority before servers get its certificate",
  async (change) => {
    const { client, clock, run, supply } = await scene();
    const first = await run();
    const isSupplied = change.startsWith("a user");
    await (isSupplied ? supply(await usersOwn()) : client.delete(Secret, "a-tls-ca"));
    const staged = await run({ from: isSupplied ? "mine" : undefined });
    expect(staged).toMatchObject({
      cert: first.cert,
      nextRunInMs: 180_000,
      problem: { reason: "CertificateChanging" },
    });
    clock.advance("179s");
    expect((await run()).writes).toEqual([]);
    clock.advance("1s");
    const switched = await run();
    expect(switched).toMatchObject({ ca: staged.ca, problem: undefined });
    expect(await verifies(switched, staged.ca)).toBe(true);
    expect(await verifies(switched, first.ca)).toBe(false);
    expect((await run()).writes).toEqual([]);
  },
);

test("a user's files are taken as Windows saves them, and a renewal is served at once", async () => {
  const { clock, run, supply } = await scene();
  const root = await issue({ ca: true });
  for (const _ of [1, 2]) {
    const leaf = await issue({ by: root, names: ["*.default.svc"] });
    const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    await supply({ "tls.crt": saved(leaf.cert), "tls.key": saved(leaf.key), "ca.crt": saved(root.cert) });
    const result = await run({ from: "mine" });
    expect(result).toMatchObject({ fingerprint: new X509Certificate(leaf.cert).fingerprint256, problem: undefined });
    expect(await verifies(result, root.cert)).toBe(true);
  }
  clock.advance("50m");
  expect((await run()).problem.reason).toBe("CertificateExpiring");
});

const strangersKey = () =>
  generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
async function signedWithEdDsa() {
  const keys = await webcrypto.subtle.generateKey("Ed25519", true, ["sign", "verify"]);
  const extensions = [new x509.SubjectAlternativeNameExtension([{ type: "dns", value: HOST }])];
  const signingAlgorithm = { name: "Ed25519" };
  const cert = `${await x509.X509CertificateGenerator.createSelfSigned({ name: "CN=a", keys, signingAlgorithm, extensions })}`;
  return {
    "tls.crt": cert,
    "tls.key": KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }),
    "ca.crt": cert,
  };
}
const forClients = [new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth])];
const unknown = [new x509.Extension("1.2.3.4", true, new Uint8Array([5, 0]))];
async function beyondPathLength() {
  const root = await issue({ ca: true, pathLength: 0 });
  const middle = await issue({ ca: true, by: root });
  const leaf = await issue({ by: middle, names: [HOST] });
  return { "tls.crt": leaf.cert + middle.cert, "tls.key": leaf.key, "ca.crt": root.cert };
}

test.for([
  ["holds no certificate", async () => ({ ...(await usersOwn()), "tls.crt": "no" })],
  ["holds no unencrypted private key", async () => ({ ...(await usersOwn()), "tls.key": "no" })],
  ["does not belong", async () => ({ ...(await usersOwn()), "tls.key": strangersKey() })],
  ["expired", () => usersOwn({ expired: true })],
  [`does not match the name ${HOST}`, () => usersOwn({ names: ["other"] })],
  ["not for a server", () => usersOwn({ extensions: forClients })],
  ["no unexpired root", async () => ({ ...(await usersOwn()), "ca.crt": "" })],
  ["over 32 KiB", async () => ({ ...(await usersOwn()), "ca.crt": rootCertificates.join("\n") })],
  ["signed with EdDSA", signedWithEdDsa],
  ["too weak", () => usersOwn({ hash: "SHA-1" })],
  ["unhandled critical extension", () => usersOwn({ extensions: unknown })],
  ["path length constraint exceeded", beyondPathLength],
  ["does not lead to a root", async () => ({ ...(await usersOwn()), "ca.crt": (await usersOwn())["ca.crt"] })],
])("a user's Secret is refused with '%s', and the last good one stays", async ([cause, files]) => {
  const { run, supply } = await scene();
  await supply(await usersOwn());
  await run({ from: "mine" });
  await supply(await files());
  const problem = { reason: "CertificateInvalid", message: expect.stringContaining(cause) };
  expect(await run()).toMatchObject({ writes: [], problem });
});

test("until a user's Secret exists, servers have a certificate to start with", async () => {
  const { run } = await scene();
  const first = await run({ from: "mine" });
  expect(first.problem.reason).toBe("CertificateMissing");
  expect(await verifies(first, first.ca)).toBe(true);
  expect((await run()).writes).toEqual([]);
});

// `inMemory` starts with an empty cache each time, and what is remembered goes with the cached Secret.
test("a controller that polls has the certificates checked again only when an input changes, or in time", async () => {
  const secrets = new Map();
  let now = Date.now();
  const ctx = {
    get: async (_kind, name) => secrets.get(name),
    async apply(_kind, { metadata: { name }, stringData }) {
      const data = Object.fromEntries(Object.entries(stringData).map(([key, text]) => [key, btoa(text)]));
      const resourceVersion = JSON.stringify(data);
      if (secrets.get(name)?.metadata.resourceVersion !== resourceVersion)
        secrets.set(name, { metadata: { name, resourceVersion }, data });
      return secrets.get(name);
    },
    now: () => new Date(now),
    retain() {},
    requeueAfter() {},
  };
  const run = (rotate?: string) => applyCertificate(ctx, { name: "a-tls", hosts: [HOST], rotate });
  const settled = async (rotate?: string) => {
    await run(rotate);
    const result = await run(rotate);
    expect(await run(rotate)).toBe(result);
    return result.fingerprint;
  };
  const fingerprints = [await settled(), await settled("1")];
  now += 61 * 86_400_000;
  fingerprints.push(await settled("1"));
  expect(new Set(fingerprints).size).toBe(3);
  secrets.delete("a-tls-ca");
  expect((await run("1")).problem?.reason).toBe("CertificateChanging");
});
