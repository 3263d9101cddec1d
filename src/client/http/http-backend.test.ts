import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { constants } from "node:http2";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { authority, drain, failureOf, listen, scratchFolder, serve } from "../../../test/support/loopback-server.ts";
import { silentLogger } from "../../base/logger.ts";
import { ConfigMap } from "../../kinds/core.ts";
import { Client } from "../client.ts";
import { ApiError, ConnectionError } from "../errors.ts";
import { DEFAULT_TIMINGS } from "./timings.ts";

const place = { kind: ConfigMap, namespace: "shop" };
const get = { verb: "get", ...place, name: "a" } as const;
const create = { verb: "create", ...place, body: { metadata: { name: "a" } } } as const;
const watch = { verb: "watch", ...place } as const;
const event = `${JSON.stringify({ type: "ADDED", object: { metadata: { name: "é" } } })}\n`;
const ok = (_request, response) => response.end("{}");

/** Skips every wait shorter than the time limits, and records it. */
function impatientClock() {
  const waits = [];
  const after = (delayMs, callback) => {
    const skip = delayMs < DEFAULT_TIMINGS.connectTimeoutMs;
    if (skip) waits.push(delayMs);
    const timer = setTimeout(callback, skip ? 0 : delayMs);
    return () => clearTimeout(timer);
  };
  return { waits, after, now: () => performance.now() };
}

