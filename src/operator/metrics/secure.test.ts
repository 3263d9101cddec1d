import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect, type TestContext, test } from "vitest";
import { FakeClock } from "../../../test/support/fake-clock.ts";
import { issue } from "../../../test/support/pki.ts";
import { scratchFolder } from "../../../test/support/rendering.ts";
import { silentLogger } from "../../base/logger.ts";
import { eventually } from "../../testing/eventually.ts";
import { serve } from "../probes.ts";
import { SecureMetrics } from "./secure.ts";

async function started(t: TestContext, folder?: string) {
  const clock = new FakeClock();
  const secure = new SecureMetrics(async () => 200, folder, clock, silentLogger);
  await secure.start(t.signal);
  const { url, close } = await serve("", { host: "127.0.0.1", port: 0 }, {}, secure.server);
  t.onTestFinished(close);
  const handshake = async () => {
    const port = Number(new URL(url).port);
    const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false, ALPNProtocols: ["h2", "http/1.1"] });
    await once(socket, "secureConnect");
    const seen = { protocol: socket.alpnProtocol, serial: socket.getPeerX509Certificate()?.serialNumber };
    socket.destroy();
    return seen;
  };
  return { clock, secure, handshake };
}

test("it offers no HTTP/2, and replaces its own certificate half-way through its life", async (t) => {
  const { clock, handshake } = await started(t);
  const first = await handshake();
  expect(first.protocol).toBe("http/1.1");
  clock.date = () => new Date(Date.now() + 183 * 24 * 3_600_000);
  await clock.advance(10_000);
  await eventually(async () => (await handshake()).serial !== first.serial);
});

test("it serves a folder's certificate, and then its successor", async (t) => {
  const folder = scratchFolder(t);
  const mount = async () => {
    const { cert, key } = await issue({ names: ["localhost"] });
    writeFileSync(join(folder, "tls.crt"), cert);
    writeFileSync(join(folder, "tls.key"), key);
    return cert;
  };
  const first = await mount();
  const { clock, secure, handshake } = await started(t, folder);
  expect((await handshake()).serial).toBe(new X509Certificate(first).serialNumber);
  const second = await mount();
  await clock.advance(10_000);
  await eventually(() => secure.certificate === second);
  expect((await handshake()).serial).toBe(new X509Certificate(second).serialNumber);
});

test("a folder with no certificate is an error, and no reason to make one", async (t) => {
  await expect(started(t, scratchFolder(t))).rejects.toThrow("Cannot use tls.crt and tls.key in");
});
