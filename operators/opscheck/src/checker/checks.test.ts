import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { authority, check, file, folder, listen } from "../../test/checker.ts";

const like = (pattern: RegExp) => expect.stringMatching(pattern);
const http = (url: string, more = {}) => ({ type: "http", url, ...more });
const briefly = { timeout_seconds: 2 };
const raw = (reply: string) => listen(createTcpServer((socket) => socket.once("data", () => socket.end(reply))));

async function closedPort() {
  const server = createTcpServer();
  const address = await listen(server);
  await once(server.close(), "close");
  return address;
}

test("judges each kind of HTTP reply, and ends though the connections hang", async () => {
  const flood = (response: ServerResponse) =>
    response.write(Buffer.alloc(2 ** 20), (error) => error || flood(response));
  const to = (location: string) => (response: ServerResponse) => response.writeHead(302, { location }).end();
  const routes: Record<string, (response: ServerResponse) => unknown> = {
    "/ok": (response) => response.end("ok"),
    "/down": (response) => response.writeHead(503).write("never ends"),
    "/silent": () => {},
    "/stalls": (response) => response.write("some"),
    "/floods": flood,
    "/moved": to("/ok"),
    "/moved-down": to("/down"),
    "/loop": to("/loop"),
    "/file": to("file:///nowhere"),
  };
  const base = `http://${await listen(createServer(({ url = "" }, response) => routes[url]?.(response)))}`;
  const { found, code, output, stderr } = await check({
    silent: http(`${base}/silent`, briefly),
    stalls: http(`${base}/stalls`, briefly),
    floods: http(`${base}/floods`),
    ok: http(`${base}/ok`),
    down: http(`${base}/down`),
    otherStatus: http(`${base}/ok`, { expected_status: 204 }),
    moved: http(`${base}/moved`),
    movedDown: http(`${base}/moved-down`),
    expectsRedirect: http(`${base}/moved-down`, { expected_status: 302 }),
    otherRedirect: http(`${base}/moved`, { expected_status: 301 }),
    loop: http(`${base}/loop`),
    file: http(`${base}/file`),
    cut: http(`http://${await raw("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc")}`),
    upgrades: http(`http://${await raw("HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n")}`),
    noHttp: http(`http://${await raw("SSH-2.0\r\n")}`),
    noTls: http(base.replace("http", "https")),
    refused: http(`http://${await closedPort()}`),
  });
  expect(Object.entries(found)).toEqual(
    Object.entries({
      silent: "failed: timed out after 2 s, waiting for a reply",
      stalls: "failed: timed out after 2 s, waiting for the end of the body",
      floods: "failed: status 200, but the body is larger than 16 MiB",
      ok: "ok: status 200",
      down: "failed: status 503, expected 2xx",
      otherStatus: "failed: status 200, expected 204",
      moved: "ok: status 200 after 1 redirect",
      movedDown: "failed: status 503 after 1 redirect, expected 2xx",
      expectsRedirect: "ok: status 302",
      otherRedirect: "failed: status 302, expected 301",
      loop: "failed: more than 10 redirects",
      file: "failed: redirected to something that is no http or https URL",
      cut: "failed: status 200, but the body was cut off",
      upgrades: "failed: the connection closed without a reply",
      noHttp: like(/^failed: Parse Error/),
      noTls: like(/^failed: TLS failed: [a-z ]+$/),
      refused: like(/^failed: connection refused/),
    }),
  );
  expect([code, output.ok, stderr]).toEqual([1, false, ""]);
  expect(Object.keys(output.results[0] ?? {})).toEqual(["name", "type", "ok", "message", "duration_ms"]);
});

test("sends a URL's credentials to its own origin alone, and prints none", async () => {
  const seen: Record<string, string | undefined> = {};
  const serve = (next: (host?: string) => Record<string, string>) =>
    listen(
      createServer(({ url = "", headers }, response) => {
        seen[url] = headers.authorization;
        const location = next(headers.host)[url];
        response.writeHead(location ? 307 : 500, location ? { location } : {}).end();
      }),
    );
  const other = await serve(() => ({}));
  const own = await serve((host) => ({ "/a": `http://${host}/b`, "/b": `http://${other}/c?key=hunter2` }));
  const { stdout, stderr } = await check({
    redirected: http(`http://me:hunter2@${own}/a`),
    refused: http(`http://me:hunter2@${await closedPort()}/?token=hunter2`),
  });
  const basic = `Basic ${btoa("me:hunter2")}`;
  expect(seen).toStrictEqual({ "/a": basic, "/b": basic, "/c?key=hunter2": undefined });
  expect(stdout + stderr).not.toContain("hunter2");
});