describe.each([
  { protocol: "HTTP/2", http1: false },
  { protocol: "HTTP/1.1", http1: true },
])("over $protocol", (options) => {
  test("logs each of the server's warnings once", async () => {
    const warning = ['299 - "unknown field \\"spec.a\\", or b"', '299 - "v1 is old"', '110 cache "stale"'];
    const server = await serve((_request, response) => response.writeHead(200, { warning }).end("{}"), options);
    const warn = vi.fn();
    const backend = server.backend({ log: { ...silentLogger, warn } });
    for (const request of [create, get]) await backend.send(request);
    expect(warn.mock.calls).toEqual([
      ['The API server warns: unknown field "spec.a", or b', { request: "create ConfigMap shop/a" }],
      ["The API server warns: v1 is old", { request: "create ConfigMap shop/a" }],
    ]);
  });

  test("sends an encoded path, query and body, and reuses the connection", async () => {
    const server = await serve(async (request, response) => response.end(await text(request)), options);
    const seen = [];
    const backend = server.backend({ onResponse: (info) => seen.push(info) }, { server: `${server.url}/k8s` });
    const body = { text: "é\u0085\u007f" };
    const query = { force: false, fieldManager: "a&b=c", empty: "", absent: undefined };
    const apply = { ...get, verb: "patch", patchType: "apply", name: "a b?#", query, body } as const;
    for (let round = 0; round < 3; round++) expect(await backend.send(apply)).toEqual(body);
    expect(server.requests[0].url).toBe(
      "/k8s/api/v1/namespaces/shop/configmaps/a%20b%3F%23?force=false&fieldManager=a%26b%3Dc",
    );
    expect(server.sockets).toHaveLength(1);
    expect(seen).toHaveLength(3);
    expect(seen[0]).toMatchObject({ method: "PATCH", code: 200, host: `127.0.0.1:${server.port}` });
    await expect(backend.send({ ...get, namespace: "a/b" })).rejects.toThrow("cannot be a name or a namespace");
    await expect(backend.send({ ...place, verb: "delete" })).rejects.toThrow("without its name");
  });

  test("asks for a compressed list unless told not to", async () => {
    const list = JSON.stringify({ metadata: {}, items: [{ metadata: {}, data: "x".repeat(3_000_000) }] });
    const server = await serve((request, response) => {
      if (request.headers["accept-encoding"] !== "gzip") return response.end(list);
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(list));
    }, options);
    for (const config of [{}, { disableCompression: true }, { isNear: true }]) {
      const reply = await server.backend({}, config).send({ verb: "list", ...place });
      expect(JSON.stringify(reply) === list).toBe(true);
    }
    expect(server.requests.map((request) => request.headers["accept-encoding"])).toEqual([
      "gzip",
      undefined,
      undefined,
    ]);
  });

  test("repeats a read whose connection is cut, but never a write", async () => {
    const server = await serve((request, response, count) => {
      if (count === 2) ok(request, response);
      else server.sockets.at(-1).destroy();
    }, options);
    const backend = server.backend();
    expect(await backend.send(get)).toEqual({});
    await expect(backend.send(create)).rejects.toThrow(/create ConfigMap shop\/a: .*may have taken effect/);
    expect(server.requests).toHaveLength(3);
  });

  test("gives up on a request that hears nothing, and leaves that connection", async () => {
    const server = await serve((request, response, count) => count !== 2 && ok(request, response), options);
    const backend = server.backend({ requestTimeoutMs: 1000 });
    await backend.send(get);
    await expect(backend.send(get)).rejects.toThrow("it sent nothing for 1 s");
    await backend.send(get);
    expect(server.sockets).toHaveLength(2);
  });

  test("an abort throws its reason and ends the request at the server", async () => {
    const stop = new AbortController();
    const closed = vi.fn();
    const server = await serve((_request, response) => response.on("close", closed).write(event), options);
    const backend = server.backend();
    const events = await backend.watch({ ...watch, signal: stop.signal });
    const failures = [failureOf(drain(events)), failureOf(backend.send({ ...get, signal: stop.signal }))];
    await expect.poll(() => server.requests.length).toBe(2);
    stop.abort("enough");
    expect(await Promise.all(failures)).toEqual(["enough", "enough"]);
    await expect.poll(() => closed.mock.calls.length).toBe(2);
  });

  test("a watch ends with the stream, fails when cut, and fails when stalled", async () => {
    const server = await serve(
      (_request, response, count) => (count === 1 ? response.end(event) : response.write(event)),
      options,
    );
    const backend = server.backend({ watchTimeoutMs: 1000, watchGraceMs: 500 });
    expect(await drain(await backend.watch(watch))).toEqual([JSON.parse(event)]);
    expect(server.requests[0].url).toMatch(/\?watch=true&timeoutSeconds=1$/);
    const events = await backend.watch(watch);
    for (const socket of server.sockets) socket.destroy();
    await expect(drain(events)).rejects.toThrow("the connection was cut");
    await expect(drain(await backend.watch(watch))).rejects.toThrow("it sent nothing for 1.5 s");
  });

  test("a reader that falls behind loses no event and holds up no request", async () => {
    const big = `${JSON.stringify({ type: "ADDED", object: { metadata: {}, data: "x".repeat(100_000) } })}\n`;
    const server = await serve(
      (_request, response, count) => response.end(count === 1 ? big.repeat(80) : "{}"),
      options,
    );
    const backend = server.backend();
    const events = await backend.watch(watch);
    for (let round = 0; round < 30; round++) await backend.send(get);
    expect((await drain(events)).length).toBe(80);
  });

  test("close fails what is under way and what comes later", async () => {
    const server = await serve((_request, response) => response.write(event), options);
    const backend = server.backend();
    const events = await backend.watch(watch);
    backend.close();
    await expect(drain(events)).rejects.toThrow("is closed");
    await expect(backend.send(get)).rejects.toThrow("is closed");
    await expect.poll(() => server.sockets.every((socket) => socket.destroyed)).toBe(true);
  });

  test("a script runs to its end and then exits, without closing anything", async () => {
    const server = await serve(ok, options);
    const kubeconfig = join(scratchFolder(), "config");
    const cluster = { server: server.url, "certificate-authority-data": btoa(authority.cert) };
    const contexts = [{ context: { namespace: "shop" } }];
    writeFileSync(kubeconfig, JSON.stringify({ clusters: [{ cluster }], contexts }));
    const script = `
      import { createClient } from ${JSON.stringify(new URL("../create-client.ts", import.meta.url))};
      const client = createClient({ kubeconfig: process.argv[1] });
      for (const name of ["a", "b"]) await client.get(${JSON.stringify(ConfigMap)}, name);`;
    const flags = ["--import=tsx", "--input-type=module", "--eval", script, kubeconfig];
    await promisify(execFile)(process.execPath, flags, { timeout: 25_000 });
    expect(server.requests.map(({ url }) => url.split("/namespaces/")[1])).toEqual([
      "shop/configmaps/a",
      "shop/configmaps/b",
    ]);
  });
});

describe("HTTP/2", () => {
  test("a burst at start shares one connection", async () => {
    const server = await serve(ok);
    const backend = server.backend();
    await Promise.all(Array.from({ length: 90 }, () => backend.send(get)));
    expect(server.sockets).toHaveLength(1);
  });

  test("resends a write on a refused stream, and not one that was reset otherwise", async () => {
    const codes = [constants.NGHTTP2_REFUSED_STREAM, constants.NGHTTP2_INTERNAL_ERROR];
    const server = await serve((request, _response, count) => request.stream.close(codes[count - 1]));
    await expect(server.backend().send(create)).rejects.toThrow("may have taken effect");
    expect(server.requests).toHaveLength(2);
  });

  test.each([constants.NGHTTP2_NO_ERROR, constants.NGHTTP2_INTERNAL_ERROR])(
    "after GOAWAY with code %i, resends only the streams past the last one processed",
    async (code) => {
      const server = await serve((request, response, count) => {
        if (count === 2) request.stream.session.goaway(code, 1);
        if (count !== 3) return;
        ok(request, response);
        server.sockets[0].destroy();
      });
      const backend = server.backend();
      const results = await Promise.allSettled(
        ["first", "second"].map((name) => backend.send({ ...create, query: { name } })),
      );
      expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
      expect(server.requests.map(({ url }) => url.split("=")[1])).toEqual(["first", "second", "second"]);
    },
  );

  test("with the default timings, a silent watch and a silent request both fail within 45 s", async () => {
    const server = await serve((_request, response) => response.write(" "));
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    // Without pings, as behind a proxy that answers them itself.
    const backend = server.backend({ pingIntervalMs: 3_600_000 });
    const request = failureOf(backend.send(get));
    const events = failureOf(drain(await backend.watch(watch)));
    await backend.watch(watch);
    vi.advanceTimersByTime(44_000);
    expect((await request).message).toContain("it sent nothing");
    expect((await events).message).toContain("it sent nothing");
    expect(DEFAULT_TIMINGS.pingIntervalMs + DEFAULT_TIMINGS.pingTimeoutMs).toBeLessThan(45_000);
  });
});

