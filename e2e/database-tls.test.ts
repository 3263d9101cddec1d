import { X509Certificate } from "node:crypto";
import { conditionOf } from "trimtab";
import { Pod, Secret, secretValue } from "trimtab/kinds";
import { expect } from "vitest";
import type { Engine } from "../operators/database/src/database.ts";
import { createAuthority, createServingCertificate, crossSign } from "../src/base/certificates.ts";
import { leftToAllChecks } from "../test/support/all-checks.ts";
import type { Scene } from "./harness/test.ts";
import { type TestDatabase, until } from "./support/database/database.ts";
import { VERSIONS } from "./support/database/images.ts";
import { ENCRYPTED_STANDBYS, failoverTest, USERS } from "./support/database/servers.ts";

const test = failoverTest();
const slow = { timeout: 600_000 };
const isLeft = leftToAllChecks("MySQL's rotation of its CA, and a user's own certificate");
const REFUSED = /no encryption|insecure transport/;

/** `verified FILE` and `plain` run the SQL on their input. */
const CLIENTS: Record<Engine, string> = {
  postgres: `sql() { psql "$url&$1" -XAtq -v ON_ERROR_STOP=1; }
    verified() { sql "sslmode=verify-full&sslrootcert=$1"; }
    plain() { sql sslmode=disable; }
    SESSION='SELECT pg_backend_pid();'`,
  mysql: `sql() { MYSQL_PWD="$password" mysql -h "$host" -u "$username" -BN --unbuffered --skip-reconnect "$@"; }
    verified() { sql --ssl-mode=VERIFY_IDENTITY --ssl-ca="$1"; }
    plain() { sql --ssl-mode=DISABLED --get-server-public-key; }
    SESSION='SELECT connection_id();'`,
};

/** A pod that has read ca.crt once, into /tmp/ca.crt. */
async function startClient({ client, kubectl }: Pick<Scene, "client" | "kubectl">, engine: Engine) {
  const container = {
    name: "client",
    image: `${engine}:${VERSIONS[engine]}`,
    command: ["sleep", "86400"],
    envFrom: [{ secretRef: { name: "db-user-app" } }],
    volumeMounts: [{ name: "db", mountPath: "/db" }],
  };
  const volumes = [{ name: "db", secret: { secretName: "db-user-app" } }];
  await client.create(Pod, {
    metadata: { name: "client" },
    spec: { terminationGracePeriodSeconds: 0, containers: [container], volumes },
  });
  const sh = async (script: string, ...args: string[]) =>
    (await kubectl("exec", "client", "--", "sh", "-c", `${CLIENTS[engine]}\n${script}`, ...args)).trim();
  await until(() => sh("cp /db/ca.crt /tmp/ca.crt && echo 'SELECT 1' | verified /tmp/ca.crt"));
  return sh;
}

/** Waits until the servers have been seen with the certificate that is in the Secret. */
function served(client: Scene["client"], database: TestDatabase, former?: string) {
  return until(async () => {
    const { fingerprint256 } = new X509Certificate(secretValue(await client.get(Secret, "db-tls"), "tls.crt") ?? "");
    expect(fingerprint256).not.toBe(former);
    expect(conditionOf(await database.get(), "CertificateServed")).toMatchObject({
      status: "True",
      message: expect.stringContaining(fingerprint256),
    });
    return fingerprint256;
  });
}