test("names each fault of a certificate or a port", async () => {
  const ca = authority();
  const serve = (pair: object) => listen(createHttpsServer(pair, (_request, response) => response.end()));
  const cert = (address: string, more = {}) => ({ type: "cert", address, min_days_valid: 14, ...more });
  const [good, expired] = [await serve(ca.issue(14.5)), await serve(ca.issue(-1))];
  const silent = await listen(createTcpServer());
  const { found } = await check(
    {
      good: cert(good),
      soon: cert(good, { min_days_valid: 15 }),
      expired: cert(expired),
      wrongName: cert(await serve(ca.issue(90, "DNS:other.test"))),
      byName: cert((await serve(ca.issue(90.5, "DNS:localhost"))).replace("127.0.0.1", "localhost")),
      untrusted: cert(await serve(authority().issue(90))),
      issuerFirst: cert(await serve(ca.issue(900)), { min_days_valid: 300 }),
      silent: cert(silent, briefly),
      https: http(`https://${good}`),
      httpsExpired: http(`https://${expired}`),
      open: { type: "tcp", address: silent },
      refused: { type: "tcp", address: await closedPort() },
    },
    { env: { NODE_EXTRA_CA_CERTS: ca.path } },
  );
  expect(found).toEqual({
    good: like(/^ok: the certificate expires in 14 days/),
    soon: like(/^failed: the certificate expires in 14 days, at \S+, and must last 15$/),
    expired: like(/^failed: the certificate expired at \S+$/),
    wrongName: "failed: the certificate does not match the name 127.0.0.1: it is for DNS:other.test",
    byName: like(/^ok: the certificate expires in 90 days/),
    untrusted: like(/^failed: the certificate is not trusted/),
    issuerFirst: like(/^failed: the certificate expires in 199 days/),
    silent: "failed: timed out after 2 s, waiting for the TLS handshake",
    https: "ok: status 200",
    httpsExpired: "failed: certificate has expired",
    open: `ok: connected to ${silent}`,
    refused: like(/^failed: connection refused/),
  });
});

test("lookups that hang hold up neither other targets nor the exit", async () => {
  // Opening a pipe that nobody writes to blocks a thread, as a silent name server does. No query is sent.
  const pipe = join(folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  const resolver = file(`require("node:dns").lookup = (host, { all }, done) => {
    const path = host === "hangs.test" ? ${JSON.stringify(pipe)} : __filename;
    require("node:fs").open(path, () =>
      host === "fine.test" ? done(null, all ? [{ address: "127.0.0.1", family: 4 }] : "127.0.0.1", 4) : done(new Error("ENOTFOUND")));
  };`);
  const address = await listen(createTcpServer());
  const tcp = (host: string, more = {}) => ({ type: "tcp", address: address.replace("127.0.0.1", host), ...more });
  const hanging = Array.from({ length: 6 }, (_, index) => [
    `hangs${index}`,
    tcp("hangs.test", { timeout_seconds: 0.7 }),
  ]);
  const { found, code } = await check(
    { ...Object.fromEntries(hanging), fine: tcp("fine.test"), unknown: tcp("unknown.test") },
    { concurrency: 2, env: { NODE_OPTIONS: `--require ${resolver}` } },
  );
  expect(found).toMatchObject({
    hangs5: "failed: timed out after 0.7 s, waiting for DNS",
    fine: like(/^ok/),
    unknown: "failed: cannot resolve unknown.test: ENOTFOUND",
  });
  expect(code).toBe(1);
});

test("counts the pods that are ready and staying", async () => {
  const pod = (status: string, more = {}) => ({
    metadata: { name: "a", ...more },
    status: { conditions: [{ type: "Ready", status }] },
  });
  const items = [pod("True"), pod("True"), pod("False"), pod("True", { deletionTimestamp: "2030-01-01T00:00:00Z" })];
  const server = await listen(
    createServer(({ url = "" }, response) => {
      response.setHeader("content-type", "application/json");
      if (url.includes("/shop/pods?") && url.includes("labelSelector=app%3Dweb"))
        response.end(JSON.stringify({ metadata: {}, items }));
      else if (url.includes("/vault/"))
        response.writeHead(403).end(JSON.stringify({ kind: "Status", code: 403, reason: "Forbidden", message: "no" }));
    }),
  );
  const kubeconfig = {
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a" } }],
    clusters: [{ name: "a", cluster: { server: `http://${server}` } }],
  };
  const pods = (more: object) => ({
    type: "kubernetes_pods",
    namespace: "shop",
    label_selector: "app=web",
    min_ready: 2,
    ...more,
  });
  const { found } = await check(
    {
      enough: pods({}),
      tooFew: pods({ min_ready: 3 }),
      forbidden: pods({ namespace: "vault" }),
      silent: pods({ namespace: "silent", ...briefly }),
      badSelector: pods({ label_selector: "app in web" }),
    },
    { env: { KUBECONFIG: file(JSON.stringify(kubeconfig)) } },
  );
  expect(found).toEqual({
    enough: "ok: 2 of 4 pods ready, 2 needed",
    tooFew: "failed: 2 of 4 pods ready, 3 needed",
    forbidden: "failed: forbidden to list pods in vault",
    silent: "failed: timed out after 2 s, waiting for the API server",
    badSelector: like(/^failed: "app in web" is not a label selector/),
  });
  expect((await check({ noCluster: pods({}) })).found).toEqual({ noCluster: like(/^failed: .*KUBECONFIG/) });
});

test("runs exactly as many checks at once as it is told", async () => {
  // Replies are held until three wait, so fewer workers would time out.
  const held: ServerResponse[] = [];
  let most = 0;
  const address = await listen(
    createServer((_request, response) => {
      most = Math.max(most, held.push(response));
      if (held.length === 3) setTimeout(() => held.splice(0).map((each) => each.end()), 20);
    }),
  );
  const targets = Array.from({ length: 12 }, (_, index) => [`t${index}`, http(`http://${address}`)]);
  const { code, output } = await check(Object.fromEntries(targets), { concurrency: 3 });
  expect([code, output.ok, most]).toEqual([0, true, 3]);
});