describe("refusals", () => {
  const date = "Fri, 01 Jan 2021 00:00:00 GMT";
  test.each([
    { name: "429 in plain text", code: 429, headers: { "retry-after": "2" }, body: "Slow down" },
    { name: "503 with a date", code: 503, headers: { date, "retry-after": date.replace("00 G", "02 G") }, body: "" },
    { name: "500 with a Status", code: 500, headers: {}, body: '{"kind":"Status","details":{"retryAfterSeconds":2}}' },
  ])("$name is obeyed five times, then handed to the caller", async ({ code, headers, body }) => {
    const server = await serve((_request, response) => response.writeHead(code, headers).end(body));
    const clock = impatientClock();
    const beforeSend = vi.fn();
    const error = await failureOf(server.backend({ clock }).send({ ...create, beforeSend }));
    expect(error).toMatchObject({ name: "ApiError", code, retryAfterMs: 2000 });
    expect(clock.waits.map((wait) => wait >= 2000)).toEqual(Array(5).fill(true));
    expect(beforeSend).toHaveBeenCalledTimes(6);
  });

  test.each([
    { name: "an urgent request", code: 429, request: { ...get, urgent: true } },
    { name: "a write that timed out upstream", code: 504, request: create },
    {
      name: "an eviction that a disruption budget refuses",
      code: 429,
      request: create,
      body: JSON.stringify({ kind: "Status", details: { causes: [{ reason: "DisruptionBudget" }] } }),
    },
  ])("$name is sent once", async ({ code, request, body }) => {
    const server = await serve((_request, response) => response.writeHead(code, { "retry-after": "1" }).end(body));
    await expect(server.backend().send(request)).rejects.toThrow(ApiError);
    expect(server.requests).toHaveLength(1);
  });

  test("beforeSend stops a retry", async () => {
    const server = await serve((_request, response) => response.writeHead(429, { "retry-after": "0" }).end());
    const beforeSend = () => {
      if (server.requests.length > 0) throw new Error("The lease is lost.");
    };
    await expect(server.backend().send({ ...create, beforeSend })).rejects.toThrow(/^The lease is lost.$/);
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    { code: 404, body: "<html>\n<title>404 Not Found</title></html>" },
    { code: 404, body: "404 page not found\n" },
    { code: 404, body: '{"message":"no route"}' },
    { code: 200, body: "<html><title>Sign in</title></html>" },
  ])("a proxy's $code $body says nothing about the object", async ({ code, body }) => {
    const server = await serve((_request, response) => response.writeHead(code).end(body));
    const error = await failureOf(new Client(server.backend(), { namespace: "shop" }).get(ConfigMap, "a"));
    expect(error).toBeInstanceOf(ConnectionError);
    expect(error.message).toMatch(/^[^<\n]+is not one that an API server gives[^<\n]+$/);
  });

  test("401, TLS and connection errors name the server and the context", async () => {
    const server = await serve((_request, response) => response.writeHead(401).end("Unauthorized"));
    const mute = await listen(createServer());
    const cases = [
      [{}, {}, "did not accept the credentials"],
      [{}, { certificateAuthority: undefined }, "its certificate is not trusted"],
      [{}, { tlsServerName: "other.test" }, "set tls-server-name"],
      [{ connectTimeoutMs: 50 }, { server: `https://127.0.0.1:${mute.port}` }, "no connection within 0.05 s"],
    ] as const;
    for (const [options, overrides, cause] of cases) {
      const { message } = await failureOf(server.backend(options, overrides).send(get));
      expect(message).toContain(cause);
      expect(message).toMatch(/https:\/\/127.0.0.1:\d+ \(context "test"\)/);
    }
  });
});

test("qps spaces requests out after a burst, except urgent ones", async () => {
  const server = await serve(ok);
  const clock = { ...impatientClock(), now: () => 0 };
  const backend = server.backend({ qps: 2, clock });
  await Promise.all([get, get, get, get, { ...get, urgent: true }].map((request) => backend.send(request)));
  expect(clock.waits).toEqual([500, 1000]);
});