for (const engine of ["postgres", "mysql"] as const)
  test
    .skipIf(engine === "mysql" && isLeft)
    .concurrent(
      `${engine}: a client that verifies stays connected, and connects anew, through a rotation of the CA`,
      slow,
      async ({ startServers, client, kubectl }) => {
        const db = await startServers({ engine });
        const sh = await startClient({ client, kubectl }, engine);
        const lives = async () => ({
          timeline: await db.timeline(),
          servers: (await client.list(Pod, { labels: { "app.kubernetes.io/component": "server" } })).map(
            ({ metadata, status }) => [metadata.uid, status?.containerStatuses?.[0]?.restartCount],
          ),
        });
        const [before, first] = [await lives(), await served(client, db)];
        await db.has("PlaintextRefused", { status: "True" });
        await expect(sh("echo 'SELECT 1' | plain")).rejects.toThrow(REFUSED);
        if (engine === "postgres") expect(await db.sql("db-0", ENCRYPTED_STANDBYS)).toBe("2");

        const again = "until [ -e /tmp/stop ]; do sleep 0.3;";
        const held = sh(`${again} echo "$SESSION"; done | verified /tmp/ca.crt 2>&1 | tee /tmp/held`);
        const anew = sh(`${again} echo 'SELECT 1' | verified /tmp/ca.crt 2>&1; done | tee /tmp/anew`);
        const bothGoOn = () => until(() => sh("[ -s /tmp/held ] && [ -s /tmp/anew ]"));
        await bothGoOn();
        await kubectl("annotate", "database", "db", "db.example.com/rotate-ca=1");
        await db.change({ tls: { allowPlaintext: true } });
        const second = await served(client, db, first);
        await sh(": > /tmp/held; : > /tmp/anew");
        await bothGoOn();
        await sh("touch /tmp/stop");
        expect([...new Set((await held).split("\n"))]).toEqual([expect.stringMatching(/^\d+$/)]);
        expect([...new Set((await anew).split("\n"))]).toEqual(["1"]);
        const authorities = secretValue(await client.get(Secret, "db-user-app"), "ca.crt")?.split(/(?=-----BEGIN)/);
        expect(authorities).toHaveLength(2);
        const trusting = (ca = "") => sh(`echo "$1" > /tmp/new.crt; echo 'SELECT 1' | verified /tmp/new.crt`, "sh", ca);
        expect(await trusting(authorities?.[1])).toBe("1");
        await db.has("PlaintextRefused", { reason: "Allowed" });
        expect(await sh("echo 'SELECT 1' | plain")).toBe("1");

        // With its authority lost, the operator can verify no server, as after an outage that outlasted the certificate.
        await kubectl("annotate", "database", "db", "trimtab.dev/paused=true");
        await db.has("Paused", { status: "True" });
        await kubectl("delete", "secret", "db-tls", "db-tls-ca");
        await db.change({ tls: null });
        await kubectl("annotate", "database", "db", "trimtab.dev/paused-");
        await served(client, db, second);
        await db.reaches();
        await expect(sh("echo 'SELECT 1' | plain")).rejects.toThrow(REFUSED);
        await expect(trusting(authorities?.[1])).rejects.toThrow(/certificate verify failed/);
        expect(await trusting(secretValue(await client.get(Secret, "db-user-app"), "ca.crt"))).toBe("1");
        expect(await lives()).toEqual(before);
      },
    );

test.skipIf(isLeft).concurrent.for(["postgres", "mysql"] as const)(
  "%s: a user's own certificate is served and renewed, and a bad one never is",
  slow,
  async (engine, { databases, client, kubectl, namespace }) => {
    const validForMs = 86_400_000;
    const authority = await createAuthority({ name: "the user's", validForMs, signsAuthorities: true });
    const middle = await createAuthority({ name: "an intermediate", validForMs });
    const link = await crossSign(authority, middle.cert, Date.now());
    const supply = async (...services: string[]) => {
      const hosts = services.map((service) => `${service}.${namespace}.svc`);
      const { cert, key } = await createServingCertificate(middle, { hosts, validForMs });
      const stringData = { "tls.crt": cert + link, "tls.key": key, "ca.crt": authority.cert };
      await client.apply(Secret, { metadata: { name: "own" }, stringData });
      return new X509Certificate(cert).fingerprint256;
    };
    await databases.setPassword("app", "secret");
    const db = await databases.create({ engine, users: USERS, tls: { secretName: "own" } });
    await db.reaches("CertificateMissing");
    const first = await supply("db", "db-read");
    await db.reaches();
    expect(await served(client, db)).toBe(first);
    const sh = await startClient({ client, kubectl }, engine);
    expect(await sh("cat /tmp/ca.crt")).toBe(authority.cert.trim());

    await supply("another");
    await db.reaches("CertificateInvalid");
    expect(await sh("echo 'SELECT 1' | verified /tmp/ca.crt")).toBe("1");
    const second = await supply("db", "db-read");
    expect(await served(client, db, first)).toBe(second);
    expect(await sh("echo 'SELECT 1' | verified /tmp/ca.crt")).toBe("1");
  },
);
